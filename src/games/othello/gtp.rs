//! Othello over GTP. A forced pass may be sent or left out.

use std::rc::Rc;

use anyhow::Result;

use crate::engine::{Command, Variant};
use crate::formats::{GameTree, Record, Recorded};
use crate::game::{Dialect, Game, Notation, Side};
use crate::games::othello::{DISC, Othello, Square};
use crate::protocol::gtp::{Board, Common, GtpRules, Moves, Position, Response};

const SIZE: usize = 8;

pub static RULES: GtpRules = GtpRules {
    titles: &["Othello", "Reversi"],
    fresh_board: |_| Board::new(Othello::default()),
    resized: |variant, size| ([size.width, size.height] == [SIZE; 2]).then_some(variant),
    read_sgf,
    read_move_list: |text, _| Othello::default().read_line(text.trim()).map(moves_of),
    counts_stones: true,
};

fn read_sgf(mut tree: GameTree, max_moves: usize, _variant: Variant) -> Result<Moves> {
    let last = [GameTree::ROOT].into_iter().chain(tree.main_moves()).nth(max_moves);
    last.inspect(|&last| tree.cut_after(last));
    super::records::read_ggf_or_sgf(&tree).map(moves_of)
}

fn moves_of(record: Record<Othello>) -> Moves {
    (Board::new(record.start.clone()), record.moves().map(|mv| (None, mv.name())).collect())
}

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

    fn margin(&self) -> Option<i32> {
        self.result().map(|score| score / DISC)
    }
}
