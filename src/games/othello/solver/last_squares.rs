//! The last few empty squares, where any bookkeeping costs more than it saves.
//!
//! A mispredicted branch costs as much as finding a move's flips, so these find all of them before they choose.

use std::hint::select_unpredictable;

use fearless_simd::Simd;

use super::last_move::last_move;
use super::{NO_MOVE, Run, Terrain, quadrant_of};
use crate::games::othello::Board;
use crate::games::othello::board::{BY_CORNERS, CORNERS};

impl<S: Simd> Run<'_, S> {
    pub(super) fn by_parity(&mut self, board: Board, mut moves: u64, alpha: i32, terrain: Terrain) -> i32 {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let mut best = NO_MOVE;
                while moves != 0 && best <= alpha {
                    let square = most_promising(moves, terrain.odd);
                    moves ^= 1 << square;
                    let child = board.after(square, board.flips(self.simd, square));
                    let terrain = Terrain { odd: terrain.odd ^ quadrant_of(square), ..terrain };
                    self.nodes += 1;
                    best = best.max(-self.search(child, None, -alpha - 1, terrain));
                }
                best
            },
        )
    }

    pub(super) fn last_four(&mut self, board: Board, alpha: i32, odd: u64) -> i32 {
        self.simd.vectorize(
            #[inline(always)]
            || self.last::<4>(board, alpha, odd),
        )
    }

    fn last_three(&mut self, board: Board, alpha: i32, odd: u64) -> i32 {
        self.simd.vectorize(
            #[inline(always)]
            || self.last::<3>(board, alpha, odd),
        )
    }

    #[inline(always)]
    fn last<const EMPTIES: usize>(&mut self, mut board: Board, mut alpha: i32, odd: u64) -> i32 {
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
                let square = most_promising(moves, odd);
                moves ^= 1 << square;
                let child =
                    board.after(square, flips[(empty & ((1 << square) - 1)).count_ones() as usize % 4]);
                self.nodes += 1;
                best = best.max(-match EMPTIES {
                    4 => self.last_three(child, -alpha - 1, odd ^ quadrant_of(square)),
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

/// In an odd quadrant if there is one, and there a corner rather than its neighbours.
fn most_promising(moves: u64, odd: u64) -> usize {
    preferring(preferring(preferring(moves, odd), !BY_CORNERS), CORNERS).trailing_zeros() as usize % 64
}

/// Those of `squares` that are among `preferred`, if any are.
fn preferring(squares: u64, preferred: u64) -> u64 {
    select_unpredictable(squares & preferred == 0, squares, squares & preferred)
}
