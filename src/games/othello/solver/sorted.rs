//! Nodes large enough to repay a table and a sorted list of moves: the fastest first.

use arrayvec::ArrayVec;
use fearless_simd::Simd;

use super::memory::{Knowledge, Memory, NO_SQUARE};
use super::{NO_MOVE, Run, quadrant_of};
use crate::games::othello::Board;
use crate::games::othello::board::{CORNERS, neighbours, squares};
use crate::games::othello::picker::weighted_mobility;
use crate::games::othello::tuning::{REMEMBERING_EMPTIES, SOLVER_EMPTIES};

/// A move's merits, counted in the empty squares next to the mover's discs, where the opponent may play later.
const REPLY_COST: i32 = 4;
const CORNER_WORTH: i32 = 2;
const PARITY_WORTH: i32 = 1;

impl<S: Simd> Run<'_, S> {
    pub(super) fn sorted(&mut self, board: Board, moves: u64, alpha: i32, odd: u64, empties: u32) -> i32 {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let slot = (empties >= REMEMBERING_EMPTIES).then(|| Memory::slot_of(board));
                let mut known = slot.map_or(Knowledge::NOTHING, |slot| self.memory.recall(slot, board));
                if i32::from(known.least) > alpha {
                    return known.least.into();
                } else if i32::from(known.most) <= alpha {
                    return known.most.into();
                }
                let (score, best) = self.best_move(board, alpha, odd, empties, moves, known.best);
                if let Some(slot) = slot {
                    if score > alpha {
                        known = Knowledge { least: score as i8, best, ..known };
                    } else {
                        known.most = score as i8;
                    }
                    self.memory.keep(slot, board, known);
                }
                score
            },
        )
    }

    #[inline(always)]
    fn best_move(
        &mut self,
        board: Board,
        alpha: i32,
        odd: u64,
        empties: u32,
        moves: u64,
        first: u8,
    ) -> (i32, u8) {
        let mut children = ArrayVec::<(Board, u64), { SOLVER_EMPTIES as usize }>::new();
        // A move's worth, its place in `children` and its square, so that the greatest number is the next move.
        let mut order = ArrayVec::<i32, { SOLVER_EMPTIES as usize }>::new();
        for (place, square) in squares(moves).enumerate() {
            let child = board.after(square, board.flips(self.simd, square));
            if empties > REMEMBERING_EMPTIES {
                self.memory.prefetch(child);
            }
            let replies = child.moves(self.simd);
            let worth = if square == usize::from(first) {
                i16::MAX.into()
            } else {
                worth(1 << square, child, replies, odd)
            };
            children.push((child, replies));
            order.push(worth << 10 | (place << 6 | square) as i32);
        }
        let mut best = NO_MOVE;
        for tried in 0..order.len() {
            let mut next = order[tried];
            for other in &mut order[tried + 1..] {
                (next, *other) = (next.max(*other), next.min(*other));
            }
            let ((child, replies), square) = (children[(next >> 6 & 15) as usize], next as usize % 64);
            self.nodes += 1;
            best = best.max(-self.search(
                child,
                Some(replies),
                -alpha - 1,
                odd ^ quadrant_of(square),
                empties - 1,
            ));
            if best > alpha {
                return (best, square as u8);
            }
        }
        (best, NO_SQUARE)
    }
}

#[inline(always)]
fn worth(square: u64, child: Board, replies: u64, odd: u64) -> i32 {
    let frontier = (neighbours(child.other) & child.empty_squares()).count_ones() as i32;
    CORNER_WORTH * i32::from(square & CORNERS != 0) + PARITY_WORTH * i32::from(square & odd != 0)
        - frontier
        - REPLY_COST * weighted_mobility(replies)
}
