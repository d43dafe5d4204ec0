//! The opening of each pair of games: from a file, from random moves, or both.

use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::SpooledTempFile;
use xxhash_rust::xxh3::Xxh3;

use super::Refereed;
use crate::engine::{Setup, Variant};
use crate::formats::{Record, Sifter, Source, map_in_parallel};
use crate::game::Dialect;
use crate::io::Text;
use crate::training::{Purpose, rng_for};

/// How many lines, or else whole games, are played through at once on all cores.
const BATCH_OF_LINES: usize = 16_384;
const BATCH_OF_GAMES: usize = 256;
/// A larger book waits in a temporary file.
const MAX_BOOK_BYTES_IN_MEMORY: usize = 8 << 20;
/// Random moves that keep ending the game are given up after this many tries.
const MAX_TRIES: usize = 100;

#[derive(Clone, Debug, Default, clap::Args, Deserialize)]
#[command(next_help_heading = "Openings")]
#[serde(deny_unknown_fields)]
pub struct OpeningSource {
    /// A file of openings, drawn in an order that --seed decides
    #[arg(long = "openings", value_name = "FILE")]
    file: Option<PathBuf>,
    /// Play only so many plies of each of the file's openings
    #[arg(long = "opening-plies", value_name = "PLIES", requires = "file")]
    plies: Option<u16>,
    /// The order in which the file's openings are played [default: random]
    #[arg(long = "opening-order", value_name = "ORDER", requires = "file")]
    order: Option<Order>,
    /// Random moves to play first, or after the file's [default: a few without a file, none with one]
    #[arg(long, value_name = "PLIES")]
    random_plies: Option<u8>,
    /// Only so many of the file's openings are kept, which spares the reading of the others' moves.
    #[arg(skip)]
    #[serde(skip)]
    sample_size: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Order {
    Random,
    Sequential,
}

impl OpeningSource {
    pub fn sample_of(file: Option<PathBuf>, size: usize) -> Self {
        Self { file, sample_size: Some(size), ..Self::default() }
    }
}

/// An opening is a setup whose moves are known to be legal.
impl Setup {
    /// With the dialect that it needs. `usual` is the text of the game's usual start.
    fn of<G: Refereed>(record: Record<G>, like: &G, usual: &str) -> Result<(Self, Dialect)> {
        let Record { start: mut game, turns, .. } = record;
        ensure!(game.has_rules_of(like), "it is for another rule or size");
        let dialect = game.dialect();
        let (mut start, mut moves) = (game.position_text(dialect), Vec::new());
        for turn in turns {
            let name = game.is_legal(turn.mv).then(|| game.move_text(turn.mv, dialect));
            game.replay(turn.mv);
            match name {
                Some(name) => moves.push(name),
                // Not every program takes a null move.
                None => (start, moves) = (game.position_text(dialect), Vec::new()),
            }
        }
        ensure!(game.outcome().is_none(), "the game is already over");
        Ok((Self { start: Some(start).filter(|text| text != usual), moves }, dialect))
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
        Self { start: self.start.clone(), moves: self.moves.iter().map(respell).collect() }
    }
}

pub struct Openings {
    /// An opening a line: its start, a tab and its moves.
    lines: Mutex<SpooledTempFile>,
    /// Where each line begins. Even if they are shuffled, none comes twice before all have come once.
    order: Vec<u64>,
    is_sequential: bool,
    book_hash: Option<String>,
    pub random_plies: usize,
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
        let usual_plies = if source.file.is_some() { 0 } else { G::RANDOM_PLIES };
        let mut openings = Self {
            lines: Mutex::new(SpooledTempFile::new(MAX_BOOK_BYTES_IN_MEMORY)),
            order: Vec::new(),
            is_sequential: source.order == Some(Order::Sequential),
            book_hash: None,
            random_plies: source.random_plies.map_or(usual_plies, usize::from),
            seed,
            dialect: Dialect::Standard,
            has_set_up_positions: false,
        };
        match &source.file {
            Some(file) => openings.read::<G>(Text::open(&folder.join(file))?, variant, source)?,
            None => {
                writeln!(openings.lines.get_mut(), "{}\t", variant.start_text().unwrap_or_default())?;
                openings.order.push(0);
            }
        }
        if !openings.is_sequential {
            openings.order.shuffle(&mut rng_for(Purpose::Openings, seed, 0));
        }
        Ok(openings)
    }

