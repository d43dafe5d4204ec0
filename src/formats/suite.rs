//! Test positions with their answers.

use anyhow::{Context, Result, bail};

use super::{Items, Recorded, epd};
use crate::game::{Game, Score};
use crate::io::Text;

pub struct Problem<G: Game> {
    pub id: Option<String>,
    pub game: G,
    /// A search must satisfy all of them.
    pub answers: Vec<Answer<G::Move>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer<M> {
    OneOf(Vec<M>),
    NoneOf(Vec<M>),
    /// In at most so many moves; negative if the mover is mated.
    Mate(i32),
    /// A proven win of any length.
    Win,
    /// The exact final margin.
    Margin(Score),
}

impl<M: PartialEq> Answer<M> {
    pub fn is_met_by(&self, mv: Option<&M>, score: Score) -> bool {
        match *self {
            Self::OneOf(ref moves) => mv.is_some_and(|mv| moves.contains(mv)),
            Self::NoneOf(ref moves) => mv.is_some_and(|mv| !moves.contains(mv)),
            Self::Mate(moves) => score.mate_in_moves().is_some_and(|found| {
                found.signum() == moves.signum() && found.unsigned_abs() <= moves.unsigned_abs()
            }),
            Self::Win => score.is_win(),
            Self::Margin(margin) => score == margin,
        }
    }
}

impl<G: Recorded> Problem<G> {
    /// Operations that say nothing of the answer are passed over.
    pub fn with_operations(game: G, text: &str) -> Result<Self> {
        let mut problem = Self { id: None, game, answers: Vec::new() };
        for (opcode, operands) in epd::operations(text) {
            problem.take(opcode, operands).with_context(|| opcode.to_owned())?;
        }
        Ok(problem)
    }

    fn take(&mut self, opcode: &str, operands: &str) -> Result<()> {
        let mate = |moves: &str| moves.parse().map(Answer::Mate).context("expected a number of moves");
        let moves = || {
            // A sign of check or a mark may stand apart from its move.
            let is_move =
                |word: &&str| !matches!(word.trim_matches(['+', '#', '!', '?']), "" | "e.p." | "ep");
            let names = operands.split([' ', '\t', ',']).filter(is_move);
            match names.map(|name| self.game.read_move(name)).collect::<Result<Vec<_>, _>>()? {
                moves if moves.is_empty() => bail!("expected a move"),
                moves => Ok(moves),
            }
        };
        match opcode {
            "bm" if operands.starts_with('#') => self.answers.push(mate(&operands[1..])?),
            "bm" => self.answers.push(Answer::OneOf(moves()?)),
            "am" => self.answers.push(Answer::NoneOf(moves()?)),
            "dm" => self.answers.push(mate(operands)?),
            "win" => self.answers.push(Answer::Win),
            "id" => self.id = Some(epd::unquoted(operands)),
            _ => {}
        }
        Ok(())
    }
}

/// The positions of a suite, under the rules of `like` unless they say otherwise.
pub fn problems<G: Recorded>(like: &G, text: Text) -> Items<'_, Problem<G>> {
    let is_heading = |line: &String| line.split('\t').any(|name| name.trim() == "moves");
    let mut lines = epd::lines(text).peekable();
    let heading =
        lines.next_if(|(_, line)| line.as_ref().is_ok_and(is_heading)).and_then(|(_, line)| line.ok());
    let read = move |line: String| match &heading {
        Some(heading) => table_row(like, heading, &line),
        None => like.read_problem(&line),
    };
    Box::new(lines.map(move |(number, line)| (number, line.and_then(&read))))
}

/// A row of tab-separated puzzles. One that has a `kind` is a win for the mover.
fn table_row<G: Recorded>(like: &G, heading: &str, row: &str) -> Result<Problem<G>> {
    let cell = |wanted| {
        let mut cells = heading.split('\t').zip(row.split('\t'));
        cells.find(|(name, _)| name.trim() == wanted).map(|(_, cell)| cell.trim().trim_matches('"'))
    };
    let mut problem = like.read_problem(cell("moves").context("the row has no moves")?)?;
    problem.id = cell("id").map(str::to_owned).or(problem.id);
    problem.answers.extend(cell("kind").filter(|kind| !kind.is_empty()).map(|_| Answer::Win));
    Ok(problem)
}
