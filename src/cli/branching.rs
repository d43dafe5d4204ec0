//! `sigmacut bench --branching`: how the tree grows with depth under each way of pruning it.

use anyhow::Result;
use serde::Serialize;

use super::common::Common;
use crate::engine::options::Options;
use crate::engine::{Assets, Playable, bench};
use crate::search::Depth;
use crate::search::alphabeta::probcut::Mode;
use crate::search::alphabeta::reference::negamax;

/// Each search's name, its `HeuristicPruning` and its `ProbCut`.
const SEARCHES: [(&str, bool, Mode); 5] = [
    ("alpha-beta", false, Mode::Off),
    ("ProbCut", false, Mode::Single),
    ("Multi-ProbCut", false, Mode::Multi),
    ("alpha-beta with heuristic pruning", true, Mode::Off),
    ("Multi-ProbCut with heuristic pruning", true, Mode::Multi),
];

#[derive(Serialize)]
struct Growth {
    search: &'static str,
    depths: Vec<Step>,
}

/// Iterative deepening of all bench positions to one depth.
#[derive(Serialize)]
struct Step {
    depth: Depth,
    nodes: u64,
    /// `nodes` over those of the depth before.
    branching_factor: Option<f64>,
    /// The share of `nodes` that went to the iterations before the last.
    earlier_share: f64,
}

pub struct Survey<'a> {
    pub common: &'a Common,
    pub max_depth: Depth,
    pub max_nodes: u64,
}

impl Survey<'_> {
    pub fn run<G: Playable>(&self, assets: &Assets<G>, options: &Options) -> Result<()> {
        let mut so_far = 0;
        let mut growths = vec![self.measure("negamax", |depth| {
            let earlier = so_far;
            so_far +=
                bench::positions::<G>().map(|game| negamax(&game, &assets.evaluator, depth).1).sum::<u64>();
            (so_far, earlier)
        })?];
        for (name, heuristic_pruning, probcut) in SEARCHES {
            let mut options = options.clone();
            (options.heuristic_pruning, options.probcut) = (heuristic_pruning, Some(probcut));
            let mut pool = assets.pool(&options)?;
            growths.push(self.measure(name, |depth| {
                let tally = bench::run(&mut pool, depth, &mut || true).expect("nothing stops it");
                (tally.nodes, tally.earlier_nodes)
            })?);
        }
        self.common
            .print(&growths, format!("Nodes are summed over {} positions.", bench::positions::<G>().count()))
    }

    /// `count` gives the nodes to a depth, and how many of them the earlier iterations took.
    fn measure(&self, search: &'static str, mut count: impl FnMut(Depth) -> (u64, u64)) -> Result<Growth> {
        self.common.say(format!("{search}\ndepth        nodes  branching factor  earlier iterations"))?;
        let mut depths: Vec<Step> = Vec::new();
        for depth in 1..=self.max_depth {
            let (nodes, earlier) = count(depth);
            let branching_factor = depths.last().map(|before| nodes as f64 / before.nodes as f64);
            let earlier_share = earlier as f64 / nodes as f64;
            let factor = branching_factor.map_or("-".into(), |factor| format!("{factor:.2}"));
            self.common.say(format!("{depth:5} {nodes:12} {factor:>17} {:18.1}%", 100.0 * earlier_share))?;
            depths.push(Step { depth, nodes, branching_factor, earlier_share });
            if nodes as f64 * branching_factor.unwrap_or(1.0) > self.max_nodes as f64 {
                break;
            }
        }
        self.common.say("")?;
        Ok(Growth { search, depths })
    }
}
