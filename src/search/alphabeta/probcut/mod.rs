//! Buro's ProbCut and Multi-ProbCut: a shallow search predicts a deep one, and a confident prediction cuts.

mod plan;
mod recorder;
mod table;

pub use plan::{Mode, Plan};
pub use recorder::{Cut, Recorder, Visit};
pub use table::{Fit, ProbCutTable, Row};

use super::node::Node;
use super::{Search, Searched};
use crate::game::Score;
use crate::search::{Bound, Depth, Heuristics, Searchable, Window};

/// The stage whose rows apply to a node: the game's own, or the one after them if it is searched to the end.
#[inline(always)]
pub fn stage_of<G: Searchable>(game: &G, height: Depth) -> usize {
    let is_solving = game.plies_to_end().is_some_and(|plies| plies as Depth <= height);
    if is_solving { G::Heuristics::STAGES } else { G::Heuristics::stage(game) }
}

impl<G: Searchable> Search<'_, G> {
    /// Makes the tries of this stage and height. The caller has ruled out forced movers and decided windows.
    #[inline(always)]
    pub(super) fn probcut(&mut self, node: &Node<G::Move>) -> Searched<Option<Score>> {
        let is_solving = self.is_solving(node.depth);
        if i32::from(self.probcut_level) >= self.tuning().probcut_levels {
            return Ok(None);
        }
        if let Some(recorder) = &mut self.worker.recorder {
            recorder.offer(&self.game, node.depth, None);
        }
        let plan = &self.shared.settings.probcut;
        if !plan.cuts_at(node.depth) || is_solving && self.endgame_threshold.is_none() {
            return Ok(None);
        }
        // The evaluation says which side of the window is worth a probe.
        let (bound, edge) = if node.estimate >= node.window.beta {
            (Bound::Lower, node.window.beta)
        } else {
            (Bound::Upper, node.window.alpha)
        };
        let (score, edge) = if is_solving { Self::on_final_margins(edge, bound) } else { (edge, edge) };
        for attempt in plan.tries(stage_of(&self.game, node.depth), node.depth) {
            let attempt = attempt.at(self.endgame_threshold.filter(|_| is_solving));
            let Some(window) = attempt.check_window(edge, bound) else { continue };
            if self.is_worth_checking(node, window, bound)
                && window.bound_of(self.check(node, window, attempt.depth)?) == bound
            {
                if let Some(recorder) = &mut self.worker.recorder {
                    let cut = Cut { window: node.window, bound, threshold: attempt.threshold };
                    recorder.offer(&self.game, node.depth, Some(cut));
                }
                self.doubts += u64::from(is_solving);
                self.store(node, node.depth, score, bound, None);
                return Ok(Some(score));
            }
        }
        Ok(None)
    }

    /// Beside heuristic pruning, the nodes left to ProbCut are the treacherous ones and a failed check costs
    /// more than a cut saves. There a check may only confirm what the estimate already says.
    #[inline(always)]
    fn is_worth_checking(&self, node: &Node<G::Move>, window: Window, bound: Bound) -> bool {
        let lead = match bound {
            Bound::Lower => node.estimate - window.beta,
            _ => window.alpha - node.estimate - self.tuning().probcut_downward_lead,
        };
        !self.selectivity.is_heuristic() || lead >= 0 && !node.was_pv
    }

    /// Heuristic pruning leaves bounds in the table that hold only near the window that made them. A check
    /// has another window, so beside such pruning it neither reads scores nor stores any.
    #[inline(always)]
    pub(super) fn is_isolated(&self) -> bool {
        self.probcut_level > 0 && self.selectivity.is_heuristic()
    }

    /// A shallow search of the same position.
    #[inline(always)]
    fn check(&mut self, node: &Node<G::Move>, window: Window, depth: Depth) -> Searched {
        if depth == 0 && !G::Heuristics::HAS_HORIZON_MOVES {
            return Ok(node.evaluation);
        }
        self.probcut_level += 1;
        let score = self.search::<false>(window, depth, node.expects_cut);
        self.probcut_level -= 1;
        score
    }
}
