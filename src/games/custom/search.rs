//! What the search needs of an outside game: its evaluation, and a move order that suits any game.

use std::marker::PhantomData;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use xxhash_rust::xxh3::Xxh3;

use super::position::Numbered;
use super::{Custom, Rules};
use crate::game::{Game, Ply, Score};
use crate::search::alphabeta::probcut::{GameFeatures, MAX_GAME_FEATURES};
use crate::search::alphabeta::tuning::{Aspiration, MonteCarlo, Priors, Tuning};
use crate::search::{Depth, Evaluator, Heuristics, NoOracle, Picker, Scope, Searchable};

/// The lead that wins three points in four.
pub const LEAD: i32 = 100;

impl<R: Rules> Searchable for Custom<R> {
    type Evaluator = OwnEvaluation<R>;
    type Heuristics = Plain;
    type Oracle = NoOracle;
}

#[derive(Clone, Default)]
pub struct OwnEvaluation<R>(PhantomData<R>);

impl<R: Rules> Evaluator<Custom<R>> for OwnEvaluation<R> {
    /// Code has no bytes to hash, so its scores in some fixed random games stand for it.
    fn hash(&self) -> u64 {
        const POSITIONS: usize = 500;
        let (mut rng, mut hasher, mut game) =
            (ChaCha8Rng::seed_from_u64(0), Xxh3::new(), Custom::<R>::default());
        for _ in 0..POSITIONS {
            match game.legal_moves().choose(&mut rng) {
                Some(&mv) => {
                    hasher.update(&game.now.evaluate().to_le_bytes());
                    game.play(mv);
                }
                None => game = Custom::default(),
            }
        }
        hasher.digest()
    }

    fn evaluate(&mut self, game: &Custom<R>) -> Score {
        Score::estimate(game.now.evaluate())
    }
}

/// No pruning but ProbCut, as that alone is fitted to the game.
#[derive(Default)]
pub struct Plain {
    /// By ply, the last move that cut.
    killers: Vec<Option<Numbered>>,
}

impl<R: Rules> Heuristics<Custom<R>> for Plain {
    type Picker = InOrder;

    const TUNING: Tuning<Custom<R>> = Tuning::plain(
        LEAD,
        Aspiration { min_depth: 4, margin: LEAD / 4 },
        MonteCarlo {
            exploration_percent: 50,
            leaf_depth: 1,
            table_move_lead: 0,
            priors: Priors::Evaluation { scale: LEAD / 2 },
        },
    );
    const STAGES: usize = R::STAGES;
    const HAS_QUIESCENCE: bool = false;
    const FEATURES: &'static [&'static str] = {
        assert!(R::FEATURES.len() <= MAX_GAME_FEATURES, "a game has at most 16 features");
        R::FEATURES
    };

    fn features(&self, game: &Custom<R>, _: &OwnEvaluation<R>, _ply: Ply) -> GameFeatures {
        let mut features = GameFeatures::default();
        game.now.features(&mut features[..R::FEATURES.len()]);
        features
    }

    fn stage(game: &Custom<R>) -> usize {
        game.now.stage().min(R::STAGES - 1)
    }

    fn known_bounds(game: &Custom<R>, ply: Ply) -> (Score, Score) {
        let final_score = game.outcome().map(|outcome| outcome.score(ply));
        final_score.map_or((Score::mated_in(ply), Score::mate_in(ply + 1)), |score| (score, score))
    }

    /// So that a finished game is never evaluated.
    fn is_forced(game: &Custom<R>) -> bool {
        game.outcome().is_some()
    }

    fn learn_cutoff(
        &mut self,
        _game: &Custom<R>,
        best: Numbered,
        _failed: &[Numbered],
        _depth: Depth,
        ply: Ply,
    ) {
        self.killers.resize(self.killers.len().max(ply + 1), None);
        self.killers[ply] = Some(best);
    }
}

/// The table's move, the killer, and then the game's own order.
pub struct InOrder {
    table_move: Option<Numbered>,
    ply: Ply,
    /// `None` until the moves are listed.
    moves: Option<std::vec::IntoIter<Numbered>>,
}

impl<R: Rules> Picker<Custom<R>> for InOrder {
    fn new(scope: Scope, table_move: Option<Numbered>, ply: Ply) -> Self {
        Self { table_move, ply, moves: (scope == Scope::Quiescence).then(Default::default) }
    }

    fn next(
        &mut self,
        game: &Custom<R>,
        heuristics: &Plain,
        _evaluator: &mut OwnEvaluation<R>,
    ) -> Option<Numbered> {
        let list = || {
            let (mut moves, killer) =
                (game.legal_moves(), heuristics.killers.get(self.ply).copied().flatten());
            moves.sort_by_key(|&mv| (Some(mv) != self.table_move, Some(mv) != killer));
            moves.into_iter()
        };
        self.moves.get_or_insert_with(list).next()
    }
}
