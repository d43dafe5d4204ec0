//! Othello over GTP. A forced pass may be sent or left out.

use std::rc::Rc;

use super::syntax::Response;
use super::table::{Common, Position};
use crate::engine::Command;
use crate::game::{Dialect, Game, Notation, Side};
use crate::games::othello::{DISC, Othello, Square};

pub const SIZE: usize = 8;

/// The game with `side` to move, or `None` if that side can only pass.
fn turn_of(game: &Othello, side: Side) -> Response<Option<Othello>> {
    let mut game = game.clone();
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

fn square(word: &str) -> Response<Square> {
    Square::named(word).ok_or_else(|| format!("{word:?} is no square of the board"))
}

impl Position for Othello {
    fn title(&self) -> &'static str {
        "Othello"
    }

    fn drawing(&self) -> String {
        self.diagram(Dialect::Standard)
    }

    fn after(&self, side: Side, vertex: &str) -> Response<Rc<dyn Position>> {
        let mv = square(vertex)?;
        let mut game = match turn_of(self, side) {
            Ok(Some(game)) if game.is_legal(mv) => game,
            Ok(None) if mv == Square::PASS => self.clone(),
            _ => return Err(format!("{} cannot play {vertex}", Self::SIDES[side as usize])),
        };
        // A pass out of turn or after the end changes nothing, yet `undo` counts it.
        if game.is_legal(mv) && game.side_to_move() == side {
            game.play(mv);
            game.trim_history();
        }
        Ok(Rc::new(game))
    }

    fn question(&self, side: Side) -> Response<Option<Command>> {
        Ok(turn_of(self, side)?.as_ref().map(Command::set_position))
    }

    fn vertex(&self, name: &str) -> Response {
        square(name).map(|mv| if mv == Square::PASS { mv.name() } else { mv.short_name() })
    }

    fn rows(&self) -> Vec<String> {
        let squares: Vec<char> = self.squares_text(['X', 'O', '.']).chars().collect();
        squares.chunks(SIZE).rev().map(String::from_iter).collect()
    }

    fn occupied(&self) -> Vec<String> {
        let [black, white] = self.discs();
        (0..64)
            .filter(|square| (black | white) >> square & 1 == 1)
            .map(|square| Square::at(square).name())
            .collect()
    }

    fn margin(&self) -> Option<i32> {
        self.result().map(|score| score / DISC)
    }
}
