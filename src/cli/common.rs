//! What the subcommands share: flags, options, output and progress.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use super::config::{self, Assignment};
use crate::engine::options::{MAX_THREADS, Options};
use crate::engine::{Assets, BoardSize, GameEntry, Playable, Variant, VariantChoice};
use crate::formats::Recorded;
use crate::games::{GAMES, REGISTRY};
use crate::io::record_file::{Format, RecordReader};
use crate::io::stdout::print_line;
use crate::protocol::Language;

/// A command line that asks for something impossible.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

#[derive(clap::Args)]
#[command(next_help_heading = "Shared options")]
pub struct Common {
    /// The game to play [default: chess; Othello for `solve`, GTP and NBoard; Gomoku for Gomocup]
    #[arg(long, global = true, value_parser = game_parser())]
    game: Option<&'static GameEntry>,
    /// Gomoku's rule [default: freestyle]
    #[arg(long, global = true, value_parser = rule_parser())]
    rule: Option<&'static str>,
    /// Gomoku's board, as 20 or 20x15 [default: 15]
    #[arg(long, global = true, value_parser = |text: &str| GAMES.size(text))]
    size: Option<BoardSize>,
    /// Append the log, with every line of protocol, to this file; RUST_LOG chooses the level
    #[arg(long, global = true, value_name = "FILE")]
    pub log_file: Option<PathBuf>,
    /// Set an engine option; may be repeated
    #[arg(long, global = true, value_name = "NAME=VALUE")]
    set: Vec<Assignment>,
    /// Threads to use [default: every core for learning, else 1]
    #[arg(long, global = true, value_parser = clap::value_parser!(u64).range(1..=MAX_THREADS))]
    threads: Option<u64>,
    /// The seed of everything random [default: the Seed option, 0]
    #[arg(long, global = true)]
    pub seed: Option<u64>,
    /// Print JSON and nothing else on standard output
    #[arg(long, global = true)]
    pub json: bool,
    #[arg(skip)]
    pub is_game_implied: bool,
    /// The whole command line.
    #[arg(skip)]
    pub words: Vec<OsString>,
}

fn game_parser() -> impl TypedValueParser<Value = &'static GameEntry> {
    PossibleValuesParser::new(GAMES.0.iter().map(|game| game.name)).try_map(|name| GAMES.game(&name))
}

fn rule_parser() -> impl TypedValueParser<Value = &'static str> {
    let rules = GAMES.with_rules().rules.iter().map(|rule| PossibleValue::new(rule.name).help(rule.help));
    PossibleValuesParser::new(rules).try_map(|name| GAMES.rule(&name))
}

pub fn protocol_parser() -> impl TypedValueParser<Value = Language> {
    let names = REGISTRY.protocols().into_iter().map(|protocol| protocol.name);
    PossibleValuesParser::new(names.chain(["json"]))
        .map(|name| REGISTRY.protocol(&name).map_or(Language::Json, Language::Text))
}

impl Common {
    /// clap keeps a global flag's values from one side of the subcommand only; `--set` counts on both.
    pub fn of_words(mut self, words: Vec<OsString>) -> Self {
        self.words = words;
        let mut words =
            self.words.iter().map(|word| word.to_string_lossy().into_owned()).take_while(|word| word != "--");
        self.set.clear();
        while let Some(word) = words.next() {
            let value =
                if word == "--set" { words.next() } else { word.strip_prefix("--set=").map(str::to_owned) };
            self.set.extend(value.and_then(|value| value.parse().ok()));
        }
        self
    }

    /// The options that the command line sets, in order.
    pub fn assignments(&self) -> impl Iterator<Item = Assignment> {
        let threads =
            self.threads.map(|count| Assignment { name: "Threads".into(), value: count.to_string() });
        self.set.iter().cloned().chain(threads)
    }

    /// The defaults, overruled by `sigmacut.toml` and then by the command line.
    pub fn options(&self) -> Result<Options> {
        let mut options = Options::new(GAMES);
        for assignment in config::beside_executable().into_iter().chain(self.assignments().map(Ok)) {
            let Assignment { name, value } = assignment?;
            options.set(&name, &value)?;
        }
        options.seed = self.seed.unwrap_or(options.seed);
        options.variant = self.variant(options.variant)?;
        Ok(options)
    }

