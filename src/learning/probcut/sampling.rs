//! Typical nodes: taken from inside real searches of positions from fresh self-play.

use anyhow::Result;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::Calibrated;
use crate::game::Score;
use crate::learning::self_play;
use crate::search::alphabeta::probcut::{Cut, Visit};
use crate::search::alphabeta::{Recorder, Settings, Techniques};
use crate::search::{Depth, Heuristics, Limits, Pool, Unsupervised, Window};

const HASH_MEGABYTES: usize = 2;
/// The games need only be plausible.
const NODES_PER_GAME_MOVE: u64 = 200;
const ROOTS_PER_GAME: usize = 4;
/// A search whose tree explodes has long since shown enough nodes.
const MOST_NODES_PER_ROOT: u64 = 1_000_000;

/// One node, searched without ProbCut to each depth in turn.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sample {
    pub stage: usize,
    /// By depth, from 0.
    pub scores: Vec<i32>,
}

impl Sample {
    /// The scores at the two depths, if a fit with this `score_limit` would use them.
    pub fn pair(&self, shallow: Depth, deep: Depth, score_limit: i32) -> Option<(f64, f64)> {
        let (shallow, deep) = (*self.scores.get(shallow as usize)?, *self.scores.get(deep as usize)?);
        (shallow.abs() <= score_limit && !Score(deep).is_decided()).then_some((shallow.into(), deep.into()))
    }
}

/// One thread's searcher. Every search starts from a cleared table and cleared histories.
pub struct Sampler<G: Calibrated>(Pool<G>);

impl<G: Calibrated> Sampler<G> {
    pub fn new(evaluator: &G::Evaluator) -> Result<Self> {
        Ok(Self(Pool::new(evaluator.clone(), Settings::without_probcut(Techniques::all()), HASH_MEGABYTES)?))
    }

    fn fresh(&mut self, settings: Settings) -> &mut Pool<G> {
        self.0.settings = settings;
        self.0.clear();
        &mut self.0
    }

    /// Plays a game and returns a few of its undecided positions.
    pub fn roots(&mut self, score_limit: i32, rng: &mut ChaCha8Rng) -> Vec<G> {
        let pool = self.fresh(Settings::without_probcut(Techniques::all()));
        let record = self_play::play(pool, Limits::about_nodes(NODES_PER_GAME_MOVE), 0, rng);
        let (mut game, mut open_positions) = (G::default(), Vec::new());
        for (mv, score) in record.moves {
            if score.is_some_and(|score| score.0.abs() <= score_limit) {
                open_positions.push(game.clone());
            }
            game.play(mv);
            game.trim_history();
        }
        open_positions.sample(rng, ROOTS_PER_GAME).cloned().collect()
    }

    /// Searches `root` to `depth` and returns up to `per_height` nodes, and as many cuts, of each height.
    pub fn visits(
        &mut self,
        root: &G,
        settings: &Settings,
        depth: Depth,
        per_height: usize,
        rng: &mut ChaCha8Rng,
    ) -> Vec<Visit<G>> {
        let pool = self.fresh(settings.clone());
        *pool.recorder() = Some(Recorder::new(per_height, ChaCha8Rng::from_rng(rng)));
        pool.search(
            root,
            &Limits { nodes: Some(MOST_NODES_PER_ROOT), ..Limits::depth(depth) }.into(),
            &mut Unsupervised,
        );
        pool.recorder().take().into_iter().flat_map(Recorder::into_visits).collect()
    }

    pub fn measure(&mut self, game: &G, techniques: Techniques, depth: Depth) -> Sample {
        let scores =
            self.fresh(Settings::without_probcut(techniques)).scores_by_depth(game, Window::FULL, depth);
        Sample {
            stage: G::Heuristics::stage(game),
            scores: scores.into_iter().map(|score| score.0).collect(),
        }
    }

    /// Whether the search that a cut spared would have ended on the same side of the window.
    pub fn confirms(&mut self, game: &G, techniques: Techniques, height: Depth, cut: Cut) -> bool {
        let scores =
            self.fresh(Settings::without_probcut(techniques)).scores_by_depth(game, cut.window, height);
        cut.window.bound_of(scores[height as usize]) == cut.bound
    }
}
