//! The engine for Rust programs. Positions and moves are text, in the forms that the subcommands take.

use std::time::Duration;

use crate::engine::options::{Effect, Options};
use crate::engine::{Assets, DisplayedScore, Playable, Searcher};
use crate::game::{Dialect, Side};
use crate::games::GAMES;
use crate::games::custom::{Custom, Rules};
use crate::search::{Limits, MAX_DEPTH};

/// A refused position, move, option or file. The engine is left as it was.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

fn described(error: impl Into<anyhow::Error>) -> Error {
    Error(format!("{:#}", error.into()))
}

/// When a search ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// After this depth in plies. On one thread the result is always the same.
    Depth(u32),
    /// After this many nodes. On one thread the result is always the same.
    Nodes(u64),
    /// After this time at the latest.
    Time(Duration),
}

/// What a position is worth to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Score {
    /// Of a pawn or a disc. In other games 100 wins three points in four.
    Hundredths(i32),
    /// A forced win in so many moves; negative or zero if it is the opponent's.
    Mate(i32),
}

/// A move with what the engine expects to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The worth of its first move.
    pub score: Score,
    /// As players write them; never empty.
    pub moves: Vec<String>,
    /// The depth that the search reached.
    pub depth: u32,
}

/// A game in progress, and a search that keeps its table from one move to the next.
///
/// ```
/// use sigmacut::{Engine, Limit, Score};
///
/// let mut engine = Engine::chess();
/// engine.set_position("1. f3 e5 2. g4")?;
/// let best = engine.search(Limit::Depth(5))?.remove(0);
/// assert_eq!((best.moves[0].as_str(), best.score), ("Qh4#", Score::Mate(1)));
///
/// engine.play(&best.moves[0])?;
/// assert_eq!(engine.result(), Some(0.0));
/// # Ok::<(), sigmacut::Error>(())
/// ```
pub struct Engine(Box<dyn AnyGame + Send>);

impl Engine {
    /// Chess and Chess960.
    #[cfg(feature = "chess")]
    pub fn chess() -> Self {
        Self::of::<crate::games::chess::Chess>()
    }

    /// Othello, in which a pass is a move.
    #[cfg(feature = "othello")]
    pub fn othello() -> Self {
        Self::of::<crate::games::othello::Othello>()
    }

    /// Freestyle on 15x15, unless a position names another rule or size.
    ///
    /// ```
    /// let mut engine = sigmacut::Engine::gomoku();
    /// engine.set_position("renju 9x9 e5 f6")?;
    /// assert_eq!(engine.legal_moves().len(), 79);
    /// # Ok::<(), sigmacut::Error>(())
    /// ```
    #[cfg(feature = "gomoku")]
    pub fn gomoku() -> Self {
        Self::of::<crate::games::gomoku::Gomoku>()
    }

    /// A game of your own; [`Rules`] has an example.
    pub fn custom<R: Rules>() -> Self {
        Self::of::<Custom<R>>()
    }

    fn of<G: Playable>() -> Self {
        let mut options = Options::new(GAMES);
        options.variant.game = G::ENTRY;
        Self(Box::new(State::<G> { game: G::default(), plies: 0, options, searcher: None }))
    }

    /// Sets any UCI option but `UCI_Variant`, and forgets earlier searches.
    ///
    /// ```
    /// use sigmacut::{Engine, Limit};
    ///
    /// let mut engine = Engine::othello();
    /// engine.set("MultiPV", "3")?;
    /// assert_eq!(engine.search(Limit::Nodes(5000))?.len(), 3);
    /// assert!(engine.set("Hash", "plenty").is_err());
    /// # Ok::<(), sigmacut::Error>(())
    /// ```
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        self.0.set(name, value).map_err(described)
    }

    /// Takes a FEN, an OBF line or moves from the start. Empty text is the start.
    pub fn set_position(&mut self, text: &str) -> Result<(), Error> {
        self.0.set_position(text).map_err(described)
    }

    /// The position, as [`Self::set_position`] reads it.
    pub fn position(&self) -> String {
        self.0.position()
    }

    /// The legal moves as players write them.
    pub fn legal_moves(&self) -> Vec<String> {
        self.0.legal_moves()
    }

    /// Plays a move in any usual spelling, such as `Nf3` or `g1f3`.
    pub fn play(&mut self, mv: &str) -> Result<(), Error> {
        self.0.play(mv).map_err(described)
    }

    /// Takes back the last move that [`Self::play`] made. Returns whether there was one.
    ///
    /// ```
    /// let mut engine = sigmacut::Engine::othello();
    /// let start = engine.position();
    /// engine.play("f5")?;
    /// assert!(engine.undo() && !engine.undo());
    /// assert_eq!(engine.position(), start);
    /// # Ok::<(), sigmacut::Error>(())
    /// ```
    pub fn undo(&mut self) -> bool {
        self.0.undo()
    }

    /// Once the game is over, the points of the side that opens a game: 1, 0.5 or 0.
    pub fn result(&self) -> Option<f64> {
        self.0.result()
    }

    /// As many lines as `MultiPV` asks for, the one to play first; none if there is no legal move.
    pub fn search(&mut self, limit: Limit) -> Result<Vec<Line>, Error> {
        let limits = match limit {
            Limit::Depth(depth) => Limits::depth(depth.clamp(1, MAX_DEPTH as u32) as i32),
            Limit::Nodes(nodes) => Limits { nodes: Some(nodes.max(1)), ..Limits::default() },
            Limit::Time(time) => Limits { move_time: Some(time), ..Limits::default() },
        };
        self.0.search(limits).map_err(described)
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_tuple("Engine").field(&self.position()).finish()
    }
}

