//! The game as GTP sees it: each move names its colour, and a forced pass may be sent or left out.

use super::syntax::Response;
use crate::game::{Game, Notation, Outcome, Side};
use crate::games::othello::{DISC, Othello, Square};

pub const TITLE: &str = "Othello";
pub const SIZE: u32 = 8;

#[derive(Default)]
pub struct Table {
    pub game: Othello,
    /// The game before each command that `undo` can take back.
    earlier: Vec<Othello>,
}

impl Table {
    /// The game with `side` to move, or `None` if that side can only pass.
    pub fn turn_of(&self, side: Side) -> Response<Option<Othello>> {
        let mut game = self.game.clone();
        if !game.has_square(side) {
            return Ok(None);
        } else if game.must_pass() {
            game.play(Square::PASS);
        }
        let mover = game.side_to_move();
        if mover == side {
            Ok(Some(game))
        } else {
            Err(format!("it is {}'s turn", Othello::SIDES[mover as usize]))
        }
    }

    pub fn play(&mut self, side: Side, mv: Square) -> Response<()> {
        let mut game = match self.turn_of(side) {
            Ok(Some(game)) if game.is_legal(mv) => game,
            Ok(None) if mv == Square::PASS => self.game.clone(),
            _ => return Err("illegal move".into()),
        };
        // A pass out of turn or after the end changes nothing, yet `undo` counts it.
        if game.is_legal(mv) && game.side_to_move() == side {
            game.play(mv);
            game.trim_history();
        }
        self.earlier.push(std::mem::replace(&mut self.game, game));
        Ok(())
    }

    pub fn undo(&mut self) -> Response<()> {
        self.game = self.earlier.pop().ok_or("cannot undo")?;
        Ok(())
    }

    /// `B+n`, `W+n` or `0`, once the game is over.
    pub fn score(&self) -> Option<String> {
        let Outcome::Margin(margin) = self.game.outcome()? else { return None };
        Some(match if self.game.side_to_move() == Side::First { margin.0 } else { -margin.0 } / DISC {
            0 => "0".into(),
            discs @ 1.. => format!("B+{discs}"),
            discs => format!("W+{}", -discs),
        })
    }

    pub fn legal_moves(&self) -> String {
        self.game.legal_moves().into_iter().map(vertex).collect::<Vec<_>>().join(" ")
    }

    pub fn occupied(&self) -> String {
        let [black, white] = self.game.discs();
        let squares = (0..64).filter(|square| (black | white) >> square & 1 == 1);
        squares.map(Square::at).map(vertex).collect::<Vec<_>>().join("\n")
    }

    /// As GoGui draws them, the last row first.
    pub fn rows(&self) -> String {
        let squares: Vec<char> = self.game.squares_text(['X', 'O', '.']).chars().collect();
        squares.chunks(SIZE as usize).rev().map(String::from_iter).collect::<Vec<_>>().join("\n")
    }
}

impl From<Othello> for Table {
    fn from(game: Othello) -> Self {
        Self { game, earlier: Vec::new() }
    }
}

pub fn vertex(mv: Square) -> String {
    if mv == Square::PASS { mv.name() } else { mv.short_name() }
}

pub fn square(word: &str) -> Response<Square> {
    Square::named(word).ok_or_else(|| format!("illegal move: {word:?} is no square of the board"))
}
