//! The net's forward and backward pass.
//!
//! The forward pass is the engine's own arithmetic on the quantised weights, so the trainer judges the very net that
//! will play; the gradient goes straight through the rounding. Both passes take one block of hidden units at a time
//! through a whole tile of samples, which keeps that block's weights in the cache. Floats are summed in a fixed
//! order over fixed lanes, so that every SIMD level and any number of threads give the same bits.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i16x32, i32x16, u32x16};
use rayon::prelude::*;

use super::samples::Sample;
use super::tile::{Lists, Tile};
use crate::game::Score;
use crate::games::chess::nnue::features::{INPUTS, OUTPUT_BUCKETS};
use crate::games::chess::nnue::kernels::{clip, load, weigh};
use crate::games::chess::nnue::{
    BLOCK, Block, EVALUATION_SCALE, FloatNetwork, HIDDEN_ONE, Network, OUTPUT_ONE, relations,
};

/// Built on the four operations alone, because `exp` rounds differently from one system to the next.
fn sigmoid(logit: f32) -> f32 {
    const SQUARINGS: i32 = 6;
    let small = -logit / (1 << SQUARINGS) as f32;
    let series = 1.0 + small * (1.0 + small * (0.5 + small * (1.0 / 6.0 + small / 24.0)));
    1.0 / (1.0 + (0..SQUARINGS).fold(series, |power, _| power * power))
}

/// From a table, since a position's target asks for those of all later positions.
pub fn expected_points(score: Score) -> f32 {
    const MOST: i32 = 16 * EVALUATION_SCALE;
    static POINTS: LazyLock<Vec<f32>> = LazyLock::new(|| {
        (-MOST..=MOST).map(|score| sigmoid(score as f32 / EVALUATION_SCALE as f32)).collect()
    });
    POINTS[(score.0.clamp(-MOST, MOST) + MOST) as usize]
}

pub struct Pass<'a> {
    network: &'a Network,
    columns: Vec<Column>,
}

impl<'a> Pass<'a> {
    pub fn new(network: &'a Network) -> Self {
        let blocks = (0..network.hidden() / BLOCK).into_par_iter();
        Self { network, columns: blocks.map(|block| Column::new(network, block)).collect() }
    }

    /// Shows `visit` each sample with its evaluation, in no particular order.
    pub fn evaluate(&mut self, samples: &[Sample], mut visit: impl FnMut(&Sample, Score)) {
        for samples in samples.chunks(Tile::SAMPLES) {
            let tile = Tile::new(samples, self.network.king_buckets());
            tile.samples.iter().zip(self.forward(&tile)).for_each(|(sample, score)| visit(sample, score));
        }
    }

    /// The summed squared error of `samples`. Their gradient is added to `gradient`, if there is one.
    pub fn run(mut self, samples: &[Sample], result_weight: f32, gradient: Option<&mut FloatNetwork>) -> f64 {
        let (mut loss, mut by_output_bias) = (0.0, [0.0; OUTPUT_BUCKETS]);
        for samples in samples.chunks(Tile::SAMPLES) {
            let tile = Tile::new(samples, self.network.king_buckets());
            let mut slopes = Vec::with_capacity(samples.len());
            for (sample, score) in tile.samples.iter().zip(self.forward(&tile)) {
                let predicted = expected_points(score);
                let error = predicted - sample.target(result_weight);
                let slope = 2.0 * error * predicted * (1.0 - predicted);
                loss += f64::from(error * error);
                by_output_bias[sample.bucket()] += slope;
                slopes.push(slope);
            }
            if gradient.is_some() {
                self.backward(&tile, &slopes);
            }
        }
        if let Some(gradient) = gradient {
            let biases = gradient.output_biases();
            add_to(&mut gradient.values[biases], &by_output_bias);
            dispatch!(Level::new(), _ => self.add_rows_to(gradient));
        }
        loss
    }

    fn forward(&mut self, tile: &Tile) -> Vec<Score> {
        let network = self.network;
        self.columns
            .par_iter_mut()
            .for_each(|column| dispatch!(Level::new(), simd => column.forward(simd, network, tile)));
        let mut weighed = vec![0_i32; tile.samples.len()];
        for column in &self.columns {
            weighed.iter_mut().zip(&column.weighed).for_each(|(sum, part)| *sum = sum.wrapping_add(*part));
        }
        tile.samples
            .iter()
            .zip(weighed)
            .map(|(sample, sum)| Score(network.output(sum, sample.bucket())))
            .collect()
    }

