//! The games in the format that other tools open, kept in step with the journal.

use std::io::{Cursor, Read, Seek, SeekFrom, Write};

use anyhow::{Context, Result, ensure};

use super::Refereed;
use super::entry::Entry;
use crate::formats;
use crate::io::{LockedFile, Text};

/// In bytes, between two releases' texts of one game.
const MAX_DIFFERENCE: usize = 4096;

pub struct Record(pub LockedFile);

impl Record {
    /// Writes whatever part of the journal's next game the file lacks. It never overwrites.
    pub fn add<G: Refereed>(&mut self, entry: &Entry) -> Result<()> {
        let (text, start) = (G::write(&G::record(entry)?), self.0.edit(|file| file.stream_position())?);
        let present = self.read(text.len())?;
        if let Some(missing) = text.as_bytes().strip_prefix(present.as_slice()) {
            return self.0.edit(|file| file.write_all(missing));
        }
        self.go_to(start)?;
        ensure!(self.pass_over::<G>(entry)?, self.foreign());
        Ok(())
    }

    /// Goes past this game if the file has it next. An earlier release may have spelt it otherwise, on as many lines.
    pub fn pass_over<G: Refereed>(&mut self, entry: &Entry) -> Result<bool> {
        let record = G::record(entry)?;
        let (text, start) = (G::write(&record), self.0.edit(|file| file.stream_position())?);
        let present = self.read(text.len() + MAX_DIFFERENCE)?;
        let lines: Vec<_> =
            present.split_inclusive(|&byte| byte == b'\n').take(text.lines().count()).collect();
        let found = record.start.read_games(Text::new("", Cursor::new(lines.concat()))?).next();
        // SGF and GGF once lost some signs of a name.
        let letters = |game: &formats::Record<G>| {
            game.players().map(|it| it.replace(|sign: char| !sign.is_alphanumeric(), ""))
        };
        let is_there = found
            .and_then(|(_, game)| game.ok())
            .is_some_and(|game| game.moves().eq(record.moves()) && letters(&game) == letters(&record));
        self.go_to(start + if is_there { lines.concat().len() as u64 } else { 0 }).map(|()| is_there)
    }

    fn go_to(&mut self, offset: u64) -> Result<()> {
        self.0.edit(|file| file.seek(SeekFrom::Start(offset)).map(drop))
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
