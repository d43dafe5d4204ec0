//! Threads that search the same position and help each other through the table, or grow one tree.

use std::any::Any;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use super::alphabeta::probcut::Observer;
use super::alphabeta::{AllocationError, Search, Settings, Shared, TranspositionTable, Watch, Worker};
use super::clock::Budget;
use super::mcts::{self, Algorithm, Arena, Growth, Tree};
use super::{
    Depth, Evaluator, Heuristics, Limits, Report, STACK_BYTES, Searchable, Supervisor, Unsupervised, Window,
};
use crate::game::{Score, Side};

/// Beside a tree, the table gets one megabyte in so many, for the searches at the leaves.
const TREE_TO_TABLE: usize = 8;
const MIN_TREE_BYTES: usize = 1 << 18;

/// One search to run.
#[derive(Clone, Debug)]
pub struct Request<M> {
    pub limits: Limits,
    /// The root moves to consider; all of them if empty.
    pub only_moves: Vec<M>,
    /// How many principal variations to find.
    pub lines: usize,
    /// Alpha-beta takes a draw to be worth this much less than nothing to the root's mover.
    pub contempt: i32,
    pub move_overhead: Duration,
    pub started: Instant,
}

impl<M> From<Limits> for Request<M> {
    fn from(limits: Limits) -> Self {
        Self {
            limits,
            only_moves: Vec::new(),
            lines: 1,
            contempt: 0,
            move_overhead: Duration::ZERO,
            started: Instant::now(),
        }
    }
}

impl<M> Request<M> {
    fn for_helper(&self, game: &impl Searchable) -> Self {
        let Limits { depth, solve, .. } = self.limits;
        // Where threads share a node's moves, they must go through the same iterations.
        let depth = depth.filter(|_| game.plies_to_end().is_some());
        Self { lines: self.lines, ..Limits { depth, solve, ..Limits::default() }.into() }
    }
}

/// Everything that lasts from one search to the next.
pub struct Pool<G: Searchable> {
    pub settings: Settings,
    pub monte_carlo: mcts::Settings,
    pub oracle: G::Oracle,
    megabytes: usize,
    table: TranspositionTable,
    /// The side that a draw displeased in the searches that filled the table.
    draw_avoider: Option<Side>,
    /// `None` for alpha-beta.
    tree: Option<Tree<G>>,
    /// The first runs on the caller's thread.
    workers: Vec<Worker<G>>,
}

impl<G: Searchable> Pool<G> {
    /// A pool of one thread, for alpha-beta.
    pub fn new(
        evaluator: G::Evaluator,
        settings: Settings,
        megabytes: usize,
    ) -> Result<Self, AllocationError> {
        Ok(Self {
            settings,
            monte_carlo: mcts::Settings::default(),
            oracle: G::Oracle::default(),
            megabytes,
            table: TranspositionTable::new(megabytes)?,
            draw_avoider: None,
            tree: None,
            workers: vec![Worker::new(evaluator)],
        })
    }

    pub fn evaluator(&self) -> &G::Evaluator {
        &self.workers[0].evaluator
    }

    /// The raw evaluation, without a search.
    pub fn evaluate(&mut self, game: &G) -> Score {
        let evaluator = &mut self.workers[0].evaluator;
        evaluator.reset(game);
        evaluator.evaluate(game)
    }

    pub fn set_evaluator(&mut self, evaluator: &G::Evaluator) {
        self.workers.iter_mut().for_each(|worker| worker.evaluator = evaluator.clone());
    }

    pub fn set_threads(&mut self, threads: usize) {
        let evaluator = self.evaluator().clone();
        self.workers.resize_with(threads.max(1), || Worker::new(evaluator.clone()));
    }

    /// Shares out the memory as `searcher` needs it. Changes nothing if that much cannot be had.
    pub fn allocate(&mut self, searcher: Algorithm, megabytes: usize) -> Result<(), AllocationError> {
        if searcher == Algorithm::AlphaBeta {
            self.table.resize(megabytes, self.megabytes, || self.tree = None)?;
        } else {
            let for_table = (megabytes / TREE_TO_TABLE).max(1);
            let for_tree = megabytes.saturating_sub(for_table).saturating_mul(1 << 20).max(MIN_TREE_BYTES);
            let arena = Arena::reserve(for_tree, self.megabytes.saturating_sub(for_table) << 20);
            let arena = arena.map_err(|cause| AllocationError { megabytes, cause })?;
            self.table.resize(for_table, self.megabytes, || self.tree = None)?;
            self.tree = Some(Tree::new(arena, searcher == Algorithm::Uct));
        }
        self.megabytes = megabytes;
        Ok(())
    }

    /// Forgets every earlier search.
    pub fn clear(&mut self) {
        self.table.clear();
        self.tree.iter_mut().for_each(Tree::clear);
        self.workers.iter_mut().for_each(|worker| worker.heuristics.clear());
    }

