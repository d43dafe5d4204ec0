//! Training the chess net.

mod gradient;
mod samples;
mod sampling;
#[cfg(test)]
mod tests;
pub mod wdl_fit;

use rand_chacha::ChaCha8Rng;

use self::gradient::{Pass, expected_points};
use self::samples::Sample;
use self::wdl_fit::{Outcomes, fallback};
use crate::engine::weights::WeightsError;
use crate::game::Score;
use crate::games::chess::Chess;
use crate::games::chess::nnue::{BLOCK, FloatNetwork, MAX_HIDDEN, Network, WEIGHT_LIMIT};
use crate::training::records::Labelled;
use crate::training::train::{Dataset, Recipe, Trained, random_weight};

/// The share of the next position's blended score in a position's own. Later searches saw further, and unlike the
/// result they differ from move to move, so a net cannot learn them by recognising the game.
const CARRY: f32 = 0.8;
const INITIAL_WEIGHT_RANGE: f32 = 0.06;
const INITIAL_HIDDEN_BIAS: f32 = 0.15;

impl Trained for Chess {
    type Sample = Sample;
    type Weights = FloatNetwork;

    const RECIPE: Recipe =
        Recipe { hidden: 128, epochs: 12, learning_rate: 0.004, weight_decay: 0.2, result_weight: 0.2 };
    const PARTS: usize = 8;
    const PART_SIZE: usize = 1024;
    const WEIGHT_LIMIT: f32 = WEIGHT_LIMIT;
    const EPSILON: f32 = 1e-8;

    fn check_width(hidden: usize) -> Result<(), String> {
        let fits = (BLOCK..=MAX_HIDDEN).contains(&hidden) && hidden.is_multiple_of(BLOCK);
        if fits { Ok(()) } else { Err(format!("expected a multiple of {BLOCK} up to {MAX_HIDDEN}")) }
    }

    /// Only where a static evaluation could be expected to match the search's score.
    fn sample(position: &Labelled<Self>, _recipe: &Recipe) -> Option<Sample> {
        let is_quiet = !position.game.in_check() && position.mv.is_quiet() && !position.score.is_decided();
        is_quiet
            .then(|| Sample::new(position.game, position.blended(CARRY, expected_points), position.result))
    }

    fn initial_weights(recipe: &Recipe, rng: &mut ChaCha8Rng) -> FloatNetwork {
        let mut network = FloatNetwork::zeroed(recipe.hidden);
        network.values.fill_with(|| random_weight(INITIAL_WEIGHT_RANGE, rng));
        network.row_mut(FloatNetwork::BIAS_ROW).fill(INITIAL_HIDDEN_BIAS);
        network
    }

    fn import(file: &[u8]) -> Result<(FloatNetwork, usize), WeightsError> {
        Network::from_bytes(file).map(|network| (network.to_float(), network.hidden()))
    }

    fn widened(narrow: FloatNetwork, recipe: &Recipe, rng: &mut ChaCha8Rng) -> FloatNetwork {
        let mut wide = Self::initial_weights(recipe, rng);
        wide.values[FloatNetwork::output_row(0, 0) * recipe.hidden..].fill(0.0);
        for row in 0..FloatNetwork::ROWS {
            wide.row_mut(row)[..narrow.hidden].copy_from_slice(narrow.row(row));
        }
        let biases = wide.output_bias_index(0);
        wide.values[biases..].copy_from_slice(&narrow.values[narrow.output_bias_index(0)..]);
        wide
    }

    fn loss(
        recipe: &Recipe,
        weights: &FloatNetwork,
        samples: &[Sample],
        gradient: Option<&mut FloatNetwork>,
    ) -> f64 {
        Pass::new(weights.hidden).run(weights, samples, recipe.result_weight, gradient)
    }

    /// With a WDL model fitted to the net's evaluations of the held-out games, if they can fit one.
    fn export(weights: &FloatNetwork, data: &Dataset<Self>, start_file: Option<&[u8]>) -> Vec<u8> {
        let (mut pass, mut outcomes) = (Pass::new(weights.hidden), Outcomes::default());
        for sample in &data.held_out {
            let score = Score(pass.score(weights, sample) as i32);
            outcomes.add(score, sample.material.into(), sample.result.into());
        }
        let former = start_file.and_then(|file| Network::from_bytes(file).ok()).map(|network| network.wdl);
        let wdl = outcomes.fit(data.held_out_games).unwrap_or_else(|cause| {
            let (wdl, whose) = fallback(former);
            log::warn!("the held-out games fit no win model: {cause}; the net keeps {whose} scale, which fit-wdl can refit");
            wdl
        });
        Network::quantise(weights, wdl).to_bytes()
    }
}
