//! Claiming the table and the plot of a calibration.

use std::path::Path;

use anyhow::Result;

use super::calibrate::{Calibration, Fitted};
use super::{Calibrated, plot};
use crate::io::{BLANK_SEAL, InUse, Output, read_text};
use crate::search::alphabeta::probcut::ProbCutTable;

pub fn table_text(table: &ProbCutTable) -> String {
    format!("# {BLANK_SEAL}\n{table}")
}

/// What an earlier run may have made of the samples in `journal`: with these or the usual pairs and thresholds,
/// and from `games` games or from all.
pub fn earlier_fits<G: Calibrated>(calibration: &Calibration<G>, journal: &Path, games: u64) -> Vec<Fitted> {
    let stored = calibration.stored_games(journal).unwrap_or_default();
    let usual = Calibration { start: calibration.start.clone(), designs: G::designs(), ..*calibration };
    let choices = [&stored[..stored.len().min(games as usize)], &stored];
    [calibration, &usual].iter().flat_map(|it| choices.map(|games| it.fit_games(games))).collect()
}

pub fn claim_table(path: &Path, game: &str, earlier_fits: impl FnOnce() -> Vec<Fitted>) -> Result<Output> {
    claim(path, &format!("a ProbCut table for {game}"), |found| {
        earlier_fits().iter().find(|fit| fit.table.to_string() == found).map(|fit| table_text(&fit.table))
    })
}

pub fn claim_plot(path: &Path, earlier_fits: impl FnOnce() -> Vec<Fitted>) -> Result<Output> {
    claim(path, "a plot", |found| {
        let mut plots = earlier_fits().into_iter().map(|fit| plot::svg(&fit.table, &fit.samples));
        plots.find(|plot| elements(plot).eq(elements(found)))
    })
}

/// The opening tags and the texts of a drawing, without its seal.
fn elements(svg: &str) -> impl Iterator<Item = &str> {
    let parts = svg.split(['<', '>']).map(|part| part.trim().trim_end_matches('/'));
    parts.filter(|part| !part.starts_with('/') && !["", "metadata", BLANK_SEAL].contains(part))
}

/// A file without a seal holds nobody's edits if the samples give it again. It is then sealed with `reproduce`'s text.
fn claim(path: &Path, kind: &str, reproduce: impl FnOnce(&str) -> Option<String>) -> Result<Output> {
    Output::claim_sealed(path, kind).or_else(|refusal| {
        let found = (path.is_file() && !refusal.is::<InUse>()).then(|| read_text(path).ok()).flatten();
        let text = found.and_then(|found| reproduce(&found)).ok_or(refusal)?;
        // Emptied rather than removed, which keeps its mode and links.
        Output::claim(path, kind, |_| true)?.write(std::io::empty())?;
        let mut output = Output::claim_sealed(path, kind)?;
        output.write(text.as_bytes()).map(|()| output)
    })
}
