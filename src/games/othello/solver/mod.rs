//! The exact solver for the last empty squares, where nearly all of an endgame's nodes lie.
//!
//! Every search asks whether the final margin exceeds `alpha`, and returns a fail-soft bound. Above
//! [`SOLVER_EMPTIES`](super::tuning::SOLVER_EMPTIES) the shared search does the work, with its table and threads.

mod children;
mod last_move;
mod last_squares;
mod memory;
mod sorted;

use fearless_simd::{Level, Simd, dispatch};

use self::memory::Memory;
use super::stability::opponent_stable;
use super::tuning::SORTING_EMPTIES;
use super::{Board, stability};

/// Below every margin.
const NO_MOVE: i32 = -65;

/// What one thread keeps from one small endgame to the next.
#[derive(Default)]
pub struct Solver {
    memory: Memory,
}

impl Solver {
    pub fn clear(&mut self) {
        self.memory.clear();
    }

    /// A bound on the final margin that lies on its side of `alpha`, and the moves made to find it.
    pub fn test(&mut self, level: Level, board: Board, alpha: i32) -> (i32, u64) {
        dispatch!(level, simd => {
            let mut run = Run { simd, memory: &mut self.memory, nodes: 0 };
            let stable = opponent_stable(simd, board) | opponent_stable(simd, board.swapped());
            (run.search(board, None, alpha, stable), run.nodes)
        })
    }
}

struct Run<'a, S: Simd> {
    simd: S,
    memory: &'a mut Memory,
    nodes: u64,
}

impl<S: Simd> Run<'_, S> {
    /// `moves` are the mover's, if they are known. `stable` has some of both sides' stable discs.
    #[inline(always)]
    fn search(&mut self, board: Board, moves: Option<u64>, alpha: i32, stable: u64) -> i32 {
        let ceiling = stability::ceiling(stable & board.other);
        if ceiling <= alpha {
            return ceiling;
        } else if board.empties() == 4 {
            return self.last_four(board, alpha);
        }
        let moves = if let Some(moves) = moves { moves } else { board.moves(self.simd) };
        if moves == 0 {
            self.pass(board, alpha, stable)
        } else if board.empties() >= SORTING_EMPTIES {
            self.sorted(board, moves, alpha, stable)
        } else {
            self.holes_first(board, moves, alpha, stable)
        }
    }

    /// The value of a position in which the mover has no square.
    fn pass(&mut self, board: Board, alpha: i32, stable: u64) -> i32 {
        self.simd.vectorize(
            #[inline(always)]
            || match board.swapped().moves(self.simd) {
                0 => board.final_margin(),
                moves => {
                    self.nodes += 1;
                    -self.search(board.swapped(), Some(moves), -alpha - 1, stable)
                }
            },
        )
    }
}
