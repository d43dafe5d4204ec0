//! The quantised net. Its arithmetic is in whole numbers, so every CPU gives the same evaluations.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i8x16, i16x16, i16x32, i32x8, i32x16, u8x16};
use memmap2::MmapMut;

use super::cache::Cache;
use super::counts::{COUNTS, MOBILITIES};
use super::file::Stored;
use super::patterns::{INPUTS, PATTERNS, Patterns};
use crate::engine::weights::WeightsError;
use crate::game::{Game, Score};
use crate::games::othello::{Board, DISC, Othello};
use crate::search::{Evaluator, reserve_memory};

/// The length of a row, and the number of a head's hidden units.
pub const WIDTH: usize = 16;
/// One for each number of empty squares. Boards that no game reaches share the last.
pub const HEADS: usize = 61;
/// The net's output counts in this many discs.
pub const OUTPUT_DISCS: i32 = 8;
/// The doubt, in discs, of a net that has learnt none.
pub const USUAL_DOUBT: i32 = 3;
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
/// units' weights in the value, the inputs' weights in the value, and the two outputs' biases with padding.
pub const HEAD_SIZE: usize = (WIDTH + 4) * WIDTH;
/// The hidden units' and the inputs' weights in a head's doubt.
pub const DOUBT_SIZE: usize = 2 * WIDTH;

/// Where things lie in the trainer's list of rows: the classic inputs', the heads', the other inputs', and the
/// doubts'. A net of version 1 is the beginning of that list.
pub struct FloatLayout;

impl FloatLayout {
    pub const HIDDEN_BIASES: usize = WIDTH;
    pub const HIDDEN_OUTPUT: usize = WIDTH + 1;
    pub const DIRECT_OUTPUT: usize = WIDTH + 2;
    pub const OUTPUT_BIASES: usize = WIDTH + 3;

    const HEAD_ROWS: usize = HEADS * HEAD_SIZE / WIDTH;

    pub fn values() -> usize {
        (PATTERNS.rows.count + Self::HEAD_ROWS) * WIDTH + HEADS * DOUBT_SIZE
    }

    pub fn head_row(empties: u32) -> usize {
        PATTERNS.classic_rows + (empties as usize).min(HEADS - 1) * HEAD_SIZE / WIDTH
    }

    pub fn doubt_row(empties: u32) -> usize {
        PATTERNS.rows.count + Self::HEAD_ROWS + (empties as usize).min(HEADS - 1) * DOUBT_SIZE / WIDTH
    }

    /// The row of a configuration, counted from the first input's first.
    #[inline(always)]
    pub fn input_row(patterns: &Patterns, configuration: usize) -> usize {
        let row = patterns.rows.by_configuration[configuration] as usize;
        row + if row < patterns.classic_rows { 0 } else { Self::HEAD_ROWS }
    }
}

/// What the net makes of a position, in the units of a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Judgement {
    pub value: i16,
    /// By how much it expects that value to be off.
    pub doubt: i16,
}

struct Output {
    of_hidden: [i32; WIDTH],
    of_inputs: [i16; WIDTH],
    bias: i32,
}

impl Output {
    fn new(rows: &[[i16; WIDTH]], bias: i16) -> Self {
        Self { of_hidden: rows[0].map(i32::from), of_inputs: rows[1], bias: i32::from(bias) << ROW_SHIFT }
    }

    #[inline(always)]
    fn score<S: Simd>(&self, simd: S, sum: i16x16<S>, hidden: i32x16<S>) -> i32 {
        let (low, high) = (hidden * i32x16::load_array_ref(simd, &self.of_hidden)).split();
        let direct = sum.pairwise_dot_product(i16x16::load_array_ref(simd, &self.of_inputs));
        let output = i64::from((low + high + direct).reduce_sum()) + i64::from(self.bias);
        ((output * i64::from(OUTPUT_DISCS * DISC)) >> (ROW_SHIFT + HEAD_SHIFT)) as i32
    }
}

#[repr(align(64))]
struct Head {
    /// For each two inputs, their weights in each hidden unit, side by side.
    hidden: [[i16; 2 * WIDTH]; WIDTH / 2],
    hidden_biases: [i32; WIDTH],
    value: Output,
    doubt: Output,
}

