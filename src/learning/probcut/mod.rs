//! Fitting a ProbCut table to an evaluation, and testing one on positions that it has not seen.

pub mod audit;
pub mod calibrate;
mod pairs;
pub mod plot;
mod regression;
mod sampling;
#[cfg(test)]
mod tests;

pub use pairs::Pairs;

use super::self_play::SelfPlay;
use crate::games::chess::Chess;
use crate::search::Depth;

/// The choices behind one fit of a game's table. The rest is measured.
#[derive(Clone, Debug)]
pub struct Design {
    pub pairs: Pairs,
    pub threshold: f64,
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
}

pub trait Calibrated: SelfPlay {
    fn design(heuristic_pruning: bool) -> Design;
}

impl Calibrated for Chess {
    fn design(heuristic_pruning: bool) -> Design {
        if heuristic_pruning {
            Design {
                pairs: Pairs::by_rule(5..=32, |height| match height {
                    ..=7 => vec![height - 4],
                    _ => vec![height / 2 - 2, height - 4],
                }),
                threshold: 2.0,
                single_height: 8,
                sampled_height: 10,
                audited_height: 8,
                search_surplus: 2,
                score_limit: 1000,
            }
        } else {
            Design {
                pairs: Pairs::by_rule(1..=32, |height| match height {
                    ..=3 => vec![0],
                    _ => vec![(height - 4) / 2, height / 2],
                }),
                threshold: 1.0,
                single_height: 4,
                sampled_height: 6,
                audited_height: 4,
                search_surplus: 1,
                score_limit: 1000,
            }
        }
    }
}
