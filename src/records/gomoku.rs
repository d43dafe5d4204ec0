//! Gomoku for players: SGF, Piskvork's files and lists of moves.

use anyhow::{Result, anyhow, bail, ensure};

use super::{
    Items, Record, Recorded, Turn, games_by_line, games_in_parentheses, has_parenthesised_game, psq,
};
use crate::game::{Game, Side};
use crate::games::gomoku::sgf::Sgf;
use crate::games::gomoku::{Content, Gomoku, Point};
use crate::games::properties::{escaped, properties};

/// SGF's properties that describe a game rather than a position.
const GAME_INFO: [&str; 15] =
    ["AN", "BR", "BT", "CP", "DT", "EV", "GC", "GN", "PB", "PC", "PW", "RE", "RO", "WR", "WT"];
/// By [`super::Mark`].
const MARKS: [&str; 3] = ["DO[]", "BM[1]", "BM[2]"];

impl Recorded for Gomoku {
    const EXTENSION: &'static str = "sgf";

    fn read_line(&self, text: &str) -> Result<Record<Self>> {
        let (start, moves) = self.parse_line(text).map_err(|cause| anyhow!(cause))?;
        checked(start, moves)
    }

    /// A puzzle lists its stones in any order, so they may fall on forbidden points.
    fn read_position(&self, text: &str) -> Result<Self> {
        Ok(crate::game::Notation::parse_alike(self, text)?)
    }

    fn holds_games(text: &str) -> bool {
        psq::is_psq(text) || has_parenthesised_game(text)
    }

    fn read_games(&self, text: &str) -> Result<Items<Record<Self>>> {
        Ok(if psq::is_psq(text) {
            psq::read(text, self)
        } else if has_parenthesised_game(text) {
            games_in_parentheses(text, |game| read_sgf(game, self))
        } else {
            games_by_line(self, text)
        })
    }

    fn result_tag(&self, score: f64) -> Option<(&'static str, String)> {
        let how = if self.outcome().is_some() { "1" } else { "R" };
        Some(("RE", [format!("W+{how}"), "0".into(), format!("B+{how}")][(2.0 * score) as usize].clone()))
    }

    fn write(record: &Record<Self>) -> String {
        let (mut text, mut side) = (root_node(record), record.start.side_to_move());
        for Turn { mv, mark, comment, better, .. } in &record.turns {
            let mark = mark.map_or("", |mark| MARKS[mark as usize]);
            text += &format!("\n;{}[{}]{mark}", letter(side), mv.sgf());
            text.extend(better.first().map(|point| format!("TR[{}]", point.sgf())));
            text.extend((!comment.is_empty()).then(|| format!("C[{}]", escaped(comment))));
            side = !side;
        }
        text + ")\n"
    }
}

/// Fails on an illegal move. A renju game may end with the forbidden move that lost it, which is left out.
pub(super) fn checked(start: Gomoku, mut moves: Vec<Point>) -> Result<Record<Gomoku>> {
    let mut game = start.clone();
    for (number, &point) in (1..).zip(&moves) {
        if number == moves.len() && game.forbidden_points().any(|forbidden| forbidden == point) {
            moves.pop();
            break;
        }
        game.try_play(point).map_err(|cause| anyhow!("move {number}, {}: {cause}", point.name()))?;
    }
    Ok(Record::new(start, moves))
}

fn read_sgf(text: &str, like: &Gomoku) -> Result<Record<Gomoku>> {
    let items = properties(text).map_err(|cause| anyhow!(cause))?;
    let Sgf { empty_board, set_up, moves } =
        Sgf::from_properties(&items, like).map_err(|cause| anyhow!(cause))?;
    let mut stones = empty_board.stones().clone();
    for (side, point) in set_up {
        ensure!(stones.is_empty(point), "{} is set up twice", point.name());
        stones.set(point, Content::Stone(side));
    }
    let white_begins = items.iter().any(|(key, value)| *key == "PL" && value.trim() == "W");
    let first =
        moves.first().map_or(if white_begins { Side::Second } else { Side::First }, |&(side, _)| side);
    let in_turn = |(ply, (side, point)): (usize, (Side, Option<Point>))| match point {
        Some(point) if (side == first) == ply.is_multiple_of(2) => Ok(point),
        _ => bail!("move {} is a pass or out of turn", ply + 1),
    };
    let moves = moves.into_iter().enumerate().map(in_turn).collect::<Result<_>>()?;
    let mut record = checked(Gomoku::new(stones, first), moves)?;
    record.add_tags(items.into_iter().filter(|(key, _)| GAME_INFO.contains(key)));
    Ok(record)
}

fn letter(side: Side) -> char {
    ['B', 'W'][side as usize]
}

fn root_node(Record { start, tags, .. }: &Record<Gomoku>) -> String {
    let (width, height) = (start.size().width(), start.size().height());
    let size = if width == height { width.to_string() } else { format!("{width}:{height}") };
    let mut text = format!("(;FF[4]GM[4]CA[UTF-8]AP[Sigmacut]SZ[{size}]RU[{}]", start.rule().name());
    text.extend(tags.iter().map(|(key, value)| format!("{key}[{}]", escaped(value))));
    for side in [Side::First, Side::Second] {
        let stones = start.size().points().filter(|&point| start.stones().at(point) == Content::Stone(side));
        let values: String = stones.map(|point| format!("[{}]", point.sgf())).collect();
        text.extend((!values.is_empty()).then(|| format!("A{}{values}", letter(side))));
    }
    text + if start.side_to_move() == Side::Second { "PL[W]" } else { "" }
}
