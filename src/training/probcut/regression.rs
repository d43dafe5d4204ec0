//! The statistics of a fit.

use statrs::distribution::{ContinuousCDF, Normal};
use statrs::statistics::{Data, OrderStatistics, Statistics};

/// Residuals count as normal while their quantiles lie within this share of t·σ from where they should.
const NORMAL_TOLERANCE: f64 = 0.1;
/// Scores are whole numbers, so no model is surer than this.
pub const MIN_SIGMA: f64 = 1.0;

/// 1 − Φ(t): how often a normal residual exceeds t·σ.
pub fn tail_share(threshold: f64) -> f64 {
    Normal::standard().sf(threshold)
}

/// y = slope · x + intercept, give or take sigma.
#[derive(Clone, Copy, Debug)]
pub struct Regression {
    pub slope: f64,
    pub intercept: f64,
    pub sigma: f64,
    pub correlation: f64,
}

impl Regression {
    /// `None` if the points do not vary.
    pub fn least_squares(points: &[(f64, f64)]) -> Option<Self> {
        let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().copied().unzip();
        let covariance = xs.iter().covariance(ys.iter());
        let slope = covariance / xs.iter().variance();
        let correlation = covariance / (xs.iter().std_dev() * ys.iter().std_dev());
        let intercept = ys.iter().mean() - slope * xs.iter().mean();
        let sigma = points.iter().map(|(x, y)| y - slope * x).std_dev().max(MIN_SIGMA);
        correlation.is_finite().then_some(Self { slope, intercept, sigma, correlation })
    }

    /// Where the residuals are far from normal, moves the band of ±t·σ onto the quantiles that it stands for.
    pub fn true_to_tails(self, points: &[(f64, f64)], threshold: f64) -> Self {
        let mut residuals = Data::new(points.iter().map(|(x, y)| y - self.slope * x).collect::<Vec<_>>());
        let [low, high] =
            [tail_share(threshold), 1.0 - tail_share(threshold)].map(|share| residuals.quantile(share));
        let (margin, sigma) = (threshold * self.sigma, ((high - low) / (2.0 * threshold)).max(MIN_SIGMA));
        let is_normal = [self.intercept - low, high - self.intercept]
            .into_iter()
            .all(|reach| (reach / margin - 1.0).abs() <= NORMAL_TOLERANCE);
        if is_normal { self } else { Self { intercept: (low + high) / 2.0, sigma, ..self } }
    }
}

/// Wilson's 95% interval for a share of `hits` in `trials`.
pub fn interval(hits: u64, trials: u64) -> [f64; 2] {
    const Z: f64 = 1.96;
    let (hits, trials) = (hits as f64, trials as f64);
    let spread = Z * (hits * (trials - hits) / trials.max(1.0) + Z * Z / 4.0).sqrt();
    [-spread, spread].map(|offset| ((hits + Z * Z / 2.0 + offset) / (trials + Z * Z)).clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Points on 1.1·x + 5, with the normal distribution's quantiles, reshaped by `error`, as residuals.
    fn points(error: impl Fn(f64) -> f64) -> Vec<(f64, f64)> {
        let normal = |index: usize| Normal::standard().inverse_cdf((index as f64 + 0.5) / 2000.0);
        (0..2000)
            .flat_map(|index| [-300.0, 300.0].map(|x| (x, 1.1 * x + 5.0 + error(normal(index)))))
            .collect()
    }

    #[test]
    fn a_normal_model_is_recovered() {
        let points = points(|z| 40.0 * z);
        let fit = Regression::least_squares(&points).unwrap().true_to_tails(&points, 1.5);
        assert!((fit.slope - 1.1).abs() < 1e-6 && (fit.intercept - 5.0).abs() < 1e-6, "{fit:?}");
        assert!((fit.sigma - 40.0).abs() < 0.1, "{fit:?}");
    }

    #[test]
    fn heavy_skewed_tails_still_get_the_promised_share_on_each_side() {
        // The second has the width of a normal distribution, but not its middle.
        for points in [points(|z| 30.0 * z.exp()), points(|z| 30.0 * z + 6.0 * z * z)] {
            let fit = Regression::least_squares(&points).unwrap().true_to_tails(&points, 1.5);
            for side in [-1.0, 1.0] {
                let beyond = points
                    .iter()
                    .filter(|(x, y)| side * (y - fit.slope * x - fit.intercept) > 1.5 * fit.sigma);
                assert!((beyond.count() as f64 / 4000.0 - 0.0668).abs() < 0.002, "{fit:?}");
            }
        }
    }

    #[test]
    fn points_that_do_not_vary_have_no_fit() {
        assert!(Regression::least_squares(&[(1.0, 2.0); 5]).is_none());
        assert!(Regression::least_squares(&[]).is_none());
    }

    #[test]
    fn wilson_s_interval_has_its_textbook_value() {
        let [low, high] = interval(10, 100);
        assert!((low - 0.0552).abs() < 1e-4 && (high - 0.1744).abs() < 1e-4);
    }
}
