//! `UCI_LimitStrength`: a weaker player looks less far, and misjudges moves that are nearly as good as each other.

use std::ops::RangeInclusive;

use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::search::{Heuristics, Limits, Line, Pool, Report, Request, Searchable, Supervisor};

pub const ELO_RANGE: RangeInclusive<u64> = 1320..=3190;
/// The nodes of a move at the lowest level and at the highest, as powers of two.
const NODE_POWERS: [f64; 2] = [5.0, 18.0];
/// At the lowest level, a judgement is typically off by this share of the lead that wins three points in four.
const GREATEST_NOISE: f64 = 0.4;

/// How strong to play, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Handicap(f64);

impl Handicap {
    /// Only the best few moves are ever played, so that none is absurd.
    const CANDIDATES: usize = 4;

    pub fn new(elo: u64) -> Self {
        let (least, most) = ELO_RANGE.into_inner();
        Self((elo - least) as f64 / (most - least) as f64)
    }

    /// The report's first line is the one to be played, which `seed` and the position decide.
    pub fn search<G: Searchable>(
        self,
        pool: &mut Pool<G>,
        game: &G,
        request: Request<G::Move>,
        supervisor: &mut dyn Supervisor<G::Move>,
        seed: u64,
    ) -> Report<G::Move> {
        let candidates = G::Heuristics::sensible_moves(game).len().clamp(1, Self::CANDIDATES);
        let request =
            Request { limits: self.limits(request.limits), lines: request.lines.max(candidates), ..request };
        let mut report = pool.search(game, &request, supervisor);
        let (candidates, mut rng) =
            (candidates.min(report.lines.len()), ChaCha8Rng::seed_from_u64(seed ^ game.zobrist_key()));
        self.choose(&mut report.lines[..candidates], G::Heuristics::TUNING.three_to_one_lead, &mut rng);
        report
    }

    fn limits(self, limits: Limits) -> Limits {
        let [least, most] = NODE_POWERS;
        let nodes = (least + self.0 * (most - least)).exp2() as u64;
        Limits { soft_nodes: Some(nodes), solve: None, ..limits }
    }

    /// Brings the line to be played to the front.
    fn choose<M>(self, lines: &mut [Line<M>], three_to_one_lead: i32, rng: &mut impl Rng) {
        let noise = GREATEST_NOISE * f64::from(three_to_one_lead) * (1.0 - self.0).powi(2);
        // With Gumbel noise, a move's chance falls by the same factor for each step by which it is worse.
        let mut judged = |line: &Line<M>| match line.score.is_decided() {
            true => f64::from(line.score.0),
            false => f64::from(line.score.0) - noise * (-rng.random_range(f64::EPSILON..1.0).ln()).ln(),
        };
        let judgements = lines.iter().map(&mut judged).enumerate();
        let chosen = judgements.reduce(|best, next| if next.1 > best.1 { next } else { best });
        lines[..=chosen.map_or(0, |(place, _)| place)].rotate_right(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Score;
    use crate::search::Bound;

    /// How often in a thousand tries each of three moves is played.
    fn counts(elo: u64, scores: [Score; 3]) -> [usize; 3] {
        let (mut rng, mut counts) = (ChaCha8Rng::seed_from_u64(0), [0; 3]);
        for _ in 0..1000 {
            let mut lines =
                [0, 1, 2].map(|mv| Line { score: scores[mv], bound: Bound::Exact, moves: vec![mv] });
            Handicap::new(elo).choose(&mut lines, 400, &mut rng);
            counts[lines[0].moves[0]] += 1;
        }
        counts
    }

    #[test]
    fn small_mistakes_are_common_and_large_ones_rare_and_both_fade_with_the_level() {
        let [weak, middling, strong] = [1320, 2200, 3190].map(|elo| counts(elo, [0, -50, -700].map(Score)));
        assert!(weak[1] > 350 && (1..20).contains(&weak[2]), "{weak:?}");
        assert!((100..weak[1]).contains(&middling[1]) && middling[2] == 0, "{middling:?}");
        assert_eq!(strong, [1000, 0, 0]);
    }

    #[test]
    fn a_mate_that_is_seen_is_played() {
        assert_eq!(counts(1320, [Score::mate_in(3), Score::mate_in(5), Score(900)]), [1000, 0, 0]);
    }
}
