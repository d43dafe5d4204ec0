//! The net's inputs, shared by the evaluation and the trainer.

use cozy_chess::{Board, Color, File, Piece, Square};

use crate::games::chess::moves::ColoredPiece;

/// Own or enemy, by piece, by square.
pub const INPUTS: usize = 2 * Piece::NUM * Square::NUM;
pub const OUTPUT_BUCKETS: usize = 8;

/// How one side sees the board: from its own end, with its king on the files a to d.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    side: Color,
    /// XORed into a square's index.
    flip: u8,
}

impl View {
    #[inline(always)]
    pub fn new(side: Color, king: Square) -> Self {
        let ranks = if side == Color::Black { 56 } else { 0 };
        let files = if king.file() >= File::E { 7 } else { 0 };
        Self { side, flip: ranks | files }
    }

    pub fn of(board: &Board, side: Color) -> Self {
        Self::new(side, board.king(side))
    }

    #[inline(always)]
    pub fn input(self, color: Color, kind: usize, square: Square) -> usize {
        (usize::from(color != self.side) * Piece::NUM + kind) * Square::NUM
            + usize::from(square as u8 ^ self.flip)
    }

    pub(super) fn input_of(self, piece: ColoredPiece, square: Square) -> usize {
        self.input(piece.color(), piece.kind(), square)
    }
}

/// Which output weights a position with this many pieces uses.
pub fn output_bucket(pieces: u32) -> usize {
    (pieces as usize - 1) / (32 / OUTPUT_BUCKETS)
}
