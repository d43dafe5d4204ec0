//! What a payoff matrix or a list of games says about the players, and how sure that is.

mod alpha_rank;
mod betting;
mod bounds;
mod elo;
mod further_games;
mod graph;
mod joint;
pub mod learners;
mod metrics;
mod nash;
pub mod payoff_csv;
mod payoffs;
mod pentanomial;
pub mod report;
mod results;
mod samples;
mod sprt;
#[cfg(test)]
pub(super) mod tests;
mod trueskill;

use anyhow::{Result, ensure};
use skillratings::trueskill::TrueSkillRating;

pub use self::bounds::{Bounds, Rigour};
pub use self::elo::Ratings;
pub use self::further_games::{blocking_pairings, widest_first};
pub use self::joint::Variant;
pub use self::metrics::{Edges, Metric, Verdict};
pub use self::nash::Nash;
pub use self::payoffs::{PayoffTable, Payoffs, constant_sum, point_estimate};
pub use self::pentanomial::Pentanomial;
pub use self::results::{GameResult, Imported, Record, Results};
pub use self::samples::{Samples, mean_payoff};
pub use self::sprt::{Decision, EloModel, Sprt};

/// Several methods take time in the cube of the number of players.
pub const MAX_PLAYERS: usize = 500;
/// In Elo.
pub const MAX_MARGIN: f64 = 1000.0;
/// A 95% interval reaches this many standard errors to each side.
const Z_95: f64 = 1.959964;

#[derive(Clone, Debug)]
pub struct Settings {
    pub rigour: Rigour,
    pub anchor: Option<usize>,
    /// The anchor's rating.
    pub anchor_elo: f64,
    /// Virtual draws for each pairing that met, in the Elo fit.
    pub prior: f64,
    pub trueskill: bool,
    pub log_odds: bool,
    pub alphas: Vec<f64>,
    pub population: u32,
}

/// Every method's answer. For measured results all but the verdicts and intervals are point estimates.
pub struct Evaluation {
    pub names: Vec<String>,
    pub settings: Settings,
    pub payoffs: Payoffs,
    pub best_dominating: Metric,
    pub non_dominated: Metric,
    pub strict_learnt: Vec<usize>,
    pub weak_learnt: Vec<usize>,
    /// The players' scores for each of the settings' alphas.
    pub alpha_rank: Vec<Vec<f64>>,
    /// The error says why the method does not apply.
    pub nash: Result<Nash>,
    /// `None` for an exact matrix.
    pub measured: Option<Measured>,
    /// What was assumed or left out when the input was read.
    pub input_notes: Vec<String>,
}

/// What only games can tell.
pub struct Measured {
    pub records: Vec<Record>,
    pub samples: Samples,
    pub bounds: Bounds,
    pub ratings: Ratings,
    pub skills: Option<Vec<TrueSkillRating>>,
}

impl Evaluation {
    pub fn of_matrix(table: PayoffTable, settings: Settings) -> Self {
        Self::new(table, None, settings)
    }

    pub fn of_results(results: &Results, settings: Settings) -> Result<Self> {
        check_player_count(results.names.len())?;
        let samples = Samples::of(results);
        let table = PayoffTable { names: results.names.clone(), payoffs: point_estimate(&samples)? };
        let measured = Measured {
            records: results.records(),
            bounds: Bounds::measured(&samples, settings.rigour),
            ratings: Ratings::fit(&samples, settings.anchor, settings.prior)?
                .anchored_at(settings.anchor.unwrap_or(0), settings.anchor_elo),
            skills: settings.trueskill.then(|| trueskill::rate(results)),
            samples,
        };
        Ok(Self::new(table, Some(measured), settings))
    }

    fn new(table: PayoffTable, measured: Option<Measured>, settings: Settings) -> Self {
        let PayoffTable { names, payoffs } = table;
        let estimate = Bounds::exact(&payoffs).with_margin(settings.rigour.margin);
        let bounds = measured.as_ref().map_or(&estimate, |measured| &measured.bounds);
        let alpha_scores = |&alpha: &f64| alpha_rank::scores(&payoffs, alpha, settings.population);
        Self {
            best_dominating: Metric::new(Edges::best_response, &estimate, bounds),
            non_dominated: Metric::new(Edges::non_dominated, &estimate, bounds),
            strict_learnt: Variant::Strict.learnt_set(&payoffs),
            weak_learnt: Variant::Weak.learnt_set(&payoffs),
            alpha_rank: settings.alphas.iter().map(alpha_scores).collect(),
            nash: Nash::of(&payoffs, settings.log_odds),
            input_notes: Vec::new(),
            names,
            settings,
            payoffs,
            measured,
        }
    }

    /// If one player alone has met the others: that player, and its scores against each of them.
    pub fn gauntlet(&self) -> Option<(usize, Vec<(usize, Pentanomial)>)> {
        let samples = &self.measured.as_ref()?.samples;
        let challenger = samples.challenger()?;
        let opponents = self.standings().into_iter().filter(|&other| samples.count([challenger, other]) > 0);
        Some((challenger, opponents.map(|other| (other, samples.scores([challenger, other]))).collect()))
    }

    pub fn mean_payoff(&self, player: usize) -> f64 {
        self.payoffs.row(player).mean()
    }

    pub fn worst_payoff(&self, player: usize) -> f64 {
        self.payoffs.row(player).min()
    }

    /// The players, best first: by Elo within each rating group, or by mean payoff for a matrix.
    pub fn standings(&self) -> Vec<usize> {
        if let Some(measured) = &self.measured {
            return measured.ratings.groups.iter().flat_map(|group| &group.members).copied().collect();
        }
        let mut players: Vec<usize> = (0..self.names.len()).collect();
        players.sort_by(|&a, &b| self.mean_payoff(b).total_cmp(&self.mean_payoff(a)));
        players
    }
}

/// The players that have a share, each with it.
fn largest_first(shares: impl Iterator<Item = f64>) -> Vec<(usize, f64)> {
    let mut shares: Vec<_> = shares.enumerate().filter(|&(_, share)| share > 0.0).collect();
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    shares
}

pub fn check_player_count(count: usize) -> Result<()> {
    ensure!(
        (1..=MAX_PLAYERS).contains(&count),
        "there are {count} players; 1 to {MAX_PLAYERS} are supported"
    );
    Ok(())
}
