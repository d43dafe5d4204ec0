//! `sigmacut league`.

use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::common::Common;
use super::playing::{RunFlags, pairs_in, plan_from};
use super::ranking::{RankingFlags, present};
use crate::io::printable;
use crate::ranking::report::percent;
use crate::ranking::{Evaluation, blocking_pairings, check_player_count};
use crate::tournament::{LeagueFile, PlayerSpec, Rulebook, Tally, games_in_rounds, pairings, rounds};
use crate::training::Shard;

const USUAL_PAIRS: u64 = 32;
/// A league that chooses its own games begins with so many pairs of each pairing.
const FIRST_PAIRS: u64 = 4;

/// Play a round robin or a gauntlet from a TOML file, and say which players are preferred
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  sigmacut league examples/chess-depths.toml --concurrency 2 --report league.html"
)]
pub struct Args {
    /// The league's file; its paths count from its own folder
    pub file: PathBuf,
    /// Games for each pairing, in place of the file's `games` and `max_games` [default: until there is a verdict, and at most 64 on average]
    #[arg(long)]
    games: Option<NonZeroU32>,
    /// Further games to spend where they would settle an undecided verdict, in place of the file's
    #[arg(long, value_name = "GAMES", conflicts_with = "shard")]
    extra_games: Option<u32>,
    /// Play only the Kth of N parts of the schedule; `rank` merges the journals
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    running: RunFlags,
    #[command(flatten)]
    ranking: RankingFlags,
}

impl Args {
    pub fn run(&self, rulebook: Rulebook, file: &LeagueFile, common: &Common) -> Result<()> {
        let names: Vec<String> = file.players.iter().map(PlayerSpec::name).collect();
        let number_of = |name: &String| {
            let number = names.iter().position(|player| player == name);
            number.with_context(|| format!("{}: gauntlet names no player: {name:?}", self.file.display()))
        };
        let pairings = pairings(names.len(), file.gauntlet.as_ref().map(number_of).transpose()?);
        let (given, shard) = (self.games.or(file.games).map(pairs_in), self.shard.unwrap_or(Shard::WHOLE));
        let budgeted = self.games.or(file.max_games).or(file.games).map_or(USUAL_PAIRS, pairs_in);
        let chooses_games = file.gauntlet.is_none() && shard == Shard::WHOLE;
        let pairs = given.unwrap_or(if chooses_games { FIRST_PAIRS.min(budgeted) } else { budgeted });
        // What would otherwise fail after the games is refused now.
        let mut report = self.ranking.claim_report(shard)?;
        check_player_count(names.len())?;
        let settings = self.ranking.settings(&names, file.margin)?;
        let entrants = plan_from(rulebook, file, &self.file, common)?.check()?;
        let mut run = self.running.open_league(entrants, file, &self.file, shard)?;

        let scheduled = games_in_rounds(pairings.len() as u64, pairs, shard);
        run.play(rounds(&pairings, pairs, shard), Some(scheduled), |tally| Ok(Some(leaders(tally))))?;
        let extra_games = u64::from(self.extra_games.unwrap_or(file.extra_games));
        let most_games = games_in_rounds(pairings.len() as u64, budgeted, shard) + extra_games;
        while shard == Shard::WHOLE && !run.interrupt.has_come() {
            let tally = run.league.tally();
            let (pairs_left, may_meet) =
                (most_games.saturating_sub(tally.games()) / 2, |it| pairings.contains(&it));
            match &blocking_pairings(&tally.results(), settings.rigour, pairs_left, may_meet)?[..] {
                [] => break,
                blocking => run.play_further(blocking)?,
            }
        }
        let (results, input_notes) = (run.league.tally().results(), run.league.tally().notes());
        let evaluation = Evaluation::of_results(&results, settings)?;
        let (value, text) = present(&Evaluation { input_notes, ..evaluation }, None, report.as_mut())?;
        run.print(common, value, &text)
    }
}

fn leaders(tally: &Tally) -> String {
    const SHOWN: usize = 2;
    let mut shares: Vec<(&str, f64)> = tally.shares().collect();
    shares.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    let shown =
        shares.iter().take(SHOWN).map(|(name, share)| format!("{} {}", printable(name), percent(*share)));
    shown.collect::<Vec<_>>().join(", ")
}
