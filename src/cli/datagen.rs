//! `sigmacut datagen`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::common::{Common, load_assets};
use crate::engine::Playable;
use crate::io::printable;
use crate::io::progress::{advance, progress_bar};
use crate::search::alphabeta::probcut::Mode;
use crate::training::datagen::{Datagen, Totals};
use crate::training::{SelfPlay, Shard, merge};

const USUAL_POSITIONS: u64 = 1_000_000;
const EXAMPLES: &str = "\
Examples:
  sigmacut datagen --output 1.games --positions 500000 --seed 1
  sigmacut datagen --output 2.games --games 20000 --shard 1/2
  sigmacut datagen --output 2.games --merge 2-1of2.games 2-2of2.games";

/// Play games against itself and store them as training data; the same command resumes or extends the file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The data file
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Stop once the file holds this many positions [default: 1000000 without --games]
    #[arg(long)]
    positions: Option<u64>,
    /// Stop after this many games, in all shards together
    #[arg(long)]
    games: Option<u64>,
    /// Play only the Kth of N parts, into a file whose name is marked with them
    #[arg(long, value_name = "K/N", requires = "games", conflicts_with = "positions")]
    shard: Option<Shard>,
    /// Play nothing, but join these shards into the file of an unsharded run
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["positions", "games", "nodes", "bootstrap"])]
    merge: Vec<PathBuf>,
    /// Start no new iteration after this many nodes of a move
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Evaluate by material, mobility or a count of stones alone, as the first generation must
    #[arg(long)]
    bootstrap: bool,
}

impl Args {
    pub fn run<G: Playable + SelfPlay>(self, common: &Common) -> Result<()> {
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let output = shard.own_path(&self.output);
        let totals = match self.merge.is_empty() {
            true => self.play::<G>(common, &output, shard),
            false => merge::games::<G::Move>(&self.merge, &output),
        }?;
        let Totals { games, positions } = totals;
        common.print(
            &totals,
            printable(&format!("{} holds {positions} positions of {games} games", output.display())),
        )
    }

    fn play<G: Playable + SelfPlay>(&self, common: &Common, output: &Path, shard: Shard) -> Result<Totals> {
        let mut options = common.options()?;
        // Only on request, since a net that has just been trained has no table yet.
        options.probcut = options.probcut.filter(|_| !self.bootstrap).or(Some(Mode::Off));
        let assets = load_assets::<G>(&options)?;
        let evaluator = if self.bootstrap { &G::untrained_evaluator() } else { &assets.evaluator };
        let usual_positions = if self.games.is_some() { u64::MAX } else { USUAL_POSITIONS };
        let datagen = Datagen {
            output,
            start: options.variant.start_text(),
            positions: self.positions.unwrap_or(usual_positions),
            games: self.games.unwrap_or(u64::MAX),
            shard,
            nodes: self.nodes,
            seed: options.seed,
            threads: common.job_threads()?,
            search: assets.settings(&options),
        };
        let bar = match self.games {
            Some(games) => progress_bar(shard.jobs_below(games), "games"),
            None => progress_bar(datagen.positions, "positions"),
        };
        datagen.run::<G>(evaluator, |totals| {
            advance(&bar, self.games.map_or(totals.positions, |_| totals.games))
        })
    }
}
