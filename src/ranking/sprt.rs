//! The generalised sequential probability ratio test on pairs.

use std::array;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::Pentanomial;
use super::pentanomial::{NELO_PER_DEVIATION, PAIR_SCORES, moments};

/// Not far beyond this, no distribution of pair scores can be fitted.
const MAX_ELO: f64 = 100.0;
/// Stands in for a count of zero, so that every score stays possible.
const MIN_COUNT: f64 = 0.001;
const MAX_ROUNDS: usize = 100;
const CONVERGED_CHANGE: f64 = 1e-9;
const BISECTIONS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Decision {
    H0,
    H1,
    #[serde(rename = "continue")]
    Continue,
}

/// The unit of a test's hypotheses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EloModel {
    /// The lead over the spread of the results, so that a test takes as long in any game
    #[default]
    #[value(alias = "normalized")]
    Normalised,
    /// The usual Elo, which follows from the mean score
    Logistic,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
    model: EloModel,
    alpha: f64,
    beta: f64,
}

impl Sprt {
    /// In normalised Elo. `alpha` is the chance to accept H1 when H0 holds, and `beta` the reverse.
    pub fn new(elo0: f64, elo1: f64, alpha: f64, beta: f64) -> Result<Self> {
        ensure!(
            elo0.abs() <= MAX_ELO && elo1.abs() <= MAX_ELO,
            "the SPRT's bounds must lie within ±{MAX_ELO}"
        );
        ensure!(elo0 < elo1, "the SPRT's first bound, {elo0}, must be below its second, {elo1}");
        ensure!(
            alpha > 0.0 && beta > 0.0 && alpha + beta < 1.0,
            "the SPRT's error rates must be above 0, and their sum below 1"
        );
        Ok(Self { elo0, elo1, model: EloModel::Normalised, alpha, beta })
    }

    pub fn in_model(self, model: EloModel) -> Self {
        Self { model, ..self }
    }

    /// Such as `0 against 5 nElo`.
    pub fn hypotheses(&self) -> String {
        let unit = if self.model == EloModel::Logistic { "Elo" } else { "nElo" };
        format!("{} against {} {unit}", self.elo0, self.elo1)
    }

    /// The log-likelihood ratio of H1 to H0.
    pub fn llr(&self, pairs: &Pentanomial) -> Result<f64> {
        let counts = pairs.0.map(|count| (count as f64).max(MIN_COUNT));
        let total: f64 = counts.iter().sum();
        let shares = counts.map(|count| count / total);
        let fit = if self.model == EloModel::Logistic { likeliest_logistic } else { likeliest };
        let (null, alternative) = (fit(shares, self.elo0)?, fit(shares, self.elo1)?);
        Ok((0..5).map(|score| counts[score] * (alternative[score] / null[score]).ln()).sum())
    }

    /// The ratios at which H0 and H1 are accepted.
    pub fn bounds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    pub fn decide(&self, llr: f64) -> Decision {
        match self.bounds() {
            (lower, _) if llr <= lower => Decision::H0,
            (_, upper) if llr >= upper => Decision::H1,
            _ => Decision::Continue,
        }
    }
}

/// Of the distributions with this normalised Elo, the one under which `shares` is likeliest.
fn likeliest(shares: [f64; 5], nelo: f64) -> Result<[f64; 5]> {
    let mut fit = [0.2; 5];
    for _ in 0..MAX_ROUNDS {
        let (mean, deviation) = moments(fit);
        let lead = nelo / NELO_PER_DEVIATION * deviation;
        let gaps =
            PAIR_SCORES.map(|score| score - 0.5 - lead * (1.0 + ((score - mean) / deviation).powi(2)) / 2.0);
        let multiplier = multiplier(shares, gaps)?;
        let previous = fit;
        fit = array::from_fn(|score| shares[score] / (1.0 + multiplier * gaps[score]));
        if (0..5).all(|score| (fit[score] - previous[score]).abs() < CONVERGED_CHANGE) {
            break;
        }
    }
    Ok(fit)
}

/// The same for a logistic Elo, which fixes the mean alone.
fn likeliest_logistic(shares: [f64; 5], elo: f64) -> Result<[f64; 5]> {
    let gaps = PAIR_SCORES.map(|score| score - 1.0 / (1.0 + 10_f64.powf(-elo / 400.0)));
    let multiplier = multiplier(shares, gaps)?;
    Ok(array::from_fn(|score| shares[score] / (1.0 + multiplier * gaps[score])))
}

/// The Lagrange multiplier under which the gaps average zero.
fn multiplier(shares: [f64; 5], gaps: [f64; 5]) -> Result<f64> {
    let (least, most) = (gaps.into_iter().fold(0.0, f64::min), gaps.into_iter().fold(0.0, f64::max));
    ensure!(
        least < 0.0 && most > 0.0,
        "no distribution of pair scores fits the SPRT's bounds; use smaller ones"
    );
    let (mut low, mut high) = (-1.0 / most, -1.0 / least);
    for _ in 0..BISECTIONS {
        let middle = (low + high) / 2.0;
        let average: f64 =
            shares.iter().zip(gaps).map(|(share, gap)| share * gap / (1.0 + middle * gap)).sum();
        *if average > 0.0 { &mut low } else { &mut high } = middle;
    }
    Ok((low + high) / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn impossible_settings_are_refused() {
        for (nelo0, nelo1, alpha, beta) in [
            (5.0, 0.0, 0.05, 0.05),
            (0.0, 400.0, 0.05, 0.05),
            (f64::NAN, 5.0, 0.05, 0.05),
            (0.0, 5.0, 0.5, 0.5),
            (0.0, 5.0, 0.0, 0.05),
        ] {
            assert!(Sprt::new(nelo0, nelo1, alpha, beta).is_err());
        }
        assert!(likeliest([0.2; 5], 1000.0).is_err());
    }

    #[test]
    fn a_logistic_test_of_many_pairs_has_the_ratio_of_two_normal_distributions() {
        let pairs = Pentanomial([177, 1629, 3083, 1780, 221]);
        let llr = Sprt::new(0.0, 5.0, 0.05, 0.05).unwrap().in_model(EloModel::Logistic).llr(&pairs).unwrap();
        let ((mean, deviation), greater) = (moments(pairs.0.map(|count| count as f64)), 0.507_195);
        let expected = 6890.0 * (greater - 0.5) * (2.0 * mean - 0.5 - greater) / (2.0 * deviation.powi(2));
        assert!((llr - expected).abs() < 0.03, "{llr} {expected}");
    }

    #[test]
    fn the_widest_bounds_give_a_finite_ratio_on_every_lopsided_match() {
        let sprt = Sprt::new(-MAX_ELO, MAX_ELO, 0.05, 0.05).unwrap();
        for pattern in 0..4_usize.pow(5) {
            let counts = array::from_fn(|score| [0, 1, 40, 1_000_000][pattern >> (2 * score) & 3]);
            assert!(sprt.llr(&Pentanomial(counts)).is_ok_and(f64::is_finite), "{counts:?}");
        }
    }
}
