//! Tests that span the methods, and the simulated leagues that they share.

mod awkward;
mod properties;
mod reference;
mod simulation;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{GameResult, PayoffTable, Payoffs, Results, Rigour, Settings};

pub const RIGOUR: Rigour = Rigour { error: 0.05, margin: 0.0 };

pub fn settings() -> Settings {
    Settings {
        rigour: RIGOUR,
        anchor: None,
        anchor_elo: 0.0,
        prior: 0.0,
        trueskill: true,
        log_odds: false,
        alphas: vec![1.0, 100.0],
        population: 50,
    }
}

pub fn matrix<const N: usize>(rows: [[f64; N]; N]) -> Payoffs {
    Payoffs::from_fn(N, N, |row, column| rows[row][column])
}

/// Players whose payoffs follow from one strength each.
pub fn ladder(strengths: &[f64]) -> Payoffs {
    let payoff = |a: usize, b: usize| ((strengths[a] - strengths[b]) / 2.0).tanh() / 2.0;
    Payoffs::from_fn(strengths.len(), strengths.len(), payoff)
}

pub fn without_games(players: usize) -> Results {
    Results { names: (0..players).map(|player| format!("p{player}")).collect(), games: Vec::new() }
}

pub fn table(payoffs: &Payoffs) -> PayoffTable {
    PayoffTable { names: without_games(payoffs.nrows()).names, payoffs: payoffs.clone() }
}

/// Adds a pair in which the first player scores `quarters`.
pub fn add_pair(results: &mut Results, [a, b]: [usize; 2], quarters: usize) {
    let (pair, first) = (Some(results.games.len() as u64), quarters.min(2) as f64 / 2.0);
    let second = quarters as f64 / 2.0 - first;
    for (players, score) in [([a, b], first), ([b, a], 1.0 - second)] {
        results.games.push(GameResult { players, score, pair, fingerprint: None });
    }
}

/// A pair's score in quarters, whose mean payoff is `payoff`.
pub fn random_quarters(payoff: f64, rng: &mut ChaCha8Rng) -> usize {
    (0..4).filter(|_| rng.random_bool(0.5 + payoff)).count()
}

pub fn play(results: &mut Results, truth: &Payoffs, [a, b]: [usize; 2], pairs: u64, rng: &mut ChaCha8Rng) {
    (0..pairs).for_each(|_| add_pair(results, [a, b], random_quarters(truth[(a, b)], rng)));
}