trait AnyGame {
    fn set(&mut self, name: &str, value: &str) -> anyhow::Result<()>;
    fn set_position(&mut self, text: &str) -> anyhow::Result<()>;
    fn position(&self) -> String;
    fn legal_moves(&self) -> Vec<String>;
    fn play(&mut self, mv: &str) -> anyhow::Result<()>;
    fn undo(&mut self) -> bool;
    fn result(&self) -> Option<f64>;
    fn search(&mut self, limits: Limits) -> anyhow::Result<Vec<Line>>;
}

struct State<G: Playable> {
    game: G,
    /// How many moves can be taken back.
    plies: usize,
    options: Options,
    /// Made when it is first needed, so that the rules alone cost no table.
    searcher: Option<Searcher<G>>,
}

fn searcher_for<G: Playable>(options: &Options) -> anyhow::Result<Searcher<G>> {
    Searcher::new(&Assets::load(options)?, options.clone())
}

impl<G: Playable> AnyGame for State<G> {
    fn set(&mut self, name: &str, value: &str) -> anyhow::Result<()> {
        let mut options = self.options.clone();
        anyhow::ensure!(options.set(name, value)? != Effect::ChangeGame, "an engine keeps its game");
        (self.searcher, self.options) = (Some(searcher_for(&options)?), options);
        Ok(())
    }

    fn set_position(&mut self, text: &str) -> anyhow::Result<()> {
        let start = G::default();
        (self.game, self.plies) =
            (if text.trim().is_empty() { start } else { start.read_position(text)? }, 0);
        Ok(())
    }

    fn position(&self) -> String {
        self.game.position_text(Dialect::Standard)
    }

    fn legal_moves(&self) -> Vec<String> {
        self.game.legal_moves().into_iter().map(|mv| self.game.written_move(mv)).collect()
    }

    fn play(&mut self, mv: &str) -> anyhow::Result<()> {
        self.game.play(self.game.read_move(mv)?);
        self.plies += 1;
        Ok(())
    }

    fn undo(&mut self) -> bool {
        let Some(plies) = self.plies.checked_sub(1) else { return false };
        self.game.undo();
        self.plies = plies;
        true
    }

    fn result(&self) -> Option<f64> {
        let for_mover = f64::from(self.game.outcome()?.score(0).0.signum() + 1) / 2.0;
        Some(if self.game.side_to_move() == Side::First { for_mover } else { 1.0 - for_mover })
    }

    fn search(&mut self, limits: Limits) -> anyhow::Result<Vec<Line>> {
        let searcher = match &mut self.searcher {
            Some(searcher) => searcher,
            none => none.insert(searcher_for(&self.options)?),
        };
        if let Some(found) = searcher.book_move(&self.game, Some(self.options.seed).filter(|&seed| seed != 0))
        {
            let (score, moves) =
                (Score::Hundredths(found.score.unwrap_or(0)), self.game.written_moves(&[found.mv]));
            return Ok(vec![Line { score, moves, depth: found.depth.into() }]);
        }
        let wanted = self.options.multi_pv as usize;
        let report = searcher.choose(&self.game, limits, wanted, self.options.seed)?;
        let lines = report.lines.iter().filter(|line| !line.moves.is_empty()).take(wanted).map(|line| Line {
            score: match searcher.show(&self.game, line.score) {
                DisplayedScore::Centipawns(hundredths) => Score::Hundredths(hundredths),
                DisplayedScore::Mate(moves) => Score::Mate(moves),
            },
            moves: self.game.written_moves(&line.moves),
            depth: report.depth as u32,
        });
        Ok(lines.collect())
    }
}
