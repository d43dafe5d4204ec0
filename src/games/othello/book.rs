//! Othello in books: the board's eight images, and the books of Edax and Egaroucid.

use std::io::BufRead;

use anyhow::{Context, Result, bail, ensure};

use super::{Board, Othello, Square};
use crate::engine::book::{Booked, Imported};
use crate::game::{Game, Side};

const EDAX: &[u8] = b"XADEKOOB";
const EGAROUCID: &[u8] = b"DICUORAGE";

impl Booked for Othello {
    const EMBEDDED_BOOK: &'static [u8] = include_bytes!("../../../weights/othello.book");

    fn symmetries(&self) -> usize {
        8
    }

    fn image(&self, mv: Square, symmetry: usize) -> Square {
        if mv == Square::PASS {
            mv
        } else {
            Square::at(image(1 << mv.index(), symmetry).trailing_zeros() as usize)
        }
    }

    fn book_key(&self, symmetry: usize) -> u64 {
        let Board { own, other } = self.board();
        xxhash_rust::xxh3::xxh3_64(
            [own, other].map(|discs| image(discs, symmetry).to_le_bytes()).as_flattened(),
        )
    }

    fn import_book(input: &mut dyn BufRead, add: &mut dyn FnMut(Imported<Self>)) -> Result<()> {
        let start = input.fill_buf()?;
        let (read_position, count): (Reader, _) = if start.starts_with(EDAX) {
            let header = take::<42>(input)?;
            ensure!(header[8] == 4, "the book is of Edax's version {}, not 4", header[8]);
            (edax_position, header.last_chunk().copied())
        } else if start.starts_with(EGAROUCID) {
            let header = take::<14>(input)?;
            ensure!(
                header[9] == 3,
                "the book is of Egaroucid's version {}; save it there as .egbk3",
                header[9]
            );
            (egaroucid_position, header.last_chunk().copied())
        } else {
            bail!("it is neither a book of Edax's nor an .egbk3 of Egaroucid's");
        };
        let (promised, mut read) = (count.map_or(0, u32::from_le_bytes), 0);
        while !input.fill_buf()?.is_empty() {
            read += 1;
            read_position(input).with_context(|| format!("position {read}"))?.map(&mut *add);
        }
        ensure!(read >= promised, "the file ends after {read} of its {promised} positions");
        Ok(())
    }
}

fn image(mut discs: u64, symmetry: usize) -> u64 {
    if symmetry & 1 != 0 {
        discs = discs.reverse_bits().swap_bytes();
    }
    if symmetry & 2 != 0 {
        discs = discs.swap_bytes();
    }
    if symmetry & 4 != 0 {
        // Swaps the two quarters off the diagonal, then those of each quarter, and so on.
        for (mask, distance) in [(0xf0f0_f0f0, 28), (0xcccc_0000_cccc, 14), (0xaa_00aa_00aa_00aa, 7)] {
            let differing = (discs ^ discs >> distance) & mask;
            discs ^= differing | differing << distance;
        }
    }
    discs
}

type Reader = fn(&mut dyn BufRead) -> Result<Option<Imported<Othello>>>;

fn take<const N: usize>(input: &mut dyn BufRead) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes).context("the file is cut short")
}

fn take_board(input: &mut dyn BufRead) -> Result<Board> {
    Ok(Board { own: u64::from_le_bytes(take(input)?), other: u64::from_le_bytes(take(input)?) })
}

fn edax_position(input: &mut dyn BufRead) -> Result<Option<Imported<Othello>>> {
    let (board, _game_counts) = (take_board(input)?, take::<16>(input)?);
    let [value_low, value_high, .., links, level] = take::<8>(input)?;
    // The links say no more than the positions that they lead to.
    (0..links).try_for_each(|_| take::<2>(input).map(drop))?;
    let [exit_value, exit] = take(input)?;
    imported(board, i16::from_le_bytes([value_low, value_high]), (exit, exit_value as i8), level)
}

/// Its bit 63 is a1, so it holds each board turned half round, which is the same position to a book.
fn egaroucid_position(input: &mut dyn BufRead) -> Result<Option<Imported<Othello>>> {
    let (board, [value, level, .., exit_value, exit, _]) = (take_board(input)?, take::<9>(input)?);
    imported(board, (value as i8).into(), (exit, exit_value as i8), level)
}

/// `None` for a position without a value or without a move.
fn imported(
    board: Board,
    discs: i16,
    (exit, exit_discs): (u8, i8),
    level: u8,
) -> Result<Option<Imported<Othello>>> {
    ensure!(board.own & board.other == 0, "two discs share a square, so the file is damaged");
    let (game, exit) = (Othello::new(board, Side::First), Square::at(exit.into()));
    let hundredths = |discs: i16| (-64..=64).contains(&discs).then(|| 100 * discs);
    let exit = Some(exit).filter(|&it| game.is_legal(it)).zip(hundredths(exit_discs.into()));
    let value = hundredths(discs).filter(|_| game.playable_squares() != 0);
    Ok(value.map(|value| Imported { game, value, exit, depth: level.into() }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_has_the_eight_images_of_a_square_board() {
        let images =
            (0..8).map(|symmetry| Othello::default().image(Square::named("c1").unwrap(), symmetry).name());
        assert_eq!(images.collect::<Vec<_>>(), ["c1", "f1", "c8", "f8", "a3", "a6", "h3", "h6"]);
    }
}
