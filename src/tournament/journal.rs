//! The append-only file of finished games, one JSON object a line.

use std::io::{BufReader, Seek, SeekFrom, Write};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use super::Tally;
use super::entry::{self, Entry};
use crate::io::{LineEnd, Lines, LockedFile, Text};

/// Far above the longest game.
const MAX_LINE_BYTES: usize = 16 << 20;

pub struct Journal(LockedFile);

impl Journal {
    /// Hands the file's games to `replay` and gets ready to append after them.
    pub fn resume(mut file: LockedFile, mut replay: impl FnMut(Entry) -> Result<()>) -> Result<Self> {
        let path = &file.path;
        // A last line that nothing ends is either torn, and is cut off, or whole, and is ended.
        let (mut whole_bytes, mut lacks_newline) = (None, false);
        let mut lines = Lines::new(BufReader::new(&file.file), MAX_LINE_BYTES);
        while let Some(line) = lines.next_line().with_context(|| format!("cannot read {}", path.display()))? {
            let text = String::from_utf8_lossy(line.bytes);
            let count = take_games(&text, &mut replay)
                .with_context(|| format!("{}, line {}", path.display(), line.number))?;
            let written = line.bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
            lacks_newline = line.end != LineEnd::Break && count > 0;
            whole_bytes = (line.end != LineEnd::Break)
                .then(|| line.offset + if count > 0 { written as u64 } else { 0 });
        }
        file.edit(|file| {
            whole_bytes.map(|length| file.set_len(length)).transpose()?;
            file.seek(SeekFrom::End(0))?;
            file.write_all(if lacks_newline { b"\n" } else { b"" })
        })?;
        Ok(Self(file))
    }

    pub fn append(&mut self, entry: &Entry) -> Result<()> {
        let line = serde_json::to_string(entry)? + "\n";
        self.0.edit(|file| file.write_all(line.as_bytes()))
    }
}

/// The games of several journals, each counted once. `visit` sees them all.
pub fn merge(journals: Vec<Text>, mut visit: impl FnMut(&Entry) -> Result<()>) -> Result<Tally> {
    let mut tally = Tally::default();
    for mut text in journals {
        while let Some(line) = text.next_line()? {
            let taken = take_games(line, |entry| tally.add(&entry).and_then(|_| visit(&entry)));
            taken.with_context(|| format!("{}, line {}", text.name(), text.line_number()))?;
        }
    }
    Ok(tally)
}

/// Returns how many whole games the line has.
fn take_games(line: &str, take: impl FnMut(Entry) -> Result<()>) -> Result<usize> {
    // A power cut can leave zeros in place of what was being written.
    let entries = entries(line.trim_matches(['\0', '\u{feff}']).trim().as_bytes())?;
    let count = entries.len();
    entries.into_iter().try_for_each(take).map(|()| count)
}

fn line_start() -> String {
    format!("{{\"format\":\"{}\"", entry::FORMAT)
}

/// Whether this is the start of a line of ours, and no more.
fn is_torn(text: &[u8]) -> bool {
    let is_ours = text.iter().zip(line_start().bytes()).all(|(&found, wanted)| found == wanted);
    is_ours && serde_json::from_slice::<Value>(text).is_err_and(|error| error.is_eof())
}

/// The whole games of a line. Joining journals glues one's last line, torn or not, to the next one's first.
fn entries(text: &[u8]) -> Result<Vec<Entry>> {
    match (parse(text), memchr::memmem::rfind(text, line_start().as_bytes())) {
        (Ok(entry), _) => Ok(vec![entry]),
        (Err(_), Some(second @ 1..)) => {
            let parts = [&text[..second], &text[second..]].into_iter().filter(|part| !is_torn(part));
            parts.map(parse).collect()
        }
        (Err(_), _) if is_torn(text) => Ok(Vec::new()),
        (Err(error), _) => Err(error),
    }
}

fn parse(text: &[u8]) -> Result<Entry> {
    let entry: Entry = match serde_json::from_slice(text) {
        Ok(entry) => entry,
        Err(error) => {
            let line: Value = serde_json::from_slice(text).unwrap_or_default();
            if line["format"] == entry::FORMAT {
                check_version(&line["version"])?;
            }
            return Err(anyhow!("this is not a game of a Sigmacut journal: {error}"));
        }
    };
    check_version(&entry.version.into())?;
    ensure!([0.0, 0.5, 1.0].contains(&entry.score), "the score is {}, not 0, 0.5 or 1", entry.score);
    ensure!(entry.first != entry.second && entry.pair > 0, "the players or the pair's number are impossible");
    Ok(entry)
}

fn check_version(version: &Value) -> Result<()> {
    ensure!(*version == entry::VERSION, "it has version {version}; this release reads {}", entry::VERSION);
    Ok(())
}
