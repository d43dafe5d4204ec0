//! Fitting the model that turns scores into chances, by maximum likelihood.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

use crate::game::Score;
use crate::games::chess::nnue::Network;
use crate::games::chess::wdl::WdlModel;

/// Scores are counted in bins this wide.
const BIN: i32 = 8;
/// Larger scores say nothing about where the chances turn.
const SCORE_LIMIT: i32 = 1200;
/// The positions of a game share one result, so games are what counts. Fits to 50 differ by a factor of four.
const MIN_GAMES: usize = 100;
/// Fits to thousands of games lie well within this. Beyond it the results did not pin a parameter down.
const PLAUSIBLE: RangeInclusive<f64> = 25.0..=2000.0;

fn is_plausible(model: &WdlModel) -> bool {
    model.midpoint.iter().chain(&model.spread).all(|value| PLAUSIBLE.contains(value))
}

/// The model to keep where none can be fitted, and whose it is. All nets score in the same units.
pub fn fallback(former: Option<WdlModel>) -> (WdlModel, &'static str) {
    match former.filter(is_plausible) {
        Some(model) => (model, "its former"),
        None => (Network::embedded().wdl, "the embedded net's"),
    }
}

/// How often each score and material led to a loss, a draw and a win.
#[derive(Default)]
pub struct Outcomes(BTreeMap<(i32, u32), [u32; 3]>);

impl Outcomes {
    pub fn add(&mut self, score: Score, material: u32, result: i16) {
        if score.0.abs() <= SCORE_LIMIT {
            let bin = (score.0 + BIN / 2).div_euclid(BIN) * BIN;
            self.0.entry((bin, material)).or_default()[(result.signum() + 1) as usize] += 1;
        }
    }

    pub fn positions(&self) -> u64 {
        self.0.values().flatten().map(|&count| u64::from(count)).sum()
    }

    fn log_likelihood(&self, model: &WdlModel) -> f64 {
        let of_bin = |(&(score, material), counts): (&(i32, u32), &[u32; 3])| {
            let [loss, win] = [-score, score].map(|score| model.win_chance(score.into(), material));
            let chances = [loss, 1.0 - win - loss, win];
            chances
                .iter()
                .zip(counts)
                .map(|(chance, &count)| f64::from(count) * chance.max(1e-12).ln())
                .sum::<f64>()
        };
        self.0.iter().map(of_bin).sum()
    }

    /// Fails unless the outcomes, which come from so many `games`, determine a model.
    pub fn fit(&self, games: usize) -> Result<WdlModel> {
        ensure!(games >= MIN_GAMES, "{games} are too few, and it takes {MIN_GAMES}");
        let occurs = |result: usize| self.0.values().any(|counts| counts[result] > 0);
        ensure!((0..3).all(occurs), "they lack wins, draws or losses");
        let model = self.most_likely();
        ensure!(is_plausible(&model), "their results say too little about what a score is worth");
        Ok(model)
    }

    /// Four parameters on a smooth surface: a pattern search in whole steps finds them on any machine.
    fn most_likely(&self) -> WdlModel {
        let mut model = WdlModel::default();
        let mut best = self.log_likelihood(&model);
        let mut step = 64.0;
        while step >= 1.0 {
            let before = best;
            for (parameter, change) in (0..4).flat_map(|parameter| [(parameter, step), (parameter, -step)]) {
                let mut candidate = model;
                [&mut candidate.midpoint, &mut candidate.spread][parameter / 2][parameter % 2] += change;
                let likelihood =
                    if candidate.is_valid() { self.log_likelihood(&candidate) } else { f64::MIN };
                if likelihood > best {
                    (model, best) = (candidate, likelihood);
                }
            }
            if best == before {
                step /= 2.0;
            }
        }
        model
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::training::{Purpose, rng_for};

    #[test]
    fn the_fit_recovers_the_model_that_drew_the_results() {
        let truth = WdlModel { midpoint: [260.0, 140.0], spread: [70.0, 150.0] };
        let mut rng = rng_for(Purpose::Datagen, 1, 0);
        let mut outcomes = Outcomes::default();
        for _ in 0..200_000 {
            let (score, material) = (Score(rng.random_range(-600..600)), 10 + 17 * rng.random_range(0..5));
            let [win, draw, _] = truth.per_mille(score, material);
            let roll = rng.random_range(0..1000);
            outcomes.add(score, material, 1 - i16::from(roll >= win) - i16::from(roll >= win + draw));
        }
        let fitted = outcomes.fit(2000).unwrap();
        let pairs = [fitted.midpoint, fitted.spread]
            .concat()
            .into_iter()
            .zip([truth.midpoint, truth.spread].concat());
        assert!(pairs.into_iter().all(|(found, wanted)| (found - wanted).abs() < 6.0), "{fitted:?}");
        assert!(outcomes.fit(MIN_GAMES - 1).is_err());
    }

    #[test]
    fn results_of_one_kind_or_unrelated_to_the_scores_fit_no_model() {
        let results: [fn(i32) -> i32; 3] = [|_| 0, i32::signum, |score| score.rem_euclid(3) - 1];
        for result in results {
            let mut outcomes = Outcomes::default();
            for (score, material) in (-300..300).flat_map(|score| [(score, 10), (score, 78)]) {
                outcomes.add(Score(score), material, result(score) as i16);
            }
            assert!(outcomes.fit(1200).is_err());
        }
    }

    #[test]
    fn a_former_model_is_kept_unless_it_lies_at_its_bounds() {
        let sound = WdlModel { midpoint: [260.0, 140.0], spread: [70.0, 150.0] };
        assert_eq!(fallback(Some(sound)).0, sound);
        assert_eq!(fallback(Some(WdlModel { midpoint: [1.0, 1.0], ..sound })).0, Network::embedded().wdl);
    }
}
