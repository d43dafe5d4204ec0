//! What each move of a game lost against the best one.

use std::num::NonZeroU16;

use serde::{Deserialize, Serialize};

use crate::engine::{DisplayedScore, Playable, Searcher};
use crate::formats::{Mark, Record, Recorded};
use crate::game::{Move, Score};
use crate::search::{Certainty, Depth, Heuristics, Limits, Order, Report, Request, Supervisor};

/// By [`Mark`], the least loss of expected points that earns it.
const MIN_POINTS_LOST: [f64; 3] = [0.05, 0.1, 0.15];
/// In a loss, a mate counts as this many hundredths and no score as more. It is all 64 discs of a board.
const MAX_HUNDREDTHS: i32 = 6400;
/// A better line is cut to this many plies, since its end is little searched.
const MAX_PLIES_SHOWN: usize = 8;

/// Scores and points are the mover's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub depth: Depth,
    /// Of `score`.
    #[serde(default)]
    pub certainty: Certainty,
    pub score: DisplayedScore,
    pub best_score: DisplayedScore,
    /// What the move can expect, from 0 for a loss to 1 for a win.
    pub points: f64,
    pub points_lost: f64,
    best_line: Vec<NonZeroU16>,
}

impl Verdict {
    /// In hundredths of a pawn or a disc.
    pub fn loss(&self) -> i32 {
        (hundredths(self.best_score) - hundredths(self.score)).max(0)
    }

    /// In pawns or discs.
    pub fn evaluation(&self) -> f64 {
        f64::from(hundredths(self.score)) / 100.0
    }

    pub fn mark(&self) -> Option<Mark> {
        let by_points =
            Mark::ALL.into_iter().rfind(|&mark| self.points_lost >= MIN_POINTS_LOST[mark as usize]);
        by_points.or(self.misses_win().then_some(Mark::Inaccuracy))
    }

    /// Whether the best move wins by force and this one is not known to.
    pub fn misses_win(&self) -> bool {
        let mates = |score| matches!(score, DisplayedScore::Mate(1..));
        let is_proven = self.certainty >= Certainty::Outcome && self.points + self.points_lost == 1.0;
        mates(self.best_score) && !mates(self.score) || is_proven && self.points_lost > 0.0
    }

    /// The score of the position after the move, in which a mate is a move nearer. `None` once it is given.
    pub fn score_after(&self) -> Option<DisplayedScore> {
        match self.score {
            DisplayedScore::Mate(1) => None,
            DisplayedScore::Mate(moves @ 2..) => Some(DisplayedScore::Mate(moves - 1)),
            score => Some(score),
        }
    }

    pub fn best_line<M: Move>(&self) -> Vec<M> {
        self.best_line.iter().copied().map(M::from_bits).collect()
    }
}

pub(super) fn hundredths(score: DisplayedScore) -> i32 {
    match score {
        DisplayedScore::Centipawns(hundredths) => hundredths.clamp(-MAX_HUNDREDTHS, MAX_HUNDREDTHS),
        DisplayedScore::Mate(1..) => MAX_HUNDREDTHS,
        DisplayedScore::Mate(_) => -MAX_HUNDREDTHS,
    }
}

/// A verdict for each move of a game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Review(pub Vec<Verdict>);

impl Review {
    /// Whether this can be the review of `record`, for a file that does not say.
    pub fn fits<G: Recorded>(&self, record: &Record<G>) -> bool {
        let mut game = record.start.clone();
        let mut is_about = |(verdict, mv): (&Verdict, G::Move)| {
            let (line, mut after) = (verdict.best_line::<G::Move>(), game.clone());
            let is_best =
                verdict.points_lost == 0.0 && matches!(verdict.score, DisplayedScore::Centipawns(_));
            game.replay(mv);
            (!is_best || line.first() == Some(&mv))
                && line.into_iter().all(|mv| after.is_legal(mv).then(|| after.play(mv)).is_some())
        };
        self.0.len() == record.turns.len() && self.0.iter().zip(record.moves()).all(&mut is_about)
    }
}

