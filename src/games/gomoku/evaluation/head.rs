//! The net's dense part, which the trainer shares. Its sums run in a fixed order over fixed lanes and nothing is
//! fused, so every CPU gives the same bits.

use super::{LANES, WIDTH};

pub type Lanes = [f32; LANES];

/// The features are summed over the board, and then scaled by this.
pub const POOLING: f32 = 0.25;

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
pub fn dot(one: &Lanes, other: &Lanes) -> f32 {
    let mut sums = [0.0; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        (0..8).for_each(|lane| sums[lane] += one[lane] * other[lane]);
    }
    let [a, b, c, d]: [f32; 4] = std::array::from_fn(|lane| sums[lane] + sums[lane + 4]);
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
    pub const ROWS: usize = Self::VALUE_BIAS + 1;

    #[inline(always)]
    fn layer(self, first_row: usize, inputs: &Lanes) -> Lanes {
        let mut outputs = self.0[first_row + LANES];
        for (row, &input) in self.0[first_row..].iter().zip(inputs) {
            add_scaled(&mut outputs, row, input);
        }
        outputs
    }

    #[inline(always)]
    pub fn hidden(self, pooled: &Lanes) -> Lanes {
        let mut hidden = self.layer(Self::HIDDEN_LAYER, pooled);
        hidden.iter_mut().for_each(|sum| *sum = if *sum > 0.0 { *sum } else { 0.0 });
        hidden
    }

    /// The logarithm of the mover's odds.
    #[inline(always)]
    pub fn value(self, pooled: &Lanes, hidden: &Lanes) -> f32 {
        dot(&self.0[Self::VALUE_OF_HIDDEN], hidden)
            + dot(&self.0[Self::VALUE_OF_POOLED], pooled)
            + self.0[Self::VALUE_BIAS][0]
    }

    /// What each of a point's features adds to the logarithm of its chance of being the best move.
    #[inline(always)]
    pub fn policy(self, hidden: &Lanes) -> Lanes {
        self.layer(Self::POLICY_LAYER, hidden)
    }
}
