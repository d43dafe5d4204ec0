//! Which of a node's moves are not searched at all.

use super::attack::Role;
use super::moves::{Candidate, PickerOf};
use super::node::Node;
use super::{Search, Techniques};
use crate::game::Score;
use crate::search::{Depth, Heuristics, Picker, Searchable, Window};

/// Futility pruning: near the horizon, no quiet move makes up for an evaluation far below alpha.
pub struct Futility {
    pub max_depth: Depth,
    pub margin: i32,
    pub margin_per_ply: i32,
}

/// Late move pruning (LMP): the quiet moves that are ordered last, or have done badly, are left out.
pub struct LateMovePruning {
    /// Quiet moves are pruned after this many, plus the square of the depth; after half unless improving.
    pub count: i32,
    /// The root's quiet moves are pruned too, after so many for each ply of depth.
    pub root_moves_per_ply: Option<i32>,
    /// A quiet move whose history is this far below zero, and so much more for each ply, is pruned wherever it comes.
    pub history_margin: i32,
    pub history_per_ply: i32,
    pub history_max_depth: Depth,
}

/// Pruning by static exchange evaluation, whose units are the game's own.
pub struct StaticExchange<G: Searchable> {
    /// Whether the exchange that a move starts gains at least so much.
    pub is_at_least: fn(&G, G::Move, i32) -> bool,
    pub quiet_loss_per_square_ply: i32,
    /// A quiet move that is forcing may lose as much.
    pub capture_loss_per_ply: i32,
    /// In quiescence, an evaluation this far below alpha leaves only the moves that win an exchange.
    pub quiescence_margin: i32,
    /// What starting a losing exchange takes off the evaluation behind a move's Monte-Carlo prior.
    pub prior_penalty: i32,
}

impl<G: Searchable> Search<'_, G> {
    /// A mate score must rest on every defence. So until some move avoids a loss nothing is pruned, or else the
    /// node's score is no mate.
    pub(super) fn may_prune(&self, window: Window, best_score: Score) -> bool {
        let gives_up = |hopeless: i32| best_score > -Score::INFINITE && window.alpha.0 >= -hopeless;
        !best_score.is_loss() || self.tuning().mates.hopeless_score.is_some_and(gives_up)
    }

    /// The most that a pruned move is taken to be worth.
    pub(super) fn worth_of_pruned(&self, node: &Node<G::Move>, candidate: Candidate<G::Move>) -> Score {
        let hopeless = self.tuning().mates.hopeless_score;
        let is_futility_a_bound = candidate.is_quiet || hopeless.is_some();
        let futile =
            self.futile_score(node, self.likely_depth(node, candidate)).filter(|_| is_futility_a_bound);
        futile.or(hopeless.map(|score| Score(-score).min(node.window.alpha))).unwrap_or(-Score::INFINITE)
    }

    pub(super) fn seeks_short_mate(&self, window: Window) -> bool {
        window.alpha >= Score::mate_in(self.tuning().mates.shortest_within.unwrap_or(0))
    }

    pub(super) fn prunes_move<const PV: bool>(
        &self,
        node: &Node<G::Move>,
        candidate: Candidate<G::Move>,
        picker: &mut PickerOf<G>,
    ) -> bool {
        if self.seeks_short_mate(node.window) || (self.tuning().needs_every_move)(&self.game) {
            return false;
        }
        let loses_too_much = || self.loses_exchange(candidate.mv, |it| it.capture_loss_per_ply * node.depth);
        if !candidate.is_quiet {
            return loses_too_much();
        }
        let likely_depth = self.likely_depth(node, candidate);
        let is_hopeless =
            !PV && self.is_late_move(node, candidate) || self.futile_score(node, likely_depth).is_some();
        if is_hopeless {
            picker.skip_quiet_moves();
        }
        let is_forcing = || G::Heuristics::is_forcing(&self.game, candidate.mv);
        if (is_hopeless || self.has_bad_history(node, candidate)) && !is_forcing() {
            return true;
        }
        self.loses_exchange(candidate.mv, |it| it.quiet_loss_per_square_ply * likely_depth * likely_depth)
            && (!is_forcing() || loses_too_much())
    }

    fn is_late_move(&self, node: &Node<G::Move>, candidate: Candidate<G::Move>) -> bool {
        let Some(pruning) = &self.tuning().late_move_pruning else { return false };
        let count = pruning.count + node.depth * node.depth;
        self.uses(Techniques::LATE_MOVE_PRUNING)
            && candidate.index as i32 >= if node.is_improving { count } else { count / 2 }
    }

    pub(super) fn is_late_root_move(&self, mv: G::Move, index: usize, depth: Depth) -> bool {
        let per_ply = self.tuning().late_move_pruning.as_ref().and_then(|it| it.root_moves_per_ply);
        self.uses(Techniques::LATE_MOVE_PRUNING)
            && per_ply.is_some_and(|per_ply| index as i32 >= per_ply * (depth + 1))
            && G::Heuristics::is_quiet(&self.game, mv)
    }

    fn has_bad_history(&self, node: &Node<G::Move>, candidate: Candidate<G::Move>) -> bool {
        let Some(pruning) = &self.tuning().late_move_pruning else { return false };
        self.uses(Techniques::LATE_MOVE_PRUNING)
            && node.depth <= pruning.history_max_depth
            && candidate.history < -(pruning.history_margin + pruning.history_per_ply * node.depth)
    }

    /// The most that a quiet move searched to `depth` can reach, if that is no more than alpha.
    fn futile_score(&self, node: &Node<G::Move>, depth: Depth) -> Option<Score> {
        let futility = self.tuning().futility.as_ref()?;
        let score = node.evaluation + futility.margin + futility.margin_per_ply * depth;
        let applies = self.uses(Techniques::FUTILITY) && !node.is_forced && node.role != Some(Role::Attacker);
        (applies && depth <= futility.max_depth && score <= node.window.alpha).then_some(score)
    }

    fn loses_exchange(&self, mv: G::Move, allowed_loss: impl Fn(&StaticExchange<G>) -> i32) -> bool {
        let Some(exchange) = &self.tuning().static_exchange else { return false };
        self.uses(Techniques::EXCHANGE_PRUNING)
            && !(exchange.is_at_least)(&self.game, mv, -allowed_loss(exchange))
    }
}
