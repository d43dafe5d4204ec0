//! Sampling nodes and cuts from inside a real search, for calibration and audit.

use std::collections::BTreeMap;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::search::{Bound, Depth, Window};

/// The claim that a cut made.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub window: Window,
    pub bound: Bound,
    pub threshold: f64,
}

/// A sampled node.
#[derive(Clone, Debug)]
pub struct Visit<G> {
    pub game: G,
    pub height: Depth,
    /// `None` for a node sampled before ProbCut had its turn there.
    pub cut: Option<Cut>,
}

/// Keeps a few uniformly chosen nodes, and as many cuts, for each height.
pub struct Recorder<G> {
    per_height: usize,
    rng: ChaCha8Rng,
    /// By height, and by whether the visits are cuts.
    reservoirs: BTreeMap<(Depth, bool), Reservoir<G>>,
}

/// How many visits were seen, and those kept.
type Reservoir<G> = (usize, Vec<Visit<G>>);

impl<G: Clone> Recorder<G> {
    pub fn new(per_height: usize, rng: ChaCha8Rng) -> Self {
        Self { per_height, rng, reservoirs: BTreeMap::new() }
    }

    /// The visits kept, by rising height.
    pub fn into_visits(self) -> impl Iterator<Item = Visit<G>> {
        self.reservoirs.into_values().flat_map(|(_, visits)| visits)
    }

    #[cold]
    pub(super) fn offer(&mut self, game: &G, height: Depth, cut: Option<Cut>) {
        let visit = || Visit { game: game.clone(), height, cut };
        let (seen, kept) = self.reservoirs.entry((height, cut.is_some())).or_default();
        *seen += 1;
        if kept.len() < self.per_height {
            kept.push(visit());
        } else if let Some(place) = kept.get_mut(self.rng.random_range(0..*seen)) {
            *place = visit();
        }
    }
}
