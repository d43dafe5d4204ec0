//! Self-play games for training, appended to a file that any later run extends to the same bytes.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;

use super::records::{self, FORMAT, GameRecord};
use super::self_play::{self, SelfPlay};
use super::{Purpose, Shard, jobs, rng_for};
use crate::game::{Move, Notation};
use crate::io::record_file::Journal;
use crate::search::alphabeta::Settings;
use crate::search::alphabeta::probcut::ProbCutTable;
use crate::search::{Evaluator, Limits, Pool};

/// Small enough to stay in the cache and to be cleared for each game.
const HASH_MEGABYTES: usize = 1;

pub struct Datagen<'a> {
    pub output: &'a Path,
    /// The position in which the games begin, unless it is the usual one.
    pub start: Option<String>,
    /// The run ends with the first game that brings the file to this many positions.
    pub positions: u64,
    /// It also ends before the game with this number.
    pub games: u64,
    pub shard: Shard,
    pub nodes: u64,
    pub seed: u64,
    pub threads: usize,
    pub search: Settings,
}

/// What the file holds.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Totals {
    pub games: u64,
    pub positions: u64,
}

impl Datagen<'_> {
    pub fn run<G: SelfPlay + Notation>(
        &self,
        evaluator: &G::Evaluator,
        mut progress: impl FnMut(Totals),
    ) -> Result<Totals> {
        let settings = json!({
            "game": G::NAME,
            "start": self.start,
            "shard": (self.shard != Shard::WHOLE).then(|| self.shard.to_string()),
            "seed": self.seed,
            "nodes": self.nodes,
            "evaluation": ProbCutTable::hash_text(evaluator.hash()),
            "techniques": self.search.techniques.names(),
            "probcut": self.search.probcut.threshold(),
        });
        let start = G::after::<&str>(self.start.as_deref(), &[])?;
        if let Ok(begun) = records::open::<G>(self.output) {
            let is_alike = records::start_of::<G>(&begun)?.zobrist_key() == start.zobrist_key();
            ensure!(
                is_alike,
                "{} was begun under another rule; use that one or another file",
                self.output.display()
            );
        }
        let mut totals = Totals::default();
        let mut journal =
            Journal::resume(self.output, FORMAT, &settings, |bytes| totals.count::<G::Move>(bytes))?;
        progress(totals);
        if totals.positions >= self.positions {
            return Ok(totals);
        }
        let new_pool = || Ok(Pool::<G>::new(evaluator.clone(), self.search.clone(), HASH_MEGABYTES)?);
        let play = |pool: &mut Pool<G>, earlier| {
            let number = self.shard.job(earlier);
            let mut rng = rng_for(Purpose::Datagen, self.seed, number);
            self_play::play(pool, &start, Limits::about_nodes(self.nodes), number, &mut rng).to_bytes()
        };
        let unplayed = totals.games..self.shard.jobs_below(self.games);
        jobs::run_in_order(unplayed, self.threads, new_pool, play, |record| {
            journal.append(&record)?;
            totals.count::<G::Move>(&record)?;
            progress(totals);
            Ok(totals.positions < self.positions)
        })?;
        Ok(totals)
    }
}

impl Totals {
    pub(super) fn count<M: Move>(&mut self, record: &[u8]) -> Result<()> {
        let moves = GameRecord::<M>::from_bytes(record)?.moves;
        self.games += 1;
        self.positions += moves.iter().filter(|(_, score)| score.is_some()).count() as u64;
        Ok(())
    }
}
