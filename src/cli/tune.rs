//! `sigmacut tune`.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::json;

use super::common::{Common, Usage};
use super::playing::{MAX_CONCURRENCY, pairs_in, plan_from, tell};
use crate::games::REGISTRY;
use crate::io::progress::{advance, progress_bar};
use crate::io::{Output, Text, ensure_distinct, printable, sibling};
use crate::protocol::client::Limits;
use crate::tournament::tuning::{Parameter, Spsa, Tuner, plot};
use crate::tournament::{Adjudication, LeagueFile, OpeningSource, Plan, PlayerSpec, Rulebook};

const PLOT_INTERVAL: Duration = Duration::from_secs(30);
const EXAMPLES: &str = "\
Examples:
  sigmacut tune --param ProbCutThreshold=140,50,300 --nodes 5000 --games 10000 --concurrency 2
  sigmacut tune --player cmd=toga2 option.OwnBook=false --param 'King Safety=100,0,400' --tc 1+0.01
  sigmacut tune --params numbers.txt --game gomoku --movetime 20 --plot paths.svg";

/// Find better values for a player's options by games against itself (SPSA); the same command goes on after a stop
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The player to tune, with the keys of `match` [default: this engine]
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    player: Vec<String>,
    /// An option to tune; may be repeated. Its values are whole unless START, MIN or MAX has a point
    #[arg(long, value_name = "NAME=START,MIN,MAX[,STEP[,RATE]]", required_unless_present = "params")]
    param: Vec<Parameter>,
    /// A file of options to tune, each line as OpenBench has it: NAME, int or float, START, MIN, MAX, STEP, RATE
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// Games in all, rounded up to whole pairs
    #[arg(long, default_value = "10000")]
    games: NonZeroU32,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=MAX_CONCURRENCY))]
    concurrency: u16,
    /// The file that keeps each pair's result, and from which the same command goes on
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Draw each value's path as SVG [default: the journal's name and .svg]
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    openings: OpeningSource,
    #[command(flatten)]
    adjudication: Adjudication,
}

impl Args {
    pub fn run(self, rulebook: Rulebook, common: &Common) -> Result<()> {
        let listed = self.params.as_deref().map(|path| Parameter::read_all(Text::open(path)?)).transpose()?;
        let parameters = [listed.unwrap_or_default(), self.param.clone()].concat();
        ensure!(!parameters.is_empty(), Usage("--params: the file names no option to tune".into()));
        let mut tuner = Tuner::new(self.plan(rulebook, common)?, parameters, pairs_in(self.games))?;
        let journal = self.journal.unwrap_or_else(|| format!("tune-{:08x}.spsa", tuner.hash() as u32).into());
        let plot_path = self.plot.unwrap_or_else(|| sibling(&journal, ".svg"));
        ensure_distinct(&[&journal, &plot_path], self.params.as_deref().as_slice())?;
        let mut plot_file = Output::claim_sealed(&plot_path, "a plot of a tuning run")?;
        tell(&format!("Journal {}, plot {}", journal.display(), plot_path.display()));

        let (bar, mut last_drawn) = (progress_bar(2 * tuner.spsa.pairs, "games"), None::<Instant>);
        tuner.run(&journal, self.concurrency.into(), |spsa| {
            advance(&bar, 2 * spsa.pairs_played);
            if spsa.pairs_played == spsa.pairs
                || last_drawn.is_none_or(|then| then.elapsed() >= PLOT_INTERVAL)
            {
                last_drawn = Some(Instant::now());
                plot_file.write(plot::svg(spsa).as_bytes())?;
                if bar.is_hidden() {
                    tell(&format!("{} games: {}", 2 * spsa.pairs_played, assignments(spsa).join(", ")));
                }
            }
            Ok(())
        })?;
        drop(bar);
        print(&tuner, &journal, &plot_path, common)
    }

    fn plan(&self, rulebook: Rulebook, common: &Common) -> Result<Plan> {
        let player = PlayerSpec::from_words(&self.player, REGISTRY)
            .map_err(|error| Usage(format!("--player {error:#}")))?;
        let (limits, openings, adjudication) =
            (self.limits, self.openings.clone(), self.adjudication.clone());
        let usual = plan_from(rulebook, &LeagueFile::default(), Path::new(""), common)?;
        Ok(Plan { players: vec![player], limits, openings, adjudication, ..usual })
    }
}

fn assignments(spsa: &Spsa) -> Vec<String> {
    spsa.parameters
        .iter()
        .zip(&spsa.values)
        .map(|(it, &value)| format!("{}={}", it.name, it.text(value)))
        .collect()
}

fn print(Tuner { spsa, forfeits, .. }: &Tuner, journal: &Path, plot: &Path, common: &Common) -> Result<()> {
    let tuned = || spsa.parameters.iter().zip(&spsa.values);
    let values: Vec<_> =
        tuned().map(|(it, value)| json!({ "name": it.name, "start": it.start, "value": value })).collect();
    let summary = json!({
        "games": 2 * spsa.pairs_played,
        "parameters": values,
        "forfeits": forfeits,
        "journal": journal.to_string_lossy(),
        "plot": plot.to_string_lossy(),
    });
    let line = |(it, &value): (&Parameter, &f64)| {
        printable(&format!("{}={}, from {}", it.name, it.text(value), it.text(it.start))) + "\n"
    };
    let lines: String = tuned().map(line).collect();
    let games = 2 * spsa.pairs_played;
    common.print(
        &summary,
        format!(
            "{lines}{games} games, {forfeits} forfeited. Only a match can show that these values are better."
        ),
    )
}
