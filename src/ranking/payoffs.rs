//! Payoff matrices, given or estimated from games.

use anyhow::Result;
use nalgebra::DMatrix;

use super::samples::mean_payoff;
use super::{Ratings, Samples};

/// Cell (i, j) is what i earns against j.
pub type Payoffs = DMatrix<f64>;

#[derive(Clone, Debug, PartialEq)]
pub struct PayoffTable {
    pub names: Vec<String>,
    pub payoffs: Payoffs,
}

/// What the two sides earn together, if that is the same in all of these `[mine, theirs]` meetings.
pub fn constant_sum(meetings: &[[f64; 2]]) -> Option<f64> {
    const ROUNDING: f64 = 1e-9;
    let tolerance =
        ROUNDING * meetings.as_flattened().iter().fold(0.0, |most, payoff| payoff.abs().max(most));
    let [mine, theirs] = meetings.first()?;
    // To twelve digits, so that 0.1 + 0.7 is the 0.8 that a person would write.
    let sum: f64 = format!("{:.11e}", mine + theirs).parse().ok()?;
    let sum = if sum.abs() <= tolerance { 0.0 } else { sum };
    meetings.iter().all(|[mine, theirs]| (mine + theirs - sum).abs() <= tolerance).then_some(sum)
}

/// Mean scores less a half. Players who never met get what Elo predicts through their common opponents,
/// and count as even if no chain of games links them.
pub fn point_estimate(samples: &Samples) -> Result<Payoffs> {
    /// Keeps the prediction finite after a perfect score.
    const VIRTUAL_DRAWS: f64 = 1.0;
    /// Coarser than the fit's own error, so that equal ratings predict an exact tie.
    const STEPS_PER_POINT: f64 = 1e6;
    let mut payoffs = Payoffs::zeros(samples.players, samples.players);
    // Not a plain negation, which would make a negative zero of an even score.
    let mut set = |[a, b]: [usize; 2], payoff: f64| {
        (payoffs[(a, b)], payoffs[(b, a)]) = (0.0 + payoff, 0.0 - payoff);
    };
    for (players, quarters) in samples.pairings() {
        set(players, mean_payoff(quarters));
    }
    let unmet = samples.unmet();
    if !unmet.is_empty() {
        let ratings = Ratings::fit(samples, None, VIRTUAL_DRAWS)?;
        for players in unmet {
            let payoff = ratings.expected_score(players).map_or(0.0, |score| score - 0.5);
            set(players, (payoff * STEPS_PER_POINT).round() / STEPS_PER_POINT);
        }
    }
    Ok(payoffs)
}
