//! A set of players with their journal: plays the games that it is asked for and does not yet have.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use crossbeam_channel::Sender;
use parking_lot::Mutex;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use super::entry::{Entry, Identity, change};
use super::journal::Journal;
use super::pulse::Pulse;
use super::record::Record;
use super::referee::Referee;
use super::seats::Seats;
use super::{Adjudication, Fixture, OpeningSource, PlayerSpec, Rulebook, Tally, shared_options};
use crate::engine::{Catalogue, Variant};
use crate::io::{Interrupt, LockedFile};
use crate::protocol::client::reaper::Reaper;
use crate::protocol::client::{Control, Limits};
use crate::protocol::{Features, Registry};

const INTERRUPT_CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// Everything that decides how the games go.
#[derive(Clone)]
pub struct Plan {
    pub variant: Variant,
    pub rulebook: Rulebook,
    pub registry: Registry,
    pub games: Catalogue,
    pub players: Vec<PlayerSpec>,
    /// Options for each player that is this program. Other programs get the shared ones among them.
    pub own_options: Vec<(String, String)>,
    pub limits: Limits,
    pub openings: OpeningSource,
    pub adjudication: Adjudication,
    pub seed: u64,
    /// Where the plan's paths count from.
    pub folder: PathBuf,
}

/// Players that have all started and accepted their options.
pub struct Entrants {
    pub(super) referee: Referee,
    hash: u64,
}

impl Plan {
    pub fn check(&self) -> Result<Entrants> {
        let mut names = BTreeSet::new();
        if let Some(name) = self.players.iter().map(PlayerSpec::name).find(|name| !names.insert(name.clone()))
        {
            bail!("two players are named {name:?}; give each a name of its own");
        }
        let resolve =
            |spec: &PlayerSpec| spec.resolve(self).with_context(|| format!("player {:?}", spec.name()));
        let open_tablebases = |folder| (self.rulebook.open_tablebases)(&self.folder.join(folder));
        let mut referee = Referee {
            plan: self.clone(),
            players: self.players.iter().map(resolve).collect::<Result<_>>()?,
            openings: (self.rulebook.openings)(self)?,
            tablebases: self.adjudication.tablebases.as_ref().map(open_tablebases).transpose()?,
            reaper: Reaper::start()?,
            pulse: Pulse::start()?,
        };
        let hash = hash_of(&referee);
        for number in 0..referee.players.len() {
            for (name, value) in self.try_out(&referee, number)? {
                referee.players[number].offer_option(name, value);
            }
        }
        Ok(Entrants { referee, hash })
    }

    /// Starts a player once, and returns the shared options that it can take and does not yet have.
    fn try_out(&self, referee: &Referee, number: usize) -> Result<Vec<(String, String)>> {
        let player = &referee.players[number];
        let context = format!("player {:?}, over {}", player.name, player.protocol);
        let mut driver = Seats::new(referee).take(number)?.context(context.clone())?;
        let translate = |(name, value)| {
            let warn = |cause: &String| log::warn!("{context}: {name}={value} is left out, as {cause}");
            driver.translate_option(name, value).inspect_err(warn).ok()
        };
        let is_due = |(name, _): &(&str, &str)| player.is_foreign && !player.has_option(name);
        let shared = shared_options::among(self.games, &self.own_options);
        let options = shared.filter(is_due).filter_map(translate).collect();
        driver.dismiss();
        let Control { depth, nodes, .. } = player.identity.limits;
        if !player.protocol.features.contains(Features::LIMITS_DEPTH) && (depth.is_some() || nodes.is_some())
        {
            log::warn!("{context}: there is no depth or node limit, so the program's own settings hold");
        }
        if player.wants_to_ponder && !player.ponders() {
            log::warn!("{context}: the protocol has no pondering");
        }
        Ok(options)
    }
}

/// Of the plan as the user wrote it, whatever the programs then make of it.
fn hash_of(referee: &Referee) -> u64 {
    let players = referee.players.iter();
    let players: Vec<_> =
        players.map(|it| (&it.name, Identity { program: String::new(), ..it.identity.clone() })).collect();
    xxh3_64(json!([players, referee.rules()]).to_string().as_bytes())
}

