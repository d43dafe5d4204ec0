//! The file of a calibration's table.

use std::path::Path;

use anyhow::Result;

use super::Calibrated;
use super::calibrate::read_samples;
use super::fit::Fitter;
use crate::io::{BLANK_SEAL, Output, read_text};
use crate::search::alphabeta::probcut::ProbCutTable;

pub fn table_text(table: &ProbCutTable) -> String {
    format!("# {BLANK_SEAL}\n{table}")
}

/// A table without a seal holds nobody's edits if the samples in `journal` give it again: with these or the usual
/// pairs and thresholds, and from `games` games or from all.
pub fn claim_table<G: Calibrated>(
    path: &Path,
    fitter: &Fitter<G>,
    journal: &Path,
    games: u64,
) -> Result<Output> {
    Output::claim_sealed_or(path, &format!("a ProbCut table for {}", G::NAME), || {
        let found = read_text(path).unwrap_or_default();
        let stored = read_samples::<G>(journal).map(|(_, by_game)| by_game).unwrap_or_default();
        let usual = Fitter::new(fitter.evaluation.clone(), fitter.switches, G::designs());
        let choices = [&stored[..stored.len().min(games as usize)], &stored];
        [fitter, &usual]
            .iter()
            .any(|it| choices.iter().any(|games| it.fit_games(games).table.to_string() == found))
    })
}
