//! Newton's method for a loss that depends on a weighted sum of each sample's inputs.

use nalgebra::{DMatrix, DVector};

/// Holds a weight near zero until it has more samples than this to go by.
const RIDGE: f64 = 10.0;

/// Each feature's mean and deviation. In their terms all features are alike to the ridge.
pub struct Scales(Vec<(f64, f64)>);

impl Scales {
    pub fn of<'a>(samples: impl Iterator<Item = &'a [i16]>) -> Self {
        let (mut sums, mut count) = (Vec::new(), 0.0);
        for features in samples {
            sums.resize(features.len(), (0.0, 0.0));
            count += 1.0;
            for ((sum, squares), feature) in sums.iter_mut().zip(features.iter().copied().map(f64::from)) {
                (*sum, *squares) = (*sum + feature, *squares + feature * feature);
            }
        }
        let scale = |(sum, squares): (f64, f64)| {
            (sum / count, (squares / count - (sum / count).powi(2)).max(0.0).sqrt())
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
