//! What `set depth` means for the endgame.

use crate::search::{Certainty, Depth, Limits};

pub const USUAL_DEPTH: Depth = 14;
/// No game has more moves, so this depth is exact.
pub const MAX_LEVEL: Depth = 60;
/// Each certainty, and how many more empty squares it allows than an exact solve.
const REACH: [(Certainty, Depth); 4] = [
    (Certainty::Exact, 0),
    (Certainty::Outcome, 2),
    (Certainty::Probable(98), 4),
    (Certainty::Probable(84), 6),
];

pub fn limits(depth: Depth, empties: u32) -> Limits {
    let exact_empties = (2 * depth).min(depth / 2 + 12).max(depth);
    let solve = REACH.into_iter().find(|(_, further)| empties as Depth <= exact_empties + further);
    Limits { solve: solve.map(|(certainty, _)| certainty), ..Limits::depth(depth) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_documented_table_holds() {
        for (depth, exact) in [(1, 2), (4, 8), (8, 16), (14, 19), (20, 22), (24, 24), (30, 30)] {
            let at = |empties| limits(depth, empties).solve;
            assert_eq!((at(exact), at(exact + 1)), (Some(Certainty::Exact), Some(Certainty::Outcome)));
            assert_eq!((at(exact + 6), at(exact + 7)), (Some(Certainty::STEPS[0]), None));
            assert!(Certainty::STEPS.contains(&at(exact + 4).unwrap()));
        }
        assert_eq!(limits(MAX_LEVEL, 60).solve, Some(Certainty::Exact));
    }
}
