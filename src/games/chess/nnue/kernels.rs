//! The vector arithmetic. All of it wraps, so every SIMD level gives the same result.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16};

use super::network::{Block, HIDDEN_ONE};

#[inline(always)]
fn load<S: Simd>(simd: S, block: &Block) -> i16x32<S> {
    i16x32::from_slice(simd, &block.0)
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
    for (index, target) in target.iter_mut().enumerate() {
        let mut sum = load(simd, &source[index]);
        for row in added {
            sum += load(simd, &row[index]);
        }
        for row in removed {
            sum -= load(simd, &row[index]);
        }
        sum.store_slice(&mut target.0);
    }
}

#[inline(always)]
pub fn add<S: Simd>(simd: S, target: &mut [Block], row: &[Block]) {
    for (target, row) in target.iter_mut().zip(row) {
        (load(simd, target) + load(simd, row)).store_slice(&mut target.0);
    }
}

/// The sum of weight · clip(value)² over both sides' accumulators.
#[inline(always)]
pub fn activate_and_weigh<S: Simd>(simd: S, sides: [(&[Block], &[Block]); 2]) -> i32 {
    let (zero, one) = (i16x32::splat(simd, 0), i16x32::splat(simd, HIDDEN_ONE));
    let mut sum = i32x16::splat(simd, 0);
    for (values, weights) in sides {
        for (value, weight) in values.iter().zip(weights) {
            let clipped = load(simd, value).max(zero).min(one);
            // Weighing before squaring keeps the first product within sixteen bits.
            sum += (clipped * load(simd, weight)).pairwise_dot_product(clipped);
        }
    }
    sum.reduce_sum()
}
