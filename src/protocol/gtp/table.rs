//! A game as GTP sees it: each move names its colour, and is a vertex or a pass.

use std::rc::Rc;

use super::syntax::Response;
use crate::engine::Command;
use crate::game::{Dialect, Notation, Outcome, Side};

/// A position of a game that GTP plays.
pub trait Position: Common {
    /// Its name in `set_game`.
    fn title(&self) -> &'static str;

    fn drawing(&self) -> String;

    /// The position after `side` has played `vertex`.
    fn after(&self, side: Side, vertex: &str) -> Response<Rc<dyn Position>>;

    /// What sets the engine up to move for `side`; `None` if that side can only pass.
    fn question(&self, side: Side) -> Response<Option<Command>>;

    /// The vertex of a move that the engine has named.
    fn vertex(&self, name: &str) -> Response;

    /// As GoGui draws them, the last row first.
    fn rows(&self) -> Vec<String>;

    /// The names of the points that are taken.
    fn occupied(&self) -> Vec<String>;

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

pub struct Table {
    pub position: Rc<dyn Position>,
    /// The position before each command that `undo` can take back.
    earlier: Vec<Rc<dyn Position>>,
}

impl Table {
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

    pub fn vertices(&self, names: &[String], separator: &str) -> Response {
        Ok(names.iter().map(|name| self.position.vertex(name)).collect::<Response<Vec<_>>>()?.join(separator))
    }

    /// Black's stones and White's.
    pub fn counts(&self) -> String {
        let rows = self.position.rows().concat();
        ['X', 'O'].map(|letter| rows.matches(letter).count().to_string()).join(" ")
    }
}
