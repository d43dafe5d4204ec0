//! Extended Position Description (EPD): a position a line, and after it operations such as `bm e4;`.
//! The operations serve for every game.

use super::{Items, items};
use crate::io::Text;

/// Those by which the end of a position is known, if it is no FEN.
const OPCODES: [&str; 5] = ["bm", "am", "dm", "id", "win"];

/// The lines that are neither blank nor a remark.
pub fn lines(mut text: Text) -> Items<'static, String> {
    items(move || {
        while let Some(line) = text.next_line()? {
            let start = line.trim_start();
            if !(start.is_empty() || start.starts_with(['#', '%', ';']) || start.starts_with("//")) {
                let line = line.to_owned();
                return Ok(Some((text.line_number(), Ok(line))));
            }
        }
        Ok(None)
    })
}

/// A line up to any `#`, `%` or `//`. In a game record those are text.
pub fn without_comment(line: &str) -> &str {
    let end = line.find(['#', '%']).into_iter().chain(line.find("//")).min();
    end.filter(|_| !line.trim_start().starts_with("(;")).map_or(line, |end| &line[..end]).trim()
}

/// A line's position, and the operations after it.
pub fn split(line: &str) -> (&str, &str) {
    let is_gap = |letter: char| letter.is_whitespace() || letter == ';';
    let words = line.split_inclusive(is_gap);
    let length =
        words.take_while(|word| !OPCODES.contains(&word.trim_end_matches(is_gap))).map(str::len).sum();
    (line[..length].trim_end_matches(is_gap), &line[length..])
}

/// Like [`split`], for a FEN: it has four fields, and then two counters or none.
pub fn split_fen(line: &str) -> (&str, &str) {
    let mut rest = line;
    for field in 0..6 {
        let trimmed = rest.trim_start();
        let length = memchr::memchr3(b' ', b'\t', b';', trimmed.as_bytes()).unwrap_or(trimmed.len());
        if field >= 4 && trimmed[..length].parse::<u64>().is_err() {
            break;
        }
        rest = &trimmed[length..];
    }
    line.split_at(line.len() - rest.len())
}

/// Each opcode with its operands.
pub fn operations(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let ends_operation = move |sign| {
        is_quoted ^= sign == '"' && !is_escaped;
        is_escaped = sign == '\\' && !is_escaped;
        sign == ';' && !is_quoted
    };
    text.split(ends_operation).map(str::trim).filter(|it| !it.is_empty()).map(|operation| {
        operation
            .split_once(char::is_whitespace)
            .map_or((operation, ""), |(opcode, rest)| (opcode, rest.trim()))
    })
}

/// The text of an operand that may stand in quotes.
pub fn unquoted(operand: &str) -> String {
    let Some(text) = operand.strip_prefix('"') else { return operand.into() };
    let text = text.strip_suffix('"').unwrap_or(text);
    text.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
}
