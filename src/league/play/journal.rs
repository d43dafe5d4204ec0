//! The append-only file of finished games, one JSON object a line.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use super::Tally;
use super::entry::{self, Entry};
use crate::io::LockedFile;
use crate::league::import::Input;
use crate::learning::text::UTF8_MARK;

/// Far above the longest game.
const MOST_LINE_BYTES: u64 = 16 << 20;

pub struct Journal(LockedFile);

impl Journal {
    /// Creates the file, or hands its games to `replay` and gets ready to append after them.
    pub fn resume(path: &Path, replay: impl FnMut(Entry) -> Result<()>) -> Result<Self> {
        let mut file = LockedFile::open(path)?;
        let tail = read(BufReader::new(&file.file), path, replay)?;
        let mend = |file: &mut File| {
            file.set_len(tail.whole_bytes)?;
            file.seek(std::io::SeekFrom::End(0))?;
            file.write_all(if tail.lacks_newline { b"\n" } else { b"" })
        };
        file.edit(mend).map(|()| Self(file))
    }

    pub fn append(&mut self, entry: &Entry) -> Result<()> {
        let line = serde_json::to_string(entry)? + "\n";
        self.0.edit(|file| file.write_all(line.as_bytes()))
    }
}

/// The games of several journals, each counted once.
pub fn merge(inputs: Vec<Input>) -> Result<Tally> {
    let mut tally = Tally::default();
    for input in inputs {
        read(input.text, &input.path, |entry| tally.add(&entry))?;
    }
    Ok(tally)
}

/// Where a journal's last whole game ends.
#[derive(Default)]
struct Tail {
    whole_bytes: u64,
    lacks_newline: bool,
}

fn read(mut input: impl BufRead, path: &Path, mut take: impl FnMut(Entry) -> Result<()>) -> Result<Tail> {
    let (mut line, mut tail) = (Vec::new(), Tail::default());
    for number in 1.. {
        line.clear();
        let length = input.by_ref().take(MOST_LINE_BYTES).read_until(b'\n', &mut line);
        if length.with_context(|| format!("cannot read {}", path.display()))? == 0 {
            break;
        }
        // A power cut can leave zeros in place of what was being written.
        let written = &line[..line.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        let text = written.strip_prefix(UTF8_MARK).unwrap_or(written).trim_ascii();
        let entries = entries(text).and_then(|entries| {
            let count = entries.len();
            entries.into_iter().try_for_each(&mut take).map(|()| count)
        });
        if entries.with_context(|| format!("{}, line {number}", path.display()))? == 0
            && is_at_end(&mut input)
        {
            break;
        }
        tail = Tail {
            whole_bytes: tail.whole_bytes
                + if is_at_end(&mut input) { written.len() } else { line.len() } as u64,
            lacks_newline: !line.ends_with(b"\n"),
        };
    }
    Ok(tail)
}

fn is_at_end(input: &mut impl BufRead) -> bool {
    input.fill_buf().is_ok_and(<[u8]>::is_empty)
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
