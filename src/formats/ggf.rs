//! Generic Game Format (GGF), of the Generic Game Server and its clients. [`super::sgf`] reads it, as it differs so little.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result};

use super::GameTree;
use super::sgf::MOVE_KEYS;

/// A year: no time is longer, so that no sum of times overflows.
const MAX_SECONDS: f64 = 31_536_000.0;
/// GGF has no escapes, and its readers end a value at any `]`. So these are written as in a URL.
const ESCAPES: [(&str, &str); 5] = [("[", "%5B"), ("\\", "%5C"), ("]", "%5D"), (";", "%3B"), ("%", "%25")];

/// SGF gives the game a number, or at least has a version or a size.
pub fn is_ggf(tree: &GameTree) -> bool {
    let root = &tree[GameTree::ROOT];
    match root.values("GM").next() {
        Some(game) => game.parse::<u32>().is_err(),
        None => ["FF", "SZ", "AB"].iter().all(|key| root.values(key).next().is_none()),
    }
}

/// The tags and the main line, on one line and without its ending.
pub fn write(tree: &GameTree) -> String {
    let tags =
        tree[GameTree::ROOT].properties.iter().map(|(key, value)| format!("{key}[{}]", escaped(value)));
    let moves = tree.main_line().map(|node| &tree[node]);
    let moves = moves.filter_map(|node| Some(format!("{}[{}]", MOVE_KEYS[node.side? as usize], node.mv)));
    format!("(;{};)", tags.chain(moves).collect::<String>())
}

fn escaped(value: &str) -> String {
    let spell = |(place, sign): (usize, char)| {
        let rest = &value[place..];
        let is_harmless = sign == '%' && !ESCAPES.iter().any(|(_, code)| rest.starts_with(code));
        match ESCAPES.iter().find(|(plain, _)| rest.starts_with(plain) && !is_harmless) {
            Some((_, code)) => code,
            None if sign.is_control() => " ",
            None => &rest[..sign.len_utf8()],
        }
    };
    value.char_indices().map(spell).collect()
}

pub(super) fn unescaped(value: &str) -> String {
    ESCAPES.iter().fold(value.into(), |text: String, (plain, code)| text.replace(code, plain))
}

/// A move's value: `MOVE[/EVALUATION[/TIME]]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move<'a> {
    pub name: &'a str,
    /// For the mover.
    pub evaluation: Option<f64>,
    pub time: Duration,
}

impl<'a> Move<'a> {
    /// Only the name has to make sense.
    pub fn parse(text: &'a str) -> Self {
        let mut parts = text.split('/').map(str::trim);
        let name = parts.next().unwrap_or_default();
        let evaluation = parts.next().and_then(|it| it.parse().ok()).filter(|it: &f64| it.is_finite());
        Self { name, evaluation, time: parts.next().and_then(parse_time).unwrap_or_default() }
    }
}

impl fmt::Display for Move<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let evaluation = self.evaluation.map(|score| format!("{score:.2}")).unwrap_or_default();
        write!(out, "{}/{evaluation}/{:.3}", self.name, self.time.as_secs_f64())
    }
}

/// A player's time at the start of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    pub main: Duration,
    pub increment: Duration,
}

impl Allowance {
    /// Reads `MAIN[/INCREMENT[/GRACE]]`. No main time means no clock.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        let mut parts = text.split('/');
        let mut next = || match parts.next().unwrap_or_default().split(',').next().unwrap_or_default().trim()
        {
            "" => Ok(Duration::ZERO),
            time => parse_time(time).with_context(|| format!("{time:?} is no time")),
        };
        Ok(Some(Self { main: next()?, increment: next()? }).filter(|it| !it.main.is_zero()))
    }
}

impl fmt::Display for Allowance {
    /// Rounded up to whole seconds, since some readers refuse a fraction.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [main, increment] = [self.main, self.increment].map(|time| {
            let seconds = time.as_secs_f64().ceil() as u64;
            format!("{:02}:{:02}", seconds / 60, seconds % 60)
        });
        write!(out, "{main}/{increment}/00:00")
    }
}

/// `[[HOURS:]MINUTES:]SECONDS`.
fn parse_time(text: &str) -> Option<Duration> {
    let seconds = text.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + part.parse::<f64>().ok()?))?;
    (seconds >= 0.0).then(|| Duration::from_secs_f64(seconds.min(MAX_SECONDS)))
}
