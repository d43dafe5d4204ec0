//! `sigmacut league`.

use std::num::NonZeroU32;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::common::Common;
use super::playing::{Run, RunFlags, pairs_in, plan_from};
use super::ranking::RankingFlags;
use crate::io::printable;
use crate::league::evaluation::most_useful_pairing;
use crate::league::play::{LeagueFile, PlayerSpec, Refereed, Tally, games_in_rounds, pairings, rounds};
use crate::learning::Shard;

/// The fewest at which a pairing gets an interval.
const USUAL_PAIRS: u64 = 32;

/// Play a round robin or a gauntlet from a TOML file, and say which players are preferred
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  sigmacut league examples/chess-depths.toml --concurrency 2 --report league.html"
)]
pub struct Args {
    /// The league's file; its paths count from its own folder
    pub file: PathBuf,
    /// Games for each pairing, in place of the file's [default: 64]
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
    pub fn run<G: Refereed>(&self, file: &LeagueFile, common: &Common) -> Result<()> {
        let names: Vec<String> = file.players.iter().map(PlayerSpec::name).collect();
        let number_of = |name: &String| {
            let number = names.iter().position(|player| player == name);
            number.with_context(|| format!("{}: gauntlet names no player: {name:?}", self.file.display()))
        };
        let pairings = pairings(names.len(), file.gauntlet.as_ref().map(number_of).transpose()?);
        let pairs = self.games.or(file.games).map_or(USUAL_PAIRS, pairs_in);
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        self.ranking.claim_report(shard)?;
        self.ranking.check(&names)?;
        let entrants = plan_from(file, &self.file, common)?.check::<G>()?;
        let mut run = self.running.clone().or_from(file, &self.file, shard).open(entrants, "", shard)?;

        let scheduled = games_in_rounds(pairings.len() as u64, pairs, shard);
        run.play(rounds(&pairings, pairs, shard), Some(scheduled), |tally| {
            Ok(ControlFlow::Continue(leaders(tally)))
        })?;
        if shard == Shard::WHOLE {
            self.settle(
                &mut run,
                &pairings,
                scheduled + u64::from(self.extra_games.unwrap_or(file.extra_games)),
            )?;
        }
        let (value, text) = self.ranking.present(run.league.tally())?;
        run.print(common, value, &text)
    }

    /// Plays where it helps most, until the journal has `most_games` or no more would help.
    fn settle<G: Refereed>(&self, run: &mut Run<G>, pairings: &[[usize; 2]], most_games: u64) -> Result<()> {
        loop {
            let tally = run.league.tally();
            let pairs_left = most_games.saturating_sub(tally.games()) / 2;
            match most_useful_pairing(&tally.results(), self.ranking.error(), pairs_left, |players| {
                pairings.contains(&players)
            }) {
                Some((players, pairs)) => run.play_further(players, pairs)?,
                None => return Ok(()),
            }
        }
    }
}

fn leaders(tally: &Tally) -> String {
    const SHOWN: usize = 2;
    let mut shares: Vec<(&str, f64)> = tally.shares().collect();
    shares.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    let shown =
        shares.iter().take(SHOWN).map(|(name, share)| format!("{} {:.1}%", printable(name), 100.0 * share));
    shown.collect::<Vec<_>>().join(", ")
}
