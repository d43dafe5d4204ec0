//! Gomoku over GTP. As in Go, either side may play at any time, which is how clients set a position up.

use std::rc::Rc;

use super::syntax::{PASS, Response};
use super::table::{Common, Position, Table};
use crate::engine::Command;
use crate::game::{Game, Side};
use crate::games::gomoku::sgf::Sgf;
use crate::games::gomoku::{Content, Gomoku, Point};
use crate::games::properties::properties;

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
        let point = point.ok_or_else(|| format!("illegal move: {vertex:?} is no point of the board"))?;
        let mut game = with_mover(self, side);
        game.try_play(point).map_err(|cause| format!("illegal move: {cause}"))?;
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

/// An SGF record or a list of moves, after at most `most_moves`. What it leaves open is as in `like`.
pub fn load(text: &str, most_moves: usize, like: &Gomoku) -> Response<Table> {
    if !text.starts_with('(') {
        let (start, moves) = like.parse_line(text)?;
        let mut table = Table::new(start);
        moves
            .into_iter()
            .take(most_moves)
            .try_for_each(|it| table.play(table.position.mover(), &it.vertex()))?;
        return Ok(table);
    }
    let Sgf { empty_board, set_up, moves } = Sgf::from_properties(&properties(text)?, like)?;
    let (height, mut table) = (empty_board.size().height(), Table::new(empty_board));
    let set_up = set_up.into_iter().map(|(side, point)| (side, Some(point)));
    for (side, point) in set_up.chain(moves.into_iter().take(most_moves)) {
        // SGF counts rows from the top, and GTP from the bottom.
        let flipped = point.map(Point::coordinates).map(|(x, y)| Point::at(x, height - 1 - y));
        table.play(side, &flipped.map_or(PASS.into(), Point::vertex))?;
    }
    Ok(table)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_gives_the_same_position() {
        for text in ["(;FF[4]GM[4]SZ[9]RU[4];B[ai];W[ia]C[x];B[ee])", "renju 9x9 a1 i9 e5"] {
            let table = load(text, 2, &Gomoku::default()).unwrap();
            assert_eq!(table.vertices(&table.position.occupied(), " ").unwrap(), "A1 J9");
            assert!(table.position.drawing().starts_with("   A B C D E F G H J\n"));
            assert!(table.position.drawing().contains("Black (X) to move under the renju rule"));
        }
        for text in ["(;SZ[4])", "(;B[aa];W[aa])", "(;B[zz])", "what"] {
            assert!(load(text, usize::MAX, &Gomoku::default()).is_err(), "{text}");
        }
    }
}
