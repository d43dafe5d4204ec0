//! How a game's histories learn, and what they learn by comparing evaluations with each other and with searches.

use super::node::{Best, Node};
use super::{Search, Techniques};
use crate::game::{Ply, Score};
use crate::search::{Bound, Depth, Heuristics, Searchable, Window};

/// The evaluation has a say in the history of moves.
pub struct EvaluationHistory<G: Searchable> {
    /// Learns by how much the move that led to this ply, from a surveyed position, raised its mover's evaluation.
    pub learn_gain: fn(&mut G::Heuristics, &G, i32, Ply),
    /// Learns that a search of this depth found no answer to that move, and how many signs had promised one.
    pub learn_unanswered: fn(&mut G::Heuristics, &G, Depth, i32, Ply),
    /// A cut counts as a ply deeper if it passes beta by this much, and again if the evaluation did not foresee it.
    pub emphatic_margin: i32,
}

/// Correction history: the evaluation is corrected by what searches found in similar positions.
pub struct CorrectionHistory<G: Searchable> {
    pub corrected: fn(&G::Heuristics, &G, Score) -> Score,
    /// Learns by how much a search of this depth exceeded the corrected evaluation.
    pub learn_error: fn(&mut G::Heuristics, &G, i32, Depth),
}

/// History gravity: adds `bonus`, the less the nearer the entry is to plus or minus `limit`.
#[inline]
pub fn nudge(entry: &mut i16, bonus: i32, limit: i32) {
    *entry += (bonus - i32::from(*entry) * bonus.abs() / limit) as i16;
}

impl<G: Searchable> Search<'_, G> {
    /// The plies that a cut counts for in the history beyond the node's own.
    pub(super) fn emphasis(&self, node: &Node<G::Move>, window: Window, score: Score) -> Depth {
        let Some(history) = &self.tuning().evaluation_history else { return 0 };
        let is_unforeseen = !node.is_forced && node.evaluation <= window.alpha;
        Depth::from(is_unforeseen) + Depth::from(score > window.beta + history.emphatic_margin)
    }

    /// Only on a first visit, or the moves of the principal variations would be rewarded again and again.
    pub(super) fn learn_from_last_move(&mut self, node: &Node<G::Move>) {
        if let Some(history) = &self.tuning().evaluation_history
            && node.entry.is_none()
            && let [.., Some(before), Some(now)] = self.evaluations[..=self.ply]
        {
            (history.learn_gain)(&mut self.worker.heuristics, &self.game, -now - before, self.ply);
        }
    }

    /// The parent's cut will reward the last move too, but not by how unexpected it was.
    pub(super) fn learn_from_fail_low<const PV: bool>(&mut self, node: &Node<G::Move>, score: Score) {
        if let Some(history) = &self.tuning().evaluation_history
            && let [.., Some(_), now] = self.evaluations[..=self.ply]
        {
            let has_fallen = now.is_some_and(|evaluation| score < evaluation - history.emphatic_margin);
            let surprise = i32::from(PV || node.is_cut_node) + i32::from(has_fallen);
            if surprise > 0 {
                (history.learn_unanswered)(
                    &mut self.worker.heuristics,
                    &self.game,
                    node.depth,
                    surprise,
                    self.ply,
                );
            }
        }
    }

    pub(super) fn learn_correction(&mut self, node: &Node<G::Move>, best: &Best<G::Move>, bound: Bound) {
        if let Some(history) = &self.tuning().correction_history
            && self.uses(Techniques::CORRECTION_HISTORY)
            && !node.is_forced
            && !best.score.is_decided()
            && bound.improves_on(best.score, node.evaluation)
            && best.mv.is_none_or(|mv| G::Heuristics::is_quiet(&self.game, mv))
        {
            let error = best.score - node.evaluation;
            (history.learn_error)(&mut self.worker.heuristics, &self.game, error, node.depth);
        }
    }
}
