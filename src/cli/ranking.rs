//! The flags and the output that `rank` and `league` share.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::common::{Usage, within};
use crate::io::{Output, printable};
use crate::ranking::report::{html, json, text};
use crate::ranking::{Evaluation, MAX_MARGIN, Rigour, Settings};
use crate::training::Shard;

#[derive(clap::Args)]
pub struct RigourFlags {
    /// The chance allowed that any verdict or certain move is wrong
    #[arg(long, default_value_t = 0.05, value_name = "RATE", value_parser = within(1e-9, 0.5))]
    error: f64,
    /// Call players level once they certainly differ by less than this
    #[arg(long, value_name = "ELO", value_parser = within(0.0, MAX_MARGIN))]
    margin: Option<f64>,
}

impl RigourFlags {
    /// `margin` is a league's own.
    pub fn or_margin(&self, margin: f64) -> Rigour {
        Rigour { error: self.error, margin: self.margin.unwrap_or(margin) }
    }

    pub fn check_for_matrix(&self) -> Result<()> {
        ensure!(self.margin.is_none(), Usage("--margin needs games, not a payoff table".into()));
        Ok(())
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Ranking")]
pub struct RankingFlags {
    /// Write a self-contained HTML report
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    rigour: RigourFlags,
    /// The player whose Elo is given [default: the first]
    #[arg(long, value_name = "NAME")]
    anchor: Option<String>,
    /// The anchor's Elo [default: 0]
    #[arg(long, value_name = "ELO", allow_negative_numbers = true, value_parser = within(-1e5, 1e5))]
    anchor_elo: Option<f64>,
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
    /// Keeps other writers away from the report, if one is asked for.
    pub fn claim_report(&self, shard: Shard) -> Result<Option<Output>> {
        let claim = |path| shard.claim(path, true, |path| Output::claim_sealed(path, "a report"));
        self.report.as_deref().map(claim).transpose()
    }

    /// Refuses the flags that mean nothing without games.
    pub fn check_for_matrix(&self) -> Result<()> {
        let has_rating_flag =
            self.anchor.is_some() || self.anchor_elo.is_some() || self.prior.is_some() || self.trueskill;
        ensure!(
            !has_rating_flag,
            Usage("--anchor, --prior and --trueskill need games, not a payoff table".into())
        );
        self.rigour.check_for_matrix()
    }

    pub fn settings(&self, names: &[String], margin: f64) -> Result<Settings> {
        let find = |anchor| player_named(anchor, names).map_err(|cause| Usage(format!("--anchor: {cause}")));
        Ok(Settings {
            rigour: self.rigour.or_margin(margin),
            anchor_elo: self.anchor_elo.unwrap_or(0.0),
            anchor: self.anchor.as_deref().map(find).transpose()?,
            prior: self.prior.unwrap_or(0.0),
            trueskill: self.trueskill,
            log_odds: self.log_odds,
            alphas: self.alpha_sweep.clone(),
            population: self.population,
        })
    }
}

/// Writes the report, and returns the JSON object and the terminal text.
pub fn present(
    evaluation: &Evaluation,
    detail: Option<String>,
    report: Option<&mut Output>,
) -> Result<(Value, String)> {
    if let Some(report) = report {
        report.write(html::page(evaluation).as_bytes())?;
    }
    Ok((json::object(evaluation), text::summary(evaluation, detail)))
}

/// The error lists the players that there are.
pub fn player_named(name: &str, names: &[String]) -> Result<usize, String> {
    let unknown = || format!("no player is named {name:?}; there are {}", printable(&names.join(", ")));
    names.iter().position(|known| known == name).ok_or_else(unknown)
}
