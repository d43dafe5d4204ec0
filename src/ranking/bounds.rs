//! An interval for every payoff, all of which hold together however often one looks.

use super::samples::{mean_payoff, squared_error};
use super::{FIRST_UPDATE, Payoffs, Samples};

#[derive(Clone, Debug)]
pub struct Bounds {
    pub lower: Payoffs,
    pub upper: Payoffs,
}

impl Bounds {
    pub fn exact(payoffs: &Payoffs) -> Self {
        Self { lower: payoffs.clone(), upper: payoffs.clone() }
    }

    /// Empirical Bernstein intervals. `error` is shared out over the pairings and over each one's updates.
    pub fn measured(samples: &Samples, error: f64) -> Self {
        let players = samples.players;
        let pairings = (players * players.saturating_sub(1) / 2) as f64;
        let mut upper = Payoffs::from_fn(players, players, |a, b| if a == b { 0.0 } else { 0.5 });
        for ([a, b], quarters) in samples.pairings() {
            let Some(doublings) = (quarters.len() / FIRST_UPDATE).checked_ilog2() else { continue };
            let quarters = &quarters[..FIRST_UPDATE << doublings];
            let (count, update) = (quarters.len() as f64, f64::from(doublings + 1));
            let payoff = mean_payoff(quarters);
            let variance = squared_error(quarters, payoff + 0.5) / (count - 1.0);
            let surprise = (4.0 * pairings * update * (update + 1.0) / error).ln();
            let reach = (2.0 * variance * surprise / count).sqrt() + 7.0 * surprise / (3.0 * (count - 1.0));
            upper[(a, b)] = (reach + payoff).min(0.5);
            upper[(b, a)] = (reach - payoff).min(0.5);
        }
        Self { lower: Payoffs::from_fn(players, players, |a, b| 0.0 - upper[(b, a)]), upper }
    }

    pub fn players(&self) -> usize {
        self.lower.nrows()
    }

    pub fn width(&self, [a, b]: [usize; 2]) -> f64 {
        self.upper[(a, b)] - self.lower[(a, b)]
    }

    /// Whether `a` certainly earns as much as `b` does against `opponent`.
    pub fn is_certainly_as_good(&self, a: usize, b: usize, opponent: usize) -> bool {
        a == b || self.lower[(a, opponent)] >= self.upper[(b, opponent)]
    }

    /// Whether `a` may earn as much as `b` does against `opponent`.
    pub fn is_possibly_as_good(&self, a: usize, b: usize, opponent: usize) -> bool {
        self.upper[(a, opponent)] >= self.lower[(b, opponent)]
    }
}
