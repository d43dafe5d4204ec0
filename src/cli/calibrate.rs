//! `sigmacut calibrate`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use super::common::{Common, game_of_records, within};
use crate::engine::{Assets, GameEntry, Playable};
use crate::io::progress::{advance, progress_bar};
use crate::io::{Output, ensure_distinct, printable, sibling};
use crate::search::alphabeta::Techniques;
use crate::search::alphabeta::probcut::ProbCutTable;
use crate::search::{Depth, Evaluator};
use crate::training::probcut::calibrate::{Calibration, SAMPLES, read_samples};
use crate::training::probcut::fit::{Fitted, Fitter};
use crate::training::probcut::{Calibrated, Design, Pairs, files, plot};

/// Fit a ProbCut table to the evaluation; the same command resumes, or refits from the samples that it kept
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sigmacut calibrate --set EvalFile=my.nnue --output my.toml --plot\n  sigmacut calibrate --samples my.toml.samples --threshold 1.2 --output bold.toml"
)]
pub struct Args {
    /// The table to write; its samples are kept in FILE.samples
    #[arg(long, short, value_name = "FILE", default_value = "probcut.toml")]
    output: PathBuf,
    /// Play nothing, but fit the samples that an earlier run kept in this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["games", "max_height"])]
    samples: Option<PathBuf>,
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
    pub fn implied_game(&self) -> Option<&'static GameEntry> {
        game_of_records(self.samples.as_ref()?, SAMPLES)
    }

    pub fn run<G: Playable + Calibrated>(self, common: &Common) -> Result<()> {
        let journal = self.samples.clone().unwrap_or_else(|| sibling(&self.output, ".samples"));
        let plot_path =
            self.plot.clone().map(|path| path.unwrap_or_else(|| self.output.with_extension("svg")));
        let files: Vec<&Path> =
            [&self.output, &journal].into_iter().chain(&plot_path).map(PathBuf::as_path).collect();
        ensure_distinct(&files, &[])?;
        let options = common.options()?;
        let evaluator = &Assets::<G>::load_evaluator(&options, options.variant.rule)?;
        let mut designs = self.designs::<G>(options.heuristic_pruning);
        let (fitter, stored) = if self.samples.is_some() {
            let (settings, by_game) = read_samples::<G>(&journal)?;
            designs.iter_mut().zip(settings.heights).for_each(|(design, it)| design.sampled_height = it);
            (
                Fitter::<G>::new(settings.evaluation, Techniques::named(&settings.techniques), designs),
                Some(by_game),
            )
        } else {
            (Fitter::new(ProbCutTable::hash_text(evaluator.hash()), options.switches, designs), None)
        };
        let mut output = files::claim_table(&self.output, &fitter, &journal, self.games)?;
        let plot_output = plot_path.map(|path| Output::claim_sealed(&path, "a plot")).transpose()?;

        let Fitted { table, samples, games, short_stages } = match stored {
            Some(by_game) => fitter.expect_feasible().map(|()| fitter.fit_games(&by_game))?,
            None => {
                let (start, seed) = (options.variant.start(), options.seed);
                self.play(&Calibration { start, evaluator, fitter: &fitter, seed }, &journal, common)?
            }
        };
        let has_rows = table.fits.iter().any(|fit| !fit.rows.is_empty());
        ensure!(has_rows || self.samples.is_none(), "{} has too few samples for any row", journal.display());
        if has_rows && table.features().next().is_none() {
            log::warn!(
                "too few samples have features, so the table has only the linear model; raise --games"
            );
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

    fn play<G: Calibrated>(
        &self,
        calibration: &Calibration<G>,
        journal: &Path,
        common: &Common,
    ) -> Result<Fitted> {
        let (asked, bar) = (self.games, progress_bar(self.games, "games"));
        let fitted = calibration.run(journal, asked, common.job_threads()?, |done, due| {
            bar.set_length(due);
            advance(&bar, done);
        })?;
        drop(bar);
        if fitted.games > asked {
            log::warn!(
                "{asked} games leave a stage with too few samples, so the table is fitted to {}",
                fitted.games
            );
        }
        Ok(fitted)
    }

    fn designs<G: Calibrated>(&self, heuristic_pruning: bool) -> Vec<Design> {
        let chosen = G::design(heuristic_pruning).heuristic_pruning;
        let mut designs = G::designs();
        for design in &mut designs {
            if let Some(pairs) = &self.pairs {
                design.pairs = pairs.clone();
            }
            if let Some(threshold) = self.threshold {
                for thresholds in [&mut design.linear, &mut design.position] {
                    *thresholds = thresholds.uniform(threshold);
                }
            }
            if self.max_height.is_some() {
                design.tall_surplus = 0;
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
        let args =
            Args { output, samples: None, games: 0, max_height, pairs: None, threshold: None, plot: None };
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
