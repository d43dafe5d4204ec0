//! Does a table keep its promise? Real cuts are searched again in full, and fresh residuals are counted.

use std::collections::BTreeMap;
use std::ops::{AddAssign, RangeInclusive};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::Calibrated;
use super::regression::{interval, tail_share};
use super::sampling::{Sampler, ending_in, new_pool};
use crate::search::alphabeta::Settings;
use crate::search::alphabeta::probcut::{Fit, Quota, Visit};
use crate::search::{Certainty, Depth, Limits, Pool};
use crate::training::{Purpose, jobs, rng_for};

/// Each tail must hold between these multiples of the promised share.
pub const TAIL_TOLERANCE: RangeInclusive<f64> = 0.4..=1.5;
const QUOTA: Quota = Quota { of_checks: 6, of_static_tries: 6 };
/// A table that has cut nothing in this many games is not going to.
const PATIENCE_GAMES: u64 = 20;

pub struct Audit<'a, G: Calibrated> {
    /// Where the games begin.
    pub start: G,
    pub evaluator: &'a G::Evaluator,
    /// The search under audit, and the fit that its plan was made from.
    pub settings: &'a Settings,
    pub fit: &'a Fit,
    /// Games are played until this many cuts have been searched again.
    pub cuts: u64,
    pub max_height: Depth,
    pub seed: u64,
    pub threads: usize,
}

/// Sums over cuts and residuals.
#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    cuts: u64,
    wrong_cuts: u64,
    promised_wrong: f64,
    residuals: u64,
    above: u64,
    below: u64,
    promised_beyond: f64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.cuts += other.cuts;
        self.wrong_cuts += other.wrong_cuts;
        self.promised_wrong += other.promised_wrong;
        self.residuals += other.residuals;
        self.above += other.above;
        self.below += other.below;
        self.promised_beyond += other.promised_beyond;
    }
}

/// What was found, beside what was promised. The intervals are 95% ones.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rates {
    pub cuts: u64,
    pub wrong_cuts: u64,
    pub wrong_rate: f64,
    pub wrong_rate_interval: [f64; 2],
    /// The mean 1 − Φ(t) of the cuts.
    pub promised_rate: f64,
    pub residuals: u64,
    pub upper_tail: f64,
    pub upper_tail_interval: [f64; 2],
    pub lower_tail: f64,
    pub lower_tail_interval: [f64; 2],
    /// The mean 1 − Φ(t) of the residuals.
    pub promised_tail: f64,
}

