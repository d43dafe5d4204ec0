//! Searching on a person's behalf: positions, whole games, and the engine as an opponent.

mod annotation;
mod graph;
mod review;

use std::thread;

use anyhow::Result;

pub use self::annotation::annotate;
pub use self::graph::Graph;
pub use self::review::{Review, Verdict};
use crate::engine::options::Options;
use crate::engine::{Assets, Playable, Shown};
use crate::game::Score;
use crate::search::{Limits, Pool, Report, Request, STACK_BYTES, Unsupervised};

/// A search with its options applied, which answers before it returns.
pub struct Analyst<G: Playable> {
    pool: Pool<G>,
    pub options: Options,
}

impl<G: Playable> Analyst<G> {
    pub fn new(assets: &Assets<G>, options: Options) -> Result<Self> {
        let mut pool = assets.pool(&options)?;
        let (oracle, _, faults) = G::open_oracle(&options.syzygy_path);
        faults.iter().for_each(|fault| log::warn!("{fault}"));
        pool.oracle = oracle;
        G::limit_oracle(&mut pool.oracle, options.syzygy_probe_limit as u32);
        Ok(Self { pool, options })
    }

    /// Forgets every earlier search.
    pub fn clear(&mut self) {
        self.pool.clear();
    }

    /// The best `lines` moves, at full strength.
    pub fn search(&mut self, game: &G, limits: Limits, lines: usize) -> Report<G::Move> {
        self.pool.search(game, &Request { lines, ..limits.into() }, &mut Unsupervised)
    }

    /// Like [`Self::search`], but as weakly as the options ask, and on a stack of its own.
    pub fn choose(&mut self, game: &G, limits: Limits, lines: usize, seed: u64) -> Result<Report<G::Move>> {
        let request = Request { lines, ..limits.into() };
        let search = || match self.options.handicap() {
            Some(handicap) => handicap.search(&mut self.pool, game, request, &mut Unsupervised, seed),
            None => self.pool.search(game, &request, &mut Unsupervised),
        };
        thread::scope(|scope| {
            let searcher = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, search)?;
            Ok(searcher.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    pub fn show(&self, game: &G, score: Score) -> Shown {
        game.show(self.pool.evaluator(), score)
    }
}
