//! Training the Othello net, by temporal differences that run back from the solved end of each game.

mod gradient;
mod sampling;
#[cfg(test)]
mod tests;

use rand_chacha::ChaCha8Rng;

use crate::engine::weights::WeightsError;
use crate::game::Score;
use crate::games::othello::evaluation::{FloatLayout, HEAD_SIZE, HEADS, PatternNet, WEIGHT_LIMIT, WIDTH};
use crate::games::othello::{Board, DISC, Othello};
use crate::training::records::Labelled;
use crate::training::train::{Dataset, Recipe, Shape, Trained, random_weight};

const INITIAL_HEAD_RANGE: f32 = 0.3;

#[derive(Clone, Copy, Debug, Hash)]
#[repr(C, packed(2))]
pub struct Sample {
    own: u64,
    other: u64,
    target: i16,
}

impl Sample {
    fn new(Board { own, other }: Board, target: Score) -> Self {
        Self { own, other, target: target.0 as i16 }
    }
}

impl Trained for Othello {
    type Sample = Sample;
    type Weights = Vec<f32>;

    const RECIPE: Recipe = Recipe {
        shape: Shape { hidden: WIDTH, input_buckets: 1 },
        epochs: 6,
        batch_size: 32768,
        learning_rate: 0.002,
        weight_decay: 0.1,
        result_weight: 0.85,
        max_swing: None,
    };
    const PARTS: usize = 2;
    const WEIGHT_LIMIT: f32 = WEIGHT_LIMIT;
    const EPSILON: f32 = 1e-6;

    fn sample(position: &Labelled<Self>, recipe: &Recipe) -> Option<Sample> {
        let max_swing = recipe.max_swing.map(|discs| discs * DISC as f32);
        let target =
            Score(position.blended(recipe.result_weight, max_swing, |score| score.0 as f32).round() as i32);
        // The search never evaluates a position in which the mover must pass.
        (!position.game.must_pass()).then(|| Sample::new(position.game.board(), target))
    }

    /// A configuration that never occurs adds nothing, and all heads start alike, so that they read the rows alike.
    fn initial_weights(_recipe: &Recipe, rng: &mut ChaCha8Rng) -> Vec<f32> {
        let mut head: [f32; HEAD_SIZE] = std::array::from_fn(|_| random_weight(INITIAL_HEAD_RANGE, rng));
        head[FloatLayout::OUTPUT_BIASES * WIDTH..].fill(0.0);
        let mut values = vec![0.0; FloatLayout::values()];
        values[FloatLayout::head_row(0) * WIDTH..].as_chunks_mut().0[..HEADS].fill(head);
        values
    }

    fn import(file: &[u8]) -> Result<(Vec<f32>, Shape), WeightsError> {
        Ok((PatternNet::values_of(file)?, Self::RECIPE.shape))
    }

    fn loss(
        _recipe: &Recipe,
        weights: &Vec<f32>,
        samples: &[Sample],
        gradient: Option<&mut Vec<f32>>,
    ) -> f64 {
        gradient::run(weights, samples, gradient::squared_error, gradient.map(Vec::as_mut_slice))
    }

    fn export(weights: &Vec<f32>, _data: &Dataset<Self>, _start_file: Option<&[u8]>) -> Vec<u8> {
        PatternNet::file_of(weights)
    }
}
