//! Quantile regression of one tail of the errors, on a logarithmic scale. It finds the bound reach·exp(u·x) that
//! the promised share of errors exceeds, and does so along every feature and in every group. A likelihood would
//! fit the common small errors instead, which no cut is ever wrong by.

use std::collections::BTreeMap;

use statrs::statistics::{Data, OrderStatistics};

use super::newton::{Scales, Step, weigh};

/// An error counts as partly beyond a bound within about this distance of its logarithm, so that Newton's method works.
const SOFTNESS: f64 = 0.15;
const NEWTON_STEPS: usize = 12;
const MAX_STEP: f64 = 0.3;
/// A group with fewer errors beyond its bound takes the reach of the group before it.
const MIN_IN_TAIL: f64 = 5.0;
/// The group before counts for as much as so many nodes in a group's own tail.
const PRIOR_IN_TAIL: f64 = 20.0;
/// For a group in which hardly an error lies on this side at all.
const MIN_REACH: f64 = 0.05;

pub struct Error<'a> {
    /// Negative if it lies on the other side.
    pub size: f64,
    /// The chance that it is to have of exceeding its bound.
    pub share: f64,
    pub group: usize,
    /// Errors of the same node rise and fall together, and are evidence only once.
    pub node: usize,
    /// The first is always 1.
    pub features: &'a [i16],
}

pub struct Tail {
    /// By feature. They sum to zero in the mean position.
    pub weights: Vec<f64>,
    /// By group.
    pub reach: Vec<f64>,
}

impl Tail {
    /// `None` if there are no errors.
    pub fn fit(errors: &[Error], scales: &Scales, groups: usize) -> Option<Self> {
        let mut tail = Self { weights: vec![0.0; errors.first()?.features.len()], reach: vec![1.0; groups] };
        tail.measure_reach(errors);
        for _ in 0..NEWTON_STEPS {
            tail.improve(errors, scales);
        }
        tail.measure_reach(errors);
        tail.smooth_reach(errors);
        Some(tail)
    }

    /// A quantile of few nodes is mostly luck, so each group's leans on that of the group before it.
    fn smooth_reach(&mut self, errors: &[Error]) {
        for group in 1..self.reach.len() {
            let own = errors.iter().filter(|error| error.group == group);
            let shares: BTreeMap<usize, f64> = own.map(|error| (error.node, error.share)).collect();
            let in_tail: f64 = shares.values().sum();
            let (before, trust) = (self.reach[group - 1], in_tail / (in_tail + PRIOR_IN_TAIL));
            self.reach[group] = before * (self.reach[group] / before).powf(trust);
        }
    }

    /// Moves each group's bound onto its quantile.
    fn measure_reach(&mut self, errors: &[Error]) {
        for group in 0..self.reach.len() {
            let own = || errors.iter().filter(|error| error.group == group);
            let sizes: Vec<f64> =
                own().map(|error| error.size / weigh(&self.weights, error.features).exp()).collect();
            let in_tail: f64 = own().map(|error| error.share).sum();
            self.reach[group] = if in_tail < MIN_IN_TAIL && group > 0 || sizes.is_empty() {
                self.reach[group.saturating_sub(1)]
            } else {
                let within = 1.0 - in_tail / sizes.len() as f64;
                Data::new(sizes).quantile(within).max(MIN_REACH)
            };
        }
    }

    fn improve(&mut self, errors: &[Error], scales: &Scales) {
        let mut step = Step::new(scales, self.reach.len());
        for &Error { size, share, group, features, .. } in errors {
            let excess = (size.max(0.0) / self.reach[group]).ln() - weigh(&self.weights, features);
            let beyond = 1.0 / (1.0 + (-excess / SOFTNESS).exp());
            step.add(features, group, beyond - share, beyond * (1.0 - beyond) / SOFTNESS);
        }
        let offsets = step.take(&mut self.weights, MAX_STEP);
        self.reach.iter_mut().zip(offsets).for_each(|(reach, offset)| *reach *= offset.exp());
    }
}

#[cfg(test)]
mod tests {
    use rand::distr::Distribution;
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;
    use statrs::distribution::{ContinuousCDF, Normal};

    use super::*;

    #[test]
    fn the_weights_and_each_group_s_reach_are_recovered() {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let features: Vec<[i16; 3]> =
            (0..40_000).map(|_| [1, rng.random_range(0..=10), rng.random_range(0..=1)]).collect();
        let mut error = |(index, features): (usize, &'_ [i16; 3])| {
            let sigma = (0.2 * f64::from(features[1] - 5)).exp() * [1.0, 3.0][index % 2];
            sigma * Normal::standard().inverse_cdf(rand::distr::Open01.sample(&mut rng))
        };
        let errors: Vec<Error> = (features.iter().enumerate())
            .map(|it| Error { size: error(it), share: 0.0668, group: it.0 % 2, node: it.0, features: it.1 })
            .collect();
        let scales = Scales::of(errors.iter().map(|error| (1, error.features)));
        let Tail { weights, reach } = Tail::fit(&errors, &scales, 3).unwrap();
        assert!((weights[0] + 1.0).abs() < 0.05 && (weights[1] - 0.2).abs() < 0.01, "{weights:?}");
        assert!(weights[2].abs() < 0.04, "{weights:?}");
        assert!(
            (reach[0] - 1.5).abs() < 0.06 && (reach[1] - 4.5).abs() < 0.18 && reach[2] == reach[1],
            "{reach:?}"
        );
    }

    #[test]
    fn a_group_of_few_nodes_leans_on_the_one_before_however_many_errors_each_node_has() {
        let error =
            |index: usize| Error { size: 4.0, share: 0.1, group: 1, node: index % 200, features: &[1] };
        let mut tail = Tail { weights: vec![0.0], reach: vec![1.0, 4.0] };
        tail.smooth_reach(&(0..2000).map(error).collect::<Vec<_>>());
        assert!((tail.reach[1] - 2.0).abs() < 1e-9, "{:?}", tail.reach);
    }
}
