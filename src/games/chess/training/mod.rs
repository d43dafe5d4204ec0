//! Training the chess net.

mod gradient;
mod samples;
mod sampling;
#[cfg(test)]
mod tests;
mod tile;
pub mod wdl_fit;

use rand_chacha::ChaCha8Rng;

use self::gradient::{Pass, expected_points};
use self::samples::Sample;
use self::wdl_fit::{Outcomes, fallback};
use crate::engine::weights::WeightsError;
use crate::games::chess::Chess;
use crate::games::chess::nnue::features::is_king_bucket_count;
use crate::games::chess::nnue::{BLOCK, FloatNetwork, MAX_HIDDEN, Network, WEIGHT_LIMIT};
use crate::games::chess::wdl::WdlModel;
use crate::training::records::Labelled;
use crate::training::train::{Dataset, Recipe, Shape, Trained, random_weight};

/// The share of the next position's blended score in a position's own. Later searches saw further, and unlike the
/// result they differ from move to move, so a net cannot learn them by recognising the game.
const CARRY: f32 = 0.8;
const INITIAL_WEIGHT_RANGE: f32 = 0.06;
const INITIAL_HIDDEN_BIAS: f32 = 0.15;

impl Trained for Chess {
    type Sample = Sample;
    type Weights = FloatNetwork;

    const RECIPE: Recipe = Recipe {
        shape: Shape { hidden: 128, input_buckets: 1 },
        epochs: 12,
        batch_size: 8192,
        learning_rate: 0.004,
        weight_decay: 0.2,
        result_weight: 0.2,
        max_swing: None,
    };
    /// The pass shares its blocks of hidden units among the threads itself.
    const PARTS: usize = 1;
    const WEIGHT_LIMIT: f32 = WEIGHT_LIMIT;
    const EPSILON: f32 = 1e-8;

    fn check_shape(Shape { hidden, input_buckets }: Shape) -> Result<(), String> {
        if !(BLOCK..=MAX_HIDDEN).contains(&hidden) || !hidden.is_multiple_of(BLOCK) {
            Err(format!("--hidden: expected a multiple of {BLOCK} up to {MAX_HIDDEN}"))
        } else if !is_king_bucket_count(input_buckets) {
            Err("--input-buckets: expected 1, 2, 4 or 8".into())
        } else {
            Ok(())
        }
    }

    /// Only where a static evaluation could be expected to match the search's score.
    fn sample(position: &Labelled<Self>, recipe: &Recipe) -> Option<Sample> {
        let is_quiet = !position.game.in_check() && position.mv.is_quiet() && !position.score.is_decided();
        let expected = || position.blended(CARRY, recipe.max_swing, expected_points).clamp(0.0, 1.0);
        is_quiet.then(|| Sample::new(position.game, expected(), position.result))
    }

    fn initial_weights(recipe: &Recipe, rng: &mut ChaCha8Rng) -> FloatNetwork {
        let mut network = FloatNetwork::zeroed(recipe.shape.hidden, recipe.shape.input_buckets);
        let shared = ..network.output_biases().end;
        network.values[shared].fill_with(|| random_weight(INITIAL_WEIGHT_RANGE, rng));
        network.row_mut(FloatNetwork::BIAS_ROW).fill(INITIAL_HIDDEN_BIAS);
        network
    }

    fn import(file: &[u8]) -> Result<(FloatNetwork, Shape), WeightsError> {
        let network = Network::from_bytes(file)?;
        Ok((network.to_float(), Shape { hidden: network.hidden(), input_buckets: network.king_buckets() }))
    }

    fn widened(narrow: FloatNetwork, recipe: &Recipe, rng: &mut ChaCha8Rng) -> FloatNetwork {
        let mut wide = Self::initial_weights(recipe, rng);
        wide.values[FloatNetwork::output_row(0, 0) * wide.hidden..].fill(0.0);
        wide.take_in(&narrow);
        wide
    }

    fn loss(
        recipe: &Recipe,
        weights: &FloatNetwork,
        samples: &[Sample],
        gradient: Option<&mut FloatNetwork>,
    ) -> f64 {
        Pass::new(&Network::quantise(weights, WdlModel::default())).run(
            samples,
            recipe.result_weight,
            gradient,
        )
    }

    /// With a WDL model fitted to the net's evaluations of the held-out games, if they can fit one.
    fn export(weights: &FloatNetwork, data: &Dataset<Self>, start_file: Option<&[u8]>) -> Vec<u8> {
        let (mut network, mut outcomes) =
            (Network::quantise(weights, WdlModel::default()), Outcomes::default());
        Pass::new(&network).evaluate(&data.held_out, |sample, score| {
            outcomes.add(score, sample.material.into(), sample.result.into());
        });
        let former = start_file.and_then(|file| Network::from_bytes(file).ok()).map(|network| network.wdl);
        network.wdl = outcomes.fit(data.held_out_games).unwrap_or_else(|cause| {
            let (wdl, whose) = fallback(former);
            log::warn!("the held-out games fit no win model: {cause}; the net keeps {whose} scale, which fit-wdl can refit");
            wdl
        });
        network.to_bytes()
    }
}
