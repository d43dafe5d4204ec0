//! The command line: one file for each subcommand.

mod audit;
mod bench;
mod branching;
mod calibrate;
mod common;
mod config;
mod datagen;
mod duel;
mod fit_wdl;
mod league;
mod learn;
mod perft;
mod playing;
mod rank;
mod ranking;
mod serve;
mod solve;
mod train;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::{Parser, Subcommand};

use self::common::{Common, Usage};
use crate::engine::Playable;
use crate::games::GameName;
use crate::games::chess::Chess;
use crate::games::gomoku::Gomoku;
use crate::games::othello::Othello;
use crate::league::play::{LeagueFile, Refereed, reaper};
use crate::learning::probcut::Calibrated;
use crate::learning::train::Trained;
use crate::protocol::Protocol;
use crate::search::STACK_BYTES;

const EXAMPLES: &str = "\
Examples:
  echo 'go depth 18' | sigmacut        think about the start position
  sigmacut --set Hash=256              be a UCI engine with a larger table
  sigmacut solve endgames.obf          solve Othello positions exactly
  sigmacut match --second depth=3      play two configurations against each other
  sigmacut audit                       test the ProbCut table's error rate";

/// A chess, Othello and Gomoku engine on a calibrated Multi-ProbCut search.
///
/// With no subcommand it speaks UCI, GTP, NBoard or the Gomocup protocol on standard input.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    task: Option<Task>,
    /// The protocol to speak [default: that of the first line]
    #[arg(long)]
    protocol: Option<Protocol>,
    #[command(flatten)]
    common: Common,
}

/// The Sigmacut engine without its tools. It speaks the Gomocup protocol, UCI, GTP or NBoard on standard input.
#[derive(Parser)]
#[command(version)]
struct EngineCli {
    /// The protocol to speak [default: that of the first line]
    #[arg(long)]
    protocol: Option<Protocol>,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Task {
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
    #[command(name = reaper::SUBCOMMAND, hide = true)]
    Reap,
}

/// Runs the `sigmacut` program on the process's arguments and standard streams.
///
/// The status is 0 on success, 1 when the work fails and 2 on bad usage.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     sigmacut::run()
/// }
/// ```
pub fn run() -> ExitCode {
    let Cli { task, protocol, common } = Cli::parse();
    finish(common, move |common| match task {
        Some(task) => dispatch(task, common),
        None => serve::run(protocol, None, &common),
    })
}

/// Like [`run`], but without the subcommands, so that a program made of this alone is small.
/// A first command of no protocol is taken for Gomocup's.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     sigmacut::run_engine()
/// }
/// ```
pub fn run_engine() -> ExitCode {
    let EngineCli { protocol, common } = EngineCli::parse();
    finish(common, move |common| serve::run(protocol, Some(Protocol::Gomocup), &common))
}

fn finish(common: Common, work: impl FnOnce(Common) -> Result<()> + Send + 'static) -> ExitCode {
    let logged_work =
        move || start_log(common.log_file.as_deref()).and_then(|()| work(common.with_every_set_flag()));
    // The main thread's stack can be as small as a megabyte.
    let worker = std::thread::Builder::new().name("cli".into()).stack_size(STACK_BYTES).spawn(logged_work);
    let error = match worker.map(|worker| worker.join()) {
        Ok(Ok(Ok(()))) => return ExitCode::SUCCESS,
        Ok(Ok(Err(error))) => error,
        Ok(Err(_panic)) => return ExitCode::FAILURE,
        Err(error) => error.into(),
    };
    // There is nowhere left to report a closed standard error.
    let _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}

fn dispatch(task: Task, common: Common) -> Result<()> {
    let file = task.league_file().map(LeagueFile::read).transpose()?.unwrap_or_default();
    let common = match task {
        Task::Solve(_) => common.bound_to(Some(GameName::Othello), None, None),
        Task::FitWdl(_) => common.bound_to(Some(GameName::Chess), None, None),
        _ => common.bound_to(file.game, file.rule, file.size),
    }?;
    let variant = common.variant(common.options().unwrap_or_default().variant)?;
    if matches!(task, Task::Bench(_) | Task::Datagen(_) | Task::Train(_)) && variant.start_text().is_some() {
        bail!(Usage(
            "this is for freestyle on 15x15 alone; every rule and size uses the same weights".into()
        ));
    }
    match variant.game {
        GameName::Chess => task.run::<Chess>(&file, &common),
        GameName::Othello => task.run::<Othello>(&file, &common),
        GameName::Gomoku => task.run::<Gomoku>(&file, &common),
    }
}

impl Task {
    fn league_file(&self) -> Option<&Path> {
        match self {
            Self::League(args) => Some(&args.file),
            Self::Learn(args) if args.needs_games() => Some(&args.file),
            _ => None,
        }
    }

    fn run<G: Playable + Calibrated + Trained + Refereed>(
        self,
        file: &LeagueFile,
        common: &Common,
    ) -> Result<()> {
        match self {
            Self::Bench(args) => args.run::<G>(common),
            Self::Perft(args) => args.run::<G>(common),
            Self::Solve(args) => args.run(common),
            Self::Datagen(args) => args.run::<G>(common),
            Self::Train(args) => args.run::<G>(common),
            Self::FitWdl(args) => args.run(common),
            Self::Calibrate(args) => args.run::<G>(common),
            Self::Audit(args) => args.run::<G>(common),
            Self::Match(args) => args.run::<G>(common),
            Self::League(args) => args.run::<G>(file, common),
            Self::Rank(args) => args.run(common),
            Self::Learn(args) if args.needs_games() => args.run_on_games::<G>(file, common),
            Self::Learn(args) => args.run_on_matrix(common),
            Self::Reap => {
                reaper::serve(io::stdin().lock());
                Ok(())
            }
        }
    }
}

fn start_log(file: Option<&Path>) -> Result<()> {
    let level = if file.is_some() { "debug" } else { "warn" };
    let mut builder = env_logger::Builder::from_env(env_logger::Env::default().default_filter_or(level));
    if let Some(path) = file {
        let file = std::fs::File::options().create(true).append(true).open(path);
        let file = file.with_context(|| format!("cannot open the log file {}", path.display()))?;
        builder.target(env_logger::Target::Pipe(Box::new(file))).format_timestamp_millis();
    }
    // A program that embeds this one may have a logger already, and then that one serves.
    let _ = builder.try_init();
    Ok(())
}
