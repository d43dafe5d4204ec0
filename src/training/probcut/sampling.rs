//! Typical nodes: taken from inside real searches of positions from fresh self-play.

use anyhow::Result;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::Calibrated;
use super::recorder::{Quota, Recorder};
use crate::game::{Dialect, Score};
use crate::search::alphabeta::probcut::{Cut, Features, Visit, feature_names, situations};
use crate::search::alphabeta::{Settings, Techniques};
use crate::search::{Depth, Limits, Pool, Unsupervised, Window};
use crate::training::self_play;

const HASH_MEGABYTES: usize = 2;
/// The games need only be plausible.
const NODES_PER_GAME_MOVE: u64 = 200;
const ROOTS_PER_GAME: usize = 4;
/// A search whose tree explodes has long since shown enough nodes.
const MAX_NODES_PER_ROOT: u64 = 1_000_000;

/// An endgame is searched to each depth up to this before it is solved.
const ENDGAME_SHALLOW_DEPTH: Depth = 8;

/// The one of `roots` that has `plies` left to the end.
pub fn ending_in<G: Calibrated>(roots: &[G], plies: Depth) -> Option<&G> {
    roots.iter().find(|game| plies_to_end(*game) == plies)
}

pub fn plies_to_end(game: &impl Calibrated) -> Depth {
    game.plies_to_end().map_or(Depth::MAX, |plies| plies as Depth)
}

/// One node, searched without ProbCut to each depth in turn.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sample {
    pub stage: usize,
    /// The height at which the search met the node.
    #[serde(default)]
    pub height: Depth,
    #[serde(default)]
    pub position: String,
    #[serde(default)]
    pub features: Vec<i16>,
    /// By depth, from 0. For a static try, the first is the evaluation itself.
    pub scores: Vec<i32>,
    /// Of an endgame: the plies to its end, and its exact value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solved: Option<(Depth, i32)>,
}

impl Sample {
    pub fn padded_features(&self) -> Features {
        std::array::from_fn(|index| self.features.get(index).copied().unwrap_or_default())
    }

    /// The scores at the two depths, if a fit with this `score_limit` would use them.
    pub fn pair(&self, shallow: Depth, deep: Depth, score_limit: i32) -> Option<(f64, f64)> {
        let deep = match self.solved {
            Some((plies, value)) => (plies == deep).then_some(value)?,
            None => *self.scores.get(deep as usize)?,
        };
        let shallow = *self.scores.get(shallow as usize)?;
        (shallow.abs() <= score_limit && !Score(deep).is_decided()).then_some((shallow.into(), deep.into()))
    }
}

/// One thread's searcher.
pub fn new_pool<G: Calibrated>(evaluator: &G::Evaluator) -> Result<Pool<G>> {
    Ok(Pool::new(evaluator.clone(), Settings::without_probcut(Techniques::all()), HASH_MEGABYTES)?)
}

/// Takes the samples of one game. Every search starts from a cleared table and cleared histories.
pub struct Sampler<'a, G: Calibrated> {
    pub pool: &'a mut Pool<G>,
    pub rng: ChaCha8Rng,
}

impl<G: Calibrated> Sampler<'_, G> {
    pub fn fresh(&mut self, settings: Settings) -> &mut Pool<G> {
        self.pool.settings = settings;
        self.pool.clear();
        self.pool
    }

    /// Plays the game, and returns its undecided positions.
    pub fn roots(&mut self, start: &G, score_limit: i32) -> Vec<G> {
        self.fresh(Settings::without_probcut(Techniques::all()));
        let record =
            self_play::play(self.pool, start, Limits::about_nodes(NODES_PER_GAME_MOVE), 0, &mut self.rng);
        let (mut game, mut open_positions) = (start.clone(), Vec::new());
        for (mv, score) in record.moves {
            if score.is_some_and(|score| score.0.abs() <= score_limit) {
                open_positions.push(game.clone());
            }
            game.play(mv);
            game.trim_history();
        }
        open_positions
    }

    /// A few of `roots` whose end lies beyond a search of `depth`.
    pub fn midgames<'r>(&mut self, roots: &'r [G], depth: Depth) -> Vec<&'r G> {
        let open: Vec<&G> = roots.iter().filter(|game| plies_to_end(*game) > depth).collect();
        open.sample(&mut self.rng, ROOTS_PER_GAME).copied().collect()
    }

    /// Searches `root` and returns some of its nodes and cuts.
    pub fn visits(&mut self, root: &G, settings: &Settings, limits: Limits, quota: Quota) -> Vec<(G, Visit)> {
        let recorder = Recorder::new(quota, ChaCha8Rng::from_rng(&mut self.rng));
        let limits = Limits { nodes: Some(MAX_NODES_PER_ROOT), ..limits };
        self.fresh(settings.clone()).search_observed(root, limits, recorder).1.into_visits()
    }

    /// A node with `plies` left to the end. An estimating search meets the same nodes as a solving one, and far
    /// sooner. Near a root they are mostly the replies to bad moves, so it is taken from further down.
    pub fn endgame_node(&mut self, roots: &[G], settings: &Settings, plies: Depth) -> Option<(G, Visit)> {
        let distance = self.rng.random_range(4..=5);
        let (root, quota) = (ending_in(roots, plies + distance)?, Quota { of_checks: 1, of_static_tries: 0 });
        let visits = self.visits(root, settings, Limits::depth(distance + 2), quota);
        visits.into_iter().find(|(game, visit)| visit.height == 2 && plies_to_end(game) == plies)
    }

    /// To the end of the game, if that is no further than `height`.
    pub fn measure(&mut self, game: &G, visit: &Visit, techniques: Techniques, height: Depth) -> Sample {
        let is_solved = plies_to_end(game) <= height;
        let last_depth = if is_solved { ENDGAME_SHALLOW_DEPTH.min(height - 1) } else { height };
        let pool = self.fresh(Settings::without_probcut(techniques));
        let mut scores: Vec<i32> =
            pool.scores_at(game, Window::FULL, 0..=last_depth).into_iter().map(|score| score.0).collect();
        if situations::<G>().contains(&visit.stage) {
            scores[0] = pool.evaluate(game).0;
        }
        let solve = || pool.search(game, &Limits::exact().into(), &mut Unsupervised).lines[0].score.0;
        Sample {
            stage: visit.stage,
            height: visit.height,
            position: game.position_text(Dialect::Standard),
            features: visit.features[..feature_names::<G>().len()].into(),
            scores,
            solved: is_solved.then(solve).map(|value| (height, value)),
        }
    }

    /// Whether the search that a cut spared would have ended on the same side of the window.
    pub fn confirms(&mut self, game: &G, techniques: Techniques, height: Depth, cut: Cut) -> bool {
        let below = if plies_to_end(game) <= height { 0 } else { height };
        let pool = self.fresh(Settings::without_probcut(techniques));
        let scores = pool.scores_at(game, cut.window, (0..below).chain([height]));
        scores.last().is_some_and(|&score| cut.window.bound_of(score) == cut.attempt.bound)
    }
}
