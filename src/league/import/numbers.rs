//! Numbers as spreadsheets write them in any locale.

use anyhow::{Context, Result, bail, ensure};

/// Far beyond any real payoff, and small enough that no method overflows.
const MAX_PAYOFF: f64 = 1e15;
const MARKS: [char; 2] = ['.', ','];

/// A cell's sign and digits, without what only decorates them.
fn bare(cell: &str) -> String {
    let digits = cell.chars().filter(|&sign| !sign.is_whitespace() && !"%'’".contains(sign));
    let text: String = digits.map(|sign| if "−–".contains(sign) { '-' } else { sign }).collect();
    text.strip_prefix('(')
        .and_then(|debit| debit.strip_suffix(')'))
        .map_or(text.clone(), |debit| format!("-{debit}"))
}

/// Whether `mark` may separate thousands in the whole part of a number.
fn groups_thousands(whole: &str, mark: char) -> bool {
    let mut groups = whole.trim_start_matches(['+', '-']).split(mark);
    let is_digits = |group: &str| group.bytes().all(|digit| digit.is_ascii_digit());
    groups
        .next()
        .is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0') && is_digits(first))
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// The value if `decimal` is the decimal mark.
fn reading(cell: &str, decimal: char) -> Option<f64> {
    let (text, thousands) = (bare(cell), if decimal == '.' { ',' } else { '.' });
    let (whole, fraction) = text.split_once(decimal).unwrap_or((&text, ""));
    if fraction.contains(MARKS) || whole.contains(thousands) && !groups_thousands(whole, thousands) {
        return None;
    }
    let text = text.replace(thousands, "").replace(decimal, ".");
    let number: f64 = text.parse().ok().filter(|number: &f64| number.is_finite())?;
    // Shifting the digits gives just the number that 0.35 would; dividing by 100 may not.
    let share = || format!("{number}e-2").parse().ok();
    if is_percentage(cell) { share() } else { Some(number) }.map(|number| number + 0.0)
}

pub fn is_percentage(cell: &str) -> bool {
    cell.ends_with('%')
}

pub fn is_number(cell: &str) -> bool {
    MARKS.iter().any(|&mark| reading(cell, mark).is_some())
}

/// How one table writes its numbers, as far as its cells and its delimiter tell.
pub struct Style {
    /// The decimal marks of those cells that can be read in only one way.
    proven_marks: Vec<char>,
    likely_mark: char,
    is_in_percent: bool,
}

impl Style {
    pub fn of(cells: &[&str], delimiter: u8) -> Self {
        let is_proven = |&mark: &char| {
            let readable_with = |cell| MARKS.map(|mark| reading(cell, mark).is_some());
            cells.iter().any(|cell| readable_with(cell) == MARKS.map(|other| other == mark))
        };
        let shares: Vec<f64> = cells
            .iter()
            .filter(|cell| is_percentage(cell))
            .filter_map(|cell| reading(cell, '.').or(reading(cell, ',')))
            .collect();
        Self {
            proven_marks: MARKS.into_iter().filter(is_proven).collect(),
            likely_mark: if delimiter == b';' { ',' } else { '.' },
            is_in_percent: !shares.is_empty() && shares.iter().all(|share| share.abs() <= 1.0),
        }
    }

    pub fn parse(&self, cell: &str) -> Result<f64> {
        let number = match (MARKS.map(|mark| reading(cell, mark)), &self.proven_marks[..]) {
            ([Some(a), Some(b)], &[mark]) if a != b => reading(cell, mark),
            ([Some(a), Some(b)], []) if a != b && cell.contains(self.likely_mark) => {
                reading(cell, self.likely_mark)
            }
            ([Some(a), Some(b)], _) if a != b => {
                bail!("{cell:?} may mean {a} or {b}; drop the thousands separator, or add a fourth decimal")
            }
            ([with_point, with_comma], _) => with_point.or(with_comma),
        };
        let number = number.with_context(|| format!("{cell:?} is not a finite number"))?;
        ensure!(number.abs() <= MAX_PAYOFF, "{cell:?} is beyond ±{MAX_PAYOFF:e}; scale the table down");
        ensure!(
            !self.is_in_percent || is_percentage(cell) || number.abs() <= 1.0,
            "{cell:?} lacks the % sign that other cells have"
        );
        Ok(number)
    }
}
