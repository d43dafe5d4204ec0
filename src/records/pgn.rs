//! A streaming PGN reader that keeps of each game either what ranking needs or its main line. It checks no move.

use std::io::{self, BufRead};
use std::mem;

use anyhow::{Context, Result, bail, ensure};
use memchr::{memchr, memchr2};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::learning::text::UTF8_MARK;
use crate::learning::text::decode;

const MOST_NESTING: usize = 1000;
/// Far above a whole game on one line.
const MOST_LINE_BYTES: usize = 16 << 20;

#[derive(Debug)]
pub struct Game {
    /// White, then Black.
    pub names: [String; 2],
    /// White's; `None` if the game is unfinished.
    pub score: Option<f64>,
    pub round: String,
    pub start_time: String,
    /// A hash of the position and the moves marked as book; `None` if there is neither.
    pub opening: Option<u64>,
    /// A hash of the position and the main line; `None` without moves.
    pub fingerprint: Option<u64>,
}

/// A game without its comments and variations.
pub struct MainLine {
    /// Where it begins in the file.
    pub line: u64,
    pub position: Option<String>,
    pub tags: Vec<(String, String)>,
    /// What follows the moves, as [`Game::score`] has it.
    pub score: Option<f64>,
    /// The letters and digits of each move, with spaces between the moves.
    pub moves: String,
}

pub fn read(input: impl BufRead) -> Result<Vec<Game>> {
    read_with(Reader::default(), input).map(|reader| reader.games)
}

pub fn main_lines(input: impl BufRead) -> Result<Vec<MainLine>> {
    let reader = Reader { main_lines: Some(Vec::new()), ..Reader::default() };
    read_with(reader, input).map(|reader| reader.main_lines.unwrap_or_default())
}

fn read_with(mut reader: Reader, mut input: impl BufRead) -> Result<Reader> {
    let mut line = Vec::new();
    loop {
        let is_whole = read_line(&mut input, &mut line)?;
        reader.line += 1;
        let text = line.strip_prefix(UTF8_MARK).unwrap_or(&line).trim_ascii();
        // A file that is still being written may stop in the middle of a tag.
        let is_torn = !is_whole && text.starts_with(b"[") && !text.contains(&b']');
        if !is_torn {
            reader.scan(text)?;
        }
        if !is_whole {
            reader.end_game()?;
            return Ok(reader);
        }
    }
}

/// Reads up to LF, CRLF or CR. Returns false if the input ended first.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    loop {
        let buffer = input.fill_buf()?;
        let length = memchr2(b'\n', b'\r', buffer).unwrap_or(buffer.len());
        let ending = buffer.get(length).copied();
        line.extend_from_slice(&buffer[..length]);
        if line.len() > MOST_LINE_BYTES {
            return Err(io::Error::other(format!("a line is longer than {} MB", MOST_LINE_BYTES >> 20)));
        }
        input.consume(length + usize::from(ending.is_some()));
        if ending == Some(b'\r') && input.fill_buf()?.starts_with(b"\n") {
            input.consume(1);
        }
        if ending.is_some() || length == 0 {
            return Ok(ending.is_some());
        }
    }
}

/// The name of the tag that `text` begins with, and what follows the quote that opens its value.
fn tag_start(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let text = text.trim_ascii_start().strip_prefix(b"[")?.trim_ascii_start();
    let length = text.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-+".contains(byte)).count();
    let (name, rest) = text.split_at(length);
    Some((name, rest.trim_ascii_start().strip_prefix(b"\"")?)).filter(|_| length > 0)
}

pub fn begins_with_tag(line: &[u8]) -> bool {
    tag_start(line).is_some()
}

