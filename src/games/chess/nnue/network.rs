//! The quantised weights.

use cozy_chess::Square;
use fearless_simd::{Level, dispatch};

use super::features::{INPUTS, OUTPUT_BUCKETS};
use super::float::FloatNetwork;
use super::{kernels, relations};
use crate::games::chess::wdl::WdlModel;

/// The hidden layer's width is a multiple of this.
pub const BLOCK: usize = 32;
pub const MAX_HIDDEN: usize = 2048;
/// The score is this many times the net's output, which is the logit of the expected result.
pub const EVALUATION_SCALE: i32 = 400;
/// 1.0 in an accumulator, and in an output weight.
pub const HIDDEN_ONE: i16 = 255;
pub const OUTPUT_ONE: i16 = 64;
const OUTPUT_BIAS_ONE: f32 = HIDDEN_ONE as f32 * OUTPUT_ONE as f32;
/// An output weight times a clipped accumulator must fit in sixteen bits.
pub(super) const MAX_OUTPUT_WEIGHT: i16 = i16::MAX / HIDDEN_ONE;
/// The trainer keeps its weights within this, so that they can be quantised.
pub const WEIGHT_LIMIT: f32 = 1.98;

/// One cache line of weights or sums.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Block(pub [i16; BLOCK]);

/// A row for each input of each king bucket, the hidden biases, and two rows for each output bucket.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub wdl: WdlModel,
    pub(super) king_buckets: usize,
    pub(super) blocks_per_row: usize,
    pub(super) rows: Vec<Block>,
    pub(super) output_biases: [i32; OUTPUT_BUCKETS],
    /// A block for each input of the relations, or nothing in a net that does not see them.
    pub(super) relation_rows: Vec<Block>,
}

impl Network {
    pub fn quantise(float: &FloatNetwork, wdl: WdlModel) -> Self {
        let (king_buckets, blocks_per_row) = (float.king_buckets, float.hidden / BLOCK);
        let mut rows = Vec::with_capacity(Self::row_count(king_buckets) * blocks_per_row);
        let mut relation_rows = Vec::with_capacity(relations::INPUTS);
        let nothing = vec![0.0; float.hidden];
        dispatch!(Level::new(), simd => {
            for input in 0..king_buckets * INPUTS {
                let own = float.own_row(input).map_or(&nothing[..], |own| &float.values[own]);
                kernels::quantise(simd, [float.row(input % INPUTS), own], HIDDEN_ONE, &mut rows);
            }
            for row in FloatNetwork::BIAS_ROW..FloatNetwork::ROWS {
                kernels::quantise(simd, [float.row(row), &nothing], one_in(row), &mut rows);
            }
            for row in float.values[float.relation_rows()].chunks(BLOCK) {
                kernels::quantise(simd, [row, &nothing], HIDDEN_ONE, &mut relation_rows);
            }
        });
        let biases = &float.values[float.output_biases()];
        let output_biases = std::array::from_fn(|bucket| (biases[bucket] * OUTPUT_BIAS_ONE).round() as i32);
        Self { wdl, king_buckets, blocks_per_row, rows, output_biases, relation_rows }
    }

    /// The row that the king buckets share is their mean.
    pub fn to_float(&self) -> FloatNetwork {
        let mut float = FloatNetwork::zeroed(self.hidden(), self.king_buckets);
        let weights = |row, one| floats(self.row(row), one);
        for input in 0..self.inputs() {
            let shared = float.row_mut(input % INPUTS).iter_mut().zip(weights(input, HIDDEN_ONE));
            shared.for_each(|(mean, weight)| *mean += weight / self.king_buckets as f32);
        }
        for (input, own) in
            (0..self.inputs()).map_while(|it| Some((it, float.own_row(it)?))).collect::<Vec<_>>()
        {
            for (unit, weight) in weights(input, HIDDEN_ONE).enumerate() {
                float.values[own.start + unit] = weight - float.row(input % INPUTS)[unit];
            }
        }
        for (row, own_row) in (FloatNetwork::BIAS_ROW..FloatNetwork::ROWS).zip(self.bias_row()..) {
            float.row_mut(row).iter_mut().zip(weights(own_row, one_in(row))).for_each(|(to, it)| *to = it);
        }
        let (biases, relations) = (float.output_biases(), float.relation_rows());
        let related = floats(&self.relation_rows, HIDDEN_ONE);
        float.values[relations].iter_mut().zip(related).for_each(|(to, it)| *to = it);
        float.values[biases].copy_from_slice(&self.output_biases.map(|bias| bias as f32 / OUTPUT_BIAS_ONE));
        float
    }

    /// A net that counts material and nothing else, from which the first self-play starts.
    ///
    /// With a lead of x, the two sides' units hold ½ + x and ½ − x, whose squares differ by exactly 2x.
    pub fn material() -> Self {
        const PAWNS: [f32; 5] = [1.0, 3.0, 3.0, 5.0, 9.0];
        const UNITS: usize = 8;
        const PAWN_IN_A_UNIT: f32 = 4.0 / HIDDEN_ONE as f32;
        const PAWN_AS_OUTPUT: f32 = 100.0 / EVALUATION_SCALE as f32;
        let mut float = FloatNetwork::zeroed(BLOCK, 1);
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
        Self { relation_rows: Vec::new(), ..Self::quantise(&float, WdlModel::default()) }
    }

    pub fn hidden(&self) -> usize {
        self.blocks_per_row * BLOCK
    }

    pub fn king_buckets(&self) -> usize {
        self.king_buckets
    }

    pub fn inputs(&self) -> usize {
        self.king_buckets * INPUTS
    }

    pub const fn row_count(king_buckets: usize) -> usize {
        king_buckets * INPUTS + FloatNetwork::ROWS - INPUTS
    }

    pub fn bias_row(&self) -> usize {
        self.inputs()
    }

    /// `side` is 0 for the mover and 1 for the opponent.
    pub fn output_row(&self, bucket: usize, side: usize) -> usize {
        self.bias_row() + 1 + 2 * bucket + side
    }

    pub fn row(&self, row: usize) -> &[Block] {
        &self.rows[row * self.blocks_per_row..][..self.blocks_per_row]
    }

    /// `None` if the net does not see the relations.
    pub fn relation_rows(&self) -> Option<&[Block; relations::INPUTS]> {
        self.relation_rows.as_array()
    }

    /// The evaluation, from the sum of the activations times their output weights.
    #[inline(always)]
    pub fn output(&self, weighed: i32, bucket: usize) -> i32 {
        let output = i64::from(weighed / i32::from(HIDDEN_ONE)) + i64::from(self.output_biases[bucket]);
        (output * i64::from(EVALUATION_SCALE) / i64::from(HIDDEN_ONE * OUTPUT_ONE)) as i32
    }
}

fn floats(row: &[Block], one: i16) -> impl Iterator<Item = f32> {
    row.iter().flat_map(|block| block.0).map(move |weight| f32::from(weight) / f32::from(one))
}

/// What 1.0 becomes in this row of a [`FloatNetwork`].
fn one_in(row: usize) -> i16 {
    if row <= FloatNetwork::BIAS_ROW { HIDDEN_ONE } else { OUTPUT_ONE }
}
