//! Fitting a ProbCut table to an evaluation, and testing one on positions that it has not seen.

pub mod audit;
pub mod audit_plot;
pub mod calibrate;
pub mod certainty;
pub mod explain;
pub mod files;
pub mod fit;
mod newton;
mod pairs;
pub mod plot;
mod position_fit;
pub mod rates;
mod recorder;
mod regression;
mod rows;
mod sampling;
mod tail;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

pub use pairs::Pairs;

use super::self_play::SelfPlay;
use crate::game::Notation;
use crate::search::{Depth, Heuristics};

/// The choices behind one fit of a game's table. The rest is measured.
#[derive(Clone, Debug)]
pub struct Design {
    pub heuristic_pruning: bool,
    pub pairs: Pairs,
    pub linear: Thresholds,
    pub position: Thresholds,
    /// The height of `ProbCut=single`.
    pub single_height: Depth,
    /// Rows up to this height are sampled, and those above it extrapolated.
    pub sampled_height: Depth,
    /// A few nodes are searched this much deeper still, to scale the position model's extrapolated rows.
    pub tall_surplus: Depth,
    /// A default audit spends most of its time at or below this height, to be quick.
    pub audited_height: Depth,
    /// The real searches that are sampled go this much deeper than the greatest height wanted.
    pub search_surplus: Depth,
    /// Shallow scores beyond this are left out; their error is far greater, and the game is as good as decided.
    pub score_limit: i32,
    /// 2 where scores swing with who moves last, so that a row may be extrapolated only from its own parity; else 1.
    pub parity_period: Depth,
    pub endgame: Option<EndgameDesign>,
}

/// The t of a model's rows. An endgame's is that of its first certainty.
#[derive(Clone, Debug)]
pub struct Thresholds {
    pub checks: f64,
    /// Replaces that in the first stages.
    pub by_stage: Vec<f64>,
    /// By height from 1.
    pub static_tries: Vec<f64>,
}

impl Thresholds {
    pub fn new(checks: f64, static_tries: &[f64]) -> Self {
        Self { checks, by_stage: Vec::new(), static_tries: static_tries.into() }
    }

    fn in_stage(&self, stage: usize) -> f64 {
        self.by_stage.get(stage).copied().unwrap_or(self.checks)
    }

    /// The same rows, all with this t.
    pub fn uniform(&self, t: f64) -> Self {
        Self::new(t, &vec![t; self.static_tries.len()])
    }
}

/// The rows of the nodes that are searched to the end of the game. Their height is the number of plies left.
#[derive(Clone, Debug)]
pub struct EndgameDesign {
    pub pairs: Pairs,
    pub sampled_plies: Depth,
    pub tall_surplus: Depth,
    pub audited_plies: Depth,
}

impl EndgameDesign {
    fn sampled(&self) -> RangeInclusive<Depth> {
        self.pairs.nearest_height(0)..=self.sampled_plies
    }
}

pub trait Calibrated: SelfPlay + Notation {
    fn design(heuristic_pruning: bool) -> Design;

    /// In the order of a table's fits. A game without heuristic pruning has one.
    fn designs() -> Vec<Design> {
        let prunes = Self::Heuristics::TECHNIQUES.prunes();
        prunes.then_some(true).into_iter().chain([false]).map(Self::design).collect()
    }
}

impl Design {
    /// The cheap tries that suit any game beside its heuristic pruning.
    pub fn beside_pruning(sampled_height: Depth) -> Self {
        Self {
            heuristic_pruning: true,
            pairs: Pairs::by_rule(2..=32, |height| ((height - 3).max(1)..height).collect()),
            linear: Thresholds::new(1.6, &[1.7, 2.0]),
            position: Thresholds::new(1.6, &[1.7, 2.0]),
            single_height: 5,
            sampled_height,
            tall_surplus: 3,
            audited_height: 8,
            search_surplus: 2,
            score_limit: 1000,
            parity_period: 1,
            endgame: None,
        }
    }

    /// The bolder tries of a search that has no other pruning.
    pub fn without_pruning(pairs: Pairs, sampled_height: Depth) -> Self {
        Self {
            heuristic_pruning: false,
            pairs,
            linear: Thresholds::new(1.0, &[]),
            position: Thresholds::new(1.0, &[]),
            tall_surplus: 0,
            search_surplus: 1,
            ..Self::beside_pruning(sampled_height)
        }
    }
}
