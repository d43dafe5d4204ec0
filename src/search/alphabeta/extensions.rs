//! Which moves are searched deeper than the others.

use std::ops::ControlFlow::{self, Break, Continue};

use super::moves::Candidate;
use super::node::{Best, Node};
use super::{Search, Searched, Techniques};
use crate::game::Score;
use crate::search::{Bound, Depth, Heuristics, Searchable, Window};

/// Singular extensions, and the multi-cut that their test gives for free.
pub struct SingularExtensions {
    pub min_depth: Depth,
    /// How much shallower than the node the table's entry may be.
    pub entry_slack: Depth,
    pub margin_per_ply: i32,
    /// A move that is singular by this much more is extended twice.
    pub double_margin: i32,
    /// The plies that the table move loses if it has a rival and the node is likely to cut.
    pub rivalled_reduction: Depth,
    /// Below `min_depth`, a move that has cut is extended untested if the evaluation is this far below alpha.
    pub shallow_margin: Option<i32>,
}

/// Threats that leave a few answers where a check may leave one, as an open three does. Their lines are narrow and
/// decide games, so they are followed further.
pub struct Threats<G> {
    pub is_faced: fn(&G) -> bool,
    /// Up to this depth, a node's first move is extended if it is a threat.
    pub extension_max_depth: Depth,
    /// Any other threat is reduced by so many 1024ths of a ply less.
    pub reduction_relief: i32,
}

impl<G: Searchable> Search<'_, G> {
    /// Extends the table move if no other comes near it. Breaks if another one reaches beta as well.
    pub(super) fn singular_extension(
        &mut self,
        node: &Node<G::Move>,
        mv: G::Move,
    ) -> Searched<ControlFlow<Score, Depth>> {
        let (Some(singular), Some(entry)) = (&self.tuning().singular_extensions, node.entry) else {
            return Ok(Continue(0));
        };
        if node.table_move != Some(mv) || !self.uses(Techniques::SINGULAR_EXTENSIONS) || !self.may_extend() {
            Ok(Continue(0))
        } else if node.depth < singular.min_depth {
            let is_behind =
                singular.shallow_margin.is_some_and(|margin| node.evaluation <= node.window.alpha - margin);
            Ok(Continue(Depth::from(is_behind && !node.is_forced && entry.bound == Some(Bound::Lower))))
        } else if entry.depth >= node.depth - singular.entry_slack
            && matches!(entry.bound, Some(Bound::Lower | Bound::Exact))
            && !entry.score.is_decided()
        {
            self.test_singularity(singular, node, entry.score)
        } else {
            Ok(Continue(0))
        }
    }

    fn test_singularity(
        &mut self,
        singular: &SingularExtensions,
        node: &Node<G::Move>,
        table_score: Score,
    ) -> Searched<ControlFlow<Score, Depth>> {
        let bar = Score::estimate(table_score.0 - singular.margin_per_ply * node.depth);
        let rivals = Node {
            window: Window::reaching(bar),
            depth: (node.depth - 1) / 2,
            excluded: node.table_move,
            table_move: None,
            ..*node
        };
        let rival = match self.search_moves::<false>(&rivals)? {
            Break(score) | Continue(Best { score, .. }) => score,
        };
        let Window { alpha, beta } = node.window;
        let is_pv = beta - alpha > 1;
        Ok(if rival < bar {
            Continue(1 + Depth::from(!is_pv && rival < bar - singular.double_margin))
        } else if !self.uses(Techniques::MULTI_CUT) {
            Continue(0)
        } else if bar >= beta && !is_pv {
            Break(bar)
        } else {
            Continue(if table_score >= beta || node.is_cut_node { -singular.rivalled_reduction } else { 0 })
        })
    }

    /// At least a ply, if the move just played must be answered.
    pub(super) fn with_forcing_extension(
        &self,
        node: &Node<G::Move>,
        candidate: Candidate<G::Move>,
        extension: Depth,
    ) -> Depth {
        let is_check = self.uses(Techniques::CHECK_EXTENSIONS) && G::Heuristics::is_forced(&self.game);
        let is_extended = |threats: &Threats<G>| {
            let stands_out =
                self.uses(Techniques::SINGULAR_EXTENSIONS) && candidate.index == 0 && !node.is_forced;
            stands_out && node.depth <= threats.extension_max_depth && (threats.is_faced)(&self.game)
        };
        let is_forcing = is_check || self.tuning().threats.as_ref().is_some_and(is_extended);
        if is_forcing && self.may_extend() { extension.max(1) } else { extension }
    }

    /// Extensions stop at twice the iteration's depth, so that they cannot feed on each other for ever.
    fn may_extend(&self) -> bool {
        (self.ply as Depth) < 2 * self.root_depth
    }
}
