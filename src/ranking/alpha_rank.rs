//! Single-population alpha-Rank. All chances are kept as logarithms, since strong selection underflows them.

use super::Payoffs;

/// How much of the time each strategy is the resident one.
pub fn scores(payoffs: &Payoffs, alpha: f64, population: u32) -> Vec<f64> {
    let count = payoffs.nrows();
    // The common factor 1 / (n - 1) does not change the stationary distribution.
    let takeover = |resident: usize, mutant: usize| {
        let advantage = alpha * (payoffs[(mutant, resident)] - payoffs[(resident, mutant)]);
        log_takeover_chance(advantage, f64::from(population))
    };
    let rates = (0..count).map(|resident| (0..count).map(|mutant| takeover(resident, mutant)).collect());
    let weights = log_stationary_weights(rates.collect());
    let greatest = weights.iter().copied().fold(f64::MIN, f64::max);
    let total: f64 = weights.iter().map(|weight| (weight - greatest).exp()).sum();
    weights.iter().map(|weight| (weight - greatest).exp() / total).collect()
}

fn log_takeover_chance(advantage: f64, population: f64) -> f64 {
    if advantage == 0.0 {
        return -population.ln();
    }
    let size = advantage.abs();
    ((-size).exp_m1() / (-population * size).exp_m1()).ln() + (population - 1.0) * advantage.min(0.0)
}

/// Grassmann-Taksar-Heyman elimination, which never subtracts probabilities and never reads the diagonal.
fn log_stationary_weights(mut rates: Vec<Vec<f64>>) -> Vec<f64> {
    for last in (1..rates.len()).rev() {
        let (kept, eliminated) = rates.split_at_mut(last);
        let exits = &eliminated[0][..last];
        let total_exit = log_sum(exits.iter().copied());
        for row in kept {
            row[last] -= total_exit;
            let entry = row[last];
            row.iter_mut().zip(exits).for_each(|(rate, exit)| *rate = log_add(*rate, entry + exit));
        }
    }
    let mut weights = vec![0.0];
    for state in 1..rates.len() {
        weights.push(log_sum(weights.iter().zip(&rates).map(|(weight, row)| weight + row[state])));
    }
    weights
}

fn log_add(a: f64, b: f64) -> f64 {
    a.max(b) + (-(a - b).abs()).exp().ln_1p()
}

fn log_sum(terms: impl Iterator<Item = f64>) -> f64 {
    terms.fold(f64::NEG_INFINITY, log_add)
}
