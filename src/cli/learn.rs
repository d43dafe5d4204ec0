//! `sigmacut learn`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use super::common::{Common, Usage};
use super::playing::{Run, RunFlags, plan_from};
use super::ranking::{RigourFlags, player_named};
use crate::ranking::learners::{self, Arena, Plan, State};
use crate::ranking::report::runs::{Basis, Runs};
use crate::ranking::{Imported, PayoffTable, Results, Samples, Variant, check_player_count};
use crate::tournament::import::{self, Input, Kind};
use crate::tournament::{LeagueFile, PlayerSpec, Rulebook};
use crate::training::Shard;

/// Search for good players by strictly best-response and weakly better-response self-play
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sigmacut learn payoffs.csv\n  sigmacut learn examples/chess-depths.toml"
)]
pub struct Args {
    /// A payoff CSV, or a league's file ending in .toml, whose players are the space to search
    pub file: PathBuf,
    /// With a league's file: play no batch that would take its journal beyond this many games
    #[arg(long, value_name = "GAMES", default_value_t = 3000)]
    budget: u64,
    /// The kind of self-play
    #[arg(long, default_value = "both")]
    variant: Variants,
    /// The players in the two seats at first, or one for both [default: drawn at random]
    #[arg(long, value_name = "A,B")]
    start: Option<String>,
    /// Episodes in a run [default: 100 times the square of the number of players]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u64).range(1..))]
    episodes: Option<u64>,
    /// How many of the last episodes the learnt set is taken from [default: half]
    #[arg(long, value_name = "M", value_parser = clap::value_parser!(u64).range(1..))]
    memory: Option<u64>,
    /// Further runs from random starts, since one run finds only one sink
    #[arg(long, value_name = "K", default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=10_000))]
    restarts: u64,
    #[command(flatten)]
    rigour: RigourFlags,
    #[command(flatten)]
    running: RunFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Variants {
    Strict,
    Weak,
    Both,
}

impl Args {
    pub fn needs_games(&self) -> bool {
        self.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    }

    pub fn run_on_matrix(&self, common: &Common) -> Result<()> {
        self.rigour.check_for_matrix()?;
        let input = Input::open(&self.file)?;
        ensure!(
            input.kind == Kind::PayoffCsv,
            "{} holds games, not a payoff table; `rank` reads it",
            self.file.display()
        );
        let Imported { content: PayoffTable { names, payoffs }, notes } = import::read_payoffs(input)?;
        let plan = self.plan(common, &names)?;
        let runs = learners::learn_exact(&payoffs, &plan);
        let runs =
            Runs { names: &names, plan: &plan, runs, basis: Basis::Exact(&payoffs), input_notes: notes };
        common.print(&runs.json(), runs.text())
    }

    pub fn run_on_games(&self, rulebook: Rulebook, file: &LeagueFile, common: &Common) -> Result<()> {
        let names: Vec<String> = file.players.iter().map(PlayerSpec::name).collect();
        let (plan, rigour) = (self.plan(common, &names)?, self.rigour.or_margin(file.margin));
        let entrants = plan_from(rulebook, file, &self.file, common)?.check()?;
        let run = self.running.open_league(entrants, file, &self.file, Shard::WHOLE)?;
        let mut arena = Budgeted { run, budget: self.budget };
        let runs = learners::learn_measured(&mut arena, &plan, rigour)?;
        let basis = Basis::Measured { samples: Samples::of(&arena.results()), error: rigour.error };
        let runs =
            Runs { names: &names, plan: &plan, runs, basis, input_notes: arena.run.league.tally().notes() };
        arena.run.print(common, runs.json(), &runs.text())
    }

    fn plan(&self, common: &Common, names: &[String]) -> Result<Plan> {
        check_player_count(names.len())?;
        let episodes = self.episodes.unwrap_or(100 * (names.len() as u64).pow(2));
        let memory = self.memory.unwrap_or(episodes.div_ceil(2));
        ensure!(
            memory <= episodes,
            Usage(format!("--memory {memory} is longer than the {episodes} episodes of a run"))
        );
        let start = self.start.as_deref().map(|text| parse_state(text, names)).transpose();
        Ok(Plan {
            variants: match self.variant {
                Variants::Strict => vec![Variant::Strict],
                Variants::Weak => vec![Variant::Weak],
                Variants::Both => vec![Variant::Strict, Variant::Weak],
            },
            start: start.map_err(|cause| Usage(format!("--start: {cause}")))?,
            seed: common.options()?.seed,
            episodes,
            memory,
            restarts: self.restarts,
        })
    }
}

/// A league that plays what the learners ask for while its journal stays within a budget.
struct Budgeted {
    run: Run,
    budget: u64,
}

impl Arena for Budgeted {
    fn results(&self) -> Results {
        self.run.league.tally().results()
    }

    fn play(&mut self, players: [usize; 2], pairs: u64) -> Result<bool> {
        let league = &self.run.league;
        let is_affordable =
            league.tally().games() + league.further(players, pairs).len() as u64 <= self.budget;
        if is_affordable {
            self.run.play_further(&[(players, pairs)])?;
        }
        Ok(is_affordable && !self.run.interrupt.has_come())
    }
}

/// Names may hold commas themselves, so each comma is tried as the one between the seats.
fn parse_state(text: &str, names: &[String]) -> Result<State, String> {
    let halves = text.match_indices(',').map(|(comma, _)| [&text[..comma], &text[comma + 1..]]);
    let readings: Vec<Result<State, String>> = halves
        .chain([[text; 2]])
        .map(|[a, b]| Ok([player_named(a.trim(), names)?, player_named(b.trim(), names)?]))
        .collect();
    readings.iter().find(|reading| reading.is_ok()).unwrap_or(&readings[0]).clone()
}