    /// `usual`, overruled by the flags. A rule or a size means the game that has them.
    pub fn variant(&self, usual: Variant) -> Result<Variant> {
        let meant = (self.rule.is_some() || self.size.is_some()).then(|| GAMES.with_rules());
        let game = self.game.or(meant).unwrap_or(usual.game);
        if let Some(meant) = meant.filter(|&meant| meant != game) {
            bail!(Usage(format!("--rule and --size are for {}, not {}", meant.name, game.name)));
        }
        let rule = game.rules.iter().position(|rule| Some(rule.name) == self.rule);
        Ok(Variant { game, rule: rule.unwrap_or(usual.rule), size: self.size.or(usual.size) })
    }

    pub fn bound_to_game(self, game: &'static GameEntry) -> Result<Self> {
        self.bound_to(VariantChoice { game: Some(game), ..VariantChoice::default() })
    }

    /// Takes what a subcommand or its file has fixed. The flags may only repeat that.
    pub fn bound_to(mut self, VariantChoice { game, rule, size }: VariantChoice) -> Result<Self> {
        fn bind<T: PartialEq + Display>(name: &str, flag: Option<T>, fixed: Option<T>) -> Result<Option<T>> {
            match (flag, fixed) {
                (Some(given), Some(fixed)) if given != fixed => {
                    bail!(Usage(format!("--{name} {given}: this is for {fixed}")))
                }
                (flag, fixed) => Ok(flag.or(fixed)),
            }
        }
        self.game = bind("game", self.game, game)?;
        self.rule = bind("rule", self.rule, rule)?;
        self.size = bind("size", self.size, size)?;
        Ok(self)
    }

    /// For a file whose name says which game it is of, unless a flag does.
    pub fn or_game(mut self, game: Option<&'static GameEntry>) -> Self {
        self.is_game_implied = !self.names_variant();
        self.game = self.game.or(game);
        self
    }

    pub fn names_variant(&self) -> bool {
        self.game.is_some() || self.rule.is_some() || self.size.is_some()
    }

    /// What a `--position` flag names.
    pub fn position<G: Recorded>(&self, text: Option<&str>) -> Result<G> {
        let start: G = self.options()?.variant.start();
        match text {
            None | Some("startpos") => Ok(start),
            Some(text) => {
                Ok(start.read_position(text).map_err(|error| Usage(format!("--position: {error:#}")))?)
            }
        }
    }

    /// For work that is made of independent jobs.
    pub fn job_threads(&self) -> Result<usize> {
        let is_chosen = self.assignments().any(|assignment| assignment.name.eq_ignore_ascii_case("Threads"));
        Ok(if is_chosen {
            self.options()?.threads as usize
        } else {
            std::thread::available_parallelism().map_or(1, usize::from)
        })
    }

    /// Prints `value` under `--json`, and `text` otherwise.
    pub fn print(&self, value: &impl Serialize, text: impl Display) -> Result<()> {
        Ok(print_line(if self.json { serde_json::to_string(value)? } else { text.to_string() })?)
    }

    /// Prints a line for people, unless under `--json`.
    pub fn say(&self, text: impl Display) -> Result<()> {
        if self.json { Ok(()) } else { Ok(print_line(text)?) }
    }
}

/// Loads the weights and the table, with a warning if they do not belong together.
pub fn load_assets<G: Playable>(options: &Options) -> Result<Assets<G>> {
    let assets = Assets::load(options)?;
    if let Some(misfit) = assets.misfit(options) {
        log::warn!("{misfit}");
    }
    Ok(assets)
}

/// The game that a file of records is about, if it is one of this format and of a built-in game.
pub fn game_of_records(path: &Path, format: Format) -> Option<&'static GameEntry> {
    GAMES.game(RecordReader::open(path, format).ok()?.settings["game"].as_str()?).ok()
}

/// A parser for a number that must lie in `low..=high`.
pub fn within(low: f64, high: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (low..=high).contains(number));
        number.ok_or_else(|| format!("expected a number from {low} to {high}"))
    }
}
