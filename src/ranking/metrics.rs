//! The two sink-equilibrium metrics, and their verdicts when the payoffs are only known within bounds.

use super::Bounds;
use super::graph::{self, Adjacency};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Preferred,
    Undecided,
    Excluded,
}

/// The true graph has every certain edge and none but possible ones.
pub struct Edges {
    pub certain: Adjacency,
    pub possible: Adjacency,
}

impl Edges {
    /// From each strategy to the best responses to it.
    pub fn best_response(bounds: &Bounds) -> Self {
        Self::by(bounds, |is_as_good, from, to| {
            (0..bounds.players()).all(|rival| is_as_good(bounds, to, rival, from))
        })
    }

    /// From each strategy to those that it does not strictly dominate.
    pub fn non_dominated(bounds: &Bounds) -> Self {
        Self::by(bounds, |is_as_good, from, to| {
            (0..bounds.players()).any(|opponent| is_as_good(bounds, to, from, opponent))
        })
    }

    fn by(bounds: &Bounds, has_edge: impl Fn(Comparison, usize, usize) -> bool) -> Self {
        let players = bounds.players();
        let graph =
            |comparison| Adjacency::from_fn(players, players, |from, to| has_edge(comparison, from, to));
        Self { certain: graph(Bounds::is_certainly_as_good), possible: graph(Bounds::is_possibly_as_good) }
    }

    pub fn certain_list(&self) -> Vec<[usize; 2]> {
        graph::edges(&self.certain)
    }

    /// The edges that are possible but not certain.
    pub fn unresolved(&self) -> Vec<[usize; 2]> {
        graph::edges(&self.possible).into_iter().filter(|&[from, to]| !self.certain[(from, to)]).collect()
    }

    pub fn verdicts(&self) -> Vec<Verdict> {
        let players = self.certain.nrows();
        let (may_reach, does_reach) =
            (graph::reachability(&self.possible), graph::reachability(&self.certain));
        let survivors = self.survivors();
        let verdict = |player| {
            if (0..players).all(|other| !may_reach[(player, other)] || does_reach[(other, player)]) {
                Verdict::Preferred
            } else if survivors[player] {
                Verdict::Undecided
            } else {
                Verdict::Excluded
            }
        };
        (0..players).map(verdict).collect()
    }

    /// Who may still lie in a sink of the true graph.
    fn survivors(&self) -> Vec<bool> {
        let players = self.certain.nrows();
        let mut edges = graph::edges(&self.possible);
        let mut survivors = vec![true; players];
        loop {
            // The deleted have no edges left, so each is a component of its own, outside every other.
            let component = graph::components(players, &edges).of_node;
            let survives = |player: usize| {
                let is_inside = |other: usize| component[other] == component[player];
                survivors[player]
                    && (0..players).all(|other| !self.certain[(player, other)] || is_inside(other))
                    && (0..players).any(|other| self.possible[(player, other)] && is_inside(other))
            };
            let next: Vec<bool> = (0..players).map(survives).collect();
            if next == survivors {
                return survivors;
            }
            edges.retain(|&[from, to]| next[from] && next[to]);
            survivors = next;
        }
    }
}

type Comparison = fn(&Bounds, usize, usize, usize) -> bool;

pub struct Metric {
    /// The graph of the point estimate, which for an exact matrix is the true one.
    pub estimate: Adjacency,
    /// The sinks of that graph.
    pub sinks: Vec<Vec<usize>>,
    pub edges: Edges,
    pub verdicts: Vec<Verdict>,
}

impl Metric {
    pub fn new(edges_within: fn(&Bounds) -> Edges, estimate: &Bounds, bounds: &Bounds) -> Self {
        let (estimate, edges) = (edges_within(estimate).certain, edges_within(bounds));
        let sinks = graph::sinks(bounds.players(), &graph::edges(&estimate));
        Self { estimate, sinks, verdicts: edges.verdicts(), edges }
    }

    /// The members of all sinks.
    pub fn sink_members(&self) -> Vec<usize> {
        let mut members = self.sinks.concat();
        members.sort_unstable();
        members
    }

    pub fn with_verdict(&self, verdict: Verdict) -> Vec<usize> {
        (0..self.verdicts.len()).filter(|&player| self.verdicts[player] == verdict).collect()
    }
}
