//! What goes into the search thread and what comes out. Positions and moves travel as the game's own text.

use std::fmt;
use std::time::{Duration, Instant};

use super::queue::HeapSize;
use crate::game::{Dialect, Notation};
use crate::search::{Bound, Certainty, Depth, Limits};

/// Commands are carried out in order, each after the search before it has ended, except where noted.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    /// `None` stands for a position that could not be read. Like any bad one, it leaves no position to search.
    SetPosition(Option<Setup>),
    Go(Box<Go>),
    Perft(u32),
    Bench(Option<Depth>),
    ShowBoard,
    ShowEvaluation,
    /// Comes back as [`Event::Book`].
    ShowBook,
    /// Whether to describe each search's limits and ending.
    Debug(bool),
    /// Comes back as [`Event::Relayed`] once all earlier commands are done, or at once while work is running.
    Relay(String),
    /// Ends, at once, all work that was asked for before it.
    Stop,
    /// The last command. Like `Stop` from the given moment on, but lets a perft or a bench finish, as scripts
    /// send it right behind them.
    Quit(Instant),
    /// Starts, at once, the clock of a search that was pondering.
    PonderHit,
    /// Reaches running work at once, and does nothing otherwise.
    Outlook(Outlook),
}

/// What waits behind a full queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outlook {
    pub ponder_hit: bool,
    pub quit: Option<Instant>,
    pub end_of_input: bool,
    /// No more is read, so a `Stop` could not arrive.
    pub is_input_blocked: bool,
}

impl HeapSize for Command {
    fn heap_bytes(&self) -> usize {
        match self {
            Self::SetOption { name, value } => name.heap_bytes() + value.heap_bytes(),
            Self::SetPosition(Some(Setup { start, moves })) => {
                start.as_ref().map_or(0, String::heap_bytes) + moves.heap_bytes()
            }
            Self::Go(go) => size_of::<Go>() + go.only_moves.heap_bytes(),
            Self::Relay(text) => text.heap_bytes(),
            _ => 0,
        }
    }
}

impl Command {
    /// For a game in which the moves before a position do not count.
    pub fn set_position(game: &impl Notation) -> Self {
        Self::SetPosition(Some(Setup {
            start: Some(game.position_text(Dialect::Standard)),
            moves: Vec::new(),
        }))
    }
}

/// A position and moves from it, in the game's notation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    /// `None` for the game's start position.
    pub start: Option<String>,
    pub moves: Vec<String>,
}

/// A request for a move.
#[derive(Clone, Debug, PartialEq)]
pub struct Go {
    pub limits: Limits,
    /// White's and Black's, for a client that leaves it to the engine to tell which is the mover's.
    pub remaining: [Option<Duration>; 2],
    pub increment: [Duration; 2],
    pub moves_to_go: Option<u32>,
    pub only_moves: Vec<String>,
    /// In place of `MultiPV`.
    pub lines: Option<usize>,
    /// No time limit holds, and the move is kept back until `Stop`.
    pub infinite: bool,
    pub ponder: bool,
    /// The scores are wanted, so no book answers for the search.
    pub is_analysis: bool,
    pub received: Instant,
}

impl Default for Go {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            remaining: [None; 2],
            increment: [Duration::ZERO; 2],
            moves_to_go: None,
            only_moves: Vec::new(),
            lines: None,
            infinite: false,
            ponder: false,
            is_analysis: false,
            received: Instant::now(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Relayed(String),
    Info(Info),
    CurrentMove {
        mv: String,
        number: usize,
    },
    /// Exactly one for each `Go`. There is no move if the game is over or no position is set.
    BestMove {
        mv: Option<String>,
        ponder: Option<String>,
    },
    /// The book's moves, the best first, each with its score and the depth behind that.
    Book(Vec<(String, DisplayedScore, u16)>),
    /// Output meant for a person or a script rather than for a GUI.
    Text(String),
    Notice(String),
    Warning(String),
    Error(String),
}

/// A score as users see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum DisplayedScore {
    Centipawns(i32),
    /// In moves; negative or zero if the mover is mated.
    Mate(i32),
}

impl DisplayedScore {
    pub fn hundredths(self) -> Option<i32> {
        if let Self::Centipawns(hundredths) = self { Some(hundredths) } else { None }
    }

    pub fn mate(self) -> Option<i32> {
        if let Self::Mate(moves) = self { Some(moves) } else { None }
    }

    /// `+0.31`, or `#3` for a mate.
    pub fn signed(self) -> String {
        match self {
            Self::Centipawns(hundredths) => format!("{:+.2}", f64::from(hundredths) / 100.0),
            Self::Mate(moves) => format!("#{moves}"),
        }
    }
}

impl std::ops::Neg for DisplayedScore {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Centipawns(hundredths) => Self::Centipawns(-hundredths),
            Self::Mate(moves) => Self::Mate(-moves),
        }
    }
}

impl fmt::Display for DisplayedScore {
    /// In pawns or discs.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Centipawns(hundredths) => write!(out, "{:.2}", f64::from(hundredths) / 100.0),
            Self::Mate(moves) => write!(out, "mate {moves}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DisplayedLine {
    pub score: DisplayedScore,
    pub bound: Bound,
    /// Wins, draws and losses in a thousand, if they were asked for.
    pub wdl: Option<[u32; 3]>,
    pub moves: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Info {
    pub depth: Depth,
    pub certainty: Certainty,
    pub selective_depth: usize,
    pub lines: Vec<DisplayedLine>,
    pub nodes: u64,
    pub oracle_hits: u64,
    pub elapsed: Duration,
    pub table_fill: u16,
}
