//! Shifts and spans of sets of squares.

use cozy_chess::{BitBoard, Color, File, Square};

/// One rank on, the way that pawns of `color` move.
#[inline(always)]
pub fn ahead(squares: BitBoard, color: Color) -> BitBoard {
    ranks_ahead(squares, color, 1)
}

#[inline(always)]
fn ranks_ahead(squares: BitBoard, color: Color, ranks: u32) -> BitBoard {
    BitBoard(if color == Color::White { squares.0 << (8 * ranks) } else { squares.0 >> (8 * ranks) })
}

/// Every square ahead of one of `squares` on its file.
#[inline(always)]
pub fn front_span(squares: BitBoard, color: Color) -> BitBoard {
    let mut span = ahead(squares, color);
    for ranks in [1, 2, 4] {
        span |= ranks_ahead(span, color, ranks);
    }
    span
}

#[inline(always)]
pub fn west(squares: BitBoard) -> BitBoard {
    BitBoard((squares - File::A.bitboard()).0 >> 1)
}

#[inline(always)]
pub fn east(squares: BitBoard) -> BitBoard {
    BitBoard((squares - File::H.bitboard()).0 << 1)
}

#[inline(always)]
pub fn beside(squares: BitBoard) -> BitBoard {
    west(squares) | east(squares)
}

/// The squares that pawns of `color` would attack from `squares`.
#[inline(always)]
pub fn pawn_attacks(squares: BitBoard, color: Color) -> BitBoard {
    beside(ahead(squares, color))
}

/// The squares from which a knight would attack two of `targets`.
#[inline(always)]
pub fn knight_forks(targets: BitBoard) -> BitBoard {
    let (left, right) = (west(targets), east(targets));
    let (mut once, mut twice) = (0, 0);
    for (aside, shift) in [(left, 16), (right, 16), (west(left), 8), (east(right), 8)] {
        for jumps in [aside.0 << shift, aside.0 >> shift] {
            twice |= once & jumps;
            once |= jumps;
        }
    }
    BitBoard(twice)
}

/// In moves of a king.
#[inline(always)]
pub fn distance(one: Square, other: Square) -> u32 {
    let files = (one.file() as u32).abs_diff(other.file() as u32);
    files.max((one.rank() as u32).abs_diff(other.rank() as u32))
}
