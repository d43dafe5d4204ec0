//! Sampling nodes and cuts from inside a real search, for calibration and audit.

use std::collections::BTreeMap;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::situations;
use crate::search::{Bound, Depth, Searchable, Window};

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
    pub stage: usize,
    pub height: Depth,
    /// `None` for a node sampled before ProbCut had its turn there.
    pub cut: Option<Cut>,
}

/// How many visits to keep of each height, and as many cuts.
#[derive(Clone, Copy)]
pub struct Quota {
    pub of_checks: usize,
    pub of_static_tries: usize,
}

/// Keeps a few uniformly chosen nodes and cuts.
pub struct Recorder<G> {
    quota: Quota,
    rng: ChaCha8Rng,
    /// By height, by whether the visits are cuts, and by whether they are of static tries.
    reservoirs: BTreeMap<(Depth, bool, bool), Reservoir<G>>,
}

/// How many visits were seen, and those kept.
type Reservoir<G> = (usize, Vec<Visit<G>>);

impl<G: Searchable> Recorder<G> {
    pub fn new(quota: Quota, rng: ChaCha8Rng) -> Self {
        Self { quota, rng, reservoirs: BTreeMap::new() }
    }

    /// The visits kept, by rising height.
    pub fn into_visits(self) -> impl Iterator<Item = Visit<G>> {
        self.reservoirs.into_values().flat_map(|(_, visits)| visits)
    }

    #[cold]
    pub(super) fn offer(&mut self, game: &G, stage: usize, height: Depth, cut: Option<Cut>) {
        let visit = || Visit { game: game.clone(), stage, height, cut };
        let is_static = situations::<G>().contains(&stage);
        let (seen, kept) = self.reservoirs.entry((height, cut.is_some(), is_static)).or_default();
        *seen += 1;
        if kept.len() < if is_static { self.quota.of_static_tries } else { self.quota.of_checks } {
            kept.push(visit());
        } else if let Some(place) = kept.get_mut(self.rng.random_range(0..*seen)) {
            *place = visit();
        }
    }
}
