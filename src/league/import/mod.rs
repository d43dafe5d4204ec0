//! Results from other programs: payoff tables as CSV, and games as PGN.

mod numbers;
mod pairs;
mod payoff_csv;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::evaluation::{PayoffTable, Results};
use crate::learning::text::decode;
use crate::learning::text::unmarked;
use crate::records::pgn;

/// The kind of a file is told from this much of its beginning.
const OPENING_BYTES: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    PayoffCsv,
    Pgn,
    Journal,
}

/// An open file of any encoding. It is read only once, so it may be a pipe.
pub struct Input {
    pub path: PathBuf,
    pub kind: Kind,
    /// Without a byte order mark, and never UTF-16.
    pub text: Box<dyn BufRead>,
}

/// What was read, and what had to be assumed or left out.
#[derive(Debug)]
pub struct Imported<T> {
    pub content: T,
    pub notes: Vec<String>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        Self::over(File::open(path).with_context(|| format!("cannot read {}", path.display()))?, path)
    }

    fn over(bytes: impl Read + 'static, path: &Path) -> Result<Self> {
        let (shown, mut opening) = (path.display(), Vec::new());
        let unreadable = || format!("cannot read {shown}");
        let mut text = unmarked(bytes).with_context(unreadable)?;
        text.by_ref().take(OPENING_BYTES).read_to_end(&mut opening).with_context(unreadable)?;
        ensure!(!opening.trim_ascii().is_empty(), "{shown} is empty");
        // A PGN may begin with a comment in braces, but no line of a journal is a tag.
        let kind = if opening.split(|byte| b"\r\n".contains(byte)).any(pgn::begins_with_tag) {
            Kind::Pgn
        } else if opening.trim_ascii_start().starts_with(b"{") {
            Kind::Journal
        } else {
            ensure!(
                !opening.contains(&0),
                "{shown} is not text; unpack an archive, and save a workbook as CSV"
            );
            Kind::PayoffCsv
        };
        let text = BufReader::with_capacity(OPENING_BYTES as usize, Cursor::new(opening).chain(text));
        Ok(Self { path: path.into(), kind, text: Box::new(text) })
    }
}

pub fn read_payoffs(mut input: Input) -> Result<Imported<PayoffTable>> {
    const MAX_BYTES: u64 = 1 << 25;
    let (shown, mut bytes) = (input.path.display(), Vec::new());
    let read = input.text.by_ref().take(MAX_BYTES).read_to_end(&mut bytes);
    let length = read.with_context(|| format!("cannot read {shown}"))?;
    ensure!((length as u64) < MAX_BYTES, "{shown} is too large for a payoff table, and has no PGN tags");
    payoff_csv::parse(&decode(&bytes)).with_context(|| shown.to_string())
}

/// Merges the files. A name stands for the same player in all of them.
pub fn read_games(inputs: Vec<Input>) -> Result<Imported<Results>> {
    let mut collection = pairs::Collection::default();
    let paths: Vec<String> = inputs.iter().map(|input| input.path.display().to_string()).collect();
    for (input, path) in inputs.into_iter().zip(&paths) {
        collection.add(pgn::read(input.text).with_context(|| path.clone())?);
    }
    collection.finish().with_context(|| paths.join(", "))
}
