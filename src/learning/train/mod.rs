//! Training the chess net. The result depends on the data and the settings, not on the threads or on restarts.

mod gradient;
mod optimiser;
mod samples;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Context, Result};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;

use self::gradient::Pass;
use self::optimiser::Optimiser;
pub use self::samples::Dataset;
use self::samples::Sample;
use super::files::{Format, RecordReader, write_atomically};
use super::wdl_fit::Outcomes;
use super::{Purpose, rng_for};
use crate::game::Score;
use crate::games::chess::nnue::{FloatNetwork, Network};

const CHECKPOINT: Format = Format { name: "sigmacut-checkpoint", version: 1 };
/// A batch is split into this many parts whatever the threads, so that its sum has one order.
const PARTS: usize = 8;
const PART_SIZE: usize = 1024;
/// The learning rate falls in a straight line to this share of its first value.
const FINAL_RATE_SHARE: f32 = 0.01;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Recipe {
    pub hidden: usize,
    pub epochs: u32,
    pub learning_rate: f32,
    pub weight_decay: f32,
    /// The share of the target that is the game's result; the rest is the search's score.
    pub result_weight: f32,
    pub seed: u64,
}

/// Mean squared errors of the expected result after an epoch.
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
}

pub struct Trainer<'a> {
    recipe: Recipe,
    data: &'a Dataset,
    checkpoint: &'a Path,
    optimiser: Optimiser,
}

impl<'a> Trainer<'a> {
    /// Goes on from `checkpoint` if it exists.
    pub fn resume(recipe: Recipe, data: &'a Dataset, checkpoint: &'a Path) -> Result<Self> {
        let optimiser = Optimiser::new(recipe.hidden, &mut rng_for(Purpose::InitialWeights, recipe.seed, 0));
        let mut trainer = Self { recipe, data, checkpoint, optimiser };
        if checkpoint.exists() {
            let mut reader = RecordReader::open(checkpoint, CHECKPOINT)?;
            reader.expect_settings(&trainer.identity())?;
            let state = reader.next_record()?.unwrap_or_default();
            trainer.optimiser.restore(&state).with_context(|| checkpoint.display().to_string())?;
        }
        Ok(trainer)
    }

    fn identity(&self) -> Identity {
        Identity { recipe: self.recipe, data: format!("{:016x}", self.data.hash) }
    }

    pub fn epochs_done(&self) -> u32 {
        self.optimiser.epochs_done
    }

    /// Passes over the data once and saves the checkpoint. `progress` hears of each batch's size.
    pub fn train_epoch(&mut self, mut progress: impl FnMut(usize)) -> Result<Epoch> {
        let (Recipe { hidden, result_weight, .. }, samples) = (self.recipe, &self.data.training);
        let mut order: Vec<u32> = (0..u32::try_from(samples.len()).context("too many positions")?).collect();
        order.shuffle(&mut rng_for(Purpose::Shuffling, self.recipe.seed, self.epochs_done().into()));
        let mut gradients = vec![FloatNetwork::zeroed(hidden); PARTS];
        let batches = order.chunks(PARTS * PART_SIZE);
        let (batch_count, mut loss) = (batches.len(), 0.0);
        for (index, batch) in batches.enumerate() {
            let run_part = |(part, gradient): (&[u32], &mut FloatNetwork)| {
                let part: Vec<Sample> = part.iter().map(|&index| samples[index as usize]).collect();
                gradient.values.fill(0.0);
                Pass::new(hidden, result_weight).run(&self.optimiser.network, &part, Some(gradient))
            };
            let losses: Vec<f64> = batch.par_chunks(PART_SIZE).zip(&mut gradients).map(run_part).collect();
            loss += losses.iter().sum::<f64>();
            let done =
                (self.epochs_done() as f32 + index as f32 / batch_count as f32) / self.recipe.epochs as f32;
            let rate = self.recipe.learning_rate * (1.0 - done * (1.0 - FINAL_RATE_SHARE));
            self.optimiser.step(&gradients[..losses.len()], batch.len(), rate, self.recipe.weight_decay);
            progress(batch.len());
        }
        self.optimiser.epochs_done += 1;
        write_atomically(
            self.checkpoint,
            &CHECKPOINT.file_with(&self.identity(), &self.optimiser.to_bytes()),
        )?;
        let training_loss = loss / samples.len() as f64;
        Ok(Epoch { epoch: self.epochs_done(), training_loss, held_out_loss: self.held_out_loss() })
    }

    fn pass(&self) -> Pass {
        Pass::new(self.recipe.hidden, self.recipe.result_weight)
    }

    pub fn held_out_loss(&self) -> f64 {
        self.pass().run(&self.optimiser.network, &self.data.held_out, None) / self.data.held_out.len() as f64
    }

    /// The quantised net, with a WDL model fitted to its evaluations of the held-out games.
    pub fn network(&self) -> Network {
        let (mut pass, mut outcomes) = (self.pass(), Outcomes::default());
        for sample in &self.data.held_out {
            let score = Score(pass.score(&self.optimiser.network, sample) as i32);
            outcomes.add(score, sample.material.into(), sample.result.into());
        }
        Network::quantise(&self.optimiser.network, outcomes.fit())
    }
}
