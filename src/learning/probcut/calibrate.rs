//! Collecting samples, and fitting a table to them.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use super::regression::Regression;
use super::sampling::{Sample, Sampler, plies_to_end};
use super::{Calibrated, Design, Pairs};
use crate::io::record_file::Format;
use crate::io::record_file::Journal;
use crate::learning::{Purpose, jobs, rng_for};
use crate::search::alphabeta::probcut::{Fit, ProbCutTable, Quota, Row, situations};
use crate::search::alphabeta::{Settings, Techniques};
use crate::search::{Depth, Evaluator, Heuristics, Limits};

const SAMPLES: Format = Format { name: "sigmacut-probcut-samples", version: 1 };
/// A node is searched this much beyond its own height, so that the rows above it have more to go by.
const EXTRA_DEPTH: Depth = 2;
/// Static tries are cheap to sample, and have many stages and thin tails.
const QUOTA: Quota = Quota { of_checks: 1, of_static_tries: 50 };
/// A row with fewer samples is extrapolated, or left out if its try is static.
const LEAST_SAMPLES: usize = 60;
/// σ grows as a power of the plies between the two searches: at most as a random walk's does.
const GREATEST_GROWTH: f64 = 0.5;

/// The samples of each fit.
pub type Samples = Vec<Vec<Sample>>;

pub struct Calibration<'a, G: Calibrated> {
    /// Where the games begin.
    pub start: G,
    pub evaluator: &'a G::Evaluator,
    /// The single switches, before `HeuristicPruning` has its say.
    pub switches: Techniques,
    /// One for each fit.
    pub designs: Vec<Design>,
    pub seed: u64,
}

impl<G: Calibrated> Calibration<'_, G> {
    /// The samples of the first `games` games: those in `journal`, and new ones, which are added to it.
    pub fn collect(
        &self,
        journal: &Path,
        games: u64,
        threads: usize,
        mut progress: impl FnMut(u64),
    ) -> Result<Samples> {
        let settings = json!({
            "game": G::NAME,
            "start": format!("{:016x}", self.start.key()),
            "evaluation": ProbCutTable::hash_text(self.evaluator.hash()),
            "techniques": self.switches.names(),
            "heights": self.designs.iter().map(|design| design.sampled_height).collect::<Vec<_>>(),
            "seed": self.seed,
        });
        let mut by_game: Vec<Samples> = Vec::new();
        let mut journal = Journal::resume(journal, SAMPLES, &settings, |record| {
            by_game.push(serde_json::from_slice(record)?);
            Ok(())
        })?;
        by_game.truncate(games as usize);
        progress(by_game.len() as u64);
        let sample_game = |sampler: &mut Sampler<G>, game| self.sample_game(sampler, game);
        jobs::run_in_order(
            by_game.len() as u64..games,
            threads,
            || Sampler::new(self.evaluator),
            sample_game,
            |found| {
                journal.append(&serde_json::to_vec(&found)?)?;
                by_game.push(found);
                progress(by_game.len() as u64);
                Ok(ControlFlow::Continue(()))
            },
        )?;
        let of_fit =
            |fit: usize| by_game.iter().filter_map(|game| game.get(fit)).flatten().cloned().collect();
        Ok((0..self.designs.len()).map(of_fit).collect())
    }

    fn sample_game(&self, sampler: &mut Sampler<G>, game: u64) -> Samples {
        let mut rng = rng_for(Purpose::Calibration, self.seed, game);
        let roots = sampler.roots(&self.start, self.designs[0].score_limit, &mut rng);
        let deepest = self.designs.iter().map(|design| design.sampled_height + design.search_surplus).max();
        let midgames = roots.some(deepest.unwrap_or_default(), &mut rng);
        let sample_for = |design: &Design| {
            let (settings, height) =
                (Settings::without_probcut(self.techniques(design)), design.sampled_height);
            let mut samples = Vec::new();
            for root in &midgames {
                let visits = sampler.visits(
                    root,
                    &settings,
                    Limits::depth(height + design.search_surplus),
                    QUOTA,
                    &mut rng,
                );
                for visit in visits.into_iter().filter(|visit| visit.height <= height) {
                    let (stage, extra) = match situations::<G>().contains(&visit.stage) {
                        true => (visit.stage, 0),
                        false => (G::Heuristics::stage(&visit.game), EXTRA_DEPTH),
                    };
                    let depth = height.min(visit.height + extra).min(plies_to_end(&visit.game) - 1);
                    samples.push(sampler.measure(&visit.game, stage, settings.techniques, depth));
                }
            }
            if let Some(endgame) = &design.endgame {
                for plies in endgame.pairs.nearest_height(0)..=endgame.sampled_plies {
                    let node = sampler.endgame_node(&roots, &settings, plies, &mut rng);
                    samples.extend(node.map(|game| {
                        sampler.measure(&game, G::Heuristics::STAGES, settings.techniques, plies)
                    }));
                }
            }
            samples
        };
        self.designs.iter().map(sample_for).collect()
    }

    fn techniques(&self, design: &Design) -> Techniques {
        self.switches.with_heuristic_pruning(design.heuristic_pruning) & G::Heuristics::TECHNIQUES
    }

    pub fn fit(&self, samples: &Samples) -> Result<ProbCutTable> {
        let mut fits = Vec::new();
        for (design, samples) in self.designs.iter().zip(samples) {
            let midgame = std::iter::repeat_n(&design.pairs, G::Heuristics::STAGES);
            let mut rows = Vec::new();
            for (stage, pairs) in
                midgame.chain(design.endgame.as_ref().map(|endgame| &endgame.pairs)).enumerate()
            {
                let too_few = || format!("stage {stage} has too few samples for a fit; play more games");
                rows.extend(StageFitter { design, samples, stage }.rows(pairs).with_context(too_few)?);
            }
            rows.extend(
                situations::<G>().flat_map(|stage| StageFitter { design, samples, stage }.static_rows()),
            );
            fits.push(Fit {
                heuristic_pruning: design.heuristic_pruning,
                techniques: self.techniques(design).names(),
                single_height: design.pairs.nearest_height(design.single_height),
                score_limit: design.score_limit,
                rows,
            });
        }
        Ok(ProbCutTable {
            game: G::NAME.into(),
            evaluation: ProbCutTable::hash_text(self.evaluator.hash()),
            fits,
        })
    }
}

