//! Every tunable number of the Gomoku search. A move's history is its rating less that of the best.

use super::evaluation::{MOST_SCORE, RATING_UNIT};
use crate::search::alphabeta::{Techniques, Tuning};

pub const TECHNIQUES: Techniques =
    Techniques::all().difference(Techniques::EXCHANGE_PRUNING).difference(Techniques::CORRECTION_HISTORY);

pub const SEARCH: Tuning = Tuning {
    aspiration_min_depth: 4,
    aspiration_margin: 40,

    reverse_futility_max_depth: 8,
    reverse_futility_margin_per_ply: 100,

    razoring_max_depth: 3,
    razoring_margin_per_ply: 300,

    null_move_min_depth: 6,
    null_move_reduction: 4,
    null_move_depth_per_ply: 4,
    null_move_lead_per_ply: 200,
    null_move_max_lead_plies: 3,
    null_move_verification_depth: 200,

    static_try_max_height: 2,

    internal_reduction_min_depth: 4,

    late_move_count: 3,
    root_moves_per_ply: 4,
    futility_max_depth: 7,
    futility_margin: 200,
    futility_margin_per_ply: 120,
    history_pruning_per_ply: 280,
    history_pruning_max_depth: 6,
    hopeless_score: MOST_SCORE + 500,

    singular_min_depth: 7,
    singular_entry_slack: 3,
    singular_margin_per_ply: 8,
    double_extension_margin: 100,

    reduction_base: 0,
    reduction_growth: 350,
    reduction_at_cut_node: 1024,
    reduction_when_not_improving: 300,
    reduction_relief_on_pv: 1024,
    reduction_relief_for_forcing: 0,
    reduction_relief_for_captures: 1024,
    history_per_reduced_ply: 300,
    deeper_research_margin: 150,

    shortest_mate_plies: 0,

    three_to_one_lead: 400,
    exploration_percent: 42,

    ..Tuning::PLAIN
};

/// ProbCut's stages begin at these numbers of stones.
pub const STAGE_STARTS: [usize; 2] = [16, 32];

/// How much worse than the best move one far from every stone is rated.
pub const FAR_MOVE_PENALTY: i32 = 10 * RATING_UNIT;

/// A history entry stays within plus and minus this.
pub const HISTORY_LIMIT: i32 = 16_384;
pub const HISTORY_BONUS_PER_PLY: i32 = 300;
pub const HISTORY_BONUS_LIMIT: i32 = 2000;
pub const HISTORY_PER_RATING: i32 = 48;
