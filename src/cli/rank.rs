//! `sigmacut rank`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::common::{Common, Usage};
use super::ranking::{RankingFlags, present};
use super::tools::Tools;
use crate::ranking::{Evaluation, Imported};
use crate::tournament::Entry;
use crate::tournament::import::{self, Input, Kind};
use crate::training::Shard;

/// Say which players are preferred and how sure that is, from a payoff CSV, games or a journal
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sigmacut rank games.pgn\n  sigmacut rank league-1of2.jsonl league-2of2.jsonl --report league.html"
)]
pub struct Args {
    /// A payoff CSV, or any number of journals and files of games (PGN, GGF, SGF); the content tells which
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    ranking: RankingFlags,
}

impl Args {
    pub fn run(self, tools: &Tools, common: &Common) -> Result<()> {
        let mut report = self.ranking.claim_report(Shard::WHOLE)?;
        let mut inputs: Vec<Input> =
            self.files.iter().map(|path| Input::open(path)).collect::<Result<_>>()?;
        let (evaluation, input_notes, tally) = if inputs.iter().any(|input| input.kind == Kind::PayoffCsv) {
            ensure!(
                inputs.len() == 1,
                Usage("cannot merge a payoff table with another file; only games merge".into())
            );
            let Imported { content: table, notes } = import::read_payoffs(inputs.remove(0))?;
            self.ranking.check_for_matrix()?;
            let settings = self.ranking.settings(&table.names)?;
            (Evaluation::of_matrix(table, settings), notes, None)
        } else {
            let written = |entry: &Entry| {
                let tools = if entry.game == tools.game.name { tools } else { Tools::built_in(&entry.game)? };
                (tools.rulebook.written)(entry)
            };
            let (Imported { content: results, notes }, tally) = import::read_games(inputs, written)?;
            (Evaluation::of_results(&results, self.ranking.settings(&results.names)?)?, notes, tally)
        };
        let (mut object, text) = present(&Evaluation { input_notes, ..evaluation }, report.as_mut())?;
        if let Some(tally) = tally {
            object["forfeits"] = serde_json::to_value(tally.forfeits())?;
        }
        common.print(&object, text)
    }
}
