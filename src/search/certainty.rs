//! How sure a score is.

use std::fmt;

/// In rising order. Only a game with a known last ply gets beyond an estimate.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub enum Certainty {
    /// The evaluation's word at the horizon.
    #[default]
    Estimate,
    /// Searched to the end of the game with cuts. The outcome is right in at least this many of a hundred close games.
    Probable(u8),
    /// Whether it is a win, a draw or a loss is proven; the margin is not.
    Outcome,
    Exact,
}

/// Each percentage with a t that `audit --empties` has found to keep it. A result rests on many cuts, so each of
/// them must be far surer than the whole.
const THRESHOLDS: [(u8, f64); 4] = [(84, 2.0), (93, 3.0), (98, 4.2), (99, 5.4)];

impl Certainty {
    /// The steps by which an endgame widens.
    pub const STEPS: [Self; 6] = [
        Self::Probable(THRESHOLDS[0].0),
        Self::Probable(THRESHOLDS[1].0),
        Self::Probable(THRESHOLDS[2].0),
        Self::Probable(THRESHOLDS[3].0),
        Self::Outcome,
        Self::Exact,
    ];

    /// ProbCut's t in an endgame of this certainty.
    pub fn threshold(self) -> Option<f64> {
        let (_, threshold) = THRESHOLDS.into_iter().find(|&(percent, _)| self == Self::Probable(percent))?;
        Some(threshold)
    }
}

impl fmt::Display for Certainty {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Estimate => write!(out, "estimate"),
            Self::Probable(percent) => write!(out, "{percent}%"),
            Self::Outcome => write!(out, "win/loss"),
            Self::Exact => write!(out, "exact"),
        }
    }
}
