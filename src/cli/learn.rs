//! `sigmacut learn`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use super::common::{Common, Usage};
use super::ranking::{ErrorFlag, player_named};
use crate::league::evaluation::{PayoffTable, Variant, check_player_count};
use crate::league::import::{self, Imported, Input, Kind};
use crate::league::report::runs::{Basis, Runs};
use crate::league::self_play::{self, Arena, Plan, State};

/// Search for good players by strictly best-response and weakly better-response self-play
#[derive(clap::Args)]
pub struct Args {
    /// A payoff CSV
    file: PathBuf,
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
    error: ErrorFlag,
}

#[derive(Clone, Copy, ValueEnum)]
enum Variants {
    Strict,
    Weak,
    Both,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<()> {
        self.learn_on_matrix(common)
    }

    fn learn_on_matrix(&self, common: &Common) -> Result<()> {
        let input = Input::open(&self.file)?;
        ensure!(
            input.kind == Kind::PayoffCsv,
            "{} holds games, not a payoff table; `rank` reads it",
            self.file.display()
        );
        let Imported { content: PayoffTable { names, payoffs }, notes } = import::read_payoffs(input)?;
        let plan = self.plan(common, &names)?;
        let runs = self_play::learn_exact(&payoffs, &plan);
        let runs =
            Runs { names: &names, plan: &plan, runs, basis: Basis::Exact(&payoffs), input_notes: notes };
        common.print(&runs.json(), runs.text())
    }

    fn learn_measured(&self, common: &Common, arena: &mut dyn Arena) -> Result<()> {
        let (plan, error) = (self.plan(common, &arena.results().names)?, self.error.error);
        let runs = self_play::learn_measured(arena, &plan, error)?;
        let results = arena.results();
        let basis = Basis::Measured { results, error };
        let runs = Runs { names: &results.names, plan: &plan, runs, basis, input_notes: Vec::new() };
        common.print(&runs.json(), runs.text())
    }

    fn plan(&self, common: &Common, names: &[String]) -> Result<Plan> {
        check_player_count(names.len())?;
        let episodes = self.episodes.unwrap_or_else(|| Plan::default_episodes(names.len()));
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

/// Names may hold commas themselves, so each comma is tried as the one between the seats.
fn parse_state(text: &str, names: &[String]) -> Result<State, String> {
    let halves = text.match_indices(',').map(|(comma, _)| [&text[..comma], &text[comma + 1..]]);
    let readings: Vec<Result<State, String>> = halves
        .chain([[text; 2]])
        .map(|[a, b]| Ok([player_named(a.trim(), names)?, player_named(b.trim(), names)?]))
        .collect();
    readings.iter().find(|reading| reading.is_ok()).unwrap_or(&readings[0]).clone()
}