impl<G: Playable> Searcher<G> {
    /// Goes backwards, so that the table knows what each move led to. `progress` hears of each move.
    /// `None` if the supervisor has stopped it.
    pub fn review(
        &mut self,
        record: &Record<G>,
        limits: Limits,
        supervisor: &mut dyn Supervisor<G::Move>,
        mut progress: impl FnMut(),
    ) -> Option<Review> {
        self.clear();
        let mut judge =
            Judge { searcher: self, supervisor, limits: Limits { answers_early: true, ..limits } };
        let (mut game, mut verdicts) = (record.position(), Vec::new());
        let mut reply = Score::DRAW;
        for turn in record.turns.iter().rev() {
            game.undo();
            let (verdict, best) = match game.is_legal(turn.mv) {
                true => judge.regular(&game, turn.mv, reply),
                false => judge.irregular(&game, turn.mv),
            };
            if judge.supervisor.order() == Order::Stop {
                return None;
            }
            verdicts.push(verdict);
            reply = best;
            progress();
        }
        verdicts.reverse();
        Some(Review(verdicts))
    }
}

struct Judge<'a, G: Playable> {
    searcher: &'a mut Searcher<G>,
    supervisor: &'a mut dyn Supervisor<G::Move>,
    limits: Limits,
}

impl<G: Playable> Judge<'_, G> {
    fn search(&mut self, game: &G) -> Report<G::Move> {
        self.searcher.analyse(game, self.limits.into(), self.supervisor)
    }

    /// Both moves are searched to the same depth, since scores swing from one depth to the next.
    /// `reply` is the best score after `mv`, and the best score here is returned with the verdict.
    fn regular(&mut self, game: &G, mv: G::Move, reply: Score) -> (Verdict, Score) {
        let found = self.search(game);
        let is_found = found.lines[0].moves.first() == Some(&mv);
        let mut played = if is_found {
            found.clone()
        } else {
            let limits = Limits { depth: Some(found.depth.max(1)), answers_early: false, ..self.limits };
            self.searcher.analyse(game, Request { only_moves: vec![mv], ..limits.into() }, self.supervisor)
        };
        // Pruning may hide from this search a mate that the one before has proved.
        if reply.mate_distance().is_some() && played.lines[0].score.mate_distance().is_none() {
            played.lines[0].score = -reply.seen_from_root(1);
        }
        let best = if is_found || played.lines[0].score >= found.lines[0].score { &played } else { &found };
        (self.verdict(game, found.depth, &played, best), best.lines[0].score)
    }

    /// A null move stands for a move that is not known, and loses nothing. A foul loses the game.
    fn irregular(&mut self, game: &G, mv: G::Move) -> (Verdict, Score) {
        let mut after = game.clone();
        after.replay(mv);
        let mut played = self.search(&after);
        played.lines[0].moves.clear();
        if after.foul().is_some() {
            played.lines[0].score = -Score::mate_in(2);
            let best = self.search(game);
            return (self.verdict(game, best.depth, &played, &best), best.lines[0].score);
        }
        played.lines[0].score = -played.lines[0].score.seen_from_root(1);
        (self.verdict(game, played.depth, &played, &played), played.lines[0].score)
    }

    fn verdict(&self, game: &G, depth: Depth, played: &Report<G::Move>, best: &Report<G::Move>) -> Verdict {
        let [best_points, points] = match [best, played].map(proven_points) {
            [Some(best), Some(played)] => [best, played],
            [_, Some(1.0)] => [1.0; 2],
            [Some(0.0), _] => [0.0; 2],
            _ => [best, played].map(|report| expected_points::<G>(report.lines[0].score)),
        };
        Verdict {
            depth,
            certainty: played.certainty,
            score: self.searcher.show(game, played.lines[0].score),
            best_score: self.searcher.show(game, best.lines[0].score),
            points,
            points_lost: (best_points - points).max(0.0),
            best_line: best.lines[0].moves.iter().take(MAX_PLIES_SHOWN).map(|mv| mv.to_bits()).collect(),
        }
    }
}

fn expected_points<G: Playable>(score: Score) -> f64 {
    1.0 / (1.0 + 3_f64.powf(-f64::from(score.0) / f64::from(G::Heuristics::TUNING.three_to_one_lead)))
}

/// In a solved endgame two discs can be the whole game, and twenty can be nothing.
fn proven_points<M>(report: &Report<M>) -> Option<f64> {
    (report.certainty >= Certainty::Outcome).then(|| f64::from(report.lines[0].score.0.signum() + 1) / 2.0)
}
