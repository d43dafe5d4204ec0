//! What the position model sees of a node: a few small numbers that the search or the game has at hand.

use crate::search::alphabeta::Search;
use crate::search::alphabeta::node::Node;
use crate::search::{Heuristics, Searchable};

/// A game has at most so many features of its own.
pub const MAX_GAME_FEATURES: usize = 16;
const SEARCH_FEATURES: [&str; 8] =
    ["constant", "ahead", "behind", "risen", "fallen", "correction", "improving", "surprise"];
pub const MAX_FEATURES: usize = SEARCH_FEATURES.len() + MAX_GAME_FEATURES;
/// A score is told apart from zero from this fraction of a three-to-one lead.
const STEPS_PER_LEAD: i32 = 16;

/// In the order of the game's names for them, and zero beyond those.
pub type GameFeatures = [i16; MAX_GAME_FEATURES];
/// In the order of [`feature_names`].
pub type Features = [i16; MAX_FEATURES];

pub fn feature_names<G: Searchable>() -> Vec<&'static str> {
    [&SEARCH_FEATURES, G::Heuristics::FEATURES].concat()
}

#[inline(always)]
pub fn game_features<const N: usize>(values: [u32; N]) -> GameFeatures {
    const { assert!(N <= MAX_GAME_FEATURES) };
    std::array::from_fn(|index| values.get(index).map_or(0, |&value| value as i16))
}

/// About 8 · log₂(1 + `value` / `unit`), and 0 below zero. Errors grow as a power of such sizes, and the model
/// is linear in their logarithm.
#[inline(always)]
pub fn magnitude(value: i32, unit: i32) -> u32 {
    // A float's bits are its logarithm, with straight lines between the powers of two.
    ((1.0 + value.max(0) as f32 / unit as f32).to_bits() - 1_f32.to_bits()) >> (f32::MANTISSA_DIGITS - 4)
}

impl<G: Searchable> Search<'_, G> {
    /// Inlined, so that the features which a game lacks cost nothing to weigh.
    #[inline(always)]
    pub(super) fn features(&self, node: &Node<G::Move>) -> Features {
        let size = |score: i32| magnitude(score, self.tuning().three_to_one_lead / STEPS_PER_LEAD) as i16;
        let evaluation = node.evaluation.0;
        let before_last_move = self.ply.checked_sub(1).and_then(|ply| self.evaluations[ply]);
        let swing = before_last_move.map_or(0, |opponents| evaluation + opponents.0);
        let mut features = [0; MAX_FEATURES];
        let (of_search, of_game) = features.split_at_mut(SEARCH_FEATURES.len());
        of_search.copy_from_slice(&[
            1,
            size(evaluation),
            size(-evaluation),
            size(swing),
            size(-swing),
            size((node.evaluation - node.raw_evaluation).abs()),
            node.is_improving.into(),
            node.would_surprise().into(),
        ]);
        of_game.copy_from_slice(&self.worker.heuristics.features(
            &self.game,
            &self.worker.evaluator,
            self.ply,
        ));
        features
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_magnitude_rises_by_eight_with_each_doubling() {
        assert_eq!([-50, 0, 5, 10, 30, 70].map(|value| magnitude(value, 10)), [0, 0, 4, 8, 16, 24]);
    }
}
