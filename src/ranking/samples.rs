//! Games as independent samples: a colour-swapped pair is one, and a replay is none.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use super::{GameResult, Pentanomial, Results};

/// A pairing that needs more samples gets one for so many that it has, so that few are played after the need ends.
const SAMPLES_PER_FURTHER_PAIR: u64 = 10;
const MIN_BATCH_PAIRS: u64 = 4;
/// After so many replays in a row, a pairing is taken to have no new games left.
const REPLAYS_UNTIL_EXHAUSTED: usize = 32;

pub struct Samples {
    pub players: usize,
    pub census: Census,
    /// Keyed by the lower index and then the higher.
    pairings: BTreeMap<[usize; 2], Pairing>,
}

/// What became of the games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Census {
    pub games: usize,
    pub pairs: usize,
    pub unpaired_games: usize,
    pub replayed_games: usize,
    pub games_awaiting_their_pair: usize,
}

#[derive(Default)]
struct Pairing {
    /// Each sample's score for the player of the lower index, in quarters.
    quarters: Vec<u8>,
    replays_in_a_row: usize,
}

pub fn ordered([a, b]: [usize; 2]) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

/// Each pair or unpaired game, in the order of the first games.
fn units(games: &[GameResult]) -> Vec<(&GameResult, Option<&GameResult>)> {
    let mut units: Vec<(&GameResult, Option<&GameResult>)> = Vec::new();
    let mut awaited: HashMap<_, usize> = HashMap::new();
    for game in games {
        let [first, second] = game.players;
        match game.pair.and_then(|pair| awaited.remove(&(pair, [first, second]))) {
            Some(unit) => units[unit].1 = Some(game),
            None => {
                awaited.extend(game.pair.map(|pair| ((pair, [second, first]), units.len())));
                units.push((game, None));
            }
        }
    }
    units
}

impl Samples {
    pub fn of(results: &Results) -> Self {
        let mut census = Census { games: results.games.len(), ..Census::default() };
        let mut pairings = BTreeMap::<_, Pairing>::new();
        let mut seen = HashSet::new();
        for (first, second) in units(&results.games) {
            // Half a pair favours one colour, and its sample would change when the other half came.
            if first.pair.is_some() && second.is_none() {
                census.games_awaiting_their_pair += 1;
                continue;
            }
            let players = ordered(first.players);
            let pairing = pairings.entry(players).or_default();
            let mut halves = [first, second.unwrap_or(first)];
            halves.sort_by_key(|game| game.players);
            let identity = halves.map(|game| (game.players, game.fingerprint));
            if halves.iter().all(|game| game.fingerprint.is_some()) && !seen.insert(identity) {
                census.replayed_games += 1 + usize::from(second.is_some());
                pairing.replays_in_a_row += 1;
                continue;
            }
            let score =
                |game: &GameResult| if game.players == players { game.score } else { 1.0 - game.score };
            pairing.quarters.push((2.0 * (score(halves[0]) + score(halves[1]))) as u8);
            pairing.replays_in_a_row = 0;
            *if second.is_some() { &mut census.pairs } else { &mut census.unpaired_games } += 1;
        }
        Self { players: results.names.len(), census, pairings }
    }

    /// The pairings that met, each with its first player's scores in quarters.
    pub fn pairings(&self) -> impl Iterator<Item = ([usize; 2], &[u8])> {
        self.pairings.iter().map(|(&players, pairing)| (players, &pairing.quarters[..]))
    }

    pub fn unmet(&self) -> Vec<[usize; 2]> {
        let all = (0..self.players).flat_map(|a| (a + 1..self.players).map(move |b| [a, b]));
        all.filter(|&players| self.count(players) == 0).collect()
    }

    pub fn count(&self, players: [usize; 2]) -> usize {
        self.pairings.get(&ordered(players)).map_or(0, |pairing| pairing.quarters.len())
    }

    /// How many pairs to play before the next look.
    pub fn next_batch(&self, players: [usize; 2]) -> u64 {
        (self.count(players) as u64 / SAMPLES_PER_FURTHER_PAIR).max(MIN_BATCH_PAIRS)
    }

    /// From the side of the first.
    pub fn scores(&self, players: [usize; 2]) -> Pentanomial {
        let scores =
            self.pairings.get(&ordered(players)).map(|it| Pentanomial::of(&it.quarters)).unwrap_or_default();
        if players == ordered(players) { scores } else { scores.reversed() }
    }

    /// The player who has met all of several others, none of whom have met each other.
    pub fn challenger(&self) -> Option<usize> {
        let plays_all = |player: &usize| self.pairings.keys().all(|players| players.contains(player));
        (0..self.players).find(plays_all).filter(|_| self.pairings.len() > 1)
    }

    pub fn is_exhausted(&self, players: [usize; 2]) -> bool {
        let pairing = self.pairings.get(&ordered(players));
        pairing.is_some_and(|pairing| pairing.replays_in_a_row >= REPLAYS_UNTIL_EXHAUSTED)
    }
}

/// The mean score less a half. It is rounded only once, so that equal scores compare as equal.
pub fn mean_payoff(quarters: &[u8]) -> f64 {
    let surplus: i64 = quarters.iter().map(|&score| i64::from(score) - 2).sum();
    surplus as f64 / (4 * quarters.len()) as f64
}

/// The sum of the squared distances of the scores from `score`.
pub fn squared_error(quarters: &[u8], score: f64) -> f64 {
    quarters.iter().map(|&sample| (f64::from(sample) / 4.0 - score).powi(2)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    type Fields = ([usize; 2], f64, Option<u64>, Option<u64>);

    fn samples(games: &[Fields]) -> Samples {
        let game = |&(players, score, pair, fingerprint)| GameResult { players, score, pair, fingerprint };
        Samples::of(&Results { names: vec![String::new(); 3], games: games.iter().map(game).collect() })
    }

    #[test]
    fn interleaved_pairs_are_joined_and_half_a_pair_waits() {
        let samples = samples(&[
            ([1, 0], 1.0, Some(7), None),
            ([0, 1], 1.0, Some(8), None),
            ([1, 0], 0.0, Some(8), None),
            ([0, 1], 0.5, Some(7), None),
            ([0, 2], 1.0, Some(9), None),
            ([2, 1], 1.0, None, None),
        ]);
        assert_eq!(samples.pairings().collect::<Vec<_>>(), [([0, 1], &[1, 4][..]), ([1, 2], &[0][..])]);
        let Census { pairs, unpaired_games, games_awaiting_their_pair, .. } = samples.census;
        assert_eq!((pairs, unpaired_games, games_awaiting_their_pair), (2, 1, 1));
        assert_eq!((samples.unmet(), samples.challenger()), (vec![[0, 2]], Some(1)));
        assert_eq!(samples.scores([1, 0]), Pentanomial([1, 0, 0, 1, 0]));
    }

    #[test]
    fn only_a_whole_replay_by_the_same_players_is_dropped() {
        let samples = samples(&[
            ([0, 1], 1.0, Some(1), Some(10)),
            ([1, 0], 0.5, Some(1), Some(11)),
            ([1, 0], 0.5, Some(2), Some(11)),
            ([0, 1], 1.0, Some(2), Some(10)),
            ([0, 1], 1.0, Some(3), Some(10)),
            ([1, 0], 1.0, Some(3), Some(12)),
            ([0, 2], 1.0, None, Some(10)),
            ([2, 0], 1.0, None, Some(10)),
            ([0, 2], 1.0, None, Some(10)),
        ]);
        assert_eq!((samples.count([0, 1]), samples.count([0, 2]), samples.census.replayed_games), (2, 2, 3));
    }
}