impl From<Counts> for Rates {
    fn from(counts: Counts) -> Self {
        let Counts { cuts, wrong_cuts, promised_wrong, residuals, above, below, promised_beyond } = counts;
        let share = |part: f64, whole: u64| part / whole.max(1) as f64;
        Self {
            cuts,
            wrong_cuts,
            wrong_rate: share(wrong_cuts as f64, cuts),
            wrong_rate_interval: interval(wrong_cuts, cuts),
            promised_rate: share(promised_wrong, cuts),
            residuals,
            upper_tail: share(above as f64, residuals),
            upper_tail_interval: interval(above, residuals),
            lower_tail: share(below as f64, residuals),
            lower_tail_interval: interval(below, residuals),
            promised_tail: share(promised_beyond, residuals),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Cell {
    pub stage: usize,
    pub height: Depth,
    #[serde(flatten)]
    pub rates: Rates,
}

#[derive(Clone, Debug, Serialize)]
pub struct Findings {
    pub passed: bool,
    pub cuts_passed: bool,
    pub tails_passed: bool,
    #[serde(flatten)]
    pub pooled: Rates,
    pub cells: Vec<Cell>,
}

type Cells = BTreeMap<(usize, Depth), Counts>;

impl<G: Calibrated> Audit<'_, G> {
    /// `progress` hears how many cuts have been searched again.
    pub fn run(&self, mut progress: impl FnMut(u64)) -> Result<Findings> {
        let has_cuts = (1..=self.max_height).any(|height| self.settings.probcut.cuts_at(height));
        ensure!(has_cuts, "there is nothing to audit: ProbCut cuts at no height up to {}", self.max_height);
        let (mut cells, mut pooled, mut idle_games) = (Cells::new(), Counts::default(), 0);
        let audit_game = |pool: &mut Pool<G>, game| self.audit_game(pool, game);
        let take = |found: Cells| {
            let cuts_before = pooled.cuts;
            for (cell, counts) in found {
                *cells.entry(cell).or_default() += counts;
                pooled += counts;
            }
            idle_games = if pooled.cuts == cuts_before { idle_games + 1 } else { 0 };
            progress(pooled.cuts);
            Ok(pooled.cuts < self.cuts && idle_games < PATIENCE_GAMES)
        };
        jobs::run_in_order(0..u64::MAX, self.threads, || new_pool(self.evaluator), audit_game, take)?;
        let pooled = Rates::from(pooled);
        let cuts_passed = pooled.cuts > 0 && pooled.wrong_rate <= pooled.promised_rate;
        let is_as_promised = |tail: f64| TAIL_TOLERANCE.contains(&(tail / pooled.promised_tail));
        let tails_passed = is_as_promised(pooled.upper_tail) && is_as_promised(pooled.lower_tail);
        let cells =
            cells.into_iter().map(|((stage, height), counts)| Cell { stage, height, rates: counts.into() });
        let passed = cuts_passed && tails_passed;
        Ok(Findings { passed, cuts_passed, tails_passed, pooled, cells: cells.collect() })
    }

    fn audit_game(&self, pool: &mut Pool<G>, game: u64) -> Cells {
        let mut sampler = Sampler { pool, rng: rng_for(Purpose::Audit, self.seed, game) };
        let design = G::design(self.fit.heuristic_pruning);
        let roots = sampler.roots(&self.start, design.score_limit);
        let depth = self.max_height + design.search_surplus;
        let midgames = sampler
            .midgames(&roots, depth)
            .into_iter()
            .map(|root| (root, Limits::depth(depth), self.max_height));
        let endgame = design.endgame.and_then(|endgame| {
            // A greater height asked for takes the endgame as much further.
            let plies = endgame.audited_plies + self.max_height - design.audited_height;
            let limits = Limits { solve: Some(Certainty::STEPS[0]), ..Limits::default() };
            Some((ending_in(&roots, plies + 1)?, limits, plies))
        });
        let mut cells = Cells::new();
        for (root, limits, max_height) in midgames.chain(endgame) {
            for visit in sampler.visits(root, self.settings, limits, QUOTA) {
                let Visit { stage, height, .. } = visit;
                if height <= max_height && !self.settings.probcut.tries(stage, height).is_empty() {
                    *cells.entry((stage, height)).or_default() += self.examine(&mut sampler, &visit);
                }
            }
        }
        cells
    }

    fn examine(&self, sampler: &mut Sampler<G>, visit: &Visit<G>) -> Counts {
        let (&Visit { ref game, stage, height, cut }, techniques) = (visit, self.settings.techniques);
        if let Some(cut) = cut {
            let wrong_cuts = u64::from(!sampler.confirms(game, techniques, height, cut));
            let promised_wrong = tail_share(cut.threshold);
            return Counts { cuts: 1, wrong_cuts, promised_wrong, ..Counts::default() };
        }
        let sample = sampler.measure(game, stage, techniques, height);
        let mut counts = Counts::default();
        for attempt in self.settings.probcut.tries(stage, height) {
            let Some((shallow, deep)) = sample.pair(attempt.depth, height, self.fit.score_limit) else {
                continue;
            };
            let excess = attempt.margins_off(shallow, deep);
            counts.residuals += 1;
            counts.above += u64::from(excess > 1.0);
            counts.below += u64::from(excess < -1.0);
            counts.promised_beyond += tail_share(attempt.threshold);
        }
        counts
    }
}
