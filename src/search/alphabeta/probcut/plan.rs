//! A fit made ready for the search: the tries of each stage and height, with their margins worked out.

use std::sync::Arc;

use super::{Family, Features, Fit, Risk, Row};
use crate::game::Score;
use crate::search::{Bound, Depth, Window};

/// Which of a fit's rows are used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Every row.
    Multi,
    /// One height and its deepest try, or beside heuristic pruning its shallowest, which alone searches.
    Single,
    Off,
}

/// What σ depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// The row and the node's features. A fit that has no such model is linear.
    Position,
    /// The row alone, as Buro has it.
    Linear,
}

/// One shallow search that may cut a node.
#[derive(Clone, Copy, Debug)]
pub struct Try {
    pub depth: Depth,
    pub threshold: f64,
    family: Option<Family>,
    slope: f64,
    intercept: f64,
    sigma_downward: f64,
    sigma_upward: f64,
    score_limit: i32,
}

/// How a try predicts the deep value at one node.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    pub slope: f64,
    pub intercept: f64,
    /// Of the errors that would make a cut at the given bound wrong.
    pub sigma: f64,
}

/// A try at one node, towards one of its bounds.
#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    pub depth: Depth,
    pub bound: Bound,
    pub threshold: f64,
    /// Of the errors that would make the cut wrong.
    pub sigma: f64,
    /// The null window in which the shallow search must fail as `bound`.
    pub window: Window,
}

impl Try {
    /// The same try with another t, if one is given.
    #[inline]
    pub fn at(self, threshold: Option<f64>) -> Self {
        Self { threshold: threshold.unwrap_or(self.threshold), ..self }
    }
}

/// The tries by height and stage. The default plan has none.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    by_height: Arc<[Vec<Vec<Try>>]>,
    /// By family, under the position model.
    risks: Option<Arc<[Risk; Family::ALL.len()]>>,
    least_threshold: Option<f64>,
}

impl Plan {
    /// `threshold` replaces the t of every row. `features` are the names of the game's.
    pub fn new(fit: &Fit, mode: Mode, model: Model, threshold: Option<f64>, features: &[&str]) -> Self {
        let is_positional = model == Model::Position && mode != Mode::Off && !fit.position.is_empty();
        let rows: Vec<(&Row, Option<Family>)> = if is_positional {
            fit.position.iter().flat_map(|it| it.rows.iter().map(|row| (row, Some(it.family)))).collect()
        } else {
            fit.rows.iter().map(|row| (row, None)).collect()
        };
        let rank = |row: &Row| if fit.heuristic_pruning { -row.shallow } else { row.shallow };
        let is_chief =
            |row: &Row| !rows.iter().any(|(it, _)| it.cell() == row.cell() && rank(it) > rank(row));
        let is_used = |row: &Row| match mode {
            Mode::Multi => true,
            Mode::Single if fit.heuristic_pruning && row.shallow == 0 && is_positional => false,
            Mode::Single => row.height == fit.single_height && is_chief(row),
            Mode::Off => false,
        };
        let mut by_height: Vec<Vec<Vec<Try>>> = Vec::new();
        for &(row, family) in rows.iter().filter(|(row, _)| is_used(row)) {
            let tries = grown_to(grown_to(&mut by_height, row.height as usize), row.stage);
            tries.push(Try {
                depth: row.shallow,
                threshold: threshold.unwrap_or(row.t),
                family,
                slope: row.a,
                intercept: row.b,
                sigma_downward: row.sigma / row.skew,
                sigma_upward: row.sigma * row.skew,
                score_limit: fit.score_limit,
            });
            tries.sort_by_key(|attempt| attempt.depth);
        }
        let least_threshold =
            by_height.iter().flatten().flatten().map(|attempt| attempt.threshold).reduce(f64::min);
        let risks = is_positional.then(|| Family::ALL.map(|family| fit.risk(family, features)).into());
        Self { by_height: by_height.into(), risks, least_threshold }
    }

    /// The boldest t of any try; `None` if ProbCut is off.
    pub fn threshold(&self) -> Option<f64> {
        self.least_threshold
    }

    pub fn is_positional(&self) -> bool {
        self.risks.is_some()
    }

    pub fn cuts_at(&self, height: Depth) -> bool {
        self.by_height.get(height as usize).is_some_and(|stages| !stages.is_empty())
    }

    /// The tries in order of rising depth.
    pub fn tries(&self, stage: usize, height: Depth) -> &[Try] {
        self.by_height.get(height as usize).and_then(|stages| stages.get(stage)).map_or(&[], Vec::as_slice)
    }

