//! The net's dense part, which the trainer shares. Its sums run in a fixed order over fixed lanes and nothing is
//! fused, so every CPU gives the same bits.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::{LANES, WIDTH};

pub type Lanes = [f32; LANES];

/// The features' sums over the board, and their crowding, are scaled by this.
pub const POOLING: f32 = 0.25;
/// A step of the optimiser moves a rating by the distance from a recent move this many times as far as others.
pub const NEARNESS_SCALE: f32 = 4.0;

/// What the head is told of a position.
#[derive(Clone, Copy, Default)]
pub struct Inputs {
    pub pooled: Lanes,
    pub crowding: Lanes,
}

/// The lane of a row of [`Head::NEARNESS`] for a point so many columns and rows from a recent move.
#[inline(always)]
pub fn nearness_lane(columns: usize, rows: usize) -> usize {
    const FAR: usize = 6;
    let (greater, lesser) = (columns.max(rows).min(FAR), columns.min(rows).min(FAR));
    greater * (greater + 1) / 2 + lesser
}

/// Rows of weights. Where a row meets features, the mover's come first.
#[derive(Clone, Copy)]
pub struct Head<'a>(pub &'a [Lanes; Head::ROWS]);

#[inline(always)]
pub fn add_scaled(sum: &mut Lanes, row: &Lanes, factor: f32) {
    // Through the references the two might overlap, which would keep the loop from being vectorised.
    let (mut total, row) = (*sum, *row);
    total.iter_mut().zip(row).for_each(|(sum, value)| *sum += value * factor);
    *sum = total;
}

#[inline(always)]
pub fn dot<S: Simd>(simd: S, one: &Lanes, other: &Lanes) -> f32 {
    let mut sums = f32x8::splat(simd, 0.0);
    for (one, other) in one.as_chunks().0.iter().zip(other.as_chunks().0) {
        sums += f32x8::load_array_ref(simd, one) * f32x8::load_array_ref(simd, other);
    }
    let (low, high) = sums.split();
    let [a, b, c, d] = (low + high).to_array();
    (a + c) + (b + d)
}

/// The same features from the other side.
#[inline(always)]
pub fn swapped<T: Copy>(lanes: &[T; LANES]) -> [T; LANES] {
    std::array::from_fn(|lane| lanes[lane ^ WIDTH])
}

impl Head<'_> {
    /// A layer is a row for each of its inputs, and then its biases.
    pub const HIDDEN_LAYER: usize = 0;
    pub const POLICY_LAYER: usize = LANES + 1;
    pub const VALUE_OF_HIDDEN: usize = 2 * (LANES + 1);
    pub const VALUE_OF_POOLED: usize = Self::VALUE_OF_HIDDEN + 1;
    /// In the row's first lane.
    pub const VALUE_BIAS: usize = Self::VALUE_OF_HIDDEN + 2;
    /// A head of version 1 ends here.
    pub const HIDDEN_OF_CROWDING: usize = Self::VALUE_BIAS + 1;
    /// What a point's rating gains by its distance from the last move, and from the one before.
    pub const NEARNESS: usize = Self::HIDDEN_OF_CROWDING + LANES;
    pub const ROWS: usize = Self::NEARNESS + 2;

    #[inline(always)]
    pub fn hidden(self, inputs: &Inputs) -> Lanes {
        // Two sums side by side, since each addition waits for the one before.
        let (mut hidden, mut of_crowding) = (self.0[Self::HIDDEN_LAYER + LANES], [0.0; LANES]);
        for lane in 0..LANES {
            add_scaled(&mut hidden, &self.0[Self::HIDDEN_LAYER + lane], inputs.pooled[lane]);
            add_scaled(&mut of_crowding, &self.0[Self::HIDDEN_OF_CROWDING + lane], inputs.crowding[lane]);
        }
        for (sum, more) in hidden.iter_mut().zip(of_crowding) {
            *sum = if *sum + more > 0.0 { *sum + more } else { 0.0 };
        }
        hidden
    }

    /// The logarithm of the mover's odds.
    #[inline(always)]
    pub fn value<S: Simd>(self, simd: S, pooled: &Lanes, hidden: &Lanes) -> f32 {
        dot(simd, &self.0[Self::VALUE_OF_HIDDEN], hidden)
            + dot(simd, &self.0[Self::VALUE_OF_POOLED], pooled)
            + self.0[Self::VALUE_BIAS][0]
    }

    /// What each of a point's features adds to the logarithm of its chance of being the best move.
    #[inline(always)]
    pub fn policy(self, hidden: &Lanes) -> Lanes {
        let mut policy = self.0[Self::POLICY_LAYER + LANES];
        for (row, &unit) in self.0[Self::POLICY_LAYER..].iter().zip(hidden) {
            add_scaled(&mut policy, row, unit);
        }
        policy
    }
}
