//! A game as GTP sees it: each move names its colour, and is a vertex or a pass.

use std::rc::Rc;

use super::syntax::Response;
use crate::engine::{BoardSize, Command, Variant};
use crate::formats::GameTree;
use crate::game::{Dialect, Notation, Outcome, Side};

/// A start, and vertices to play from it, each for the mover unless it names a side.
pub type Moves = (Board, Vec<(Option<Side>, String)>);

/// What GTP needs of a game beside its positions.
pub struct GtpRules {
    /// Its names in `set_game`, the usual one first.
    pub titles: &'static [&'static str],
    pub fresh_board: fn(Variant) -> Board,
    /// `None` if the game has no such board.
    pub resized: fn(Variant, BoardSize) -> Option<Variant>,
    /// Reads no more than so many moves.
    pub read_sgf: fn(GameTree, usize, Variant) -> anyhow::Result<Moves>,
    pub read_move_list: fn(&str, Variant) -> anyhow::Result<Moves>,
    /// Whether GoGui is to show each side's stones as its captures.
    pub counts_stones: bool,
}

/// A position of a game that GTP plays.
pub trait Position: Common {
    fn drawing(&self) -> String;

    /// The position after `side` has played `vertex`.
    fn after(&self, side: Side, vertex: &str) -> Response<Rc<dyn Position>>;

    /// What sets the engine up to move for `side`; `None` if that side can only pass.
    fn question(&self, side: Side) -> Response<Option<Command>>;

    /// The vertex of a move that the engine has named.
    fn vertex(&self, name: &str) -> Response;

    /// As GoGui draws them, the last row first.
    fn rows(&self) -> Vec<String>;

    /// The first side's margin as the result shows it, once the game is over.
    fn margin(&self) -> Option<i32>;
}

/// What every game's notation gives.
pub trait Common {
    fn mover(&self) -> Side;

    fn move_names(&self) -> Vec<String>;

    /// The first side's final score.
    fn result(&self) -> Option<i32>;
}

impl<G: Notation> Common for G {
    fn mover(&self) -> Side {
        self.side_to_move()
    }

    fn move_names(&self) -> Vec<String> {
        self.legal_moves().into_iter().map(|mv| self.move_text(mv, Dialect::Standard)).collect()
    }

    fn result(&self) -> Option<i32> {
        let for_mover = self.outcome().map(|outcome: Outcome| outcome.score(0).0)?;
        Some(if self.side_to_move() == Side::First { for_mover } else { -for_mover })
    }
}

pub struct Board {
    pub position: Rc<dyn Position>,
    /// The position before each command that `undo` can take back.
    earlier: Vec<Rc<dyn Position>>,
}

impl Board {
    pub fn new(position: impl Position + 'static) -> Self {
        Self { position: Rc::new(position), earlier: Vec::new() }
    }

    pub fn play(&mut self, side: Side, vertex: &str) -> Response<()> {
        let next = self.position.after(side, vertex)?;
        self.earlier.push(std::mem::replace(&mut self.position, next));
        Ok(())
    }

    pub fn undo(&mut self) -> Response<()> {
        self.position = self.earlier.pop().ok_or("cannot undo")?;
        Ok(())
    }

    /// `B+n`, `W+n` or `0`, once the game is over.
    pub fn score(&self) -> Option<String> {
        Some(match self.position.margin()? {
            0 => "0".into(),
            margin @ 1.. => format!("B+{margin}"),
            margin => format!("W+{}", -margin),
        })
    }

    pub fn legal_moves(&self) -> Response<Vec<String>> {
        self.position.move_names().iter().map(|name| self.position.vertex(name)).collect()
    }

    /// The vertices that are taken, row by row.
    pub fn occupied(&self) -> Vec<String> {
        let taken = |(row, number): (&String, usize)| {
            let points =
                row.chars().zip(('A'..).filter(|&letter| letter != 'I')).filter(|&(stone, _)| stone != '.');
            points.map(|(_, letter)| format!("{letter}{number}")).collect::<Vec<_>>()
        };
        self.position.rows().iter().rev().zip(1..).flat_map(taken).collect()
    }

    pub fn size(&self) -> BoardSize {
        let rows = self.position.rows();
        BoardSize { width: rows[0].len(), height: rows.len() }
    }

    /// Black's stones and White's.
    pub fn counts(&self) -> String {
        let rows = self.position.rows().concat();
        ['X', 'O'].map(|letter| rows.matches(letter).count().to_string()).join(" ")
    }
}
