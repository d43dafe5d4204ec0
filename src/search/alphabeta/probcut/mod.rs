//! Buro's ProbCut and Multi-ProbCut: a shallow search predicts a deep one, and a confident prediction cuts.

mod cheap;
mod features;
mod observer;
mod plan;
mod risk;
mod table;

pub use cheap::{CheapTries, situations};
pub use features::{Features, GameFeatures, MAX_GAME_FEATURES, feature_names, game_features, magnitude};
pub use observer::{Cut, Observer, Visit};
pub use plan::{Forecast, Mode, Model, Plan};
pub use risk::{Family, Risk, Weight};
pub use table::{Fit, PositionFit, ProbCutTable, Row};

use super::node::Node;
use super::{Search, Searched};
use crate::game::Score;
use crate::search::{Bound, Depth, Heuristics, Searchable, Window};

/// The stage whose rows apply to a node: the game's own, or the one after them if it is searched to the end.
pub fn stage_of<G: Searchable>(game: &G, height: Depth) -> usize {
    let is_solving = game.plies_to_end().is_some_and(|plies| plies as Depth <= height);
    if is_solving { G::Heuristics::STAGES } else { G::Heuristics::stage(game) }
}

impl<G: Searchable> Search<'_, G> {
    /// Makes the tries of this stage and height. The caller has ruled out forced movers and decided windows.
    pub(super) fn probcut(&mut self, node: &Node<G::Move>) -> Searched<Option<Score>> {
        let is_solving = self.is_solving(node.depth);
        if i32::from(self.probcut_level) > self.tuning().probcut_nesting {
            return Ok(None);
        }
        let plan = &self.shared.settings.probcut;
        if !plan.cuts_at(node.depth) && self.worker.observer.is_none() {
            return Ok(None);
        }
        let stage = stage_of(&self.game, node.depth);
        self.announce_turn(stage, node);
        if self.selectivity.is_heuristic() {
            return self.cheap_tries(node, stage);
        }
        let tries = plan.tries(stage, node.depth);
        if tries.is_empty() || is_solving && self.endgame_threshold.is_none() {
            return Ok(None);
        }
        // The evaluation says which side of the window is worth a probe.
        let (bound, edge) = if node.estimate >= node.window.beta {
            (Bound::Lower, node.window.beta)
        } else {
            (Bound::Upper, node.window.alpha)
        };
        let (score, edge) = if is_solving { Self::on_final_margins(edge, bound) } else { (edge, edge) };
        let features = if plan.is_positional() { self.features(node) } else { Features::default() };
        for planned in tries {
            let planned = planned.at(self.endgame_threshold.filter(|_| is_solving));
            let Some(attempt) = plan.attempt(&planned, edge, bound, || features) else { continue };
            let shallow = self.check(node, attempt.window, attempt.depth)?;
            if attempt.window.bound_of(shallow) == bound && self.announce_cut(stage, node, attempt, shallow) {
                self.doubts += u64::from(is_solving);
                self.store(node, node.depth, score, bound, None);
                return Ok(Some(score));
            }
        }
        Ok(None)
    }

    /// A shallow search of the same position.
    fn check(&mut self, node: &Node<G::Move>, window: Window, depth: Depth) -> Searched {
        if depth == 0 && !G::Heuristics::HAS_QUIESCENCE {
            return Ok(node.evaluation);
        }
        self.probcut_level += 1;
        let score = self.search::<false>(window, depth, node.is_cut_node);
        self.probcut_level -= 1;
        score
    }
}
