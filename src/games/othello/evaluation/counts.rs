//! The inputs that count squares: mobility, quiet moves, and who can play in each region.

use fearless_simd::Simd;

use crate::games::othello::Board;
use crate::games::othello::board::{CORNERS, QUADRANTS, X_SQUARES, neighbours};

pub const COUNTS: usize = 8;
pub const MOBILITIES: usize = 32;
pub const QUIET_MOVE_PAIRS: usize = 8 * 8;
pub const HOLE_COUNTS: usize = 4 * 4 * 4 * 4;
pub const QUADRANT_STATES: usize = 12 * 3 * 3 * 3 * 2;

/// A number with a digit for each set: how many squares it has, up to the greatest digit of its base.
#[inline(always)]
fn tally<const N: usize>(digits: [(u64, usize); N]) -> u16 {
    digits.iter().fold(0, |number, &(squares, base)| {
        number * base as u16 + (squares.count_ones() as u16).min(base as u16 - 1)
    })
}

/// Each side's mobility, the quiet moves, the holes, and each quadrant. `own` and `other` are the sides' moves.
#[inline(always)]
pub fn counts<S: Simd>(simd: S, board: Board, own: u64, other: u64) -> [u16; COUNTS] {
    let empty = board.empty_squares();
    let (mut by_one, mut by_several) = (0, 0);
    for squares in neighbours(empty) {
        by_several |= by_one & squares;
        by_one |= squares;
    }
    let (holes, corners) = (empty & !by_one, empty & CORNERS);
    let risky = (corners << 9 | corners << 7 | corners >> 7 | corners >> 9) & X_SQUARES;
    // A quiet move turns no disc that has an empty neighbour besides the move's own square.
    let own_quiet = own & !risky & !board.moves_turning(simd, by_several);
    let other_quiet = other & !risky & !board.swapped().moves_turning(simd, by_several);
    let (own_alone, other_alone, both) = (own & !other, other & !own, own & other);
    let mut counts = [0; COUNTS];
    counts[0] = tally([(own, MOBILITIES)]);
    counts[1] = tally([(other, MOBILITIES)]);
    counts[2] = tally([(own_quiet, 8), (other_quiet, 8)]);
    counts[3] = tally([own_alone, other_alone, both, !(own | other)].map(|moves| (holes & moves, 4)));
    for (count, quadrant) in counts[4..].iter_mut().zip(QUADRANTS) {
        let digits = [(empty, 12), (own_alone, 3), (other_alone, 3), (both, 3), (corners, 2)];
        *count = tally(digits.map(|(squares, base)| (squares & quadrant, base)));
    }
    counts
}
