//! The quantised net. Its arithmetic is in whole numbers, so every CPU gives the same evaluations.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i8x16, i16x16, i16x32, i32x8, i32x16, u8x16};
use memmap2::MmapMut;

use super::counts::{COUNTS, MOBILITIES};
use super::file::Stored;
use super::patterns::{INPUTS, PATTERNS, Patterns};
use crate::engine::weights::WeightsError;
use crate::game::Score;
use crate::games::othello::{Board, DISC, Othello};
use crate::search::{Evaluator, reserve_memory};

/// The length of a row, and the number of a head's hidden units.
pub const WIDTH: usize = 16;
/// One for each number of empty squares. Boards that no game reaches share the last.
pub const HEADS: usize = 61;
/// The net's output counts in this many discs.
pub const OUTPUT_DISCS: i32 = 8;
/// The trainer keeps its weights within this, so that they can be quantised.
pub const WEIGHT_LIMIT: f32 = 0.99;
/// 1.0 in a row, and in a head's weight, as powers of two.
pub(super) const ROW_SHIFT: u32 = 7;
pub(super) const HEAD_SHIFT: u32 = 10;
/// An estimate is never as large as a wipe-out.
const MAX_SCORE: i32 = 63 * DISC;
/// A power of two above the number of configurations, so that no lookup needs a check.
const TABLE_ROWS: usize = 1 << 19;

/// The numbers of one head: for each input its weights in the hidden units, then the hidden biases, the hidden
/// units' weights in the output, the inputs' weights in the output, and the output's bias with padding.
pub const HEAD_SIZE: usize = (WIDTH + 4) * WIDTH;

/// Where things lie in the trainer's list of rows: the classic inputs', then the heads', then the other inputs'.
/// A net of version 1 is the beginning of that list.
pub struct FloatLayout;

impl FloatLayout {
    pub const HIDDEN_BIASES: usize = WIDTH;
    pub const HIDDEN_OUTPUT: usize = WIDTH + 1;
    pub const DIRECT_OUTPUT: usize = WIDTH + 2;
    pub const OUTPUT_BIAS: usize = WIDTH + 3;

    const HEAD_ROWS: usize = HEADS * HEAD_SIZE / WIDTH;

    pub fn values() -> usize {
        (PATTERNS.rows.count + Self::HEAD_ROWS) * WIDTH
    }

    pub fn head_row(empties: u32) -> usize {
        PATTERNS.classic_rows + (empties as usize).min(HEADS - 1) * HEAD_SIZE / WIDTH
    }

    /// The row of a configuration, counted from the first input's first.
    #[inline(always)]
    pub fn input_row(patterns: &Patterns, configuration: usize) -> usize {
        let row = patterns.rows.by_configuration[configuration] as usize;
        row + if row < patterns.classic_rows { 0 } else { Self::HEAD_ROWS }
    }
}

#[repr(align(64))]
struct Head {
    /// For each two inputs, their weights in each hidden unit, side by side.
    hidden: [[i16; 2 * WIDTH]; WIDTH / 2],
    hidden_biases: [i32; WIDTH],
    hidden_output: [i32; WIDTH],
    direct_output: [i16; WIDTH],
    output_bias: i32,
}

impl Head {
    fn new(values: &[i16; HEAD_SIZE]) -> Self {
        let rows: &[[i16; WIDTH]] = values.as_chunks().0;
        let as_bias = |value: i16| i32::from(value) << ROW_SHIFT;
        Self {
            hidden: std::array::from_fn(|pair| {
                std::array::from_fn(|lane| rows[2 * pair + lane % 2][lane / 2])
            }),
            hidden_biases: rows[FloatLayout::HIDDEN_BIASES].map(as_bias),
            hidden_output: rows[FloatLayout::HIDDEN_OUTPUT].map(i32::from),
            direct_output: rows[FloatLayout::DIRECT_OUTPUT],
            output_bias: as_bias(rows[FloatLayout::OUTPUT_BIAS][0]),
        }
    }

