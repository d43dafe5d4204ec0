//! What the subcommands share: flags, options, output and progress.

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::Serialize;

use super::config::{self, Assignment};
use crate::engine::options::{MAX_THREADS, Options};
use crate::engine::{Assets, Playable};
use crate::formats::Recorded;
use crate::games::gomoku::{Rule, Size};
use crate::games::{GameName, Variant};
use crate::io::stdout::print_line;

/// A command line that asks for something impossible.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

#[derive(clap::Args)]
#[command(next_help_heading = "Shared options")]
pub struct Common {
    /// The game to play [default: chess; Othello for `solve`, GTP and NBoard; Gomoku for Gomocup]
    #[arg(long, global = true)]
    game: Option<GameName>,
    /// Gomoku's rule [default: freestyle]
    #[arg(long, global = true)]
    rule: Option<Rule>,
    /// Gomoku's board, as 20 or 20x15 [default: 15]
    #[arg(long, global = true)]
    size: Option<Size>,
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
    seed: Option<u64>,
    /// Print JSON and nothing else on standard output
    #[arg(long, global = true)]
    json: bool,
    #[arg(skip)]
    is_game_implied: bool,
}

impl Common {
    /// clap keeps a global flag's values from one side of the subcommand only; `--set` counts on both.
    pub fn with_every_set_flag(mut self) -> Self {
        let mut words = std::env::args_os()
            .map(|word| word.to_string_lossy().into_owned())
            .take_while(|word| word != "--");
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
        let mut options = Options::default();
        for assignment in config::beside_executable().into_iter().chain(self.assignments().map(Ok)) {
            let Assignment { name, value } = assignment?;
            options.set(&name, &value)?;
        }
        options.seed = self.seed.unwrap_or(options.seed);
        options.variant = self.variant(options.variant)?;
        Ok(options)
    }

    /// `usual`, overruled by the flags. A rule or a size means Gomoku.
    pub fn variant(&self, usual: Variant) -> Result<Variant> {
        let is_gomoku = self.rule.is_some() || self.size.is_some();
        let game = self.game.or(is_gomoku.then_some(GameName::Gomoku)).unwrap_or(usual.game);
        if is_gomoku && game != GameName::Gomoku {
            bail!(Usage(format!("--rule and --size are for gomoku, not {}", game.name())));
        }
        Ok(Variant { game, rule: self.rule.unwrap_or(usual.rule), size: self.size.unwrap_or(usual.size) })
    }

    /// Takes what a subcommand or its file has fixed. The flags may only repeat that.
    pub fn bound_to(
        mut self,
        game: Option<GameName>,
        rule: Option<Rule>,
        size: Option<Size>,
    ) -> Result<Self> {
        fn bind<T: PartialEq + Copy>(
            flag: &mut Option<T>,
            fixed: Option<T>,
            shown: impl Fn(T) -> String,
        ) -> Result<()> {
            if let Some((given, fixed)) = flag.zip(fixed).filter(|(given, fixed)| given != fixed) {
                bail!(Usage(format!(
                    "{}: this is for {}",
                    shown(given),
                    shown(fixed).split(' ').next_back().unwrap_or_default()
                )));
            }
            *flag = flag.or(fixed);
            Ok(())
        }
        bind(&mut self.game, game, |game| format!("--game {}", game.name()))?;
        bind(&mut self.rule, rule, |rule| format!("--rule {}", rule.name()))?;
        bind(&mut self.size, size, |size| format!("--size {size}"))?;
        Ok(self)
    }

    /// For a file whose name says which game it is of, unless a flag does.
    pub fn or_game(mut self, game: Option<GameName>) -> Self {
        self.is_game_implied = self.game.is_none() && self.rule.is_none() && self.size.is_none();
        self.game = self.game.or(game);
        self
    }

    pub fn is_game_implied(&self) -> bool {
        self.is_game_implied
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

    pub fn is_json(&self) -> bool {
        self.json
    }

    pub fn given_seed(&self) -> Option<u64> {
        self.seed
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
        Ok(if self.json { print_line(serde_json::to_string(value)?) } else { print_line(text) }?)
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

/// A parser for a number that must lie in `low..=high`.
pub fn within(low: f64, high: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (low..=high).contains(number));
        number.ok_or_else(|| format!("expected a number from {low} to {high}"))
    }
}
