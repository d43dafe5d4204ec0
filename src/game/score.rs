//! Scores: estimates and margins in the middle of the range, decided games at its ends.

use std::ops::{Add, Neg, Sub};

/// Plies from the root of a search.
pub type Ply = usize;

/// No line is searched further than this.
pub const MAX_PLY: Ply = 240;

/// How a finished game ended, for the side that would move next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Loss,
    /// The game ran its course with this margin; zero is a draw.
    Margin(Score),
}

impl Outcome {
    pub const DRAW: Self = Self::Margin(Score::DRAW);

    pub fn score(self, ply: Ply) -> Score {
        match self {
            Self::Loss => Score::mated_in(ply),
            Self::Margin(margin) => margin,
        }
    }
}

/// The worth of a position to the side to move, in the evaluation's own units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub i32);

impl Score {
    pub const DRAW: Self = Self(0);
    pub const INFINITE: Self = Self(32_001);
    const MATE: i32 = 32_000;
    /// A win that is certain but whose length is unknown, as a tablebase gives.
    const PROVEN: i32 = 31_000;
    const MAX_ESTIMATE: i32 = 30_000;

    /// An undecided score, however large `value` is.
    pub fn estimate(value: i32) -> Self {
        Self(value.clamp(-Self::MAX_ESTIMATE, Self::MAX_ESTIMATE))
    }

    pub const fn mate_in(plies: Ply) -> Self {
        Self(Self::MATE - plies as i32)
    }

    pub const fn mated_in(plies: Ply) -> Self {
        Self(plies as i32 - Self::MATE)
    }

    pub const fn proven_win_at(ply: Ply) -> Self {
        Self(Self::PROVEN - ply as i32)
    }

    pub const fn is_win(self) -> bool {
        self.0 > Self::MAX_ESTIMATE
    }

    pub const fn is_loss(self) -> bool {
        self.0 < -Self::MAX_ESTIMATE
    }

    pub const fn is_decided(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// Plies to the end of the game, whoever is mated.
    pub fn mate_distance(self) -> Option<Ply> {
        let size = self.0.abs();
        (size > Self::PROVEN && size <= Self::MATE).then(|| (Self::MATE - size) as Ply)
    }

    /// Moves to the mate, negative when the mover is the one mated.
    pub fn mate_in_moves(self) -> Option<i32> {
        self.mate_distance().map(|plies| plies.div_ceil(2) as i32 * self.0.signum())
    }

    /// Counts a decided score's distance from the node at `ply` instead of from the root.
    pub fn seen_from_node(self, ply: Ply) -> Self {
        if self.is_decided() { self + self.0.signum() * ply as i32 } else { self }
    }

    /// Undoes [`Self::seen_from_node`].
    pub fn seen_from_root(self, ply: Ply) -> Self {
        if self.is_decided() { self - self.0.signum() * ply as i32 } else { self }
    }
}

impl Neg for Score {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

impl Sub for Score {
    type Output = i32;
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_are_told_from_margins_and_proofs() {
        assert_eq!(Score::mate_in(5).mate_in_moves(), Some(3));
        assert_eq!(Score::mated_in(4).mate_in_moves(), Some(-2));
        assert_eq!(Score::mated_in(0).mate_in_moves(), Some(0));
        assert_eq!(Score::proven_win_at(3).mate_in_moves(), None);
        assert!(Score::proven_win_at(MAX_PLY).is_win());
        assert!(!Score::estimate(i32::MAX).is_decided());
    }

    #[test]
    fn a_stored_mate_keeps_its_distance_from_the_node() {
        assert_eq!(Score::mate_in(7).seen_from_node(4).seen_from_root(2), Score::mate_in(5));
        assert_eq!(Score::mated_in(6).seen_from_node(4).seen_from_root(8), Score::mated_in(10));
        assert_eq!(Score(64).seen_from_node(9), Score(64));
    }
}
