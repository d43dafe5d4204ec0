//! Ways to settle a null-window node without searching its moves. None of them invents a decided score.

use super::attack::Role;
use super::node::Node;
use super::{Search, Searched, Techniques};
use crate::game::Score;
use crate::search::{Depth, Heuristics, Searchable, Window};

/// Reverse futility pruning: so far above beta that the few plies left will not bring the node down.
pub struct ReverseFutility {
    pub max_depth: Depth,
    pub margin_per_ply: i32,
}

/// Razoring: so far below alpha that only the moves of quiescence could help, and they do not.
pub struct Razoring {
    pub max_depth: Depth,
    pub margin_per_ply: i32,
}

/// Null-move pruning: above beta even if the opponent may move twice.
pub struct NullMove<G> {
    /// Whether moving is nearly sure to be better than not moving.
    pub is_safe: fn(&G) -> bool,
    /// Gives the turn away, to be taken back by `undo`.
    pub play: fn(&mut G),
    pub min_depth: Depth,
    pub min_lead: i32,
    pub reduction: Depth,
    /// The null search is a ply shallower for each so many plies of depth.
    pub depth_per_ply: Depth,
    /// It is also a ply shallower for each such lead over beta, up to `max_lead_plies`.
    pub lead_per_ply: i32,
    pub max_lead_plies: Depth,
    /// From here on a cut is verified by a search without null moves, against zugzwang.
    pub verification_depth: Depth,
}

impl<G: Searchable> Search<'_, G> {
    pub(super) fn prune_node(&mut self, node: &Node<G::Move>) -> Searched<Option<Score>> {
        if node.is_forced || node.window.alpha.is_decided() || node.window.beta.is_decided() {
            return Ok(self.threat_search(node));
        }
        if let Some(score) = self.reverse_futility(node).or_else(|| self.threat_search(node)) {
            return Ok(Some(score));
        }
        if let Some(score) = self.razor(node)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.null_move(node)? {
            return Ok(Some(score));
        }
        self.probcut(node)
    }

    /// A forced win that is short enough.
    fn threat_search(&mut self, node: &Node<G::Move>) -> Option<Score> {
        if !self.uses(Techniques::THREAT_SEARCH) || node.is_forced {
            return None;
        }
        self.forced_win::<false>().filter(|&score| score >= node.window.beta)
    }

    fn reverse_futility(&mut self, node: &Node<G::Move>) -> Option<Score> {
        let lead = node.estimate - node.window.beta;
        if !G::Heuristics::TECHNIQUES.prunes() || lead < 0 || node.role == Some(Role::Defender) {
            return None;
        }
        let is_enough = self.tuning().reverse_futility.as_ref().is_some_and(|futility| {
            self.uses(Techniques::REVERSE_FUTILITY)
                && node.depth <= futility.max_depth
                && lead >= futility.margin_per_ply * (node.depth - Depth::from(node.is_improving))
        });
        (is_enough || self.static_try(node)).then(|| node.window.beta + lead / 2)
    }

    fn razor(&mut self, node: &Node<G::Move>) -> Searched<Option<Score>> {
        let Some(razoring) = &self.tuning().razoring else { return Ok(None) };
        if !self.uses(Techniques::RAZORING)
            || node.depth > razoring.max_depth
            || node.role == Some(Role::Attacker)
            || node.estimate + razoring.margin_per_ply * node.depth > node.window.alpha
        {
            return Ok(None);
        }
        let score = self.quiesce::<false>(node.window)?;
        Ok((score <= node.window.alpha).then_some(score))
    }

    fn null_move(&mut self, node: &Node<G::Move>) -> Searched<Option<Score>> {
        let Some(null_move) = &self.tuning().null_move else { return Ok(None) };
        let beta = node.window.beta;
        if !self.uses(Techniques::NULL_MOVE)
            || node.depth < null_move.min_depth
            || node.estimate < beta + null_move.min_lead
            || self.ply < self.null_move_min_ply
            || !(null_move.is_safe)(&self.game)
        {
            return Ok(None);
        }
        let for_lead = ((node.estimate - beta) / null_move.lead_per_ply).min(null_move.max_lead_plies);
        let depth = node.depth - null_move.reduction - node.depth / null_move.depth_per_ply - for_lead;
        let depth = match (&self.tuning().attack, node.role) {
            (Some(attack), Some(Role::Defender)) => depth.max(attack.null_move_depth.min(node.depth - 2)),
            _ => depth,
        };
        (null_move.play)(&mut self.game);
        self.table.prefetch(self.game.zobrist_key());
        self.descend();
        let score = -self.search::<false>(-node.window, depth, !node.is_cut_node)?;
        self.undo();
        let holds = score >= beta
            && (node.depth < null_move.verification_depth || self.holds_without_null_move(beta, depth)?);
        Ok(holds.then_some(if score.is_decided() { beta } else { score }))
    }

    fn holds_without_null_move(&mut self, beta: Score, depth: Depth) -> Searched<bool> {
        let outer = std::mem::replace(&mut self.null_move_min_ply, self.ply + 1 + depth.max(0) as usize);
        let score = self.search::<false>(Window::reaching(beta), depth, false)?;
        self.null_move_min_ply = outer;
        Ok(score >= beta)
    }
}
