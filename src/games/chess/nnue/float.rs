//! The weights as the trainer has them.

use std::ops::Range;

use super::features::{INPUTS, OUTPUT_BUCKETS};
use super::{BLOCK, relations};

/// Unquantised weights in one list: a row for each input, the hidden biases, two rows for each output bucket
/// (the mover's, then the opponent's), and the output biases.
///
/// With several king buckets, a row for each input of each bucket follows. It is added to the input's first row,
/// which all buckets share (a factoriser), so that a rare bucket learns from the common ones.
///
/// Last comes a row of one block for each input of the [`relations`].
#[derive(Clone, Debug, PartialEq)]
pub struct FloatNetwork {
    pub hidden: usize,
    pub king_buckets: usize,
    pub values: Vec<f32>,
}

impl FloatNetwork {
    pub const BIAS_ROW: usize = INPUTS;
    pub const ROWS: usize = INPUTS + 1 + 2 * OUTPUT_BUCKETS;

    pub fn zeroed(hidden: usize, king_buckets: usize) -> Self {
        let own_rows = if king_buckets > 1 { king_buckets * INPUTS } else { 0 };
        let count = (Self::ROWS + own_rows) * hidden + OUTPUT_BUCKETS + relations::INPUTS * BLOCK;
        Self { hidden, king_buckets, values: vec![0.0; count] }
    }

    pub fn relation_rows(&self) -> Range<usize> {
        self.values.len() - relations::INPUTS * BLOCK..self.values.len()
    }

    /// `side` is 0 for the mover and 1 for the opponent.
    pub const fn output_row(bucket: usize, side: usize) -> usize {
        Self::BIAS_ROW + 1 + 2 * bucket + side
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.hidden..][..self.hidden]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.hidden..][..self.hidden]
    }

    pub fn output_biases(&self) -> Range<usize> {
        Self::ROWS * self.hidden..Self::ROWS * self.hidden + OUTPUT_BUCKETS
    }

    /// Where the row lies that `input` has in its king bucket alone. With one bucket there is none.
    pub fn own_row(&self, input: usize) -> Option<Range<usize>> {
        let start = self.output_biases().end + input * self.hidden;
        (self.king_buckets > 1).then_some(start..start + self.hidden)
    }

    /// Copies `smaller` into the first units, and each of its king buckets into those that it splits into.
    pub fn take_in(&mut self, smaller: &Self) {
        for row in 0..Self::ROWS {
            self.row_mut(row)[..smaller.hidden].copy_from_slice(smaller.row(row));
        }
        for input in 0..self.king_buckets * INPUTS {
            let former_bucket = input / INPUTS * smaller.king_buckets / self.king_buckets;
            let former = smaller.own_row(former_bucket * INPUTS + input % INPUTS);
            if let Some((own, former)) = self.own_row(input).zip(former) {
                self.values[own][..smaller.hidden].copy_from_slice(&smaller.values[former]);
            }
        }
        let (biases, relations) = (self.output_biases(), self.relation_rows());
        self.values[relations].copy_from_slice(&smaller.values[smaller.relation_rows()]);
        self.values[biases].copy_from_slice(&smaller.values[smaller.output_biases()]);
    }
}

impl AsRef<[f32]> for FloatNetwork {
    fn as_ref(&self) -> &[f32] {
        &self.values
    }
}

impl AsMut<[f32]> for FloatNetwork {
    fn as_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }
}
