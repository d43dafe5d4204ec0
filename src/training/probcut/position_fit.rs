//! Fitting the position model. Each row gives a line and the usual size of its errors; the errors of all a
//! family's rows together then give the weights, and how far each tail reaches at each height.

use statrs::statistics::{Data, Median, Statistics};

use super::calibrate::EXTRA_DEPTH;
use super::newton::{Scales, Step, weigh};
use super::regression::{MIN_SIGMA, Regression, tail_share};
use super::rows::{MIN_SAMPLES, RowFitter};
use super::sampling::Sample;
use super::tail::{Error, Tail};
use super::{Calibrated, Design};
use crate::search::Depth;
use crate::search::alphabeta::probcut::{Family, PositionFit, Risk, Row, Weight, feature_names, situations};

/// The rows and the weights are each fitted to the other so many times.
const ROUNDS: usize = 3;
const SHIFT_STEPS: usize = 5;
/// In Huber's way, an error beyond this many of the usual ones pulls at the shift no harder for being greater.
const OUTLIER: f64 = 1.0;

/// Nothing if the samples have no features, or too few of them do.
pub fn fit_position_model<G: Calibrated>(design: &Design, samples: &[Sample]) -> Vec<PositionFit> {
    let (names, static_stage) = (feature_names::<G>(), situations::<G>().start);
    let mut by_stage = vec![Vec::new(); static_stage + 1];
    for sample in samples.iter().filter(|sample| sample.features.len() == names.len()) {
        by_stage[sample.stage.min(static_stage)].push(sample);
    }
    let data = Points { design, by_stage };
    let family_of = |row: &Row| Family::of::<G>(row.stage, row.shallow);
    let blank = |name: &&str| Weight { feature: name.to_string(), shift: 0.0, risk: 0.0, skew: 0.0 };
    let mut model = Family::ALL.map(|family| PositionFit {
        family,
        weights: names.iter().map(blank).collect(),
        rows: Vec::new(),
    });
    for round in 1..=ROUNDS {
        let risks = model.each_ref().map(|it| Risk::new(&it.weights, &names));
        let fit_row = |row: Row| data.line(row, &risks[family_of(&row) as usize]);
        let fitter = RowFitter { design, thresholds: &design.position, fit_row: &fit_row };
        let rows: Vec<Row> =
            fitter.rows::<G>().0.into_iter().chain(fitter.static_rows(static_stage)).collect();
        for (fit, risk) in model.iter_mut().zip(&risks) {
            fit.rows = rows.iter().copied().filter(|row| family_of(row) == fit.family).collect();
            if round < ROUNDS {
                data.fit_shift(fit, risk);
            }
            // The first round's lines knew of no shift, and their errors would mislead.
            if round > 1 {
                data.fit_tails(fit);
            }
        }
    }
    model.into_iter().filter(|fit| !fit.rows.is_empty()).collect()
}

struct Points<'a> {
    design: &'a Design,
    by_stage: Vec<Vec<&'a Sample>>,
}

