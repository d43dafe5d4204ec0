//! Threads that search the same position and help each other through the table.

use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use super::alphabeta::{AllocationError, Recorder, Search, Settings, Shared, Table, Watch, Worker};
use super::clock::Budget;
use super::{Depth, Heuristics, Limits, Report, STACK_BYTES, Searchable, Supervisor, Unsupervised, Window};
use crate::game::Score;

/// One search to run.
#[derive(Clone, Debug)]
pub struct Request<M> {
    pub limits: Limits,
    /// The root moves to consider; all of them if empty.
    pub only_moves: Vec<M>,
    /// How many principal variations to find.
    pub lines: usize,
    pub move_overhead: Duration,
    pub started: Instant,
}

impl<M> From<Limits> for Request<M> {
    fn from(limits: Limits) -> Self {
        Self {
            limits,
            only_moves: Vec::new(),
            lines: 1,
            move_overhead: Duration::ZERO,
            started: Instant::now(),
        }
    }
}

/// Everything that lasts from one search to the next.
pub struct Pool<G: Searchable> {
    pub settings: Settings,
    pub oracle: G::Oracle,
    table: Table,
    /// The first runs on the caller's thread.
    workers: Vec<Worker<G>>,
}

impl<G: Searchable> Pool<G> {
    /// A pool of one thread.
    pub fn new(
        evaluator: G::Evaluator,
        settings: Settings,
        megabytes: usize,
    ) -> Result<Self, AllocationError> {
        let table = Table::new(megabytes)?;
        Ok(Self { settings, oracle: G::Oracle::default(), table, workers: vec![Worker::new(evaluator)] })
    }

    pub fn evaluator(&self) -> &G::Evaluator {
        &self.workers[0].evaluator
    }

    pub fn set_evaluator(&mut self, evaluator: &G::Evaluator) {
        self.workers.iter_mut().for_each(|worker| worker.evaluator = evaluator.clone());
        self.clear();
    }

    pub fn set_threads(&mut self, threads: usize) {
        let evaluator = self.evaluator().clone();
        self.workers.resize_with(threads.max(1), || Worker::new(evaluator.clone()));
    }

    /// Keeps the old table if the new one cannot be had.
    pub fn resize_table(&mut self, megabytes: usize) -> Result<(), AllocationError> {
        self.table.resize(megabytes)
    }

    /// Forgets every earlier search.
    pub fn clear(&mut self) {
        self.table.clear();
        self.workers.iter_mut().for_each(Worker::clear);
    }

    /// The place of the recorder that samples the first thread's searches.
    pub fn recorder(&mut self) -> &mut Option<Recorder<G>> {
        &mut self.workers[0].recorder
    }

    /// Searches until a limit is reached or the supervisor says stop.
    pub fn search(
        &mut self,
        game: &G,
        request: &Request<G::Move>,
        supervisor: &mut dyn Supervisor<G::Move>,
    ) -> Report<G::Move> {
        self.table.age();
        let settings = self.settings.for_limits(&request.limits);
        let shared = Shared::new(&self.table, &self.oracle, &settings, self.workers.len());
        let (main, helpers) = self.workers.split_first_mut().expect("a pool has a worker");
        let roots = shared.root_moves(game, &request.only_moves);
        thread::scope(|scope| {
            let _stop_helpers = StopOnDrop(&shared);
            for helper in helpers {
                let (shared, roots) = (&shared, roots.clone());
                let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                    let Limits { depth, solve, .. } = request.limits;
                    // Where threads share a node's moves, they must go through the same iterations.
                    let depth = depth.filter(|_| game.plies_to_end().is_some());
                    let request = Request {
                        lines: request.lines,
                        ..Limits { depth, solve, ..Limits::default() }.into()
                    };
                    let mut nobody = Unsupervised;
                    Search::new(game, helper, shared, Watch::unlimited(&mut nobody)).deepen(roots, &request);
                });
                if let Err(error) = spawned {
                    log::warn!("searching with fewer threads: {error}");
                    break;
                }
            }
            let budget = Budget::new(&with_horizon(request.limits, game), request.move_overhead);
            let watch = Watch::new(supervisor, budget, request.limits.nodes, request.started);
            Search::new(game, main, &shared, watch).deepen(roots, request)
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

/// A clock needs to last only until the rest of the game can be solved at once.
fn with_horizon<G: Searchable>(mut limits: Limits, game: &G) -> Limits {
    const SPARE_MOVES: u32 = 2;
    if let (Some(clock), Some(plies)) = (&mut limits.clock, game.plies_to_end()) {
        let moves =
            (plies as u32).saturating_sub(G::Heuristics::TUNING.solved_at_once as u32) / 2 + SPARE_MOVES;
        clock.moves_to_go = Some(clock.moves_to_go.map_or(moves, |given| given.min(moves)));
    }
    limits
}

/// Stops the helpers however the main search ends, so that even a panic cannot leave them running.
struct StopOnDrop<'a, G: Searchable>(&'a Shared<'a, G>);

impl<G: Searchable> Drop for StopOnDrop<'_, G> {
    fn drop(&mut self) {
        self.0.stop.store(true, Relaxed);
    }
}
