//! Puts a file's games back in schedule order, and finds their colour-swapped pairs.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use anyhow::{Result, ensure};
use arrayvec::ArrayVec;

use super::Imported;
use super::game::Game;
use crate::ranking::{GameResult, Results};

#[derive(Default)]
pub struct Collection {
    results: Results,
    players: HashMap<String, usize>,
    unfinished: usize,
    against_self: usize,
    pub unreadable: usize,
    pub journalled: usize,
    /// How many of the games came from journals, which hold every move.
    whole_games: usize,
}

/// The numbers of a round such as `3` or `3.1`.
fn round_numbers(game: &Game) -> Option<ArrayVec<u64, 4>> {
    game.round.split('.').take(4).map(|part| part.parse().ok()).collect()
}

impl Collection {
    /// Begins with the games of some journals.
    pub fn after(results: Results) -> Self {
        let players = results.names.iter().cloned().zip(0..).collect();
        Self { players, whole_games: results.games.len(), results, ..Self::default() }
    }

    /// Adds the games of one file.
    pub fn add(&mut self, mut games: Vec<Game>) {
        self.unfinished += games.extract_if(.., |game| game.score.is_none()).count();
        self.against_self += games.extract_if(.., |game| game.names[0] == game.names[1]).count();
        if games.iter().all(|game| round_numbers(game).is_some()) {
            games.sort_by_cached_key(|game| (round_numbers(game), game.start_time.clone()));
        }
        let first = self.results.games.len();
        for game in &games {
            let players = game.names.each_ref().map(|name| self.player(name));
            let result = |score| GameResult { players, score, pair: None, fingerprint: game.fingerprint };
            self.results.games.extend(game.score.map(result));
        }
        // fastchess gives both games of a pair one round. So does cutechess, unless each game is a round.
        self.pair_up(first, games.iter().map(|game| Some((round_numbers(game)?[0], game.opening))));
        self.pair_up(first, games.iter().map(|game| game.opening));
    }

    fn player(&mut self, name: &str) -> usize {
        self.players.get(name).copied().unwrap_or_else(|| {
            self.players.insert(name.to_owned(), self.results.names.len());
            self.results.names.push(name.to_owned());
            self.results.names.len() - 1
        })
    }

    /// Joins each unpaired game from `first` on to the earliest one with its key and the other colours.
    fn pair_up<K: Copy + Eq + Hash>(&mut self, first: usize, keys: impl Iterator<Item = Option<K>>) {
        let games = &mut self.results.games;
        let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (index, key) in (first..).zip(keys) {
            let (Some(key), None, [white, black]) = (key, games[index].pair, games[index].players) else {
                continue;
            };
            match waiting.get_mut(&(key, black, white)).and_then(VecDeque::pop_front) {
                Some(partner) => {
                    [partner, index].into_iter().for_each(|game| games[game].pair = Some(partner as u64 + 1))
                }
                None => waiting.entry((key, white, black)).or_default().push_back(index),
            }
        }
    }

    pub fn finish(mut self) -> Result<Imported<Results>> {
        let left_out = [
            (self.unreadable, "Games left out because they could not be read"),
            (self.journalled, "Games that are in a journal too, and count once"),
            (self.unfinished, "Unfinished games left out"),
            (self.against_self, "Games left out because both sides have the same name"),
        ];
        let left_out = left_out.iter().filter(|(count, _)| *count > 0);
        let notes: Vec<String> = left_out.map(|(count, what)| format!("{what}: {count}.")).collect();
        ensure!(!self.results.games.is_empty(), "no finished game between two players. {}", notes.join(" "));
        forget_partial_records(&mut self.results.games[self.whole_games..]);
        Ok(Imported { content: self.results, notes })
    }
}

/// Moves that appear with different results are not the whole game, so they cannot prove a replay.
fn forget_partial_records(games: &mut [GameResult]) {
    let mut scores = HashMap::new();
    let conflicting =
        games.iter().filter(|game| *scores.entry(game.fingerprint).or_insert(game.score) != game.score);
    let partial: HashSet<u64> = conflicting.filter_map(|game| game.fingerprint).collect();
    for game in games {
        game.fingerprint.take_if(|fingerprint| partial.contains(fingerprint));
    }
}