impl Points<'_> {
    /// The shallow and deep scores of nodes near the row's own height. Those higher in a tree are calmer, and count
    /// only where the row would otherwise have too few.
    fn of(&self, row: Row) -> impl Iterator<Item = (&Sample, (f64, f64))> {
        let &Design { sampled_height, score_limit, .. } = self.design;
        let all = self.by_stage[row.stage]
            .iter()
            .filter_map(move |&sample| Some((sample, sample.pair(row.shallow, row.height, score_limit)?)));
        let is_near =
            move |(sample, _): &(&Sample, _)| sample.height.min(sampled_height) <= row.height + EXTRA_DEPTH;
        let has_few_near = all.clone().filter(is_near).take(MIN_SAMPLES).count() < MIN_SAMPLES;
        all.filter(move |point| has_few_near || is_near(point))
    }

    /// By how much each sample of each row lies above the row's line.
    fn offsets<'a>(&'a self, rows: &'a [Row]) -> impl Iterator<Item = (&'a Row, &'a Sample, f64)> {
        rows.iter().flat_map(|row| {
            self.of(*row).map(move |(sample, (shallow, deep))| (row, sample, deep - row.a * shallow - row.b))
        })
    }

    fn scales(&self, rows: &[Row]) -> Scales {
        Scales::of(self.offsets(rows).map(|(row, sample, _)| (row.height, &sample.features[..])))
    }

    /// A line with half of the points above it. Its `sigma` is for now the mean error of a position of no risk.
    fn line(&self, row: Row, risk: &Risk) -> Option<Row> {
        let unshifted = |(sample, (shallow, deep)): (&Sample, (f64, f64))| {
            let features = &sample.padded_features();
            (risk.overall(features), (shallow, deep - risk.shift(features)))
        };
        let (factors, points): (Vec<_>, Vec<_>) = self.of(row).map(unshifted).unzip();
        let Regression { slope: a, correlation: r, .. } = Regression::least_squares(&points)
            .filter(|line| points.len() >= MIN_SAMPLES && line.slope > 0.0)?;
        let offsets: Vec<f64> = points.iter().map(|(shallow, deep)| deep - a * shallow).collect();
        let b = Data::new(offsets.clone()).median();
        let errors = offsets.iter().zip(factors).map(|(offset, factor)| (offset - b).abs() / factor);
        Some(Row { a, b, sigma: errors.mean().max(MIN_SIGMA), r, samples: points.len(), ..row })
    }

    fn fit_shift(&self, fit: &mut PositionFit, risk: &Risk) {
        let points: Vec<_> = self.offsets(&fit.rows).collect();
        if points.is_empty() {
            return;
        }
        let scales = self.scales(&fit.rows);
        // In the usual size of an error, so that the ridge means the same in every game.
        let unit = points.iter().map(|(row, ..)| row.sigma).mean();
        let (mut shift, mut centre): (Vec<f64>, _) =
            (fit.weights.iter().map(|it| it.shift / unit).collect(), 0.0);
        for _ in 0..SHIFT_STEPS {
            let mut step = Step::new(&scales, 1);
            for &(row, sample, offset) in &points {
                let usual = row.sigma * risk.overall(&sample.padded_features()) / unit;
                let error = offset / unit - centre - weigh(&shift, &sample.features);
                let weight = 1.0 / (usual * error.abs().max(OUTLIER * usual));
                step.add(&sample.features, 0, weight * error, weight);
            }
            centre += step.take(&mut shift, f64::INFINITY)[0];
        }
        fit.weights.iter_mut().zip(shift).for_each(|(weight, shift)| weight.shift = unit * shift);
        fit.rows.iter_mut().for_each(|row| row.b += unit * centre);
    }

    /// Weighs the features, and scales the rows so that each tail holds the share that its t promises.
    fn fit_tails(&self, fit: &mut PositionFit) {
        let top = match &self.design.endgame {
            Some(endgame) if fit.family == Family::Endgame => endgame.sampled_plies,
            _ => self.design.sampled_height,
        };
        // The heights above `top` have few samples, and so share them.
        let mut heights: Vec<Depth> = fit.rows.iter().map(|row| row.height.min(top + 1)).collect();
        heights.sort();
        heights.dedup();
        let group_of = |row: &Row| heights.partition_point(|&height| height < row.height.min(top + 1));
        let shift: Vec<f64> = fit.weights.iter().map(|it| it.shift).collect();
        let scales = self.scales(&fit.rows);
        let tail_on = |side: f64| {
            let errors = self.offsets(&fit.rows).map(|(row, sample, offset)| Error {
                size: side * (offset - weigh(&shift, &sample.features)) / (row.t * row.sigma),
                share: tail_share(row.t),
                group: group_of(row),
                node: std::ptr::from_ref(sample).addr(),
                features: &sample.features,
            });
            Tail::fit(&errors.collect::<Vec<_>>(), &scales, heights.len())
        };
        let [Some(downward), Some(upward)] = [-1.0, 1.0].map(tail_on) else { return };
        for row in &mut fit.rows {
            let [down, up] = [&downward, &upward].map(|tail| tail.reach[group_of(row)]);
            (row.sigma, row.skew) = ((row.sigma * (down * up).sqrt()).max(MIN_SIGMA), (up / down).sqrt());
        }
        for (weight, (down, up)) in fit.weights.iter_mut().zip(downward.weights.iter().zip(&upward.weights)) {
            (weight.risk, weight.skew) = ((up + down) / 2.0, (up - down) / 2.0);
        }
    }
}
