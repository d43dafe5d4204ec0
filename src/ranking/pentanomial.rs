//! A match's pairs counted by score, and the Elo figures that follow.

use std::f64::consts::LN_10;
use std::fmt;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal};

use super::Z_95;

pub const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Normalised Elo for a mean score that lies one deviation of a pair's score above a half.
pub const NELO_PER_DEVIATION: f64 = 800.0 / LN_10 / std::f64::consts::SQRT_2;

/// How many pairs scored 0, 1/4, 1/2, 3/4 and 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pentanomial(pub [u64; 5]);

/// Margins are half the width of the 95% interval. A figure without a finite value is `None`, and
/// `caveat` says why.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Summary {
    pub pairs: u64,
    pub score: f64,
    pub elo: Option<f64>,
    pub elo_margin: Option<f64>,
    pub nelo: Option<f64>,
    pub nelo_margin: Option<f64>,
    /// The likelihood of superiority, from 0 to 1.
    pub los: Option<f64>,
    pub caveat: Option<&'static str>,
}

/// The mean and the standard deviation of a pair's score, given a weight for each score.
pub fn moments(weights: [f64; 5]) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let average = |value: &dyn Fn(f64) -> f64| {
        weights.iter().zip(PAIR_SCORES).map(|(weight, score)| weight * value(score)).sum::<f64>() / total
    };
    let mean = average(&|score| score);
    (mean, average(&|score| (score - mean).powi(2)).sqrt())
}

fn elo(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}

impl Pentanomial {
    pub fn of(quarters: &[u8]) -> Self {
        let mut counts = [0; 5];
        quarters.iter().for_each(|&score| counts[usize::from(score)] += 1);
        Self(counts)
    }

    /// From the opponent's side.
    pub fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    /// `None` before the first pair.
    pub fn summary(&self) -> Option<Summary> {
        const RELIABLE_PAIRS: u64 = 30;
        let pairs = Some(self.0.iter().sum::<u64>()).filter(|&pairs| pairs > 0)?;
        let (score, deviation) = moments(self.0.map(|count| count as f64));
        let deviation = Some(deviation).filter(|&deviation| deviation > 0.0);
        let standard_error = deviation.map(|deviation| deviation / (pairs as f64).sqrt());
        let elo_margin = standard_error
            .and_then(|error| Some((elo(score + Z_95 * error)? - elo(score - Z_95 * error)?) / 2.0));
        let caveat = match score {
            1.0 => Some("every game was won, so the difference has no finite estimate"),
            0.0 => Some("every game was lost, so the difference has no finite estimate"),
            _ if deviation.is_none() => Some("every pair scored the same, so there is no interval"),
            _ if elo_margin.is_none() => Some("too few pairs to bound the Elo difference"),
            _ if pairs < RELIABLE_PAIRS => Some("few pairs, so the intervals are unreliable"),
            _ => None,
        };
        Some(Summary {
            pairs,
            score,
            elo: elo(score),
            elo_margin,
            nelo: deviation.map(|deviation| (score - 0.5) / deviation * NELO_PER_DEVIATION),
            nelo_margin: deviation.map(|_| Z_95 / (pairs as f64).sqrt() * NELO_PER_DEVIATION),
            los: standard_error.map(|error| Normal::standard().cdf((score - 0.5) / error)),
            caveat,
        })
    }
}

impl fmt::Display for Pentanomial {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Pairs with 0, 1/2, 1, 3/2 and 2 points: {:?}", self.0)?;
        self.summary().map_or(Ok(()), |summary| write!(out, "\n{summary}"))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let figure = |name: &str, value: Option<f64>, margin: Option<f64>| {
            let margin = margin.map(|margin| format!(" ± {margin:.1}")).unwrap_or_default();
            value.map(|value| format!("{name} {value:+.1}{margin}"))
        };
        let figures = [
            figure("Elo", self.elo, self.elo_margin)
                .or_else(|| Some(format!("score {}%", 100.0 * self.score))),
            figure("nElo", self.nelo, self.nelo_margin),
            self.los.map(|los| format!("LOS {:.1}%", 100.0 * los)),
        ];
        formatter.write_str(&figures.into_iter().flatten().collect::<Vec<_>>().join(", "))?;
        self.caveat.map_or(Ok(()), |caveat| write!(formatter, " ({caveat})"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_without_finite_figures_says_why() {
        assert!(Pentanomial::default().summary().is_none());
        for (counts, start, cause) in [
            ([0, 0, 0, 0, 9], "score 100% (", "every game was won"),
            ([9, 0, 0, 0, 0], "score 0% (", "every game was lost"),
            ([0, 0, 50, 0, 0], "Elo +0.0 (", "every pair scored the same"),
            ([0, 0, 0, 1, 2], "Elo +416.6, nElo", "too few pairs"),
            ([0, 2, 3, 2, 0], "Elo +0.0 ± ", "unreliable"),
            ([177, 1629, 3083, 1780, 221], "Elo +6.0 ± 3.5, nElo +10.0 ± 5.8", "LOS 100.0%"),
        ] {
            let text = Pentanomial(counts).summary().unwrap().to_string();
            assert!(text.starts_with(start) && text.contains(cause), "{text}");
        }
    }
}
