//! `sigmacut train`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::common::{Common, Usage, within};
use crate::engine::Playable;
use crate::io::progress::progress_bar;
use crate::io::{Output, ensure_distinct, printable, read_bytes, sibling};
use crate::search::Evaluator;
use crate::search::alphabeta::probcut::ProbCutTable;
use crate::training::train::{Dataset, Recipe, Shape, Trained, Trainer, claim_checkpoint};

/// Train evaluation weights on self-play data; the same command resumes from the last whole epoch
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sigmacut train 0.games 1.games --output my.nnue --epochs 8")]
pub struct Args {
    /// Files written by `datagen`
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The weights file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Begin with these weights, not with random ones; a greater --hidden or --input-buckets enlarges them
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Average the result with the weights of --from, which get this share, so that less is forgotten
    #[arg(long, value_name = "SHARE", requires = "from", value_parser = within(0.0, 1.0))]
    keep: Option<f64>,
    /// Hidden units [default: those of --from, or 128 a side in chess, where it is a multiple of 32; 16 in Othello and Gomoku]
    #[arg(long)]
    hidden: Option<usize>,
    /// Sets of input weights: in chess 1, 2, 4 or 8, chosen by the king's square; in Gomoku 1, or 2 for the colours [default: those of --from, or 1; 2 with --rule renju]
    #[arg(long)]
    input_buckets: Option<usize>,
    /// Positions for each step of the optimiser [default: the game's own]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    batch_size: Option<u32>,
    /// Passes over the data [default: the game's own]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: Option<u32>,
    /// The highest learning rate; after a short warm-up it falls in a straight line [default: the game's own]
    #[arg(long, value_parser = within(1e-6, 1.0))]
    learning_rate: Option<f64>,
    /// AdamW's weight decay [default: the game's own]
    #[arg(long, value_parser = within(0.0, 1.0))]
    weight_decay: Option<f64>,
    /// The share of the target that is what came of a position, not its own score [default: the game's own]
    #[arg(long, value_parser = within(0.0, 1.0))]
    result_weight: Option<f64>,
    /// The most that a later score's change in one ply counts for in a target, in expected points; in Othello in discs [default: no limit]
    #[arg(long, value_parser = within(0.0, 128.0))]
    max_swing: Option<f64>,
}

impl Args {
    pub fn run<G: Playable + Trained>(self, common: &Common) -> Result<()> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(common.job_threads()?)
            .build()?
            .install(|| self.train::<G>(common))
    }

    fn recipe<G: Trained>(&self, start: &G, first_shape: Option<Shape>) -> Result<Recipe> {
        let or = |given: Option<f64>, usual: f32| given.map_or(usual, |value| value as f32);
        let usual = first_shape.unwrap_or(G::RECIPE.shape);
        let shape = Shape {
            hidden: self.hidden.unwrap_or(usual.hidden),
            input_buckets: self.input_buckets.unwrap_or(usual.input_buckets.max(start.least_input_buckets())),
        };
        G::check_shape(shape).map_err(Usage)?;
        if let Some(Shape { hidden, input_buckets }) = first_shape {
            let shrinks = |flag, had| Usage(format!("{flag}: the weights of --from already have {had}"));
            ensure!(shape.hidden >= hidden, shrinks("--hidden", hidden));
            ensure!(shape.input_buckets >= input_buckets, shrinks("--input-buckets", input_buckets));
        }
        Ok(Recipe {
            shape,
            batch_size: self.batch_size.map_or(G::RECIPE.batch_size, |size| size as usize),
            epochs: self.epochs.unwrap_or(G::RECIPE.epochs),
            learning_rate: or(self.learning_rate, G::RECIPE.learning_rate),
            weight_decay: or(self.weight_decay, G::RECIPE.weight_decay),
            result_weight: or(self.result_weight, G::RECIPE.result_weight),
            max_swing: self.max_swing.map(|swing| swing as f32).or(G::RECIPE.max_swing),
        })
    }

    fn train<G: Playable + Trained>(&self, common: &Common) -> Result<()> {
        let checkpoint = sibling(&self.output, ".checkpoint");
        let inputs: Vec<&Path> = self.data.iter().map(PathBuf::as_path).collect();
        ensure_distinct(&[&self.output, &checkpoint], &inputs)?;
        let is_ours = |_: &_| read_bytes(&self.output).is_ok_and(|bytes| G::read_evaluator(&bytes).is_ok());
        let mut output = Output::claim(&self.output, &format!("{} weights", G::NAME), is_ours)?;
        let mut checkpoint = claim_checkpoint(&checkpoint)?;
        let import = |path: &Path| {
            let read = read_bytes(path).and_then(|file| Ok((G::import(&file)?, file)));
            read.with_context(|| format!("cannot read {}", path.display()))
        };
        let (start, start_file) = self.from.as_deref().map(import).transpose()?.unzip();
        let (start, shape) = start.unzip();
        let options = common.options()?;
        let (recipe, seed) = (self.recipe::<G>(&options.variant.start(), shape)?, options.seed);
        let data = Dataset::<G>::load(&self.data, &recipe)?;
        let (training, held_out) = (data.training.len(), data.held_out.len());
        common.say(format!("{training} positions to train on, {held_out} held out"))?;
        let mut trainer = Trainer::resume(recipe, seed, start, &data, &mut checkpoint)?;
        let epochs_left = recipe.epochs.saturating_sub(trainer.epochs_done());
        let bar = progress_bar(u64::from(epochs_left) * training as u64, "positions");
        let mut epochs = Vec::new();
        while trainer.epochs_done() < recipe.epochs {
            let epoch = trainer.train_epoch(|positions| bar.inc(positions as u64))?;
            let losses =
                format!("training loss {:.6}, held-out loss {:.6}", epoch.training_loss, epoch.held_out_loss);
            bar.suspend(|| common.say(format!("epoch {} of {}: {losses}", epoch.epoch, recipe.epochs)))?;
            epochs.push(epoch);
        }
        drop(bar);
        if let Some(share) = self.keep {
            trainer.keep_of_first_weights(share as f32);
        }
        let (file, held_out_loss) = (trainer.export(start_file.as_deref()), trainer.held_out_loss());
        output.write(&file[..])?;
        checkpoint.remove()?;
        let hash = ProbCutTable::hash_text(G::read_evaluator(&file)?.hash());
        let summary = json!({ "positions": training, "held_out_loss": held_out_loss, "evaluation": hash, "epochs": epochs });
        common.print(&summary, printable(&format!("wrote {}, evaluation {hash}", self.output.display())))
    }
}
