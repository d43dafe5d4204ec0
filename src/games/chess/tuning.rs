//! Every tunable number of the chess search.

use crate::search::alphabeta::Tuning;

pub const SEARCH: Tuning = Tuning {
    aspiration_min_depth: 4,
    aspiration_margin: 16,

    reverse_futility_max_depth: 8,
    reverse_futility_margin_per_ply: 75,

    razoring_max_depth: 3,
    razoring_margin_per_ply: 300,

    null_move_min_depth: 3,
    null_move_min_lead: 30,
    null_move_reduction: 4,
    null_move_depth_per_ply: 4,
    null_move_lead_per_ply: 130,
    null_move_max_lead_plies: 3,
    null_move_verification_depth: 12,

    attack_start_depth: 10,
    attack_plies: 10,
    attack_min_lead: 200,
    null_move_depth_under_attack: 4,

    static_try_max_height: 2,

    internal_reduction_min_depth: 4,

    late_move_count: 4,
    futility_max_depth: 7,
    futility_margin: 120,
    futility_margin_per_ply: 110,
    history_pruning_per_ply: 3000,
    history_pruning_max_depth: 4,
    quiet_exchange_loss_per_square_ply: 25,
    capture_exchange_loss_per_ply: 110,

    emphatic_cutoff_margin: 100,

    singular_min_depth: 7,
    singular_entry_slack: 3,
    singular_margin_per_ply: 2,
    double_extension_margin: 25,

    reduction_base: 800,
    reduction_growth: 420,
    reduction_at_cut_node: 1500,
    reduction_when_not_improving: 600,
    reduction_relief_on_pv: 1024,
    reduction_relief_for_forcing: 800,
    reduction_relief_for_captures: 1024,
    reduction_relief_in_attack: 1500,
    reduction_relief_at_root_percent: 50,
    history_per_reduced_ply: 7500,
    deeper_research_margin: 70,

    horizon_futility_margin: 150,

    mate_sweeps: &[(10_000, 4), (120_000, 6)],

    three_to_one_lead: 400,
    exploration_percent: 50,
    leaf_depth: 2,
    prior_lead_of_table_move: 50,
    prior_scale: 100,
    prior_exchange_penalty: 150,

    ..Tuning::PLAIN
};

/// By [`super::moves::Man::kind`]. The king is never taken, and neither is an empty square.
pub const EXCHANGE_VALUES: [i32; 8] = [100, 325, 325, 500, 950, 0, 0, 0];

/// A history entry stays within plus and minus this.
pub const HISTORY_LIMIT: i32 = 16_384;
pub const HISTORY_BONUS_PER_PLY: i32 = 420;
pub const HISTORY_BONUS_OFFSET: i32 = 270;
pub const HISTORY_BONUS_LIMIT: i32 = 3000;
/// How many points of history a move earns for each unit by which it raises the evaluation.
pub const GAIN_WEIGHT: i32 = 6;
pub const GAIN_BONUS_LIMIT: i32 = 1200;
/// How many points of capture history one unit of the victim's value counts for.
pub const VICTIM_WEIGHT: i32 = 16;
/// How many points of history it counts for to leave, or to enter, a square that a lesser man attacks.
pub const THREAT_WEIGHT: i32 = 12_000;
/// And to give check.
pub const CHECK_WEIGHT: i32 = 10_000;
/// A king is under attack from this [pressure](super::threats::Threats::pressure) up.
pub const ATTACK_PRESSURE: u32 = 4;

/// Corrections are kept in these fractions of an evaluation unit.
pub const CORRECTION_GRAIN: i32 = 128;
pub const CORRECTION_LIMIT: i32 = 80 * CORRECTION_GRAIN;
/// The share of an error that is learnt per ply of depth, in 128ths.
pub const CORRECTION_RATE: i32 = 2;
/// The evaluation would fade to nothing after this many plies without a capture or a pawn move.
pub const FADING_PLIES: i32 = 256;

/// ProbCut's stages end at these numbers of knights, bishops, rooks and queens.
pub const STAGE_PIECE_LIMITS: [u32; 2] = [4, 9];
