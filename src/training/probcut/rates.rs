//! What an audit counts, and the rates that follow from it.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::regression::interval;
use crate::search::Depth;

/// A part of the trials whose tails lie surely outside these multiples of the promise is pointed out.
pub const PART_TOLERANCE: RangeInclusive<f64> = 0.5..=1.5;

/// One test of the promise.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub stage: usize,
    pub height: Depth,
    /// The position model's factor exp(u·x).
    pub risk: f64,
    /// 1 − Φ(t).
    pub promised: f64,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    RightCut,
    WrongCut,
    /// Where a residual lay, beside the band of ±t·σ.
    Above,
    Within,
    Below,
}

impl Trial {
    pub fn is_cut(&self) -> bool {
        matches!(self.outcome, Outcome::RightCut | Outcome::WrongCut)
    }
}

/// What was found, beside what was promised. The intervals are 95% ones.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rates {
    pub cuts: u64,
    pub wrong_cuts: u64,
    pub wrong_rate: f64,
    pub wrong_rate_interval: [f64; 2],
    /// The mean 1 − Φ(t) of the cuts.
    pub promised_rate: f64,
    pub residuals: u64,
    pub upper_tail: f64,
    pub upper_tail_interval: [f64; 2],
    pub lower_tail: f64,
    pub lower_tail_interval: [f64; 2],
    /// The mean 1 − Φ(t) of the residuals.
    pub promised_tail: f64,
}

impl Rates {
    pub fn of(trials: &[Trial]) -> Self {
        let count = |outcome| trials.iter().filter(|trial| trial.outcome == outcome).count() as u64;
        let promised =
            |is_cut| trials.iter().filter(|it| it.is_cut() == is_cut).fold(0.0, |sum, it| sum + it.promised);
        let (wrong_cuts, above, below) =
            (count(Outcome::WrongCut), count(Outcome::Above), count(Outcome::Below));
        let (cuts, residuals) =
            (wrong_cuts + count(Outcome::RightCut), above + below + count(Outcome::Within));
        let share = |part: f64, whole: u64| part / whole.max(1) as f64;
        Self {
            cuts,
            wrong_cuts,
            wrong_rate: share(wrong_cuts as f64, cuts),
            wrong_rate_interval: interval(wrong_cuts, cuts),
            promised_rate: share(promised(true), cuts),
            residuals,
            upper_tail: share(above as f64, residuals),
            upper_tail_interval: interval(above, residuals),
            lower_tail: share(below as f64, residuals),
            lower_tail_interval: interval(below, residuals),
            promised_tail: share(promised(false), residuals),
        }
    }

    /// Whether chance cannot explain how far a tail is from the promise.
    pub fn is_astray(&self) -> bool {
        let [least, most] = [PART_TOLERANCE.start(), PART_TOLERANCE.end()].map(|it| it * self.promised_tail);
        let is_outside = |[low, high]: [f64; 2]| high < least || low > most;
        self.residuals > 0 && (is_outside(self.upper_tail_interval) || is_outside(self.lower_tail_interval))
    }
}
