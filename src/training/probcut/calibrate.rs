//! Collecting samples, and fitting a table to them.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::regression::Regression;
use super::sampling::{Sample, Sampler, new_pool, plies_to_end};
use super::{Calibrated, Design, EndgameDesign, Pairs};
use crate::io::record_file::{Format, Journal, RecordReader};
use crate::search::alphabeta::probcut::{Fit, ProbCutTable, Quota, Row, situations};
use crate::search::alphabeta::{Settings, Techniques};
use crate::search::{Depth, Evaluator, Heuristics, Limits, Pool};
use crate::training::{Purpose, jobs, rng_for};

const SAMPLES: Format = Format { name: "sigmacut-probcut-samples", version: 1 };
/// A node is searched this much beyond its own height, so that the rows above it have more to go by.
const EXTRA_DEPTH: Depth = 2;
/// Static tries are cheap to sample, and have many stages and thin tails.
const QUOTA: Quota = Quota { of_checks: 1, of_static_tries: 50 };
/// A row with fewer samples is extrapolated, or left out if its try is static.
const MIN_SAMPLES: usize = 60;
/// σ grows as a power of the plies between the two searches: at most as a random walk's does.
const MAX_GROWTH: f64 = 0.5;
/// Where the games that were asked for leave a stage short of samples, more are played in batches of this size.
const FURTHER_GAMES: u64 = 10;
/// A stage that is still short after so many games is one that the game hardly reaches, and gets no rows.
const MAX_FURTHER_GAMES: u64 = 500;

/// The samples of each fit.
pub type Samples = Vec<Vec<Sample>>;