impl Entrants {
    /// Tells plans apart, but not the builds of a program.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// Takes up the journal's games. With `any_build`, a program's file may differ from the one that played them.
    pub fn resume(self, journal: LockedFile, record: Option<LockedFile>, any_build: bool) -> Result<League> {
        let referee = self.referee;
        let mut tally =
            Tally::of(referee.players.iter().map(|it| (it.name.clone(), it.identity.clone())).collect());
        let mut record = record.map(|file| Record { file, rulebook: referee.plan.rulebook });
        let mut strangers = 0;
        let journal = Journal::resume(journal, |entry| {
            let counted = tally.games();
            if is_ours(&referee, &entry, any_build)? {
                tally.add(&entry)?;
            } else {
                strangers += 1;
            }
            match &mut record {
                Some(record) if tally.games() > counted => record.add(&entry),
                Some(record) => record.pass_over(&entry).map(drop),
                None => Ok(()),
            }
        })?;
        record.as_mut().map(Record::expect_end).transpose()?;
        if strangers > 0 {
            log::warn!("{strangers} games in the journal are other players' and are left out");
        }
        Ok(League { referee, journal, record, tally })
    }
}

/// Whether both of a game's players take part. Fails if the game would now be played differently.
fn is_ours(referee: &Referee, entry: &Entry, any_build: bool) -> Result<bool> {
    const REMEDY: &str = "undo the change or use another journal";
    if let Some(change) = change(&entry.conditions, &referee.conditions()) {
        bail!("the configuration has changed: {change}; {REMEDY}");
    }
    let mut known = 0;
    for (name, played) in entry.players() {
        let Some(player) = referee.players.iter().find(|player| player.name == name) else { continue };
        known += 1;
        let mut now = player.identity.clone();
        let is_rebuilt = std::mem::replace(&mut now.program, played.program.clone()) != played.program;
        if *played != now {
            bail!("player {name:?} has changed: {}; {REMEDY}", change(played, &now).unwrap_or_default());
        }
        ensure!(
            any_build || !is_rebuilt,
            "the program of {name:?} has changed; {REMEDY}, or pass --any-build"
        );
    }
    Ok(known == 2)
}

pub struct League {
    referee: Referee,
    journal: Journal,
    record: Option<Record>,
    tally: Tally,
}

impl League {
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// The games that would complete the next `pairs` pairs of these players.
    pub fn further(&self, players: [usize; 2], pairs: u64) -> Vec<Fixture> {
        let missing = |pair| {
            let games = Fixture::both(pair, players).into_iter();
            games.filter(|&fixture| self.tally.game(fixture).is_none()).collect::<Vec<_>>()
        };
        (1..).map(missing).filter(|games| !games.is_empty()).take(pairs as usize).flatten().collect()
    }

    /// Plays those of `fixtures` that the journal lacks, `concurrency` at a time, and calls `watch` after each.
    /// If that breaks, or Ctrl-C comes, the games in progress are given up.
    pub fn play(
        &mut self,
        fixtures: impl Iterator<Item = Fixture> + Send,
        concurrency: usize,
        interrupt: &Interrupt,
        mut watch: impl FnMut(&Tally) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let Self { referee, journal, record, tally, .. } = self;
        let played: BTreeSet<Fixture> = tally.fixtures().collect();
        let unclaimed = Mutex::new(fixtures.filter(|fixture| !played.contains(fixture)));
        let is_called_off = AtomicBool::new(false);
        let claim = || unclaimed.lock().next().filter(|_| !is_called_off.load(Relaxed));
        let play_claimed = &|sender: Sender<Result<Entry>>| {
            let mut seats = Seats::new(referee);
            let play = |fixture| referee.play(fixture, &mut seats, &is_called_off).transpose();
            std::iter::from_fn(&claim).filter_map(play).all(|entry| sender.send(entry).is_ok())
        };
        thread::scope(|scope| {
            let (sender, finished) = crossbeam_channel::unbounded();
            let keep_games = || {
                for sender in std::iter::repeat_n(sender, concurrency) {
                    thread::Builder::new().spawn_scoped(scope, move || play_claimed(sender))?;
                }
                while !interrupt.has_come() {
                    let entry = match finished.recv_timeout(INTERRUPT_CHECK_INTERVAL) {
                        Ok(entry) => entry?,
                        Err(error) if error.is_timeout() => continue,
                        Err(_) => break,
                    };
                    journal.append(&entry)?;
                    if let Some(record) = record {
                        record.add(&entry)?;
                    }
                    tally.add(&entry)?;
                    if watch(tally)?.is_break() {
                        break;
                    }
                }
                Ok(())
            };
            let result = keep_games();
            is_called_off.store(true, Relaxed);
            if interrupt.has_come() {
                referee.reaper.end_all();
            }
            result
        })
    }
}
