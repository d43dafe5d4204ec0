//! `sigmacut train`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;

use super::common::{Common, progress_bar, within};
use crate::games::chess::nnue::{BLOCK, FORMAT, MAX_HIDDEN};
use crate::learning::files::{ensure_replaceable, sibling, write_atomically};
use crate::learning::train::{Dataset, Recipe, Trainer};
use crate::search::alphabeta::probcut::ProbCutTable;

/// Train evaluation weights on self-play data; the same command resumes from the last whole epoch
#[derive(clap::Args)]
pub struct Args {
    /// Files written by `datagen`
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The weights file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Hidden units for each side, a multiple of 32
    #[arg(long, default_value_t = 128, value_parser = hidden_width)]
    hidden: usize,
    /// Passes over the data
    #[arg(long, default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// The first learning rate; it falls in a straight line
    #[arg(long, default_value_t = 0.004, value_parser = within(1e-6, 1.0))]
    learning_rate: f64,
    /// AdamW's weight decay
    #[arg(long, default_value_t = 0.2, value_parser = within(0.0, 1.0))]
    weight_decay: f64,
    /// The share of the target that is the game's result; the rest is the search's score
    #[arg(long, default_value_t = 0.2, value_parser = within(0.0, 1.0))]
    result_weight: f64,
}

fn hidden_width(text: &str) -> Result<usize, String> {
    let width = text
        .parse()
        .ok()
        .filter(|width: &usize| (BLOCK..=MAX_HIDDEN).contains(width) && width.is_multiple_of(BLOCK));
    width.ok_or_else(|| format!("expected a multiple of {BLOCK} up to {MAX_HIDDEN}"))
}

impl Args {
    pub fn run(self, common: &Common) -> Result<()> {
        ensure_replaceable(&self.output, FORMAT)?;
        rayon::ThreadPoolBuilder::new()
            .num_threads(common.job_threads()?)
            .build()?
            .install(|| self.train(common))
    }

    fn train(&self, common: &Common) -> Result<()> {
        let recipe = Recipe {
            hidden: self.hidden,
            epochs: self.epochs,
            learning_rate: self.learning_rate as f32,
            weight_decay: self.weight_decay as f32,
            result_weight: self.result_weight as f32,
            seed: common.options()?.seed,
        };
        let data = Dataset::load(&self.data)?;
        let (training, held_out) = (data.training.len(), data.held_out.len());
        common.say(format!("{training} positions to train on, {held_out} held out"))?;
        let checkpoint = sibling(&self.output, ".checkpoint");
        let mut trainer = Trainer::resume(recipe, &data, &checkpoint)?;
        let bar = progress_bar(
            u64::from(self.epochs.saturating_sub(trainer.epochs_done())) * training as u64,
            "positions",
        );
        let mut epochs = Vec::new();
        while trainer.epochs_done() < self.epochs {
            let epoch = trainer.train_epoch(|positions| bar.inc(positions as u64))?;
            let losses =
                format!("training loss {:.6}, held-out loss {:.6}", epoch.training_loss, epoch.held_out_loss);
            bar.suspend(|| common.say(format!("epoch {} of {}: {losses}", epoch.epoch, self.epochs)))?;
            epochs.push(epoch);
        }
        drop(bar);
        let network = trainer.network();
        write_atomically(&self.output, &network.to_bytes())?;
        std::fs::remove_file(&checkpoint)
            .with_context(|| format!("cannot remove {}", checkpoint.display()))?;
        let hash = ProbCutTable::hash_text(network.hash());
        let summary = json!({ "positions": training, "held_out_loss": trainer.held_out_loss(), "evaluation": hash, "epochs": epochs });
        common.print(&summary, format!("wrote {}, evaluation {hash}", self.output.display()))
    }
}
