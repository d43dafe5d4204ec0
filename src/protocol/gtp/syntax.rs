//! GTP's lines: a command with its id and its arguments.

use std::str::FromStr;
use std::time::Duration;

use crate::game::Side;
use crate::protocol::split_word;

/// A year: no time is longer, so that no sum of times overflows.
const MAX_SECONDS: f64 = 31_536_000.0;

pub const PASS: &str = "pass";

/// What a command answers, or why it failed.
pub type Response<T = String> = Result<T, String>;

#[derive(Debug, PartialEq, Eq)]
pub struct Request {
    /// Empty if there is none.
    pub id: String,
    /// In lower case.
    pub name: String,
    pub arguments: String,
}

impl Request {
    /// `None` for a line that is blank or a comment.
    pub fn parse(line: &str) -> Option<Self> {
        let text = line.split('#').next()?.replace(|letter: char| letter.is_control() && letter != '\t', "");
        let text = Some(text.trim()).filter(|text| !text.is_empty())?;
        let (first, rest) = split_word(text);
        let (id, command) =
            if first.bytes().all(|byte| byte.is_ascii_digit()) { (first, rest) } else { ("", text) };
        let (name, arguments) = split_word(command);
        Some(Self { id: id.into(), name: name.to_lowercase(), arguments: arguments.into() })
    }

    /// The first `N` arguments.
    pub fn words<const N: usize>(&self) -> Response<[&str; N]> {
        let words: Vec<&str> = self.arguments.split_whitespace().take(N).collect();
        words.try_into().map_err(|_| "syntax error: too few arguments".into())
    }
}

pub fn colour(word: &str) -> Response<Side> {
    match word.to_lowercase().as_str() {
        "b" | "black" => Ok(Side::First),
        "w" | "white" => Ok(Side::Second),
        _ => Err(format!("syntax error: {word:?} is no colour")),
    }
}

pub fn number<T: FromStr>(word: &str) -> Response<T> {
    word.parse().map_err(|_| format!("syntax error: {word:?} is no number"))
}

/// A negative time counts as none.
pub fn seconds(word: &str) -> Response<Duration> {
    let time = Duration::try_from_secs_f64(number::<f64>(word)?.clamp(0.0, MAX_SECONDS));
    time.map_err(|_| format!("syntax error: {word:?} is no time"))
}
