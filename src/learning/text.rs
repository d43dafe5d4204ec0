//! Users' text: read in the encodings that editors, spreadsheets and game programs write, and shown harmlessly.

use std::borrow::Cow;
use std::io::{self, BufReader, Bytes, Cursor, Read};
use std::iter;

use anyhow::{Result, ensure};

use crate::io::printable;

pub const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";
/// What Windows-1252 has at 0x80 to 0x9F, where Latin-1 has control codes.
const WINDOWS_EXTRAS: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// Far above any real book or suite, so that a wrong path cannot fill the memory.
const MOST_TEXT_BYTES: u64 = 256 << 20;

pub fn whole_bytes(input: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(MOST_TEXT_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MOST_TEXT_BYTES, "it is larger than {} MB", MOST_TEXT_BYTES >> 20);
    Ok(bytes)
}

pub fn whole_text(input: impl Read + 'static) -> Result<String> {
    let bytes = whole_bytes(unmarked(input)?)?;
    // Files that were joined have marks in the middle, and DOS ends a file with Ctrl-Z.
    Ok(decode(&bytes).replace("\r\n", "\n").replace('\r', "\n").replace(['\u{feff}', '\u{1a}'], ""))
}

/// UTF-8 if the bytes are valid as that, and otherwise Latin-1 as Windows extends it.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let character = |&byte: &u8| {
        let extra = byte.checked_sub(0x80).and_then(|place| WINDOWS_EXTRAS.chars().nth(place.into()));
        extra.unwrap_or(byte.into())
    };
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(character).collect(), Cow::Borrowed)
}

/// Drops a byte order mark, and turns UTF-16 into UTF-8.
pub fn unmarked(mut input: impl Read + 'static) -> io::Result<Box<dyn Read>> {
    let mut start = Vec::new();
    input.by_ref().take(4).read_to_end(&mut start)?;
    let (mark, unit_of): (usize, Option<UnitOf>) = match start[..] {
        [0xFF, 0xFE, ..] => (2, Some(u16::from_le_bytes)),
        [0xFE, 0xFF, ..] => (2, Some(u16::from_be_bytes)),
        [1..=255, 0, 1..=255, 0] => (0, Some(u16::from_le_bytes)),
        [0, 1..=255, 0, 1..=255] => (0, Some(u16::from_be_bytes)),
        _ if start.starts_with(UTF8_MARK) => (UTF8_MARK.len(), None),
        _ => (0, None),
    };
    let rest = Cursor::new(start.split_off(mark)).chain(input);
    Ok(match unit_of {
        Some(unit_of) => {
            Box::new(Utf16 { bytes: BufReader::new(rest).bytes(), unit_of, ready: Cursor::default() })
        }
        None => Box::new(rest),
    })
}

/// Safe as the content of an element or of a quoted attribute, in HTML and in SVG.
pub fn escape(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    entities.iter().fold(printable(text), |text, &(sign, entity)| text.replace(sign, entity))
}

type UnitOf = fn([u8; 2]) -> u16;

struct Utf16<R> {
    bytes: Bytes<BufReader<R>>,
    unit_of: UnitOf,
    ready: Cursor<String>,
}

impl<R: Read> Utf16<R> {
    fn next_unit(&mut self) -> Option<io::Result<u16>> {
        let (first, second) = (self.bytes.next()?, self.bytes.next()?);
        Some(first.and_then(|first| Ok((self.unit_of)([first, second?]))))
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const CHUNK_UNITS: usize = 4096;
        if self.ready.position() == self.ready.get_ref().len() as u64 {
            let mut units: Vec<u16> =
                iter::from_fn(|| self.next_unit()).take(CHUNK_UNITS).collect::<io::Result<_>>()?;
            let splits_a_character = matches!(units.last(), Some(0xD800..=0xDBFF));
            if splits_a_character {
                units.extend(self.next_unit().transpose()?);
            }
            self.ready = Cursor::new(String::from_utf16_lossy(&units));
        }
        self.ready.read(buffer)
    }
}
