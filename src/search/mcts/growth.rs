//! Running simulations until a limit is reached, and the reports on the way.
//!
//! A node, in limits and reports, is one simulation, and a depth of d is 2^d of them.

use std::cmp::Reverse;
use std::f32::consts::SQRT_2;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::node::Node;
use super::simulation::{Simulator, score_of};
use super::tree::{Root, Tree};
use super::{Settings, selection};
use crate::game::Score;
use crate::search::alphabeta::{Search, Searched};
use crate::search::clock::Trend;
use crate::search::{Bound, Certainty, Depth, Limits, Line, Report, Searchable};

/// The limits and the supervisor are consulted once in so many simulations.
const BATCH: u64 = 8;
/// No search is longer, so that no count of visits overflows.
const GREATEST_DEPTH: Depth = 31;
/// A search for a mate gives up here.
const MATE_DEPTH: Depth = 20;
const REPORT_INTERVAL: Duration = Duration::from_secs(1);

/// What all threads of one search share.
pub struct Growth<'a, G> {
    tree: &'a Tree<G>,
    /// The moves that are searched: those of the best class, and as many more as the lines need.
    roots: &'a [Root],
    lines: usize,
    settings: Settings,
    simulations: AtomicU64,
    most_simulations: u64,
}

impl<'a, G: Searchable> Growth<'a, G> {
    pub fn new(tree: &'a Tree<G>, settings: Settings, limits: &Limits, lines: usize) -> Self {
        let lines = lines.clamp(1, tree.roots.len());
        let best_class = tree.roots.iter().take_while(|root| root.class == tree.roots[0].class).count();
        let depths = limits.depth.into_iter().chain(limits.mate.map(|_| MATE_DEPTH));
        let by_depth = 1 << depths.fold(GREATEST_DEPTH, Depth::min).max(1);
        let most_simulations = limits.nodes.into_iter().chain(limits.soft_nodes).fold(by_depth, u64::min);
        let roots = &tree.roots[..best_class.max(lines)];
        Self { tree, roots, lines, settings, simulations: AtomicU64::new(0), most_simulations }
    }

