//! Training a game's net. The result depends on the data and the settings, not on the threads or on restarts.

mod chess;
mod dataset;
mod gomoku;
mod model;
mod optimiser;
mod othello;

use std::path::Path;

use anyhow::{Context, Result};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

pub use self::dataset::Dataset;
pub use self::model::{Recipe, Trained};
use self::optimiser::Optimiser;
use super::{Purpose, rng_for};
use crate::io::Output;
use crate::io::record_file::{Format, RecordReader};

const CHECKPOINT: Format = Format { name: "sigmacut-checkpoint", version: 1 };
/// The learning rate falls in a straight line to this share of its first value.
const FINAL_RATE_SHARE: f32 = 0.01;

/// Mean losses after an epoch.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Epoch {
    pub epoch: u32,
    pub training_loss: f64,
    pub held_out_loss: f64,
}

/// What a checkpoint must match to be resumed.
#[derive(Serialize)]
struct Identity {
    #[serde(flatten)]
    recipe: Recipe,
    data: String,
    /// The hash of the weights that training began with.
    start: String,
}

pub fn claim_checkpoint(path: &Path) -> Result<Output> {
    Output::claim(path, "a checkpoint", |_| RecordReader::open(path, CHECKPOINT).is_ok())
}

pub struct Trainer<'a, G: Trained> {
    recipe: Recipe,
    data: &'a Dataset<G>,
    start_hash: u64,
    checkpoint: &'a mut Output,
    optimiser: Optimiser<G>,
}

impl<'a, G: Trained> Trainer<'a, G> {
    /// Goes on from `checkpoint` if it exists, or else begins with `start` or with random weights.
    pub fn resume(
        recipe: Recipe,
        start: Option<G::Weights>,
        data: &'a Dataset<G>,
        checkpoint: &'a mut Output,
    ) -> Result<Self> {
        let mut rng = rng_for(Purpose::InitialWeights, recipe.seed, 0);
        let weights = match start {
            Some(weights) => G::widened(weights, &recipe, &mut rng),
            None => G::initial_weights(&recipe, &mut rng),
        };
        let optimiser = Optimiser::new(weights);
        let start_hash = xxh3_64(&optimiser.to_bytes());
        let mut trainer = Self { recipe, data, start_hash, checkpoint, optimiser };
        let path = trainer.checkpoint.path();
        if path.metadata().is_ok_and(|file| file.len() > 0) {
            let mut reader = RecordReader::open(path, CHECKPOINT)?;
            reader.expect_settings(&trainer.identity())?;
            let state = reader.next_record()?.unwrap_or_default();
            trainer.optimiser.restore(&state).with_context(|| path.display().to_string())?;
        }
        Ok(trainer)
    }

    fn identity(&self) -> Identity {
        let [data, start] = [self.data.hash, self.start_hash].map(|hash| format!("{hash:016x}"));
        Identity { recipe: self.recipe, data, start }
    }

    pub fn epochs_done(&self) -> u32 {
        self.optimiser.epochs_done
    }

    /// Passes over the data once and saves the checkpoint. `progress` hears of each batch's size.
    pub fn train_epoch(&mut self, mut progress: impl FnMut(usize)) -> Result<Epoch> {
        let samples = &self.data.training;
        let mut order: Vec<u32> = (0..u32::try_from(samples.len()).context("too many positions")?).collect();
        order.shuffle(&mut rng_for(Purpose::Shuffling, self.recipe.seed, self.epochs_done().into()));
        let mut gradients = vec![self.optimiser.weights.clone(); G::PARTS];
        let batches = order.chunks(G::PARTS * G::PART_SIZE);
        let (batch_count, mut loss) = (batches.len(), 0.0);
        for (index, batch) in batches.enumerate() {
            let run_part = |(part, gradient): (&[u32], &mut G::Weights)| {
                let part: Vec<_> = part.iter().map(|&index| samples[index as usize]).collect();
                gradient.as_mut().fill(0.0);
                G::loss(&self.recipe, &self.optimiser.weights, &part, Some(gradient))
            };
            let losses: Vec<f64> = batch.par_chunks(G::PART_SIZE).zip(&mut gradients).map(run_part).collect();
            loss += losses.iter().sum::<f64>();
            let done =
                (self.epochs_done() as f32 + index as f32 / batch_count as f32) / self.recipe.epochs as f32;
            let rate = self.recipe.learning_rate * (1.0 - done * (1.0 - FINAL_RATE_SHARE));
            self.optimiser.step(&gradients[..losses.len()], batch.len(), rate, self.recipe.weight_decay);
            progress(batch.len());
        }
        self.optimiser.epochs_done += 1;
        self.checkpoint.write(&CHECKPOINT.file_with(&self.identity(), &self.optimiser.to_bytes())[..])?;
        let training_loss = loss / samples.len() as f64;
        Ok(Epoch { epoch: self.epochs_done(), training_loss, held_out_loss: self.held_out_loss() })
    }

    pub fn held_out_loss(&self) -> f64 {
        G::loss(&self.recipe, &self.optimiser.weights, &self.data.held_out, None)
            / self.data.held_out.len() as f64
    }

    /// The weights file.
    pub fn export(&self, start_file: Option<&[u8]>) -> Vec<u8> {
        G::export(&self.recipe, &self.optimiser.weights, self.data, start_file)
    }
}
