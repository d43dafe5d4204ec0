//! The French Othello Federation's game files: 16 bytes of heading, and then 68 for each game.

use anyhow::{Context, Result, anyhow, ensure};

use super::{Items, Record, othello};
use crate::games::othello::{Othello, Square};

const HEADING_BYTES: usize = 16;
const GAME_BYTES: usize = 68;

/// A file begins with the century of its making, and no text begins with such a control code.
pub fn is_wthor(bytes: &[u8]) -> bool {
    matches!(bytes, [19..=21, ..])
}

pub fn read(bytes: &[u8]) -> Result<Items<Record<Othello>>> {
    let (heading, games) =
        bytes.split_first_chunk::<HEADING_BYTES>().context("the WTHOR heading is cut short")?;
    let &[_, _, _, _, ref count @ .., _, _, year_low, year_high, size, kind, _, _] = heading;
    let (count, year) = (u32::from_le_bytes(*count) as usize, u16::from_le_bytes([year_low, year_high]));
    ensure!(matches!(size, 0 | 8) && kind == 0, "only WTHOR files of games on 8x8 are supported");
    let (games, _) = games.as_chunks::<GAME_BYTES>();
    let mut records: Items<_> =
        (1..).zip(games.iter().take(count).map(|game| read_game(game, year))).collect();
    let missing =
        || (games.len() + 1, Err(anyhow!("the file ends after {} of its {count} games", games.len())));
    records.extend((games.len() < count).then(missing));
    Ok(records)
}

/// Players and tournaments are numbers, whose names lie in other files.
fn read_game(game: &[u8; GAME_BYTES], year: u16) -> Result<Record<Othello>> {
    let number = |place: usize| u16::from_le_bytes([game[place], game[place + 1]]);
    let square = |&code: &u8| match (code / 10, code % 10) {
        (row @ 1..=8, column @ 1..=8) => Ok(Square::at(usize::from(8 * (row - 1) + column - 1))),
        _ => Err(anyhow!("{code} is no square")),
    };
    let moves: Vec<Square> =
        game[8..].iter().take_while(|&&code| code != 0).map(square).collect::<Result<_>>()?;
    let mut record = othello::replay(Othello::default(), moves.into_iter())?;
    record.add_tags([
        ("PC", format!("tournament {}", number(0))),
        ("DT", year.to_string()),
        ("PB", format!("player {}", number(2))),
        ("PW", format!("player {}", number(4))),
        ("RE", format!("{:+}.000", 2 * i32::from(game[6]) - 64)),
    ]);
    Ok(record)
}
