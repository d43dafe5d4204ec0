//! `sigmacut calibrate`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use super::common::{Common, within};
use crate::engine::{Assets, Playable};
use crate::io::progress::{advance, progress_bar};
use crate::io::{Output, ensure_distinct, printable, sibling};
use crate::search::Depth;
use crate::training::probcut::calibrate::{Calibration, Fitted};
use crate::training::probcut::{Calibrated, Design, Pairs, files, plot};

/// Fit a ProbCut table to the evaluation; the same command resumes, or refits from the samples that it kept
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sigmacut calibrate --set EvalFile=my.nnue --output my.toml --plot")]
pub struct Args {
    /// The table to write; its samples are kept in FILE.samples
    #[arg(long, short, value_name = "FILE", default_value = "probcut.toml")]
    output: PathBuf,
    /// Self-play games to take positions from; more are played if a stage has too few samples
    #[arg(long, default_value_t = 300)]
    games: u64,
    /// Sample up to this height and extrapolate beyond; only the fit that HeuristicPruning chooses is taken above
    /// its default [default: the game's own for each fit]
    #[arg(long, value_parser = clap::value_parser!(i32).range(1..=40))]
    max_height: Option<Depth>,
    /// Heights with the depths of their tries, such as "5:1 6:2 9:3,5" [default: the game's own for each fit]
    #[arg(long)]
    pairs: Option<Pairs>,
    /// The table's t [default: the game's own for each fit]
    #[arg(long, value_parser = within(0.1, 3.0))]
    threshold: Option<f64>,
    /// Draw the fits as SVG [default FILE: the table's, ending in .svg]
    #[arg(long, value_name = "FILE")]
    plot: Option<Option<PathBuf>>,
}

impl Args {
    pub fn run<G: Playable + Calibrated>(self, common: &Common) -> Result<()> {
        let journal = sibling(&self.output, ".samples");
        let plot_path =
            self.plot.clone().map(|path| path.unwrap_or_else(|| self.output.with_extension("svg")));
        let outputs: Vec<&Path> =
            [&self.output, &journal].into_iter().chain(&plot_path).map(PathBuf::as_path).collect();
        ensure_distinct(&outputs, &[])?;
        let options = common.options()?;
        let calibration = Calibration::<G> {
            start: options.variant.start(),
            evaluator: &Assets::<G>::load_evaluator(&options)?,
            switches: options.switches,
            designs: self.designs::<G>(options.heuristic_pruning),
            seed: options.seed,
        };
        let mut output = files::claim_table(&self.output, &calibration, &journal, self.games)?;
        let plot_output = plot_path.map(|path| Output::claim_sealed(&path, "a plot")).transpose()?;

        let bar = progress_bar(self.games, "games");
        let fitted = calibration.run(&journal, self.games, common.job_threads()?, |done, due| {
            bar.set_length(due);
            advance(&bar, done);
        })?;
        drop(bar);
        let Fitted { table, samples, games, short_stages } = fitted;
        let asked = self.games;
        if games > asked {
            log::warn!("{asked} games leave a stage with too few samples, so the table is fitted to {games}");
        }
        for stage in short_stages {
            log::warn!(
                "the games hardly reach stage {stage}, so it gets no rows, and ProbCut will not cut there"
            );
        }
        output.write(files::table_text(&table).as_bytes())?;
        if let Some(mut output) = plot_output {
            output.write(plot::svg(&table, &samples).as_bytes())?;
        }
        let rows = || table.fits.iter().flat_map(|fit| &fit.rows);
        let extrapolated = rows().filter(|row| row.extrapolated).count();
        let (fitted, samples) = (rows().count() - extrapolated, samples.iter().map(Vec::len).sum::<usize>());
        common.print(
            &json!({ "evaluation": table.evaluation, "games": games, "samples": samples, "fitted": fitted, "extrapolated": extrapolated }),
            printable(&format!("wrote {}: {fitted} rows fitted to {samples} samples, {extrapolated} extrapolated", self.output.display())),
        )
    }

    fn designs<G: Calibrated>(&self, heuristic_pruning: bool) -> Vec<Design> {
        let chosen = G::design(heuristic_pruning).heuristic_pruning;
        let mut designs = G::designs();
        for design in &mut designs {
            if let Some(pairs) = &self.pairs {
                design.pairs = pairs.clone();
            }
            if let Some(threshold) = self.threshold {
                design.threshold = threshold;
                design.static_thresholds.fill(threshold);
            }
            // A height that takes minutes with heuristic pruning would take days without it.
            let ceiling = if design.heuristic_pruning == chosen { Depth::MAX } else { design.sampled_height };
            design.sampled_height = self.max_height.unwrap_or(design.sampled_height).min(ceiling);
        }
        designs
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::chess::Chess;
    use crate::games::othello::Othello;

    fn heights<G: Calibrated>(max_height: Depth, heuristic_pruning: bool) -> Vec<Depth> {
        let (output, max_height) = (PathBuf::new(), Some(max_height));
        let args = Args { output, games: 0, max_height, pairs: None, threshold: None, plot: None };
        args.designs::<G>(heuristic_pruning).iter().map(|design| design.sampled_height).collect()
    }

    #[test]
    fn a_height_lowers_every_fit_and_raises_only_the_chosen_one() {
        assert_eq!(heights::<Chess>(2, true), [2, 2]);
        assert_eq!(heights::<Chess>(13, true), [13, 6]);
        assert_eq!(heights::<Chess>(7, false), [7, 7]);
        assert_eq!(heights::<Othello>(12, true), [12]);
    }
}
