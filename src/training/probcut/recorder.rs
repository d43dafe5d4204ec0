//! Keeping a few uniformly chosen nodes and cuts of a search.

use std::collections::BTreeMap;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::search::alphabeta::probcut::{Observer, Visit, situations};
use crate::search::{Depth, Searchable};

/// How many visits to keep of each height, and as many cuts.
#[derive(Clone, Copy)]
pub struct Quota {
    pub of_checks: usize,
    pub of_static_tries: usize,
}

pub struct Recorder<G> {
    quota: Quota,
    rng: ChaCha8Rng,
    /// By height, by whether the visits are cuts, and by whether they are of static tries.
    reservoirs: BTreeMap<(Depth, bool, bool), Reservoir<G>>,
}

/// How many visits were seen, and those kept.
type Reservoir<G> = (usize, Vec<(G, Visit)>);

impl<G> Recorder<G> {
    pub fn new(quota: Quota, rng: ChaCha8Rng) -> Self {
        Self { quota, rng, reservoirs: BTreeMap::new() }
    }

    /// The visits kept, by rising height.
    pub fn into_visits(self) -> Vec<(G, Visit)> {
        self.reservoirs.into_values().flat_map(|(_, visits)| visits).collect()
    }
}

impl<G: Searchable> Observer<G> for Recorder<G> {
    fn see(&mut self, game: &G, visit: Visit) {
        let is_static = situations::<G>().contains(&visit.stage);
        let (seen, kept) = self.reservoirs.entry((visit.height, visit.cut.is_some(), is_static)).or_default();
        *seen += 1;
        if kept.len() < if is_static { self.quota.of_static_tries } else { self.quota.of_checks } {
            kept.push((game.clone(), visit));
        } else if let Some(place) = kept.get_mut(self.rng.random_range(0..*seen)) {
            *place = (game.clone(), visit);
        }
    }
}
