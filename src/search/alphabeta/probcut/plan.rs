//! A fit made ready for the search: the tries of each stage and height, with their margins worked out.

use std::sync::Arc;

use super::{Fit, Row};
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

/// One shallow search that may cut a node.
#[derive(Clone, Copy, Debug)]
pub struct Try {
    pub depth: Depth,
    pub threshold: f64,
    slope: f64,
    intercept: f64,
    /// t·σ.
    margin: f64,
    score_limit: i32,
}

impl Try {
    /// The same try with another t, if one is given.
    #[inline]
    pub fn at(self, threshold: Option<f64>) -> Self {
        threshold.map_or(self, |threshold| Self {
            threshold,
            margin: self.margin / self.threshold * threshold,
            ..self
        })
    }

    /// By how many times t·σ `deep` exceeds what the model predicts from `shallow`.
    pub fn margins_off(&self, shallow: f64, deep: f64) -> f64 {
        (deep - self.slope * shallow - self.intercept) / self.margin
    }

    /// The null window in which the shallow search must fail as `bound` for the deep value to be probably
    /// beyond `score`; `None` where that lies outside the scores that the fit saw.
    #[inline]
    pub fn check_window(&self, score: Score, bound: Bound) -> Option<Window> {
        let margin = if bound == Bound::Lower { self.margin } else { -self.margin };
        let edge = (f64::from(score.0) + margin - self.intercept) / self.slope;
        // `round` is a library call on a baseline processor.
        let edge = (edge + 0.5_f64.copysign(edge)) as i32;
        let window = if bound == Bound::Lower { Window::reaching } else { Window::above };
        (-self.score_limit..=self.score_limit).contains(&edge).then(|| window(Score(edge)))
    }
}

/// The tries by height and stage. The default plan has none.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    by_height: Arc<[Vec<Vec<Try>>]>,
    least_threshold: Option<f64>,
}

impl Plan {
    /// `threshold` replaces the t of every row.
    pub fn new(fit: &Fit, mode: Mode, threshold: Option<f64>) -> Self {
        let rank = |row: &Row| if fit.heuristic_pruning { -row.shallow } else { row.shallow };
        let is_chief =
            |row: &Row| !fit.rows.iter().any(|other| other.cell() == row.cell() && rank(other) > rank(row));
        let is_used = |row: &&Row| match mode {
            Mode::Multi => true,
            Mode::Single => row.height == fit.single_height && is_chief(row),
            Mode::Off => false,
        };
        let mut by_height: Vec<Vec<Vec<Try>>> = Vec::new();
        for row in fit.rows.iter().filter(is_used) {
            let threshold = threshold.unwrap_or(row.t);
            let tries = grown_to(grown_to(&mut by_height, row.height as usize), row.stage);
            tries.push(Try {
                depth: row.shallow,
                threshold,
                slope: row.a,
                intercept: row.b,
                margin: threshold * row.sigma,
                score_limit: fit.score_limit,
            });
            tries.sort_by_key(|attempt| attempt.depth);
        }
        let least_threshold =
            by_height.iter().flatten().flatten().map(|attempt| attempt.threshold).reduce(f64::min);
        Self { by_height: by_height.into(), least_threshold }
    }

    /// The boldest t of any try; `None` if ProbCut is off.
    pub fn threshold(&self) -> Option<f64> {
        self.least_threshold
    }

    pub fn cuts_at(&self, height: Depth) -> bool {
        self.by_height.get(height as usize).is_some_and(|stages| !stages.is_empty())
    }

    /// The tries in order of rising depth.
    pub fn tries(&self, stage: usize, height: Depth) -> &[Try] {
        self.by_height.get(height as usize).and_then(|stages| stages.get(stage)).map_or(&[], Vec::as_slice)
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
    use super::*;

    fn fit() -> Fit {
        let row = |height, shallow| Row {
            stage: 0,
            height,
            shallow,
            t: 1.5,
            a: 1.25,
            b: 10.0,
            sigma: 40.0,
            ..Row::default()
        };
        Fit {
            single_height: 8,
            score_limit: 1000,
            rows: vec![row(8, 4), row(8, 2), row(5, 1)],
            ..Fit::default()
        }
    }

    fn depths(plan: &Plan, height: Depth) -> Vec<Depth> {
        plan.tries(0, height).iter().map(|attempt| attempt.depth).collect()
    }

    #[test]
    fn the_bounds_follow_buro_s_formula_in_both_directions() {
        let attempt = Plan::new(&fit(), Mode::Multi, None).tries(0, 5)[0];
        assert_eq!(attempt.check_window(Score(100), Bound::Lower), Some(Window::reaching(Score(120))));
        assert_eq!(attempt.check_window(Score(100), Bound::Upper), Some(Window::above(Score(24))));
        assert_eq!(attempt.check_window(Score(1500), Bound::Lower), None);
        let careful = Plan::new(&fit(), Mode::Multi, Some(2.5)).tries(0, 5)[0];
        assert_eq!(careful.check_window(Score(100), Bound::Lower), Some(Window::reaching(Score(152))));
    }

    #[test]
    fn each_mode_uses_its_own_rows() {
        let [multi, single, off] =
            [Mode::Multi, Mode::Single, Mode::Off].map(|mode| Plan::new(&fit(), mode, None));
        assert_eq!((depths(&multi, 8), depths(&multi, 5)), (vec![2, 4], vec![1]));
        assert_eq!((depths(&single, 8), depths(&single, 5)), (vec![4], vec![]));
        assert_eq!((off.cuts_at(8), off.threshold()), (false, None));
    }
}
