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
mod train;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand, ValueEnum};

use self::common::{Common, Usage};
use crate::games::chess::Chess;
use crate::league::play::{LeagueFile, reaper};
use crate::search::STACK_BYTES;

const EXAMPLES: &str = "\
Examples:
  echo 'go depth 18' | sigmacut        think about the start position
  sigmacut --set Hash=256              be a UCI engine with a larger table
  sigmacut audit                       test the ProbCut table's error rate";

/// A chess engine on a calibrated Multi-ProbCut search. With no subcommand it speaks UCI on standard input.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    task: Option<Task>,
    /// The protocol to speak
    #[arg(long)]
    protocol: Option<Protocol>,
    /// The game to play [default: chess]
    #[arg(long, global = true)]
    game: Option<GameName>,
    /// Append the log, with every line of protocol, to this file; RUST_LOG chooses the level
    #[arg(long, global = true, value_name = "FILE")]
    log_file: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, ValueEnum)]
enum Protocol {
    Uci,
}

#[derive(Clone, Copy, ValueEnum)]
enum GameName {
    Chess,
}

#[derive(Subcommand)]
enum Task {
    Bench(bench::Args),
    Perft(perft::Args),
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
    let cli = Cli::parse();
    // The main thread's stack can be as small as a megabyte.
    let worker =
        std::thread::Builder::new().name("cli".into()).stack_size(STACK_BYTES).spawn(move || dispatch(cli));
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

fn dispatch(cli: Cli) -> Result<()> {
    start_log(cli.log_file.as_deref())?;
    let (None | Some(GameName::Chess), None | Some(Protocol::Uci)) = (cli.game, cli.protocol);
    let common = cli.common.with_every_set_flag();
    match cli.task {
        None => serve::run::<Chess>(&common),
        Some(Task::Bench(args)) => args.run::<Chess>(&common),
        Some(Task::Perft(args)) => args.run::<Chess>(&common),
        Some(Task::Datagen(args)) => args.run(&common),
        Some(Task::Train(args)) => args.run(&common),
        Some(Task::FitWdl(args)) => args.run(&common),
        Some(Task::Calibrate(args)) => args.run::<Chess>(&common),
        Some(Task::Audit(args)) => args.run::<Chess>(&common),
        Some(Task::Match(args)) => args.run::<Chess>(&common),
        Some(Task::League(args)) => args.run::<Chess>(&LeagueFile::read(&args.file)?, &common),
        Some(Task::Rank(args)) => args.run(&common),
        Some(Task::Learn(args)) if args.needs_games() => {
            args.run_on_games::<Chess>(&LeagueFile::read(&args.file)?, &common)
        }
        Some(Task::Learn(args)) => args.run_on_matrix(&common),
        Some(Task::Reap) => {
            reaper::serve(io::stdin().lock());
            Ok(())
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
