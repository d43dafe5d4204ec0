//! Numbers as spreadsheets write them in any locale.

use anyhow::{Context, Result, bail, ensure};

/// Far beyond any real payoff, and small enough that no method overflows.
const MAX_PAYOFF: f64 = 1e15;
const DECIMAL_MARKS: [char; 2] = ['.', ','];

/// The value if `mark` is the decimal mark.
fn reading(cell: &str, mark: char) -> Option<f64> {
    let number = if let Some(debit) = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        -decimal(debit, mark)?
    } else if let Some((numerator, denominator)) = cell.split_once(['/', '⁄']) {
        decimal(numerator, mark)? / decimal(denominator, mark)?
    } else {
        decimal(cell, mark)?
    };
    number.is_finite().then_some(number + 0.0)
}

fn decimal(text: &str, mark: char) -> Option<f64> {
    let signed = text.trim().trim_end_matches('%').trim_end().replace(['−', '–'], "-");
    let (whole, fraction) = signed.split_once(mark).unwrap_or((&signed, ""));
    let groups: Vec<&str> = whole.split(|sign: char| sign.is_whitespace() || ".,'’".contains(sign)).collect();
    let lead = groups[0].trim_start_matches(['+', '-']);
    let is_grouped =
        (1..=3).contains(&lead.len()) && !lead.starts_with('0') && groups[1..].iter().all(|it| it.len() == 3);
    let point = if fraction.is_empty() { "" } else { "." };
    // Shifting the digits gives just the number that 0.35 would; dividing by 100 may not.
    let shift = if text.contains('%') { "e-2" } else { "" };
    (groups.len() == 1 || is_grouped)
        .then(|| [&groups.concat(), point, fraction, shift].concat().parse().ok())?
}

pub fn is_number(cell: &str) -> bool {
    DECIMAL_MARKS.iter().any(|&mark| reading(cell, mark).is_some())
}

/// How one table writes its numbers, as far as its cells and its delimiter tell.
pub struct Style {
    /// The decimal marks under which every number of the table can be read.
    possible_marks: Vec<char>,
    likely_mark: char,
    is_in_percent: bool,
}

impl Style {
    pub fn of(cells: &[&str], delimiter: u8) -> Self {
        let fits = |&mark: &char| cells.iter().all(|cell| reading(cell, mark).is_some() || !is_number(cell));
        let percentages = cells.iter().filter(|cell| cell.contains('%'));
        let shares = percentages.filter_map(|cell| reading(cell, '.').or(reading(cell, ',')));
        Self {
            possible_marks: DECIMAL_MARKS.into_iter().filter(fits).collect(),
            likely_mark: if delimiter == b';' { ',' } else { '.' },
            is_in_percent: shares.map(f64::abs).reduce(f64::max).is_some_and(|most| most <= 1.0),
        }
    }

    pub fn parse(&self, cell: &str) -> Result<f64> {
        let number = match DECIMAL_MARKS.map(|mark| reading(cell, mark)) {
            [Some(a), Some(b)] if a != b => match self.possible_marks[..] {
                [mark] => reading(cell, mark),
                [_, _] if cell.contains(self.likely_mark) => reading(cell, self.likely_mark),
                _ => bail!(
                    "{cell:?} may mean {a} or {b}; drop the thousands separator, or add a fourth decimal"
                ),
            },
            [with_point, with_comma] => with_point.or(with_comma),
        };
        let number = number.with_context(|| format!("{cell:?} is not a finite number"))?;
        ensure!(number.abs() <= MAX_PAYOFF, "{cell:?} is beyond ±{MAX_PAYOFF:e}; scale the table down");
        ensure!(
            !self.is_in_percent || cell.contains('%') || number.abs() <= 1.0,
            "{cell:?} lacks the % sign that other cells have"
        );
        Ok(number)
    }
}
