//! Splitting input into lines of bounded length.

use std::io::{BufRead, Read};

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

/// The lines of a stream. A stream that cannot be read has ended.
pub struct Lines<R>(R);

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self(input)
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let mut bytes = Vec::new();
        self.0
            .by_ref()
            .take(MAX_LINE_BYTES as u64 + 1)
            .read_until(b'\n', &mut bytes)
            .ok()
            .filter(|&read| read > 0)?;
        let flaw = if bytes.len() > MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
            self.0.skip_until(b'\n').ok()?;
            bytes = bytes.trim_ascii_start().iter().take(KEPT_BYTES).copied().collect();
            Some(Flaw::TooLong)
        } else {
            str::from_utf8(&bytes).err().map(|_| Flaw::NotUtf8)
        };
        Some(Line {
            text: String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned(),
            flaw,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Vec<(String, Option<Flaw>)> {
        Lines::new(bytes).map(|line| (line.text, line.flaw)).collect()
    }

    #[test]
    fn marks_endings_and_a_missing_last_newline_make_no_difference() {
        assert_eq!(
            read(b"\xef\xbb\xbfuci\r\n\n go "),
            [("uci".into(), None), ("".into(), None), ("go".into(), None)]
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
