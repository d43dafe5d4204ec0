//! `sigmacut solve`.

#[cfg(feature = "gomoku")]
mod gomoku;
#[cfg(feature = "othello")]
mod othello;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::common::{Common, Usage};
use crate::formats::{Items, Sifter};
use crate::games::GAMES;
use crate::io::{Text, stdout};

const EXAMPLES: &str = "\
Examples:
  sigmacut solve --threads 2 --set Hash=256 endgames.obf
  sigmacut solve --all endgames.obf
  sigmacut solve --game gomoku --by vct --position h8a1h9o1i8a15";

/// Solve Othello endgames exactly, or prove a win in Gomoku; the status is 1 if a line is bad or an answer differs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A position a line: OBF, a transcript or GGF, or Gomoku's moves [default: standard input]
    file: Option<PathBuf>,
    /// One position, in any of those forms
    #[arg(long, conflicts_with = "file", allow_hyphen_values = true)]
    position: Option<String>,
    /// In Othello, find the exact value of every move
    #[arg(long, conflicts_with_all = ["by", "movetime", "nodes"])]
    all: bool,
    /// In Gomoku, what each of the winner's moves must be [default: vct]
    #[arg(long)]
    by: Option<Means>,
    /// In Gomoku, give up on a position after this many milliseconds [default without --nodes: 10000]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// ... or after about this many nodes
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Means {
    /// A four: victory by continuous fours
    Vcf,
    /// A four, or a threat to win by fours: victory by continuous threats
    Vct,
}

impl Args {
    pub fn run(self, common: Common) -> Result<()> {
        let usual = GAMES.game(if self.by.is_some() { "gomoku" } else { "othello" }).ok();
        let common = if common.names_variant() { common } else { common.or_game(usual) };
        let is_for_gomoku = self.by.is_some() || self.movetime.is_some() || self.nodes.is_some();
        match common.options()?.variant.game.name {
            "othello" if is_for_gomoku => bail!(Usage("--by, --movetime and --nodes are for Gomoku".into())),
            "gomoku" if self.all => bail!(Usage("--all is for Othello".into())),
            #[cfg(feature = "othello")]
            "othello" => othello::solve(&self, &common),
            #[cfg(feature = "gomoku")]
            "gomoku" => gomoku::solve(&self, &common),
            other => bail!(Usage(format!("--game {other}: this is for othello and gomoku"))),
        }
    }

    /// Hands each position to `solve` with its line, and returns how many lines were bad.
    fn for_each<'a, T: 'a>(
        &self,
        read_one: impl FnOnce(&str) -> Result<T>,
        read_all: impl FnOnce(Text) -> Items<'a, T>,
        mut solve: impl FnMut(u64, T) -> Result<()>,
    ) -> Result<u64> {
        let (name, mut problems): (String, Items<T>) = match &self.position {
            Some(text) => {
                let problem = read_one(text).map_err(|error| Usage(format!("--position: {error:#}")))?;
                ("--position".into(), Box::new(std::iter::once((1, Ok(problem)))))
            }
            None => {
                let text = Text::open_or_stdin(self.file.as_deref().unwrap_or("-".as_ref()))?;
                (text.name().into(), read_all(text))
            }
        };
        let mut sifter = Sifter::new(&name, "line", log::Level::Error);
        stdout::exit_when_closed()?;
        while let Some((line, problem)) = sifter.next(&mut problems)? {
            solve(line, problem)?;
        }
        ensure!(sifter.sound > 0, "{name} holds no position");
        Ok(sifter.bad)
    }
}
