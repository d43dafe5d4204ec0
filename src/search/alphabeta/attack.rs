//! Attacks that may justify a sacrifice. Pruning goes by the evaluation, which sees only what has been given up.
//! Sparing every such node costs more than it finds, so only those near the root of a deep search are spared.

use super::Search;
use crate::game::Score;
use crate::search::{Heuristics, Searchable, Window};

/// The mover's part in such an attack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Far behind, but the opponent was under attack a ply ago.
    Attacker,
    /// Far ahead, but under attack.
    Defender,
}

impl<G: Searchable> Search<'_, G> {
    /// `evaluation` is `None` for a forced mover.
    #[inline(always)]
    pub(super) fn role_in_attack(&mut self, window: Window, evaluation: Option<Score>) -> Option<Role> {
        let plies = self.tuning().attack_plies.min(self.root_depth - self.tuning().attack_start_depth);
        if self.tuning().attack_plies == 0 || self.ply as i32 >= plies {
            return None;
        }
        let least_lead = self.tuning().attack_min_lead;
        self.under_attack[self.ply] = G::Heuristics::is_under_attack(&self.game);
        if evaluation? - window.beta >= least_lead {
            self.under_attack[self.ply].then_some(Role::Defender)
        } else {
            let was_attacking = self.ply > 0 && self.under_attack[self.ply - 1];
            (was_attacking && window.alpha - evaluation? >= least_lead).then_some(Role::Attacker)
        }
    }
}
