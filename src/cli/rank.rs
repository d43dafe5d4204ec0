//! `sigmacut rank`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::common::{Common, Usage};
use super::ranking::RankingFlags;
use crate::league::evaluation::Evaluation;
use crate::league::import::{self, Imported, Input, Kind};
use crate::league::play::merge_journals;

/// Say which players are preferred and how sure that is, from a payoff CSV, a PGN or a journal
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sigmacut rank games.pgn\n  sigmacut rank league-1of2.jsonl league-2of2.jsonl --report league.html"
)]
pub struct Args {
    /// A payoff CSV, or any number of PGNs or of journals; the content tells which
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    ranking: RankingFlags,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<()> {
        let mut inputs: Vec<Input> =
            self.files.iter().map(|path| Input::open(path)).collect::<Result<_>>()?;
        let (kind, first) = (inputs[0].kind, self.files[0].display());
        for other in &inputs[1..] {
            let refusal =
                format!("cannot merge {first} and {}: only PGNs merge, or journals", other.path.display());
            ensure!(other.kind == kind && kind != Kind::PayoffCsv, Usage(refusal));
        }
        let (object, text) = match kind {
            Kind::PayoffCsv => {
                let Imported { content: table, notes } = import::read_payoffs(inputs.remove(0))?;
                self.ranking.check_for_matrix()?;
                let settings = self.ranking.settings(&table.names)?;
                self.ranking.present_evaluation(&Evaluation {
                    input_notes: notes,
                    ..Evaluation::of_matrix(table, settings)?
                })?
            }
            Kind::Pgn => {
                let Imported { content: results, notes } = import::read_games(inputs)?;
                self.ranking.present_results(&results, notes)?
            }
            Kind::Journal => {
                let tally = merge_journals(inputs)?;
                ensure!(tally.games() > 0, "{first} holds no whole game");
                self.ranking.present(&tally)?
            }
        };
        common.print(&object, text)
    }
}
