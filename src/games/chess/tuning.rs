//! The techniques of the chess search, and every tunable number.

use super::position::FIFTY_MOVE_PLIES;
use super::{Chess, exchange, heuristics, risk};
use crate::search::alphabeta::tuning::*;

pub const SEARCH: Tuning<Chess> = Tuning {
    extends_checks: true,
    blends_cutoffs: true,
    needs_every_move: heuristics::has_only_pawns,
    mates: Mates { sweeps: &[(1000, 3), (10_000, 4), (120_000, 6)], ..Mates::PLAIN },
    draw_rules: Some(DrawRules {
        plies_left: |game| FIFTY_MOVE_PLIES.saturating_sub(game.board().halfmove_clock()).into(),
        played_on: Chess::played_on,
        key_with_past: Chess::key_with_past,
    }),
    cheap_tries: Some(CheapTries {
        gain_in_play: false,
        max_static_height: 3,
        cuts_towards_alpha: false,
        situations: 4,
        situation: risk::situation,
    }),
    reverse_futility: Some(ReverseFutility { max_depth: 8, margin_per_ply: 85 }),
    razoring: Some(Razoring { max_depth: 3, margin_per_ply: 280 }),
    null_move: Some(NullMove {
        is_safe: heuristics::null_move_is_safe,
        play: heuristics::play_null_move,
        min_depth: 3,
        min_lead: 20,
        reduction: 4,
        depth_per_ply: 4,
        lead_per_ply: 130,
        max_lead_plies: 3,
        verification_depth: 12,
    }),
    futility: Some(Futility { max_depth: 7, margin: 90, margin_per_ply: 72 }),
    late_move_pruning: Some(LateMovePruning {
        count: 5,
        root_moves_per_ply: None,
        history_margin: 0,
        history_per_ply: 5500,
        history_max_depth: 4,
    }),
    static_exchange: Some(StaticExchange {
        is_at_least: |game, mv, threshold| exchange::is_at_least(game.state(), mv, threshold),
        quiet_loss_per_square_ply: 20,
        capture_loss_per_ply: 110,
        quiescence_margin: 150,
        prior_penalty: 150,
    }),
    late_move_reductions: Some(LateMoveReductions {
        base: 850,
        growth: 420,
        at_cut_node: 1800,
        when_not_improving: 550,
        relief_on_pv: 1250,
        relief_with_table_move: 0,
        relief_for_forcing: 850,
        relief_for_captures: 1250,
        relief_at_root_percent: 50,
        history_per_ply: 9000,
        history_sways_pruning: true,
        deeper_research_margin: 70,
    }),
    hindsight: Some(Hindsight { min_reduction: 3, loss_margin: 120 }),
    internal_reductions: Some(InternalReductions { min_depth: 4 }),
    singular_extensions: Some(SingularExtensions {
        min_depth: 5,
        entry_slack: 3,
        margin_per_ply: 2,
        double_margin: 25,
        rivalled_reduction: 2,
        shallow_margin: Some(40),
    }),
    evaluation_history: Some(EvaluationHistory {
        learn_gain: |own, game, gain, ply| own.history.learn_gain(game.played(0), gain, ply - 1),
        learn_unanswered: |own, game, depth, surprise, ply| {
            own.history.learn_unanswered(game, depth, surprise, ply - 1)
        },
        emphatic_margin: 100,
    }),
    correction_history: Some(CorrectionHistory {
        corrected: |own, game, evaluation| own.corrections.apply(game, evaluation),
        learn_error: |own, game, error, depth| own.corrections.learn(game, error, depth),
    }),
    attack: Some(Attack {
        is_under_attack: heuristics::is_under_attack,
        start_depth: 10,
        plies: 10,
        min_lead: 200,
        null_move_depth: 4,
        reduction_relief: 1500,
    }),
    ..Tuning::plain(THREE_TO_ONE_LEAD, Aspiration { min_depth: 4, margin: 20 }, MCTS)
};

const THREE_TO_ONE_LEAD: i32 = 400;
const MCTS: MonteCarlo<Chess> = MonteCarlo {
    exploration_percent: 50,
    leaf_depth: 2,
    table_move_lead: 50,
    priors: Priors::Evaluation { scale: 100 },
};

/// By [`super::moves::ColoredPiece::kind`]. The king is never taken, and neither is an empty square.
pub const EXCHANGE_VALUES: [i32; 8] = [100, 325, 325, 500, 950, 0, 0, 0];

/// A history entry stays within plus and minus this.
pub const HISTORY_LIMIT: i32 = 16_384;
pub const HISTORY_BONUS_PER_PLY: i32 = 660;
/// What the first move loses that was tried before the one that cut.
pub const HISTORY_MALUS_PER_PLY: i32 = 500;
/// After so many moves, one loses half as much: little was expected of it.
pub const MALUS_HALVING_MOVES: i32 = 5;
/// A cut teaches no more for being deeper than this.
pub const HISTORY_MAX_DEPTH: i32 = 8;
/// Up to this depth, a cut by the first move teaches nothing, as nearly any move would have done.
pub const TRIVIAL_CUT_DEPTH: i32 = 3;
/// How many points of history a move earns for each unit by which it raises the evaluation.
pub const GAIN_WEIGHT: i32 = 6;
pub const GAIN_BONUS_LIMIT: i32 = 1200;
/// How many points of capture history one unit of the victim's value counts for.
pub const VICTIM_WEIGHT: i32 = 16;
/// How many points of history it counts for to leave, or to enter, a square that a lesser piece attacks.
pub const THREAT_WEIGHT: i32 = 14_000;
/// And to give check.
pub const CHECK_WEIGHT: i32 = 10_000;
/// A king is under attack from this [pressure](super::threats::Threats::pressure) up.
pub const ATTACK_PRESSURE: u32 = 4;

/// Corrections are kept in these fractions of an evaluation unit.
pub const CORRECTION_GRAIN: i32 = 128;
pub const CORRECTION_LIMIT: i32 = 115 * CORRECTION_GRAIN;
/// The share of an error that is learnt per ply of depth, in 128ths.
pub const CORRECTION_RATE: i32 = 2;
/// The evaluation would fade to nothing after this many plies without a capture or a pawn move.
pub const FADING_PLIES: i32 = 256;

/// ProbCut's stages end at these numbers of knights, bishops, rooks and queens.
pub const STAGE_PIECE_LIMITS: [u32; 2] = [4, 9];