impl Head {
    fn new(values: &[i16; HEAD_SIZE], of_doubt: &[i16; DOUBT_SIZE]) -> Self {
        let rows: &[[i16; WIDTH]] = values.as_chunks().0;
        let [value_bias, doubt_bias, ..] = rows[FloatLayout::OUTPUT_BIASES];
        Self {
            hidden: std::array::from_fn(|pair| {
                std::array::from_fn(|lane| rows[2 * pair + lane % 2][lane / 2])
            }),
            hidden_biases: rows[FloatLayout::HIDDEN_BIASES].map(|bias| i32::from(bias) << ROW_SHIFT),
            value: Output::new(&rows[FloatLayout::HIDDEN_OUTPUT..], value_bias),
            doubt: Output::new(of_doubt.as_chunks().0, doubt_bias),
        }
    }

    #[inline(always)]
    fn judge<S: Simd>(&self, simd: S, sum: i16x16<S>) -> Judgement {
        let mut hidden = i32x16::load_array_ref(simd, &self.hidden_biases);
        for (weights, pair) in self.hidden.iter().zip(sum.bitcast::<i32x8<S>>().to_array()) {
            let pair: i16x32<S> = i32x16::splat(simd, pair).bitcast();
            hidden += pair.pairwise_dot_product(i16x32::load_array_ref(simd, weights));
        }
        let hidden = hidden.max(0) >> HEAD_SHIFT;
        Judgement {
            value: self.value.score(simd, sum, hidden).clamp(-MAX_SCORE, MAX_SCORE) as i16,
            doubt: (USUAL_DOUBT * DISC + self.doubt.score(simd, sum, hidden)).clamp(0, MAX_SCORE) as i16,
        }
    }
}

struct Tables {
    patterns: &'static Patterns,
    /// By configuration, a signed byte for each number. They are read at random, so huge pages pay.
    rows: MmapMut,
    heads: Vec<Head>,
    hash: u64,
}

/// The evaluation. Its clones share their weights.
#[derive(Clone)]
pub struct PatternNet {
    tables: Arc<Tables>,
    cache: Cache,
}

impl PatternNet {
    pub fn from_bytes(file: &[u8]) -> Result<Self, WeightsError> {
        let (patterns, stored) = (&*PATTERNS, Stored::read(file)?);
        let mut rows = reserve_memory(TABLE_ROWS * WIDTH, 0).map_err(|_| WeightsError::NoMemory)?;
        for (row, &index) in rows.as_chunks_mut().0.iter_mut().zip(&patterns.rows.by_configuration) {
            *row = stored.row(index as usize);
        }
        let (heads, doubts) = (stored.heads(), stored.doubts());
        let heads = heads.as_chunks().0.iter().zip(doubts.as_chunks().0);
        let heads = heads.map(|(head, doubt)| Head::new(head, doubt)).collect();
        let tables = Arc::new(Tables { patterns, rows, heads, hash: stored.hash() });
        Ok(Self { tables, cache: Cache::default() })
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

    /// By how much the evaluation is likely to be off.
    #[inline]
    pub fn doubt(&self, game: &Othello) -> i32 {
        self.cache.recall(game.zobrist_key()).unwrap_or_else(|| self.judge(game)).doubt.into()
    }

    fn judge(&self, game: &Othello) -> Judgement {
        dispatch!(game.level(), simd => self.judge_board(simd, game.board(), game.playable_squares()))
    }

    /// For the mover, whose moves are `moves`.
    #[inline(always)]
    fn judge_board<S: Simd>(&self, simd: S, board: Board, moves: u64) -> Judgement {
        let Tables { patterns, rows, heads, .. } = &*self.tables;
        let (rows, mut sum) = (&rows.as_chunks().0[..TABLE_ROWS], i16x16::splat(simd, 0));
        for (configuration, &offset) in
            patterns.configurations(simd, board, moves).iter().zip(&patterns.offsets)
        {
            let row = &rows[(offset + u32::from(*configuration)) as usize % TABLE_ROWS];
            let row: i8x16<S> = u8x16::load_array_ref(simd, row).bitcast();
            sum += row.combine(row).widen().0;
        }
        heads[(board.empties() as usize).min(HEADS - 1)].judge(simd, sum)
    }
}

impl Evaluator<Othello> for PatternNet {
    fn hash(&self) -> u64 {
        self.tables.hash
    }

    #[inline]
    fn evaluate(&mut self, game: &Othello) -> Score {
        let key = game.zobrist_key();
        let judgement = self.cache.recall(key).unwrap_or_else(|| {
            let judgement = self.judge(game);
            self.cache.keep(key, judgement);
            judgement
        });
        Score(judgement.value.into())
    }
}
