//! What `match`, `league` and `learn` share: running the games, and showing how they stand.

use std::io::{self, Write};
use std::num::{NonZeroU16, NonZeroU32};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::common::{Common, Usage};
use super::config;
use crate::games::{GAMES, REGISTRY};
use crate::io::progress::{advance, progress_bar};
use crate::io::{Interrupt, Interrupted, LockedFile, printable};
use crate::tournament::{Entrants, Fixture, League, LeagueFile, Plan, Rulebook, Tally};
use crate::training::Shard;

/// How often the score is written where no bar can be drawn.
const SCORE_INTERVAL: Duration = Duration::from_secs(10);
pub const MAX_CONCURRENCY: i64 = 1024;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Running")]
pub struct RunFlags {
    /// Games to play at once [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_CONCURRENCY))]
    concurrency: Option<u16>,
    /// The file that keeps every game, and from which the same command goes on
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Also write the games for other tools, as PGN, GGF or SGF
    #[arg(long, value_name = "FILE", visible_aliases = ["pgn", "ggf", "sgf"])]
    record: Option<PathBuf>,
    /// Go on with a journal although a program's file differs from the one that played it
    #[arg(long)]
    any_build: bool,
}

impl RunFlags {
    /// The league's file fills in what the flags leave open, and its own paths are marked for the shard.
    pub fn open_league(
        &self,
        entrants: Entrants,
        file: &LeagueFile,
        path: &Path,
        shard: Shard,
    ) -> Result<Run> {
        let placed = |name: PathBuf| folder_of(path).join(shard.own_path(&name));
        let usual_journal = Path::new(path.file_name().unwrap_or_default()).with_extension("jsonl");
        let mut flags = self.clone();
        flags.record = flags.record.or(file.record.clone().map(placed));
        flags.concurrency = flags.concurrency.or(file.concurrency.map(NonZeroU16::get));
        flags.open(entrants, placed(file.journal.clone().unwrap_or(usual_journal)), shard)
    }

    pub fn open(&self, entrants: Entrants, usual_journal: PathBuf, shard: Shard) -> Result<Run> {
        let journal = self.journal.clone().unwrap_or(usual_journal);
        if self.record.as_ref() == Some(&journal) {
            return Err(Usage("the journal and the record must be two files".into()).into());
        }
        let journal_file = shard.claim(&journal, true, LockedFile::open)?;
        let is_empty = |path: &Path| !path.metadata().is_ok_and(|file| file.len() > 0);
        // A record that has games before our journal has any is another shard's.
        let may_have = |record| journal_file.path == journal && (is_empty(record) || !is_empty(&journal));
        let claim_record = |path| shard.claim(path, may_have(path), LockedFile::open);
        let record = self.record.as_deref().map(claim_record).transpose()?;
        let journal = journal_file.path.clone();
        let league = entrants.resume(journal_file, record, self.any_build)?;
        tell(&format!("Journal {}, with {} games so far", journal.display(), league.tally().games()));
        let concurrency = self.concurrency.unwrap_or(1).into();
        let (way_to_go_on, interrupt) = ("the same command".into(), Interrupt::catch()?);
        Ok(Run { league, journal, way_to_go_on, interrupt, concurrency, last_told: Instant::now() })
    }
}

pub struct Run {
    pub league: League,
    pub journal: PathBuf,
    /// What the user is told after Ctrl-C.
    pub way_to_go_on: String,
    pub interrupt: Interrupt,
    concurrency: usize,
    last_told: Instant,
}

impl Run {
    /// Plays what the journal lacks of `fixtures`, for as long as `judge` gives a live score.
    pub fn play(
        &mut self,
        fixtures: impl Iterator<Item = Fixture> + Send,
        games_in_the_end: Option<u64>,
        mut judge: impl FnMut(&Tally) -> Result<Option<String>>,
    ) -> Result<()> {
        let bar =
            games_in_the_end.map_or_else(ProgressBar::new_spinner, |games| progress_bar(games, "games"));
        self.league.play(fixtures, self.concurrency, &self.interrupt, |tally| {
            let Some(score) = judge(tally)? else { return Ok(ControlFlow::Break(())) };
            if bar.is_hidden() && self.last_told.elapsed() >= SCORE_INTERVAL {
                self.last_told = Instant::now();
                tell(&format!("{} games: {score}", tally.games()));
            }
            bar.set_message(format!("games: {score}"));
            advance(&bar, tally.games());
            Ok(ControlFlow::Continue(()))
        })
    }

    /// Plays so many more pairs of each of these pairings.
    pub fn play_further(&mut self, pairings: &[([usize; 2], u64)]) -> Result<()> {
        let fixtures: Vec<_> =
            pairings.iter().flat_map(|&(players, pairs)| self.league.further(players, pairs)).collect();
        let games_in_the_end = self.league.tally().games() + fixtures.len() as u64;
        let names = self.league.tally().names();
        let label = match pairings {
            [(players, _)] => players.map(|player| printable(&names[player])).join(" against "),
            _ => format!("{} pairings block the verdict", pairings.len()),
        };
        self.play(fixtures.into_iter(), Some(games_in_the_end), |_| Ok(Some(label.clone())))
    }

    /// Prints a result, with the forfeits and the journal added to its JSON. Fails after it if Ctrl-C has come.
    pub fn print(&self, common: &Common, mut value: Value, text: &str) -> Result<()> {
        value["journal"] = json!(self.journal.to_string_lossy());
        value["forfeits"] = json!(self.league.tally().forfeits());
        value["interrupted"] = json!(self.interrupt.has_come());
        common.print(&value, text.trim_end())?;
        let remedy = format!("; the finished games are kept, and {} goes on", self.way_to_go_on);
        if self.interrupt.has_come() { Err(Interrupted(remedy).into()) } else { Ok(()) }
    }
}

pub fn plan_from(rulebook: Rulebook, file: &LeagueFile, path: &Path, common: &Common) -> Result<Plan> {
    let options = common.options()?;
    let assignments = config::beside_executable().into_iter().chain(common.assignments().map(Ok));
    let own_options = assignments.map(|assignment| assignment.map(|it| (it.name, it.value)));
    Ok(Plan {
        variant: options.variant,
        rulebook,
        registry: REGISTRY,
        games: GAMES,
        players: file.players.clone(),
        own_options: own_options.collect::<Result<_>>()?,
        limits: file.limits,
        openings: file.openings.clone(),
        adjudication: file.adjudication.clone(),
        seed: common.seed.or(file.seed).unwrap_or(options.seed),
        folder: folder_of(path).into(),
    })
}

/// Games come in pairs, so an odd number is rounded up.
pub fn pairs_in(games: NonZeroU32) -> u64 {
    games.get().div_ceil(2).into()
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// A closed standard error must not end the games.
pub fn tell(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}
