//! The iterations of a search: rising depths and then, if the end of the game is in reach, rising certainty.

use super::Search;
use super::settings::last_depth;
use crate::search::{Certainty, Depth, Heuristics, Limits, Searchable};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Iteration {
    pub depth: Depth,
    pub certainty: Certainty,
}

impl<G: Searchable> Search<'_, G> {
    pub(super) fn iterations(&self, limits: &Limits) -> Vec<Iteration> {
        let last_depth = last_depth(limits);
        let end = self.game.plies_to_end().map(|plies| plies as Depth);
        let estimates = |last| {
            let depths = (1..=last).filter(|&depth| !self.skips(depth, limits));
            depths.map(|depth| Iteration { depth, certainty: Certainty::Estimate })
        };
        let goal = limits.solve.or(end.is_some_and(|end| end <= last_depth).then_some(Certainty::Exact));
        let Some((end, goal)) = end.zip(goal).filter(|&(_, goal)| goal > Certainty::Estimate) else {
            return estimates(end.map_or(last_depth, |end| last_depth.min(end - 1))).collect();
        };
        let (lead, solved_at_once) =
            self.tuning().endgame.as_ref().map_or((0, 0), |it| (it.lead, it.solved_at_once));
        let can_cut = !self.shared.settings.probcut.tries(G::Heuristics::STAGES, end - 1).is_empty();
        // The surest steps with cuts take about as long as a proof of the outcome, which is what a game needs. In a
        // solve no step in between is ever the answer, so only those that speed up the last are taken.
        let is_worthwhile = |&step: &Certainty| match step {
            Certainty::Probable(_) if !can_cut => false,
            _ if step == goal || Certainty::STEPS[..2].contains(&step) => true,
            _ if limits.clock.is_some() => step == Certainty::Outcome,
            _ => limits.solve.is_none(),
        };
        let mut steps: Vec<_> =
            Certainty::STEPS.into_iter().filter(|step| *step <= goal).filter(is_worthwhile).collect();
        if steps.is_empty() && end <= solved_at_once {
            steps.push(Certainty::Exact);
        }
        let last_estimate = if steps.is_empty() { last_depth } else { last_depth.min((end - lead).max(1)) };
        let endgame = steps.into_iter().map(|certainty| Iteration { depth: end, certainty });
        estimates(last_estimate.min(end - 1)).chain(endgame).collect()
    }

    /// Scores swing with who makes the last move, so all but the first iterations give it to the same side.
    /// Self-play takes every depth, or its labels would all lean one way.
    fn skips(&self, depth: Depth, limits: &Limits) -> bool {
        let Some((endgame, plies)) = self.tuning().endgame.as_ref().zip(self.game.plies_to_end()) else {
            return false;
        };
        let aim = limits.depth.filter(|&aim| aim < plies as Depth).unwrap_or(plies as Depth);
        depth >= endgame.double_steps_from && limits.soft_nodes.is_none() && (aim - depth) % 2 != 0
    }
}
