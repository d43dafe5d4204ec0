//! The games in the format that other tools open, kept in step with the journal.

use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Refereed;
use super::entry::Entry;
use crate::io::LockedFile;

pub struct Record(LockedFile);

impl Record {
    pub fn open(path: &Path) -> Result<Self> {
        LockedFile::open(path).map(Self)
    }

    /// Writes whatever part of the journal's next game the file lacks. It never overwrites.
    pub fn add<G: Refereed>(&mut self, entry: &Entry) -> Result<()> {
        let text = G::record(entry)?;
        let present = self.read(text.len())?;
        let missing = text.as_bytes().strip_prefix(present.as_slice()).with_context(|| self.foreign())?;
        self.0.edit(|file| file.write_all(missing))
    }

    /// Fails if the file holds more than the games added so far.
    pub fn expect_end(&mut self) -> Result<()> {
        ensure!(self.read(1)?.is_empty(), self.foreign());
        Ok(())
    }

    fn read(&mut self, most: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = (&self.0.file).take(most as u64).read_to_end(&mut bytes);
        read.map(|_| bytes).with_context(|| format!("cannot read {}", self.0.path.display()))
    }

    fn foreign(&self) -> String {
        format!(
            "{} holds something other than this journal's games; move it or name another file",
            self.0.path.display()
        )
    }
}
