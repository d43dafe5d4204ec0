//! Nodes large enough to repay a table and a sorted list of moves: the one that should cut soonest first.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use super::children::{Children, LANES};
use super::memory::{Knowledge, Memory, NO_SQUARE};
use super::{NO_MOVE, Run};
use crate::games::othello::board::{CORNERS, squares};
use crate::games::othello::tuning::{EXACT_SOLVER_EMPTIES, LOOKING_AHEAD_EMPTIES};
use crate::games::othello::{Board, stability};

const GROUPS: usize = (EXACT_SOLVER_EMPTIES as usize).div_ceil(LANES);
const PLACES: usize = GROUPS * LANES;

/// A word for each move.
type Words = [[u64; LANES]; GROUPS];

/// The weights are those that gave the fewest nodes on endgames of self-play. `discs` are the mover's after the move.
#[inline(always)]
fn worth(square: u64, discs: u64, replies: u64, holes: u64, stable: u64) -> i32 {
    let count = |squares: u64| squares.count_ones() as i32;
    let merits = 7 * count(stable) - 3 * count(discs) + 6 * (count(square & CORNERS) - count(square & holes));
    merits - 29 * count(replies) - 15 * count(replies & holes) - 24 * count(replies & CORNERS)
}

impl<S: Simd> Run<'_, S> {
    pub(super) fn sorted(&mut self, board: Board, moves: u64, alpha: i32, stable: u64) -> i32 {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let slot = Memory::slot_of(board);
                let mut known = self.memory.recall(slot, board);
                if i32::from(known.least) > alpha {
                    return known.least.into();
                } else if i32::from(known.most) <= alpha {
                    return known.most.into();
                }
                let (score, best) = self.best_move(board, moves, alpha, stable, known.best);
                if score > alpha {
                    known = Knowledge { least: score as i8, best, ..known };
                } else {
                    known.most = score as i8;
                }
                self.memory.keep(slot, board, known);
                score
            },
        )
    }

    #[inline(always)]
    fn best_move(
        &mut self,
        board: Board,
        moves: u64,
        alpha: i32,
        stable_before: u64,
        first: u8,
    ) -> (i32, u8) {
        let (simd, places) = (self.simd, || squares(moves).enumerate().take(PLACES));
        let [mut own, mut other, mut replies, mut stable, mut holes] = [Words::default(); 5];
        for (place, square) in places() {
            let child = board.after(square, board.flips(simd, square));
            (own.as_flattened_mut()[place], other.as_flattened_mut()[place]) = (child.own, child.other);
        }
        for group in 0..(moves.count_ones() as usize).div_ceil(LANES).min(GROUPS) {
            let [own, other] = [own[group], other[group]];
            let children =
                Children { own: u64x4::load_array(simd, own), other: u64x4::load_array(simd, other) };
            replies[group] = children.replies().to_array();
            stable[group] = children.stable(stable_before).to_array();
            holes[group] = children.holes().to_array();
        }
        let [own, other, replies, stable, holes] =
            [&own, &other, &replies, &stable, &holes].map(|words| words.as_flattened());

        // A move's worth, its place and its square, so that the greatest number is the next move.
        let mut order = ArrayVec::<i32, PLACES>::new();
        for (place, square) in places() {
            let child = Board { own: own[place], other: other[place] };
            let mut ceiling = stability::ceiling(stable[place] & child.other);
            // Enhanced transposition cutoff (ETC).
            if board.empties() >= LOOKING_AHEAD_EMPTIES {
                ceiling = ceiling.min(self.memory.recall(Memory::slot_of(child), child).most.into());
            }
            if -ceiling > alpha {
                self.nodes += 1;
                return (-ceiling, square as u8);
            }
            let worth = worth(1 << square, child.other, replies[place], holes[place], stable[place]);
            let worth = if square == usize::from(first) { i16::MAX.into() } else { worth };
            order.push(worth << 10 | (place << 6 | square) as i32);
        }
        let mut best = NO_MOVE;
        for tried in 0..order.len() {
            let mut next = order[tried];
            for other in &mut order[tried + 1..] {
                (next, *other) = (next.max(*other), next.min(*other));
            }
            let (place, square) = ((next >> 6 & 15) as usize, next as usize % 64);
            let child = Board { own: own[place], other: other[place] };
            self.nodes += 1;
            best = best.max(-self.search(child, Some(replies[place]), -alpha - 1, stable[place]));
            if best > alpha {
                return (best, square as u8);
            }
        }
        (best, NO_SQUARE)
    }
}
