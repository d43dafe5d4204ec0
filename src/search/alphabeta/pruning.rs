//! Ways to settle a null-window node without searching its moves. None of them invents a decided score.

use super::attack::Role;
use super::node::Node;
use super::{Search, Searched, Techniques};
use crate::game::Score;
use crate::search::{Depth, Heuristics, Searchable, Window};

impl<G: Searchable> Search<'_, G> {
    #[inline(always)]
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
    #[inline(always)]
    fn threat_search(&mut self, node: &Node<G::Move>) -> Option<Score> {
        if !self.uses(Techniques::THREAT_SEARCH) || node.is_forced {
            return None;
        }
        self.forced_win::<false>().filter(|&score| score >= node.window.beta)
    }

    /// So far above beta that the few plies left will not bring it down.
    #[inline(always)]
    fn reverse_futility(&mut self, node: &Node<G::Move>) -> Option<Score> {
        let lead = node.estimate - node.window.beta;
        if !G::Heuristics::TECHNIQUES.prunes() || lead < 0 || node.role == Some(Role::Defender) {
            return None;
        }
        let is_enough = self.static_try(node).unwrap_or_else(|| {
            let plies = node.depth - Depth::from(node.is_improving);
            self.uses(Techniques::REVERSE_FUTILITY)
                && node.depth <= self.tuning().reverse_futility_max_depth
                && lead >= self.tuning().reverse_futility_margin_per_ply * plies
        });
        is_enough.then(|| node.window.beta + lead / 2)
    }

    /// So far below alpha that only the moves of the horizon could help, and they do not.
    #[inline(always)]
    fn razor(&mut self, node: &Node<G::Move>) -> Searched<Option<Score>> {
        if !self.uses(Techniques::RAZORING)
            || node.depth > self.tuning().razoring_max_depth
            || node.role == Some(Role::Attacker)
            || node.estimate + self.tuning().razoring_margin_per_ply * node.depth > node.window.alpha
        {
            return Ok(None);
        }
        let score = self.quiesce::<false>(node.window)?;
        Ok((score <= node.window.alpha).then_some(score))
    }

    /// Above beta even if the opponent may move twice.
    #[inline(always)]
    fn null_move(&mut self, node: &Node<G::Move>) -> Searched<Option<Score>> {
        let tuning = self.tuning();
        let beta = node.window.beta;
        if !self.uses(Techniques::NULL_MOVE)
            || node.depth < tuning.null_move_min_depth
            || node.estimate < beta + tuning.null_move_min_lead
            || self.ply < self.null_move_min_ply
            || !G::Heuristics::null_move_is_safe(&self.game)
        {
            return Ok(None);
        }
        let for_lead =
            ((node.estimate - beta) / tuning.null_move_lead_per_ply).min(tuning.null_move_max_lead_plies);
        let depth =
            node.depth - tuning.null_move_reduction - node.depth / tuning.null_move_depth_per_ply - for_lead;
        let depth = match node.role {
            Some(Role::Defender) => depth.max(tuning.null_move_depth_under_attack.min(node.depth - 2)),
            _ => depth,
        };
        self.play_null_move();
        let score = -self.search::<false>(-node.window, depth, !node.expects_cut)?;
        self.undo();
        let holds = score >= beta
            && (node.depth < tuning.null_move_verification_depth
                || self.holds_without_null_move(beta, depth)?);
        Ok(holds.then_some(if score.is_decided() { beta } else { score }))
    }

    fn holds_without_null_move(&mut self, beta: Score, depth: Depth) -> Searched<bool> {
        let outer = std::mem::replace(&mut self.null_move_min_ply, self.ply + 1 + depth.max(0) as usize);
        let score = self.search::<false>(Window::reaching(beta), depth, false)?;
        self.null_move_min_ply = outer;
        Ok(score >= beta)
    }
}
