//! `UCI_LimitStrength` and `Skill Level`: a weaker player looks less far, misjudges moves that are nearly as good as
//! each other, and now and then moves without thinking.

use std::ops::RangeInclusive;

use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Playable;
use crate::search::{Heuristics, Limits, Line, Pool, Report, Request, Supervisor};

pub const ELO_RANGE: RangeInclusive<u64> = 1320..=3190;
/// This `Skill Level` is full strength.
pub const FULL_SKILL: u64 = 20;
/// An evaluation of so many times the lead that wins three points in four leaves only the mate to be given.
const OVERWHELMING_LEADS: i32 = 6;
/// Even a beginner can give it, and with so many nodes so can the search.
const NODES_TO_FINISH: u64 = 2000;

/// How a player of one rating thinks. The ratings between two levels of a game's list are interpolated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    pub elo: u64,
    /// No iteration starts after so many nodes.
    pub nodes: f64,
    /// A judgement is typically off by this share of the lead that wins three points in four.
    pub noise: f64,
    /// The share of the moves that are left to the lowest level. Without lapses, the better of two levels wins far
    /// more often than their results against other players would suggest.
    pub lapses: f64,
}

impl Level {
    /// Levels in the right order, for a game whose steps have not been measured.
    pub const UNMEASURED: &[Self] = &[
        Self { elo: 1320, nodes: 32.0, noise: 0.4, lapses: 0.0 },
        Self { elo: 2255, nodes: 2900.0, noise: 0.1, lapses: 0.0 },
        Self { elo: 3190, nodes: 262_144.0, noise: 0.01, lapses: 0.0 },
    ];

    /// `levels` rise, and span [`ELO_RANGE`].
    fn among(levels: &[Self], elo: u64) -> Self {
        let above = levels.partition_point(|level| level.elo < elo).clamp(1, levels.len() - 1);
        let (low, high) = (levels[above - 1], levels[above]);
        let share = (elo - low.elo) as f64 / (high.elo - low.elo) as f64;
        let between = |low: f64, high: f64| low * (high / low).powf(share);
        let lapses = low.lapses + share * (high.lapses - low.lapses);
        Self { elo, nodes: between(low.nodes, high.nodes), noise: between(low.noise, high.noise), lapses }
    }

    /// The level at which a player of this rating makes one move.
    fn for_a_move(levels: &[Self], elo: u64, rng: &mut impl Rng) -> Self {
        let usual = Self::among(levels, elo);
        if rng.random_bool(usual.lapses) { levels[0] } else { usual }
    }

    /// Brings the line to be played to the front.
    fn choose<M>(self, lines: &mut [Line<M>], three_to_one_lead: i32, rng: &mut impl Rng) {
        let noise = self.noise * f64::from(three_to_one_lead);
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

/// The rating to play at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handicap(pub u64);

impl Handicap {
    /// Only the best few moves are ever played, so that none is absurd.
    const CANDIDATES: usize = 4;

    /// The rating that Stockfish 15.1 gives the same `Skill Level`.
    pub fn of_skill(level: u64) -> Option<Self> {
        (level < FULL_SKILL).then(|| Self((1346.6 + 143.4 * (level as f64).powf(0.806)).round() as u64))
    }

    /// The report's first line is the one to be played, which `seed` and the position decide.
    pub fn search<G: Playable>(
        self,
        pool: &mut Pool<G>,
        game: &G,
        request: Request<G::Move>,
        supervisor: &mut dyn Supervisor<G::Move>,
        seed: u64,
    ) -> Report<G::Move> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed ^ game.zobrist_key());
        let level = Level::for_a_move(G::LEVELS, self.0, &mut rng);
        let lead = G::Heuristics::TUNING.three_to_one_lead;
        let within = |nodes| Limits { soft_nodes: Some(nodes), solve: None, ..request.limits };
        // Moves that all win look alike through the noise, and would go round in circles until a rule draws.
        if G::Heuristics::TUNING.draw_rules.is_some() && pool.evaluate(game).0 >= OVERWHELMING_LEADS * lead {
            let limits = within(NODES_TO_FINISH.max(level.nodes as u64));
            return pool.search(game, &Request { limits, ..request }, supervisor);
        }
        let candidates = G::Heuristics::sensible_moves(game).len().clamp(1, Self::CANDIDATES);
        let request =
            Request { limits: within(level.nodes as u64), lines: request.lines.max(candidates), ..request };
        let mut report = pool.search(game, &request, supervisor);
        let candidates = candidates.min(report.lines.len());
        level.choose(&mut report.lines[..candidates], lead, &mut rng);
        report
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
            Level::among(Level::UNMEASURED, elo).choose(&mut lines, 400, &mut rng);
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
    fn a_lapse_is_a_move_at_the_lowest_level_and_comes_as_often_as_the_rating_says() {
        let [lowest, middle, _] = *Level::UNMEASURED else { panic!("there are three") };
        let (levels, mut rng) = ([lowest, Level { lapses: 0.25, ..middle }], ChaCha8Rng::seed_from_u64(0));
        let lapses = (0..1000).filter(|_| Level::for_a_move(&levels, middle.elo, &mut rng) == lowest).count();
        assert!((200..300).contains(&lapses), "{lapses}");
    }

    #[test]
    fn the_skill_levels_lie_within_the_ratings_and_the_last_is_no_handicap() {
        assert_eq!(
            [0, 10, 19, 20].map(Handicap::of_skill),
            [Some(1347), Some(2264), Some(2886), None].map(|it| it.map(Handicap))
        );
    }

    #[test]
    fn a_mate_that_is_seen_is_played() {
        assert_eq!(counts(1320, [Score::mate_in(3), Score::mate_in(5), Score(900)]), [1000, 0, 0]);
    }
}
