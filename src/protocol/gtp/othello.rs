//! Othello over GTP. A forced pass may be sent or left out.

use std::rc::Rc;

use super::syntax::Response;
use super::table::{Common, Position, Table};
use crate::engine::Command;
use crate::game::{Dialect, Game, Notation, Side};
use crate::games::othello::{DISC, Othello, Square, sgf};
use crate::games::properties::properties;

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
    Square::named(word).ok_or_else(|| format!("illegal move: {word:?} is no square of the board"))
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
            _ => return Err("illegal move".into()),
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

/// An SGF or GGF record or a transcript, after at most `most_moves`.
pub fn load(text: &str, most_moves: usize) -> Response<Table> {
    let items = properties(text).unwrap_or_default();
    if !sgf::is_sgf(&items) {
        let (start, moves) = Othello::parse_line(text)?;
        let mut table = Table::new(start);
        moves
            .into_iter()
            .take(most_moves)
            .try_for_each(|mv| table.play(table.position.mover(), &mv.name()))?;
        return Ok(table);
    }
    let (start, moves) = sgf::main_line(&items, most_moves)?;
    let mut table = Table::new(start);
    moves.into_iter().try_for_each(|(side, mv)| table.play(side, &mv.name()))?;
    Ok(table)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_gives_the_same_position() {
        let expected = Othello::parse_position("f5d6").unwrap().rows();
        for text in [
            "(;GM[2]FF[4]SZ[8]AB[ed][de]AW[dd][ee]PL[B];B[fe]C[a \\] b];W[df](;B[cc])(;B[cd]))",
            "(;FF[4]SZ[8];B[fd];W[dc];B[cf])",
            "(;GM[Othello]B[F5//1]W[D6]B[C3];)",
            "F5 D6 C3",
        ] {
            assert_eq!(load(text, 2).unwrap().position.rows(), expected, "{text}");
        }
        for text in ["(;SZ[10])", "(;SZ[8];B[aa])", "(;SZ[8];B[fe", "what"] {
            assert!(load(text, usize::MAX).is_err(), "{text}");
        }
    }
}
