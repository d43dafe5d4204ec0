//! A search with its options applied. The protocols, the analysis and the API all search through it.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::thread;

use anyhow::Result;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::book::{Book, BookMove, distinct_moves};
use super::options::Options;
use super::{Assets, DisplayedScore, Playable};
use crate::game::Score;
use crate::search::{Heuristics, Limits, Pool, Report, Request, STACK_BYTES, Supervisor, Unsupervised};

/// At the greatest `BookVariety`, an opening move may lose one part in so many of a three-to-one lead.
const VARIETY_PARTS: i32 = 6;

pub struct Searcher<G: Playable> {
    pub(super) assets: Arc<Assets<G>>,
    pub(super) pool: Pool<G>,
    pub(super) book: Option<Book>,
    pub options: Options,
}

impl<G: Playable> Searcher<G> {
    /// Faults of the oracle's files go to the log.
    pub fn new(assets: &Assets<G>, options: Options) -> Result<Self> {
        let mut searcher = Self::without_oracle(assets.clone(), options)?;
        searcher.open_oracle().1.iter().for_each(|fault| log::warn!("{fault}"));
        Ok(searcher)
    }

    pub(super) fn without_oracle(assets: Assets<G>, options: Options) -> Result<Self> {
        let (pool, book) = (assets.pool(&options)?, Assets::<G>::open_book(&options)?);
        Ok(Self { assets: Arc::new(assets), pool, book, options })
    }

    /// Takes up the weights and the ProbCut table for the rule of `game`. The transposition table can stay,
    /// since no two rules share a key.
    pub(super) fn adopt_rule_of(&mut self, game: &G) {
        if game.rule_index() != self.assets.rule_index {
            Arc::make_mut(&mut self.assets).adopt_rule(game.rule_index(), &self.options);
            self.pool.set_evaluator(&self.assets.evaluator);
            self.pool.settings = self.assets.settings(&self.options);
        }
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
        self.analyse(game, Request { lines, ..limits.into() }, &mut Unsupervised)
    }

    pub fn search_only(&mut self, game: &G, moves: Vec<G::Move>, limits: Limits) -> Report<G::Move> {
        self.analyse(game, Request { only_moves: moves, ..limits.into() }, &mut Unsupervised)
    }

    /// At full strength.
    pub fn analyse(
        &mut self,
        game: &G,
        mut request: Request<G::Move>,
        supervisor: &mut dyn Supervisor<G::Move>,
    ) -> Report<G::Move> {
        if G::LISTS_IMAGES_ONCE && request.lines > 1 && request.only_moves.is_empty() {
            let distinct = distinct_moves(game, game.legal_moves());
            if distinct.len() < game.count_moves() {
                request.only_moves = distinct;
            }
        }
        self.adopt_rule_of(game);
        self.pool.search(game, &request, supervisor)
    }

    /// Empty unless `OwnBook` is on.
    pub fn book_moves(&self, game: &G) -> Vec<BookMove<G::Move>> {
        self.book.as_ref().filter(|_| self.options.own_book).map_or_else(Vec::new, |book| book.moves(game))
    }

    /// Without a `seed`, no two games need go alike.
    pub fn book_move(&self, game: &G, seed: Option<u64>) -> Option<BookMove<G::Move>> {
        let book = self.book.as_ref().filter(|_| self.options.own_book && !G::is_analysing(&self.options))?;
        let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(())) ^ game.zobrist_key();
        book.choose(
            game,
            self.options.book_variety,
            self.variety_margin(game),
            &mut ChaCha8Rng::seed_from_u64(seed),
        )
    }

    /// What an opening move may lose for the sake of variety, in hundredths.
    pub fn variety_margin(&self, game: &G) -> i32 {
        self.three_to_one_lead(game) * self.options.book_variety as i32 / 100 / VARIETY_PARTS
    }

    /// In hundredths.
    pub fn three_to_one_lead(&self, game: &G) -> i32 {
        self.show(game, Score(G::Heuristics::TUNING.three_to_one_lead)).hundredths().unwrap_or_default()
    }

    /// Searches as weakly as the options ask. `seed` decides a weakened player's mistakes.
    pub fn think(
        &mut self,
        game: &G,
        request: Request<G::Move>,
        supervisor: &mut dyn Supervisor<G::Move>,
        seed: u64,
    ) -> Report<G::Move> {
        self.adopt_rule_of(game);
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

    pub fn contempt(&self, game: &G) -> i32 {
        game.contempt(self.pool.evaluator(), &self.options)
    }

    pub fn evaluator(&self) -> &G::Evaluator {
        self.pool.evaluator()
    }

    pub fn show(&self, game: &G, score: Score) -> DisplayedScore {
        game.show(self.pool.evaluator(), score)
    }
}
