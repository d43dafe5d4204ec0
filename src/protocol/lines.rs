//! A client's lines as text.

use std::io::BufRead;

use crate::engine::queue::HeapSize;
use crate::io::{LineEnd, Lines};

/// Enough for a game of 200,000 plies.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// Of a line that is too long, only this much is kept, to tell which command it was.
const KEPT_BYTES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("the line is too long: the limit is {MAX_LINE_BYTES} bytes")]
    TooLong,
    #[error("the line is not UTF-8")]
    NotUtf8,
}

/// A line without its ending, its byte-order mark and the space around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub text: String,
    pub flaw: Option<Flaw>,
}

impl Line {
    /// For a protocol in which bytes that are not UTF-8 can only spoil a word.
    pub fn ensure_whole(&self) -> Result<(), String> {
        self.flaw.filter(|&flaw| flaw == Flaw::TooLong).map_or(Ok(()), |flaw| Err(flaw.to_string()))
    }
}

impl HeapSize for Line {
    fn heap_bytes(&self) -> usize {
        self.text.heap_bytes()
    }
}

/// A stream that cannot be read has ended.
pub fn read_lines(input: impl BufRead) -> impl Iterator<Item = Line> {
    let mut lines = Lines::new(input, MAX_LINE_BYTES);
    std::iter::from_fn(move || {
        let line = lines.next_line().ok()??;
        let (bytes, flaw) = if line.end == LineEnd::Limit {
            let bytes = line.bytes.trim_ascii_start();
            (&bytes[..bytes.len().min(KEPT_BYTES)], Some(Flaw::TooLong))
        } else {
            (line.bytes, str::from_utf8(line.bytes).err().map(|_| Flaw::NotUtf8))
        };
        let text = String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').trim().to_owned();
        Some(Line { text, flaw })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Vec<(String, Option<Flaw>)> {
        read_lines(bytes).map(|line| (line.text, line.flaw)).collect()
    }

    #[test]
    fn marks_endings_and_a_missing_last_newline_make_no_difference() {
        assert_eq!(
            read(b"\xef\xbb\xbfuci\r\n\nd\r go "),
            [("uci".into(), None), ("".into(), None), ("d".into(), None), ("go".into(), None)]
        );
    }

    #[test]
    fn the_limit_is_exact_and_the_next_line_is_unharmed() {
        let line_of = |length| [&vec![b'x'; length][..], b"\nnext\n"].concat();
        assert_eq!(read(&line_of(MAX_LINE_BYTES))[0].1, None);
        let refused = read(&line_of(MAX_LINE_BYTES + 1));
        assert_eq!(refused, [("x".repeat(KEPT_BYTES), Some(Flaw::TooLong)), ("next".into(), None)]);
    }
}
