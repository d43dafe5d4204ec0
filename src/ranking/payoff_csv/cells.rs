//! The payoffs in a table's cells, which are all numbers or all pairs of numbers.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};

use super::Row;
use super::numbers::{Style, is_number};
use crate::ranking::{Payoffs, constant_sum};

/// What cross tables put where a player would meet itself.
const DIAGONAL_FILLERS: &str = "-–—xX×*";
/// Those that may also stand within a number come last.
const PAIR_SEPARATORS: [&str; 5] = [";", "|", ", ", ",", "/"];

struct Cell<'a> {
    /// The row's and the column's.
    players: (usize, usize),
    text: &'a str,
}

/// The two payoffs of a cell such as `(3, 0)`.
fn halves(text: &str) -> Option<[&str; 2]> {
    let inner = text.trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
    let (own, other) = PAIR_SEPARATORS.iter().find_map(|separator| inner.split_once(separator))?;
    let halves = [own.trim(), other.trim()];
    // The 05 of 0,05 is no payoff of its own.
    let is_padded = matches!(halves[1].as_bytes(), [b'0', b'0'..=b'9', ..]);
    (halves.into_iter().all(is_number) && !is_padded).then_some(halves)
}

/// The payoffs, and what had to be assumed. `columns` has the column of each row's player.
pub fn payoffs(body: &[Row], columns: &[usize], delimiter: u8) -> Result<(Payoffs, Vec<String>)> {
    let mut grid = Grid { body, delimiter, cells: Vec::new(), open_diagonal: Vec::new() };
    for (row, column) in (0..body.len()).flat_map(|row| (0..body.len()).map(move |column| (row, column))) {
        let cell = Cell { players: (row, column), text: body[row].cell(columns[column]) };
        if row == column && cell.text.chars().all(|sign| DIAGONAL_FILLERS.contains(sign)) {
            grid.open_diagonal.push(row);
        } else {
            ensure!(!cell.text.is_empty(), "{}: the payoff is missing", grid.place(&cell));
            grid.cells.push(cell);
        }
    }
    let (mut payoffs, mut notes) = grid.read()?;
    if let Some(&first) = grid.open_diagonal.first() {
        let even = grid.constant_sum(&payoffs).map(|sum| sum / 2.0).with_context(|| {
            format!(
                "line {}: what {:?} earns against itself is missing, and cannot be inferred because opposite cells \
                 do not all have the same sum",
                body[first].line,
                body[first].cell(0)
            )
        })?;
        grid.open_diagonal.iter().for_each(|&player| payoffs[(player, player)] = even);
        notes.push(format!("Empty cells on the diagonal count as {even}, half the sum of opposite cells."));
    }
    Ok((payoffs, notes))
}

struct Grid<'a> {
    body: &'a [Row],
    delimiter: u8,
    /// Without those of the open diagonal.
    cells: Vec<Cell<'a>>,
    open_diagonal: Vec<usize>,
}

impl Grid<'_> {
    fn read(&self) -> Result<(Payoffs, Vec<String>)> {
        let texts: Vec<&str> = self.cells.iter().map(|cell| cell.text).collect();
        let is_surely_pair =
            |text: &str| halves(text).is_some() && (text.starts_with('(') || !is_number(text));
        let sure_pair = self.cells.iter().find(|cell| is_surely_pair(cell.text));
        let pairs: Option<Vec<_>> = texts.iter().map(|text| halves(text)).collect();
        let Some(pairs) = pairs else {
            if let Some(cell) = sure_pair {
                bail!(
                    "{}: {:?} looks like a pair of payoffs, but other cells do not; write a pair in every cell, \
                     or one number with a minus sign for a loss",
                    self.place(cell),
                    cell.text
                );
            }
            return Ok((self.matrix(&texts)?, Vec::new()));
        };
        if sure_pair.is_some() {
            let [own, other] =
                [0, 1].map(|side| self.matrix(&pairs.iter().map(|pair| pair[side]).collect::<Vec<_>>()));
            let (own, other) = (own?, other?.transpose());
            if let Some(cell) = self.cells.iter().find(|cell| own[cell.players] != other[cell.players]) {
                bail!(
                    "{}: the pair {:?} is not the reverse of the opposite cell's, so the game is not symmetric; \
                     only players who earn the same in either seat can be ranked",
                    self.place(cell),
                    cell.text
                );
            }
            return Ok((own, vec!["Each cell is a pair, whose first payoff is the row's.".into()]));
        }
        // Every cell, such as 3,3 or 1/4, is one number as well as a pair.
        let numbers = self.matrix(&texts)?;
        let [own, other] = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).collect::<BTreeSet<_>>());
        let are_mean_scores = self.constant_sum(&numbers) == Some(1.0);
        if own.len() <= 1 || are_mean_scores {
            return Ok((numbers, Vec::new()));
        }
        let (first, [a, b]) = (&self.cells[0], pairs[0]);
        let number = numbers[first.players];
        // In a textbook's game both sides have the same few payoffs, and decimal commas rarely go with commas between cells.
        ensure!(
            own != other && !(self.delimiter == b',' && first.text.contains(',')),
            "{}: {:?} may be the number {number} or a pair of payoffs; write the cells as {number:?} or as \"({a}, {b})\"",
            self.place(first),
            first.text
        );
        Ok((numbers, vec![format!("Each cell is one number, not a pair: {:?} is {number}.", first.text)]))
    }

    /// `texts` has a number for each cell.
    fn matrix(&self, texts: &[&str]) -> Result<Payoffs> {
        let (style, mut matrix) =
            (Style::of(texts, self.delimiter), Payoffs::zeros(self.body.len(), self.body.len()));
        for (cell, text) in self.cells.iter().zip(texts) {
            matrix[cell.players] = style.parse(text).with_context(|| self.place(cell))?;
        }
        Ok(matrix)
    }

    fn constant_sum(&self, payoffs: &Payoffs) -> Option<f64> {
        let meeting = |&Cell { players: (a, b), .. }: &Cell| [payoffs[(a, b)], payoffs[(b, a)]];
        constant_sum(&self.cells.iter().map(meeting).collect::<Vec<_>>())
    }

    fn place(&self, cell: &Cell) -> String {
        let [row, column] = [cell.players.0, cell.players.1].map(|player| &self.body[player]);
        format!("line {}, {:?} against {:?}", row.line, row.cell(0), column.cell(0))
    }
}
