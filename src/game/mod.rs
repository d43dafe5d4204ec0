//! What the rest of the engine knows about any game: its rules and its notation.

#[cfg(test)]
pub mod conformance;
mod perft;
mod score;

use std::cmp::Ordering;
use std::fmt::Debug;
use std::num::NonZeroU16;

pub use perft::divide;
use rand::Rng;
use rand::seq::IndexedRandom;
pub use score::{MAX_PLY, Outcome, Ply, Score};

/// The two players, in the order in which they open a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    First,
    Second,
}

impl std::ops::Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::First { Self::Second } else { Self::First }
    }
}

/// A move, small enough for a table entry and a training record.
pub trait Move: Copy + Eq + Debug + Send + Sync + 'static {
    fn to_bits(self) -> NonZeroU16;

    /// Any bits make a move; [`Game::is_legal`] says whether it can be played.
    fn from_bits(bits: NonZeroU16) -> Self;
}

/// The rules of a two-player game of perfect information, with no evaluation state.
///
/// The sides alternate strictly: where a game has passes, a pass is a move. `Default` is the start position.
pub trait Game: Clone + Default + Send + Sync + 'static {
    type Move: Move;

    /// The game's name in options and files.
    const NAME: &'static str;

    fn side_to_move(&self) -> Side;

    /// The Zobrist key, or another hash of everything that decides which moves are legal.
    fn zobrist_key(&self) -> u64;

    /// Visits the legal moves. A draw that has to be claimed leaves them legal.
    fn for_each_move(&self, visit: impl FnMut(Self::Move));

    fn is_legal(&self, mv: Self::Move) -> bool;

    /// Plays a legal move.
    fn play(&mut self, mv: Self::Move);

    /// Takes the last move back.
    fn undo(&mut self);

    /// How the game ended, if it has. Always `Some` when no move is legal.
    fn outcome(&self) -> Option<Outcome>;

    fn count_moves(&self) -> usize {
        let mut count = 0;
        self.for_each_move(|_| count += 1);
        count
    }

    fn legal_moves(&self) -> Vec<Self::Move> {
        let mut moves = Vec::with_capacity(64);
        self.for_each_move(|mv| moves.push(mv));
        moves
    }

    /// The legal moves from which a random opening draws.
    fn opening_moves(&self) -> Vec<Self::Move> {
        self.legal_moves()
    }

    /// How the mover fares beside the opponent if both play uniformly random moves to the end.
    /// Leaves the game as it was.
    fn play_out(&mut self, rng: &mut impl Rng) -> Ordering {
        let (mut moves, mut plies) = (Vec::with_capacity(64), 0);
        let outcome = loop {
            if let Some(outcome) = self.outcome() {
                break outcome.score(0);
            }
            moves.clear();
            self.for_each_move(|mv| moves.push(mv));
            self.play(*moves.choose(rng).expect("the game is not over"));
            plies += 1;
        };
        (0..plies).for_each(|_| self.undo());
        if plies % 2 == 0 { outcome } else { -outcome }.cmp(&Score::DRAW)
    }

    /// Frees the history that the rules no longer need. Earlier moves cannot be undone afterwards.
    fn trim_history(&mut self) {}

    /// Whether this is the move of a side that has no other. It costs a search no depth.
    fn is_pass(_mv: Self::Move) -> bool {
        false
    }

    /// In a game that fills its board and ends in a margin, the most moves but passes that can still be made.
    fn plies_to_end(&self) -> Option<usize> {
        None
    }
}

/// Which of a game's spellings of a move the other end expects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Standard,
    /// The one that some UCI clients need instead, as the game defines it.
    Alternative,
}

/// Text that names no position or no legal move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotationError {
    #[error("invalid position: {0}")]
    Position(String),
    #[error("illegal move {0:?}")]
    Move(String),
}

/// Positions and moves as text.
pub trait Notation: Game {
    /// The names of the first side and the second.
    const SIDES: [&'static str; 2];

    /// 0 if `side` is White to UCI, and 1 if it is Black. There the first player is usually called White.
    fn colour_index(side: Side) -> usize {
        side as usize
    }

    fn parse_position(text: &str) -> Result<Self, NotationError>;

    /// What [`Self::parse_position`] mends in this text, which the user should hear of.
    fn position_warning(_text: &str) -> Option<String> {
        None
    }

    /// Reads a position whose text may leave its rules open; they are then this one's.
    fn parse_alike(&self, text: &str) -> Result<Self, NotationError> {
        Self::parse_position(text)
    }

    /// The text that [`Self::parse_position`] reads.
    fn position_text(&self, dialect: Dialect) -> String;

    /// A legal move's name in this position.
    fn move_text(&self, mv: Self::Move, dialect: Dialect) -> String;

    /// The legal move that `text` names, in any dialect.
    fn parse_move(&self, text: &str) -> Result<Self::Move, NotationError>;

    /// The board, drawn for a person.
    fn diagram(&self, dialect: Dialect) -> String;

    /// Plays one entry of a client's move list.
    fn play_text(&mut self, text: &str) -> Result<(), NotationError> {
        self.parse_move(text).map(|mv| self.play(mv))
    }

    /// The position that `moves` lead to from `start`, or from the usual start.
    fn after<S: AsRef<str>>(start: Option<&str>, moves: &[S]) -> Result<Self, NotationError> {
        let mut game = start.map_or_else(|| Ok(Self::default()), Self::parse_position)?;
        moves.iter().try_for_each(|text| game.play_text(text.as_ref()))?;
        Ok(game)
    }

    /// The names of a line of moves that starts here.
    fn line_text(&mut self, line: &[Self::Move], dialect: Dialect) -> Vec<String> {
        let mut names = Vec::with_capacity(line.len());
        for &mv in line {
            names.push(self.move_text(mv, dialect));
            self.play(mv);
        }
        line.iter().for_each(|_| self.undo());
        names
    }
}
