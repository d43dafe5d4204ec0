//! The results of a journal's games, without their moves.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use anyhow::{Result, bail, ensure};
use serde::Serialize;
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::Fixture;
use super::entry::{Entry, Identity, change};
use crate::protocol::client::Offence;
use crate::ranking::{GameResult, Results};

/// Sorts in the order of the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    /// Which of the conditions seen it was played under.
    conditions: usize,
    pair: u64,
    /// The lower number first.
    pairing: [usize; 2],
    is_swapped: bool,
}

impl Place {
    fn new(conditions: usize, Fixture { pair, players: [first, second] }: Fixture) -> Self {
        Self { conditions, pair, pairing: [first.min(second), first.max(second)], is_swapped: first > second }
    }

    fn players(self) -> [usize; 2] {
        let [low, high] = self.pairing;
        if self.is_swapped { [high, low] } else { [low, high] }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Counted {
    /// The first side's points.
    pub score: f64,
    /// A hash of its moves.
    pub fingerprint: u64,
    forfeit: Option<Offence>,
}

#[derive(Debug, Default)]
pub struct Tally {
    players: Vec<(String, Identity)>,
    conditions: Vec<Value>,
    games: BTreeMap<Place, Counted>,
    /// Each player's points and games.
    points: BTreeMap<usize, (f64, f64)>,
    /// Lines that repeated an earlier line's game.
    repeated: u64,
    /// Lines with another game for an earlier line's place in the schedule.
    displaced: u64,
    /// Players whose games come from more than one build of their program.
    rebuilt: BTreeSet<String>,
}

impl Tally {
    /// An empty tally in which these players have these numbers.
    pub(super) fn of(players: Vec<(String, Identity)>) -> Self {
        Self { players, ..Self::default() }
    }

    pub(super) fn add(&mut self, entry: &Entry) -> Result<()> {
        if let Some(earlier) = self.conditions.first().map(|conditions| &conditions["game"]) {
            ensure!(
                *earlier == entry.conditions["game"],
                "a game of {:?} among games of {earlier}",
                entry.game
            );
        }
        let [first, second] = entry.players().map(|(name, identity)| self.number_of(name, identity));
        let fixture = Fixture { pair: entry.pair, players: [first?, second?] };
        let known = self.conditions.iter().position(|conditions| *conditions == entry.conditions);
        let place = Place::new(known.unwrap_or(self.conditions.len()), fixture);
        self.conditions.extend(known.is_none().then(|| entry.conditions.clone()));
        let text: String = entry.start.as_deref().into_iter().chain(entry.all_moves()).collect();
        let game =
            Counted { score: entry.score, fingerprint: xxh3_64(text.as_bytes()), forfeit: entry.forfeit };
        if let Some(earlier) = self.games.get(&place) {
            *if *earlier == game { &mut self.repeated } else { &mut self.displaced } += 1;
            return Ok(());
        }
        for (player, earned) in fixture.players.into_iter().zip([entry.score, 1.0 - entry.score]) {
            let (points, games) = self.points.entry(player).or_default();
            (*points, *games) = (*points + earned, *games + 1.0);
        }
        self.games.insert(place, game);
        Ok(())
    }

    fn number_of(&mut self, name: &str, identity: &Identity) -> Result<usize> {
        let Some(number) = self.players.iter().position(|(known, _)| known == name) else {
            self.players.push((name.into(), identity.clone()));
            return Ok(self.players.len() - 1);
        };
        let known = &self.players[number].1;
        if known != identity {
            // Each machine may have a build of its own.
            if let Some(change) =
                change(&Identity { program: identity.program.clone(), ..known.clone() }, identity)
            {
                bail!("two different players are named {name:?}: {change}");
            }
            self.rebuilt.insert(name.into());
        }
        Ok(number)
    }

    pub fn names(&self) -> Vec<String> {
        self.players.iter().map(|(name, _)| name.clone()).collect()
    }

    pub fn games(&self) -> u64 {
        self.games.len() as u64
    }

    pub fn game(&self, fixture: Fixture) -> Option<Counted> {
        self.games.get(&Place::new(0, fixture)).copied()
    }

    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        self.games.keys().map(|place| Fixture { pair: place.pair, players: place.players() })
    }

    /// Each player that has played, with its share of the points.
    pub fn shares(&self) -> impl Iterator<Item = (&str, f64)> {
        self.points.iter().map(|(&player, (points, games))| (self.players[player].0.as_str(), points / games))
    }

    pub fn results(&self) -> Results {
        let (mut pair, mut last) = (0, None);
        let result = |(place, game): (&Place, &Counted)| {
            let both = Some(Place { is_swapped: false, ..*place });
            pair += u64::from(std::mem::replace(&mut last, both) != both);
            let (score, fingerprint) = (game.score, Some(game.fingerprint));
            GameResult { players: place.players(), score, pair: Some(pair), fingerprint }
        };
        Results { names: self.names(), games: self.games.iter().map(result).collect() }
    }

    pub fn forfeits(&self) -> Forfeits {
        let mut forfeits = Forfeits::default();
        for (place, game) in &self.games {
            if let Some(offence) = game.forfeit {
                let (loser, _) = &self.players[place.players()[usize::from(game.score > 0.5)]];
                *forfeits.0.entry(loser.clone()).or_default().entry(offence).or_default() += 1;
            }
        }
        forfeits
    }

    /// What the user should know about the games: how they were put together, and who forfeited.
    pub fn notes(&self) -> Vec<String> {
        let &Self { repeated, displaced, .. } = self;
        let mut notes = Vec::new();
        if repeated > 0 {
            notes.push(format!("{repeated} games came twice and count once."));
        }
        if displaced > 0 {
            notes.push(format!(
                "{displaced} games are left out, as others have their places in the schedule; \
                 give each machine its own --shard or --seed."
            ));
        }
        let mixed = self.conditions.get(1).and_then(|other| change(&self.conditions[0], other));
        notes.extend(mixed.map(|it| format!("The games were played under different conditions: {it}.")));
        notes.extend(self.rebuilt.iter().map(|name| format!("{name:?} played with more than one build.")));
        notes.push(self.forfeits().to_string());
        notes
    }
}

/// The number of each player's forfeits, by their cause.
#[derive(Debug, Default, Serialize)]
pub struct Forfeits(BTreeMap<String, BTreeMap<Offence, u64>>);

impl fmt::Display for Forfeits {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let of_player = |(name, counts): (&String, &BTreeMap<Offence, u64>)| {
            let counts =
                counts.iter().map(|(offence, count)| format!("{count} by {}", offence.description()));
            format!("{name:?} {}", counts.collect::<Vec<_>>().join(", "))
        };
        let players: Vec<String> = self.0.iter().map(of_player).collect();
        write!(out, "Forfeits: {}.", if players.is_empty() { "none".into() } else { players.join("; ") })
    }
}