    #[inline(always)]
    fn score<S: Simd>(&self, simd: S, sum: i16x16<S>) -> i32 {
        let mut hidden = i32x16::load_array_ref(simd, &self.hidden_biases);
        for (weights, pair) in self.hidden.iter().zip(sum.bitcast::<i32x8<S>>().to_array()) {
            let pair: i16x32<S> = i32x16::splat(simd, pair).bitcast();
            hidden += pair.pairwise_dot_product(i16x32::load_array_ref(simd, weights));
        }
        let (low, high) =
            ((hidden.max(0) >> HEAD_SHIFT) * i32x16::load_array_ref(simd, &self.hidden_output)).split();
        let direct = sum.pairwise_dot_product(i16x16::load_array_ref(simd, &self.direct_output));
        let output = i64::from((low + high + direct).reduce_sum()) + i64::from(self.output_bias);
        ((output * i64::from(OUTPUT_DISCS * DISC)) >> (ROW_SHIFT + HEAD_SHIFT)) as i32
    }
}

struct Tables {
    patterns: &'static Patterns,
    /// By configuration, a signed byte for each number. They are read at random, so huge pages pay.
    rows: MmapMut,
    heads: Vec<Head>,
    hash: u64,
}

/// The evaluation. It keeps no state of its own, and its clones share their weights.
#[derive(Clone)]
pub struct PatternNet(Arc<Tables>);

impl PatternNet {
    pub fn from_bytes(file: &[u8]) -> Result<Self, WeightsError> {
        let (patterns, stored) = (&*PATTERNS, Stored::read(file)?);
        let mut rows = reserve_memory(TABLE_ROWS * WIDTH, 0).map_err(|_| WeightsError::NoMemory)?;
        for (row, &index) in rows.as_chunks_mut().0.iter_mut().zip(&patterns.rows.by_configuration) {
            *row = stored.row(index as usize);
        }
        let heads = stored.heads.as_chunks().0.as_chunks().0.iter();
        let heads = heads.map(|head| Head::new(&head.map(i16::from_le_bytes))).collect();
        Ok(Self(Arc::new(Tables { patterns, rows, heads, hash: stored.hash() })))
    }

    /// A net that counts only the two sides' moves, for the first generation of games.
    pub fn mobility() -> Self {
        const PER_MOVE: f32 = 1.0 / 32.0;
        let mut values = vec![0.0; FloatLayout::values()];
        let [own, other] = [0, 1]
            .map(|side| FloatLayout::input_row(&PATTERNS, PATTERNS.offsets[INPUTS - COUNTS + side] as usize));
        for moves in 0..MOBILITIES {
            values[(own + moves) * WIDTH..][..WIDTH].fill(PER_MOVE * moves as f32);
            values[(other + moves) * WIDTH..][..WIDTH].fill(-PER_MOVE * moves as f32);
        }
        for empties in 0..HEADS as u32 {
            values[(FloatLayout::head_row(empties) + FloatLayout::DIRECT_OUTPUT) * WIDTH..][..WIDTH]
                .fill(0.25);
        }
        Self::from_bytes(&Self::file_of(&values)).expect("the file is whole")
    }

    /// For the mover, whose moves are `moves`.
    #[inline(always)]
    pub fn score<S: Simd>(&self, simd: S, board: Board, moves: u64) -> i32 {
        let Tables { patterns, rows, heads, .. } = &*self.0;
        let (rows, mut sum) = (&rows.as_chunks().0[..TABLE_ROWS], i16x16::splat(simd, 0));
        for (configuration, &offset) in
            patterns.configurations(simd, board, moves).iter().zip(&patterns.offsets)
        {
            let row = &rows[(offset + u32::from(*configuration)) as usize % TABLE_ROWS];
            let row: i8x16<S> = u8x16::load_array_ref(simd, row).bitcast();
            sum += row.combine(row).widen().0;
        }
        heads[(board.empties() as usize).min(HEADS - 1)].score(simd, sum).clamp(-MAX_SCORE, MAX_SCORE)
    }
}

impl Evaluator<Othello> for PatternNet {
    fn hash(&self) -> u64 {
        self.0.hash
    }

    fn evaluate(&mut self, game: &Othello) -> Score {
        Score(dispatch!(game.level(), simd => self.score(simd, game.board(), game.playable_squares())))
    }
}
