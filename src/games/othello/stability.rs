//! Discs that no sequence of moves can turn.

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use super::board::{Board, END_ROWS, FILE_A, FILE_H, INNER_FILES, STEPS};

/// Some of the opponent's stable discs: those which, along each of their four lines, lie in a full line, at its
/// end, or next to another such disc.
#[inline(always)]
pub fn opponent_stable<S: Simd>(simd: S, board: Board) -> u64 {
    let mut step = u64x4::load_array(simd, STEPS);
    let mut rising_room = u64x4::load_array(simd, [!FILE_A, !0, !FILE_A, !FILE_H]);
    let mut falling_room = u64x4::load_array(simd, [!FILE_H, !0, !FILE_H, !FILE_A]);
    let mut open = u64x4::splat(simd, board.empty_squares());
    for _ in 0..3 {
        open |= (rising_room & (open << step)) | (falling_room & (open >> step));
        rising_room &= rising_room << step;
        falling_room &= falling_room >> step;
        step += step;
    }
    let border = !INNER_FILES | END_ROWS;
    let safe = (!open | u64x4::load_array(simd, [!INNER_FILES, END_ROWS, border, border])).to_array();
    let mut stable = 0;
    loop {
        // What a shift wraps around lands on a line's end, which is safe anyway.
        let along = |line: usize| safe[line] | stable << STEPS[line] | stable >> STEPS[line];
        let grown = board.other & along(0) & along(1) & along(2) & along(3);
        if grown == stable {
            return stable;
        }
        stable = grown;
    }
}

/// The most that the mover can win by, if these discs stay the opponent's.
#[inline(always)]
pub fn ceiling(lost: u64) -> i32 {
    64 - 2 * lost.count_ones() as i32
}

/// The most that the mover can win by, if the opponent's stable discs hold it to `alpha` or less.
#[inline(always)]
pub fn ceiling_at_most<S: Simd>(simd: S, board: Board, alpha: i32) -> Option<i32> {
    /// Unless this many of the opponent's discs may turn out unstable, the count is not worth making.
    const SPARE_DISCS: i32 = 4;
    if ceiling(board.other) + 2 * SPARE_DISCS > alpha {
        return None;
    }
    Some(ceiling(opponent_stable(simd, board))).filter(|&ceiling| ceiling <= alpha)
}
