//! `loadsgf`, which also reads GGF and transcripts.

use super::syntax::Response;
use super::table::{SIZE, Table};
use crate::game::{Game, Side};
use crate::games::othello::{Board, Othello, Square};
use crate::games::properties::properties;

/// The game before move number `before`.
pub fn load(text: &str, before: usize) -> Response<Table> {
    let text = text.trim_start_matches('\u{feff}').trim();
    let most_moves = before.saturating_sub(1);
    let items = properties(text).unwrap_or_default();
    let is_sgf =
        |(key, value): &(&str, String)| matches!(*key, "FF" | "SZ" | "AB") || *key == "GM" && value == "2";
    if !items.iter().any(is_sgf) {
        let (start, moves) = Othello::parse_line(text)?;
        let mut table = Table::from(start);
        moves.into_iter().take(most_moves).try_for_each(|mv| table.play(table.game.side_to_move(), mv))?;
        return Ok(table);
    }
    // Quarry counts rows from the top and GoGui from the bottom, and the moves are legal in only one reading.
    replay(&items, most_moves, false).or_else(|cause| replay(&items, most_moves, true).map_err(|_| cause))
}

fn replay(items: &[(&str, String)], most_moves: usize, is_flipped: bool) -> Response<Table> {
    let values = |wanted: &'static str| {
        items.iter().filter(move |(key, _)| *key == wanted).map(|(_, value)| value.trim())
    };
    if values("SZ").any(|size| size != SIZE.to_string()) {
        return Err("unacceptable size".into());
    }
    let point = |value: &str| match *value.as_bytes() {
        [file @ b'a'..=b'h', row @ b'a'..=b'h'] => {
            let row = if is_flipped { b'h' - row } else { row - b'a' };
            Ok(Square::at(usize::from(8 * row + file - b'a')))
        }
        [] | [b't', b't'] => Ok(Square::PASS),
        _ => Square::named(value).ok_or_else(|| format!("{value:?} is no square")),
    };
    let discs = |key| -> Response<u64> {
        values(key).try_fold(0, |discs, value| Ok(discs | 1_u64.unbounded_shl(point(value)?.index() as u32)))
    };
    let board = Board { own: discs("AB")?, other: discs("AW")? };
    let mut table = Table::from(match values("PL").next() {
        _ if board.own & board.other != 0 => return Err("a square has discs of both colours".into()),
        _ if board == Board::default() => Othello::default(),
        Some("W" | "w") => Othello::new(board.swapped(), Side::Second),
        _ => Othello::new(board, Side::First),
    });
    for (key, value) in items.iter().filter(|(key, _)| matches!(*key, "B" | "W")).take(most_moves) {
        table.play(if *key == "B" { Side::First } else { Side::Second }, point(value.trim())?)?;
    }
    Ok(table)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Notation;

    #[test]
    fn every_form_gives_the_same_position() {
        let expected = Othello::parse_position("f5d6").unwrap().board();
        for text in [
            "(;GM[2]FF[4]SZ[8]AB[ed][de]AW[dd][ee]PL[B];B[fe]C[a \\] b];W[df](;B[cc])(;B[cd]))",
            "(;FF[4]SZ[8];B[fd];W[dc];B[cf])",
            "(;GM[Othello]B[F5//1]W[D6]B[C3];)",
            "\u{feff}F5 D6 C3\r\n",
        ] {
            assert_eq!(load(text, 3).unwrap().game.board(), expected, "{text}");
        }
        for text in ["(;SZ[10])", "(;SZ[8];B[aa])", "(;SZ[8];B[fe", "what"] {
            assert!(load(text, usize::MAX).is_err(), "{text}");
        }
    }
}
