//! When a search is to end.

use std::time::Duration;

use super::{Certainty, Depth};

/// The mover's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub remaining: Duration,
    pub increment: Duration,
    /// Moves until time is added; `None` if it never is.
    pub moves_to_go: Option<u32>,
}

/// Any mix of limits. The first to be reached ends the search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub clock: Option<Clock>,
    pub move_time: Option<Duration>,
    pub depth: Option<Depth>,
    pub nodes: Option<u64>,
    /// No iteration starts after this many nodes, but the one under way finishes.
    pub soft_nodes: Option<u64>,
    /// Ends on a mate in this many moves or fewer.
    pub mate: Option<u32>,
    /// Goes on to the end of the game, whatever `depth` says, and stops at this certainty.
    pub solve: Option<Certainty>,
    /// As on a clock, an only move or a sure mate is played without using up `move_time`.
    pub answers_early: bool,
}

impl Limits {
    pub fn depth(depth: Depth) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// Such a search prunes nothing, so finding no mate proves that there is none.
    pub(super) fn seeks_short_mate(&self) -> bool {
        const MAX_EXHAUSTIVE_MOVES: u32 = 3;
        self.mate.is_some_and(|moves| moves <= MAX_EXHAUSTIVE_MOVES)
    }

    pub fn exact() -> Self {
        Self { solve: Some(Certainty::Exact), ..Self::default() }
    }

    /// About `nodes` nodes, ending on a whole iteration unless that overshoots badly.
    pub fn about_nodes(nodes: u64) -> Self {
        const GREATEST_OVERSHOOT: u64 = 16;
        Self {
            soft_nodes: Some(nodes),
            nodes: Some(nodes.saturating_mul(GREATEST_OVERSHOOT)),
            ..Self::default()
        }
    }
}
