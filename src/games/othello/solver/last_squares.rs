//! The last few empty squares, where any bookkeeping costs more than it saves.
//!
//! A mispredicted branch costs as much as finding a move's flips, so these find all of them before they choose.

use std::hint::select_unpredictable;

use fearless_simd::Simd;

use super::last_move::last_move;
use super::{NO_MOVE, Run};
use crate::games::othello::Board;
use crate::games::othello::board::{CORNERS, away_from};

impl<S: Simd> Run<'_, S> {
    pub(super) fn holes_first(&mut self, board: Board, mut moves: u64, alpha: i32, stable: u64) -> i32 {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let mut best = NO_MOVE;
                while moves != 0 && best <= alpha {
                    let square = most_promising(moves, board.empty_squares());
                    moves ^= 1 << square;
                    let child = board.after(square, board.flips(self.simd, square));
                    self.nodes += 1;
                    best = best.max(-self.search(child, None, -alpha - 1, stable));
                }
                best
            },
        )
    }

    pub(super) fn last_four(&mut self, board: Board, alpha: i32) -> i32 {
        self.simd.vectorize(
            #[inline(always)]
            || self.last::<4>(board, alpha),
        )
    }

    fn last_three(&mut self, board: Board, alpha: i32) -> i32 {
        self.simd.vectorize(
            #[inline(always)]
            || self.last::<3>(board, alpha),
        )
    }

    #[inline(always)]
    fn last<const EMPTIES: usize>(&mut self, mut board: Board, mut alpha: i32) -> i32 {
        let (empty, mut sign) = (board.empty_squares(), 1);
        loop {
            let (mut flips, mut moves, mut rest) = ([0; 4], 0, empty);
            for flips in &mut flips[..EMPTIES] {
                let square = rest.trailing_zeros() as usize % 64;
                *flips = board.flips(self.simd, square);
                moves |= u64::from(*flips != 0) << square;
                rest &= rest.wrapping_sub(1);
            }
            let mut best = NO_MOVE;
            while moves != 0 {
                let square = most_promising(moves, empty);
                moves ^= 1 << square;
                let child =
                    board.after(square, flips[(empty & ((1 << square) - 1)).count_ones() as usize % 4]);
                self.nodes += 1;
                best = best.max(-match EMPTIES {
                    4 => self.last_three(child, -alpha - 1),
                    _ => self.last_two(child),
                });
                if best > alpha {
                    break;
                }
            }
            if best != NO_MOVE {
                return sign * best;
            } else if sign < 0 {
                return -board.final_margin();
            }
            (board, alpha, sign) = (board.swapped(), -alpha - 1, -1);
        }
    }

    /// The exact value.
    #[inline(always)]
    fn last_two(&mut self, mut board: Board) -> i32 {
        let (empty, mut sign) = (board.empty_squares(), 1);
        let (one, other) = (empty.trailing_zeros() as usize % 64, (empty | 1).ilog2() as usize);
        loop {
            let flips = [board.flips(self.simd, one), board.flips(self.simd, other)];
            if flips[0] | flips[1] != 0 {
                self.nodes += 2 * (u64::from(flips[0] != 0) + u64::from(flips[1] != 0));
                let first =
                    select_unpredictable(flips[0] == 0, NO_MOVE, -last_move(board.other ^ flips[0], other));
                let second =
                    select_unpredictable(flips[1] == 0, NO_MOVE, -last_move(board.other ^ flips[1], one));
                return sign * first.max(second);
            } else if sign < 0 {
                return -board.final_margin();
            }
            (board, sign) = (board.swapped(), -1);
        }
    }
}

/// A hole, where the mover has the last word, and else a corner. That saves more nodes than the quadrants' parity.
#[inline(always)]
fn most_promising(moves: u64, empty: u64) -> usize {
    preferring(preferring(moves, away_from(empty)), CORNERS).trailing_zeros() as usize % 64
}

/// Those of `squares` that are among `preferred`, if any are.
fn preferring(squares: u64, preferred: u64) -> u64 {
    select_unpredictable(squares & preferred == 0, squares, squares & preferred)
}
