//! The techniques of the Othello search, and every tunable number.

use super::heuristics::OthelloHeuristics;
use super::{DISC, Othello};
use crate::search::Depth;
use crate::search::alphabeta::tuning::*;

pub const SEARCH: Tuning<Othello> = Tuning {
    table_min_depth: 2,
    probcut_nesting: 3,
    probe_window_margin: 4 * DISC,
    endgame: Some(Endgame {
        solve: OthelloHeuristics::solve,
        score_step: 2 * DISC,
        double_steps_from: 4,
        lead: 10,
        solved_at_once: 18,
        growth: 2.5,
        leaf_plies: 8,
    }),
    work_sharing: Some(WorkSharing { min_depth: 6 }),
    ..Tuning::plain(THREE_TO_ONE_LEAD, Aspiration { min_depth: 4, margin: 3 * DISC / 2 }, MCTS)
};

const THREE_TO_ONE_LEAD: i32 = 12 * DISC;
const MCTS: MonteCarlo<Othello> = MonteCarlo {
    exploration_percent: 42,
    leaf_depth: 0,
    table_move_lead: 0,
    priors: Priors::Evaluation { scale: 3 * DISC },
};

/// The solver takes over from the shared search at this many empty squares.
pub const SOLVER_EMPTIES: u32 = 12;
/// It takes over sooner from a search that makes no cuts.
pub const EXACT_SOLVER_EMPTIES: u32 = 13;
/// From here up, the solver sorts its moves and keeps a table.
pub const SORTING_EMPTIES: u32 = 6;
/// From here up, it asks that table for a child that is good enough before it searches any.
pub const LOOKING_AHEAD_EMPTIES: u32 = 9;

/// What each of the opponent's replies counts against a move, in the units of a score.
pub const REPLY_COST: i32 = 100;
/// In an endgame, so does a reply in a hole or a corner, an empty square beside the mover's discs, and each disc.
pub const HOLE_COST: i32 = 100;
pub const CORNER_COST: i32 = 100;
pub const POTENTIAL_REPLY_COST: i32 = 60;
pub const DISC_COST: i32 = 40;
pub const STABLE_DISC_WORTH: i32 = 70;
/// Below this height, moves are ordered by their history alone.
pub const MOBILITY_MIN_HEIGHT: Depth = 2;

/// What a reply counts in an endgame, with so many squares empty before it.
pub fn endgame_reply_cost(empties: u32) -> i32 {
    15 * empties as i32 - 10
}

/// The depth of the search that ranks a node's moves, if one is worth making. In a node that is short of alpha
/// every move will probably be searched, so their order matters little.
pub fn probe_depth(height: Depth, is_solving: bool, shortfall: i32) -> Option<Depth> {
    if is_solving {
        (height > SOLVER_EMPTIES as Depth + 1 || shortfall <= 4 * DISC)
            .then(|| ((height - 17) / 2 - (shortfall - 7 * DISC).max(0) / (4 * DISC)).max(0))
    } else {
        (height >= if shortfall > 0 { 7 } else { 4 }).then(|| ((height - 6) / 3).max(0))
    }
}
