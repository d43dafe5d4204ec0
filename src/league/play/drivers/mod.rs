//! The referee's end of each protocol.

mod uci;

use std::time::Duration;

use serde::Deserialize;

use super::Refereed;
use super::control::Timer;
use super::entry::{Identity, Thought};
use super::process::{Fault, Process};
use crate::game::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Uci,
}

impl Protocol {
    pub fn name(self) -> &'static str {
        match self {
            Self::Uci => "uci",
        }
    }

    /// Greets a program and sets it up. Fails if it does not offer what `terms` ask of it.
    pub(super) fn connect<'a, G: Refereed>(
        self,
        process: Process<'a>,
        terms: Terms,
    ) -> Result<Box<dyn Driver<G> + 'a>, Fault> {
        Ok(match self {
            Self::Uci => Box::new(uci::Uci::connect(process, terms)?),
        })
    }
}

/// What a program is asked to agree to.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub player: &'a Identity,
    pub dialect: Dialect,
    /// How long any answer but a move may take.
    pub patience: Duration,
}

/// A game in progress.
pub struct Table<G: Refereed> {
    /// `None` for the game's usual start.
    pub start: Option<String>,
    /// The names of the moves since then.
    pub moves: Vec<String>,
    pub game: G,
    /// By side.
    pub timers: [Timer; 2],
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

    fn dismiss(&mut self);
}
