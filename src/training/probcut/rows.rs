//! Which rows a model has, and how those without samples follow from the others.

use statrs::statistics::Statistics;

use super::regression::Regression;
use super::{Calibrated, Design, Pairs, Thresholds};
use crate::search::alphabeta::probcut::Row;
use crate::search::{Depth, Heuristics};

/// A row with fewer samples is extrapolated, or left out if its try is static.
pub const MIN_SAMPLES: usize = 60;
/// An extrapolated row is the mean of as many sampled ones as have this many samples together. From a single thin
/// row it would take that row's luck to every height above.
const POOLED_SAMPLES: usize = 450;
const MAX_POOLED_ROWS: usize = 3;
/// σ grows as a power of the plies between the two searches: at most as a random walk's does.
const MAX_GROWTH: f64 = 0.5;
/// The t at which the endgame's rows are fitted: their samples are too few for quantiles further out. The search
/// replaces it with each certainty's own.
const ENDGAME_THRESHOLD: f64 = 1.5;

pub struct RowFitter<'a> {
    pub design: &'a Design,
    pub thresholds: &'a Thresholds,
    /// Fills in a row's numbers from its samples, if it has enough.
    pub fit_row: &'a dyn Fn(Row) -> Option<Row>,
}

impl RowFitter<'_> {
    /// The rows of the design's pairs, and the stages that get none.
    pub fn rows<G: Calibrated>(&self) -> (Vec<Row>, Vec<usize>) {
        let design = self.design;
        let midgame = std::iter::repeat_n((&design.pairs, design.sampled_height), G::Heuristics::STAGES);
        let endgame = design.endgame.as_ref().map(|endgame| (&endgame.pairs, endgame.sampled_plies));
        let (mut rows, mut short_stages) = (Vec::new(), Vec::new());
        for (stage, (pairs, sampled_height)) in midgame.chain(endgame).enumerate() {
            let is_endgame = stage == G::Heuristics::STAGES;
            let t = if is_endgame { ENDGAME_THRESHOLD } else { self.thresholds.in_stage(stage) };
            match (Stage { fitter: self, stage, t, sampled_height }).rows(pairs) {
                Some(of_stage) => rows.extend(of_stage),
                None => short_stages.push(stage),
            }
        }
        (rows, short_stages)
    }

    pub fn static_rows(&self, stage: usize) -> impl Iterator<Item = Row> {
        let thresholds = (1..).zip(&self.thresholds.static_tries);
        thresholds.filter_map(move |(height, &t)| (self.fit_row)(Row { stage, height, t, ..Row::default() }))
    }
}

struct Stage<'a> {
    fitter: &'a RowFitter<'a>,
    stage: usize,
    t: f64,
    /// The samples above it are too few to be fitted row by row.
    sampled_height: Depth,
}

impl Stage<'_> {
    fn rows(&self, pairs: &Pairs) -> Option<Vec<Row>> {
        let mut fitted = vec![vec![None; self.sampled_height as usize]; self.sampled_height as usize + 1];
        let mut sampled = |height: Depth, shallow: Depth| {
            let row = Row { stage: self.stage, height, shallow, t: self.t, ..Row::default() };
            let place: &mut Option<_> = fitted.get_mut(height as usize)?.get_mut(shallow as usize)?;
            *place.get_or_insert_with(|| (self.fitter.fit_row)(row))
        };
        let row = |(height, shallow)| {
            sampled(height, shallow).or_else(|| self.extrapolated(height, shallow, &mut sampled))
        };
        pairs.iter().map(row).collect()
    }

    /// Takes the highest sampled pairs of the same proportions, and widens their σ for the longer gap.
    fn extrapolated(
        &self,
        height: Depth,
        shallow: Depth,
        sampled: &mut impl FnMut(Depth, Depth) -> Option<Row>,
    ) -> Option<Row> {
        let period = self.fitter.design.parity_period;
        let mut models: Vec<Row> = Vec::new();
        for lower in (1..height).rev().filter(|lower| (height - lower) % period == 0) {
            let scaled = shallow * lower / height;
            let scaled = scaled + (shallow - scaled) % period;
            let samples: usize = models.iter().map(|row| row.samples).sum();
            if scaled < lower && samples < POOLED_SAMPLES && models.len() < MAX_POOLED_ROWS {
                models.extend(sampled(lower, scaled));
            }
        }
        let &model = models.first()?;
        // The power of the gap by which σ has grown on the way to the model's height.
        let heights = (model.shallow + 1..=model.height).rev().step_by(period as usize);
        let logs: Vec<_> = heights
            .filter_map(|height| sampled(height, model.shallow))
            .map(|row| (f64::from(row.height - row.shallow).ln(), row.sigma.ln()))
            .collect();
        let growth =
            Regression::least_squares(&logs).map_or(MAX_GROWTH, |line| line.slope.clamp(0.0, MAX_GROWTH));
        let gap_ratio = |row: &Row| f64::from(height - shallow) / f64::from(row.height - row.shallow);
        let sigma = models.iter().map(|row| row.sigma * gap_ratio(row).max(1.0).powf(growth)).mean();
        let (a, b) = (models.iter().map(|row| row.a).mean(), models.iter().map(|row| row.b).mean());
        Some(Row { height, shallow, a, b, sigma, r: 0.0, samples: 0, extrapolated: true, ..model })
    }
}