    /// `slopes` are the loss's derivatives by the outputs.
    fn backward(&mut self, tile: &Tile, slopes: &[f32]) {
        let network = self.network;
        let by_input = tile.inputs.views_by_input(network.inputs());
        let by_relation = tile.relations.views_by_input(relations::INPUTS);
        self.columns.par_iter_mut().for_each(|column| {
            dispatch!(Level::new(), simd => {
                column.back_to_sums(simd, network, tile, slopes);
                back_to_inputs(simd, &column.views, &by_input, &mut column.gradient);
                back_to_inputs(simd, &column.views, &by_relation, &mut column.relation_gradient);
            });
        });
    }

    #[inline(always)]
    fn add_rows_to(&self, gradient: &mut FloatNetwork) {
        let inputs = self.network.inputs();
        for row in 0..Network::row_count(self.network.king_buckets()) {
            let shared = if row < inputs { row % INPUTS } else { row - inputs + INPUTS };
            let own = gradient.own_row(row).filter(|_| row < inputs);
            for (block, column) in self.columns.iter().enumerate() {
                let part = column.gradient[row].0.as_flattened();
                add_to(&mut gradient.row_mut(shared)[block * BLOCK..][..BLOCK], part);
                if let Some(own) = &own {
                    add_to(&mut gradient.values[own.start + block * BLOCK..][..BLOCK], part);
                }
            }
        }
        let rows = gradient.relation_rows();
        for (row, part) in gradient.values[rows].chunks_mut(BLOCK).zip(&self.columns[0].relation_gradient) {
            add_to(row, part.0.as_flattened());
        }
    }
}

#[inline(always)]
fn add_to(target: &mut [f32], source: &[f32]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += source);
}

/// A float for each unit of a block.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Floats([[f32; BLOCK / 2]; 2]);

impl Floats {
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, halves: [f32x16<S>; 2]) {
        for (target, half) in self.0.iter_mut().zip(halves) {
            (f32x16::from_slice(simd, target) + half).store_slice(target);
        }
    }
}

/// One block of hidden units, in every row of the net.
struct Column {
    weights: Vec<Block>,
    gradient: Vec<Floats>,
    /// These two are empty but in the first block.
    relation_weights: Vec<Block>,
    relation_gradient: Vec<Floats>,
    /// For each view of the tile: its clipped sums, and on the way back the loss's derivatives by them.
    views: Vec<Block>,
    /// This block's part of each sample's output.
    weighed: Vec<i32>,
}

impl Column {
    fn new(network: &Network, block: usize) -> Self {
        let rows = Network::row_count(network.king_buckets());
        let relation_weights = network.relation_rows().filter(|_| block == 0).map_or(&[][..], |rows| rows);
        Self {
            relation_weights: relation_weights.into(),
            relation_gradient: vec![Floats::default(); relation_weights.len()],
            weights: (0..rows).map(|row| network.row(row)[block]).collect(),
            gradient: vec![Floats::default(); rows],
            views: Vec::with_capacity(2 * Tile::SAMPLES),
            weighed: Vec::with_capacity(Tile::SAMPLES),
        }
    }

    #[inline(always)]
    fn forward<S: Simd>(&mut self, simd: S, network: &Network, tile: &Tile) {
        self.views.clear();
        self.weighed.clear();
        let weights = &self.weights[..];
        let bias = load(simd, &weights[network.bias_row()]);
        for ((sample, inputs), relations) in
            tile.samples.iter().zip(tile.inputs.iter()).zip(tile.relations.iter())
        {
            let mut sums = plus_rows(simd, [bias; 2], weights, inputs);
            if !self.relation_weights.is_empty() {
                sums = plus_rows(simd, sums, &self.relation_weights, relations);
            }
            let mut weighed = i32x16::splat(simd, 0);
            for (side, sums) in sums.into_iter().enumerate() {
                let clipped = clip(simd, sums);
                self.views.push(Block(clipped.to_array()));
                weighed += weigh(clipped, load(simd, &weights[network.output_row(sample.bucket(), side)]));
            }
            self.weighed.push(weighed.reduce_sum());
        }
    }

