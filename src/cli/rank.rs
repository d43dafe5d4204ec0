//! `sigmacut rank`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::common::{Common, Usage};
use super::ranking::RankingFlags;
use crate::league::evaluation::Evaluation;
use crate::league::import::{self, Imported, Input, Kind};

/// Say which players are preferred and how sure that is, from a payoff CSV, a PGN or a journal
#[derive(clap::Args)]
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
                self.ranking.present_with_notes(&results, notes)?
            }
            Kind::Journal => bail!("{first} begins like a journal, which this build cannot read"),
        };
        common.print(&object, text)
    }
}
