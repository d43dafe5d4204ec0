//! Splitting a stream into lines of bounded length.

use std::io::{self, BufRead};

use memchr::memchr2;

/// What ended a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEnd {
    /// LF, CRLF or CR.
    Break,
    EndOfInput,
    /// The line is longer than the limit, and was cut there. The next line begins after its real end.
    Limit,
}

/// A line without its ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    pub bytes: &'a [u8],
    pub end: LineEnd,
    /// From 1.
    pub number: u64,
    /// Where in the stream it begins.
    pub offset: u64,
}

/// Never waits for more than the line that it is asked for, so it serves pipes and terminals as well as files.
pub struct Lines<R> {
    input: R,
    max_bytes: usize,
    line: Vec<u8>,
    number: u64,
    offset: u64,
    follows_cr: bool,
    is_within_line: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R, max_bytes: usize) -> Self {
        Self {
            input,
            max_bytes,
            line: Vec::new(),
            number: 0,
            offset: 0,
            follows_cr: false,
            is_within_line: false,
        }
    }

    /// The part of the stream that no line has taken yet.
    pub fn rest(&mut self) -> &mut R {
        &mut self.input
    }

    /// Shows `skip` what has arrived, and goes past as many bytes as it returns. They must be lines that end in LF.
    pub fn skip_lines(&mut self, skip: impl FnOnce(&[u8]) -> usize) -> io::Result<()> {
        self.finish_line()?;
        let buffer = self.input.fill_buf()?;
        let skipped = &buffer[..skip(buffer)];
        let length = skipped.len();
        self.number += if length > 0 { memchr::memchr_iter(b'\n', skipped).count() as u64 } else { 0 };
        self.consume(length);
        Ok(())
    }

    pub fn next_line(&mut self) -> io::Result<Option<Line<'_>>> {
        self.finish_line()?;
        let offset = self.offset;
        let end = self.read_to_line_end()?;
        if end == LineEnd::EndOfInput && self.line.is_empty() {
            return Ok(None);
        }
        self.number += 1;
        Ok(Some(Line { bytes: &self.line, end, number: self.number, offset }))
    }

    fn finish_line(&mut self) -> io::Result<()> {
        while self.is_within_line {
            self.read_to_line_end()?;
        }
        if std::mem::take(&mut self.follows_cr) && self.input.fill_buf()?.starts_with(b"\n") {
            self.consume(1);
        }
        Ok(())
    }

    fn read_to_line_end(&mut self) -> io::Result<LineEnd> {
        self.line.clear();
        self.is_within_line = false;
        loop {
            let buffer = match self.input.fill_buf() {
                Ok([]) => return Ok(LineEnd::EndOfInput),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            let length = memchr2(b'\n', b'\r', buffer).unwrap_or(buffer.len());
            let (ending, taken) = (buffer.get(length).copied(), length.min(self.max_bytes - self.line.len()));
            self.line.extend_from_slice(&buffer[..taken]);
            self.consume(taken);
            if taken < length {
                self.is_within_line = true;
                return Ok(LineEnd::Limit);
            } else if let Some(ending) = ending {
                self.consume(1);
                self.follows_cr = ending == b'\r';
                return Ok(LineEnd::Break);
            }
        }
    }

    fn consume(&mut self, count: usize) {
        self.input.consume(count);
        self.offset += count as u64;
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufReader, Read};

    use super::*;

    /// The same lines must come however the stream is cut into reads.
    fn read(text: &str, max_bytes: usize) -> Vec<(String, LineEnd, u64)> {
        let [by_byte, at_once] = [1, 100].map(|capacity| {
            let mut lines = Lines::new(BufReader::with_capacity(capacity, text.as_bytes()), max_bytes);
            let mut found = Vec::new();
            while let Some(line) = lines.next_line().unwrap() {
                assert_eq!(line.number, found.len() as u64 + 1);
                found.push((String::from_utf8(line.bytes.into()).unwrap(), line.end, line.offset));
            }
            found
        });
        assert_eq!(by_byte, at_once);
        at_once
    }

    #[test]
    fn every_ending_ends_one_line() {
        let whole = |text: &str, offset| (text.to_owned(), LineEnd::Break, offset);
        assert_eq!(
            read("a\r\n\nb\rc\n\rd", 9),
            [
                whole("a", 0),
                whole("", 3),
                whole("b", 4),
                whole("c", 6),
                whole("", 8),
                ("d".into(), LineEnd::EndOfInput, 9)
            ]
        );
    }

    #[test]
    fn the_limit_is_exact_and_the_next_line_is_unharmed() {
        assert_eq!(
            read("abc\nabcdefghij\r\nz\n", 3),
            [
                ("abc".into(), LineEnd::Break, 0),
                ("abc".into(), LineEnd::Limit, 4),
                ("z".into(), LineEnd::Break, 16)
            ]
        );
    }

    #[test]
    fn an_endless_line_is_reported_at_once() {
        let mut lines = Lines::new(BufReader::new(b"x".chain(io::repeat(b'x'))), 10);
        assert_eq!(lines.next_line().unwrap().unwrap().end, LineEnd::Limit);
    }
}
