//! What a game plugs into the search, beyond its rules.

use super::alphabeta::probcut::GameFeatures;
use super::alphabeta::{Techniques, Tuning};
use super::{Bound, Depth};
use crate::game::{Game, Ply, Score};

/// A game that the search can play.
pub trait Searchable: Game {
    type Evaluator: Evaluator<Self>;
    type Heuristics: Heuristics<Self>;
    type Oracle: Oracle<Self>;
}

/// An incrementally updated evaluation. Each thread has a clone; the clones share their weights.
/// One that keeps no state has no need to follow the moves.
pub trait Evaluator<G>: Clone + Send + Sync {
    /// Identifies the weights, so that a ProbCut table can be tied to them.
    fn hash(&self) -> u64;

    /// Starts afresh from `game`.
    fn reset(&mut self, _game: &G) {}

    /// Follows the move that was just played in `game`.
    fn push(&mut self, _game: &G) {}

    /// Follows an undo.
    fn pop(&mut self) {}

    /// Does the work that it has put off. The search calls this while the table's entry is on its way.
    fn prepare(&mut self, _game: &G) {}

    /// An undecided score for the side to move.
    fn evaluate(&mut self, game: &G) -> Score;
}

/// Which moves a picker yields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Every sensible move, the most promising first.
    All,
    /// The moves that keep a position from being evaluated as it stands.
    Quiescence,
}

/// Yields one node's moves, doing no more work than the moves asked for need.
pub trait Picker<G: Searchable> {
    fn new(scope: Scope, table_move: Option<G::Move>, ply: Ply) -> Self;

    fn next(&mut self, game: &G, heuristics: &G::Heuristics, evaluator: &mut G::Evaluator)
    -> Option<G::Move>;

    /// What the picker knows of its last move beyond the history, in the same units.
    fn promise(&self) -> i32 {
        0
    }

    /// A move that the picker wants searched, to the depth given, before it yields the next at this height.
    /// The node's estimate lies `shortfall` below alpha.
    fn next_probe(
        &mut self,
        _game: &G,
        _heuristics: &G::Heuristics,
        _height: Depth,
        _shortfall: i32,
    ) -> Option<(G::Move, Depth)> {
        None
    }

    /// The score of the last probe.
    fn take_probe(&mut self, _score: Score) {}

    /// The search will prune the remaining quiet moves that are not forcing, so they need not be yielded.
    fn skip_quiet_moves(&mut self) {}
}

/// A game's knowledge for alpha-beta. Each thread has its own, which owns its history tables.
///
/// The defaults suit a game that has no use for the hook.
pub trait Heuristics<G: Searchable>: Default + Send {
    type Picker: Picker<G>;

    /// The techniques that suit the game, each with its own hooks. The others are compiled out.
    const TUNING: Tuning<G>;
    const TECHNIQUES: Techniques = Self::TUNING.techniques();
    /// How many stages of the game ProbCut tells apart. Nodes searched to the end make one more.
    const STAGES: usize;
    /// Whether quiescence search can do better than stand pat for a mover that is not forced.
    const HAS_QUIESCENCE: bool = true;
    /// The names of the numbers that [`Self::features`] gives.
    const FEATURES: &'static [&'static str];

    /// Small numbers that tell how far a shallow search of a surveyed position can be trusted.
    fn features(&self, game: &G, evaluator: &G::Evaluator, ply: Ply) -> GameFeatures;

    /// The ProbCut stage, below [`Self::STAGES`].
    fn stage(game: &G) -> usize;

    /// The least and the most that the position at `ply` can be worth, as far as is known without searching.
    fn known_bounds(game: &G, ply: Ply) -> (Score, Score);

    /// A number whose high half is that of the Zobrist key after `mv`, if one can be had sooner than by playing it.
    fn key_after(_game: &G, _mv: G::Move) -> Option<u64> {
        None
    }

    /// Whether the mover must answer a threat, so that the evaluation means nothing.
    fn is_forced(game: &G) -> bool;

    /// Whether a move is one of the many that change little at once.
    fn is_quiet(_game: &G, _mv: G::Move) -> bool {
        true
    }

    /// Whether a quiet move leaves the opponent forced. It is then not pruned for being late or futile.
    fn is_forcing(_game: &G, _mv: G::Move) -> bool {
        false
    }

    /// The legal moves, less any that provably do no better than one of the rest.
    fn sensible_moves(game: &G) -> Vec<G::Move> {
        game.legal_moves()
    }

    /// Forgets everything learnt.
    fn clear(&mut self) {
        *self = Self::default();
    }

    /// Looks a position over before its moves are picked.
    fn survey(&mut self, _game: &G, _ply: Ply) {}

    /// How well `mv` has done in similar positions, positive if well.
    fn history(&self, _game: &G, _mv: G::Move, _ply: Ply) -> i32 {
        0
    }

    /// Learns that `best` refuted the position after the moves in `failed` did not.
    fn learn_cutoff(&mut self, game: &G, best: G::Move, failed: &[G::Move], depth: Depth, ply: Ply);
}

/// How hard to look for a forced win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// As hard as pays at every node. The result depends on the position alone.
    Quick,
    /// With about this many moves, going on from earlier looks.
    Nodes(u64),
}

/// A bound on a final margin, and the moves made to prove it.
#[derive(Clone, Copy, Debug)]
pub struct Solved {
    pub score: Score,
    pub nodes: u64,
}

/// An oracle's word on one root move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RootVerdict {
    /// The search chooses only among the moves of the highest rank.
    pub rank: i32,
    pub score: Score,
    /// Keeping to the highest rank is enough to reach the score, with no more probes in the search.
    pub ensures_progress: bool,
}

/// A source of exact values, such as tablebases. The default one knows nothing.
pub trait Oracle<G: Game>: Default + Send + Sync {
    /// What is known of the position at `ply`, if asking pays with `depth` left. Leaves `game` as it was.
    fn probe(&self, _game: &mut G, _depth: Depth, _ply: Ply) -> Option<(Score, Bound)> {
        None
    }

    /// A verdict for each of `moves`, if all are known. Leaves `game` as it was.
    fn judge_root(&self, _game: &mut G, _moves: &[G::Move]) -> Option<Vec<RootVerdict>> {
        None
    }
}

#[derive(Default)]
pub struct NoOracle;

impl<G: Game> Oracle<G> for NoOracle {}