    #[inline(always)]
    fn back_to_sums<S: Simd>(&mut self, simd: S, network: &Network, tile: &Tile, slopes: &[f32]) {
        const ONE: f32 = HIDDEN_ONE as f32;
        let (zero, one) = (i16x32::splat(simd, 0), i16x32::splat(simd, HIDDEN_ONE));
        let mut by_bias = [f32x16::splat(simd, 0.0); 2];
        for ((sample, slope), views) in tile.samples.iter().zip(slopes).zip(self.views.as_chunks_mut::<2>().0)
        {
            let (weight_scale, sum_scale) =
                (slope / (ONE * ONE), 2.0 * slope / (ONE * f32::from(OUTPUT_ONE)));
            for (side, view) in views.iter_mut().enumerate() {
                let (row, clipped) = (network.output_row(sample.bucket(), side), load(simd, view));
                let [low, high] = floats(clipped);
                self.gradient[row].add(simd, [low * low * weight_scale, high * high * weight_scale]);
                let unsaturated = clipped.simd_eq(one).select(zero, clipped);
                let [low, high] = floats(unsaturated * load(simd, &self.weights[row]));
                let by_sum = [low * sum_scale, high * sum_scale];
                by_bias = [by_bias[0] + by_sum[0], by_bias[1] + by_sum[1]];
                *view = packed(by_sum);
            }
        }
        self.gradient[network.bias_row()].add(simd, by_bias);
    }
}

#[inline(always)]
fn plus_rows<S: Simd>(
    simd: S,
    mut sums: [i16x32<S>; 2],
    rows: &[Block],
    inputs: &[[u16; 2]],
) -> [i16x32<S>; 2] {
    for &[ours, theirs] in inputs {
        sums[0] += load(simd, &rows[usize::from(ours)]);
        sums[1] += load(simd, &rows[usize::from(theirs)]);
    }
    sums
}

/// Adds to each input's gradient the `derivatives` of the views in which it is active.
#[inline(always)]
fn back_to_inputs<S: Simd>(
    simd: S,
    derivatives: &[Block],
    views_by_input: &Lists<u16>,
    gradient: &mut [Floats],
) {
    for (gradient, views) in gradient.iter_mut().zip(views_by_input.iter()) {
        if views.is_empty() {
            continue;
        }
        // Two chains of additions, so that none waits for the one before.
        let mut sums = [[f32x16::splat(simd, 0.0); 2]; 2];
        let (pairs, odd) = views.as_chunks::<2>();
        for pair in pairs {
            sums[0] = plus_packed(simd, sums[0], &derivatives[usize::from(pair[0])]);
            sums[1] = plus_packed(simd, sums[1], &derivatives[usize::from(pair[1])]);
        }
        if let &[view] = odd {
            sums[0] = plus_packed(simd, sums[0], &derivatives[usize::from(view)]);
        }
        gradient.add(simd, [sums[0][0] + sums[1][0], sums[0][1] + sums[1][1]]);
    }
}

#[inline(always)]
fn floats<S: Simd>(integers: i16x32<S>) -> [f32x16<S>; 2] {
    let (low, high) = integers.widen();
    [low.to_float(), high.to_float()]
}

const UPPER_HALF: u32 = 0xffff_0000;

/// Rounds each float to its upper sixteen bits (bfloat16), which halves what the cache must hold.
#[inline(always)]
fn packed<S: Simd>([low, high]: [f32x16<S>; 2]) -> Block {
    const HALF_STEP: u32 = 0x8000;
    let words = (high.to_bits() + HALF_STEP) & UPPER_HALF | (low.to_bits() + HALF_STEP) >> 16;
    Block(words.bitcast::<i16x32<S>>().to_array())
}

#[inline(always)]
fn plus_packed<S: Simd>(simd: S, [low, high]: [f32x16<S>; 2], block: &Block) -> [f32x16<S>; 2] {
    let words: u32x16<S> = load(simd, block).bitcast();
    [low + f32x16::from_bits(words << 16), high + f32x16::from_bits(words & UPPER_HALF)]
}
