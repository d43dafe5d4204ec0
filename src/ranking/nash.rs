//! Maximum-entropy Nash averaging.

use anyhow::{Context, Result, ensure};
use clarabel::algebra::CscMatrix;
use clarabel::solver::{DefaultSettings, DefaultSolver, IPSolver, SolverStatus, SupportedConeT};
use nalgebra::DVector;

use super::{Payoffs, constant_sum};

/// Scores are kept this far from 0 and 1, whose log-odds are infinite.
const SCORE_CLIP: f64 = 0.001;
/// Weights, and averages as shares of the largest payoff, are the solver's noise below this.
const NOISE: f64 = 1e-6;

#[derive(Clone, Debug)]
pub struct Nash {
    /// The mix of greatest entropy that no strategy beats.
    pub mixture: Vec<f64>,
    /// What each strategy earns against that mix: 0 within it, and never more.
    pub averages: Vec<f64>,
}

impl Nash {
    /// A constant-sum matrix counts as the zero-sum one that it is a shift of.
    pub fn of(payoffs: &Payoffs, log_odds: bool) -> Result<Self> {
        let meetings: Vec<[f64; 2]> =
            payoffs.iter().zip(&payoffs.transpose()).map(|(&a, &b)| [a, b]).collect();
        let sum = constant_sum(&meetings).context("the matrix is not zero-sum")?;
        let mut advantages = (payoffs - payoffs.transpose()) / 2.0;
        if log_odds {
            advantages /= if sum > 0.0 { sum } else { 1.0 };
            ensure!(advantages.amax() <= 0.5 + NOISE, "log-odds need payoffs that stand for mean scores");
            let limit = 0.5 - SCORE_CLIP;
            advantages.apply(|payoff| *payoff = 2.0 * (2.0 * payoff.clamp(-limit, limit)).atanh());
        }
        let scale = advantages.amax().max(f64::MIN_POSITIVE);
        let mixture = unbeaten_mixture(&(&advantages / scale))?;
        let averages =
            (&advantages * &mixture).map(|average| if average < -NOISE * scale { average } else { 0.0 });
        Ok(Self { mixture: mixture.as_slice().into(), averages: averages.as_slice().into() })
    }
}

/// Maximises the sum of h subject to sum p = 1, A p ≤ 0 and h_i ≤ −p_i ln p_i. The last says that
/// (h_i, p_i, 1) lies in the exponential cone.
fn unbeaten_mixture(advantages: &Payoffs) -> Result<DVector<f64>> {
    let count = advantages.nrows();
    let mut limits = vec![0.0; 1 + 4 * count];
    limits[0] = 1.0;
    let mut cells = Vec::new();
    for strategy in 0..count {
        let cone = 1 + count + 3 * strategy;
        cells.extend([(0, strategy, 1.0), (cone, count + strategy, -1.0), (cone + 1, strategy, -1.0)]);
        cells.extend((0..count).map(|rival| (1 + rival, strategy, advantages[(rival, strategy)])));
        limits[cone + 2] = 1.0;
    }
    let (rows, columns, values) = cells.into_iter().filter(|&(_, _, value)| value != 0.0).collect();
    let constraints = CscMatrix::new_from_triplets(limits.len(), 2 * count, rows, columns, values);
    let mut cones = vec![SupportedConeT::ZeroConeT(1), SupportedConeT::NonnegativeConeT(count)];
    cones.resize(2 + count, SupportedConeT::ExponentialConeT());
    let costs = [vec![0.0; count], vec![-1.0; count]].concat();
    let settings = DefaultSettings { verbose: false, ..DefaultSettings::default() };
    let no_quadratic_costs = CscMatrix::zeros((2 * count, 2 * count));
    let mut solver =
        DefaultSolver::new(&no_quadratic_costs, &costs, &constraints, &limits, &cones, settings)?;
    solver.solve();
    let status = solver.solution.status;
    ensure!(
        matches!(status, SolverStatus::Solved | SolverStatus::AlmostSolved),
        "the solver gave up ({status})"
    );
    let weights = DVector::from_column_slice(&solver.solution.x[..count]);
    let weights = weights.map(|weight| if weight > NOISE { weight } else { 0.0 });
    Ok(&weights / weights.sum())
}
