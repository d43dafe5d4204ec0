//! Gomoku over GTP. As in Go, either side may play at any time, which is how clients set a position up.

use std::rc::Rc;

use super::syntax::{PASS, Response};
use super::table::{Common, Position};
use crate::engine::Command;
use crate::game::{Game, Side};
use crate::games::gomoku::{Content, Gomoku, Point};

fn with_mover(game: &Gomoku, side: Side) -> Gomoku {
    Gomoku::new(game.stones().clone(), side)
}

impl Position for Gomoku {
    fn title(&self) -> &'static str {
        "Gomoku"
    }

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

    fn occupied(&self) -> Vec<String> {
        self.size()
            .points()
            .filter(|&point| self.stones().at(point) != Content::Empty)
            .map(Point::name)
            .collect()
    }

    fn margin(&self) -> Option<i32> {
        self.result().map(i32::signum)
    }
}
