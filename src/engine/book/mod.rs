//! Opening books: ours, whose positions have values, and Polyglot's, whose moves have weights.

pub mod file;
mod symmetry;

use std::cmp::Reverse;
use std::fs::File;
use std::io::BufRead;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use rand::Rng;
use rand::seq::IndexedRandom;

use self::file::{Entry, Records};
pub use self::symmetry::{Canonical, after, distinct_moves};
use crate::game::{MAX_PLY, Score};
use crate::search::{Heuristics, Searchable};

/// At this `BookVariety`, a Polyglot move's chance is its share of the weights.
pub const USUAL_VARIETY: u64 = 50;

/// A position of another program's book, and its best move out of that book. Values are in hundredths.
pub struct Imported<G: Searchable> {
    pub game: G,
    pub value: i16,
    pub exit: Option<(G::Move, i16)>,
    pub depth: u16,
}

pub type MoveDecoder<G, M> = fn(&G, u16) -> Option<M>;

/// What books need of a game. The defaults suit one without symmetries.
pub trait Booked: Searchable {
    const EMBEDDED_BOOK: &'static [u8] = &[];
    /// The legal move that a Polyglot entry names. [`Self::book_key`] is then Polyglot's.
    const POLYGLOT_MOVE: Option<MoveDecoder<Self, Self::Move>> = None;
    /// Whether an analysis lists a move without its mirror images.
    const LISTS_IMAGES_ONCE: bool = false;

    /// The number of ways to turn or mirror the board. The first leaves it as it is.
    fn symmetries(&self) -> usize {
        1
    }

    fn image(&self, mv: Self::Move, _symmetry: usize) -> Self::Move {
        mv
    }

    /// The key of the position's image. Books store it, so it must never change.
    fn book_key(&self, _symmetry: usize) -> u64 {
        self.zobrist_key()
    }

    fn import_book(_input: &mut dyn BufRead, _add: &mut dyn FnMut(Imported<Self>)) -> Result<()> {
        bail!("no other program's books of {} can be imported", Self::NAME)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove<M> {
    pub mv: M,
    /// For the mover, in hundredths. A Polyglot book has a weight instead.
    pub score: Option<i32>,
    pub weight: Option<u16>,
    pub depth: u16,
    /// It is the best of the moves that lead out of the book.
    pub is_exit: bool,
}

#[derive(Clone)]
pub struct Book(Arc<Records>);

impl Book {
    pub fn embedded<G: Booked>() -> Option<Self> {
        let records = (!G::EMBEDDED_BOOK.is_empty()).then(|| Records::of_bytes(G::EMBEDDED_BOOK));
        records.map(|it| Self(it.expect("the embedded book is tested").into()))
    }

    pub fn open<G: Booked>(path: &Path) -> Result<Self> {
        ensure!(!path.exists() || path.is_file(), "it is not a regular file");
        let records = Records::of_file(File::open(path).context("it cannot be read")?)?;
        match &records.header {
            Some(header) => {
                ensure!(header.game == G::NAME, "the book is for {:?}, not {}", header.game, G::NAME)
            }
            None => ensure!(G::POLYGLOT_MOVE.is_some(), "it is no book for {}", G::NAME),
        }
        Ok(Self(records.into()))
    }

    pub fn records(&self) -> &Records {
        &self.0
    }

    /// The best first.
    pub fn moves<G: Booked>(&self, game: &G) -> Vec<BookMove<G::Move>> {
        let mut moves = match G::POLYGLOT_MOVE.filter(|_| self.0.header.is_none()) {
            Some(decode) => self.weighted_moves(game, decode),
            None => {
                valued_moves(&mut game.clone(), &|key| self.0.with_key(key).next().map(|it| Entry::of(&it)))
            }
        };
        moves.sort_by_key(|it| (Reverse((it.score, it.weight)), it.is_exit));
        moves
    }

    fn weighted_moves<G: Booked>(&self, game: &G, decode: MoveDecoder<G, G::Move>) -> Vec<BookMove<G::Move>> {
        let read = |record: file::Record| {
            let [bits, weight] = [4, 5].map(|field| u16::from_be_bytes(record.as_chunks().0[field]));
            let mv = decode(game, bits).filter(|_| weight > 0)?;
            Some(BookMove { mv, score: None, weight: Some(weight), depth: 0, is_exit: false })
        };
        self.0.with_key(game.book_key(0)).filter_map(read).collect()
    }

    /// A move that stays in the book and loses at most `margin`, or one drawn by its weight. With no `variety`, the best.
    pub fn choose<G: Booked>(
        &self,
        game: &G,
        variety: u64,
        margin: i32,
        rng: &mut impl Rng,
    ) -> Option<BookMove<G::Move>> {
        let (mut moves, mut game) = (self.moves(game), game.clone());
        // A book knows nothing of the way to a position, and could go round in circles.
        moves.retain(|it| !after(&mut game, it.mv, |game, _| is_drawn(game)));
        let best = *moves.first()?;
        moves.retain(|it| {
            !it.is_exit && it.score.zip(best.score).is_none_or(|(own, best)| own >= best - margin)
        });
        if variety == 0 {
            return moves.first().copied();
        }
        let share = |it: &BookMove<_>| {
            it.weight.zip(best.weight).map_or(1.0, |(own, best)| f64::from(own) / f64::from(best))
        };
        moves.choose_weighted(rng, |it| share(it).powf(USUAL_VARIETY as f64 / variety as f64)).ok().copied()
    }
}

fn is_drawn<G: Searchable>(game: &G) -> bool {
    G::Heuristics::known_bounds(game, MAX_PLY - 1) == (Score::DRAW, Score::DRAW)
}

/// The moves that lead to a position which `find` knows, and the position's own exit.
pub fn valued_moves<G: Booked>(game: &mut G, find: &dyn Fn(u64) -> Option<Entry>) -> Vec<BookMove<G::Move>> {
    let canonical = Canonical::of(game);
    let Some(entry) = find(canonical.key) else { return Vec::new() };
    let moves = game.legal_moves();
    let valued = |mv| {
        let linked = after(game, mv, |child, sign| find(Canonical::of(child).key).map(|it| (sign, it)));
        let (score, depth) = match linked {
            Some((sign, child)) => (sign * i32::from(child.value), child.depth),
            None if canonical.is_stored_as(game, mv, entry.exit?) => (entry.exit_value.into(), entry.depth),
            None => return None,
        };
        Some(BookMove { mv, score: Some(score), weight: None, depth, is_exit: linked.is_none() })
    };
    moves.into_iter().filter_map(valued).collect()
}