    /// Searches with `observer` watching the first thread, and hands it back.
    pub fn search_observed<O: Observer<G>>(
        &mut self,
        game: &G,
        limits: Limits,
        observer: O,
    ) -> (Report<G::Move>, O) {
        self.workers[0].observer = Some(Box::new(observer));
        let report = self.search(game, &limits.into(), &mut Unsupervised);
        let observer: Box<dyn Any> = self.workers[0].observer.take().expect("it was put there");
        (report, *observer.downcast().expect("it is the same one"))
    }

    /// Searches until a limit is reached or the supervisor says stop. Only alpha-beta solves to order.
    pub fn search(
        &mut self,
        game: &G,
        request: &Request<G::Move>,
        supervisor: &mut dyn Supervisor<G::Move>,
    ) -> Report<G::Move> {
        let played_on = played_on(game);
        let game = played_on.as_ref().unwrap_or(game);
        let contempt = if self.tree.is_some() { 0 } else { request.contempt };
        let mover = game.side_to_move();
        let draw_avoider = (contempt != 0).then_some(if contempt > 0 { mover } else { !mover });
        if std::mem::replace(&mut self.draw_avoider, draw_avoider) != draw_avoider {
            self.table.clear();
        }
        self.table.age();
        let settings = self.settings.for_limits(&request.limits);
        let mut shared = Shared::new(&self.table, &self.oracle, &settings, self.workers.len());
        shared.contempt = contempt;
        let (main, helpers) = self.workers.split_first_mut().expect("a pool has a worker");
        let roots = shared.root_moves(game, request);
        let needs_proof = request.limits.solve.is_some() || request.limits.seeks_short_mate();
        let growth = self.tree.as_mut().filter(|_| !roots.is_empty() && !needs_proof).map(|tree| {
            tree.plant(game, &roots, request, &mut main.evaluator, self.monte_carlo.seed);
            Growth::new(tree, self.monte_carlo, &request.limits, request.lines)
        });
        let help = |helper: &mut Worker<G>, thread| {
            let _stop_on_panic = StopOnDrop { stop: &shared.stop, only_on_panic: true };
            let mut nobody = Unsupervised;
            let search = Search::new(game, helper, &shared, Watch::unlimited(&mut nobody));
            match &growth {
                Some(growth) => growth.help(search, thread),
                None => drop(search.deepen(roots.clone(), &request.for_helper(game))),
            }
        };
        thread::scope(|scope| {
            let _stop_helpers = StopOnDrop { stop: &shared.stop, only_on_panic: false };
            for (helper, thread) in helpers.iter_mut().zip(1..) {
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                if let Err(error) = builder.spawn_scoped(scope, move || help(helper, thread)) {
                    log::warn!("searching with fewer threads: {error}");
                    break;
                }
            }
            let budget = Budget::new(&with_moves_to_go(request.limits, game), request.move_overhead);
            let node_limit = request.limits.nodes.filter(|_| growth.is_none());
            let search =
                Search::new(game, main, &shared, Watch::new(supervisor, budget, node_limit, request.started));
            match &growth {
                Some(growth) => growth.lead(search),
                None => search.deepen(roots.clone(), request),
            }
        })
    }

    /// The position's score at each of `depths`, searched as an inner node would be.
    pub fn scores_at(&mut self, game: &G, window: Window, depths: impl Iterator<Item = Depth>) -> Vec<Score> {
        let shared = Shared::new(&self.table, &self.oracle, &self.settings, 1);
        let mut nobody = Unsupervised;
        let mut search = Search::new(game, &mut self.workers[0], &shared, Watch::unlimited(&mut nobody));
        depths.map(|depth| search.inner_node(window, depth).expect("nothing stops it")).collect()
    }
}

/// Whoever asks for a move has not claimed the draw that the rules offer.
fn played_on<G: Searchable>(game: &G) -> Option<G> {
    let rules = G::Heuristics::TUNING.draw_rules?;
    ((rules.plies_left)(game) == 0).then(|| (rules.played_on)(game))
}

/// A clock needs to last only until the game ends, or can be solved.
fn with_moves_to_go<G: Searchable>(mut limits: Limits, game: &G) -> Limits {
    const SPARE_MOVES: u32 = 2;
    if let (Some(clock), Some(plies)) = (&mut limits.clock, game.plies_to_end()) {
        let moves = match G::Heuristics::TUNING.endgame {
            Some(endgame) => endgame.shares_of_clock(plies as u32, clock.remaining),
            None => plies as u32 / 2 + SPARE_MOVES,
        };
        clock.moves_to_go = Some(clock.moves_to_go.map_or(moves, |given| given.min(moves)));
    }
    limits
}

/// Stops the other threads, so that a panic in one leaves none running.
struct StopOnDrop<'a> {
    stop: &'a AtomicBool,
    only_on_panic: bool,
}

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.stop.fetch_or(!self.only_on_panic || thread::panicking(), Relaxed);
    }
}
