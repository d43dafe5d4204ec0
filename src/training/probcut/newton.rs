//! Newton's method for a loss that depends on a weighted sum of each sample's inputs.

use nalgebra::{DMatrix, DVector};

use crate::search::Depth;

/// Holds a weight near zero until it has more samples than this to go by.
const RIDGE: f64 = 10.0;

/// Each feature's mean and deviation. In their terms all features are alike to the ridge.
pub struct Scales(Vec<(f64, f64)>);

impl Scales {
    /// The samples come with their heights, like beside like. A feature that changes only with the height gets no
    /// weight: the rows know as much, and above the sampled ones it would run away.
    pub fn of<'a>(samples: impl Iterator<Item = (Depth, &'a [i16])>) -> Self {
        let (mut sums, mut count, mut last) = (Vec::new(), 0.0, None);
        for (height, features) in samples {
            sums.resize(features.len(), (0.0, 0.0, false));
            count += 1.0;
            let beside =
                last.replace((height, features)).filter(|it| it.0 == height).map_or(features, |it| it.1);
            for ((sum, squares, varies), (&feature, &other)) in
                sums.iter_mut().zip(features.iter().zip(beside))
            {
                *sum += f64::from(feature);
                *squares += f64::from(feature).powi(2);
                *varies |= feature != other;
            }
        }
        let scale = |(sum, squares, varies): (f64, f64, bool)| {
            let variance = if varies { squares / count - (sum / count).powi(2) } else { 0.0 };
            (sum / count, variance.max(0.0).sqrt())
        };
        Self(sums.into_iter().map(scale).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

/// One step, for the features' weights and for an offset in each group of samples.
pub struct Step<'a> {
    scales: &'a Scales,
    inputs: Vec<f64>,
    pull: Vec<f64>,
    curvature: Vec<f64>,
}

impl<'a> Step<'a> {
    pub fn new(scales: &'a Scales, groups: usize) -> Self {
        let size = scales.len() + groups;
        Self { scales, inputs: vec![0.0; size], pull: vec![0.0; size], curvature: vec![0.0; size * size] }
    }

    /// `pull` is how fast the sample's loss falls as its sum rises, and `bend` how fast that changes.
    pub fn add(&mut self, features: &[i16], group: usize, pull: f64, bend: f64) {
        self.inputs.fill(0.0);
        self.inputs[features.len() + group] = 1.0;
        for ((input, &feature), &(mean, deviation)) in
            self.inputs.iter_mut().zip(features).zip(&self.scales.0)
        {
            *input = if deviation > 0.0 { (f64::from(feature) - mean) / deviation } else { 0.0 };
        }
        let add_scaled = |sums: &mut [f64], factor: f64| {
            sums.iter_mut().zip(&self.inputs).for_each(|(sum, input)| *sum += factor * input);
        };
        add_scaled(&mut self.pull, pull);
        for (row, input) in self.curvature.chunks_mut(self.inputs.len()).zip(&self.inputs) {
            if (bend * input).abs() > 1e-4 {
                add_scaled(row, bend * input);
            }
        }
    }

    /// Moves `weights`, whose first is that of a constant 1 and keeps their sum zero in the mean sample, and
    /// returns what each group's offset moves by. No sum moves by more than `limit` for one deviation of a feature.
    pub fn take(mut self, weights: &mut [f64], limit: f64) -> Vec<f64> {
        let size = self.pull.len();
        for ((pull, weight), (_, deviation)) in self.pull.iter_mut().zip(&*weights).zip(&self.scales.0) {
            *pull -= RIDGE * weight * deviation;
        }
        let curvature = DMatrix::from_vec(size, size, self.curvature) + DMatrix::identity(size, size) * RIDGE;
        let step =
            curvature.cholesky().map_or(DVector::zeros(size), |it| it.solve(&DVector::from_vec(self.pull)));
        let step = &step * (limit / step.amax()).min(1.0);
        for (index, &(mean, deviation)) in self.scales.0.iter().enumerate().filter(|(_, it)| it.1 > 0.0) {
            weights[index] += step[index] / deviation;
            weights[0] -= step[index] / deviation * mean;
        }
        step.iter().skip(weights.len()).copied().collect()
    }
}

pub fn weigh(weights: &[f64], features: &[i16]) -> f64 {
    weights.iter().zip(features).map(|(weight, &feature)| weight * f64::from(feature)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_that_only_tells_the_height_is_left_out() {
        let samples = [(13, [1, 13, 2]), (13, [1, 13, 4]), (15, [1, 15, 2]), (15, [1, 15, 4])];
        let scales = Scales::of(samples.iter().map(|(height, features)| (*height, &features[..])));
        assert_eq!(scales.0, [(1.0, 0.0), (14.0, 0.0), (3.0, 1.0)]);
    }
}
