//! What the referee's end of every protocol shares: the program's process, its limits, and the game in progress.

mod control;
mod process;
pub mod reaper;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::control::{Control, Limits, TimeControl, Timer};
pub use self::process::{Fault, Offence, Process, quoted};
use super::{Protocol, Registry};
use crate::engine::Variant;
use crate::game::Side;

pub const NO_SUCH_OPTION: &str = "the protocol has no such option";

/// Greets a program and sets it up. Fails if it does not offer what the terms ask of it.
pub type Connect = for<'a> fn(Process<'a>, Terms) -> Result<Box<dyn Driver + 'a>, Fault>;

/// What a program is asked to agree to.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub variant: Variant,
    pub registry: Registry,
    pub options: &'a BTreeMap<String, String>,
    /// What a UCI program must be set to, if it is to play this game from these openings.
    pub uci_options: &'a [(&'static str, &'static str)],
    pub limits: Control,
    /// Whether some opening is given as a position.
    pub has_set_up_positions: bool,
    /// How long a move may take if no time limits it.
    pub move_timeout: Duration,
    pub ponders: bool,
}

/// A position of any game, with moves as text, so that the clients and the referee are compiled once.
pub trait Position {
    fn game(&self) -> &dyn std::any::Any;

    fn mover(&self) -> Side;

    fn side_name(&self, side: Side) -> &'static str;

    /// 0 for White, 1 for Black.
    fn colour_index(&self, side: Side) -> usize;

    /// The position after a move in any spelling, and the move's name. `None` if it is not legal.
    fn after(&self, mv: &str) -> Option<(Rc<dyn Position>, String)>;

    /// The name of the mover's one move, if that is a pass.
    fn forced_pass(&self) -> Option<String>;

    fn spelled(&self, name: &str, protocol: &Protocol) -> String;

    /// The name of the move that a GTP program has given.
    fn name_of_vertex(&self, vertex: String) -> String;

    fn can_win(&self, side: Side) -> bool;

    fn result(&self) -> Option<GameResult>;
}

/// How the rules have ended a game, for the mover.
pub struct GameResult {
    pub points: f64,
    pub margin: Option<i32>,
    pub reason: &'static str,
}

#[derive(Clone)]
pub struct GameInProgress {
    /// `None` for the game's usual start.
    pub start: Option<String>,
    /// The names of the moves since then.
    pub moves: Vec<String>,
    /// What each of them took; `None` for the opening's, which no clock saw.
    pub times: Vec<Option<Duration>>,
    pub position: Rc<dyn Position>,
    /// By side.
    pub timers: [Timer; 2],
}

impl GameInProgress {
    /// Returns the move's name, or `None` if it is not legal.
    pub fn play(&mut self, mv: &str, time: Duration) -> Option<String> {
        let (next, name) = self.position.after(mv)?;
        self.timers[self.position.mover() as usize].charge(time);
        self.moves.push(name.clone());
        self.times.push(Some(time));
        self.position = next;
        Some(name)
    }

    /// The mover's.
    pub fn timer(&self) -> &Timer {
        &self.timers[self.position.mover() as usize]
    }
}

/// What a player said about its move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thought {
    /// For the mover, in hundredths of a pawn or a disc.
    pub score: Option<i32>,
    /// Moves to a mate, negative if the mover is mated.
    pub mate: Option<i32>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
}

impl Thought {
    /// The score, with a mate beyond every other.
    pub fn worth(&self) -> Option<i64> {
        const MATE: i64 = 1 << 40;
        self.mate.map(|moves| if moves > 0 { MATE } else { -MATE }).or(self.score.map(i64::from))
    }
}

pub struct Reply {
    /// In the game's notation. It has not been checked.
    pub mv: String,
    pub thought: Thought,
    pub time: Duration,
}

pub trait Driver {
    fn new_game(&mut self) -> Result<(), Fault>;

    /// Asks for the mover's move, and waits for it no longer than `within`.
    fn think(&mut self, game: &GameInProgress, within: Duration) -> Result<Reply, Fault>;

    /// Called when the program's move has been played. A failure shows when it is next asked for something.
    fn ponder(&mut self, _game: &GameInProgress) {}

    fn end_game(&mut self) -> Result<(), Fault> {
        Ok(())
    }

    /// The name and value by which the program would take one of the shared options, or why it would not.
    fn translate_option(&self, _name: &str, _value: &str) -> Result<(String, String), String> {
        Err(NO_SUCH_OPTION.into())
    }

    fn dismiss(&mut self);
}
