//! Piskvork's game files: a heading with the size, a line `x,y,milliseconds` for each move, and the players.

use anyhow::{Context, Result, anyhow};

use super::{Gomoku, Rule, Size};
use crate::formats::{Items, Record, items};
use crate::io::Text;

const HEADING: &str = "Piskvorky";
/// More than the largest board has points.
const MAX_LINES: usize = 1000;

pub fn is_psq(text: &str) -> bool {
    text.trim_start().starts_with(HEADING)
}

/// Several files may be joined. The rule is that of `like`, unless a last line such as `1,Renju` names one.
pub fn read(mut text: Text, like: &Gomoku) -> Items<'_, Record<Gomoku>> {
    let mut next_heading = None;
    items(move || {
        let mut lines = Vec::from_iter(next_heading.take());
        while next_heading.is_none() && text.next_line()?.is_some() {
            let line = (text.line_number(), text.line().trim().to_owned());
            if is_psq(&line.1) && !lines.is_empty() {
                next_heading = Some(line);
            } else if !line.1.is_empty() && lines.len() < MAX_LINES {
                lines.push(line);
            }
        }
        Ok(lines.split_first().map(|((number, heading), rest)| (*number, read_game(heading, rest, like))))
    })
}

fn read_game(heading: &str, lines: &[(u64, String)], like: &Gomoku) -> Result<Record<Gomoku>> {
    let size = heading.trim_start_matches(HEADING).split(',').next().unwrap_or_default();
    let size: Size = size.trim().parse().map_err(|cause: String| anyhow!(cause))?;
    let (moves, footer) = lines.split_at(lines.iter().map_while(|(_, line)| coordinates(line)).count());
    if let Some((number, _)) =
        footer.iter().find(|(_, line)| line.matches(',').count() == 2 && coordinates(line).is_some())
    {
        anyhow::bail!("line {} is no move, yet line {number} is one", footer[0].0);
    }
    let point = |(number, line): &(u64, String)| {
        let from_zero = coordinates(line).and_then(|(x, y)| x.checked_sub(1).zip(y.checked_sub(1)));
        from_zero
            .and_then(|(x, y)| size.point(x, y))
            .with_context(|| format!("line {number} is off the {size} board"))
    };
    let category =
        footer.last().and_then(|(_, line)| line.split_once(',')).map(|(_, name)| name.to_lowercase());
    let is_named = |rule: &Rule| category.as_ref().is_some_and(|name| name.starts_with(rule.name()));
    let start = Gomoku::empty(Rule::ALL.into_iter().find(is_named).unwrap_or(like.rule()), size);
    let mut record = start.record_of(moves.iter().map(point).collect::<Result<_>>()?)?;
    let names = footer.iter().take_while(|(_, line)| line.parse::<i64>().is_err() && !line.contains(','));
    if let [(_, black), (_, white)] = names.collect::<Vec<_>>()[..] {
        record.tree.add_tags([("PB", black), ("PW", white)]);
    }
    Ok(record)
}

fn coordinates(line: &str) -> Option<(usize, usize)> {
    let mut numbers = line.split(',').map(|number| number.trim().parse().ok());
    numbers.next()?.zip(numbers.next()?)
}
