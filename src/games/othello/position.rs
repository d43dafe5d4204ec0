//! The rules: a stack of boards. A pass is a move, and the game ends when neither side has another.

use std::num::NonZeroU16;

use fearless_simd::{Level, Simd, dispatch};

use super::board::{Board, squares};
use crate::game::{Game, Move, Outcome, Score, Side};

/// One disc, in the units of a score.
pub const DISC: i32 = 100;

/// A square from a1 to h8, row by row, or the pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square(NonZeroU16);

impl Square {
    pub const PASS: Self = Self::at(64);

    pub const fn at(index: usize) -> Self {
        Self(NonZeroU16::MIN.saturating_add(index as u16))
    }

    pub const fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl Move for Square {
    fn to_bits(self) -> NonZeroU16 {
        self.0
    }

    fn from_bits(bits: NonZeroU16) -> Self {
        Self(bits)
    }
}

#[derive(Clone, Copy, Debug)]
struct State {
    board: Board,
    /// The squares on which the mover can play.
    moves: u64,
    empties: u32,
    /// The move that led here.
    last: Square,
    mover: Side,
}

impl State {
    #[inline(always)]
    fn new<S: Simd>(simd: S, board: Board, last: Square, mover: Side) -> Self {
        Self { board, moves: board.moves(simd), empties: board.empties(), last, mover }
    }
}

/// A game of Othello. Black is [`Side::First`].
#[derive(Clone, Debug)]
pub struct Othello {
    now: State,
    earlier: Vec<State>,
    level: Level,
}

impl Default for Othello {
    fn default() -> Self {
        Self::new(Board::START, Side::First)
    }
}

impl Othello {
    pub fn new(board: Board, mover: Side) -> Self {
        let level = Level::new();
        let now = dispatch!(level, simd => State::new(simd, board, Square::PASS, mover));
        Self { now, earlier: Vec::new(), level }
    }

    #[cfg(test)]
    pub fn on_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// The vector instructions that this game's kernels use.
    pub(super) fn level(&self) -> Level {
        self.level
    }

    pub fn board(&self) -> Board {
        self.now.board
    }

    pub(super) fn playable_squares(&self) -> u64 {
        self.now.moves
    }

    pub fn empties(&self) -> u32 {
        self.now.empties
    }

    pub(super) fn last_move(&self) -> Square {
        self.now.last
    }

    /// Black's discs and White's.
    pub fn discs(&self) -> [u64; 2] {
        let Board { own, other } = self.board();
        if self.now.mover == Side::First { [own, other] } else { [other, own] }
    }

    /// Whether `side` would have a square to play on if it were its turn.
    pub fn has_square(&self, side: Side) -> bool {
        let board = if side == self.now.mover { self.board() } else { self.board().swapped() };
        dispatch!(self.level, simd => board.moves(simd)) != 0
    }

    pub fn must_pass(&self) -> bool {
        self.now.moves == 0 && self.has_square(!self.now.mover)
    }
}

impl Game for Othello {
    type Move = Square;

    const NAME: &'static str = "othello";

    fn side_to_move(&self) -> Side {
        self.now.mover
    }

    fn zobrist_key(&self) -> u64 {
        self.now.board.hash()
    }

    #[inline]
    fn for_each_move(&self, mut visit: impl FnMut(Square)) {
        if self.must_pass() {
            visit(Square::PASS);
        }
        squares(self.now.moves).map(Square::at).for_each(visit);
    }

    fn count_moves(&self) -> usize {
        self.now.moves.count_ones() as usize + usize::from(self.must_pass())
    }

    #[inline]
    fn is_legal(&self, mv: Square) -> bool {
        if mv.index() < 64 {
            self.now.moves >> mv.index() & 1 == 1
        } else {
            mv == Square::PASS && self.must_pass()
        }
    }

    #[inline]
    fn play(&mut self, mv: Square) {
        self.earlier.push(self.now);
        let now = &mut self.now;
        dispatch!(self.level, simd => {
            let board = match mv {
                Square::PASS => now.board.swapped(),
                _ => now.board.after(mv.index(), now.board.flips(simd, mv.index())),
            };
            *now = State::new(simd, board, mv, !now.mover);
        });
    }

    fn undo(&mut self) {
        self.now = self.earlier.pop().expect("there is a move to undo");
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.now.moves == 0 && !self.must_pass())
            .then(|| Outcome::Margin(Score(DISC * self.board().final_margin())))
    }

    fn trim_history(&mut self) {
        self.earlier.clear();
    }

    fn is_pass(mv: Square) -> bool {
        mv == Square::PASS
    }

    fn plies_to_end(&self) -> Option<usize> {
        Some(self.now.empties as usize)
    }
}
