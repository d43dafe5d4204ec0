//! Simultaneous perturbation stochastic approximation (SPSA), after Spall: every value is pushed up or down at
//! random, the result plays its mirror image, and all values move towards the winner's.

use rand::RngExt;

use super::Parameter;
use crate::training::{Purpose, rng_for};

/// Spall's exponents for the decay of the gain and of the steps.
const GAIN_DECAY: f64 = 0.602;
const STEP_DECAY: f64 = 0.101;
/// The gain decays as if this share of the run had gone before, so that the first pairs do not count too much.
const STABILITY: f64 = 0.1;
/// No more of the path is kept than a plot can show.
const PATH_POINTS: u64 = 500;

pub struct Spsa {
    pub parameters: Vec<Parameter>,
    pub values: Vec<f64>,
    /// The values after so many pairs.
    pub path: Vec<(u64, Vec<f64>)>,
    pub pairs: u64,
    pub pairs_played: u64,
    seed: u64,
}

impl Spsa {
    pub fn new(parameters: Vec<Parameter>, pairs: u64, seed: u64) -> Self {
        let values: Vec<f64> = parameters.iter().map(|parameter| parameter.start).collect();
        Self { parameters, path: vec![(0, values.clone())], values, pairs, pairs_played: 0, seed }
    }

    /// For each value, the first player's offset in `pair`, and a dither that makes rounding fair.
    fn perturbation(&self, pair: u64) -> impl Iterator<Item = (f64, f64)> {
        let mut rng = rng_for(Purpose::Tuning, self.seed, pair);
        let widening = (self.pairs as f64 / pair as f64).powf(STEP_DECAY);
        self.parameters.iter().map(move |parameter| {
            let sign = if rng.random() { 1.0 } else { -1.0 };
            let dither = if parameter.is_whole { rng.random_range(-0.5..0.5) } else { 0.0 };
            (sign * parameter.step * widening, dither)
        })
    }

    /// The two players' options in `pair`, counted from 1.
    pub fn options(&self, pair: u64) -> [Vec<(String, String)>; 2] {
        [1.0, -1.0].map(|sign| {
            let values = self.values.iter().zip(self.perturbation(pair));
            let values = values.map(|(value, (offset, dither))| value + sign * offset + dither);
            self.parameters.iter().zip(values).map(|(it, value)| (it.name.clone(), it.text(value))).collect()
        })
    }

    /// `lead` is the first player's wins less its losses.
    pub fn learn(&mut self, pair: u64, lead: i8) {
        let gain = ((1.0 + STABILITY) / (STABILITY + pair as f64 / self.pairs as f64)).powf(GAIN_DECAY);
        let offsets: Vec<_> = self.perturbation(pair).collect();
        for ((value, it), (offset, _)) in self.values.iter_mut().zip(&self.parameters).zip(offsets) {
            let change = gain * it.rate * it.step.powi(2) * f64::from(lead) / offset;
            *value = (*value + change).clamp(it.min, it.max);
        }
        self.pairs_played += 1;
        if self.pairs_played.is_multiple_of(self.pairs.div_ceil(PATH_POINTS))
            || self.pairs_played == self.pairs
        {
            self.path.push((self.pairs_played, self.values.clone()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noisy_games_lead_to_the_best_values_and_never_out_of_range() {
        let parameters = ["A=20,0,100,10", "B=0.9,0,1,0.1", "C=3,0,4,1"].map(|it| it.parse().unwrap());
        let (mut spsa, mut rng) = (Spsa::new(parameters.into(), 8000, 1), rng_for(Purpose::Datagen, 0, 0));
        for pair in 1..=spsa.pairs {
            let [first, second] = spsa.options(pair).map(|options| {
                let [a, b, c] = [0, 1, 2].map(|index| options[index].1.parse::<f64>().unwrap());
                assert!(a.fract() == 0.0 && (0.0..=1.0).contains(&b) && c <= 4.0);
                20.0 * c - 0.1 * (a - 50.0).powi(2) - 1000.0 * (b - 0.6).powi(2)
            });
            let chance = 1.0 / (1.0 + 10_f64.powf((second - first) / 400.0));
            spsa.learn(pair, (0..2).map(|_| if rng.random_bool(chance) { 1 } else { -1 }).sum());
        }
        let [a, b, c] = spsa.values[..] else { panic!() };
        assert!((a - 50.0).abs() < 3.0 && (b - 0.6).abs() < 0.03 && c > 3.7, "{a} {b} {c}");
        assert_eq!((spsa.path.len(), &spsa.path[500].1), (501, &spsa.values));
    }
}