/// A tag's value and what follows the tag. Some programs do not escape quotes or backslashes, so only a
/// quote before the bracket ends the value.
fn tag_value(mut text: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let mut value = Vec::new();
    loop {
        text = match text {
            b"\\\"]" => return Some(([&value[..], b"\\"].concat(), &[])),
            [b'"', rest @ ..] if rest.trim_ascii_start().starts_with(b"]") => {
                return Some((value, &rest.trim_ascii_start()[1..]));
            }
            [b'\\', byte @ (b'"' | b'\\'), rest @ ..] | [byte, rest @ ..] => {
                value.push(*byte);
                rest
            }
            [] => return None,
        };
    }
}

/// White's score, or `Some(None)` for an unfinished game.
fn outcome(word: &[u8]) -> Option<Option<f64>> {
    match word {
        b"1-0" => Some(Some(1.0)),
        b"0-1" => Some(Some(0.0)),
        b"1/2-1/2" | b"1/2" | b"0.5-0.5" | b"\xBD-\xBD" | b"\xC2\xBD-\xC2\xBD" => Some(Some(0.5)),
        b"*" => Some(None),
        _ => None,
    }
}

#[derive(Default)]
struct Reader {
    games: Vec<Game>,
    /// Kept in place of the games, if present.
    main_lines: Option<Vec<MainLine>>,
    line: u64,
    draft: Draft,
    /// The lines on which the open comment and the open variations began.
    comment: Option<u64>,
    variations: Vec<u64>,
}

/// The game being read.
#[derive(Default)]
struct Draft {
    /// The line of its first tag.
    line: Option<u64>,
    /// The values of [`TAGS`], each with its line.
    tags: [Option<(String, u64)>; TAGS.len()],
    /// Kept only for a main line.
    all_tags: Vec<(String, String)>,
    moves: Vec<u8>,
    /// How much of `moves` came from the book.
    book_length: usize,
    /// The result after the moves, with its line.
    ending: Option<(Option<f64>, u64)>,
}

const TAGS: [&str; 7] = ["Event", "White", "Black", "Result", "Round", "FEN", "GameStartTime"];

impl Reader {
    fn scan(&mut self, mut text: &[u8]) -> Result<()> {
        if let Some(opened) = self.comment {
            let meets_a_game = matches!(tag_start(text), Some((b"Event" | b"White", _)));
            ensure!(
                !meets_a_game,
                "line {opened}: the comment is still open at the game on line {}",
                self.line
            );
        } else if text.starts_with(b"%") {
            return Ok(());
        }
        while let [first, rest @ ..] = text {
            if self.comment.is_some() {
                let Some(end) = memchr(b'}', text) else { break };
                (self.comment, text) = (None, &text[end + 1..]);
                continue;
            }
            text = match first {
                b';' => break,
                b'[' => self.tag(text)?,
                b'{' => {
                    self.open_comment(rest);
                    rest
                }
                b'(' => {
                    ensure!(
                        self.variations.len() < MOST_NESTING,
                        "line {}: variations nest more than {MOST_NESTING} deep",
                        self.line
                    );
                    self.variations.push(self.line);
                    rest
                }
                b')' => {
                    let opened = self.variations.pop();
                    opened.with_context(|| format!("line {}: a ) closes no variation", self.line))?;
                    rest
                }
                b' ' | b'\t' => rest,
                _ => {
                    let is_boundary =
                        |byte: &u8| matches!(byte, b' ' | b'\t' | b'{' | b'(' | b')' | b';' | b'[' | b'$');
                    let (word, rest) =
                        text.split_at(1 + rest.iter().position(is_boundary).unwrap_or(rest.len()));
                    self.word(word)?;
                    rest
                }
            };
        }
        Ok(())
    }

    fn open_comment(&mut self, text: &[u8]) {
        self.comment = Some(self.line);
        if self.variations.is_empty() && text.trim_ascii_start().starts_with(b"book") {
            self.draft.book_length = self.draft.moves.len();
        }
    }

