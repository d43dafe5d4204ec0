//! `sigmacut match`.

use std::num::NonZeroU32;
use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::common::{Common, Usage};
use super::match_note::MatchNote;
use super::playing::{RunFlags, pairs_in, plan_from};
use super::sprt::SprtFlags;
use crate::games::REGISTRY;
use crate::protocol::client::Limits;
use crate::tournament::duel::Duel;
use crate::tournament::{
    Adjudication, LeagueFile, OpeningSource, Plan, PlayerSpec, Rulebook, games_in_rounds, rounds,
};
use crate::training::Shard;

const USUAL_PAIRS: u64 = 50;
const EXAMPLES: &str = "\
A player is this engine unless it has `cmd`. Its keys: name, cmd, arg (repeatable), dir, protocol,
option.NAME, and its own limits: tc, movetime, depth, nodes.

Examples:
  sigmacut match --second option.ProbCut=off --tc 1+0.01 --sprt 0,10 --concurrency 2
  sigmacut match --second cmd=toga2 option.OwnBook=false --tc 2+0.02 --games 20 --pgn games.pgn
  sigmacut match --first nodes=2000 --second nodes=1000 --each option.Hash=8
  sigmacut match --journal match-0a1b2c3d.jsonl";

/// Play two players against each other, in pairs of games with the sides swapped
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args_override_self = true)]
pub struct Args {
    /// The player from whose side the score is given [default: this engine]
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    first: Vec<String>,
    /// Its opponent [default: this engine]
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    second: Vec<String>,
    /// What both players have, unless they say otherwise
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    each: Vec<String>,
    /// Games in all, rounded up to whole pairs [default: 100; with --sprt, as many as it takes]
    #[arg(long)]
    games: Option<NonZeroU32>,
    /// Play only the Kth of N parts; `rank` merges the journals
    #[arg(long, value_name = "K/N", conflicts_with = "sprt")]
    shard: Option<Shard>,
    #[command(flatten)]
    test: SprtFlags,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    openings: OpeningSource,
    #[command(flatten)]
    adjudication: Adjudication,
    #[command(flatten)]
    running: RunFlags,
}

impl Args {
    pub fn run(self, rulebook: Rulebook, common: &Common) -> Result<()> {
        let sprt = self.test.test()?;
        let pairs = self.games.map(pairs_in).or(sprt.is_none().then_some(USUAL_PAIRS));
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let plan = self.plan(rulebook, common)?;
        let names: Vec<String> = plan.players.iter().map(PlayerSpec::name).collect();
        let entrants = plan.check()?;
        let usual_journal = shard.own_path(format!("match-{:08x}.jsonl", entrants.hash() as u32).as_ref());
        let mut run = self.running.open(entrants, usual_journal, shard)?;
        MatchNote::write(&run.journal, &common.words, &names[0], sprt)?;
        run.way_to_go_on = format!("`match --journal {}`", run.journal.display());

        let schedule = || rounds(&[[0, 1]], pairs.unwrap_or(u64::MAX), shard);
        let mut duel = Duel::new(schedule(), sprt);
        duel.follow(run.league.tally())?;
        if !duel.is_over() {
            run.play(schedule(), pairs.map(|pairs| games_in_rounds(1, pairs, shard)), |tally| {
                duel.follow(tally)?;
                Ok((!duel.is_over()).then(|| duel.live_score()))
            })?;
        }
        let mut value = duel.to_json();
        (value["first"], value["second"]) = (json!(names[0]), json!(names[1]));
        let (score, notes) = (duel.to_string(), run.league.tally().notes().join("\n"));
        run.print(common, value, &format!("{} against {}\n{}\n{notes}", names[0], names[1], score.trim_end()))
    }

    fn plan(&self, rulebook: Rulebook, common: &Common) -> Result<Plan> {
        let read = |flag, words: &[String]| {
            let words = [&self.each, words].concat();
            PlayerSpec::from_words(&words, REGISTRY).map_err(|error| Usage(format!("{flag} {error:#}")))
        };
        read("--each", &[])?;
        let mut players = vec![read("--first", &self.first)?, read("--second", &self.second)?];
        if players[0].name() == players[1].name() {
            players.iter_mut().zip(1..).for_each(|(player, number)| player.number(number));
        }
        let (limits, openings, adjudication) =
            (self.limits, self.openings.clone(), self.adjudication.clone());
        let usual = plan_from(rulebook, &LeagueFile::default(), Path::new(""), common)?;
        Ok(Plan { players, limits, openings, adjudication, ..usual })
    }
}
