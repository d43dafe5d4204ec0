//! Strictly best-response and weakly better-response self-play, on an exact matrix or on measured games.

mod measured;
mod moves;
#[cfg(test)]
mod tests;
mod walk;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub use self::measured::{Arena, learn_measured};
use self::moves::Moves;
use self::walk::Walker;
pub use self::walk::{Run, Status};
use super::{Bounds, Payoffs, Variant};

/// The strategies in the two seats.
pub type State = [usize; 2];

#[derive(Clone, Debug)]
pub struct Plan {
    pub variants: Vec<Variant>,
    /// Of each variant's first run; drawn at random if `None`, as that of a restart always is.
    pub start: Option<State>,
    pub seed: u64,
    pub episodes: u64,
    /// How many of the last episodes the learnt set is taken from.
    pub memory: u64,
    pub restarts: u64,
}

impl Plan {
    /// The variants begin each run in the same state, so that measured runs share their first games.
    fn walkers(&self, variant: Variant, strategies: usize) -> impl Iterator<Item = Walker> {
        (0..=self.restarts).map(move |run| {
            let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
            rng.set_stream(run);
            let drawn = [(); 2].map(|()| rng.random_range(0..strategies));
            let start = self.start.filter(|_| run == 0).unwrap_or(drawn);
            Walker::new(variant, start, strategies, self, rng)
        })
    }
}

/// Each variant's runs in turn.
pub fn learn_exact(payoffs: &Payoffs, plan: &Plan) -> Vec<Run> {
    let bounds = Bounds::exact(payoffs);
    let mut runs = Vec::new();
    for &variant in &plan.variants {
        let moves = Moves::new(variant, &bounds);
        for mut walker in plan.walkers(variant, payoffs.nrows()) {
            while !walker.is_done() {
                walker.take_certain_move(&moves);
            }
            runs.push(walker.finish(&moves, Status::OutOfEpisodes));
        }
    }
    runs
}
