//! A checksum within a text file, by which we know that we wrote it and that nobody has edited it since.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// What a writer puts near the start of its text, in a place that its format allows. The digits are filled in.
pub const BLANK_SEAL: &str = "sigmacut-seal-0000000000000000";
const DIGITS: usize = 16;
const SEARCHED_BYTES: u64 = 1 << 16;

pub(super) struct Seal {
    offset: u64,
    found: Vec<u8>,
    /// The hash of the file's kind, and of all its bytes but the digits.
    due: String,
}

impl Seal {
    /// `None` if the file has no place for one.
    pub fn of(mut file: &File, kind: &str) -> io::Result<Option<Self>> {
        let (mut start, label) = (Vec::new(), &BLANK_SEAL[..BLANK_SEAL.len() - DIGITS]);
        file.rewind()?;
        file.take(SEARCHED_BYTES).read_to_end(&mut start)?;
        let offset = memchr::memmem::find(&start, label.as_bytes()).map(|place| place + label.len());
        let Some(offset) = offset.filter(|offset| offset + DIGITS <= start.len()) else { return Ok(None) };
        let found = start.drain(offset..offset + DIGITS).collect();
        let mut hasher = Xxh3::with_seed(xxh3_64(kind.as_bytes()));
        io::copy(&mut start.as_slice().chain(file), &mut hasher)?;
        Ok(Some(Self { offset: offset as u64, found, due: format!("{:016x}", hasher.digest()) }))
    }

    pub fn is_intact(&self) -> bool {
        self.found == self.due.as_bytes()
    }

    pub fn fill_in(&self, mut file: &File) -> io::Result<()> {
        file.seek(SeekFrom::Start(self.offset))?;
        file.write_all(self.due.as_bytes())
    }
}