/// A table, and what it rests on.
pub struct Fitted {
    pub table: ProbCutTable,
    pub samples: Samples,
    pub games: u64,
    /// Those that have no rows in some fit, for want of samples.
    pub short_stages: BTreeSet<usize>,
}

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
    /// Fits the samples of the first `min_games` games, or of as many more as a whole table needs. Those that
    /// `journal` lacks are played and added to it. `progress` hears how many games are done, and how many are due.
    pub fn run(
        &self,
        journal: &Path,
        min_games: u64,
        threads: usize,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Fitted> {
        ensure!(
            self.fit(&self.designs.iter().map(Self::ideal_samples).collect()).1.is_empty(),
            "no number of games can fit these pairs from the heights that are sampled; raise --max-height or change --pairs"
        );
        let mut by_game: Vec<Samples> = Vec::new();
        let mut journal = Journal::resume(journal, SAMPLES, &self.settings(), |record| {
            by_game.push(serde_json::from_slice(record)?);
            Ok(())
        })?;
        let sample_game = |pool: &mut Pool<G>, game| self.sample_game(pool, game);
        let mut games = min_games;
        loop {
            progress(games.min(by_game.len() as u64), games);
            let unplayed = by_game.len() as u64..games;
            let take = |found: Samples| {
                journal.append(&serde_json::to_vec(&found)?)?;
                by_game.push(found);
                progress(by_game.len() as u64, games);
                Ok(true)
            };
            jobs::run_in_order(unplayed, threads, || new_pool(self.evaluator), sample_game, take)?;
            let fitted = self.fit_games(&by_game[..games as usize]);
            if fitted.short_stages.is_empty() || games >= min_games + MAX_FURTHER_GAMES {
                return Ok(fitted);
            }
            games += FURTHER_GAMES;
        }
    }

    /// The samples of each game in `journal`, which stays as it is.
    pub fn stored_games(&self, journal: &Path) -> Result<Vec<Samples>> {
        let (mut reader, mut by_game) = (RecordReader::open(journal, SAMPLES)?, Vec::new());
        reader.expect_settings(&self.settings())?;
        while let Some(record) = reader.next_record()? {
            by_game.push(serde_json::from_slice(&record)?);
        }
        Ok(by_game)
    }

    pub fn fit_games(&self, by_game: &[Samples]) -> Fitted {
        let of_fit =
            |fit: usize| by_game.iter().filter_map(|game| game.get(fit)).flatten().cloned().collect();
        let samples = (0..self.designs.len()).map(of_fit).collect();
        let (table, short_stages) = self.fit(&samples);
        Fitted { table, samples, games: by_game.len() as u64, short_stages }
    }

    /// What the samples depend on.
    fn settings(&self) -> Value {
        json!({
            "game": G::NAME,
            "start": format!("{:016x}", self.start.zobrist_key()),
            "evaluation": ProbCutTable::hash_text(self.evaluator.hash()),
            "techniques": self.switches.names(),
            "heights": self.designs.iter().map(|design| design.sampled_height).collect::<Vec<_>>(),
            "seed": self.seed,
        })
    }

    /// Enough made-up samples of every kind that `design` takes. If these leave a row open, real ones will too.
    fn ideal_samples(design: &Design) -> Vec<Sample> {
        let mut samples = Vec::new();
        for score in 0..MIN_SAMPLES as i32 {
            let scores = |depth: Depth| vec![score; depth as usize + 1];
            for stage in 0..G::Heuristics::STAGES {
                samples.push(Sample { stage, scores: scores(design.sampled_height), solved: None });
            }
            for plies in design.endgame.iter().flat_map(EndgameDesign::sampled) {
                let solved = Some((plies, score));
                samples.push(Sample { stage: G::Heuristics::STAGES, scores: scores(plies - 1), solved });
            }
        }
        samples
    }

    fn sample_game(&self, pool: &mut Pool<G>, game: u64) -> Samples {
        let mut sampler = Sampler { pool, rng: rng_for(Purpose::Calibration, self.seed, game) };
        let roots = sampler.roots(&self.start, self.designs[0].score_limit);
        let deepest = self.designs.iter().map(|design| design.sampled_height + design.search_surplus).max();
        let midgames = sampler.midgames(&roots, deepest.unwrap_or_default());
        let sample_for = |design: &Design| {
            let (techniques, height) = (self.techniques(design), design.sampled_height);
            let settings = Settings::without_probcut(techniques);
            let mut samples = Vec::new();
            for root in &midgames {
                let visits =
                    sampler.visits(root, &settings, Limits::depth(height + design.search_surplus), QUOTA);
                for visit in visits.into_iter().filter(|visit| visit.height <= height) {
                    let (stage, extra) = match situations::<G>().contains(&visit.stage) {
                        true => (visit.stage, 0),
                        false => (G::Heuristics::stage(&visit.game), EXTRA_DEPTH),
                    };
                    let depth = height.min(visit.height + extra).min(plies_to_end(&visit.game) - 1);
                    samples.push(sampler.measure(&visit.game, stage, techniques, depth));
                }
            }
            for plies in design.endgame.iter().flat_map(EndgameDesign::sampled) {
                if let Some(game) = sampler.endgame_node(&roots, &settings, plies) {
                    samples.push(sampler.measure(&game, G::Heuristics::STAGES, techniques, plies));
                }
            }
            samples
        };
        self.designs.iter().map(sample_for).collect()
    }

    fn techniques(&self, design: &Design) -> Techniques {
        self.switches.with_heuristic_pruning(design.heuristic_pruning) & G::Heuristics::TECHNIQUES
    }

    /// The table, and the stages that it leaves out.
    pub fn fit(&self, samples: &Samples) -> (ProbCutTable, BTreeSet<usize>) {
        let (mut fits, mut short_stages) = (Vec::new(), BTreeSet::new());
        for (design, samples) in self.designs.iter().zip(samples) {
            let midgame = std::iter::repeat_n(&design.pairs, G::Heuristics::STAGES);
            let endgame = design.endgame.as_ref().map(|endgame| &endgame.pairs);
            let fitter = |stage| StageFitter { design, samples, stage };
            let mut rows = Vec::new();
            for (stage, pairs) in midgame.chain(endgame).enumerate() {
                match fitter(stage).rows(pairs) {
                    Some(of_stage) => rows.extend(of_stage),
                    None => _ = short_stages.insert(stage),
                }
            }
            rows.extend(situations::<G>().flat_map(|stage| fitter(stage).static_rows()));
            fits.push(Fit {
                heuristic_pruning: design.heuristic_pruning,
                techniques: self.techniques(design).names(),
                single_height: design.pairs.nearest_height(design.single_height),
                score_limit: design.score_limit,
                rows,
            });
        }
        let evaluation = ProbCutTable::hash_text(self.evaluator.hash());
        (ProbCutTable { game: G::NAME.into(), evaluation, fits }, short_stages)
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
        let row =
            |(height, shallow)| self.sampled(height, shallow).or_else(|| self.extrapolated(height, shallow));
        pairs.iter().map(row).collect()
    }

    fn static_rows(&self) -> Vec<Row> {
        let thresholds = (1..).zip(&self.design.static_thresholds);
        thresholds.filter_map(|(height, &t)| self.fitted(height, 0, t)).collect()
    }

    fn sampled(&self, height: Depth, shallow: Depth) -> Option<Row> {
        self.fitted(height, shallow, self.design.threshold)
    }

    fn fitted(&self, height: Depth, shallow: Depth, t: f64) -> Option<Row> {
        let row = Row { stage: self.stage, height, shallow, t, ..Row::default() };
        let points = points(self.samples, &row, self.design.score_limit);
        let line = Regression::least_squares(&points)
            .filter(|line| points.len() >= MIN_SAMPLES && line.slope > 0.0)?;
        let Regression { slope: a, intercept: b, sigma, correlation: r } = line.true_to_tails(&points, row.t);
        Some(Row { a, b, sigma, r, samples: points.len(), ..row })
    }

    /// Takes the highest sampled pair of the same proportions, and widens its σ for the longer gap.
    fn extrapolated(&self, height: Depth, shallow: Depth) -> Option<Row> {
        let period = self.design.parity_period;
        let model = (1..height).rev().filter(|lower| (height - lower) % period == 0).find_map(|lower| {
            let scaled = shallow * lower / height;
            let scaled = scaled + (shallow - scaled) % period;
            if scaled < lower { self.sampled(lower, scaled) } else { None }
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
        Regression::least_squares(&logs).map_or(MAX_GROWTH, |line| line.slope.clamp(0.0, MAX_GROWTH))
    }
}
