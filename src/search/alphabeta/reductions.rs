//! Which moves and nodes are searched less deep at first.

use std::sync::LazyLock;

use super::attack::Role;
use super::moves::Candidate;
use super::node::Node;
use super::{Search, Techniques};
use crate::game::Score;
use crate::search::{Depth, Heuristics, Searchable};

/// Reductions are summed in fractions of a ply.
const ONE_PLY: i32 = 1024;
const LOG_SCALE: i32 = 32;

static SCALED_LOGS: LazyLock<[u8; 64]> =
    LazyLock::new(|| std::array::from_fn(|n| ((n.max(1) as f64).ln() * f64::from(LOG_SCALE)).round() as u8));

/// Late move reductions (LMR), in 1024ths of a ply.
pub struct LateMoveReductions {
    pub base: i32,
    /// The factor of ln(depth) · ln(moves searched).
    pub growth: i32,
    pub at_cut_node: i32,
    pub when_not_improving: i32,
    pub relief_on_pv: i32,
    pub relief_with_table_move: i32,
    pub relief_for_forcing: i32,
    pub relief_for_captures: i32,
    pub relief_at_root_percent: i32,
    /// The history that is worth one ply of reduction.
    pub history_per_ply: i32,
    /// The history also counts in the depth by which a move is pruned.
    pub history_sways_pruning: bool,
    /// A reduced move that beats the best score by this much is searched again a ply deeper.
    pub deeper_research_margin: i32,
}

impl LateMoveReductions {
    fn relief_for_history(&self, history: i32) -> i32 {
        history * ONE_PLY / self.history_per_ply
    }
}

/// Internal iterative reductions (IIR). Without a table move the ordering is poor; a shallower search finds one
/// for the next visit.
pub struct InternalReductions {
    pub min_depth: Depth,
}

/// A reduction is chosen before its move's evaluation is known. With that in hand, the child revises it by a ply.
pub struct Hindsight {
    /// A move that was reduced by so many plies gets one back if it has raised its mover's evaluation.
    pub min_reduction: Depth,
    /// Any reduced move loses another if it has lowered that by more than this.
    pub loss_margin: i32,
}

impl<G: Searchable> Search<'_, G> {
    fn usual_reduction(&self, depth: Depth, index: usize) -> i32 {
        let Some(reductions) = &self.tuning().late_move_reductions else { return 0 };
        let log = |n: usize| i32::from(SCALED_LOGS[n.min(SCALED_LOGS.len() - 1)]);
        let growth = log(depth as usize) * log(index + 1) * reductions.growth;
        reductions.base + growth / (LOG_SCALE * LOG_SCALE)
    }

    /// The depth that a move will have after its usual reduction.
    pub(super) fn likely_depth(&self, node: &Node<G::Move>, candidate: Candidate<G::Move>) -> Depth {
        let swayed = self.tuning().late_move_reductions.as_ref().filter(|it| it.history_sways_pruning);
        let relief = swayed.map_or(0, |reductions| reductions.relief_for_history(candidate.history));
        (node.depth - (self.usual_reduction(node.depth, candidate.index) - relief) / ONE_PLY).max(0)
    }

    /// How many plies shallower a late move, just played, is searched at first.
    pub(super) fn reduction(&self, node: &Node<G::Move>, candidate: Candidate<G::Move>) -> Depth {
        if !self.uses(Techniques::LATE_MOVE_REDUCTIONS) || node.depth < 2 || candidate.index == 0 {
            return 0;
        }
        let Some(reductions) = &self.tuning().late_move_reductions else { return 0 };
        let relief_in_attack = self.tuning().attack.as_ref().map_or(0, |attack| attack.reduction_relief);
        let is_forcing = G::Heuristics::is_forced(&self.game);
        let threat = self.tuning().threats.as_ref().filter(|threats| (threats.is_faced)(&self.game));
        let relief_for_threat = threat.map_or(0, |threats| threats.reduction_relief);
        let when = |condition: bool, amount: i32| if condition { amount } else { 0 };
        let fractions = self.usual_reduction(node.depth, candidate.index)
            + when(node.is_cut_node, reductions.at_cut_node)
            + when(!node.is_improving, reductions.when_not_improving)
            - when(node.was_pv, reductions.relief_on_pv)
            - when(node.table_move.is_some(), reductions.relief_with_table_move)
            - if is_forcing { reductions.relief_for_forcing } else { relief_for_threat }
            - when(is_forcing && node.role == Some(Role::Attacker), relief_in_attack)
            - when(!candidate.is_quiet, reductions.relief_for_captures)
            - reductions.relief_for_history(candidate.history);
        let is_root_move = self.ply == 1;
        let relief = when(is_root_move, fractions * reductions.relief_at_root_percent / 100);
        ((fractions - relief) / ONE_PLY).max(0)
    }

    /// The plies that a reduced move gains when it has reached `score` and is searched again.
    pub(super) fn research_extension(&self, score: Score, best_score: Score) -> Depth {
        let Some(reductions) = &self.tuning().late_move_reductions else { return 0 };
        Depth::from(self.ply > 1 && score > best_score + reductions.deeper_research_margin)
    }

    /// The plies that a node gains or loses, which the move to it has had `reduction` taken from.
    pub(super) fn in_hindsight(&self, node: &Node<G::Move>, reduction: Depth) -> Depth {
        match (&self.tuning().hindsight, &self.evaluations[..=self.ply]) {
            (Some(hindsight), &[.., Some(before), Some(now)]) if reduction > 0 => {
                let gain = -now - before;
                Depth::from(reduction >= hindsight.min_reduction && gain > 0)
                    - Depth::from(node.depth >= 2 && gain < -hindsight.loss_margin)
            }
            _ => 0,
        }
    }

    pub(super) fn internal_reduction<const PV: bool>(&self, node: &Node<G::Move>) -> Depth {
        let Some(unit) = &self.tuning().internal_reductions else { return 0 };
        let lacks_move = (PV || node.is_cut_node) && node.table_move.is_none();
        Depth::from(self.uses(Techniques::INTERNAL_REDUCTIONS) && lacks_move && node.depth >= unit.min_depth)
    }
}
