//! A chess move in sixteen bits, and the pieces that move.

use std::num::NonZeroU16;

use cozy_chess::{Color, File, Piece, Square};

use crate::game::Move;

/// A piece of a colour, numbered for use as an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ColoredPiece(u8);

impl ColoredPiece {
    /// Every index is below this.
    pub const INDICES: usize = 16;
    /// An empty square. Its kind is 6.
    pub const NONE: Self = Self(6);

    pub fn new(color: Color, piece: Piece) -> Self {
        Self((color as u8) << 3 | piece as u8)
    }

    pub const fn index(self) -> usize {
        self.0 as usize % Self::INDICES
    }

    /// The piece's index, from 0 for a pawn to 5 for a king.
    pub fn kind(self) -> usize {
        usize::from(self.0 & 7)
    }

    pub fn color(self) -> Color {
        if self.0 & 8 == 0 { Color::White } else { Color::Black }
    }

    pub fn is(self, piece: Piece) -> bool {
        self.kind() == piece as usize
    }
}

/// From and to in six bits each, then the flags. Castling is the king taking its own rook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChessMove(NonZeroU16);

impl ChessMove {
    pub const QUIET: u16 = 0;
    pub const CASTLING: u16 = 1;
    pub const CAPTURE: u16 = 4;
    pub const EN_PASSANT: u16 = Self::CAPTURE | 1;
    /// With the piece, from knight to queen, in the two lowest flag bits.
    const PROMOTION: u16 = 8;

    /// Giving the turn away. It is never legal.
    pub const NULL: Self = Self(NonZeroU16::new(2 << 12).unwrap());

    pub fn new(from: Square, to: Square, flags: u16) -> Self {
        NonZeroU16::new(from as u16 | (to as u16) << 6 | flags << 12).map_or(Self::NULL, Self)
    }

    pub fn promotion_flags(piece: Piece) -> u16 {
        Self::PROMOTION | (piece as u16).wrapping_sub(1) & 3
    }

    pub fn from(self) -> Square {
        Square::index(usize::from(self.0.get() & 63))
    }

    pub fn to(self) -> Square {
        Square::index(usize::from(self.0.get() >> 6 & 63))
    }

    pub fn flags(self) -> u16 {
        self.0.get() >> 12
    }

    pub fn promotion(self) -> Option<Piece> {
        (self.flags() & Self::PROMOTION != 0).then(|| Piece::index(usize::from(self.flags() & 3) + 1))
    }

    pub fn is_quiet(self) -> bool {
        self.flags() & (Self::CAPTURE | Self::PROMOTION) == 0
    }

    /// Where the captured piece stands, if there is one.
    #[inline]
    pub fn victim_square(self) -> Square {
        if self.flags() == Self::EN_PASSANT {
            Square::new(self.to().file(), self.from().rank())
        } else {
            self.to()
        }
    }

    /// Where the king and the rook end up, if this is castling.
    #[inline]
    pub fn castling_targets(self) -> Option<(Square, Square)> {
        (self.flags() == Self::CASTLING).then(|| {
            let (king, rook) = if self.to() > self.from() { (File::G, File::F) } else { (File::C, File::D) };
            (Square::new(king, self.from().rank()), Square::new(rook, self.from().rank()))
        })
    }

    pub fn to_cozy(self) -> cozy_chess::Move {
        cozy_chess::Move { from: self.from(), to: self.to(), promotion: self.promotion() }
    }
}

impl Move for ChessMove {
    fn to_bits(self) -> NonZeroU16 {
        self.0
    }

    fn from_bits(bits: NonZeroU16) -> Self {
        Self(bits)
    }
}
