//! The append-only file of finished games, one JSON object a line.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use super::Tally;
use super::entry::{self, Entry};
use crate::league::import::Input;
use crate::learning::files::open_locked;

/// Far above the longest game.
const MOST_LINE_BYTES: u64 = 16 << 20;

pub struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Creates the file, or hands its games to `replay` and gets ready to append after them.
    pub fn resume(path: &Path, replay: impl FnMut(Entry) -> Result<()>) -> Result<Self> {
        let mut file = open_locked(path)?;
        let tail = read(BufReader::new(&file), path, replay)?;
        let mend = |file: &mut File| {
            file.set_len(tail.whole_bytes)?;
            file.seek(std::io::SeekFrom::End(0))?;
            file.write_all(if tail.lacks_newline { b"\n" } else { b"" })
        };
        mend(&mut file).with_context(|| format!("cannot append to {}", path.display()))?;
        Ok(Self { file, path: path.into() })
    }

    pub fn append(&mut self, entry: &Entry) -> Result<()> {
        let line = serde_json::to_string(entry)? + "\n";
        self.file
            .write_all(line.as_bytes())
            .with_context(|| format!("cannot append to {}", self.path.display()))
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
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if !text.is_empty() {
            let entry = parse(text);
            if entry.is_err() && is_torn(text) && is_at_end(&mut input) {
                break;
            }
            entry.and_then(&mut take).with_context(|| format!("{}, line {number}", path.display()))?;
        }
        tail =
            Tail { whole_bytes: tail.whole_bytes + line.len() as u64, lacks_newline: !line.ends_with(b"\n") };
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

fn parse(text: &[u8]) -> Result<Entry> {
    let entry: Entry = match serde_json::from_slice(text) {
        Ok(entry) => entry,
        Err(error) => {
            // Joining two journals glues a torn last line to the next one's first.
            let start = line_start();
            let second = text.windows(start.len()).rposition(|bytes| bytes == start.as_bytes());
            if let Some(second) = second.filter(|&second| second > 0 && is_torn(&text[..second])) {
                return parse(&text[second..]);
            }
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
