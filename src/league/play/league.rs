//! A set of players with their journal: plays the games that it is asked for and does not yet have.

use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use super::control::Control;
use super::entry::{Entry, Identity, change};
use super::journal::Journal;
use super::openings::Openings;
use super::pulse::Pulse;
use super::reaper::Reaper;
use super::record::Record;
use super::referee::Referee;
use super::seats::Seats;
use super::{Adjudication, Fixture, Limits, OpeningSource, PlayerSpec, Refereed, Tally, shared_options};
use crate::games::Variant;
use crate::io::LockedFile;
use crate::protocol::Protocol;

/// Everything that decides how the games go.
pub struct Plan {
    pub variant: Variant,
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
pub struct Entrants<G> {
    referee: Referee,
    hash: u64,
    game: PhantomData<G>,
}

impl Plan {
    pub fn check<G: Refereed>(&self) -> Result<Entrants<G>> {
        let mut names = BTreeSet::new();
        if let Some(name) = self.players.iter().map(PlayerSpec::name).find(|name| !names.insert(name.clone()))
        {
            bail!("two players are named {name:?}; give each a name of its own");
        }
        let resolve = |spec: &PlayerSpec| {
            let player =
                spec.resolve::<G>(self.variant, &self.folder, self.limits.control(), &self.own_options);
            player.with_context(|| format!("player {:?}", spec.name()))
        };
        let mut referee = Referee {
            variant: self.variant,
            players: self.players.iter().map(resolve).collect::<Result<_>>()?,
            openings: Openings::load::<G>(&self.openings, self.variant, &self.folder, self.seed)?,
            limits: self.limits,
            adjudication: self.adjudication,
            reaper: Reaper::start()?,
            pulse: Pulse::start()?,
        };
        let hash = hash_of::<G>(&referee);
        for number in 0..referee.players.len() {
            for (name, value) in self.try_out::<G>(&referee, number)? {
                referee.players[number].offer_option(name, value);
            }
        }
        Ok(Entrants { referee, hash, game: PhantomData })
    }

    /// Starts a player once, and returns the shared options that it can take and does not yet have.
    fn try_out<G: Refereed>(&self, referee: &Referee, number: usize) -> Result<Vec<(String, String)>> {
        let player = &referee.players[number];
        let context = format!("player {:?}, over {}", player.name, player.protocol.name());
        let mut driver = Seats::<G>::new(referee).take(number)?.context(context.clone())?;
        let translate = |(name, value)| {
            let warn = |cause: &String| log::warn!("{context}: {name}={value} is left out, as {cause}");
            driver.translate_option(name, value).inspect_err(warn).ok()
        };
        let is_due = |(name, _): &(&str, &str)| player.is_foreign && !player.has_option(name);
        let options = shared_options::among(&self.own_options).filter(is_due).filter_map(translate).collect();
        driver.dismiss();
        let Control { depth, nodes, .. } = player.identity.limits;
        if player.protocol == Protocol::Gtp && (depth.is_some() || nodes.is_some()) {
            log::warn!("{context}: there is no depth or node limit, so the program's own settings hold");
        }
        if player.wants_to_ponder && !player.ponders() {
            log::warn!("{context}: the protocol has no pondering");
        }
        Ok(options)
    }
}

/// Of the plan as the user wrote it, whatever the programs then make of it.
fn hash_of<G: Refereed>(referee: &Referee) -> u64 {
    let players = referee.players.iter();
    let players: Vec<_> =
        players.map(|it| (&it.name, Identity { program: String::new(), ..it.identity.clone() })).collect();
    xxh3_64(json!([players, referee.rules::<G>()]).to_string().as_bytes())
}

impl<G: Refereed> Entrants<G> {
    /// Tells plans apart, but not the builds of a program.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// Takes up the journal's games. With `any_build`, a program's file may differ from the one that played them.
    pub fn resume(
        self,
        journal: LockedFile,
        record: Option<LockedFile>,
        any_build: bool,
    ) -> Result<League<G>> {
        let referee = self.referee;
        let mut tally =
            Tally::of(referee.players.iter().map(|it| (it.name.clone(), it.identity.clone())).collect());
        let mut record = record.map(Record);
        let mut strangers = 0;
        let journal = Journal::resume(journal, |entry| {
            let counted = tally.games();
            if is_ours::<G>(&referee, &entry, any_build)? {
                tally.add(&entry)?;
            } else {
                strangers += 1;
            }
            match &mut record {
                Some(record) if tally.games() > counted => record.add::<G>(&entry),
                Some(record) => record.pass_over::<G>(&entry).map(drop),
                None => Ok(()),
            }
        })?;
        record.as_mut().map(Record::expect_end).transpose()?;
        if strangers > 0 {
            log::warn!("{strangers} games in the journal are other players' and are left out");
        }
        Ok(League { referee, journal, record, tally, game: PhantomData })
    }
}

/// Whether both of a game's players take part. Fails if the game would now be played differently.
fn is_ours<G: Refereed>(referee: &Referee, entry: &Entry, any_build: bool) -> Result<bool> {
    const REMEDY: &str = "undo the change or use another journal";
    if let Some(change) = change(&entry.conditions, &referee.conditions::<G>()) {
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

pub struct League<G> {
    referee: Referee,
    journal: Journal,
    record: Option<Record>,
    tally: Tally,
    game: PhantomData<G>,
}

impl<G: Refereed> League<G> {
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
    /// If that breaks, the games in progress are given up.
    pub fn play(
        &mut self,
        fixtures: impl Iterator<Item = Fixture> + Send,
        concurrency: usize,
        mut watch: impl FnMut(&Tally) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let Self { referee, journal, record, tally, .. } = self;
        let played: BTreeSet<Fixture> = tally.fixtures().collect();
        let unclaimed = Mutex::new(fixtures.filter(|fixture| !played.contains(fixture)));
        let is_called_off = AtomicBool::new(false);
        let claim = || unclaimed.lock().next().filter(|_| !is_called_off.load(Relaxed));
        thread::scope(|scope| {
            let (sender, finished) = crossbeam_channel::unbounded();
            let keep_games = || {
                for _ in 0..concurrency {
                    let (sender, referee, claim, is_called_off) =
                        (sender.clone(), &*referee, &claim, &is_called_off);
                    thread::Builder::new().spawn_scoped(scope, move || {
                        let mut seats = Seats::<G>::new(referee);
                        std::iter::from_fn(claim)
                            .filter_map(|fixture| {
                                referee.play(fixture, &mut seats, is_called_off).transpose()
                            })
                            .all(|entry| sender.send(entry).is_ok())
                    })?;
                }
                drop(sender);
                for entry in finished {
                    let entry = entry?;
                    journal.append(&entry)?;
                    if let Some(record) = record {
                        record.add::<G>(&entry)?;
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
            result
        })
    }
}
