//! Where self-play on an exact matrix can end: the sinks of its digraph of joint strategies.
//!
//! That digraph has up to n³ edges. The ones built here have the same paths between states with O(n²).

use std::collections::BTreeSet;

use super::{Payoffs, graph};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// Strictly best-response.
    Strict,
    /// Weakly better-response.
    Weak,
}

impl Variant {
    /// Every strategy that appears in a sink.
    pub fn learnt_set(self, payoffs: &Payoffs) -> Vec<usize> {
        let strategies: BTreeSet<usize> = self.joint_sinks(payoffs).into_iter().flatten().flatten().collect();
        strategies.into_iter().collect()
    }

    pub fn joint_sinks(self, payoffs: &Payoffs) -> Vec<Vec<[usize; 2]>> {
        let count = payoffs.nrows();
        let states = count * count;
        let mut edges = Vec::new();
        for opponent in 0..count {
            let earnings: Vec<f64> = payoffs.column(opponent).iter().copied().collect();
            let moves = match self {
                Self::Strict => moves_through_hub(&earnings),
                Self::Weak => moves_by_one_rank(&earnings),
            };
            for seat in 0..2 {
                let node = |strategy: usize| match seat {
                    _ if strategy == count => states + 2 * opponent + seat,
                    0 => strategy * count + opponent,
                    _ => opponent * count + strategy,
                };
                edges.extend(moves.iter().map(|strategies| strategies.map(node)));
            }
        }
        let without_hubs = |sink: Vec<usize>| -> Vec<[usize; 2]> {
            sink.into_iter().filter(|&node| node < states).map(|node| [node / count, node % count]).collect()
        };
        let sinks = graph::sinks(states + 2 * count, &edges).into_iter().map(without_hubs);
        sinks.filter(|sink| !sink.is_empty()).collect()
    }
}

/// Every other strategy leads to a hub, numbered after the strategies, and the hub to each best response.
fn moves_through_hub(earnings: &[f64]) -> Vec<[usize; 2]> {
    let (hub, best) = (earnings.len(), earnings.iter().copied().fold(f64::MIN, f64::max));
    (0..hub)
        .map(|strategy| if earnings[strategy] == best { [hub, strategy] } else { [strategy, hub] })
        .collect()
}

/// Each strategy leads to the next better one, and back if the two are tied.
fn moves_by_one_rank(earnings: &[f64]) -> Vec<[usize; 2]> {
    let mut rising: Vec<usize> = (0..earnings.len()).collect();
    rising.sort_by(|&a, &b| earnings[a].total_cmp(&earnings[b]));
    let both_ways = rising.array_windows().flat_map(|&[worse, better]| [[worse, better], [better, worse]]);
    both_ways.filter(|&[from, to]| earnings[to] >= earnings[from]).collect()
}
