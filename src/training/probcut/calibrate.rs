//! Collecting the samples that a table is fitted to, and keeping them in a file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::fit::{Fitted, Fitter};
use super::recorder::Quota;
use super::sampling::{Sample, Sampler, new_pool, plies_to_end};
use super::{Calibrated, Design};
use crate::io::record_file::{Format, Journal, RecordReader};
use crate::search::alphabeta::Settings;
use crate::search::alphabeta::probcut::{Visit, feature_names, situations};
use crate::search::{Depth, Heuristics, Limits, Pool};
use crate::training::{Purpose, jobs, rng_for};

/// The samples of version 1 have no position, height or features.
pub const SAMPLES: Format = Format { name: "sigmacut-probcut-samples", version: 2 };
/// A node is searched this much beyond its own height, so that the rows above it have more to go by.
pub(super) const EXTRA_DEPTH: Depth = 2;
/// Static tries are cheap to sample, and have many stages and thin tails.
const QUOTA: Quota = Quota { of_checks: 1, of_static_tries: 40 };
/// So many nodes of each game are searched to the greatest height.
const TALL_SAMPLES: usize = 2;
/// Those searches cost more than all others, so after so many games they go only half as far beyond the rest.
const TALLEST_GAMES: u64 = 40;
/// Where the games that were asked for leave a stage short of samples, more are played in batches of this size.
const FURTHER_GAMES: u64 = 10;
/// A stage that is still short after so many games is one that the game hardly reaches, and gets no rows.
const MAX_FURTHER_GAMES: u64 = 500;

/// The samples of each fit.
pub type Samples = Vec<Vec<Sample>>;

/// What the samples of a file depend on.
#[derive(Serialize, Deserialize)]
pub struct SampleSettings {
    pub game: String,
    start: String,
    pub evaluation: String,
    pub techniques: Vec<String>,
    /// The sampled height of each fit.
    pub heights: Vec<Depth>,
    #[serde(default)]
    features: Vec<String>,
    seed: u64,
}

/// The settings of a file of samples, and its samples game by game. The file stays as it is.
pub fn read_samples<G: Calibrated>(path: &Path) -> Result<(SampleSettings, Vec<Samples>)> {
    let (mut reader, shown, mut by_game) = (RecordReader::open(path, SAMPLES)?, path.display(), Vec::new());
    let damaged = || format!("{shown} is damaged");
    let settings: SampleSettings = serde_json::from_value(reader.settings.clone()).with_context(damaged)?;
    ensure!(settings.game == G::NAME, "{shown} holds samples of {}, not {}", settings.game, G::NAME);
    let has_own_features = settings.features.is_empty() || settings.features == feature_names::<G>();
    ensure!(has_own_features, "{shown} was sampled with other features than {} has now", G::NAME);
    while let Some(record) = reader.next_record()? {
        by_game.push(serde_json::from_slice(&record).with_context(damaged)?);
    }
    Ok((settings, by_game))
}

pub struct Calibration<'a, G: Calibrated> {
    /// Where the games begin.
    pub start: G,
    pub evaluator: &'a G::Evaluator,
    pub fitter: &'a Fitter<G>,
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
        self.fitter.expect_feasible()?;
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
            let fitted = self.fitter.fit_games(&by_game[..games as usize]);
            if fitted.short_stages.is_empty() || games >= min_games + MAX_FURTHER_GAMES {
                return Ok(fitted);
            }
            games += FURTHER_GAMES;
        }
    }

    fn settings(&self) -> SampleSettings {
        SampleSettings {
            game: G::NAME.into(),
            start: format!("{:016x}", self.start.zobrist_key()),
            evaluation: self.fitter.evaluation.clone(),
            techniques: self.fitter.switches.names(),
            heights: self.fitter.designs.iter().map(|design| design.sampled_height).collect(),
            features: feature_names::<G>().into_iter().map(String::from).collect(),
            seed: self.seed,
        }
    }

    fn sample_game(&self, pool: &mut Pool<G>, game: u64) -> Samples {
        let mut sampler = Sampler { pool, rng: rng_for(Purpose::Calibration, self.seed, game) };
        let designs = &self.fitter.designs;
        let roots = sampler.roots(&self.start, designs[0].score_limit);
        let deepest = designs.iter().map(|design| design.sampled_height + design.search_surplus).max();
        let midgames = sampler.midgames(&roots, deepest.unwrap_or_default());
        let sample_for = |design: &Design| {
            let tall_surplus = design.tall_surplus / if game < TALLEST_GAMES { 1 } else { 2 };
            let design = &Design { tall_surplus, ..design.clone() };
            let settings = Settings::without_probcut(self.fitter.techniques(design));
            let mut samples = sample_midgames(&mut sampler, &midgames, design, &settings);
            samples.extend(sample_endgames(&mut sampler, &roots, design, &settings));
            samples
        };
        designs.iter().map(sample_for).collect()
    }
}

fn sample_midgames<G: Calibrated>(
    sampler: &mut Sampler<G>,
    roots: &[&G],
    design: &Design,
    settings: &Settings,
) -> Vec<Sample> {
    let (top, tall) = (design.sampled_height, design.sampled_height + design.tall_surplus);
    let limits = Limits::depth(top + design.search_surplus);
    let mut visits: Vec<_> =
        roots.iter().flat_map(|root| sampler.visits(root, settings, limits, QUOTA)).collect();
    let is_static = |visit: &Visit| situations::<G>().contains(&visit.stage);
    let static_heights = design.linear.static_tries.len().max(design.position.static_tries.len()) as Depth;
    visits.retain(|(_, visit)| visit.height <= if is_static(visit) { top.min(static_heights) } else { top });

    // A long search meets its great heights as far from the root as a short one meets its middle ones.
    let may_be_tall = |(game, visit): &&(G, Visit)| {
        tall > top && !is_static(visit) && 2 * visit.height > top && plies_to_end(game) > tall
    };
    let candidates: Vec<_> = visits.iter().filter(may_be_tall).collect();
    let chosen = candidates.sample(&mut sampler.rng, TALL_SAMPLES);
    let tall_visits: Vec<_> =
        chosen.map(|(game, visit)| (game.clone(), Visit { height: tall, ..*visit })).collect();

    let measure = |(game, visit): (G, Visit)| {
        let (stage, extra) =
            if is_static(&visit) { (visit.stage, 0) } else { (G::Heuristics::stage(&game), EXTRA_DEPTH) };
        let depth = (visit.height + extra).min(top.max(visit.height)).min(plies_to_end(&game) - 1);
        sampler.measure(&game, &Visit { stage, ..visit }, settings.techniques, depth)
    };
    visits.into_iter().chain(tall_visits).map(measure).collect()
}

fn sample_endgames<G: Calibrated>(
    sampler: &mut Sampler<G>,
    roots: &[G],
    design: &Design,
    settings: &Settings,
) -> Vec<Sample> {
    let Some(endgame) = &design.endgame else { return Vec::new() };
    let surplus = endgame.tall_surplus.min(design.tall_surplus);
    let tall = (surplus > 0).then(|| endgame.sampled_plies + sampler.rng.random_range(1..=surplus));
    let measure = |height| {
        let (game, visit) = sampler.endgame_node(roots, settings, height)?;
        let visit = Visit { stage: G::Heuristics::STAGES, height, ..visit };
        Some(sampler.measure(&game, &visit, settings.techniques, height))
    };
    endgame.sampled().chain(tall).filter_map(measure).collect()
}
