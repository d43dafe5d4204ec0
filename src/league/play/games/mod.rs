//! What the referee needs of each game beyond its rules: its openings and its records.

mod chess;
mod gomoku;
mod othello;

use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::entry::{Entry, Played};
use crate::formats::{Record, Recorded};
use crate::game::{Dialect, Game, Score, Side};
use crate::games::chess::Chess;
use crate::games::gomoku::Gomoku;
use crate::games::othello::Othello;
use crate::protocol::Protocol;

pub trait Refereed: Recorded {
    /// What another program speaks unless the user says otherwise.
    const PROTOCOL: Protocol;
    /// The length of a random opening.
    const RANDOM_PLIES: usize;

    /// Whether a game from this position has the rules and the board of one from `other`.
    fn has_rules_of(&self, _other: &Self) -> bool {
        true
    }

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

    /// A game with all that other tools can be told of it.
    fn record(entry: &Entry) -> Result<Record<Self>> {
        replayed(entry)
    }
}

/// A game of any built-in kind, as `--record` writes it.
pub fn written(entry: &Entry) -> Result<String> {
    fn write<G: Refereed>(entry: &Entry) -> Result<String> {
        G::record(entry).map(|record| G::write(&record))
    }
    match entry.game.as_str() {
        Chess::NAME => write::<Chess>(entry),
        Othello::NAME => write::<Othello>(entry),
        Gomoku::NAME => write::<Gomoku>(entry),
        other => bail!("games of {other:?} have no file but the journal"),
    }
}

/// The moves with what the players said of them, and no tags.
fn replayed<G: Recorded>(entry: &Entry) -> Result<Record<G>> {
    let mut game = G::after::<&str>(entry.start.as_deref(), &[])?;
    let mut record = Record::new(game.clone(), []);
    let played = entry.opening.iter().map(|_| None).chain(entry.moves.iter().map(Some));
    for (name, played) in entry.all_moves().zip(played) {
        let turn = record.push(game.parse_move(name).context("the game cannot be replayed")?);
        game.play(turn.mv);
        turn.evaluation = played.and_then(|it| it.thought.score).map(|score| f64::from(score) / 100.0);
        turn.time = Duration::try_from_secs_f64(played.map_or(0.0, |it| it.seconds))?;
        record.comment(&played.map_or("book".into(), Played::remark));
    }
    Ok(record)
}
