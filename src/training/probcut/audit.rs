//! Does a table keep its promise? Real cuts are searched again in full, and fresh residuals are counted.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::rates::{Outcome, Rates, Trial};
use super::recorder::Quota;
use super::regression::tail_share;
use super::sampling::{Sampler, ending_in, new_pool};
use super::{Calibrated, Design};
use crate::search::alphabeta::Settings;
use crate::search::alphabeta::probcut::{Family, Fit, Forecast, Plan, Risk, Visit, feature_names};
use crate::search::{Bound, Certainty, Depth, Limits, MAX_DEPTH, Pool};
use crate::training::{Purpose, jobs, rng_for};

/// Each tail must hold between these multiples of the promised share.
pub const TAIL_TOLERANCE: RangeInclusive<f64> = 0.4..=1.5;
const QUOTA: Quota = Quota { of_checks: 6, of_static_tries: 6 };
const TALL_QUOTA: Quota = Quota { of_checks: 3, of_static_tries: 0 };
/// A default audit goes this far beyond the heights whose rows were fitted to samples of their own.
const EXTRAPOLATED_HEIGHTS: Depth = 2;
/// A table that has cut nothing in this many games is not going to.
const PATIENCE_GAMES: u64 = 20;
const RISK_CLASSES: usize = 5;

/// Which heights are audited.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    /// In every search.
    pub height: Depth,
    /// In one search of each game.
    pub tall_height: Depth,
}

impl Reach {
    pub fn up_to(height: Depth) -> Self {
        Self { height, tall_height: height }
    }

    /// Quick, but with some cuts of `plan` in it, and a look at the extrapolated rows where that is affordable.
    pub fn usual(design: &Design, plan: &Plan) -> Self {
        let lowest_cuts = (1..=MAX_DEPTH).find(|&height| plan.cuts_at(height));
        let height = design.audited_height.max(lowest_cuts.unwrap_or_default());
        let tall_height = design.sampled_height + EXTRAPOLATED_HEIGHTS;
        let is_tall = design.tall_surplus > 0 && plan.cuts_at(tall_height);
        Self { height, tall_height: if is_tall { tall_height.max(height) } else { height } }
    }
}

pub struct Audit<'a, G: Calibrated> {
    /// Where the games begin.
    pub start: G,
    pub evaluator: &'a G::Evaluator,
    /// The search under audit, and the fit that its plan was made from.
    pub settings: &'a Settings,
    pub fit: &'a Fit,
    pub seed: u64,
    pub threads: usize,
}

/// The trials that have something in common.
#[derive(Clone, Debug, Serialize)]
pub struct Part {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stage: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<Depth>,
    /// The mean factor exp(u·x).
    pub sigma: f64,
    #[serde(flatten)]
    pub rates: Rates,
}

