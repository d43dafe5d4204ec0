//! Nodes that are searched to the end of the game, whose values are final margins and no estimates.

use std::time::Duration;

use super::Search;
use super::node::Node;
use super::transposition::{Entry, Selectivity};
use crate::game::Score;
use crate::search::{Bound, Depth, Heuristics, Searchable, Solved, Window};

/// For a game whose end is a known number of plies away.
pub struct Endgame<G: Searchable> {
    /// Proves on which side of a score the final margin lies, if the game's own solver can do so in an instant.
    /// The flag says that the search makes no cuts, so that the solver competes with nothing cheaper.
    pub solve: fn(&mut G::Heuristics, &G, Score, bool) -> Option<Solved>,
    /// Final margins are multiples of this.
    pub score_step: i32,
    /// From this depth the iterations rise by two plies.
    pub double_steps_from: Depth,
    /// The iterations go to the end of the game once their depth is this near to it.
    pub lead: Depth,
    /// An endgame of this many plies is solved well within a tenth of a second.
    pub solved_at_once: Depth,
    /// Each further ply takes so many times as long.
    pub growth: f64,
    /// Monte-Carlo search solves a leaf that is this near to the end.
    pub leaf_plies: Depth,
}

impl<G: Searchable> Endgame<G> {
    /// Into how many shares the `remaining` time is divided, of which this move gets one. Each move until the
    /// solve counts one and a half times, since an iteration of two plies overruns its plan.
    pub fn shares_of_clock(&self, plies: u32, remaining: Duration) -> u32 {
        const AT_ONCE: Duration = Duration::from_millis(100);
        const SHARES_OF_SOLVE: u32 = 3;
        let solvable = f64::from(self.solved_at_once) + remaining.div_duration_f64(AT_ONCE).log(self.growth);
        plies.saturating_sub(solvable as u32) * 3 / 4 + SHARES_OF_SOLVE
    }
}

impl<G: Searchable> Search<'_, G> {
    pub(super) fn is_solving(&self, depth: Depth) -> bool {
        self.game.plies_to_end().is_some_and(|plies| plies as Depth <= depth)
    }

    /// How selective a search of this depth from here may be.
    pub(super) fn selectivity_at(&self, depth: Depth) -> Selectivity {
        if self.is_solving(depth) {
            Selectivity::new(false, self.endgame_threshold)
        } else {
            self.selectivity
        }
    }

    /// Settles a null-window node by the game's own solver, or by what the table knows of its children.
    pub(super) fn settle_endgame(&mut self, window: Window, depth: Depth) -> Option<Score> {
        let is_exact = self.endgame_threshold.is_none();
        if let Some(Endgame { solve, .. }) = self.tuning().endgame
            && let Some(solved) = solve(&mut self.worker.heuristics, &self.game, window.alpha, is_exact)
        {
            self.nodes += solved.nodes;
            return Some(solved.score);
        }
        self.enhanced_transposition_cutoff(window, depth)
    }

    /// Enhanced transposition cutoff (ETC): a move into a position that is already known to be good enough.
    fn enhanced_transposition_cutoff(&mut self, window: Window, depth: Depth) -> Option<Score> {
        let mut moves = std::mem::take(&mut self.worker.scratch);
        moves.clear();
        self.game.for_each_move(|mv| moves.push(mv));
        // All the slots are asked for before any is waited for.
        for &mv in &moves {
            self.game.play(mv);
            self.table.prefetch(self.game.zobrist_key());
            self.game.undo();
        }
        let found = moves.iter().filter(|&&mv| !G::is_pass(mv)).find_map(|&mv| {
            self.game.play(mv);
            let entry = self.probe_table(depth - 1).filter(|entry| entry.bound != Some(Bound::Lower));
            let good_enough = entry.filter(|entry: &Entry<_>| -entry.score >= window.beta);
            let score = self.table_cutoff(good_enough, -window, depth - 1);
            self.game.undo();
            score
        });
        self.worker.scratch = moves;
        found.map(|score| -score)
    }

    /// How selective the search of a finished node really was: an endgame in which nothing was cut is exact.
    pub(super) fn selectivity_of(&self, node: &Node<G::Move>) -> Selectivity {
        let is_proven = self.is_solving(node.depth) && node.earlier_doubts == self.doubts;
        if is_proven { Selectivity::EXACT } else { self.selectivity_at(node.depth) }
    }

    pub(super) fn final_score_step() -> i32 {
        G::Heuristics::TUNING.endgame.map_or(1, |endgame| endgame.score_step)
    }

    /// The nearest final margin at or beyond `score` on the side of `bound`, and the point halfway from it to
    /// the nearest on the other side.
    pub(super) fn on_final_margins(score: Score, bound: Bound) -> (Score, Score) {
        let step = Self::final_score_step();
        let outward = if bound == Bound::Lower { -1 } else { 1 };
        let margin = Score(outward * step * (outward * score.0).div_euclid(step));
        (margin, margin + outward * step / 2)
    }
}
