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

impl<G: Searchable> Search<'_, G> {
    /// Makes the tries of this stage and height. The caller has ruled out forced movers and decided windows.
    #[inline(always)]
    pub(super) fn probcut(&mut self, node: &Node<G::Move>) -> Searched<Option<Score>> {
        if self.in_probcut_check {
            return Ok(None);
        }
        if let Some(recorder) = &mut self.worker.recorder {
            recorder.offer(&self.game, node.depth, None);
        }
        let plan = &self.shared.settings.probcut;
        if !plan.cuts_at(node.depth) {
            return Ok(None);
        }
        // The evaluation says which side of the window is worth a probe.
        let (bound, score) = if node.estimate >= node.window.beta {
            (Bound::Lower, node.window.beta)
        } else {
            (Bound::Upper, node.window.alpha)
        };
        for attempt in plan.tries(G::Heuristics::stage(&self.game), node.depth) {
            let Some(window) = attempt.check_window(score, bound) else { continue };
            if self.is_worth_checking(node, window, bound)
                && window.bound_of(self.check(window, attempt.depth, node.expects_cut)?) == bound
            {
                if let Some(recorder) = &mut self.worker.recorder {
                    let cut = Cut { window: node.window, bound, threshold: attempt.threshold };
                    recorder.offer(&self.game, node.depth, Some(cut));
                }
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
            _ => window.alpha - node.estimate - Self::TUNING.probcut_downward_lead,
        };
        !self.selectivity.is_heuristic() || lead >= 0 && !node.was_pv
    }

    /// Heuristic pruning leaves bounds in the table that hold only near the window that made them. A check
    /// has another window, so beside such pruning it neither reads scores nor stores any.
    #[inline(always)]
    pub(super) fn is_isolated(&self) -> bool {
        self.in_probcut_check && self.selectivity.is_heuristic()
    }

    /// A shallow search of the same position, itself without ProbCut.
    fn check(&mut self, window: Window, depth: Depth, expects_cut: bool) -> Searched {
        self.in_probcut_check = true;
        let score = self.search::<false>(window, depth, expects_cut);
        self.in_probcut_check = false;
        score
    }
}
