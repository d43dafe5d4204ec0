//! Games and test positions in the forms in which players write and exchange them.

mod chess;
mod gomoku;
mod othello;
pub mod pgn;
mod problems;
mod psq;
#[cfg(test)]
mod tests;
mod wthor;

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

pub use self::chess::split_epd;
pub use self::problems::{Answer, Problem, problems};
use crate::game::{Dialect, Game, Notation, NotationError, Side};
use crate::games::without_comment;

/// What a file holds, each item with its line, or in a binary file its number. A bad one spoils no other.
pub type Items<T> = Vec<(usize, Result<T>)>;

/// How bad a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    pub fn sign(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }
}

/// A move with what a record can say about it. Each format writes the parts that it has a place for.
#[derive(Clone, Debug)]
pub struct Turn<M> {
    pub mv: M,
    pub time: Duration,
    /// For the mover, in pawns or discs.
    pub evaluation: Option<f64>,
    pub mark: Option<Mark>,
    pub comment: String,
    /// The line that should have been played in its place.
    pub better: Vec<M>,
}

impl<M> From<M> for Turn<M> {
    fn from(mv: M) -> Self {
        Self {
            mv,
            time: Duration::ZERO,
            evaluation: None,
            mark: None,
            comment: String::new(),
            better: Vec::new(),
        }
    }
}

/// A game whose moves are legal.
#[derive(Clone, Debug)]
pub struct Record<G: Game> {
    /// Under the names that the game's own format gives them.
    pub tags: Vec<(String, String)>,
    pub start: G,
    pub turns: Vec<Turn<G::Move>>,
    /// A comment after the last move.
    pub ending: String,
}

impl<G: Recorded> Record<G> {
    pub fn new(start: G, moves: impl IntoIterator<Item = G::Move>) -> Self {
        Self {
            tags: Vec::new(),
            start,
            turns: moves.into_iter().map(Turn::from).collect(),
            ending: String::new(),
        }
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    pub fn add_tags<'a>(&mut self, tags: impl IntoIterator<Item = (&'a str, String)>) {
        self.tags.extend(tags.into_iter().map(|(name, value)| (name.to_owned(), value)));
    }

    /// By side. One that the record does not name goes by its colour.
    pub fn players(&self) -> [String; 2] {
        let name =
            |side: usize| self.tag(G::PLAYER_TAGS[side]).filter(|name| !matches!(name.trim(), "" | "?"));
        [0, 1].map(|side| name(side).unwrap_or(G::SIDES[side]).to_owned())
    }

    /// The annotator and the marked plies, for a format that has no marks.
    fn annotation(&self) -> Option<String> {
        let marks =
            (1..).zip(&self.turns).filter_map(|(ply, turn)| Some(format!(" {ply}{}", turn.mark?.sign())));
        Some(format!("{}:{}", self.tag(G::ANNOTATOR_TAG)?, marks.collect::<String>()))
    }

    pub fn moves(&self) -> impl Iterator<Item = G::Move> {
        self.turns.iter().map(|turn| turn.mv)
    }

    /// After the last move.
    pub fn position(&self) -> G {
        let mut game = self.start.clone();
        self.moves().for_each(|mv| game.play(mv));
        game
    }
}

