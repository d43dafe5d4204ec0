//! The games in the format that other tools open, kept in step with the journal.

use std::io::{Cursor, Read, Seek, SeekFrom, Write};

use anyhow::{Context, Result, ensure};

use super::Rulebook;
use super::entry::Entry;
use crate::io::{LockedFile, Text};

/// In bytes, between two releases' texts of one game.
const MAX_DIFFERENCE: usize = 4096;

pub struct Record {
    pub file: LockedFile,
    pub rulebook: Rulebook,
}

impl Record {
    /// Writes whatever part of the journal's next game the file lacks. It never overwrites.
    pub fn add(&mut self, entry: &Entry) -> Result<()> {
        let (text, start) = ((self.rulebook.written)(entry)?, self.file.edit(|file| file.stream_position())?);
        let present = self.read(text.len())?;
        if let Some(missing) = text.as_bytes().strip_prefix(present.as_slice()) {
            return self.file.edit(|file| file.write_all(missing));
        }
        self.go_to(start)?;
        ensure!(self.pass_over(entry)?, self.foreign());
        Ok(())
    }

    /// Goes past this game if the file has it next. An earlier release may have spelt it otherwise, on as many lines.
    pub fn pass_over(&mut self, entry: &Entry) -> Result<bool> {
        let (text, start) = ((self.rulebook.written)(entry)?, self.file.edit(|file| file.stream_position())?);
        let present = self.read(text.len() + MAX_DIFFERENCE)?;
        let lines: Vec<_> =
            present.split_inclusive(|&byte| byte == b'\n').take(text.lines().count()).collect();
        let is_there = (self.rulebook.is_written_in)(entry, Text::new("", Cursor::new(lines.concat()))?)?;
        self.go_to(start + if is_there { lines.concat().len() as u64 } else { 0 }).map(|()| is_there)
    }

    fn go_to(&mut self, offset: u64) -> Result<()> {
        self.file.edit(|file| file.seek(SeekFrom::Start(offset)).map(drop))
    }

    /// Fails if the file holds more than the games added so far.
    pub fn expect_end(&mut self) -> Result<()> {
        ensure!(self.read(1)?.is_empty(), self.foreign());
        Ok(())
    }

    fn read(&mut self, most: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = (&self.file.file).take(most as u64).read_to_end(&mut bytes);
        read.map(|_| bytes).with_context(|| format!("cannot read {}", self.file.path.display()))
    }

    fn foreign(&self) -> String {
        let path = self.file.path.display();
        format!("{path} holds something other than this journal's games; move it or name another file")
    }
}
