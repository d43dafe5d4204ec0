//! The command line: one file for each subcommand.

mod analyze;
mod audit;
mod bench;
mod book;
mod branching;
mod calibrate;
mod common;
mod completions;
mod config;
mod datagen;
mod duel;
mod explain;
mod export;
#[cfg(feature = "chess")]
mod fit_wdl;
mod genfens;
mod league;
mod learn;
mod limits;
mod match_note;
mod perft;
mod play;
mod playing;
mod rank;
mod ranking;
mod serve;
#[cfg(any(feature = "othello", feature = "gomoku"))]
mod solve;
mod sprt;
mod task;
mod tools;
mod train;
#[cfg(feature = "tune")]
mod tunables;
mod tune;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, FromArgMatches, Parser};

use self::common::{Common, Usage, protocol_parser};
use self::match_note::MatchNote;
use self::task::{BUILT_IN_ONLY, Task};
use self::tools::Tools;
use crate::engine::{Playable, SessionRunner};
use crate::games::custom::{Custom, Rules};
use crate::games::{JSON_GAMES, REGISTRY, ROSTER};
use crate::io::printable;
use crate::protocol::json::JsonGame;
use crate::protocol::{Language, UCI};
use crate::search::STACK_BYTES;

const EXAMPLES: &str = "\
Examples:
  echo 'go depth 18' | sigmacut        think about the start position
  sigmacut --set Hash=256              be a UCI engine with a larger table
  sigmacut play --level 3              play against it in the terminal
  sigmacut analyze games.pgn           find the mistakes in games
  sigmacut solve endgames.obf          solve Othello positions exactly
  sigmacut match --second depth=3      play two configurations against each other
  sigmacut audit                       test the ProbCut table's error rate";

/// A chess, Othello and Gomoku engine on a calibrated Multi-ProbCut search.
///
/// With no subcommand it speaks UCI, GTP, NBoard, the Gomocup protocol or JSON on standard input.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    task: Option<Task>,
    #[command(flatten)]
    engine: EngineFlags,
}

/// The Sigmacut engine without its tools. It speaks the Gomocup protocol, UCI, GTP or NBoard on standard input.
#[derive(Parser)]
#[command(version)]
struct EngineFlags {
    /// The protocol to speak [default: that of the first line]
    #[arg(long, value_parser = protocol_parser())]
    protocol: Option<Language>,
    /// Yixin-Board passes this on Windows. The output is always UTF-8.
    #[arg(long = "force-utf8", hide = true)]
    _force_utf8: bool,
    #[command(flatten)]
    common: Common,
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
    run_command(Cli::command(), |task, protocol, common| match task {
        Some(task) => task.run_built_in(Cli::command(), common),
        None => serve::run(protocol, None, (ROSTER, JSON_GAMES), &common),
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
    let EngineFlags { protocol, common, .. } = EngineFlags::parse();
    finish(common.of_words(std::env::args_os().collect()), move |common| {
        serve::run(protocol, REGISTRY.protocol("gomocup").ok(), (ROSTER, JSON_GAMES), &common)
    })
}

/// Like [`run`], for a game of your own: a UCI engine, with every subcommand that needs no trained weights.
///
/// `examples/connect_four.rs` is a whole program of this kind.
///
/// ```no_run
/// fn main_for<MyGame: sigmacut::Rules>() -> std::process::ExitCode {
///     sigmacut::run_game::<MyGame>()
/// }
/// ```
pub fn run_game<R: Rules>() -> ExitCode {
    run_command(custom_command(R::NAME), |task, protocol, common| {
        let command = custom_command(R::NAME);
        let common = common.bound_to_game(Custom::<R>::ENTRY)?;
        let Some(task) = task else {
            let roster = const { &[SessionRunner::of::<Custom<R>>()] };
            return serve::run(
                protocol,
                Some(&UCI),
                (roster, const { &[JsonGame::of::<Custom<R>>()] }),
                &common,
            );
        };
        let file = task.league_file()?;
        task.run(&Tools::without_training::<Custom<R>>(), command, &file, &common.bound_to(file.variant)?)
    })
}

fn run_command(
    command: clap::Command,
    work: fn(Option<Task>, Option<Language>, Common) -> Result<()>,
) -> ExitCode {
    let words = match MatchNote::complete(&command, genfens::split_command(std::env::args_os().collect())) {
        Ok(words) => words,
        Err(error) => return failure(&error),
    };
    let Cli { task, engine: EngineFlags { protocol, common, .. } } =
        Cli::from_arg_matches(&command.get_matches_from(&words)).unwrap_or_else(|error| error.exit());
    finish(common.of_words(words), move |common| work(task, protocol, common))
}

/// The command line without what is about the built-in games.
fn custom_command(name: &'static str) -> clap::Command {
    let about = format!("An engine for {name}. With no subcommand it speaks UCI on standard input");
    let command = Cli::command().name(name).about(about).long_about(None).after_help(None);
    let hides_flag = |flag: clap::Arg| {
        let is_hidden = ["game", "rule", "size", "protocol"].contains(&flag.get_id().as_str());
        flag.hide(is_hidden)
    };
    command.mut_args(hides_flag).mut_subcommands(|task| {
        let is_hidden = task.is_hide_set() || BUILT_IN_ONLY.contains(&task.get_name());
        task.hide(is_hidden).after_help(None)
    })
}

fn finish(common: Common, work: impl FnOnce(Common) -> Result<()> + Send + 'static) -> ExitCode {
    let logged_work = move || start_log(common.log_file.as_deref()).and_then(|()| work(common));
    // The main thread's stack can be as small as a megabyte.
    let worker = std::thread::Builder::new().name("cli".into()).stack_size(STACK_BYTES).spawn(logged_work);
    let error = match worker.map(|worker| worker.join()) {
        Ok(Ok(Ok(()))) => return ExitCode::SUCCESS,
        Ok(Ok(Err(error))) => error,
        Ok(Err(_panic)) => return ExitCode::FAILURE,
        Err(error) => error.into(),
    };
    failure(&error)
}

fn failure(error: &anyhow::Error) -> ExitCode {
    // There is nowhere left to report a closed standard error.
    let _ = writeln!(io::stderr(), "error: {}", printable(&format!("{error:#}")));
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}

fn start_log(file: Option<&Path>) -> Result<()> {
    let level = if file.is_some() { "debug" } else { "warn" };
    let mut builder = env_logger::Builder::from_env(env_logger::Env::default().default_filter_or(level));
    let is_timed = file.is_some();
    builder.format(move |out, record| {
        let time =
            if is_timed { chrono::Utc::now().format("%FT%T%.3fZ ").to_string() } else { String::new() };
        let level = record.level().as_str().to_lowercase().replace("warn", "warning");
        writeln!(out, "{time}{level}: {}", printable(&record.args().to_string()))
    });
    if let Some(path) = file {
        let file = std::fs::File::options().create(true).append(true).open(path);
        let file = file.with_context(|| format!("cannot open the log file {}", path.display()))?;
        builder.target(env_logger::Target::Pipe(Box::new(file)));
    }
    // A program that embeds this one may have a logger already, and then that one serves.
    let _ = builder.try_init();
    Ok(())
}
