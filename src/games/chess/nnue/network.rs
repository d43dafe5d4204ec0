//! The weights: as the trainer has them, and quantised.

use cozy_chess::Square;

use super::features::{INPUTS, OUTPUT_BUCKETS};
use crate::games::chess::wdl::WdlModel;

/// The hidden layer's width is a multiple of this.
pub const BLOCK: usize = 32;
pub const MAX_HIDDEN: usize = 2048;
/// The score is this many times the net's output, which is the logit of the expected result.
pub const EVALUATION_SCALE: i32 = 400;
/// 1.0 in an accumulator, and in an output weight.
pub(super) const HIDDEN_ONE: i16 = 255;
pub(super) const OUTPUT_ONE: i16 = 64;
const OUTPUT_BIAS_ONE: f32 = HIDDEN_ONE as f32 * OUTPUT_ONE as f32;
/// An output weight times a clipped accumulator must fit in sixteen bits.
pub(super) const MAX_OUTPUT_WEIGHT: i16 = i16::MAX / HIDDEN_ONE;
/// The trainer keeps its weights within this, so that they can be quantised.
pub const WEIGHT_LIMIT: f32 = 1.98;

/// One cache line of weights or sums.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Block(pub [i16; BLOCK]);

/// Unquantised weights in one list: a row for each input, the hidden biases, two rows for each output bucket
/// (the mover's, then the opponent's), and the output biases.
#[derive(Clone, Debug, PartialEq)]
pub struct FloatNetwork {
    pub hidden: usize,
    pub values: Vec<f32>,
}

impl FloatNetwork {
    pub const BIAS_ROW: usize = INPUTS;
    pub const ROWS: usize = INPUTS + 1 + 2 * OUTPUT_BUCKETS;

    pub fn zeroed(hidden: usize) -> Self {
        Self { hidden, values: vec![0.0; Self::ROWS * hidden + OUTPUT_BUCKETS] }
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

    pub fn output_bias_index(&self, bucket: usize) -> usize {
        Self::ROWS * self.hidden + bucket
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

fn one_in_row(row: usize) -> f32 {
    f32::from(if row <= FloatNetwork::BIAS_ROW { HIDDEN_ONE } else { OUTPUT_ONE })
}

/// Quantised weights, in the rows of a [`FloatNetwork`].
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub wdl: WdlModel,
    pub(super) blocks_per_row: usize,
    pub(super) rows: Vec<Block>,
    pub(super) output_biases: [i32; OUTPUT_BUCKETS],
}

impl Network {
    pub fn quantise(float: &FloatNetwork, wdl: WdlModel) -> Self {
        let quantise_row = |row| {
            let one = one_in_row(row);
            let (blocks, _) = float.row(row).as_chunks::<BLOCK>();
            blocks.iter().map(move |block| Block(block.map(|weight| (weight * one).round() as i16)))
        };
        let bias = |bucket| (float.values[float.output_bias_index(bucket)] * OUTPUT_BIAS_ONE).round() as i32;
        Self {
            wdl,
            blocks_per_row: float.hidden / BLOCK,
            rows: (0..FloatNetwork::ROWS).flat_map(quantise_row).collect(),
            output_biases: std::array::from_fn(bias),
        }
    }

    pub fn to_float(&self) -> FloatNetwork {
        let float_row = |row| {
            let weights = self.row(row).iter().flat_map(|block| block.0);
            weights.map(move |weight| f32::from(weight) / one_in_row(row))
        };
        let biases = self.output_biases.map(|bias| bias as f32 / OUTPUT_BIAS_ONE);
        FloatNetwork {
            hidden: self.hidden(),
            values: (0..FloatNetwork::ROWS).flat_map(float_row).chain(biases).collect(),
        }
    }

    /// A net that counts material and nothing else, from which the first self-play starts.
    ///
    /// With a lead of x, the two sides' units hold ½ + x and ½ − x, whose squares differ by exactly 2x.
    pub fn material() -> Self {
        const PAWNS: [f32; 5] = [1.0, 3.0, 3.0, 5.0, 9.0];
        const UNITS: usize = 8;
        const PAWN_IN_A_UNIT: f32 = 4.0 / HIDDEN_ONE as f32;
        const PAWN_AS_OUTPUT: f32 = 100.0 / EVALUATION_SCALE as f32;
        let mut float = FloatNetwork::zeroed(BLOCK);
        for input in 0..INPUTS {
            let sign = if input < INPUTS / 2 { 1.0 } else { -1.0 };
            let pawns = PAWNS.get(input % (INPUTS / 2) / Square::NUM).unwrap_or(&0.0);
            float.row_mut(input)[..UNITS].fill(sign * pawns * PAWN_IN_A_UNIT);
        }
        float.row_mut(FloatNetwork::BIAS_ROW)[..UNITS].fill(0.5);
        let weight = PAWN_AS_OUTPUT / (2.0 * PAWN_IN_A_UNIT * UNITS as f32);
        for bucket in 0..OUTPUT_BUCKETS {
            float.row_mut(FloatNetwork::output_row(bucket, 0))[..UNITS].fill(weight);
            float.row_mut(FloatNetwork::output_row(bucket, 1))[..UNITS].fill(-weight);
        }
        Self::quantise(&float, WdlModel::default())
    }

    pub fn hidden(&self) -> usize {
        self.blocks_per_row * BLOCK
    }

    pub(super) fn row(&self, row: usize) -> &[Block] {
        &self.rows[row * self.blocks_per_row..][..self.blocks_per_row]
    }
}
