//! The subcommands, and which game each is run for.

use std::io;
use std::path::Path;

use anyhow::{Result, bail};
use clap::Subcommand;

use super::common::{Common, Usage};
use super::{
    analyze, audit, bench, calibrate, completions, datagen, duel, fit_wdl, genfens, league, learn, perft,
    play, rank, solve, train,
};
use crate::engine::Playable;
use crate::games::GameName;
use crate::games::chess::Chess;
use crate::games::gomoku::Gomoku;
use crate::games::othello::Othello;
use crate::league::play::{LeagueFile, Refereed, reaper};
use crate::learning::probcut::Calibrated;
use crate::learning::train::Trained;

/// The subcommands that need one of our own evaluations.
pub const BUILT_IN_ONLY: [&str; 4] = ["solve", "datagen", "train", "fit-wdl"];

#[derive(Subcommand)]
pub enum Task {
    Analyze(analyze::Args),
    Play(play::Args),
    Bench(bench::Args),
    Perft(perft::Args),
    Solve(solve::Args),
    Datagen(datagen::Args),
    Train(train::Args),
    FitWdl(fit_wdl::Args),
    Calibrate(calibrate::Args),
    Audit(audit::Args),
    Match(Box<duel::Args>),
    League(league::Args),
    Rank(rank::Args),
    Learn(learn::Args),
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
        let common = match &self {
            Self::Analyze(args) => Ok(common.or_game(args.implied_game())),
            Self::Solve(_) => common.bound_to(Some(GameName::Othello), None, None),
            Self::FitWdl(_) => common.bound_to(Some(GameName::Chess), None, None),
            _ => common.bound_to(file.game, file.rule, file.size),
        }?;
        let variant = common.variant(common.options().unwrap_or_default().variant)?;
        if matches!(self, Self::Bench(_) | Self::Datagen(_) | Self::Train(_))
            && variant.start_text().is_some()
        {
            bail!(Usage(
                "this is for freestyle on 15x15 alone; every rule and size uses the same weights".into()
            ));
        }
        match variant.game {
            GameName::Chess => self.run_trained::<Chess>(command, &file, &common),
            GameName::Othello => self.run_trained::<Othello>(command, &file, &common),
            GameName::Gomoku => self.run_trained::<Gomoku>(command, &file, &common),
            GameName::Custom(name) => bail!("{name} is not built in"),
        }
    }

    /// Empty for a subcommand that reads none.
    pub fn league_file(&self) -> Result<LeagueFile> {
        let path: Option<&Path> = match self {
            Self::League(args) => Some(&args.file),
            Self::Learn(args) if args.needs_games() => Some(&args.file),
            _ => None,
        };
        Ok(path.map(LeagueFile::read).transpose()?.unwrap_or_default())
    }

    fn run_trained<G: Playable + Calibrated + Trained + Refereed>(
        self,
        command: clap::Command,
        file: &LeagueFile,
        common: &Common,
    ) -> Result<()> {
        match self {
            Self::Solve(args) => args.run(common),
            Self::Datagen(args) => args.run::<G>(common),
            Self::Train(args) => args.run::<G>(common),
            Self::FitWdl(args) => args.run(common),
            task => task.run::<G>(command, file, common),
        }
    }

    pub fn run<G: Playable + Calibrated + Refereed>(
        self,
        command: clap::Command,
        file: &LeagueFile,
        common: &Common,
    ) -> Result<()> {
        match self {
            Self::Analyze(args) => args.run::<G>(common),
            Self::Play(args) => args.run::<G>(common),
            Self::Bench(args) => args.run::<G>(common),
            Self::Perft(args) => args.run::<G>(common),
            Self::Calibrate(args) => args.run::<G>(common),
            Self::Audit(args) => args.run::<G>(common),
            Self::Match(args) => args.run::<G>(common),
            Self::League(args) => args.run::<G>(file, common),
            Self::Rank(args) => args.run(common),
            Self::Learn(args) if args.needs_games() => args.run_on_games::<G>(file, common),
            Self::Learn(args) => args.run_on_matrix(common),
            Self::Genfens(args) => args.run::<G>(common),
            #[cfg(feature = "tune")]
            Self::Tunables(args) => args.run(common),
            Self::Completions(args) => args.run(command, common),
            Self::Reap => {
                reaper::serve(io::stdin().lock());
                Ok(())
            }
            Self::Solve(_) | Self::Datagen(_) | Self::Train(_) | Self::FitWdl(_) => {
                bail!(Usage(format!("this subcommand is not for {}", G::NAME)))
            }
        }
    }
}