    fn tag<'a>(&mut self, text: &'a [u8]) -> Result<&'a [u8]> {
        let line = self.line;
        let parts = tag_start(text).and_then(|(name, rest)| Some((name, tag_value(rest)?)));
        let (name, (value, rest)) =
            parts.with_context(|| format!("line {line}: a tag must have the form [Name \"value\"]"))?;
        if let Some(opened) = self.variations.first() {
            bail!("line {opened}: the variation is still open at the tag on line {line}");
        }
        let slot = TAGS.iter().position(|tag| tag.as_bytes().eq_ignore_ascii_case(name));
        if !self.draft.moves.is_empty() || slot.is_some_and(|slot| self.draft.tags[slot].is_some()) {
            self.end_game()?;
        }
        self.draft.line.get_or_insert(line);
        if self.main_lines.is_some() {
            self.draft.all_tags.push((decode(name).into(), decode(&value).into()));
        }
        if let Some(slot) = slot {
            self.draft.tags[slot] = Some((decode(&value).trim().to_owned(), line));
        }
        Ok(rest)
    }

    fn word(&mut self, word: &[u8]) -> Result<()> {
        if !self.variations.is_empty() || word.starts_with(b"$") {
            return Ok(());
        }
        if let Some(score) = outcome(word) {
            self.draft.line.get_or_insert(self.line);
            self.draft.ending = Some((score, self.line));
            return self.end_game();
        }
        // Without its number and annotation, so that a move is the same however it is written.
        let start = word.iter().rposition(|&byte| byte == b'.').map_or(0, |dot| dot + 1);
        let letters = word[start..].iter().filter(|byte| byte.is_ascii_alphanumeric());
        let length = self.draft.moves.len();
        self.draft.moves.extend(letters);
        self.draft.moves.extend((self.draft.moves.len() > length).then_some(b' '));
        Ok(())
    }

    fn end_game(&mut self) -> Result<()> {
        let Draft { line, tags, all_tags, moves, book_length, ending } = mem::take(&mut self.draft);
        // Text between games is no game.
        let Some(line) = line else { return Ok(()) };
        let [_, white, black, result, round, position, start_time] = tags;
        if let Some(lines) = &mut self.main_lines {
            lines.push(MainLine {
                line,
                position: position.map(|(fen, _)| fen),
                tags: all_tags,
                score: ending.and_then(|(score, _)| score),
                moves: decode(&moves).into(),
            });
            return Ok(());
        }
        let score = score(result, ending)?;
        let [white, black, round, position, start_time] = [white, black, round, position, start_time]
            .map(|tag| tag.map(|(value, _)| value).unwrap_or_default());
        for (side, name) in [("White", &white), ("Black", &black)] {
            let is_named = !name.is_empty() && name != "?";
            ensure!(
                is_named || score.is_none(),
                "line {line}: the game's {side} tag is missing or names nobody"
            );
        }
        let hash = |moves: &[u8]| xxh3_64_with_seed(moves, xxh3_64(position.as_bytes()));
        self.games.push(Game {
            names: [white, black],
            score,
            round,
            start_time,
            opening: (book_length > 0 || !position.is_empty()).then(|| hash(&moves[..book_length])),
            fingerprint: (!moves.is_empty()).then(|| hash(&moves)),
        });
        Ok(())
    }
}

/// What the Result tag and the end of the moves agree on, where both are given.
fn score(tag: Option<(String, u64)>, ending: Option<(Option<f64>, u64)>) -> Result<Option<f64>> {
    let Some((value, line)) = tag.filter(|(value, _)| !matches!(&value[..], "" | "?")) else {
        return Ok(ending.and_then(|(score, _)| score));
    };
    let score = outcome(value.replace(' ', "").replace('–', "-").as_bytes())
        .with_context(|| format!("line {line}: the result {value:?} is none of 1-0, 0-1, 1/2-1/2 and *"))?;
    if let Some((_, last_line)) = ending.filter(|&(other, _)| other != score) {
        bail!("line {last_line}: the moves end in another result than the {value:?} of line {line}");
    }
    Ok(score)
}
