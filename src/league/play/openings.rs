//! The opening of each pair of games: from a file, from random moves, or both.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rand::seq::{IndexedRandom, SliceRandom};
use serde::Deserialize;
use serde_json::{Value, json};
use xxhash_rust::xxh3::Xxh3;

use super::Refereed;
use crate::game::Dialect;
use crate::games::{Variant, without_comment};
use crate::io::read_text;
use crate::learning::{Purpose, rng_for};

/// Random moves that keep ending the game are given up after this many tries.
const MOST_TRIES: usize = 100;

#[derive(Clone, Debug, Default, clap::Args, Deserialize)]
#[command(next_help_heading = "Openings")]
#[serde(deny_unknown_fields)]
pub struct OpeningSource {
    /// A file of openings, drawn in an order that --seed decides
    #[arg(long = "openings", value_name = "FILE")]
    file: Option<PathBuf>,
    /// Random moves to play first, or after the file's [default: a few without a file, none with one]
    #[arg(long, value_name = "PLIES")]
    random_plies: Option<u8>,
}

impl OpeningSource {
    pub fn new(file: Option<PathBuf>, random_plies: u8) -> Self {
        Self { file, random_plies: Some(random_plies) }
    }
}

/// A position and legal moves from it, in the game's notation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opening {
    /// `None` for the game's usual start.
    pub start: Option<String>,
    pub moves: Vec<String>,
    pub dialect: Dialect,
}

impl Opening {
    /// Fails if the game is over after the moves.
    pub fn new<G: Refereed>(start: &G, moves: &[G::Move]) -> Result<Self> {
        let dialect = start.dialect();
        let text = Some(start.position_text(dialect));
        let opening = Self {
            start: text.filter(|text| *text != G::default().position_text(dialect)),
            moves: start.clone().line_text(moves, dialect),
            dialect,
        };
        ensure!(opening.position::<G>().outcome().is_none(), "the game is already over");
        Ok(opening)
    }

    pub fn position<G: Refereed>(&self) -> G {
        G::after(self.start.as_deref(), &self.moves).expect("an opening is made of legal moves")
    }

    /// The same opening for players that are set to `dialect`.
    fn spelled<G: Refereed>(&self, dialect: Dialect) -> Self {
        let mut game = G::after::<&str>(self.start.as_deref(), &[]).expect("the start was read before");
        let respell = |text: &String| {
            let mv = game.parse_move(text).expect("the move was read before");
            let name = game.move_text(mv, dialect);
            game.play(mv);
            name
        };
        Self { start: self.start.clone(), moves: self.moves.iter().map(respell).collect(), dialect }
    }
}

pub struct Openings {
    /// Shuffled, so that none comes twice before all have come once.
    book: Vec<Opening>,
    book_hash: Option<String>,
    random_plies: usize,
    seed: u64,
    /// What the players must be set to for every opening to be playable.
    pub dialect: Dialect,
    pub has_set_up_positions: bool,
}

impl Openings {
    pub fn load<G: Refereed>(
        source: &OpeningSource,
        variant: Variant,
        folder: &Path,
        seed: u64,
    ) -> Result<Self> {
        let mut book = match source.file.as_ref().map(|file| folder.join(file)) {
            Some(path) => {
                let book = variant
                    .start::<G>()
                    .read_openings(&read_text(&path)?)
                    .with_context(|| path.display().to_string())?;
                ensure!(!book.is_empty(), "{} holds no opening", path.display());
                book
            }
            None => vec![Opening { start: variant.start_text(), ..Opening::default() }],
        };
        let book_hash = source.file.is_some().then(|| hash(&book));
        let usual_plies = if source.file.is_some() { 0 } else { G::RANDOM_PLIES };
        let dialect = book.iter().map(|opening| opening.dialect).find(|it| *it != Dialect::Standard);
        book.shuffle(&mut rng_for(Purpose::Openings, seed, 0));
        let random_plies = source.random_plies.map_or(usual_plies, usize::from);
        let has_set_up_positions = book.iter().any(|opening| opening.start != variant.start_text());
        Ok(Self {
            book,
            book_hash,
            has_set_up_positions,
            random_plies,
            seed,
            dialect: dialect.unwrap_or_default(),
        })
    }

    /// What decides the openings, for the journal.
    pub fn description(&self) -> Value {
        json!({ "seed": self.seed, "file": self.book_hash, "random_plies": self.random_plies })
    }

    /// The opening of the pair with this number, which counts from 1.
    pub fn of_pair<G: Refereed>(&self, pair: u64) -> Opening {
        let line = self.book[((pair - 1) % self.book.len() as u64) as usize].spelled::<G>(self.dialect);
        let mut rng = rng_for(Purpose::Openings, self.seed, pair);
        let extend = |_| {
            let (mut opening, mut game) = (line.clone(), line.position::<G>());
            for _ in 0..self.random_plies {
                let mv = *game.opening_moves().choose(&mut rng)?;
                opening.moves.push(game.move_text(mv, self.dialect));
                game.play(mv);
                game.outcome().is_none().then_some(())?;
            }
            Some(opening)
        };
        (0..MOST_TRIES).find_map(extend).unwrap_or(line)
    }
}

/// Of the openings rather than of their file, so that line endings and comments do not count.
fn hash(book: &[Opening]) -> String {
    let mut hasher = Xxh3::new();
    for Opening { start, moves, .. } in book {
        hasher.update(format!("{};{}\n", start.as_deref().unwrap_or_default(), moves.join(" ")).as_bytes());
    }
    format!("{:016x}", hasher.digest())
}

/// Reads one opening from each line that is neither blank nor a comment.
pub fn by_line(text: &str, read: impl Fn(&str) -> Result<Opening>) -> Result<Vec<Opening>> {
    let lines = text.lines().map(without_comment).zip(1..).filter(|(line, _)| !line.is_empty());
    lines.map(|(line, number)| read(line).with_context(|| format!("line {number}"))).collect()
}
