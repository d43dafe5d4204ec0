//! What the referee needs of each game beyond its rules: its openings and its records.

use std::any::Any;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::entry::{Entry, Played};
use crate::engine::Variant;
use crate::formats::{Record, Recorded};
use crate::game::{Dialect, Score, Side};
use crate::protocol::Protocol;

/// The points of the side to move in a position of the game, if tablebases know them.
pub type Arbiter = Box<dyn Fn(&dyn Any) -> Option<f64> + Send + Sync>;

pub trait Refereed: Recorded {
    /// What another program speaks unless the user says otherwise.
    const PROTOCOL: &'static Protocol;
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

    /// What a UCI program must be set to.
    fn uci_options(variant: Variant, _dialect: Dialect) -> Vec<(&'static str, &'static str)> {
        if variant.game.stands_alone() { Vec::new() } else { vec![("UCI_Variant", variant.in_uci().1)] }
    }

    /// A move's name as `protocol` has it.
    fn spelled(&self, name: &str, _protocol: &Protocol) -> String {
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

    fn open_tablebases(_folder: &Path) -> Result<Arbiter> {
        bail!("{} has no tablebases", Self::NAME)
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

/// The moves with what the players said of them, and no tags.
pub fn replayed<G: Recorded>(entry: &Entry) -> Result<Record<G>> {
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
