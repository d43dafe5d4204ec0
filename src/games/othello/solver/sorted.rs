//! Nodes large enough to repay a table and a sorted list of moves: the one that should cut soonest first.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use super::children::{Children, LANES};
use super::memory::{Knowledge, Memory, NO_SQUARE};
use super::{NO_MOVE, Run, Terrain, quadrant_of};
use crate::games::othello::board::{CORNERS, squares};
use crate::games::othello::tuning::{LOOKING_AHEAD_EMPTIES, REMEMBERING_EMPTIES, SOLVER_EMPTIES};
use crate::games::othello::{Board, stability};

const GROUPS: usize = (SOLVER_EMPTIES as usize).div_ceil(LANES);
const PLACES: usize = GROUPS * LANES;

/// A word for each move.
type Words = [[u64; LANES]; GROUPS];

/// The weights are those that gave the fewest nodes on endgames of tournament games.
#[inline(always)]
fn worth(square: u64, replies: u64, holes: u64, stable: u64, odd: u64) -> i32 {
    let count = |squares: u64| squares.count_ones() as i32;
    let merits = 11 * count(stable) + 5 * count(square & odd);
    merits - 26 * count(replies) - 12 * count(replies & holes) - 7 * count(replies & CORNERS)
}

impl<S: Simd> Run<'_, S> {
    pub(super) fn sorted(&mut self, board: Board, moves: u64, alpha: i32, terrain: Terrain) -> i32 {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let slot = (board.empties() >= REMEMBERING_EMPTIES).then(|| Memory::slot_of(board));
                let mut known = slot.map_or(Knowledge::NOTHING, |slot| self.memory.recall(slot, board));
                if i32::from(known.least) > alpha {
                    return known.least.into();
                } else if i32::from(known.most) <= alpha {
                    return known.most.into();
                }
                let (score, best) = self.best_move(board, moves, alpha, terrain, known.best);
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
    fn best_move(&mut self, board: Board, moves: u64, alpha: i32, terrain: Terrain, first: u8) -> (i32, u8) {
        let (simd, places) = (self.simd, || squares(moves).enumerate().take(PLACES));
        let [mut own, mut other, mut replies, mut stable, mut holes] = [Words::default(); 5];
        for (place, square) in places() {
            let child = board.after(square, board.flips(simd, square));
            if board.empties() > REMEMBERING_EMPTIES {
                self.memory.prefetch(child);
            }
            (own.as_flattened_mut()[place], other.as_flattened_mut()[place]) = (child.own, child.other);
        }
        for group in 0..(moves.count_ones() as usize).div_ceil(LANES).min(GROUPS) {
            let [own, other] = [own[group], other[group]];
            let children =
                Children { own: u64x4::load_array(simd, own), other: u64x4::load_array(simd, other) };
            replies[group] = children.replies().to_array();
            stable[group] = children.stable(terrain.stable).to_array();
            holes[group] = children.holes().to_array();
        }
        let [own, other, replies, stable, holes] =
            [&own, &other, &replies, &stable, &holes].map(|words| words.as_flattened());

        // Enhanced transposition cutoff (ETC).
        if board.empties() >= LOOKING_AHEAD_EMPTIES {
            for (place, square) in places() {
                let child = Board { own: own[place], other: other[place] };
                let remembered = self.memory.recall(Memory::slot_of(child), child).most;
                let least = -stability::ceiling(stable[place] & child.other).min(remembered.into());
                if least > alpha {
                    self.nodes += 1;
                    return (least, square as u8);
                }
            }
        }

        // A move's worth, its place and its square, so that the greatest number is the next move.
        let mut order = ArrayVec::<i32, PLACES>::new();
        for (place, square) in places() {
            let worth = worth(1 << square, replies[place], holes[place], stable[place], terrain.odd);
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
            let terrain = Terrain { odd: terrain.odd ^ quadrant_of(square), stable: stable[place] };
            self.nodes += 1;
            best = best.max(-self.search(child, Some(replies[place]), -alpha - 1, terrain));
            if best > alpha {
                return (best, square as u8);
            }
        }
        (best, NO_SQUARE)
    }
}
