//! The vector arithmetic. All of it wraps, so every SIMD level gives the same result.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16};

use super::network::{BLOCK, Block, HIDDEN_ONE};

#[inline(always)]
pub fn load<S: Simd>(simd: S, block: &Block) -> i16x32<S> {
    i16x32::from_slice(simd, &block.0)
}

#[inline(always)]
pub fn zero<S: Simd>(simd: S) -> i16x32<S> {
    i16x32::splat(simd, 0)
}

/// `target = source + added − removed`.
#[inline(always)]
pub fn update<S: Simd, const ADDED: usize, const REMOVED: usize>(
    simd: S,
    target: &mut [Block],
    source: &[Block],
    added: [&[Block]; ADDED],
    removed: [&[Block]; REMOVED],
) {
    // With equal lengths in sight, the loop checks no bounds.
    let width = target.len();
    let source = &source[..width];
    assert!(added.iter().chain(&removed).all(|row| row.len() == width));
    for index in 0..width {
        let mut sum = load(simd, &source[index]);
        for row in added {
            sum += load(simd, &row[index]);
        }
        for row in removed {
            sum -= load(simd, &row[index]);
        }
        sum.store_slice(&mut target[index].0);
    }
}

#[inline(always)]
pub fn add<S: Simd>(simd: S, target: &mut [Block], row: &[Block]) {
    for (target, row) in target.iter_mut().zip(row) {
        (load(simd, target) + load(simd, row)).store_slice(&mut target.0);
    }
}

#[inline(always)]
pub fn subtract<S: Simd>(simd: S, target: &mut [Block], row: &[Block]) {
    for (target, row) in target.iter_mut().zip(row) {
        (load(simd, target) - load(simd, row)).store_slice(&mut target.0);
    }
}

#[inline(always)]
pub fn clip<S: Simd>(simd: S, sums: i16x32<S>) -> i16x32<S> {
    sums.max(zero(simd)).min(i16x32::splat(simd, HIDDEN_ONE))
}

/// Weight · clipped², in pairs. Weighing before squaring keeps the first product within sixteen bits.
#[inline(always)]
pub fn weigh<S: Simd>(clipped: i16x32<S>, weights: i16x32<S>) -> i32x16<S> {
    (clipped * weights).pairwise_dot_product(clipped)
}

/// The sum of weight · clip(value)² over the mover's units and the opponent's: the activation is SCReLU.
/// The first block's values are its `sums` plus `related`.
#[inline(always)]
pub fn activate_and_weigh<S: Simd>(
    simd: S,
    sums: [&[Block]; 2],
    related: [i16x32<S>; 2],
    weights: [&[Block]; 2],
) -> i32 {
    let width = sums[0].len();
    assert!(width > 0 && sums[1].len() == width && weights[0].len() == width && weights[1].len() == width);
    let mut total = i32x16::splat(simd, 0);
    for side in 0..2 {
        total += weigh(clip(simd, load(simd, &sums[side][0]) + related[side]), load(simd, &weights[side][0]));
    }
    for block in 1..width {
        total += weigh(clip(simd, load(simd, &sums[0][block])), load(simd, &weights[0][block]))
            + weigh(clip(simd, load(simd, &sums[1][block])), load(simd, &weights[1][block]));
    }
    total.reduce_sum()
}

/// Appends the sum of two rows to `blocks`, in units of which `one` makes 1.0.
#[inline(always)]
pub fn quantise<S: Simd>(simd: S, [first, second]: [&[f32]; 2], one: i16, blocks: &mut Vec<Block>) {
    #[inline(always)]
    fn rounded<S: Simd>(simd: S, first: &[f32], second: &[f32], one: i16) -> i32x16<S> {
        let sum = f32x16::from_slice(simd, first) + f32x16::from_slice(simd, second);
        (sum * f32::from(one)).round_ties_even().to_int()
    }
    for (first, second) in first.as_chunks::<BLOCK>().0.iter().zip(second.as_chunks::<BLOCK>().0) {
        let low = rounded(simd, &first[..BLOCK / 2], &second[..BLOCK / 2], one);
        let high = rounded(simd, &first[BLOCK / 2..], &second[BLOCK / 2..], one);
        blocks.push(Block(low.narrow(high).to_array()));
    }
}
