//! The techniques of the Gomoku search, and every tunable number.
//! A move's history is its rating less that of the best.

use super::evaluation::{MAX_SCORE, RATING_UNIT};
use super::heuristics::{GomokuHeuristics, rate_moves};
use super::{Gomoku, Point};
use crate::search::alphabeta::tuning::*;

pub const SEARCH: Tuning<Gomoku> = Tuning {
    extends_checks: true,
    blends_cutoffs: true,
    mates: Mates { shortest_within: None, sweeps: &[], hopeless_score: Some(MAX_SCORE + 500) },
    cheap_tries: Some(CheapTries {
        gain_in_play: true,
        max_static_height: 5,
        cuts_towards_alpha: true,
        situations: 1,
        situation: |_, _, _| 0,
    }),
    reverse_futility: Some(ReverseFutility { max_depth: 8, margin_per_ply: 100 }),
    razoring: Some(Razoring { max_depth: 3, margin_per_ply: 300 }),
    null_move: Some(NullMove {
        is_safe: |game| !game.faces_three() && game.last_move() != Point::NOWHERE,
        play: Gomoku::pass,
        min_depth: 6,
        min_lead: 0,
        reduction: 4,
        depth_per_ply: 4,
        lead_per_ply: 200,
        max_lead_plies: 3,
        verification_depth: 200,
    }),
    futility: Some(Futility { max_depth: 7, margin: 200, margin_per_ply: 150 }),
    late_move_pruning: Some(LateMovePruning {
        count: 5,
        root_moves_per_ply: Some(4),
        history_margin: 270,
        history_per_ply: 250,
        history_max_depth: 6,
    }),
    late_move_reductions: Some(LateMoveReductions {
        base: -430,
        growth: 410,
        at_cut_node: 1400,
        when_not_improving: 300,
        relief_on_pv: 1400,
        relief_with_table_move: 570,
        relief_for_forcing: 0,
        relief_for_captures: 850,
        relief_at_root_percent: 0,
        history_per_ply: 280,
        history_sways_pruning: false,
        deeper_research_margin: 150,
    }),
    internal_reductions: Some(InternalReductions { min_depth: 7 }),
    singular_extensions: Some(SingularExtensions {
        min_depth: 6,
        entry_slack: 3,
        margin_per_ply: 7,
        double_margin: 100,
        rivalled_reduction: 1,
        shallow_margin: Some(200),
    }),
    threats: Some(Threats { is_faced: Gomoku::faces_three, extension_max_depth: 5, reduction_relief: 900 }),
    threat_search: Some(ThreatSearch { forced_win: GomokuHeuristics::forced_win }),
    ..Tuning::plain(THREE_TO_ONE_LEAD, Aspiration { min_depth: 4, margin: 40 }, MCTS)
};

const THREE_TO_ONE_LEAD: i32 = 400;
const MCTS: MonteCarlo<Gomoku> = MonteCarlo {
    exploration_percent: 42,
    leaf_depth: 0,
    table_move_lead: 0,
    priors: Priors::Policy(rate_moves),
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
