//! What the shared search needs to know about Othello.

use fearless_simd::dispatch;

use super::evaluation::PatternNet;
use super::picker::OthelloPicker;
use super::solver::Solver;
use super::{DISC, Othello, Square, risk, stability, tuning};
use crate::game::{Game, Ply, Score};
use crate::search::alphabeta::probcut::GameFeatures;
use crate::search::alphabeta::{Tuning, nudge};
use crate::search::{Depth, Heuristics, Solved};

const HISTORY_LIMIT: i32 = 256;
/// The ProbCut stages begin at these numbers of empty squares.
const STAGE_STARTS: [u32; 4] = [43, 35, 27, 19];

pub struct OthelloHeuristics {
    /// How often each square has cut, by the side that played on it.
    by_side: [[i16; 64]; 2],
    /// The same, by the move before it.
    by_last_move: Box<[[i16; 64]; 65]>,
    solver: Solver,
}

impl Default for OthelloHeuristics {
    fn default() -> Self {
        Self { by_side: [[0; 64]; 2], by_last_move: Box::new([[0; 64]; 65]), solver: Solver::default() }
    }
}

impl OthelloHeuristics {
    /// A move's history, in about the units of a score.
    pub fn worth(&self, game: &Othello, mv: Square) -> i32 {
        let square = mv.index() % 64;
        i32::from(self.by_side[game.side_to_move() as usize][square])
            + i32::from(self.by_last_move[game.last_move().index()][square])
    }

    fn reward(&mut self, game: &Othello, mv: Square, bonus: i32) {
        let square = mv.index() % 64;
        let by_side = &mut self.by_side[game.side_to_move() as usize][square];
        for history in [by_side, &mut self.by_last_move[game.last_move().index()][square]] {
            nudge(history, bonus, HISTORY_LIMIT);
        }
    }

    pub(super) fn solve(&mut self, game: &Othello, alpha: Score, is_exact: bool) -> Option<Solved> {
        // Every final margin is even.
        let (board, alpha) = (game.board(), 2 * alpha.0.div_euclid(2 * DISC));
        let reach = if is_exact { tuning::EXACT_SOLVER_EMPTIES } else { tuning::SOLVER_EMPTIES };
        let (discs, nodes) = if game.empties() <= reach {
            self.solver.test(game.level(), board, alpha)
        } else {
            (dispatch!(game.level(), simd => stability::ceiling_at_most(simd, board, alpha))?, 0)
        };
        Some(Solved { score: Score(DISC * discs), nodes })
    }
}

impl Heuristics<Othello> for OthelloHeuristics {
    type Picker = OthelloPicker;

    const TUNING: Tuning<Othello> = tuning::SEARCH;
    const STAGES: usize = STAGE_STARTS.len() + 1;
    const HAS_QUIESCENCE: bool = false;
    const FEATURES: &'static [&'static str] = risk::FEATURES;

    #[inline(always)]
    fn features(&self, game: &Othello, net: &PatternNet, _ply: Ply) -> GameFeatures {
        risk::features(game, net)
    }

    fn stage(game: &Othello) -> usize {
        STAGE_STARTS.iter().filter(|&&start| game.empties() <= start).count()
    }

    fn known_bounds(_game: &Othello, _ply: Ply) -> (Score, Score) {
        (Score(-64 * DISC), Score(64 * DISC))
    }

    fn is_forced(game: &Othello) -> bool {
        game.playable_squares() == 0
    }

    fn clear(&mut self) {
        self.by_side.iter_mut().chain(&mut *self.by_last_move).for_each(|history| history.fill(0));
        self.solver.clear();
    }

    fn learn_cutoff(&mut self, game: &Othello, best: Square, failed: &[Square], _depth: Depth, _ply: Ply) {
        const BONUS: i32 = 32;
        if best != Square::PASS {
            self.reward(game, best, BONUS);
            failed.iter().for_each(|&mv| self.reward(game, mv, -BONUS));
        }
    }
}