/// The shallow and deep scores that `row` is about.
pub fn points(samples: &[Sample], row: &Row, score_limit: i32) -> Vec<(f64, f64)> {
    let of_stage = samples.iter().filter(|sample| sample.stage == row.stage);
    of_stage.filter_map(|sample| sample.pair(row.shallow, row.height, score_limit)).collect()
}

struct StageFitter<'a> {
    design: &'a Design,
    samples: &'a [Sample],
    stage: usize,
}

impl StageFitter<'_> {
    fn rows(&self, pairs: &Pairs) -> Option<Vec<Row>> {
        let pairs =
            pairs.iter().flat_map(|(height, depths)| depths.iter().map(move |&depth| (height, depth)));
        pairs
            .map(|(height, shallow)| {
                self.sampled(height, shallow).or_else(|| self.extrapolated(height, shallow))
            })
            .collect()
    }

    fn static_rows(&self) -> Vec<Row> {
        (1..)
            .zip(&self.design.static_thresholds)
            .filter_map(|(height, &t)| self.fitted(height, 0, t))
            .collect()
    }

    fn sampled(&self, height: Depth, shallow: Depth) -> Option<Row> {
        self.fitted(height, shallow, self.design.threshold)
    }

    fn fitted(&self, height: Depth, shallow: Depth, t: f64) -> Option<Row> {
        let row = Row { stage: self.stage, height, shallow, t, ..Row::default() };
        let points = points(self.samples, &row, self.design.score_limit);
        let line = Regression::least_squares(&points)
            .filter(|line| points.len() >= LEAST_SAMPLES && line.slope > 0.0)?;
        let Regression { slope: a, intercept: b, sigma, correlation: r } = line.true_to_tails(&points, row.t);
        Some(Row { a, b, sigma, r, samples: points.len(), ..row })
    }

    /// Takes the highest sampled pair of the same proportions, and widens its σ for the longer gap.
    fn extrapolated(&self, height: Depth, shallow: Depth) -> Option<Row> {
        let period = self.design.parity_period;
        let model = (1..height).rev().filter(|lower| (height - lower) % period == 0).find_map(|lower| {
            let scaled = shallow * lower / height;
            self.sampled(lower, scaled + (shallow - scaled) % period)
        })?;
        let gap_ratio = f64::from(height - shallow) / f64::from(model.height - model.shallow);
        let sigma = model.sigma * gap_ratio.max(1.0).powf(self.growth(&model));
        Some(Row { height, shallow, sigma, r: 0.0, samples: 0, extrapolated: true, ..model })
    }

    /// The power of the gap by which σ has grown on the way to `model`'s height.
    fn growth(&self, model: &Row) -> f64 {
        let rows = (model.shallow + 1..=model.height)
            .rev()
            .step_by(self.design.parity_period as usize)
            .filter_map(|height| self.sampled(height, model.shallow));
        let logs: Vec<_> =
            rows.map(|row| (f64::from(row.height - row.shallow).ln(), row.sigma.ln())).collect();
        Regression::least_squares(&logs)
            .map_or(GREATEST_GROWTH, |line| line.slope.clamp(0.0, GREATEST_GROWTH))
    }
}