/// A game's notation for people, and its files. The defaults know only lists of moves, one a line.
pub trait Recorded: Notation {
    /// Of the files that [`Self::write`] makes.
    const EXTENSION: &'static str = "txt";
    /// The tags that name the first player and the second.
    const PLAYER_TAGS: [&'static str; 2] = ["PB", "PW"];
    const ANNOTATOR_TAG: &'static str = "AN";

    /// A legal move as players write it.
    fn written_move(&self, mv: Self::Move) -> String {
        self.move_text(mv, Dialect::Standard)
    }

    /// A legal move in any spelling that a player might use.
    fn read_move(&self, text: &str) -> Result<Self::Move, NotationError> {
        self.parse_move(text)
    }

    /// The number of the next move, which is the record's `ply`th, counted from 0.
    fn move_number(&self, ply: usize) -> String {
        format!("{}.", ply + 1)
    }

    /// A line of moves that starts here.
    fn written_line(&self, moves: &[Self::Move]) -> String {
        self.written_moves(moves).join(" ")
    }

    fn written_moves(&self, moves: &[Self::Move]) -> Vec<String> {
        let mut game = self.clone();
        let write = |&mv| {
            let name = game.written_move(mv);
            game.play(mv);
            name
        };
        moves.iter().map(write).collect()
    }

    /// The board as the player of `side` sees it.
    fn board_for(&self, _side: Side) -> String {
        self.diagram(Dialect::Standard)
    }

    /// A start and the moves after it, from one line of text. What it leaves open is as in this position.
    fn read_line(&self, text: &str) -> Result<Record<Self>> {
        let mut game = self.clone();
        let play = |name| game.read_move(name).inspect(|&mv| game.play(mv));
        Ok(Record::new(self.clone(), text.split_whitespace().map(play).collect::<Result<Vec<_>, _>>()?))
    }

    /// The position that such a line ends in.
    fn read_position(&self, text: &str) -> Result<Self> {
        Ok(self.read_line(text)?.position())
    }

    /// One line of a suite.
    fn read_problem(&self, line: &str) -> Result<Problem<Self>> {
        let (position, operations) = problems::split(without_comment(line));
        Problem::with_operations(self.read_position(position)?, operations)
    }

    /// Whether a file is one of whole games rather than of positions.
    fn holds_games(_text: &str) -> bool {
        false
    }

    fn read_games(&self, text: &str) -> Result<Items<Record<Self>>> {
        Ok(games_by_line(self, text))
    }

    /// `None` if the file is in no binary format of this game.
    fn read_binary_games(_bytes: &[u8]) -> Option<Result<Items<Record<Self>>>> {
        None
    }

    /// The tag for a game that ended here with `score` for the first player, by its rules or by resignation.
    fn result_tag(&self, _score: f64) -> Option<(&'static str, String)> {
        None
    }

    /// A comment that gives the first player's score.
    fn score_comment(score: &str) -> String {
        score.into()
    }

    /// Ready for the next game to follow.
    fn write(record: &Record<Self>) -> String {
        let moves = record.start.written_line(&record.moves().collect::<Vec<_>>());
        let line = format!("{} {moves}", record.start.position_text(Dialect::Standard));
        let annotator = record.annotation().map(|text| format!(" # {text}"));
        format!("{}\n", (line + &annotator.unwrap_or_default()).trim())
    }
}

fn games_by_line<G: Recorded>(like: &G, text: &str) -> Items<Record<G>> {
    let lines = (1..).zip(text.lines().map(without_comment)).filter(|(_, line)| !line.is_empty());
    lines.map(|(number, line)| (number, like.read_line(line))).collect()
}

/// Reads each GGF or SGF record of a file. Text between them is no game.
fn games_in_parentheses<T>(text: &str, read: impl Fn(&str) -> Result<T>) -> Items<T> {
    let (mut games, mut line) = (Vec::new(), 1);
    let (mut opened, mut depth, mut is_in_value, mut is_escaped) = ((0, 0), 0_usize, false, false);
    for (place, byte) in text.bytes().enumerate() {
        line += usize::from(byte == b'\n');
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' if is_in_value => is_escaped = true,
            _ if is_in_value => is_in_value = byte != b']',
            b'[' if depth > 0 => is_in_value = true,
            b'(' if depth > 0 => depth += 1,
            b'(' if text[place + 1..].trim_start().starts_with(';') => (opened, depth) = ((line, place), 1),
            b')' if depth > 0 => {
                depth -= 1;
                games.extend((depth == 0).then(|| (opened.0, read(&text[opened.1..=place]))));
            }
            _ => {}
        }
    }
    games.extend((depth > 0).then(|| (opened.0, Err(anyhow!("the record has no end")))));
    games
}

fn has_parenthesised_game(text: &str) -> bool {
    text.split('(').skip(1).any(|rest| rest.trim_start().starts_with(';'))
}

fn has_pgn_tag(text: &str) -> bool {
    text.lines().any(|line| pgn::begins_with_tag(line.as_bytes()))
}

fn pgn_games<T>(text: &str, read: impl Fn(pgn::MainLine) -> Result<T>) -> Result<Items<T>> {
    // Bare moves become a game only by a result.
    let closed = (!has_pgn_tag(text)).then(|| format!("{text}\n*"));
    let mut lines = pgn::main_lines(closed.as_deref().unwrap_or(text).as_bytes()).context("bad PGN")?;
    lines.retain(|game| !game.tags.is_empty() || !game.moves.is_empty());
    Ok(lines.into_iter().map(|game| (game.line as usize, read(game))).collect())
}
