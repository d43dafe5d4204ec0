//! What a score means: the chances of a win, a draw and a loss, and centipawns on a fixed scale.

use serde::{Deserialize, Serialize};

use crate::game::Score;

/// The model is fitted within this range of material, and is constant beyond it.
const MATERIAL_RANGE: (u32, u32) = (10, 78);

/// P(win) = sigmoid((score − midpoint) / spread), and the same for the opponent.
/// Each parameter is given for the least and for the most material, and is linear in between.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WdlModel {
    pub midpoint: [f64; 2],
    pub spread: [f64; 2],
}

impl Default for WdlModel {
    /// Leaves scores as they are.
    fn default() -> Self {
        Self { midpoint: [100.0; 2], spread: [100.0; 2] }
    }
}

impl WdlModel {
    pub fn is_valid(&self) -> bool {
        self.midpoint.iter().chain(&self.spread).all(|value| (1.0..=10_000.0).contains(value))
    }

    pub fn win_chance(&self, score: f64, material: u32) -> f64 {
        1.0 / (1.0 + ((at(self.midpoint, material) - score) / at(self.spread, material)).exp())
    }

    /// Wins, draws and losses in a thousand games.
    pub fn per_mille(&self, score: Score, material: u32) -> [u32; 3] {
        let chance = |score: Score| match score.is_decided() {
            true => 1000 * u32::from(score.is_win()),
            false => (1000.0 * self.win_chance(score.0.into(), material)).round() as u32,
        };
        let win = chance(score);
        let loss = chance(-score).min(1000 - win);
        [win, 1000 - win - loss, loss]
    }

    /// 100 is the score that wins half of its games.
    pub fn centipawns(&self, score: Score, material: u32) -> i32 {
        (100.0 * f64::from(score.0) / at(self.midpoint, material)).round() as i32
    }

    /// Undoes [`Self::centipawns`].
    pub fn score(&self, centipawns: i32, material: u32) -> Score {
        Score((f64::from(centipawns) * at(self.midpoint, material) / 100.0).round() as i32)
    }
}

fn at([least, most]: [f64; 2], material: u32) -> f64 {
    let (low, high) = MATERIAL_RANGE;
    least + (most - least) * f64::from(material.clamp(low, high) - low) / f64::from(high - low)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MODEL: WdlModel = WdlModel { midpoint: [300.0, 200.0], spread: [60.0, 120.0] };

    #[test]
    fn a_hundred_centipawns_win_half_of_the_games_at_any_material() {
        for (score, material) in [(300, 3), (250, 44), (200, 78)] {
            assert_eq!(MODEL.centipawns(Score(score), material), 100);
            assert_eq!(MODEL.per_mille(Score(score), material)[0], 500);
        }
    }

    #[test]
    fn chances_are_symmetric_and_certain_for_decided_scores() {
        let [win, draw, loss] = MODEL.per_mille(Score(70), 50);
        assert_eq!(MODEL.per_mille(Score(-70), 50), [loss, draw, win]);
        assert_eq!(MODEL.per_mille(Score::mated_in(8), 50), [0, 0, 1000]);
    }
}
