//! Training a game's net. The result depends on the data and the settings, not on the threads or on restarts.

mod dataset;
mod model;
mod optimiser;

use std::path::Path;

use anyhow::{Context, Result};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

pub use self::dataset::Dataset;
pub use self::model::{Recipe, Shape, Trained, random_weight};
use self::optimiser::{Optimiser, Step, weights_in};
use super::{Purpose, rng_for};
use crate::io::Output;
use crate::io::record_file::{Format, RecordReader};

const CHECKPOINT: Format = Format { name: "sigmacut-checkpoint", version: 2 };
/// The learning rate falls in a straight line to this share of its first value.
const FINAL_RATE_SHARE: f32 = 0.01;
/// Over this share of the steps the rate first rises from nothing, while Adam learns the size of the gradients.
const WARM_UP_SHARE: f32 = 0.02;

/// Mean losses after an epoch.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Epoch {
    pub epoch: u32,
    pub training_loss: f64,
    pub held_out_loss: f64,
}

/// All that decides the result, and that a checkpoint must match to be resumed.
#[derive(Serialize)]
struct Identity {
    #[serde(flatten)]
    recipe: Recipe,
    seed: u64,
    data: String,
    /// The hash of the weights that training began with.
    start: String,
}

pub fn claim_checkpoint(path: &Path) -> Result<Output> {
    Output::claim(path, "a checkpoint", |_| RecordReader::open(path, CHECKPOINT).is_ok())
}

pub struct Trainer<'a, G: Trained> {
    identity: Identity,
    data: &'a Dataset<G>,
    checkpoint: &'a mut Output,
    first_weights: G::Weights,
    pub optimiser: Optimiser<G>,
}

impl<'a, G: Trained> Trainer<'a, G> {
    /// Goes on from `checkpoint` if it exists, or else begins with `start` or with random weights.
    pub fn resume(
        recipe: Recipe,
        seed: u64,
        start: Option<G::Weights>,
        data: &'a Dataset<G>,
        checkpoint: &'a mut Output,
    ) -> Result<Self> {
        let mut rng = rng_for(Purpose::InitialWeights, seed, 0);
        let first_weights = match start {
            Some(weights) => G::widened(weights, &recipe, &mut rng),
            None => G::initial_weights(&recipe, &mut rng),
        };
        let mut optimiser = Optimiser::new(first_weights.clone());
        let identity_with = |optimiser: &Optimiser<G>, count| {
            let [data, start] =
                [data.hash, xxh3_64(&optimiser.to_bytes_of(count))].map(|hash| format!("{hash:016x}"));
            Identity { recipe, seed, data, start }
        };
        let (identity, path) = (identity_with(&optimiser, usize::MAX), checkpoint.path());
        if path.metadata().is_ok_and(|file| file.len() > 0) {
            let mut reader = RecordReader::open(path, CHECKPOINT)?;
            let state = reader.next_record()?.unwrap_or_default();
            reader.expect_settings(&identity_with(&optimiser, weights_in(&state)))?;
            optimiser.restore(&state).with_context(|| path.display().to_string())?;
        }
        Ok(Self { identity, data, checkpoint, first_weights, optimiser })
    }

    pub fn epochs_done(&self) -> u32 {
        self.optimiser.epochs_done
    }

    /// Passes over the data once and saves the checkpoint. `progress` hears of each batch's size.
    pub fn train_epoch(&mut self, mut progress: impl FnMut(usize)) -> Result<Epoch> {
        let (Identity { recipe, seed, .. }, samples) = (&self.identity, &self.data.training);
        let mut order: Vec<u32> = (0..u32::try_from(samples.len()).context("too many positions")?).collect();
        order.shuffle(&mut rng_for(Purpose::Shuffling, *seed, self.epochs_done().into()));
        let mut gradients = vec![self.optimiser.weights.clone(); G::PARTS];
        let batches = order.chunks(recipe.batch_size);
        let part_size = recipe.batch_size.div_ceil(G::PARTS);
        let (batch_count, mut loss) = (batches.len(), 0.0);
        for (index, batch) in batches.enumerate() {
            let run_part = |(part, gradient): (&[u32], &mut G::Weights)| {
                let part: Vec<_> = part.iter().map(|&index| samples[index as usize]).collect();
                gradient.as_mut().fill(0.0);
                G::loss(recipe, &self.optimiser.weights, &part, Some(gradient))
            };
            let losses: Vec<f64> = batch.par_chunks(part_size).zip(&mut gradients).map(run_part).collect();
            loss += losses.iter().sum::<f64>();
            let number = self.epochs_done() as usize * batch_count + index + 1;
            let rate = recipe.learning_rate * rate_share(number, recipe.epochs as usize * batch_count);
            let step = Step { number, samples: batch.len(), rate, weight_decay: recipe.weight_decay };
            self.optimiser.step(&gradients[..losses.len()], step);
            progress(batch.len());
        }
        self.optimiser.epochs_done += 1;
        self.checkpoint.write(&CHECKPOINT.file_with(&self.identity, &self.optimiser.to_bytes())[..])?;
        let training_loss = loss / samples.len() as f64;
        Ok(Epoch { epoch: self.epochs_done(), training_loss, held_out_loss: self.held_out_loss() })
    }

    /// Averages the weights with the first ones, which get `share`. Those know data that this training lacked.
    pub fn keep_of_first_weights(&mut self, share: f32) {
        for (weight, first) in self.optimiser.weights.as_mut().iter_mut().zip(self.first_weights.as_ref()) {
            *weight = (1.0 - share) * *weight + share * first;
        }
    }

    pub fn held_out_loss(&self) -> f64 {
        G::loss(&self.identity.recipe, &self.optimiser.weights, &self.data.held_out, None)
            / self.data.held_out.len() as f64
    }

    /// The weights file.
    pub fn export(&self, start_file: Option<&[u8]>) -> Vec<u8> {
        G::export(&self.optimiser.weights, self.data, start_file)
    }
}

/// The share of the recipe's learning rate at which step `number` of so many is taken.
fn rate_share(number: usize, steps: usize) -> f32 {
    let done = (number - 1) as f32 / steps as f32;
    let warmth = (number as f32 / (WARM_UP_SHARE * steps as f32)).min(1.0);
    warmth * (1.0 - done * (1.0 - FINAL_RATE_SHARE))
}
