//! An interval for every payoff, all of which hold together however often one looks.

use std::collections::HashMap;

use super::{Payoffs, Pentanomial, Samples, betting};

/// What a verdict on games promises.
#[derive(Clone, Copy, Debug)]
pub struct Rigour {
    /// The chance that any verdict is wrong.
    pub error: f64,
    /// A difference that is certainly smaller than this many Elo counts as a tie.
    pub margin: f64,
}

#[derive(Clone, Debug)]
pub struct Bounds {
    pub lower: Payoffs,
    pub upper: Payoffs,
    /// The lower bounds of players who are stronger by the margin, if there is one.
    with_margin: Option<Payoffs>,
}

impl Bounds {
    pub fn between(lower: Payoffs, upper: Payoffs) -> Self {
        Self { lower, upper, with_margin: None }
    }

    pub fn exact(payoffs: &Payoffs) -> Self {
        Self::between(payoffs.clone(), payoffs.clone())
    }

    /// The error is shared out over both ends of every pairing's interval.
    pub fn measured(samples: &Samples, Rigour { error, margin }: Rigour) -> Self {
        let players = samples.players;
        let error = error / (players * players.saturating_sub(1)) as f64;
        let mut lower = Payoffs::from_fn(players, players, |a, b| if a == b { 0.0 } else { -0.5 });
        // In a large league, most pairings have the same few scores.
        let mut known = HashMap::new();
        for ([a, b], quarters) in samples.pairings() {
            let scores = Pentanomial::of(quarters);
            for (entry, scores) in [((a, b), scores), ((b, a), scores.reversed())] {
                lower[entry] =
                    *known.entry(scores.0).or_insert_with(|| betting::lower_bound(scores, error)) - 0.5;
            }
        }
        let upper = Payoffs::from_fn(players, players, |a, b| 0.0 - lower[(b, a)]);
        Self::between(lower, upper).with_margin(margin)
    }

    /// For payoffs that are mean scores less a half.
    pub fn with_margin(self, elo: f64) -> Self {
        let odds = 10_f64.powf(elo / 400.0);
        let raised = |payoff: f64| odds * (0.5 + payoff) / (odds * (0.5 + payoff) + 0.5 - payoff) - 0.5;
        Self { with_margin: (elo > 0.0).then(|| self.lower.map(raised)), ..self }
    }

    pub fn has_margin(&self) -> bool {
        self.with_margin.is_some()
    }

    pub fn players(&self) -> usize {
        self.lower.nrows()
    }

    pub fn width(&self, [a, b]: [usize; 2]) -> f64 {
        self.upper[(a, b)] - self.lower[(a, b)]
    }

    /// Whether `a` certainly earns as much as `b` does against `opponent`, but for the margin.
    pub fn is_certainly_as_good(&self, a: usize, b: usize, opponent: usize) -> bool {
        a == b || self.with_margin.as_ref().unwrap_or(&self.lower)[(a, opponent)] >= self.upper[(b, opponent)]
    }

    /// Whether `a` may earn as much as `b` does against `opponent`. The margin gives no benefit of the doubt, or a
    /// difference of just that size would never be decided.
    pub fn is_possibly_as_good(&self, a: usize, b: usize, opponent: usize) -> bool {
        self.upper[(a, opponent)] >= self.lower[(b, opponent)] || self.is_certainly_as_good(a, b, opponent)
    }
}
