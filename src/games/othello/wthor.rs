//! The French Othello Federation's game files: 16 bytes of heading, and then 68 for each game.

use std::io::{self, Read};

use anyhow::{Context, Result, anyhow, ensure};

use super::{Othello, Square};
use crate::formats::{Items, Record, items};
use crate::io::Text;

const HEADING_BYTES: usize = 16;
const GAME_BYTES: usize = 68;

/// A file begins with the century of its making, and no text begins with such a control code.
pub fn is_wthor(head: &str) -> bool {
    head.starts_with(['\u{13}', '\u{14}', '\u{15}'])
}

pub fn read(mut file: Text) -> Items<'static, Record<Othello>> {
    let (mut heading, mut done) = (None, 0);
    items(move || {
        let (count, year) = match heading {
            Some(heading) => heading,
            None => *heading.insert(read_heading(&mut file).with_context(|| file.name().to_owned())?),
        };
        if done == count {
            return Ok(None);
        }
        let (mut game, number) = ([0; GAME_BYTES], done + 1);
        let record = match file.bytes().read_exact(&mut game) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                done = count;
                Err(anyhow!("the file ends after {} of its {count} games", number - 1))
            }
            read => {
                done = number;
                read.map(|()| read_game(&game, year))?
            }
        };
        Ok(Some((number, record)))
    })
}

/// The number of games, and their year.
fn read_heading(file: &mut Text) -> Result<(u64, u16)> {
    let mut heading = [0; HEADING_BYTES];
    file.bytes().read_exact(&mut heading).context("the WTHOR heading is cut short")?;
    let [_, _, _, _, count @ .., _, _, year_low, year_high, size, kind, _, _] = heading;
    ensure!(matches!(size, 0 | 8) && kind == 0, "only WTHOR files of games on 8x8 are supported");
    Ok((u32::from_le_bytes(count).into(), u16::from_le_bytes([year_low, year_high])))
}

/// Players and tournaments are numbers, whose names lie in other files.
fn read_game(game: &[u8; GAME_BYTES], year: u16) -> Result<Record<Othello>> {
    let number = |place: usize| u16::from_le_bytes([game[place], game[place + 1]]);
    let square = |&code: &u8| match (code / 10, code % 10) {
        (row @ 1..=8, column @ 1..=8) => Ok(Square::at(usize::from(8 * (row - 1) + column - 1))),
        _ => Err(anyhow!("{code} is no square")),
    };
    let (mut record, mut position) = (Record::new(Othello::default(), []), Othello::default());
    for code in game[8..].iter().take_while(|&&code| code != 0) {
        record.extend(&mut position, square(code)?)?;
    }
    record.tree.add_tags([
        ("PC", format!("tournament {}", number(0))),
        ("DT", year.to_string()),
        ("PB", format!("player {}", number(2))),
        ("PW", format!("player {}", number(4))),
        ("RE", format!("{:+}.000", 2 * i32::from(game[6]) - 64)),
    ]);
    Ok(record)
}
