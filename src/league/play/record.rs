//! The games in the format that other tools open, kept in step with the journal.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::learning::files::open_locked;

pub struct Record {
    file: File,
    path: PathBuf,
}

impl Record {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { file: open_locked(path)?, path: path.into() })
    }

    /// Writes whatever part of the journal's next game the file lacks. It never overwrites.
    pub fn add(&mut self, text: &str) -> Result<()> {
        let present = self.read(text.len())?;
        let missing = text.as_bytes().strip_prefix(present.as_slice()).with_context(|| self.foreign())?;
        self.file.write_all(missing).with_context(|| format!("cannot append to {}", self.path.display()))
    }

    /// Fails if the file holds more than the games added so far.
    pub fn expect_end(&mut self) -> Result<()> {
        ensure!(self.read(1)?.is_empty(), self.foreign());
        Ok(())
    }

    fn read(&mut self, most: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = (&self.file).take(most as u64).read_to_end(&mut bytes);
        read.map(|_| bytes).with_context(|| format!("cannot read {}", self.path.display()))
    }

    fn foreign(&self) -> String {
        format!(
            "{} holds something other than this journal's games; move it or name another file",
            self.path.display()
        )
    }
}
