//! Fixed searches of fixed positions: a signature of the search, and a measure of its speed.

use std::fmt;
use std::time::Duration;

use super::Playable;
use super::options::Options;
use crate::search::{Depth, Limits, Order, Pool, Report, Supervisor};

pub fn positions<G: Playable>() -> impl Iterator<Item = G> {
    G::BENCH_POSITIONS.lines().map(|text| G::parse_position(text).expect("the bench positions are tested"))
}

/// `options` without those that would make the count differ from one GUI to the next.
pub fn fixed_options(options: &Options) -> Options {
    let (mut fixed, defaults) = (options.clone(), Options::default());
    (fixed.hash_megabytes, fixed.threads) = (defaults.hash_megabytes, defaults.threads);
    fixed
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub nodes: u64,
    /// The part of `nodes` that was spent before the last iteration.
    pub earlier_nodes: u64,
    pub elapsed: Duration,
}

pub fn nodes_per_second(nodes: u64, elapsed: Duration) -> u64 {
    (nodes as f64 / elapsed.as_secs_f64().max(1e-6)) as u64
}

impl fmt::Display for Tally {
    /// The form that OpenBench reads.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} nodes {} nps", self.nodes, nodes_per_second(self.nodes, self.elapsed))
    }
}

/// Searches each position from a cleared table. `None` if `keep_going` ended the run.
pub fn run<G: Playable>(
    pool: &mut Pool<G>,
    depth: Depth,
    keep_going: &mut dyn FnMut() -> bool,
) -> Option<Tally> {
    let mut observer = Observer { depth, earlier_nodes: 0, keep_going };
    let mut tally = Tally::default();
    for game in positions::<G>() {
        pool.clear();
        let report = pool.search(&game, &Limits::depth(depth).into(), &mut observer);
        (observer.keep_going)().then_some(())?;
        tally.nodes += report.nodes;
        tally.earlier_nodes += std::mem::take(&mut observer.earlier_nodes);
        tally.elapsed += report.elapsed;
    }
    Some(tally)
}

struct Observer<'a> {
    depth: Depth,
    earlier_nodes: u64,
    keep_going: &'a mut dyn FnMut() -> bool,
}

impl<M> Supervisor<M> for Observer<'_> {
    fn order(&mut self) -> Order {
        if (self.keep_going)() { Order::Search(None) } else { Order::Stop }
    }

    fn progress(&mut self, report: &Report<M>) {
        if report.depth < self.depth {
            self.earlier_nodes = report.nodes;
        }
    }
}
