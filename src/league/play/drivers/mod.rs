//! The referee's end of each protocol.

mod gomocup;
mod gtp;
mod nboard;
mod uci;

use std::time::Duration;

use anyhow::{Result, ensure};

use super::Refereed;
use super::control::{Control, Timer};
use super::entry::{Identity, Thought};
use super::process::{Fault, Process};
use crate::game::Dialect;
use crate::games::Variant;
use crate::protocol::Protocol;

const NO_SUCH_OPTION: &str = "the protocol has no such option";

/// Greets a program and sets it up. Fails if it does not offer what `terms` ask of it.
pub fn connect<'a, G: Refereed>(
    protocol: Protocol,
    process: Process<'a>,
    terms: Terms,
) -> Result<Box<dyn Driver<G> + 'a>, Fault> {
    Ok(match protocol {
        Protocol::Uci => Box::new(uci::Uci::connect(process, terms)?),
        Protocol::Gtp => Box::new(gtp::Gtp::connect(process, terms)?),
        Protocol::Nboard => Box::new(nboard::Nboard::connect(process, terms)?),
        Protocol::Gomocup => Box::new(gomocup::Gomocup::new(process, terms)),
    })
}

/// Refuses limits that a program would overrun because the protocol has no words for them.
pub fn check_limits(protocol: Protocol, limits: Control) -> Result<()> {
    let Control { tc, movetime, nodes, .. } = limits;
    let (is_untold, what) = match protocol {
        Protocol::Uci => return Ok(()),
        Protocol::Gtp => {
            (limits.move_time().is_some_and(|time| time.as_secs() == 0), "a movetime under a second")
        }
        Protocol::Nboard => (
            nodes.is_some() || movetime.is_some() || tc.is_some_and(|tc| tc.moves.is_some()),
            "nodes, a movetime or a repeating control",
        ),
        Protocol::Gomocup => (tc.is_some_and(|tc| tc.moves.is_some()), "a repeating control"),
    };
    ensure!(!is_untold, "{} cannot give {what}; give this player a plain tc of its own", protocol.name());
    Ok(())
}

/// What a program is asked to agree to.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub variant: Variant,
    pub player: &'a Identity,
    pub dialect: Dialect,
    /// Whether some opening is given as a position.
    pub has_set_up_positions: bool,
    /// How long any answer but a move may take.
    pub patience: Duration,
    /// How long a move may take if no time limits it.
    pub move_timeout: Duration,
    pub ponders: bool,
}

/// A game in progress.
#[derive(Clone)]
pub struct Table<G: Refereed> {
    /// `None` for the game's usual start.
    pub start: Option<String>,
    /// The names of the moves since then.
    pub moves: Vec<String>,
    /// What each of them took; `None` for the opening's, which no clock saw.
    pub times: Vec<Option<Duration>>,
    pub game: G,
    /// By side.
    pub timers: [Timer; 2],
}

impl<G: Refereed> Table<G> {
    /// Plays a legal move, and returns its name.
    pub fn play(&mut self, mv: G::Move, time: Duration, dialect: Dialect) -> String {
        let name = self.game.move_text(mv, dialect);
        self.timers[self.game.side_to_move() as usize].charge(time);
        self.moves.push(name.clone());
        self.times.push(Some(time));
        self.game.play(mv);
        name
    }
}

pub struct Reply {
    /// In the game's notation. It has not been checked.
    pub mv: String,
    pub thought: Thought,
    pub time: Duration,
}

pub trait Driver<G: Refereed> {
    fn new_game(&mut self) -> Result<(), Fault>;

    /// Asks for the mover's move, and waits for it no longer than `within`.
    fn think(&mut self, table: &Table<G>, within: Duration) -> Result<Reply, Fault>;

    /// Called when the program's move has been played. A failure shows when it is next asked for something.
    fn ponder(&mut self, _table: &Table<G>) {}

    fn end_game(&mut self) -> Result<(), Fault> {
        Ok(())
    }

    /// The name and value by which the program would take one of the shared options, or why it would not.
    fn translate_option(&self, _name: &str, _value: &str) -> Result<(String, String), String> {
        Err(NO_SUCH_OPTION.into())
    }

    fn dismiss(&mut self);
}
