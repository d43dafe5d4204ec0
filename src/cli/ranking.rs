//! The flags and the output that `rank` and `league` share.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use parking_lot::Mutex;
use serde_json::Value;

use super::common::{Usage, within};
use crate::io::{Output, printable};
use crate::league::evaluation::{Evaluation, Results, Settings, check_player_count};
use crate::league::play::Tally;
use crate::league::report::{html, json, text};
use crate::learning::Shard;

#[derive(clap::Args)]
pub struct ErrorFlag {
    /// The chance allowed that any verdict or certain move is wrong
    #[arg(long, default_value_t = 0.05, value_name = "RATE", value_parser = within(1e-9, 0.5))]
    pub error: f64,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Ranking")]
pub struct RankingFlags {
    /// Write a self-contained HTML report
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[arg(skip)]
    claimed_report: Mutex<Option<Output>>,
    #[command(flatten)]
    error: ErrorFlag,
    /// The player whose Elo is 0 [default: the first]
    #[arg(long, value_name = "NAME")]
    anchor: Option<String>,
    /// Virtual draws in each pairing that met, which keep the Elo of a perfect score finite
    #[arg(long, value_name = "DRAWS", value_parser = within(0.01, 1000.0))]
    prior: Option<f64>,
    /// Add TrueSkill ratings; Microsoft holds the trade mark and has patents on the method
    #[arg(long)]
    trueskill: bool,
    /// Base Nash averaging on the log-odds of the mean scores
    #[arg(long)]
    log_odds: bool,
    /// The selection strengths of the alpha-Rank sweep
    #[arg(long, value_name = "A,B,...", default_value = "0.1,1,10,100", value_delimiter = ',')]
    #[arg(value_parser = within(1e-9, 1e6))]
    alpha_sweep: Vec<f64>,
    /// The size of alpha-Rank's population
    #[arg(long, default_value_t = 50, value_name = "M", value_parser = clap::value_parser!(u32).range(2..=10_000))]
    population: u32,
}

impl RankingFlags {
    pub fn error(&self) -> f64 {
        self.error.error
    }

    /// Refuses now what would otherwise fail after the games.
    pub fn check(&self, names: &[String]) -> Result<()> {
        check_player_count(names.len())?;
        self.settings(names)?;
        self.claim_report(Shard::WHOLE)
    }

    /// Keeps other writers away from the report until the command ends.
    pub fn claim_report(&self, shard: Shard) -> Result<()> {
        let mut claimed = self.claimed_report.lock();
        if let (Some(path), None) = (&self.report, &*claimed) {
            *claimed = Some(shard.claim(path, true, |path| Output::claim_sealed(path, "a report"))?);
        }
        Ok(())
    }

    /// Refuses the flags that mean nothing without games.
    pub fn check_for_matrix(&self) -> Result<()> {
        let has_rating_flag = self.anchor.is_some() || self.prior.is_some() || self.trueskill;
        ensure!(
            !has_rating_flag,
            Usage("--anchor, --prior and --trueskill need games, not a payoff table".into())
        );
        Ok(())
    }

    pub fn settings(&self, names: &[String]) -> Result<Settings> {
        let find = |anchor| player_named(anchor, names).map_err(|cause| Usage(format!("--anchor: {cause}")));
        Ok(Settings {
            error: self.error(),
            anchor: self.anchor.as_deref().map(find).transpose()?,
            prior: self.prior.unwrap_or(0.0),
            trueskill: self.trueskill,
            log_odds: self.log_odds,
            alphas: self.alpha_sweep.clone(),
            population: self.population,
        })
    }

    /// Writes the report if asked, and returns the JSON object and the terminal text.
    pub fn present(&self, tally: &Tally) -> Result<(Value, String)> {
        let (mut object, text) = self.present_results(&tally.results(), tally.notes())?;
        object["forfeits"] = serde_json::to_value(tally.forfeits())?;
        Ok((object, text))
    }

    /// The notes, on how the results came about, appear in all three forms.
    pub fn present_results(&self, results: &Results, input_notes: Vec<String>) -> Result<(Value, String)> {
        let evaluation = Evaluation::of_results(results, self.settings(&results.names)?)?;
        self.present_evaluation(&Evaluation { input_notes, ..evaluation })
    }

    pub fn present_evaluation(&self, evaluation: &Evaluation) -> Result<(Value, String)> {
        self.check(&evaluation.names)?;
        if let Some(report) = &mut *self.claimed_report.lock() {
            report.write(html::page(evaluation).as_bytes())?;
        }
        Ok((json::object(evaluation), text::summary(evaluation)))
    }
}

/// The error lists the players that there are.
pub fn player_named(name: &str, names: &[String]) -> Result<usize, String> {
    let unknown = || format!("no player is named {name:?}; there are {}", printable(&names.join(", ")));
    names.iter().position(|known| known == name).ok_or_else(unknown)
}
