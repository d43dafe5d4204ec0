//! From samples to a table.

use std::collections::BTreeSet;
use std::marker::PhantomData;

use anyhow::{Result, ensure};

use super::calibrate::Samples;
use super::position_fit::fit_position_model;
use super::regression::Regression;
use super::rows::{MIN_SAMPLES, RowFitter};
use super::sampling::Sample;
use super::{Calibrated, Design, EndgameDesign};
use crate::search::alphabeta::Techniques;
use crate::search::alphabeta::probcut::{Fit, ProbCutTable, Row, situations};
use crate::search::{Depth, Heuristics};

/// A table, and what it rests on.
pub struct Fitted {
    pub table: ProbCutTable,
    pub samples: Samples,
    pub games: u64,
    /// Those that have no rows in some fit, for want of samples.
    pub short_stages: BTreeSet<usize>,
}

pub struct Fitter<G> {
    /// The hash of the evaluation, as a table has it.
    pub evaluation: String,
    /// The single switches, before `HeuristicPruning` has its say.
    pub switches: Techniques,
    /// One for each fit.
    pub designs: Vec<Design>,
    game: PhantomData<G>,
}

impl<G: Calibrated> Fitter<G> {
    pub fn new(evaluation: String, switches: Techniques, designs: Vec<Design>) -> Self {
        Self { evaluation, switches, designs, game: PhantomData }
    }

    pub(super) fn techniques(&self, design: &Design) -> Techniques {
        self.switches.with_heuristic_pruning(design.heuristic_pruning) & G::Heuristics::TECHNIQUES
    }

    pub fn expect_feasible(&self) -> Result<()> {
        ensure!(
            self.fit(&self.designs.iter().map(Self::ideal_samples).collect()).1.is_empty(),
            "no number of games can fit these pairs from the heights that are sampled; raise --max-height or change --pairs"
        );
        Ok(())
    }

    /// Enough made-up samples of every kind that `design` takes. If these leave a row open, real ones will too.
    fn ideal_samples(design: &Design) -> Vec<Sample> {
        let mut samples = Vec::new();
        for score in 0..MIN_SAMPLES as i32 {
            let sample = |stage, depth: Depth| Sample {
                stage,
                scores: vec![score; depth as usize + 1],
                ..Sample::default()
            };
            samples.extend((0..G::Heuristics::STAGES).map(|stage| sample(stage, design.sampled_height)));
            for plies in design.endgame.iter().flat_map(EndgameDesign::sampled) {
                samples.push(Sample {
                    solved: Some((plies, score)),
                    ..sample(G::Heuristics::STAGES, plies - 1)
                });
            }
        }
        samples
    }

    pub fn fit_games(&self, by_game: &[Samples]) -> Fitted {
        let of_fit =
            |fit: usize| by_game.iter().filter_map(|game| game.get(fit)).flatten().cloned().collect();
        let samples = (0..self.designs.len()).map(of_fit).collect();
        let (table, short_stages) = self.fit(&samples);
        Fitted { table, samples, games: by_game.len() as u64, short_stages }
    }

    /// The table, and the stages that it leaves out.
    pub fn fit(&self, samples: &Samples) -> (ProbCutTable, BTreeSet<usize>) {
        let (mut fits, mut short_stages) = (Vec::new(), BTreeSet::new());
        for (design, samples) in self.designs.iter().zip(samples) {
            let fit_row = |row: Row| linear_row(row, &points(samples, &row, design.score_limit));
            let fitter = RowFitter { design, thresholds: &design.linear, fit_row: &fit_row };
            let (mut rows, short) = fitter.rows::<G>();
            rows.extend(situations::<G>().flat_map(|stage| fitter.static_rows(stage)));
            short_stages.extend(short);
            fits.push(Fit {
                heuristic_pruning: design.heuristic_pruning,
                techniques: self.techniques(design).names(),
                single_height: design.pairs.nearest_height(design.single_height),
                score_limit: design.score_limit,
                rows,
                position: fit_position_model::<G>(design, samples),
            });
        }
        (ProbCutTable { game: G::NAME.into(), evaluation: self.evaluation.clone(), fits }, short_stages)
    }
}

/// The shallow and deep scores that `row` is about.
pub fn points(samples: &[Sample], row: &Row, score_limit: i32) -> Vec<(f64, f64)> {
    let of_stage = samples.iter().filter(|sample| sample.stage == row.stage);
    of_stage.filter_map(|sample| sample.pair(row.shallow, row.height, score_limit)).collect()
}

fn linear_row(row: Row, points: &[(f64, f64)]) -> Option<Row> {
    let line =
        Regression::least_squares(points).filter(|line| points.len() >= MIN_SAMPLES && line.slope > 0.0)?;
    let Regression { slope: a, intercept: b, sigma, correlation: r } = line.true_to_tails(points, row.t);
    Some(Row { a, b, sigma, r, samples: points.len(), ..row })
}