impl Part {
    fn of(trials: &[Trial], stage: Option<usize>, height: Option<Depth>) -> Self {
        let sigma = trials.iter().fold(0.0, |sum, trial| sum + trial.risk) / trials.len().max(1) as f64;
        Self { stage, height, sigma, rates: Rates::of(trials) }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Findings {
    pub passed: bool,
    pub cuts_passed: bool,
    pub tails_passed: bool,
    #[serde(flatten)]
    pub pooled: Rates,
    /// By stage and height.
    pub cells: Vec<Part>,
    pub by_height: Vec<Part>,
    /// In fifths of the residuals, from the calmest positions to the wildest.
    pub by_risk: Vec<Part>,
}

impl Findings {
    fn of(mut trials: Vec<Trial>) -> Self {
        let pooled = Rates::of(&trials);
        let cuts_passed = pooled.cuts > 0 && pooled.wrong_rate <= pooled.promised_rate;
        let is_as_promised = |tail: f64| TAIL_TOLERANCE.contains(&(tail / pooled.promised_tail));
        let tails_passed = is_as_promised(pooled.upper_tail) && is_as_promised(pooled.lower_tail);

        trials.sort_by(|one, other| one.risk.total_cmp(&other.risk));
        let mut classes = vec![Vec::new(); RISK_CLASSES];
        let mut residuals_before = 0;
        for &trial in &trials {
            let class = residuals_before * RISK_CLASSES / pooled.residuals.max(1) as usize;
            classes[class.min(RISK_CLASSES - 1)].push(trial);
            residuals_before += usize::from(!trial.is_cut());
        }
        let by_risk = classes.iter().map(|class| Part::of(class, None, None)).collect();

        trials.sort_by_key(|trial| trial.height);
        let heights = trials.chunk_by(|one, other| one.height == other.height);
        let by_height = heights.map(|part| Part::of(part, None, Some(part[0].height))).collect();
        trials.sort_by_key(|trial| trial.stage);
        let cells = trials.chunk_by(|one, other| (one.stage, one.height) == (other.stage, other.height));
        let cells = cells.map(|part| Part::of(part, Some(part[0].stage), Some(part[0].height))).collect();
        Self {
            passed: cuts_passed && tails_passed,
            cuts_passed,
            tails_passed,
            pooled,
            cells,
            by_height,
            by_risk,
        }
    }
}

impl<G: Calibrated> Audit<'_, G> {
    /// Plays games until `cuts` cuts have been searched again. `progress` hears how many have been.
    pub fn run(&self, reach: Reach, cuts: u64, mut progress: impl FnMut(u64)) -> Result<Findings> {
        let has_cuts = (1..=reach.height).any(|height| self.settings.probcut.cuts_at(height));
        ensure!(has_cuts, "there is nothing to audit: ProbCut cuts at no height up to {}", reach.height);
        // The linear model is judged in the position model's classes too, which shows what that is for.
        let risks = Family::ALL.map(|family| self.fit.risk(family, &feature_names::<G>()));
        let (mut trials, mut examined, mut idle_games) = (Vec::new(), 0, 0);
        let audit_game = |pool: &mut Pool<G>, game| self.audit_game(pool, game, reach, &risks);
        let take = |found: Vec<Trial>| {
            let new_cuts = found.iter().filter(|trial| trial.is_cut()).count() as u64;
            (examined, idle_games) = (examined + new_cuts, if new_cuts == 0 { idle_games + 1 } else { 0 });
            trials.extend(found);
            progress(examined);
            Ok(examined < cuts && idle_games < PATIENCE_GAMES)
        };
        jobs::run_in_order(0..u64::MAX, self.threads, || new_pool(self.evaluator), audit_game, take)?;
        Ok(Findings::of(trials))
    }

    fn audit_game(&self, pool: &mut Pool<G>, game: u64, reach: Reach, risks: &[Risk]) -> Vec<Trial> {
        let mut sampler = Sampler { pool, rng: rng_for(Purpose::Audit, self.seed, game) };
        let design = G::design(self.fit.heuristic_pruning);
        let roots = sampler.roots(&self.start, design.score_limit);
        let mut searches = Vec::new();
        for (heights, quota, count) in
            [(1..=reach.height, QUOTA, usize::MAX), (reach.height + 1..=reach.tall_height, TALL_QUOTA, 1)]
        {
            let depth = heights.end() + design.search_surplus;
            let midgames =
                sampler.midgames(&roots, depth).into_iter().take(count).filter(|_| !heights.is_empty());
            searches.extend(midgames.map(|root| (root, Limits::depth(depth), heights.clone(), quota)));
        }
        searches.extend(design.endgame.and_then(|endgame| {
            // A greater height asked for takes the endgame as much further.
            let plies = endgame.audited_plies + reach.height - design.audited_height;
            let limits = Limits { solve: Some(Certainty::STEPS[0]), ..Limits::default() };
            Some((ending_in(&roots, plies + 1)?, limits, 1..=plies, QUOTA))
        }));
        let mut trials = Vec::new();
        for (root, limits, heights, quota) in searches {
            for (game, visit) in sampler.visits(root, self.settings, limits, quota) {
                if heights.contains(&visit.height) {
                    trials.extend(self.examine(&mut sampler, &game, &visit, risks));
                }
            }
        }
        trials
    }

    fn examine(&self, sampler: &mut Sampler<G>, game: &G, visit: &Visit, risks: &[Risk]) -> Vec<Trial> {
        let (&Visit { stage, height, features, cut, .. }, plan) = (visit, &self.settings.probcut);
        let trial = |shallow, threshold, outcome| {
            let risk = risks[Family::of::<G>(stage, shallow) as usize].overall(&features);
            Trial { stage, height, risk, promised: tail_share(threshold), outcome }
        };
        if let Some(cut) = cut {
            let is_right = sampler.confirms(game, self.settings.techniques, height, cut);
            let outcome = if is_right { Outcome::RightCut } else { Outcome::WrongCut };
            return vec![trial(cut.attempt.depth, cut.attempt.threshold, outcome)];
        }
        if plan.tries(stage, height).is_empty() {
            return Vec::new();
        }
        let sample = sampler.measure(game, visit, self.settings.techniques, height);
        let residuals = plan.tries(stage, height).iter().filter_map(|planned| {
            let (shallow, deep) = sample.pair(planned.depth, height, self.fit.score_limit)?;
            let excess = |bound| {
                let Forecast { slope, intercept, sigma } = plan.forecast(planned, bound, || features);
                (deep - slope * shallow - intercept) / (planned.threshold * sigma)
            };
            let outcome = match (excess(Bound::Upper) > 1.0, excess(Bound::Lower) < -1.0) {
                (true, _) => Outcome::Above,
                (_, true) => Outcome::Below,
                _ => Outcome::Within,
            };
            Some(trial(planned.depth, planned.threshold, outcome))
        });
        residuals.collect()
    }
}