    fn simulator<'s>(&self, search: Search<'s, G>, thread: usize) -> Simulator<'a, 's, G> {
        let is_textbook = self.tree.is_textbook;
        let usual =
            if is_textbook { SQRT_2 } else { search.tuning().mcts.exploration_percent as f32 / 100.0 };
        let mut rng = ChaCha8Rng::seed_from_u64(self.settings.seed ^ search.game.zobrist_key());
        rng.set_stream(thread as u64);
        Simulator {
            search,
            arena: &self.tree.arena,
            is_textbook,
            exploration: self.settings.exploration.map_or(usual, |given| given as f32),
            seed: self.settings.seed,
            rng,
            moves: Vec::new(),
        }
    }

    /// Simulates until the first thread stops.
    pub fn help(&self, search: Search<G>, thread: usize) {
        let mut simulator = self.simulator(search, thread);
        while !simulator.search.is_stopped() && self.run_batch(&mut simulator).is_ok_and(|goes_on| goes_on) {}
    }

    /// Simulates until a limit is reached, and returns the final report.
    pub fn lead(&self, search: Search<G>) -> Report<G::Move> {
        let mut simulator = self.simulator(search, 0);
        let (mut reported_depth, mut next_report) = (0, REPORT_INTERVAL);
        while self.run_batch(&mut simulator).is_ok_and(|goes_on| goes_on) {
            let search = &mut simulator.search;
            if self.depth() > reported_depth || search.watch.elapsed() >= next_report {
                let report = self.report(search);
                (reported_depth, next_report) = (report.depth, report.elapsed + REPORT_INTERVAL);
                search.watch.supervisor.progress(&report);
            }
            if !search.watch.allows_iteration(0, self.trend()) {
                break;
            }
        }
        self.report(&simulator.search)
    }

    /// Returns whether there is more to do.
    fn run_batch(&self, simulator: &mut Simulator<G>) -> Searched<bool> {
        let nodes = || self.roots.iter().map(|root| &root.node);
        if nodes().filter(|node| node.is_won()).count() >= self.lines
            || nodes().all(|node| node.proof().is_some())
        {
            return Ok(false);
        }
        let visits = nodes().map(Node::visits).fold(0, u32::saturating_add);
        let mean = nodes().map(Node::points).sum::<f32>() / visits.max(1) as f32;
        // Each of several lines gets its share of the batches, in which the moves before it are left out.
        let turn = (self.simulations.load(Relaxed) / BATCH) as usize % self.lines;
        let left_out: Vec<&Root> = if turn == 0 { Vec::new() } else { self.best_first()[..turn].to_vec() };
        let rivals = || nodes().filter(|&node| !left_out.iter().any(|root| std::ptr::eq(&root.node, node)));
        for visits in visits..visits.saturating_add(BATCH as u32) {
            let claim = |done: u64| (done < self.most_simulations).then_some(done + 1);
            if self.simulations.try_update(Relaxed, Relaxed, claim).is_err() {
                return Ok(false);
            }
            let chosen = if self.tree.is_textbook {
                selection::by_ucb1(rivals(), visits, simulator.exploration)
            } else {
                let untried = rivals().find(|node| node.visits() == 0);
                untried.or_else(|| selection::by_puct(rivals(), visits, mean, simulator.exploration))
            };
            chosen.map(|node| simulator.visit_among(node, rivals())).transpose()?;
        }
        Ok(true)
    }

    fn depth(&self) -> Depth {
        self.simulations.load(Relaxed).max(2).ilog2() as Depth
    }

    fn trend(&self) -> Trend {
        const USUAL_STABILITY: usize = 2;
        let visits = || self.roots.iter().map(|root| f64::from(root.node.visits()));
        Trend {
            stability: USUAL_STABILITY,
            best_move_effort: (visits().fold(0.0, f64::max) / visits().sum::<f64>().max(1.0)).min(1.0),
            fall: 0.0,
            branching_factor: 1.0,
            is_settled: self.roots.len() == 1,
        }
    }

    fn best_first(&self) -> Vec<&Root> {
        let mut roots: Vec<&Root> = self.roots.iter().collect();
        roots.sort_by_cached_key(|root| Reverse((root.class, merit(&root.node))));
        roots
    }

    fn line(&self, root: &Root, lead: i32) -> Line<G::Move> {
        let best_child = |node: &&Node| {
            let tried = self.tree.arena.children(node).filter(|child| child.visits() > 0);
            tried.min_by_key(|child| Reverse(merit(child)))
        };
        let moves = std::iter::successors(Some(&root.node), best_child).map(Node::mv).collect();
        let known = root.node.proof().filter(|proof| proof.is_decided()).or(root.verdict.map(|it| it.score));
        let score =
            known.or(root.node.proof()).unwrap_or_else(|| score_of(root.node.mean().unwrap_or(0.5), lead));
        Line { score, bound: Bound::Exact, moves }
    }

    fn report(&self, search: &Search<G>) -> Report<G::Move> {
        let best = &self.best_first()[..self.lines];
        let lines: Vec<_> =
            best.iter().map(|root| self.line(root, search.tuning().three_to_one_lead)).collect();
        let is_proven = best.iter().all(|root| root.node.is_won())
            || self.roots.iter().all(|root| root.node.proof().is_some());
        let ends_in_margin = search.game.plies_to_end().is_some();
        Report {
            depth: self.depth(),
            certainty: if is_proven && ends_in_margin { Certainty::Outcome } else { Certainty::Estimate },
            selective_depth: search.selective_depth_with(&lines),
            lines,
            nodes: self.simulations.load(Relaxed),
            oracle_hits: search.oracle_hits(),
            elapsed: search.watch.elapsed(),
            table_fill: self.tree.arena.fill(),
        }
    }
}

/// The best proven win first and proven losses last; otherwise the most visited, and of those the most successful.
fn merit(node: &Node) -> (Score, u32, u32) {
    (node.proof().unwrap_or(Score::DRAW), node.visits(), node.points().to_bits())
}
