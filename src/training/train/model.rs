//! What the trainer needs of a game's net.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::Dataset;
use crate::engine::weights::WeightsError;
use crate::game::Notation;
use crate::training::records::Labelled;

/// The size of a net.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Shape {
    pub hidden: usize,
    /// The sets of input weights, of which a position chooses one.
    pub input_buckets: usize,
}

impl Shape {
    /// For the net of `game`, which has this shape alone.
    pub fn admit_only(self, asked: Self, game: &str) -> Result<(), String> {
        if asked.hidden != self.hidden {
            Err(format!("--hidden: the {game} net has {} hidden units", self.hidden))
        } else if asked != self {
            Err(format!("--input-buckets: the {game} net has {}", self.input_buckets))
        } else {
            Ok(())
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Recipe {
    #[serde(flatten)]
    pub shape: Shape,
    pub epochs: u32,
    pub batch_size: usize,
    pub learning_rate: f32,
    pub weight_decay: f32,
    /// The share of the target that is what came of the position; the rest is the search's score.
    pub result_weight: f32,
    /// The most that a later score's change in one ply counts for, in expected points or the game's own margin.
    pub max_swing: Option<f32>,
}

pub trait Trained: Notation {
    /// A position with its labels, packed small.
    type Sample: Copy + Send + Sync + std::hash::Hash;
    type Weights: AsRef<[f32]> + AsMut<[f32]> + Clone + Send + Sync;

    const RECIPE: Recipe;
    /// A batch has this many parts whatever the threads, so that its sum has one order.
    const PARTS: usize;
    /// Weights stay within this, so that they can be quantised.
    const WEIGHT_LIMIT: f32;
    /// Adam's ε: a gradient much smaller than this moves its weight only in proportion.
    const EPSILON: f32;

    /// Why the net cannot have this shape, if it cannot.
    fn check_shape(shape: Shape) -> Result<(), String> {
        Self::RECIPE.shape.admit_only(shape, Self::NAME)
    }

    /// How many input buckets the rule of this position calls for.
    fn least_input_buckets(&self) -> usize {
        1
    }

    /// `None` for a position that is not to be learnt from.
    fn sample(position: &Labelled<Self>, recipe: &Recipe) -> Option<Self::Sample>;

    fn initial_weights(recipe: &Recipe, rng: &mut ChaCha8Rng) -> Self::Weights;

    /// The weights of a file that `export` wrote, and their shape.
    fn import(file: &[u8]) -> Result<(Self::Weights, Shape), WeightsError>;

    /// The same net with more units or buckets, which as yet have no say. Only a net of no fixed shape needs this.
    fn widened(weights: Self::Weights, _recipe: &Recipe, _rng: &mut ChaCha8Rng) -> Self::Weights {
        weights
    }

    /// The summed loss of `samples`. Their gradient is added to `gradient`, if there is one.
    fn loss(
        recipe: &Recipe,
        weights: &Self::Weights,
        samples: &[Self::Sample],
        gradient: Option<&mut Self::Weights>,
    ) -> f64;

    /// The weights file. `start_file` is the one that training began with, if any.
    fn export(weights: &Self::Weights, data: &Dataset<Self>, start_file: Option<&[u8]>) -> Vec<u8>;
}

/// Drawn evenly from ±`range`.
pub fn random_weight(range: f32, rng: &mut ChaCha8Rng) -> f32 {
    range * (2.0 * rng.random::<f32>() - 1.0)
}
