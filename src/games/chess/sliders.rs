//! The moves of bishops and rooks.
//!
//! cozy-chess's table of them is a large constant, of which each part of the crate that is compiled apart
//! would get its own copy. Through these functions they all share one, and the processor's cache holds more of it.

use cozy_chess::{BitBoard, Square};

pub fn bishop_moves(from: Square, occupied: BitBoard) -> BitBoard {
    cozy_chess::get_bishop_moves(from, occupied)
}

pub fn rook_moves(from: Square, occupied: BitBoard) -> BitBoard {
    cozy_chess::get_rook_moves(from, occupied)
}
