//! Alpha-beta windows, and what a score found inside one means.

use std::ops::Neg;

use crate::game::Score;

/// Only scores strictly between `alpha` and `beta` are wanted exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const FULL: Self = Self { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// The null window that asks whether the value exceeds `alpha`.
    pub fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// The null window that asks whether the value reaches `beta`.
    pub fn reaching(beta: Score) -> Self {
        Self { alpha: beta - 1, beta }
    }

    /// What a search with this window has shown by returning `score`.
    pub fn bound_of(self, score: Score) -> Bound {
        if score >= self.beta {
            Bound::Lower
        } else if score <= self.alpha {
            Bound::Upper
        } else {
            Bound::Exact
        }
    }

    /// Whether knowing `score` as `bound` makes a search with this window needless.
    pub fn is_answered_by(self, score: Score, bound: Bound) -> bool {
        bound == Bound::Exact || bound == self.bound_of(score)
    }
}

impl Neg for Window {
    type Output = Self;
    /// The same window from the opponent's side.
    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// How a score relates to the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

impl Bound {
    /// Whether a value with this bound at `score` is certain to lie nearer to `score` than to `guess`.
    pub fn improves_on(self, score: Score, guess: Score) -> bool {
        self != if score > guess { Self::Upper } else { Self::Lower }
    }
}
