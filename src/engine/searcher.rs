//! A search with its options applied. The protocols, the analysis and the API all search through it.

use std::thread;

use anyhow::Result;

use super::options::Options;
use super::{Assets, DisplayedScore, Playable};
use crate::game::Score;
use crate::search::{Limits, Pool, Report, Request, STACK_BYTES, Supervisor, Unsupervised};

pub struct Searcher<G: Playable> {
    pub(super) pool: Pool<G>,
    pub options: Options,
}

impl<G: Playable> Searcher<G> {
    /// Faults of the oracle's files go to the log.
    pub fn new(assets: &Assets<G>, options: Options) -> Result<Self> {
        let mut searcher = Self { pool: assets.pool(&options)?, options };
        searcher.open_oracle().1.iter().for_each(|fault| log::warn!("{fault}"));
        Ok(searcher)
    }

    /// Returns a summary of its files, and what was wrong with any.
    pub(super) fn open_oracle(&mut self) -> (Option<String>, Vec<String>) {
        let (oracle, summary, faults) = G::open_oracle(&self.options);
        self.pool.oracle = oracle;
        G::adjust_oracle(&mut self.pool.oracle, &self.options);
        (summary, faults)
    }

    /// Forgets every earlier search.
    pub fn clear(&mut self) {
        self.pool.clear();
    }

    /// The best `lines` moves, at full strength.
    pub fn search(&mut self, game: &G, limits: Limits, lines: usize) -> Report<G::Move> {
        self.pool.search(game, &Request { lines, ..limits.into() }, &mut Unsupervised)
    }

    pub fn search_only(&mut self, game: &G, mv: G::Move, limits: Limits) -> Report<G::Move> {
        self.pool.search(game, &Request { only_moves: vec![mv], ..limits.into() }, &mut Unsupervised)
    }

    /// Searches as weakly as the options ask. `seed` decides a weakened player's mistakes.
    pub(super) fn think(
        &mut self,
        game: &G,
        request: Request<G::Move>,
        supervisor: &mut dyn Supervisor<G::Move>,
        seed: u64,
    ) -> Report<G::Move> {
        match self.options.handicap() {
            Some(handicap) => handicap.search(&mut self.pool, game, request, supervisor, seed),
            None => self.pool.search(game, &request, supervisor),
        }
    }

    /// Like [`Self::search`], but as weakly as the options ask, and on a stack of its own.
    pub fn choose(&mut self, game: &G, limits: Limits, lines: usize, seed: u64) -> Result<Report<G::Move>> {
        let request = Request { lines, contempt: self.contempt(game), ..limits.into() };
        let search = || self.think(game, request, &mut Unsupervised, seed);
        thread::scope(|scope| {
            let searcher = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, search)?;
            Ok(searcher.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    pub(super) fn contempt(&self, game: &G) -> i32 {
        game.contempt(self.pool.evaluator(), &self.options)
    }

    pub fn show(&self, game: &G, score: Score) -> DisplayedScore {
        game.show(self.pool.evaluator(), score)
    }
}
