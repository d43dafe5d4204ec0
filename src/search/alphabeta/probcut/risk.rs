//! The position model: a node's features x move the prediction by w·x, and widen or narrow σ by exp(u·x).

use serde::Deserialize;

use super::features::{Features, MAX_FEATURES};
use crate::search::{Bound, Depth, Heuristics, Searchable};

/// Sums are whole numbers, so that every machine makes the same cuts.
const WEIGHT_ONE: i32 = 1 << 16;
const STEPS_PER_ONE: i32 = 32;
/// No factor is more than this many steps from 1, which is twelve times either way.
const MAX_STEPS: i32 = 80;

static FACTORS: [f64; 2 * MAX_STEPS as usize + 1] = {
    // exp(1 / `STEPS_PER_ONE`).
    const STEP: f64 = 1.031_743_407_499_102_8;
    let (mut factors, middle, mut steps) = ([1.0; _], MAX_STEPS as usize, 1);
    while steps <= middle {
        factors[middle + steps] = factors[middle + steps - 1] * STEP;
        factors[middle - steps] = 1.0 / factors[middle + steps];
        steps += 1;
    }
    factors
};

/// Tries that err for the same reasons, and so share their weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    /// Of depth 0.
    Static,
    Searched,
    /// Of the nodes that are searched to the end of the game.
    Endgame,
}

impl Family {
    pub const ALL: [Self; 3] = [Self::Static, Self::Searched, Self::Endgame];

    pub fn of<G: Searchable>(stage: usize, shallow: Depth) -> Self {
        match shallow {
            _ if stage == G::Heuristics::STAGES => Self::Endgame,
            0 => Self::Static,
            _ => Self::Searched,
        }
    }

    pub fn name(self) -> &'static str {
        ["static", "searched", "endgame"][self as usize]
    }
}

/// What one unit of a feature adds to the prediction, and to ln σ: `risk + skew` for errors upward, and
/// `risk − skew` downward.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weight {
    pub feature: String,
    pub shift: f64,
    pub risk: f64,
    pub skew: f64,
}

/// A family's weights, in the order of the features. The default changes nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Risk {
    shift: [i32; MAX_FEATURES],
    downward: [i32; MAX_FEATURES],
    upward: [i32; MAX_FEATURES],
}

impl Risk {
    pub fn new(weights: &[Weight], names: &[&str]) -> Self {
        let in_order = |number: fn(&Weight) -> f64| {
            std::array::from_fn(|index| {
                let weight = weights.iter().find(|it| Some(&&*it.feature) == names.get(index));
                weight.map_or(0, |it| (number(it) * f64::from(WEIGHT_ONE)).round() as i32)
            })
        };
        Self {
            shift: in_order(|it| it.shift),
            downward: in_order(|it| it.risk - it.skew),
            upward: in_order(|it| it.risk + it.skew),
        }
    }

    #[inline(always)]
    pub fn shift(&self, features: &Features) -> f64 {
        weigh(&self.shift, features) as f64 / f64::from(WEIGHT_ONE)
    }

    /// The factor on the side to which the deep value must err for a cut at `bound` to be wrong.
    #[inline(always)]
    pub fn against(&self, bound: Bound, features: &Features) -> f64 {
        let weights = if bound == Bound::Lower { &self.downward } else { &self.upward };
        let step = i64::from(WEIGHT_ONE / STEPS_PER_ONE);
        let steps = (weigh(weights, features) + step / 2).div_euclid(step);
        FACTORS[(steps.clamp((-MAX_STEPS).into(), MAX_STEPS.into()) + i64::from(MAX_STEPS)) as usize]
    }

    /// exp(u·x), which lies between the two sides' factors.
    pub fn overall(&self, features: &Features) -> f64 {
        (self.against(Bound::Lower, features) * self.against(Bound::Upper, features)).sqrt()
    }
}

#[inline(always)]
fn weigh(weights: &[i32; MAX_FEATURES], features: &Features) -> i64 {
    weights.iter().zip(features).map(|(&weight, &feature)| i64::from(weight) * i64::from(feature)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_factor_is_the_exponential_of_the_weighted_features_on_each_side() {
        let weights = [Weight { feature: "b".into(), shift: -2.5, risk: 0.25, skew: 0.125 }];
        let (risk, mut features) = (Risk::new(&weights, &["a", "b"]), [0; MAX_FEATURES]);
        features[..2].copy_from_slice(&[9, 4]);
        let found = [Bound::Lower, Bound::Upper].map(|bound| risk.against(bound, &features).ln());
        assert!((found[0] - 0.5).abs() < 1e-9 && (found[1] - 1.5).abs() < 1e-9, "{found:?}");
        assert!((risk.overall(&features).ln() - 1.0).abs() < 1e-9);
        assert_eq!(risk.shift(&features), -10.0);
        features[1] = i16::MIN;
        assert!((risk.overall(&features).ln() + 2.5).abs() < 1e-9);
    }
}
