//! Fitting a ProbCut table to an evaluation, and testing one on positions that it has not seen.

pub mod audit;
pub mod calibrate;
pub mod files;
mod pairs;
pub mod plot;
mod regression;
mod sampling;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

pub use pairs::Pairs;

use super::self_play::SelfPlay;
use crate::search::{Depth, Heuristics};

/// The choices behind one fit of a game's table. The rest is measured.
#[derive(Clone, Debug)]
pub struct Design {
    pub heuristic_pruning: bool,
    pub pairs: Pairs,
    pub threshold: f64,
    /// The t of the static tries, by height from 1. It rises, as an error costs more and a cut saves hardly more.
    pub static_thresholds: Vec<f64>,
    /// The height of `ProbCut=single`.
    pub single_height: Depth,
    /// Rows up to this height are sampled, and those above it extrapolated.
    pub sampled_height: Depth,
    /// A default audit stays at or below this height, to be quick.
    pub audited_height: Depth,
    /// The real searches that are sampled go this much deeper than the greatest height wanted.
    pub search_surplus: Depth,
    /// Shallow scores beyond this are left out; their error is far greater, and the game is as good as decided.
    pub score_limit: i32,
    /// 2 where scores swing with who moves last, so that a row may be extrapolated only from its own parity; else 1.
    pub parity_period: Depth,
    pub endgame: Option<EndgameDesign>,
}

/// The rows of the nodes that are searched to the end of the game. Their height is the number of plies left.
#[derive(Clone, Debug)]
pub struct EndgameDesign {
    pub pairs: Pairs,
    pub sampled_plies: Depth,
    pub audited_plies: Depth,
}

impl EndgameDesign {
    fn sampled(&self) -> RangeInclusive<Depth> {
        self.pairs.nearest_height(0)..=self.sampled_plies
    }
}

pub trait Calibrated: SelfPlay {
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
            threshold: 1.6,
            static_thresholds: vec![1.7, 2.0],
            single_height: 5,
            sampled_height,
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
            threshold: 1.0,
            static_thresholds: Vec::new(),
            search_surplus: 1,
            ..Self::beside_pruning(sampled_height)
        }
    }
}
