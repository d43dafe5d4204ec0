//! Reading a user's text a line at a time, however it was saved.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::lines::{LineEnd, Lines};

/// Far above a whole game on one line.
const MAX_LINE_BYTES: usize = 16 << 20;
/// Far above any real weights, table or settings, so that a wrong path cannot fill the memory.
const MAX_WHOLE_BYTES: usize = 16 << 20;
const HEAD_BYTES: usize = 1 << 16;
/// DOS ends a file with Ctrl-Z, and some programs pad one with NUL.
const PADDING: [char; 2] = ['\0', '\u{1a}'];
/// Files that were joined have one in the middle.
const BYTE_ORDER_MARK: char = '\u{feff}';

type Stream = Chain<Cursor<Vec<u8>>, BufReader<Box<dyn Read>>>;
/// Finds the name of an encoding in some lines of a format that can declare one.
type Declaration = fn(&[u8]) -> Option<&[u8]>;

/// A file that is read only once, so that it may be a pipe, and of any size.
pub struct Text {
    name: String,
    head: String,
    lines: Lines<Stream>,
    line: String,
    line_number: u64,
    /// Of the lines that are not UTF-8. Collections are often joined from files of both kinds.
    guessed: &'static Encoding,
    declared: Option<&'static Encoding>,
    declaration: Option<Declaration>,
}

impl Text {
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        Self::new(&name, File::open(path).with_context(|| format!("cannot read {name}"))?)
    }

    /// `-` stands for standard input.
    pub fn open_or_stdin(path: &Path) -> Result<Self> {
        if path.as_os_str() == "-" { Self::new("standard input", io::stdin()) } else { Self::open(path) }
    }

    /// For text that was typed or sent rather than saved.
    pub fn of(text: &str) -> Self {
        Self::new("the text", Cursor::new(text.to_owned())).expect("memory can be read")
    }

    /// `name` stands for the input in errors.
    pub fn new(name: &str, input: impl Read + 'static) -> Result<Self> {
        let (mut head, unreadable) = (Vec::new(), || format!("cannot read {name}"));
        let mut rest = without_utf16(input).with_context(unreadable)?;
        rest.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head).with_context(unreadable)?;
        let guessed = guess_encoding(&head);
        let head_lines = head.split_inclusive(|byte| b"\r\n".contains(byte));
        let decoded: String = head_lines.map(|line| decode(line, guessed)).collect();
        Ok(Self {
            name: name.into(),
            head: decoded.replace('\r', "\n").replace(BYTE_ORDER_MARK, ""),
            lines: Lines::new(
                Cursor::new(head).chain(BufReader::with_capacity(HEAD_BYTES, rest)),
                MAX_LINE_BYTES,
            ),
            line: String::new(),
            line_number: 0,
            guessed,
            declared: None,
            declaration: None,
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The beginning, by which to tell what the file holds.
    pub fn head(&self) -> &str {
        self.head.trim_end_matches(|sign: char| sign.is_whitespace() || PADDING.contains(&sign))
    }

    pub fn is_binary(&self) -> bool {
        self.head().contains(|sign| sign < '\u{7}')
    }

    /// The bytes, for a file that has turned out to be of a binary format.
    pub fn bytes(&mut self) -> &mut impl BufRead {
        self.lines.rest()
    }

    /// From here on, an encoding that the file declares holds until it declares another.
    pub fn heed(&mut self, declaration: Declaration) {
        self.declared = declaration(self.head.as_bytes()).and_then(Encoding::for_label_no_replacement);
        self.declaration = Some(declaration);
    }

    /// The number of the line that was read last.
    pub fn line_number(&self) -> u64 {
        self.line_number
    }

    /// The line that was read last.
    pub fn line(&self) -> &str {
        &self.line
    }

    /// See [`Lines::skip_lines`]. Such lines are not decoded.
    pub fn skip_lines(&mut self, skip: impl FnOnce(&[u8]) -> usize) -> Result<()> {
        self.lines.skip_lines(skip).with_context(|| format!("cannot read {}", self.name))
    }

    pub fn next_line(&mut self) -> Result<Option<&str>> {
        self.line.clear();
        let line = self.lines.next_line().with_context(|| format!("cannot read {}", self.name))?;
        let Some(line) = line else { return Ok(None) };
        self.line_number = line.number;
        ensure!(
            line.end != LineEnd::Limit,
            "{}, line {}: a line is longer than {} MB",
            self.name,
            line.number,
            MAX_LINE_BYTES >> 20
        );
        if let Some(label) = self.declaration.and_then(|find| find(line.bytes)) {
            self.declared = Encoding::for_label_no_replacement(label).or(self.declared);
        }
        let decoded = match self.declared.filter(|it| it.output_encoding() != UTF_8) {
            // Its pairs of bytes can look like UTF-8 by chance.
            Some(declared) if !declared.is_single_byte() => declared.decode(line.bytes).0,
            declared => decode(line.bytes, declared.unwrap_or(self.guessed)),
        };
        self.line.push_str(decoded.trim_matches(PADDING));
        if !self.line.is_ascii() {
            self.line.retain(|sign| sign != BYTE_ORDER_MARK);
        }
        Ok(Some(&self.line))
    }

    /// All the remaining lines, each ended by LF.
    pub fn whole(mut self, max_bytes: usize) -> Result<String> {
        let mut text = String::new();
        while let Some(line) = self.next_line()? {
            text.extend([line, "\n"]);
            ensure!(text.len() <= max_bytes, "{} is larger than {} MB", self.name, max_bytes >> 20);
        }
        Ok(text)
    }
}

/// Turns UTF-16 into UTF-8, and drops a byte order mark. Any other bytes pass as they are.
fn without_utf16(input: impl Read + 'static) -> io::Result<Box<dyn Read>> {
    let mut input = BufReader::new(input);
    let unmarked = match input.fill_buf()? {
        [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    };
    Ok(Box::new(
        DecodeReaderBytesBuilder::new().encoding(unmarked).utf8_passthru(true).strip_bom(true).build(input),
    ))
}

fn guess_encoding(head: &[u8]) -> &'static Encoding {
    /// A few names are little to go by, and this hint makes Windows-1252 win where it is close.
    const WESTERN_DOMAIN: &[u8] = b"fr";
    let is_legacy = |line: &&[u8]| str::from_utf8(line).is_err_and(|error| error.error_len().is_some());
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in head.split_inclusive(|byte| b"\r\n".contains(byte)).filter(is_legacy) {
        detector.feed(line, false);
    }
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Deny)
}

