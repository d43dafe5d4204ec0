//! Self-play games for training, appended to a file that any later run extends to the same bytes.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::records::{FORMAT, GameRecord};
use super::self_play::{self, SelfPlay};
use super::{Purpose, Shard, jobs, rng_for};
use crate::io::record_file::Journal;
use crate::search::alphabeta::probcut::ProbCutTable;
use crate::search::alphabeta::{Settings, Techniques};
use crate::search::{Evaluator, Limits, Pool};

/// Small enough to stay in the cache and to be cleared for each game.
const HASH_MEGABYTES: usize = 1;

pub struct Datagen<'a> {
    pub output: &'a Path,
    /// The run ends with the first game that brings the file to this many positions.
    pub positions: u64,
    /// It also ends before the game with this number.
    pub games: u64,
    pub shard: Shard,
    pub nodes: u64,
    pub seed: u64,
    pub threads: usize,
    pub techniques: Techniques,
}

/// What the file holds.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Totals {
    pub games: u64,
    pub positions: u64,
}

impl Datagen<'_> {
    /// The games are played without ProbCut, whose table cannot be fitted before the weights exist.
    pub fn run<G: SelfPlay>(
        &self,
        evaluator: &G::Evaluator,
        mut progress: impl FnMut(Totals),
    ) -> Result<Totals> {
        let settings = json!({
            "game": G::NAME,
            "shard": (self.shard != Shard::WHOLE).then(|| self.shard.to_string()),
            "seed": self.seed,
            "nodes": self.nodes,
            "evaluation": ProbCutTable::hash_text(evaluator.hash()),
            "techniques": self.techniques.names(),
        });
        let mut totals = Totals::default();
        let mut journal = Journal::resume(self.output, FORMAT, &settings, |bytes| {
            totals.count(GameRecord::<G::Move>::from_bytes(bytes)?.scored_positions());
            Ok(())
        })?;
        progress(totals);
        if totals.positions >= self.positions {
            return Ok(totals);
        }
        jobs::run_in_order(
            totals.games..self.shard.jobs_below(self.games),
            self.threads,
            || {
                Ok(Pool::<G>::new(
                    evaluator.clone(),
                    Settings::without_probcut(self.techniques),
                    HASH_MEGABYTES,
                )?)
            },
            |pool, earlier| {
                let number = self.shard.job(earlier);
                let mut rng = rng_for(Purpose::Datagen, self.seed, number);
                self_play::play(pool, &G::default(), Limits::about_nodes(self.nodes), number, &mut rng)
            },
            |record| {
                journal.append(&record.to_bytes())?;
                totals.count(record.scored_positions());
                progress(totals);
                Ok(if totals.positions < self.positions {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            },
        )?;
        Ok(totals)
    }
}

impl Totals {
    pub(super) fn count(&mut self, positions: u64) {
        self.games += 1;
        self.positions += positions;
    }
}
