//! The net's forward and backward pass in floating point.
//!
//! Sums run in a fixed order over fixed lanes, so that every SIMD level gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use super::Sample;
use crate::games::othello::evaluation::patterns::{INPUTS, PATTERNS};
use crate::games::othello::evaluation::{FloatLayout, OUTPUT_DISCS, USUAL_DOUBT, WIDTH};
use crate::games::othello::{Board, DISC};

type Row = [f32; WIDTH];

/// Rows are looked up for this many samples ahead of their use, so that the cache misses overlap.
const GROUP: usize = 16;

/// How much the doubt's error counts beside the value's.
const DOUBT_WEIGHT: f32 = 0.25;

/// The value and the doubt in discs, or a loss's derivatives by them.
pub type Outputs = [f32; 2];

/// The value's squared error. The doubt follows the size of that error, and has no say in it.
pub fn squared_error([value, doubt]: Outputs, target: f32) -> (f32, Outputs) {
    let error = value - target;
    (error * error, [2.0 * error, 2.0 * DOUBT_WEIGHT * (doubt - error.abs())])
}

/// The sum over `samples` of `objective`, which gives a loss and its derivatives for a target in discs.
pub fn run(
    weights: &[f32],
    samples: &[Sample],
    objective: impl Fn(Outputs, f32) -> (f32, Outputs),
    gradient: Option<&mut [f32]>,
) -> f64 {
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
                let pass = Pass::forward(simd, weights, inputs, Board { own, other }.empties());
                let [value, doubt] = pass.outputs.map(|output| output * OUTPUT_DISCS as f32);
                let (its_loss, slopes) = objective([value, USUAL_DOUBT as f32 + doubt], f32::from(target) / DISC as f32);
                loss += f64::from(its_loss);
                if let Some(gradient) = &mut gradient {
                    pass.backward(simd, weights, inputs, slopes.map(|slope| slope / OUTPUT_DISCS as f32), gradient);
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
    /// Each output's row of weights for the hidden units. The one for the inputs follows it.
    output_rows: [usize; 2],
    sum: f32x16<S>,
    hidden: f32x16<S>,
    outputs: Outputs,
}

impl<S: Simd> Pass<S> {
    #[inline(always)]
    fn forward(simd: S, weights: &[Row], inputs: &[u32; INPUTS], empties: u32) -> Self {
        let head = FloatLayout::head_row(empties);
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
        let output_rows = [head + FloatLayout::HIDDEN_OUTPUT, FloatLayout::doubt_row(empties)];
        let mut outputs = [0.0; 2];
        for (index, first) in output_rows.into_iter().enumerate() {
            let bias = weights[head + FloatLayout::OUTPUT_BIASES][index];
            outputs[index] = total(hidden * row(first) + sum * row(first + 1)) + bias;
        }
        Self { head, output_rows, sum, hidden, outputs }
    }

    /// `slopes` are the loss's derivatives by the outputs.
    #[inline(always)]
    fn backward(
        &self,
        simd: S,
        weights: &[Row],
        inputs: &[u32; INPUTS],
        slopes: Outputs,
        gradient: &mut [Row],
    ) {
        let Self { head, output_rows, sum, hidden, .. } = *self;
        let row = |index: usize| f32x16::load_array_ref(simd, &weights[index]);
        let zero = f32x16::splat(simd, 0.0);
        let (mut by_hidden, mut by_sum) = (zero, zero);
        for (index, (first, slope)) in output_rows.into_iter().zip(slopes).enumerate() {
            gradient[head + FloatLayout::OUTPUT_BIASES][index] += slope;
            add(&mut gradient[first], hidden * slope);
            add(&mut gradient[first + 1], sum * slope);
            by_hidden += row(first) * slope;
            by_sum += row(first + 1) * slope;
        }
        let (by_hidden, mut by_sum) = (hidden.simd_gt(zero).select(by_hidden, zero), by_sum.to_array());
        add(&mut gradient[head + FloatLayout::HIDDEN_BIASES], by_hidden);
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
