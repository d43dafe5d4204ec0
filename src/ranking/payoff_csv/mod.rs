//! A payoff table: names in the first row and column, and in each cell what its row earns against its column.

mod cells;
mod numbers;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use self::numbers::is_number;
use super::Imported;
use crate::ranking::{PayoffTable, check_player_count};

/// Each is tried, since CSV sniffers take decimal commas for delimiters. Of two that fit alike the later wins.
const DELIMITERS: [u8; 4] = *b",|;\t";
/// Enough to tell the delimiters apart, and few enough to be quick on a huge file.
const JUDGED_ROWS: usize = 10;

struct Row {
    line: u64,
    /// Trimmed, and without empty ones at the end. Never empty.
    cells: Vec<String>,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn indent(&self) -> usize {
        self.cells.iter().take_while(|cell| cell.is_empty()).count()
    }

    /// The column with this name: in the same letter case if there is one, or else in another.
    fn column_named(&self, name: &str, first: usize) -> Option<usize> {
        let columns = || first..self.cells.len();
        let in_any_case =
            || columns().find(|&column| self.cells[column].to_lowercase() == name.to_lowercase());
        columns().find(|&column| self.cells[column] == name).or_else(in_any_case)
    }

    fn has(&self, name: &str) -> bool {
        self.column_named(name, 0).is_some()
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// `text` has LF line endings.
pub fn parse(text: &str) -> Result<Imported<PayoffTable>> {
    let tables =
        DELIMITERS.into_iter().filter_map(|delimiter| Some((delimiter, table(rows(text, delimiter).ok()?)?)));
    let named_rows = |header: &Row, body: &[Row]| {
        body.iter().take(JUDGED_ROWS).filter(|row| header.has(row.cell(0))).count()
    };
    let (delimiter, (header, body)) = tables
        .max_by_key(|(_, (header, body))| (named_rows(header, body), header.cells.len()))
        .context("line 1: neither PGN tags nor a table of numbers split by commas, semicolons or tabs")?;
    let (payoffs, notes) = cells::payoffs(&body, &columns_of_rows(&header, &body)?, delimiter)?;
    let names = body.iter().map(|row| row.cell(0).to_owned()).collect();
    Ok(Imported { content: PayoffTable { names, payoffs }, notes })
}

/// The rows that are not empty.
fn rows(text: &str, delimiter: u8) -> Result<Vec<Row>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    let mut rows = Vec::new();
    for record in builder.from_reader(text.as_bytes()).records() {
        let record = record?;
        let position = record.position().expect("a record that was read has a position");
        let skipped = text.as_bytes()[position.byte() as usize..].iter().take_while(|&&byte| byte == b'\n');
        let mut cells: Vec<String> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        if !cells.is_empty() {
            rows.push(Row { line: position.line() + skipped.count() as u64, cells });
        }
    }
    Ok(rows)
}

/// The header and the rows under it, without titles, footnotes or a margin.
fn table(mut rows: Vec<Row>) -> Option<(Row, Vec<Row>)> {
    let names_next_row = |[row, next]: &[Row; 2]| row.has(next.cell(next.indent())) && next.filled() > 1;
    let is_as_wide = |[row, next]: &[Row; 2]| row.cells.len() + 1 >= next.cells.len();
    let widest = rows.iter().map(Row::filled).max().unwrap_or(0);
    let top = (rows.array_windows().position(|two| names_next_row(two) && is_as_wide(two)))
        .or_else(|| rows.array_windows().position(names_next_row))
        .or_else(|| rows.iter().position(|row| row.filled() + 1 >= widest && row.cells.len() > 1))?;
    let mut body = rows.split_off(top);
    let mut header = body.remove(0);
    while body.pop_if(|row| row.filled() == 1 && !header.has(&row.cells[row.indent()])).is_some() {}
    let margin = body.iter().chain([&header]).map(Row::indent).min().unwrap_or(0);
    body.iter_mut().chain([&mut header]).for_each(|row| drop(row.cells.drain(..margin)));
    // R leaves the corner cell out.
    if header.cells.len() == body.len() && body.iter().all(|row| header.has(&row.cells[0])) {
        header.cells.insert(0, String::new());
    }
    let has_figures =
        |row: &Row| row.cells[1..].iter().any(|cell| cell.contains(|sign: char| sign.is_ascii_digit()));
    body.iter().any(has_figures).then_some((header, body))
}

/// For each row, the column of the same name.
fn columns_of_rows(header: &Row, body: &[Row]) -> Result<Vec<usize>> {
    let top = header.line;
    ensure!(
        !header.cells.iter().all(|cell| is_number(cell)),
        "line {top}: only numbers, even in the corner; the first row and the first column must hold the names"
    );
    let count = header.cells.len() - 1;
    check_player_count(count)?;
    for (column, name) in header.cells.iter().enumerate().skip(1) {
        ensure!(!name.is_empty(), "line {top}: column {} has no name", column + 1);
        ensure!(header.column_named(name, 1) == Some(column), "line {top}: two columns are named {name:?}");
    }
    let (mut lines, mut columns) = (HashMap::new(), Vec::new());
    for row in body {
        let (line, name, found) = (row.line, row.cell(0), row.cells.len() - 1);
        ensure!(!name.is_empty(), "line {line}: the row has no name");
        let column = header.column_named(name, 1).with_context(|| {
            format!(
                "line {line}: no column on line {top} is named {name:?}; the table must be square, \
                 with the same names in its first row and first column"
            )
        })?;
        if let Some(earlier) = lines.insert(column, line) {
            bail!("line {line}: {name:?} already has a row, on line {earlier}");
        }
        ensure!(
            found <= count,
            "line {line}: {found} payoffs for {count} columns; the table must be square, \
             and a pair or a number with the delimiter in it must be in quotes"
        );
        columns.push(column);
    }
    if let Some(column) = (1..=count).find(|column| !lines.contains_key(column)) {
        bail!("line {top}: the column {:?} has no row; the table must be square", header.cell(column));
    }
    Ok(columns)
}
