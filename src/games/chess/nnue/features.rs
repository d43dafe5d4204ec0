//! The net's inputs, shared by the evaluation and the trainer.

use cozy_chess::{Board, Color, File, Piece, Square};

/// Own or enemy, by piece, by square. A net has so many for each king bucket.
pub const INPUTS: usize = 2 * Piece::NUM * Square::NUM;
pub const OUTPUT_BUCKETS: usize = 8;
pub const MAX_KING_BUCKETS: usize = 8;

/// By the king's rank and file, as its own side sees them. Halving the buckets joins neighbours in this numbering.
const KING_BUCKETS: [[u8; 4]; 8] =
    [[0, 1, 2, 3], [4, 4, 5, 5], [6; 4], [6; 4], [7; 4], [7; 4], [7; 4], [7; 4]];

pub fn is_king_bucket_count(count: usize) -> bool {
    count.is_power_of_two() && count <= MAX_KING_BUCKETS
}

/// How one side sees the board: from its own end, with its king on the files a to d, and through the inputs of
/// that king's bucket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    side: Color,
    /// XORed into a square's index.
    flip: u8,
    king_bucket: u8,
}

impl View {
    pub(super) const COUNT: usize = Color::NUM * 2 * MAX_KING_BUCKETS;

    #[inline(always)]
    pub fn new(side: Color, king: Square, king_buckets: usize) -> Self {
        let ranks = if side == Color::Black { 56 } else { 0 };
        let files = if king.file() >= File::E { 7 } else { 0 };
        let seen = usize::from(king as u8 ^ ranks ^ files);
        let finest = usize::from(KING_BUCKETS[seen / 8 % 8][seen % 4]);
        Self { side, flip: ranks | files, king_bucket: (finest * king_buckets / MAX_KING_BUCKETS) as u8 }
    }

    #[inline(always)]
    pub fn of(board: &Board, side: Color, king_buckets: usize) -> Self {
        Self::new(side, board.king(side), king_buckets)
    }

    /// Below [`Self::COUNT`], and different for each view.
    pub(super) fn index(self) -> usize {
        (usize::from(self.king_bucket) * 2 + usize::from(self.flip & 1)) * Color::NUM + self.side as usize
    }

    #[inline(always)]
    pub fn input(self, color: Color, kind: usize, square: Square) -> usize {
        usize::from(self.king_bucket) * INPUTS
            + (usize::from(color != self.side) * Piece::NUM + kind) * Square::NUM
            + usize::from(square as u8 ^ self.flip)
    }
}

/// Which output weights a position with this many pieces uses.
pub fn output_bucket(pieces: u32) -> usize {
    (pieces as usize - 1) / (32 / OUTPUT_BUCKETS)
}
