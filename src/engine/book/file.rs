//! A book on disk: a line of JSON, and then entries of one size in the order of their keys. It is searched where
//! it lies, so that any book opens at once.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::num::NonZeroU16;

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

const FORMAT: &str = "sigmacut-book";
const VERSION: u32 = 1;
const MAX_HEADER_BYTES: u64 = 1024;
pub const RECORD_BYTES: usize = 16;
/// So many of a Polyglot book's keys are looked at to tell it from any other file.
const PROBES: u64 = 64;

/// Begins with its key, high byte first, in our books as in Polyglot's.
pub type Record = [u8; RECORD_BYTES];

pub fn key_of(record: &Record) -> u64 {
    u64::from_be_bytes(record.as_chunks().0[0])
}

/// A position of a book. Values are the mover's, in hundredths of a pawn or a disc.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub value: i16,
    /// The best move that leaves the book, on the position's image with the least key.
    pub exit: Option<NonZeroU16>,
    pub exit_value: i16,
    /// Of the search that found it.
    pub depth: u16,
}

impl Entry {
    pub fn of(record: &Record) -> Self {
        let [value, exit, exit_value, depth] =
            [4, 5, 6, 7].map(|field| u16::from_be_bytes(record.as_chunks().0[field]));
        Self { value: value as i16, exit: NonZeroU16::new(exit), exit_value: exit_value as i16, depth }
    }

    fn record(self, key: u64) -> Record {
        let fields =
            [self.value as u16, self.exit.map_or(0, NonZeroU16::get), self.exit_value as u16, self.depth];
        fields.into_iter().fold(u128::from(key), |all, field| all << 16 | u128::from(field)).to_be_bytes()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Header {
    format: String,
    version: u32,
    pub game: String,
    positions: u64,
    checksum: String,
}

impl Header {
    /// With its length, unless the file is not a book of ours.
    pub fn read(input: impl Read) -> Result<Option<(Self, u64)>> {
        let mut start = Vec::new();
        input.take(MAX_HEADER_BYTES).read_to_end(&mut start)?;
        let line = start.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        let fields: serde_json::Value = serde_json::from_slice(line).unwrap_or_default();
        if fields["format"] != FORMAT {
            return Ok(None);
        }
        ensure!(
            fields["version"] == VERSION,
            "the book has version {}; this release reads {VERSION}",
            fields["version"]
        );
        Ok(Some((
            serde_json::from_value(fields).context("the book's first line is damaged")?,
            line.len() as u64,
        )))
    }
}

/// `entries` are in the order of their keys.
pub fn write(game: &str, entries: &[(u64, Entry)], out: &mut dyn Write) -> io::Result<()> {
    let (mut records, mut hasher) = (entries.iter().map(|&(key, entry)| entry.record(key)), Xxh3::new());
    records.clone().for_each(|record| hasher.update(&record));
    let (positions, checksum) = (entries.len() as u64, format!("{:016x}", hasher.digest()));
    let header = Header { format: FORMAT.into(), version: VERSION, game: game.into(), positions, checksum };
    let mut out = io::BufWriter::new(out);
    writeln!(out, "{}", serde_json::to_string(&header)?)?;
    records.try_for_each(|record| out.write_all(&record))?;
    out.flush()
}

trait Source: Read + Seek + Send {}

impl<T: Read + Seek + Send> Source for T {}

pub struct Records {
    source: Mutex<Box<dyn Source>>,
    start: u64,
    pub count: u64,
    /// A Polyglot book has none.
    pub header: Option<Header>,
}

impl Records {
    pub fn of_bytes(bytes: &'static [u8]) -> Result<Self> {
        Self::open(Box::new(Cursor::new(bytes)))
    }

    pub fn of_file(file: File) -> Result<Self> {
        Self::open(Box::new(file))
    }

    fn open(mut source: Box<dyn Source>) -> Result<Self> {
        let (header, start) =
            Header::read(&mut source)?.map_or((None, 0), |(header, length)| (Some(header), length));
        let bytes = source.seek(SeekFrom::End(0))? - start;
        let (count, is_whole) = (bytes / RECORD_BYTES as u64, bytes.is_multiple_of(RECORD_BYTES as u64));
        let records = Self { source: Mutex::new(source), start, count, header };
        match &records.header {
            Some(header) => {
                ensure!(is_whole && header.positions == count, "the book is damaged: its length is wrong")
            }
            None if is_whole && count > 0 && records.seems_sorted()? => {}
            None => bail!(
                "it is no book that can be played from; `sigmacut book import` reads Edax's and Egaroucid's"
            ),
        }
        Ok(records)
    }

    fn seems_sorted(&self) -> io::Result<bool> {
        let keys = (0..=PROBES).map(|probe| Ok(key_of(&self.get((self.count - 1) * probe / PROBES)?)));
        Ok(keys.collect::<io::Result<Vec<_>>>()?.is_sorted())
    }

    fn get(&self, index: u64) -> io::Result<Record> {
        let (mut source, mut record) = (self.source.lock(), Record::default());
        source.seek(SeekFrom::Start(self.start + index * RECORD_BYTES as u64))?;
        source.read_exact(&mut record).map(|()| record)
    }

    /// A file that can no longer be read has no more records, and the engine thinks for itself.
    pub fn with_key(&self, key: u64) -> impl Iterator<Item = Record> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            if self.get(middle).is_ok_and(|record| key_of(&record) < key) {
                low = middle + 1
            } else {
                high = middle
            }
        }
        (low..self.count).map_while(move |index| self.get(index).ok().filter(|record| key_of(record) == key))
    }

    /// Every entry of a book of ours, checked against its checksum.
    pub fn entries(&self) -> Result<Vec<(u64, Entry)>> {
        let header =
            self.header.as_ref().context("a Polyglot book has no values, and can only be played from")?;
        let (mut source, mut bytes) = (self.source.lock(), Vec::new());
        source.seek(SeekFrom::Start(self.start)).and_then(|_| source.read_to_end(&mut bytes))?;
        ensure!(
            format!("{:016x}", xxh3_64(&bytes)) == header.checksum,
            "the book is damaged: its checksum is wrong"
        );
        Ok(bytes.as_chunks().0.iter().map(|record| (key_of(record), Entry::of(record))).collect())
    }
}
