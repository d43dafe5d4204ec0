//! Attacks that may justify a sacrifice. Pruning goes by the evaluation, which sees only what has been given up.
//! Sparing every such node costs more than it finds, so only those near the root of a deep search are spared.

use super::Search;
use crate::game::Score;
use crate::search::{Depth, Searchable, Window};

pub struct Attack<G> {
    /// Whether the mover may be lost to an attack however well it stands otherwise.
    pub is_under_attack: fn(&G) -> bool,
    /// An attack is looked for in a ply more for each of an iteration's depth beyond this, up to `plies`.
    pub start_depth: Depth,
    pub plies: i32,
    /// How far beyond the window the defender must be.
    pub min_lead: i32,
    /// The defender's null search is at least this deep, so that it sees a threat of mate.
    pub null_move_depth: Depth,
    /// The attacker's forcing moves are reduced by this much less.
    pub reduction_relief: i32,
}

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
    pub(super) fn role_in_attack(&mut self, window: Window, evaluation: Option<Score>) -> Option<Role> {
        let attack = self.tuning().attack.as_ref()?;
        if self.ply as i32 >= attack.plies.min(self.root_depth - attack.start_depth) {
            return None;
        }
        self.under_attack[self.ply] = (attack.is_under_attack)(&self.game);
        if evaluation? - window.beta >= attack.min_lead {
            self.under_attack[self.ply].then_some(Role::Defender)
        } else {
            let was_attacking = self.ply > 0 && self.under_attack[self.ply - 1];
            (was_attacking && window.alpha - evaluation? >= attack.min_lead).then_some(Role::Attacker)
        }
    }
}
