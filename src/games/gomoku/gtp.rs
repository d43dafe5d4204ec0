//! Gomoku over GTP. As in Go, either side may play at any time, which is how clients set a position up.

use std::rc::Rc;

use anyhow::Result;

use crate::engine::{Command, Variant};
use crate::formats::{GameTree, Recorded};
use crate::game::{Game, Side};
use crate::games::gomoku::{Gomoku, Point, Size};
use crate::protocol::gtp::{Board, Common, GtpRules, Moves, PASS, Position, Response};

pub static RULES: GtpRules = GtpRules {
    titles: &["Gomoku"],
    fresh_board: |variant| Board::new(variant.start::<Gomoku>()),
    resized: |variant, size| {
        Size::new(size.width, size.height).ok().map(|_| Variant { size: Some(size), ..variant })
    },
    read_sgf,
    read_move_list: |text, variant| {
        let record = variant.start::<Gomoku>().read_line(text)?;
        Ok((Board::new(record.start.clone()), record.moves().map(|point| (None, vertex(point))).collect()))
    },
    counts_stones: false,
};

/// Either side may play at any time, so this need not be a record of a game.
fn read_sgf(tree: GameTree, max_moves: usize, variant: Variant) -> Result<Moves> {
    let start = super::sgf::start_of(&tree, &variant.start())?;
    let read = |node| Ok((tree[node].side, vertex(Point::of_sgf(&tree[node].mv, start.size())?)));
    Ok((Board::new(start.clone()), tree.main_moves().take(max_moves).map(read).collect::<Result<_>>()?))
}

fn vertex(point: Point) -> String {
    if point == Point::NOWHERE { PASS.into() } else { point.vertex() }
}

fn with_mover(game: &Gomoku, side: Side) -> Gomoku {
    Gomoku::new(game.stones().clone(), side)
}

impl Position for Gomoku {
    fn drawing(&self) -> String {
        self.diagram_under(('A'..).filter(|&letter| letter != 'I'))
    }

    fn after(&self, side: Side, vertex: &str) -> Response<Rc<dyn Position>> {
        if vertex.eq_ignore_ascii_case(PASS) {
            return Ok(Rc::new(with_mover(self, !side)));
        }
        let point = Point::of_vertex(vertex, self.size());
        let point = point.ok_or_else(|| format!("{vertex:?} is no point of the board"))?;
        let mut game = with_mover(self, side);
        game.try_play(point)?;
        Ok(Rc::new(game))
    }

    fn question(&self, side: Side) -> Response<Option<Command>> {
        let game = with_mover(self, side);
        Ok(game.outcome().is_none().then(|| Command::set_position(&game)))
    }

    fn vertex(&self, name: &str) -> Response {
        Point::named(name, self.size()).map(Point::vertex).ok_or_else(|| format!("{name:?} is no point"))
    }

    fn rows(&self) -> Vec<String> {
        self.rows_text()
    }

    fn margin(&self) -> Option<i32> {
        self.result().map(i32::signum)
    }
}