fn decode<'a>(line: &'a [u8], legacy: &'static Encoding) -> Cow<'a, str> {
    str::from_utf8(line).map_or_else(|_| legacy.decode(line).0, Cow::Borrowed)
}

/// The number of the line that holds the byte at `offset`.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// A small file, such as settings or a table.
pub fn read_text(path: &Path) -> Result<String> {
    Text::open(path)?.whole(MAX_WHOLE_BYTES)
}

/// A small file that is no pipe or terminal, since opening one of those could block for ever.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    ensure!(fs::metadata(path)?.is_file(), "it is not a file");
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_WHOLE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_WHOLE_BYTES, "it is larger than {} MB", MAX_WHOLE_BYTES >> 20);
    Ok(bytes)
}

#[cfg(test)]
pub mod tests {
    use encoding_rs::{WINDOWS_1251, WINDOWS_1252};

    use super::*;

    fn read(bytes: impl Into<Vec<u8>>) -> String {
        Text::new("file", Cursor::new(bytes.into())).unwrap().whole(usize::MAX).unwrap()
    }

    /// The same text in each encoding and with each line ending.
    pub fn as_people_save_it(text: &str) -> [Vec<u8>; 8] {
        let utf16 =
            |text: &str, bytes_of: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes_of).collect();
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        [
            text.into(),
            text.replace('\n', "\r").into(),
            format!("{text}\u{1a}\0\0").into(),
            WINDOWS_1252.encode(text).0.into(),
            utf16(&windows, u16::to_le_bytes),
            utf16(&windows, u16::to_be_bytes),
            utf16(text, u16::to_le_bytes),
            windows.into(),
        ]
    }

    #[test]
    fn text_is_the_same_however_it_was_saved() {
        for name in ["Zoë", "Muñoz", "Ståhlberg", "Ólafsson, Friðrik", "naïve", "½–½"] {
            let text = format!("[White \"{name}\"]\n\n1. e4");
            as_people_save_it(&text)
                .into_iter()
                .for_each(|bytes| assert_eq!(read(bytes), format!("{text}\n")));
        }
        assert_eq!(read(WINDOWS_1251.encode("Каспаров, Гарри").0), "Каспаров, Гарри\n");
    }

    #[test]
    fn joined_files_keep_their_own_encodings_beyond_the_head_too() {
        let filler = "x\n".repeat(HEAD_BYTES);
        let joined = ["Zoë\n".as_bytes(), filler.as_bytes(), b"Zo\xEB\n", "\u{feff}曹\n".as_bytes()].concat();
        assert_eq!(read(joined), format!("Zoë\n{filler}Zoë\n曹\n"));
    }

    #[test]
    fn endless_input_is_refused_by_the_limit_that_it_passes() {
        let refusal =
            |byte| Text::new("file", io::repeat(byte)).unwrap().whole(1 << 20).unwrap_err().to_string();
        assert_eq!(refusal(b'x'), "file, line 1: a line is longer than 16 MB");
        assert_eq!(refusal(b'\n'), "file is larger than 1 MB");
    }
}