    fn read<G: Refereed>(&mut self, text: Text, variant: Variant, choice: &OpeningSource) -> Result<()> {
        let (name, like, own_start) = (text.name().to_owned(), variant.start::<G>(), variant.start_text());
        ensure!(!text.is_binary() || G::holds_games(text.head()), "{name} is not text");
        let usual = G::default().position_text(Dialect::Standard);
        let mut sources = like.split_games(text);
        if let Some(size) = choice.sample_size {
            sources =
                Box::new(sources.sample(&mut rng_for(Purpose::Openings, self.seed, 0), size).into_iter());
        }
        let opening = |(line, source): (_, Result<_>)| {
            let opening = source.and_then(|source| {
                let mut record = like.read_source(source)?;
                record.turns.truncate(choice.plies.map_or(usize::MAX, usize::from));
                Setup::of(record, &like, &usual)
            });
            (line, opening.context("the opening is left out"))
        };
        let mut sources = sources.peekable();
        let batch = if matches!(sources.peek(), Some((_, Ok(Source::Line(_))))) {
            BATCH_OF_LINES
        } else {
            BATCH_OF_GAMES
        };
        let mut items = map_in_parallel(sources, batch, opening);
        let mut sifter = Sifter::new(&name, "line", log::Level::Warn);
        // Of the openings rather than of their file, so that line endings and comments do not count.
        let (mut hasher, mut lines, mut length) = (Xxh3::new(), BufWriter::new(self.lines.get_mut()), 0);
        while let Some((_, (opening, dialect))) = sifter.next(&mut items)? {
            self.has_set_up_positions |= opening.start != own_start;
            self.dialect = if dialect == Dialect::Standard { self.dialect } else { dialect };
            let (start, moves) = (opening.start.unwrap_or_default(), opening.moves.join(" "));
            [&start, ";", &moves, "\n"].iter().for_each(|part| hasher.update(part.as_bytes()));
            [&start, "\t", &moves, "\n"].iter().try_for_each(|part| lines.write_all(part.as_bytes()))?;
            self.order.push(length);
            length += (start.len() + moves.len() + 2) as u64;
        }
        ensure!(sifter.sound > 0, "{name} holds no opening");
        self.book_hash = Some(format!("{:016x}", hasher.digest()));
        Ok(lines.flush()?)
    }

    fn line_at(&self, offset: u64) -> io::Result<Setup> {
        let (mut lines, mut line) = (self.lines.lock(), String::new());
        lines.seek(SeekFrom::Start(offset))?;
        BufReader::new(&mut *lines).read_line(&mut line)?;
        let (start, moves) = line.split_once('\t').unwrap_or_default();
        let moves = moves.split_whitespace().map(str::to_owned).collect();
        Ok(Setup { start: (!start.is_empty()).then(|| start.to_owned()), moves })
    }

    /// What decides the openings, for the journal.
    pub fn description(&self) -> Value {
        let mut description =
            json!({ "seed": self.seed, "file": self.book_hash, "random_plies": self.random_plies });
        if self.is_sequential {
            description["order"] = "sequential".into();
        }
        description
    }

    /// The opening of the pair with this number, which counts from 1.
    pub fn of_pair<G: Refereed>(&self, pair: u64) -> Setup {
        let line = self.line_at(self.order[((pair - 1) % self.order.len() as u64) as usize]);
        let line = line.expect("our own temporary file can be read").spelled::<G>(self.dialect);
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
        (0..MAX_TRIES).find_map(extend).unwrap_or(line)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;
    use crate::engine::Playable;
    use crate::games::chess::Chess;
    use crate::games::gomoku::{Gomoku, Rule};

    /// In the order of the file.
    fn book<G: Refereed>(text: &str, variant: Variant) -> Vec<String> {
        let mut openings = Openings::load::<G>(&OpeningSource::default(), variant, "".as_ref(), 0).unwrap();
        openings.order.clear();
        openings.lines.get_mut().rewind().unwrap();
        openings
            .read::<G>(
                Text::new("book", Cursor::new(text.to_owned())).unwrap(),
                variant,
                &OpeningSource::default(),
            )
            .unwrap();
        let shown = |Setup { start, moves }| format!("{}: {}", start.unwrap_or_default(), moves.join(" "));
        openings.order.iter().map(|&offset| shown(openings.line_at(offset).unwrap())).collect()
    }

    #[test]
    fn a_book_is_read_from_pgn_and_epd_and_a_bad_or_finished_game_is_left_out() {
        let pgn = "[Event \"?\"]\n\n1. e4 {best} e5 (1... c5) 2.Nf3! Nf6 3. Bc4 Bc5 4. O-O *\n\n\
                   1. e5 *\n1. f3 e5 2. g4 Qh4# 0-1\n\
                   [FEN \"4k3/P7/8/8/8/8/8/4K3 w - - 0 1\"]\n1. Kd1 -- 2. a8=Q+ *\n";
        assert_eq!(
            book::<Chess>(pgn, Variant::usual(Chess::ENTRY)),
            [": e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1", "4k3/P7/8/8/8/8/8/3K4 w - - 2 2: a7a8q"]
        );
        let epd = "# a comment\n8/8/8/8/8/8/8/8 w - -\n4k3/P7/8/8/8/8/8/4K3 w - - bm a8=Q#; hmvc 3;";
        assert_eq!(book::<Chess>(epd, Variant::usual(Chess::ENTRY)), ["4k3/P7/8/8/8/8/8/4K3 w - - 3 1: "]);
    }

    #[test]
    fn offsets_and_names_give_the_same_openings() {
        let variant =
            Variant { game: Gomoku::ENTRY, rule: Rule::Renju as usize, size: Gomoku::read_size("20").ok() };
        let text = "0,0, 1,0, -1,3\n# a comment\n0,0, 0,0\n10,0\nk11z1\n1,2,3\ncaro k11\nk11l11j14\n";
        assert_eq!(book::<Gomoku>(text, variant), ["renju 20x20: k11 l11 j14"; 2]);
    }
}
