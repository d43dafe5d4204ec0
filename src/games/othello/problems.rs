//! A position to solve, with the answers that an OBF line may carry.

use super::{Othello, Square};
use crate::formats::epd;
use crate::game::Notation;

pub struct Problem {
    pub game: Othello,
    /// Exact values in discs, of moves or of the position.
    answers: Vec<(Option<Square>, i32)>,
}

impl Problem {
    pub fn parse(line: &str) -> Result<Self, String> {
        let line = epd::without_comment(line);
        let game = Othello::parse_position(line).map_err(|error| error.to_string())?;
        let answers = line.split(';').skip(1).filter(|_| !line.starts_with('(')).filter_map(parse_answer);
        Ok(Self { game, answers: answers.collect::<Result<_, String>>()? })
    }

    pub fn best_score(&self) -> Option<i32> {
        self.answers.iter().map(|&(_, score)| score).max()
    }

    /// The moves that are given the best score.
    pub fn best_moves(&self) -> Vec<Square> {
        let best = self.answers.iter().filter(|&&(_, score)| Some(score) == self.best_score());
        best.filter_map(|&(mv, _)| mv).collect()
    }

    /// Whether this is the best score, and the move not one that is given a lower one, if the line has answers.
    pub fn is_solved_by(&self, mv: Option<Square>, score: i32) -> Option<bool> {
        self.best_score().map(|best| best == score && !self.refutes(mv, score))
    }

    /// Whether the move is given another score.
    pub fn refutes(&self, mv: Option<Square>, score: i32) -> bool {
        self.answers.iter().any(|&(listed, value)| listed.is_some() && listed == mv && value != score)
    }
}

/// Reads `MOVE:SCORE`, `MOVE SCORE` or `SCORE`. Other text without a colon is a remark.
fn parse_answer(text: &str) -> Option<Result<(Option<Square>, i32), String>> {
    let answer = match text.split([':', ' ', '\t']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
        [score] => score.parse().ok().map(|score| (None, score)),
        [mv, score] => Square::named(mv).map(Some).zip(score.parse().ok()),
        _ => None,
    };
    let fault = || Err(format!("{:?} is no answer of the form MOVE:SCORE", text.trim()));
    answer.map(Ok).or_else(|| text.contains(':').then(fault))
}
