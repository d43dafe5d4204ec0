//! A payoff table: names in the first row and column, and in each cell what its row earns against its column.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use super::Imported;
use super::numbers::{self, Style};
use crate::league::evaluation::{PayoffTable, Payoffs, check_player_count, constant_sum};

/// Of those that read equally many numbers the last is taken, since a comma may be a decimal mark.
const DELIMITERS: [u8; 4] = *b",|;\t";
/// What cross tables put where a player would meet itself.
const DIAGONAL_FILLERS: &str = "-–—xX×*";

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

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

pub fn parse(text: &str) -> Result<Imported<PayoffTable>> {
    // The CSV reader counts only line feeds, and would count that of a CRLF towards the next row.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut best = (0, b',', Vec::new());
    for delimiter in DELIMITERS {
        let rows = rows(&text, delimiter)?;
        let numbers =
            rows.iter().flat_map(|row| &row.cells[1..]).filter(|cell| numbers::is_number(cell)).count();
        if numbers >= best.0 {
            best = (numbers, delimiter, rows);
        }
    }
    let (numbers, delimiter, rows) = best;
    ensure!(
        numbers > 0,
        "line 1: neither PGN tags nor a table of numbers split by commas, semicolons or tabs"
    );
    let (header, body) = table(rows)?;
    let places = columns_of_rows(&header, &body)?;
    let (payoffs, notes) = payoffs(&body, &places, delimiter)?;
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
fn table(mut rows: Vec<Row>) -> Result<(Row, Vec<Row>)> {
    let names_next_row = |[row, next]: &[Row; 2]| {
        let name = &next.cells[next.indent()];
        row.cells.contains(name)
            && next.cells.len() > next.indent() + 1
            && row.cells.len() + 1 >= next.cells.len()
    };
    let widest = rows.iter().map(Row::filled).max().unwrap_or(0);
    let first_wide_row = || rows.iter().position(|row| row.filled() + 1 >= widest && row.cells.len() > 1);
    let top = rows.array_windows().position(names_next_row).or_else(first_wide_row).unwrap_or(0);
    let mut body = rows.split_off(top);
    let mut header = body.remove(0);
    while body.pop_if(|row| row.filled() == 1 && !header.cells.contains(&row.cells[row.indent()])).is_some() {
    }
    ensure!(!body.is_empty(), "line {}: no rows follow the names", header.line);
    let margin = body.iter().chain([&header]).map(Row::indent).min().unwrap_or(0);
    body.iter_mut().chain([&mut header]).for_each(|row| drop(row.cells.drain(..margin)));
    // R leaves the corner cell out.
    if header.cells.len() == body.len() && body.iter().all(|row| header.cells.contains(&row.cells[0])) {
        header.cells.insert(0, String::new());
    }
    Ok((header, body))
}

/// For each row, the column of the same name.
fn columns_of_rows(header: &Row, body: &[Row]) -> Result<Vec<usize>> {
    let top = header.line;
    ensure!(
        !header.cells.iter().all(|cell| numbers::is_number(cell)),
        "line {top}: only numbers, even in the corner; the first row and the first column must hold the names"
    );
    let mut columns = HashMap::new();
    for (column, name) in header.cells.iter().enumerate().skip(1) {
        ensure!(!name.is_empty(), "line {top}: column {} has no name", column + 1);
        ensure!(columns.insert(&name[..], column).is_none(), "line {top}: two columns are named {name:?}");
    }
    let mut lines = HashMap::new();
    let mut places = Vec::new();
    for row in body {
        let (line, name) = (row.line, row.cell(0));
        ensure!(!name.is_empty(), "line {line}: the row has no name");
        if let Some(earlier) = lines.insert(name, line) {
            bail!("line {line}: {name:?} already has a row, on line {earlier}");
        }
        places.push(*columns.get(name).with_context(|| {
            format!(
                "line {line}: no column on line {top} is named {name:?}; the table must be square, \
                 with the same names in its first row and first column"
            )
        })?);
        let (found, wanted) = (row.cells.len() - 1, columns.len());
        ensure!(
            found <= wanted,
            "line {line}: {found} payoffs for {wanted} columns; the table must be square"
        );
    }
    if let Some(name) = header.cells[1..].iter().find(|&name| !lines.contains_key(&name[..])) {
        bail!("line {top}: the column {name:?} has no row; the table must be square");
    }
    check_player_count(places.len())?;
    Ok(places)
}

fn payoffs(body: &[Row], places: &[usize], delimiter: u8) -> Result<(Payoffs, Vec<String>)> {
    let count = body.len();
    let cells: Vec<&str> = body.iter().flat_map(|row| places.iter().map(|&place| row.cell(place))).collect();
    let style = Style::of(&cells, delimiter);
    let mut payoffs = Payoffs::zeros(count, count);
    let mut open_diagonal = Vec::new();
    for (index, cell) in cells.iter().enumerate() {
        let (row, column) = (index / count, index % count);
        let place =
            || format!("line {}, {:?} against {:?}", body[row].line, body[row].cell(0), body[column].cell(0));
        if row == column && cell.chars().all(|sign| DIAGONAL_FILLERS.contains(sign)) {
            open_diagonal.push(row);
        } else {
            ensure!(!cell.is_empty(), "{}: the payoff is missing", place());
            payoffs[(row, column)] = style.parse(cell).with_context(place)?;
        }
    }
    let Some(&first) = open_diagonal.first() else { return Ok((payoffs, Vec::new())) };
    let known = (0..count).flat_map(|a| (a..count).map(move |b| (a, b)));
    let known = known.filter(|(a, b)| a != b || !open_diagonal.contains(a));
    let meetings: Vec<[f64; 2]> = known.map(|(a, b)| [payoffs[(a, b)], payoffs[(b, a)]]).collect();
    let even = constant_sum(&meetings).map(|sum| sum / 2.0).with_context(|| {
        format!(
            "line {}: what {:?} earns against itself is missing, and cannot be inferred because opposite cells \
             do not all have the same sum",
            body[first].line,
            body[first].cell(0)
        )
    })?;
    open_diagonal.iter().for_each(|&player| payoffs[(player, player)] = even);
    Ok((
        payoffs,
        vec![format!("Empty cells on the diagonal count as {even}, half the sum of opposite cells.")],
    ))
}
