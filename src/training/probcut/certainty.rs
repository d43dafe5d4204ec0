//! Are an endgame's labels true? Each certainty's verdict is compared with the proven outcome.

use anyhow::{Result, ensure};
use serde::Serialize;

use super::Calibrated;
use super::audit::Audit;
use super::regression::interval;
use super::sampling::{Sampler, ending_in};
use crate::search::{Certainty, Depth, Heuristics, Limits, Pool, Unsupervised};
use crate::training::{Purpose, jobs, rng_for};

const HASH_MEGABYTES: usize = 64;
/// So many games in a row without such an endgame show that there is none.
const PATIENCE_GAMES: u64 = 500;

/// How often the results of one certainty had the right sign: a win, a draw or a loss.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Label {
    pub percent: u8,
    pub positions: u64,
    pub right: u64,
    pub right_rate: f64,
    pub right_rate_interval: [f64; 2],
    pub passed: bool,
}

impl<G: Calibrated> Audit<'_, G> {
    /// Searches `positions` endgames of `plies`. Only close ones count, as any search gets the others right.
    pub fn labels(&self, plies: Depth, positions: u64, mut progress: impl FnMut(u64)) -> Result<Vec<Label>> {
        let has_cuts = !self.settings.probcut.tries(G::Heuristics::STAGES, plies - 1).is_empty();
        ensure!(has_cuts, "there is nothing to audit: ProbCut makes no cuts in endgames of this size");
        let percents = Certainty::STEPS.into_iter().filter_map(|step| match step {
            Certainty::Probable(percent) => Some(percent),
            _ => None,
        });
        let mut right: Vec<(u8, u64)> = percents.map(|percent| (percent, 0)).collect();
        let steps: Vec<_> = right.iter().map(|&(percent, _)| Certainty::Probable(percent)).collect();
        let new_pool = || Ok(Pool::new(self.evaluator.clone(), self.settings.clone(), HASH_MEGABYTES)?);
        let judge = |pool: &mut Pool<G>, game| {
            let mut sampler = Sampler { pool, rng: rng_for(Purpose::Audit, self.seed, game) };
            let roots = sampler.roots(&self.start, G::Heuristics::TUNING.three_to_one_lead / 2);
            let root = ending_in(&roots, plies)?;
            let pool = sampler.fresh(self.settings.clone());
            // In rising order, so that no search finds a surer one's results in the table.
            let mut sign_at = |certainty| {
                let limits = Limits { solve: Some(certainty), ..Limits::default() };
                pool.search(root, &limits.into(), &mut Unsupervised).lines[0].score.0.signum()
            };
            let signs: Vec<i32> = steps.iter().copied().map(&mut sign_at).collect();
            Some((signs, sign_at(Certainty::Outcome)))
        };
        let (mut judged, mut idle_games) = (0, 0);
        let take = |found: Option<(Vec<i32>, i32)>| {
            idle_games = if found.is_some() { 0 } else { idle_games + 1 };
            if let Some((signs, proven)) = found {
                right
                    .iter_mut()
                    .zip(signs)
                    .for_each(|((_, count), sign)| *count += u64::from(sign == proven));
                judged += 1;
                progress(judged);
            }
            ensure!(idle_games < PATIENCE_GAMES, "the games reach no close endgame of this size");
            Ok(judged < positions)
        };
        jobs::run_in_order(0..u64::MAX, self.threads, new_pool, judge, take)?;
        let label = |(percent, right)| Label {
            percent,
            positions,
            right,
            right_rate: right as f64 / positions as f64,
            right_rate_interval: interval(right, positions),
            passed: 100 * right >= u64::from(percent) * positions,
        };
        Ok(right.into_iter().map(label).collect())
    }
}
