//! `sigmacut rank`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::common::{Common, Usage};
use super::ranking::RankingFlags;
use crate::league::evaluation::Evaluation;
use crate::league::import::{self, Imported, Input, Kind};
use crate::learning::Shard;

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
    pub fn run(self, common: &Common) -> Result<()> {
        self.ranking.claim_report(Shard::WHOLE)?;
        let mut inputs: Vec<Input> =
            self.files.iter().map(|path| Input::open(path)).collect::<Result<_>>()?;
        let (object, text) = if inputs.iter().any(|input| input.kind == Kind::PayoffCsv) {
            ensure!(
                inputs.len() == 1,
                Usage("cannot merge a payoff table with another file; only games merge".into())
            );
            let Imported { content: table, notes } = import::read_payoffs(inputs.remove(0))?;
            self.ranking.check_for_matrix()?;
            let settings = self.ranking.settings(&table.names)?;
            self.ranking.present_evaluation(&Evaluation {
                input_notes: notes,
                ..Evaluation::of_matrix(table, settings)?
            })?
        } else {
            let (Imported { content: results, notes }, tally) = import::read_games(inputs)?;
            let (mut object, text) = self.ranking.present_results(&results, notes)?;
            if let Some(tally) = tally {
                object["forfeits"] = serde_json::to_value(tally.forfeits())?;
            }
            (object, text)
        };
        common.print(&object, text)
    }
}
