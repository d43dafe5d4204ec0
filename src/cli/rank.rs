//! `sigmacut rank`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::common::{Common, Usage};
use super::match_note::MatchNote;
use super::ranking::{RankingFlags, player_named, present};
use super::sprt::SprtFlags;
use super::tools::Tools;
use crate::io::printable;
use crate::ranking::{Evaluation, Imported, Sprt};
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
    /// Of two players, the one from whose side their match is shown [default: that of the match, or the first]
    #[arg(long, value_name = "NAME")]
    first: Option<String>,
    #[command(flatten)]
    test: SprtFlags,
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
            let settings = self.ranking.settings(&table.names, 0.0)?;
            (Evaluation::of_matrix(table, settings), notes, None)
        } else {
            let written = |entry: &Entry| {
                let tools = if entry.game == tools.game.name { tools } else { Tools::built_in(&entry.game)? };
                (tools.rulebook.written)(entry)
            };
            let (Imported { content: results, notes }, tally) = import::read_games(inputs, written)?;
            (Evaluation::of_results(&results, self.ranking.settings(&results.names, 0.0)?)?, notes, tally)
        };
        let (figures, detail) = self.as_match(&evaluation)?.unzip();
        let (mut object, text) = present(&Evaluation { input_notes, ..evaluation }, detail, report.as_mut())?;
        object["match"] = json!(figures);
        if let Some(tally) = tally {
            object["forfeits"] = serde_json::to_value(tally.forfeits())?;
        }
        common.print(&object, text)
    }

    /// What `match` would say of these games, if they are two players' pairs.
    fn as_match(&self, Evaluation { names, measured, .. }: &Evaluation) -> Result<Option<(Value, String)>> {
        let (given, samples) = (self.test.test()?, measured.as_ref().map(|it| &it.samples));
        let Some(samples) = samples.filter(|it| it.players == 2 && it.census.unpaired_games == 0) else {
            let needless = given.is_some() || self.first.is_some();
            ensure!(!needless, Usage("--sprt and --first need the games of two players, in pairs".into()));
            return Ok(None);
        };
        let note = MatchNote::of(&self.files[0])?;
        let first = match &self.first {
            Some(name) => player_named(name, names).map_err(|cause| Usage(format!("--first: {cause}")))?,
            None => usize::from(note.as_ref().is_some_and(|note| note.first == names[1])),
        };
        let sprt =
            given.or(note.and_then(|note| note.sprt)).map_or_else(|| Sprt::new(0.0, 5.0, 0.05, 0.05), Ok)?;
        let (pairs, (low, high)) = (samples.scores([first, 1 - first]), sprt.bounds());
        let (llr, [first, second]) = (sprt.llr(&pairs)?, [&names[first], &names[1 - first]]);
        let test = json!({ "llr": llr, "bounds": [low, high], "decision": sprt.decide(llr) });
        Ok(Some((
            json!({ "first": first, "second": second, "pairs": pairs, "summary": pairs.summary(), "sprt": test }),
            format!(
                "{} against {}\n{pairs}\nLLR {llr:.2} ({low:.2} to {high:.2}) for {}",
                printable(first),
                printable(second),
                sprt.hypotheses()
            ),
        )))
    }
}
