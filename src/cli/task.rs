//! The subcommands, and which game each is run for.

use std::io;
use std::path::Path;

use anyhow::{Result, bail};
use clap::Subcommand;

use super::common::{Common, Usage};
use super::tools::Tools;
use super::{
    analyze, audit, bench, book, calibrate, completions, datagen, duel, explain, export, genfens, league,
    learn, perft, play, rank, train, tune,
};
use crate::engine::Variant;
use crate::engine::options::Options;
use crate::games::{GAMES, REGISTRY};
use crate::protocol::client::reaper;
use crate::tournament::LeagueFile;

/// The subcommands that need one of our own evaluations.
pub const BUILT_IN_ONLY: [&str; 4] = ["solve", "datagen", "train", "fit-wdl"];

#[derive(Subcommand)]
pub enum Task {
    Analyze(analyze::Args),
    Play(play::Args),
    Book(book::Args),
    Bench(bench::Args),
    Perft(perft::Args),
    #[cfg(any(feature = "othello", feature = "gomoku"))]
    Solve(super::solve::Args),
    Datagen(datagen::Args),
    Train(train::Args),
    #[cfg(feature = "chess")]
    FitWdl(super::fit_wdl::Args),
    Calibrate(calibrate::Args),
    Audit(audit::Args),
    Explain(explain::Args),
    Export(export::Args),
    Match(Box<duel::Args>),
    League(league::Args),
    Rank(rank::Args),
    Learn(learn::Args),
    Tune(Box<tune::Args>),
    Genfens(genfens::Args),
    #[cfg(feature = "tune")]
    Tunables(super::tunables::Args),
    Completions(completions::Args),
    #[command(name = reaper::SUBCOMMAND, hide = true)]
    Reap,
}

impl Task {
    /// For the game that the flags and files name. `command` describes the program.
    pub fn run_built_in(self, command: clap::Command, common: Common) -> Result<()> {
        let file = self.league_file()?;
        let common = match self {
            #[cfg(any(feature = "othello", feature = "gomoku"))]
            Self::Solve(args) => return args.run(common),
            #[cfg(feature = "chess")]
            Self::FitWdl(args) => return args.run(common),
            Self::Analyze(ref args) => common.or_game(args.implied_game()),
            Self::Book(ref args) if !common.names_variant() => {
                let game = args.implied_game(&common);
                common.or_game(game)
            }
            Self::Calibrate(ref args) => common.or_game(args.implied_game()),
            Self::Export(ref args) => common.or_game(args.implied_game()),
            _ => common.bound_to(file.variant)?,
        };
        let variant = common.variant(common.options().unwrap_or_else(|_| Options::new(GAMES)).variant)?;
        let usual = Variant::usual(variant.game);
        match self {
            Self::Bench(_) if variant.start_text().is_some() => {
                bail!(Usage("the bench positions are freestyle on 15x15".into()))
            }
            Self::Datagen(_) | Self::Train(_)
                if (Variant { size: variant.size, ..usual }).start_text().is_some() =>
            {
                bail!(Usage("--size: nets are trained on 15x15, and then play on every size".into()))
            }
            _ => {}
        }
        self.run(Tools::built_in(variant.game.name)?, command, &file, &common)
    }

    /// Empty for a subcommand that reads none.
    pub fn league_file(&self) -> Result<LeagueFile> {
        let path: Option<&Path> = match self {
            Self::League(args) => Some(&args.file),
            Self::Learn(args) if args.needs_games() => Some(&args.file),
            _ => None,
        };
        Ok(path.map(|path| LeagueFile::read(path, GAMES, REGISTRY)).transpose()?.unwrap_or_default())
    }

    pub fn run(
        self,
        tools: &Tools,
        command: clap::Command,
        file: &LeagueFile,
        common: &Common,
    ) -> Result<()> {
        match self {
            Self::Match(args) => args.run(tools.rulebook, common),
            Self::Tune(args) => args.run(tools.rulebook, common),
            Self::League(args) => args.run(tools.rulebook, file, common),
            Self::Rank(args) => args.run(tools, common),
            Self::Learn(args) if args.needs_games() => args.run_on_games(tools.rulebook, file, common),
            Self::Learn(args) => args.run_on_matrix(common),
            #[cfg(feature = "tune")]
            Self::Tunables(args) => args.run(common),
            Self::Completions(args) => args.run(command, common),
            Self::Reap => {
                reaper::serve(io::stdin().lock());
                Ok(())
            }
            task => (tools.run)(task, common),
        }
    }
}
