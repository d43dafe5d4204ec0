//! `sigmacut datagen`.

use std::path::PathBuf;

use anyhow::Result;

use super::common::{Common, advance, progress_bar};
use crate::engine::{Assets, Playable};
use crate::learning::SelfPlay;
use crate::learning::datagen::Datagen;

/// Play games against itself and store them as training data; the same command resumes or extends the file
#[derive(clap::Args)]
pub struct Args {
    /// The data file
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Stop once the file holds this many positions
    #[arg(long, default_value_t = 1_000_000)]
    positions: u64,
    /// Start no new iteration after this many nodes of a move
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Evaluate by material, mobility or a count of stones alone, as the first generation must
    #[arg(long)]
    bootstrap: bool,
}

impl Args {
    pub fn run<G: Playable + SelfPlay>(self, common: &Common) -> Result<()> {
        let options = common.options()?;
        let evaluator =
            if self.bootstrap { G::untrained_evaluator() } else { Assets::<G>::load_evaluator(&options)? };
        let datagen = Datagen {
            output: &self.output,
            positions: self.positions,
            nodes: self.nodes,
            seed: options.seed,
            threads: common.job_threads()?,
            techniques: options.techniques(),
        };
        let bar = progress_bar(self.positions, "positions");
        let totals = datagen.run::<G>(&evaluator, |totals| advance(&bar, totals.positions))?;
        drop(bar);
        common.print(
            &totals,
            format!(
                "{} holds {} positions of {} games",
                self.output.display(),
                totals.positions,
                totals.games
            ),
        )
    }
}
