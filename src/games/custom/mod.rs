//! Games from outside the crate: the one trait that they implement, and how the engine plays them.

mod position;
mod search;
#[cfg(test)]
mod tests;
mod tools;

use std::fmt::Display;

pub(crate) use self::position::Custom;

/// The rules and the evaluation of a game for two players who move in turn.
///
/// A value is a position: `Default` is the start, and `Display` draws the board. It is cloned for every move, so
/// it should be small. Moves are numbers of the game's own choosing, below 65,535. Where a side may have no move,
/// give it a pass. Every game must come to an end.
///
/// Hand the type to [`run_game`](crate::run_game) for a whole program, or to
/// [`Engine::custom`](crate::Engine::custom) to search from code.
///
/// ```
/// use sigmacut::{Ending, Engine, Limit, Rules, Score};
///
/// /// Take one, two or three stones; whoever takes the last one wins.
/// #[derive(Clone, Default)]
/// struct Nim {
///     taken: u16,
/// }
///
/// impl Rules for Nim {
///     const NAME: &str = "nim";
///
///     fn moves(&self, visit: impl FnMut(u16)) {
///         (1..=3.min(10 - self.taken)).for_each(visit);
///     }
///
///     fn play(&mut self, stones: u16) {
///         self.taken += stones;
///     }
///
///     fn ending(&self) -> Option<Ending> {
///         (self.taken == 10).then_some(Ending::Lost)
///     }
///
///     fn key(&self) -> u64 {
///         self.taken.into()
///     }
///
///     fn evaluate(&self) -> i32 {
///         0
///     }
/// }
///
/// impl std::fmt::Display for Nim {
///     fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
///         write!(out, "{} stones left", 10 - self.taken)
///     }
/// }
///
/// let best = Engine::custom::<Nim>().search(Limit::Depth(6))?.remove(0);
/// assert_eq!((best.moves[0].as_str(), best.score), ("2", Score::Mate(3)));
/// # Ok::<(), sigmacut::Error>(())
/// ```
pub trait Rules: Clone + Default + Display + Send + Sync + 'static {
    /// The game's name in files and messages: lower-case letters, digits and dashes.
    const NAME: &'static str;
    /// The names of the side that moves first and of the other.
    const SIDES: [&'static str; 2] = ["first", "second"];
    /// How many stages of the game ProbCut fits apart.
    const STAGES: usize = 1;
    /// The names of the numbers that [`Self::features`] gives, at most 16.
    const FEATURES: &'static [&'static str] = &["moves"];
    /// The table that `calibrate` wrote for this evaluation. Without one, ProbCut is off until `ProbCutFile` is set.
    const PROBCUT_TABLE: &'static str = "";

    /// Visits the legal moves, the most promising first. There must be one, as it is not asked after the end.
    fn moves(&self, visit: impl FnMut(u16));

    /// Plays a legal move.
    fn play(&mut self, mv: u16);

    /// How the game has ended for the side that would move next, if it has.
    fn ending(&self) -> Option<Ending>;

    /// A number that differs between any two positions, or else a good hash. It need not tell whose turn it is.
    fn key(&self) -> u64;

    /// How good the position is for the side to move. 100 should be a lead that wins three points in four.
    fn evaluate(&self) -> i32;

    /// Which of ProbCut's stages the position is in, below [`Self::STAGES`].
    fn stage(&self) -> usize {
        0
    }

    /// Writes a small number for each of [`Self::FEATURES`], such as a count of threats. `calibrate` finds out which
    /// of them make a shallow search hard to trust, and ProbCut is then more careful there. It is not asked after
    /// the end.
    fn features(&self, features: &mut [i16]) {
        if let Some(count) = features.first_mut() {
            self.moves(|_| *count = count.saturating_add(1));
        }
    }

    /// A legal move's name: one word, different from that of every other legal move.
    fn move_name(&self, mv: u16) -> String {
        mv.to_string()
    }
}

/// The end of a game, for the side that would move next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The side that moved last has won.
    Lost,
    /// Neither side has won.
    Drawn,
}
