//! Every margin and threshold of the search, by name. Each game gives its own values.

use crate::game::Ply;
use crate::search::Depth;

/// Margins are in the evaluation's units, exchanges in the game's own, and reductions in 1024ths of a ply.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub aspiration_min_depth: Depth,
    pub aspiration_margin: i32,

    pub reverse_futility_max_depth: Depth,
    pub reverse_futility_margin_per_ply: i32,

    pub razoring_max_depth: Depth,
    pub razoring_margin_per_ply: i32,

    pub null_move_min_depth: Depth,
    pub null_move_reduction: Depth,
    /// The null search is a ply shallower for each so many plies of depth.
    pub null_move_depth_per_ply: Depth,
    /// It is also a ply shallower for each such lead over beta, up to `null_move_max_lead_plies`.
    pub null_move_lead_per_ply: i32,
    pub null_move_max_lead_plies: Depth,
    /// From here on a null-move cut is verified by a search without null moves, against zugzwang.
    pub null_move_verification_depth: Depth,

    /// Beside heuristic pruning, ProbCut cuts downward only if the estimate is this far below the check's
    /// bound, since a sacrifice looks bad to every shallow search.
    pub probcut_downward_lead: i32,

    /// ProbCut's checks lie within each other at most this deep; Buro's form has 1.
    pub probcut_levels: u8,

    /// The searches that order moves do not tell apart those that are this far below alpha.
    pub probe_window_margin: i32,
    /// From this height up, a thread puts off the moves that another is searching.
    pub sharing_min_depth: Depth,

    /// Final margins are multiples of this.
    pub final_score_step: i32,
    /// The iterations go to the end of the game once their depth is this near to it.
    pub endgame_lead: Depth,
    /// An endgame of this many plies takes so little time that the clock keeps none for it.
    pub solved_at_once: Depth,

    pub internal_reduction_min_depth: Depth,

    /// Quiet moves are pruned after this many, plus the square of the depth; after half unless improving.
    pub late_move_count: i32,
    pub futility_max_depth: Depth,
    pub futility_margin: i32,
    pub futility_margin_per_ply: i32,
    /// A quiet move with a history below minus this, times the depth, is pruned as a late move.
    pub history_pruning_per_ply: i32,
    pub history_pruning_max_depth: Depth,
    pub quiet_exchange_loss_per_square_ply: i32,
    pub capture_exchange_loss_per_ply: i32,

    pub singular_min_depth: Depth,
    /// How much shallower than the node the table's entry may be.
    pub singular_entry_slack: Depth,
    pub singular_margin_per_ply: i32,
    /// A move that is singular by this much more is extended twice.
    pub double_extension_margin: i32,

    pub reduction_base: i32,
    /// The factor of ln(depth) · ln(moves searched).
    pub reduction_growth: i32,
    pub reduction_at_cut_node: i32,
    pub reduction_when_not_improving: i32,
    pub reduction_relief_on_pv: i32,
    pub reduction_relief_for_forcing: i32,
    pub reduction_relief_for_captures: i32,
    /// The history that is worth one ply of reduction.
    pub history_per_reduced_ply: i32,
    /// A reduced move that beats the best score by this much is searched again a ply deeper.
    pub deeper_research_margin: i32,

    /// At the horizon, a position this far below alpha searches only moves that win an exchange.
    pub horizon_futility_margin: i32,

    /// A selective search that has lasted so many nodes looks for every mate within so many plies.
    /// Only a forced mover is taken to be possibly mated.
    pub mate_sweeps: &'static [(u64, Ply)],
}

impl Tuning {
    /// What a game fills in for the techniques that it does not use.
    pub const PLAIN: Self = Self {
        aspiration_min_depth: 0,
        aspiration_margin: 0,
        reverse_futility_max_depth: 0,
        reverse_futility_margin_per_ply: 0,
        razoring_max_depth: 0,
        razoring_margin_per_ply: 0,
        null_move_min_depth: 0,
        null_move_reduction: 0,
        null_move_depth_per_ply: 1,
        null_move_lead_per_ply: 1,
        null_move_max_lead_plies: 0,
        null_move_verification_depth: 0,
        probcut_downward_lead: 0,
        probcut_levels: 1,
        probe_window_margin: 0,
        sharing_min_depth: Depth::MAX,
        final_score_step: 1,
        endgame_lead: 0,
        solved_at_once: 0,
        internal_reduction_min_depth: 0,
        late_move_count: 0,
        futility_max_depth: 0,
        futility_margin: 0,
        futility_margin_per_ply: 0,
        history_pruning_per_ply: 0,
        history_pruning_max_depth: 0,
        quiet_exchange_loss_per_square_ply: 0,
        capture_exchange_loss_per_ply: 0,
        singular_min_depth: 0,
        singular_entry_slack: 0,
        singular_margin_per_ply: 0,
        double_extension_margin: 0,
        reduction_base: 0,
        reduction_growth: 0,
        reduction_at_cut_node: 0,
        reduction_when_not_improving: 0,
        reduction_relief_on_pv: 0,
        reduction_relief_for_forcing: 0,
        reduction_relief_for_captures: 0,
        history_per_reduced_ply: 1,
        deeper_research_margin: 0,
        horizon_futility_margin: 0,
        mate_sweeps: &[],
    };
}
