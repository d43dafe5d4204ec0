//! The net's forward and backward pass in floating point.
//!
//! Sums run in a fixed order over fixed lanes, so that every SIMD level gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use super::Sample;
use crate::games::othello::evaluation::patterns::{INPUTS, PATTERNS};
use crate::games::othello::evaluation::{FloatLayout, OUTPUT_DISCS, WIDTH};
use crate::games::othello::{Board, DISC};

type Row = [f32; WIDTH];

/// Rows are looked up for this many samples ahead of their use, so that the cache misses overlap.
const GROUP: usize = 16;

/// The summed squared error of `samples`, in square discs.
pub fn run(weights: &[f32], samples: &[Sample], gradient: Option<&mut [f32]>) -> f64 {
    let (weights, patterns) = (weights.as_chunks().0, &*PATTERNS);
    let mut gradient = gradient.map(|gradient| gradient.as_chunks_mut().0);
    dispatch!(Level::new(), simd => {
        let mut loss = 0.0;
        for group in samples.chunks(GROUP) {
            let mut inputs = [[0; INPUTS]; GROUP];
            for (inputs, &Sample { own, other, .. }) in inputs.iter_mut().zip(group) {
                let board = Board { own, other };
                let configurations = patterns.configurations(simd, board, board.moves(simd));
                for ((input, offset), configuration) in inputs.iter_mut().zip(patterns.offsets).zip(configurations) {
                    *input = FloatLayout::input_row(patterns, offset as usize + usize::from(configuration)) as u32;
                }
            }
            for (inputs, &Sample { own, other, target }) in inputs.iter().zip(group) {
                let pass = Pass::forward(simd, weights, inputs, FloatLayout::head_row(Board { own, other }.empties()));
                let error = pass.output * OUTPUT_DISCS as f32 - f32::from(target) / DISC as f32;
                loss += f64::from(error * error);
                if let Some(gradient) = &mut gradient {
                    pass.backward(simd, weights, inputs, 2.0 * error / OUTPUT_DISCS as f32, gradient);
                }
            }
        }
        loss
    })
}

#[inline(always)]
fn total<S: Simd>(lanes: f32x16<S>) -> f32 {
    let (low, high) = lanes.split();
    let (low, high) = (low + high).split();
    let [a, b, c, d] = (low + high).to_array();
    (a + c) + (b + d)
}

struct Pass<S: Simd> {
    head: usize,
    sum: f32x16<S>,
    hidden: f32x16<S>,
    output: f32,
}

impl<S: Simd> Pass<S> {
    #[inline(always)]
    fn forward(simd: S, weights: &[Row], inputs: &[u32; INPUTS], head: usize) -> Self {
        let row = |index: usize| f32x16::load_array_ref(simd, &weights[index]);
        let mut sum = f32x16::splat(simd, 0.0);
        for &input in inputs {
            sum += row(input as usize);
        }
        let mut hidden = row(head + FloatLayout::HIDDEN_BIASES);
        for (lane, value) in sum.to_array().into_iter().enumerate() {
            hidden += row(head + lane) * value;
        }
        let hidden = hidden.max(0.0);
        let output = total(
            hidden * row(head + FloatLayout::HIDDEN_OUTPUT) + sum * row(head + FloatLayout::DIRECT_OUTPUT),
        );
        Self { head, sum, hidden, output: output + weights[head + FloatLayout::OUTPUT_BIAS][0] }
    }

    /// `slope` is the loss's derivative by the output.
    #[inline(always)]
    fn backward(&self, simd: S, weights: &[Row], inputs: &[u32; INPUTS], slope: f32, gradient: &mut [Row]) {
        let Self { head, sum, hidden, .. } = *self;
        let row = |index: usize| f32x16::load_array_ref(simd, &weights[index]);
        gradient[head + FloatLayout::OUTPUT_BIAS][0] += slope;
        add(&mut gradient[head + FloatLayout::HIDDEN_OUTPUT], hidden * slope);
        add(&mut gradient[head + FloatLayout::DIRECT_OUTPUT], sum * slope);
        let zero = f32x16::splat(simd, 0.0);
        let by_hidden = hidden.simd_gt(zero).select(row(head + FloatLayout::HIDDEN_OUTPUT) * slope, zero);
        add(&mut gradient[head + FloatLayout::HIDDEN_BIASES], by_hidden);
        let mut by_sum = (row(head + FloatLayout::DIRECT_OUTPUT) * slope).to_array();
        for (lane, value) in sum.to_array().into_iter().enumerate() {
            add(&mut gradient[head + lane], by_hidden * value);
            by_sum[lane] += total(by_hidden * row(head + lane));
        }
        let by_sum = f32x16::load_array(simd, by_sum);
        for &input in inputs {
            add(&mut gradient[input as usize], by_sum);
        }
    }
}

#[inline(always)]
fn add<S: Simd>(row: &mut Row, amount: f32x16<S>) {
    (f32x16::load_array_ref(amount.simd, row) + amount).store_array(row);
}
