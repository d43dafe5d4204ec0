//! Each game's subcommands as data, for the command line to choose from.

use anyhow::{Context, Result, bail};

use super::common::{Common, Usage};
use super::task::Task;
use crate::engine::{GameEntry, Playable};
use crate::games::for_each_game;
use crate::tournament::{Refereed, Rulebook};
use crate::training::probcut::Calibrated;
use crate::training::train::Trained;

pub struct Tools {
    pub game: &'static GameEntry,
    pub rulebook: Rulebook,
    /// Runs a subcommand that is compiled for each game.
    pub run: fn(Task, &Common) -> Result<()>,
}

impl Tools {
    pub fn built_in(game: &str) -> Result<&'static Self> {
        const ALL: &[Tools] = for_each_game!(Tools);
        ALL.iter().find(|tools| tools.game.name == game).with_context(|| format!("{game} is not built in"))
    }

    const fn of<G: Playable + Calibrated + Trained + Refereed>() -> Self {
        let run = |task, common: &Common| match task {
            Task::Datagen(args) => args.run::<G>(common),
            Task::Train(args) => args.run::<G>(common),
            task => run_untrained::<G>(task, common),
        };
        Self { run, ..Self::without_training::<G>() }
    }

    pub const fn without_training<G: Playable + Calibrated + Refereed>() -> Self {
        Self { game: G::ENTRY, rulebook: Rulebook::of::<G>(), run: run_untrained::<G> }
    }
}

fn run_untrained<G: Playable + Calibrated + Refereed>(task: Task, common: &Common) -> Result<()> {
    match task {
        Task::Analyze(args) => args.run::<G>(common),
        Task::Play(args) => args.run::<G>(common),
        Task::Book(args) => args.run::<G>(common),
        Task::Bench(args) => args.run::<G>(common),
        Task::Perft(args) => args.run::<G>(common),
        Task::Calibrate(args) => args.run::<G>(common),
        Task::Audit(args) => args.run::<G>(common),
        Task::Explain(args) => args.run::<G>(common),
        Task::Export(args) => args.run::<G>(common),
        Task::Genfens(args) => args.run::<G>(common),
        _ => bail!(Usage(format!("this subcommand is not for {}", G::NAME))),
    }
}
