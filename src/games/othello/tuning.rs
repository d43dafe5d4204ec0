//! Every tunable number of the Othello search.

use super::DISC;
use crate::search::Depth;
use crate::search::alphabeta::Tuning;

pub const SEARCH: Tuning = Tuning {
    aspiration_min_depth: 4,
    aspiration_margin: 3 * DISC / 2,
    table_min_depth: 2,
    probcut_levels: 2,
    probe_window_margin: 4 * DISC,
    sharing_min_depth: 6,
    final_score_step: 2 * DISC,
    endgame_lead: 12,
    solved_at_once: 18,
    three_to_one_lead: 12 * DISC,
    exploration_percent: 42,
    leaf_solving_plies: 8,
    prior_scale: 3 * DISC,
    ..Tuning::PLAIN
};

/// The solver takes over from the shared search at this many empty squares.
pub const SOLVER_EMPTIES: u32 = 12;
/// From here up, the solver sorts its moves.
pub const SORTING_EMPTIES: u32 = 6;
/// From here up, it keeps a table.
pub const REMEMBERING_EMPTIES: u32 = 7;

/// What each of the opponent's replies counts against a move, in the units of a score.
pub const REPLY_COST: i32 = 40;
pub const ENDGAME_REPLY_COST: i32 = 250;
/// Below this height, moves are ordered by their history alone.
pub const MOBILITY_MIN_HEIGHT: Depth = 2;

/// The depth of the search that ranks a node's moves, if one is worth making.
pub fn probe_depth(height: Depth, is_solving: bool) -> Option<Depth> {
    if is_solving {
        Some(((height - 14) / 2).max(0))
    } else {
        (height >= 4).then(|| ((height - 8) / 3).max(0))
    }
}
