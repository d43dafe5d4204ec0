//! Who plays whom, and in what order.

use crate::training::Shard;

/// One game to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fixture {
    /// The number of its opening, from 1.
    pub pair: u64,
    /// By side.
    pub players: [usize; 2],
}

impl Fixture {
    /// The two games of a pair.
    pub fn both(pair: u64, [one, other]: [usize; 2]) -> [Self; 2] {
        [[one, other], [other, one]].map(|players| Self { pair, players })
    }

    /// `place` is that of its pairing. The deal shifts each round, so that every shard sees every pairing.
    fn is_dealt_to(self, shard: Shard, place: u64) -> bool {
        shard.has(self.pair - 1 + place)
    }
}

/// Everyone against everyone, or the `challenger` alone against the others.
pub fn pairings(players: usize, challenger: Option<usize>) -> Vec<[usize; 2]> {
    let all = (0..players).flat_map(|one| (one + 1..players).map(move |other| [one, other]));
    all.filter(|pairing| challenger.is_none_or(|challenger| pairing.contains(&challenger))).collect()
}

/// Each pairing plays its first pair before any plays its second, so that an unfinished league is even.
/// A pair is never split between shards.
pub fn rounds(pairings: &[[usize; 2]], pairs: u64, shard: Shard) -> impl Iterator<Item = Fixture> + Send {
    let round = move |pair: u64| {
        pairings.iter().zip(0..).flat_map(move |(&players, place)| {
            Fixture::both(pair, players).into_iter().filter(move |game| game.is_dealt_to(shard, place))
        })
    };
    (1..=pairs).flat_map(round)
}

/// The length of [`rounds`].
pub fn games_in_rounds(pairings: u64, pairs: u64, shard: Shard) -> u64 {
    (0..pairings).map(|place| 2 * (shard.jobs_below(place + pairs) - shard.jobs_below(place))).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gauntlet_keeps_the_challenger_s_pairings() {
        assert_eq!(pairings(3, None), [[0, 1], [0, 2], [1, 2]]);
        assert_eq!(pairings(4, Some(1)), [[0, 1], [1, 2], [1, 3]]);
    }

    #[test]
    fn the_shards_make_up_the_schedule_and_keep_pairs_whole() {
        let pairings = pairings(4, None);
        let mut whole: Vec<_> = rounds(&pairings, 7, Shard::WHOLE).collect();
        let mut joined = Vec::new();
        for shard in ["1/3", "2/3", "3/3"] {
            let part: Vec<_> = rounds(&pairings, 7, shard.parse().unwrap()).collect();
            assert_eq!((part.len(), games_in_rounds(6, 7, shard.parse().unwrap())), (28, 28));
            assert!(part.chunks(2).all(|games| games == Fixture::both(games[0].pair, games[0].players)));
            joined.extend(part);
        }
        whole.sort();
        joined.sort();
        assert_eq!(joined, whole);
        assert!(["0/2", "3/2", "1", "1/0"].iter().all(|text| text.parse::<Shard>().is_err()));
    }
}
