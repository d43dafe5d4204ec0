//! The generalised sequential probability ratio test on pairs, with hypotheses in normalised Elo.

use std::array;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::Pentanomial;
use super::pentanomial::{NELO_PER_DEVIATION, PAIR_SCORES, moments};

/// Not far beyond this, no distribution of pair scores can be fitted.
const MAX_NELO: f64 = 100.0;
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sprt {
    nelo0: f64,
    nelo1: f64,
    alpha: f64,
    beta: f64,
}

impl Sprt {
    /// `alpha` is the chance to accept H1 when H0 holds, and `beta` the reverse.
    pub fn new(nelo0: f64, nelo1: f64, alpha: f64, beta: f64) -> Result<Self> {
        ensure!(
            nelo0.abs() <= MAX_NELO && nelo1.abs() <= MAX_NELO,
            "the SPRT's bounds must lie within ±{MAX_NELO} nElo"
        );
        ensure!(nelo0 < nelo1, "the SPRT's first bound, {nelo0}, must be below its second, {nelo1}");
        ensure!(
            alpha > 0.0 && beta > 0.0 && alpha + beta < 1.0,
            "the SPRT's error rates must be above 0, and their sum below 1"
        );
        Ok(Self { nelo0, nelo1, alpha, beta })
    }

    /// The log-likelihood ratio of H1 to H0.
    pub fn llr(&self, pairs: &Pentanomial) -> Result<f64> {
        let counts = pairs.0.map(|count| (count as f64).max(MIN_COUNT));
        let total: f64 = counts.iter().sum();
        let shares = counts.map(|count| count / total);
        let (null, alternative) = (likeliest(shares, self.nelo0)?, likeliest(shares, self.nelo1)?);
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
    fn the_widest_bounds_give_a_finite_ratio_on_every_lopsided_match() {
        let sprt = Sprt::new(-MAX_NELO, MAX_NELO, 0.05, 0.05).unwrap();
        for pattern in 0..4_usize.pow(5) {
            let counts = array::from_fn(|score| [0, 1, 40, 1_000_000][pattern >> (2 * score) & 3]);
            assert!(sprt.llr(&Pentanomial(counts)).is_ok_and(f64::is_finite), "{counts:?}");
        }
    }
}
