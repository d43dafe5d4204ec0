//! What the referee needs of each game beyond its rules: its openings and its records.

mod chess;
mod gomoku;
mod othello;

use anyhow::{Context, Result};

use super::entry::{Entry, Played};
use super::openings::Opening;
use crate::game::{Dialect, Score, Side};
use crate::protocol::Protocol;
use crate::records::{Record, Recorded, Turn};

pub trait Refereed: Recorded {
    /// What another program speaks unless the user says otherwise.
    const PROTOCOL: Protocol;
    /// The length of a random opening.
    const RANDOM_PLIES: usize;

    /// Openings under this position's rules. An error names its line.
    fn read_openings(&self, text: &str) -> Result<Vec<Opening>>;

    /// What a player must be set to for a game from this position.
    fn dialect(&self) -> Dialect {
        Dialect::Standard
    }

    /// A move's name as `protocol` has it.
    fn spelled(&self, name: &str, _protocol: Protocol) -> String {
        name.into()
    }

    /// The name of the move that a GTP program has given.
    fn name_of_vertex(&self, vertex: String) -> String {
        vertex
    }

    /// The mover's one move, if that is a pass.
    fn forced_pass(&self) -> Option<Self::Move> {
        None
    }

    /// Whether `side` could still win by any series of legal moves. If not, its opponent's flag is a draw.
    fn can_win(&self, _side: Side) -> bool {
        true
    }

    /// The rule by which this game is over.
    fn ending(&self) -> &'static str;

    /// A final margin as players count it, if they do.
    fn counted_margin(_margin: Score) -> Option<i32> {
        None
    }

    /// A game as other tools read it, ready for the next to follow.
    fn record(entry: &Entry) -> Result<String> {
        replayed::<Self>(entry).map(|record| Self::write(&record))
    }
}

/// The moves with what the players said of them, and no tags.
fn replayed<G: Recorded>(entry: &Entry) -> Result<Record<G>> {
    let mut game = G::after::<&str>(entry.start.as_deref(), &[])?;
    let mut record = Record::new(game.clone(), []);
    let comments = entry.opening.iter().map(|_| "book".into()).chain(entry.moves.iter().map(Played::remark));
    for (name, comment) in entry.all_moves().zip(comments) {
        let mv = game.parse_move(name).context("the game cannot be replayed")?;
        record.turns.push(Turn { comment, ..mv.into() });
        game.play(mv);
    }
    Ok(record)
}
