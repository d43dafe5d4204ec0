//! Reading Othello from SGF.

use super::{Board, Othello, Square};
use crate::game::{Game, Side};

/// Whether these items are SGF's rather than GGF's.
pub fn is_sgf(items: &[(&str, String)]) -> bool {
    items.iter().any(|(key, value)| matches!(*key, "FF" | "SZ" | "AB") || *key == "GM" && value == "2")
}

/// The start and at most `most_moves` legal moves, each with the side that the record gives it.
pub fn main_line(
    items: &[(&str, String)],
    most_moves: usize,
) -> Result<(Othello, Vec<(Side, Square)>), String> {
    // Quarry counts rows from the top and GoGui from the bottom, and the moves are legal in only one reading.
    replay(items, most_moves, false).or_else(|cause| replay(items, most_moves, true).map_err(|_| cause))
}

fn replay(
    items: &[(&str, String)],
    most_moves: usize,
    is_flipped: bool,
) -> Result<(Othello, Vec<(Side, Square)>), String> {
    let values = |wanted: &'static str| {
        items.iter().filter(move |(key, _)| *key == wanted).map(|(_, value)| value.trim())
    };
    if values("SZ").any(|size| size != "8") {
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
    let discs = |key| -> Result<u64, String> {
        values(key).try_fold(0, |discs, value| Ok(discs | 1_u64.unbounded_shl(point(value)?.index() as u32)))
    };
    let board = Board { own: discs("AB")?, other: discs("AW")? };
    let start = match values("PL").next() {
        _ if board.own & board.other != 0 => return Err("a square has discs of both colours".into()),
        _ if board == Board::default() => Othello::default(),
        Some("W" | "w") => Othello::new(board.swapped(), Side::Second),
        _ => Othello::new(board, Side::First),
    };
    let (mut game, mut moves) = (start.clone(), Vec::new());
    for (key, value) in items.iter().filter(|(key, _)| matches!(*key, "B" | "W")).take(most_moves) {
        let (side, mv) = (if *key == "B" { Side::First } else { Side::Second }, point(value.trim())?);
        let played = game.play_recorded(mv).map_err(|error| error.to_string())?;
        if !played.is_empty() && game.side_to_move() == side {
            return Err(format!("{} is played out of turn", mv.name()));
        }
        moves.push((side, mv));
    }
    Ok((start, moves))
}
