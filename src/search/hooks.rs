//! What a game plugs into the search, beyond its rules.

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
pub trait Evaluator<G>: Clone + Send + Sync {
    /// Identifies the weights, so that a ProbCut table can be tied to them.
    fn hash(&self) -> u64;

    /// Starts afresh from `game`.
    fn reset(&mut self, game: &G);

    /// Follows the move that was just played in `game`.
    fn push(&mut self, game: &G);

    /// Follows an undo.
    fn pop(&mut self);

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
    Horizon,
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
    fn next_probe(
        &mut self,
        _game: &G,
        _heuristics: &G::Heuristics,
        _height: Depth,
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

    /// The techniques that suit the game. The others are compiled out.
    const TECHNIQUES: Techniques;
    const TUNING: Tuning;
    /// How many stages of the game ProbCut tells apart. Nodes searched to the end make one more.
    const STAGES: usize;
    /// How many kinds of position the static tries of ProbCut tell apart.
    const SITUATIONS: usize = 1;
    /// Whether a mover that is not forced can have moves in [`Scope::Horizon`].
    const HAS_HORIZON_MOVES: bool = true;

    /// The ProbCut stage, below [`Self::STAGES`].
    fn stage(game: &G) -> usize;

    /// The least and the most that the position at `ply` can be worth, as far as is known without searching.
    fn known_bounds(_game: &G, ply: Ply) -> (Score, Score) {
        (Score::mated_in(ply), Score::mate_in(ply + 1))
    }

    /// The plies until a rule draws the game unless progress is made. Path-dependent, so not in the key.
    fn plies_until_draw(_game: &G) -> Ply {
        Ply::MAX
    }

    /// A key of the position together with all of its past that can change a result.
    fn key_with_past(game: &G) -> u64 {
        game.key()
    }

    /// A number whose high half is that of the key after `mv`, if one can be had sooner than by playing it.
    fn foreseen_key(_game: &G, _mv: G::Move) -> Option<u64> {
        None
    }

    /// Whether the mover must answer a threat, so that the evaluation means nothing.
    fn is_forced(_game: &G) -> bool {
        false
    }

    /// Whether a move is one of the many that change little at once.
    fn is_quiet(_game: &G, _mv: G::Move) -> bool {
        true
    }

    /// Whether a quiet move leaves the opponent forced. It is then not pruned for being late or futile.
    fn is_forcing(_game: &G, _mv: G::Move) -> bool {
        false
    }

    /// Whether the mover may be lost to an attack however well it stands otherwise.
    fn is_under_attack(_game: &G) -> bool {
        false
    }

    /// The legal moves, less any that provably do no better than one of the rest.
    fn sensible_moves(game: &G) -> Vec<G::Move> {
        game.legal_moves()
    }

    /// Whether the exchange that `mv` starts gains at least `threshold`.
    fn exchange_gains(_game: &G, _mv: G::Move, threshold: i32) -> bool {
        threshold <= 0
    }

    /// Whether moving is nearly sure to be better than not moving.
    fn null_move_is_safe(_game: &G) -> bool {
        false
    }

    /// Gives the turn away, to be taken back by `undo`. Called only where [`Self::null_move_is_safe`].
    fn play_null_move(_game: &mut G) {}

    /// Forgets everything learnt.
    fn clear(&mut self) {
        *self = Self::default();
    }

    /// Looks a position over before its moves are picked.
    fn survey(&mut self, _game: &G, _ply: Ply) {}

    /// The kind of a surveyed position, below [`Self::SITUATIONS`], by how far its evaluation can be trusted.
    fn situation(&self, _game: &G, _ply: Ply) -> usize {
        0
    }

    /// How well `mv` has done in similar positions, positive if well.
    fn history(&self, _game: &G, _mv: G::Move, _ply: Ply) -> i32 {
        0
    }

    /// Learns that `best` refuted the position after the moves in `failed` did not.
    fn learn_cutoff(&mut self, _game: &G, _best: G::Move, _failed: &[G::Move], _depth: Depth, _ply: Ply) {}

    /// Learns that the move which led here, from a surveyed position, raised its mover's evaluation by `gain`.
    fn learn_gain(&mut self, _game: &G, _gain: i32, _ply: Ply) {}

    /// The evaluation, corrected by what searches found in similar positions.
    fn corrected(&self, _game: &G, evaluation: Score) -> Score {
        evaluation
    }

    /// Learns that a search of `depth` exceeded the corrected evaluation by `error`.
    fn learn_error(&mut self, _game: &G, _error: i32, _depth: Depth) {}

    /// Proves on which side of `alpha` the final margin lies, if the game's own solver can do so in an instant.
    fn solve(&mut self, _game: &G, _alpha: Score) -> Option<Solved> {
        None
    }

    /// The longest line of a mate by moves that must all be answered, if one is found.
    /// The moves made are added to `nodes`, and `game` is left as it was.
    fn forced_win(&mut self, _game: &mut G, _effort: Effort, _nodes: &mut u64) -> Option<Vec<G::Move>> {
        None
    }

    /// Adds each sensible move with the logarithm of its chance of being the best, but for a constant.
    /// These are the priors of Monte-Carlo search, and must depend on the position alone.
    fn rate_moves(
        game: &mut G,
        evaluator: &mut G::Evaluator,
        tuning: &Tuning,
        rated: &mut Vec<(G::Move, f32)>,
    ) {
        let Tuning { prior_scale, prior_exchange_penalty, .. } = *tuning;
        let before = evaluator.evaluate(game);
        game.for_each_move(|mv| rated.push((mv, 0.0)));
        for (mv, rating) in rated {
            let loses_exchange = !Self::exchange_gains(game, *mv, 0);
            game.play(*mv);
            evaluator.push(game);
            // The evaluation of a forced position means nothing, and the move is worth a look.
            let after = if Self::is_forced(game) { before + prior_scale } else { -evaluator.evaluate(game) };
            let worth = if loses_exchange { after.min(before) - prior_exchange_penalty } else { after };
            *rating = worth.0 as f32 / prior_scale as f32;
            game.undo();
            evaluator.pop();
        }
    }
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
    /// What is known of the position at `ply`. Leaves `game` as it was.
    fn probe(&self, _game: &mut G, _ply: Ply) -> Option<(Score, Bound)> {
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