    /// Only the position model asks for `features`.
    #[inline(always)]
    pub fn forecast(&self, planned: &Try, bound: Bound, features: impl FnOnce() -> Features) -> Forecast {
        let &Try { slope, intercept, sigma_downward, sigma_upward, .. } = planned;
        let sigma = if bound == Bound::Lower { sigma_downward } else { sigma_upward };
        let Some((risks, family)) = self.risks.as_ref().zip(planned.family) else {
            return Forecast { slope, intercept, sigma };
        };
        let (risk, features) = (&risks[family as usize], &features());
        Forecast {
            slope,
            intercept: intercept + risk.shift(features),
            sigma: sigma * risk.against(bound, features),
        }
    }

    /// What it takes for the deep value to be probably beyond `score`; `None` where the shallow one would have
    /// to lie outside the scores that the fit saw.
    #[inline(always)]
    pub fn attempt(
        &self,
        planned: &Try,
        score: Score,
        bound: Bound,
        features: impl FnOnce() -> Features,
    ) -> Option<Attempt> {
        let &Try { depth, threshold, score_limit, .. } = planned;
        let Forecast { slope, intercept, sigma } = self.forecast(planned, bound, features);
        let margin = threshold * if bound == Bound::Lower { sigma } else { -sigma };
        let edge = (f64::from(score.0) + margin - intercept) / slope;
        // `round` is a library call on a baseline processor.
        let edge = (edge + 0.5_f64.copysign(edge)) as i32;
        let window = if bound == Bound::Lower { Window::reaching } else { Window::above };
        let is_fitted = (-score_limit..=score_limit).contains(&edge);
        is_fitted.then(|| Attempt { depth, bound, threshold, sigma, window: window(Score(edge)) })
    }
}

fn grown_to<T: Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    if list.len() <= index {
        list.resize_with(index + 1, T::default);
    }
    &mut list[index]
}

#[cfg(test)]
mod tests {
    use super::super::{PositionFit, Weight};
    use super::*;

    fn fit() -> Fit {
        let row = |height, shallow| Row {
            height,
            shallow,
            t: 1.5,
            a: 1.25,
            b: 10.0,
            sigma: 40.0,
            ..Row::default()
        };
        let position = PositionFit {
            family: Family::Searched,
            weights: vec![Weight { feature: "wild".into(), shift: 5.0, risk: 0.6875, skew: 0.0 }],
            rows: vec![Row { skew: 2.0, ..row(5, 1) }],
        };
        Fit {
            single_height: 8,
            score_limit: 1000,
            rows: vec![row(8, 4), row(8, 2), row(5, 1)],
            position: vec![position],
            ..Fit::default()
        }
    }

    fn plan(mode: Mode, model: Model, threshold: Option<f64>) -> Plan {
        Plan::new(&fit(), mode, model, threshold, &["wild"])
    }

    fn window(plan: &Plan, score: i32, bound: Bound, wild: i16) -> Option<Window> {
        Some(plan.attempt(&plan.tries(0, 5)[0], Score(score), bound, || [wild; _])?.window)
    }

    fn depths(plan: &Plan, height: Depth) -> Vec<Depth> {
        plan.tries(0, height).iter().map(|attempt| attempt.depth).collect()
    }

    #[test]
    fn the_bounds_follow_buro_s_formula_in_both_directions() {
        let linear = plan(Mode::Multi, Model::Linear, None);
        assert_eq!(window(&linear, 100, Bound::Lower, 1), Some(Window::reaching(Score(120))));
        assert_eq!(window(&linear, 100, Bound::Upper, 1), Some(Window::above(Score(24))));
        assert_eq!(window(&linear, 1500, Bound::Lower, 1), None);
        let careful = plan(Mode::Multi, Model::Linear, Some(2.5));
        assert_eq!(window(&careful, 100, Bound::Lower, 1), Some(Window::reaching(Score(152))));
    }

    #[test]
    fn the_position_model_has_a_margin_for_each_side_and_widens_it_in_a_wild_position() {
        let positional = plan(Mode::Multi, Model::Position, None);
        assert_eq!(window(&positional, 100, Bound::Lower, 0), Some(Window::reaching(Score(96))));
        assert_eq!(window(&positional, 100, Bound::Upper, 0), Some(Window::above(Score(-24))));
        assert_eq!(window(&positional, 100, Bound::Lower, 1), Some(Window::reaching(Score(116))));
    }

    #[test]
    fn each_mode_uses_its_own_rows() {
        let [multi, single, off] =
            [Mode::Multi, Mode::Single, Mode::Off].map(|mode| plan(mode, Model::Linear, None));
        assert_eq!((depths(&multi, 8), depths(&multi, 5)), (vec![2, 4], vec![1]));
        assert_eq!((depths(&single, 8), depths(&single, 5)), (vec![4], vec![]));
        assert_eq!((off.cuts_at(8), off.threshold()), (false, None));
    }
}
