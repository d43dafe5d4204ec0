//! The numbers of a game's [`Tuning`] by name, so that play can tune them.

use super::tuning::{Priors, Tuning};
use crate::search::{Heuristics, Searchable};

/// A number of the search, named after its unit and its field, as `futility_margin` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tunable {
    pub name: &'static str,
    pub value: i32,
    pub min: i32,
    pub max: i32,
}

/// The numbers that the game uses, with its own values.
pub fn tunables<G: Searchable>() -> Vec<Tunable> {
    let mut tuning = G::Heuristics::TUNING;
    let used = tuning.numbers().into_iter().filter(|(_, value, _)| **value != 0);
    let tunable = |(name, &mut value, min): (_, &mut i32, i32)| Tunable {
        name,
        value,
        min: min.min(4 * value),
        max: 4 * value.abs() + 100,
    };
    used.map(tunable).collect()
}

impl<G: Searchable> Tuning<G> {
    pub(super) fn with(mut self, tunables: &[Tunable]) -> Self {
        for (name, value, _) in self.numbers() {
            *value = tunables.iter().find(|given| given.name == name).map_or(*value, |given| given.value);
        }
        self
    }

    /// Each with its name and its least value, which is 1 for a divisor.
    fn numbers(&mut self) -> Vec<(&'static str, &mut i32, i32)> {
        let mut all = vec![
            ("three_to_one_lead", &mut self.three_to_one_lead, 1),
            ("table_min_depth", &mut self.table_min_depth, 0),
            ("probcut_nesting", &mut self.probcut_nesting, 0),
            ("probe_window_margin", &mut self.probe_window_margin, 0),
        ];
        // `?` marks a unit that a game may lack.
        macro_rules! add {
            ($unit:ident?: $($fields:tt)+) => {
                if let Some(unit) = &mut self.$unit {
                    add!(unit, $unit, $($fields)+);
                }
            };
            ($unit:ident: $($fields:tt)+) => { add!(self.$unit, $unit, $($fields)+) };
            ($place:expr, $unit:ident, $($field:ident $(>= $min:literal)?),+) => {{$(
                let name = concat!(stringify!($unit), "_", stringify!($field));
                let number = Option::<&mut i32>::from(&mut $place.$field);
                all.extend(number.map(|number| (name, number, 0 $(+ $min)?)));
            )+}};
        }
        add!(aspiration: min_depth, margin);
        add!(mates: hopeless_score);
        add!(cheap_tries?: max_static_height);
        add!(reverse_futility?: max_depth, margin_per_ply);
        add!(razoring?: max_depth, margin_per_ply);
        add!(null_move?: min_depth, min_lead, reduction, depth_per_ply >= 1, lead_per_ply >= 1,
            max_lead_plies, verification_depth);
        add!(futility?: max_depth, margin, margin_per_ply);
        add!(late_move_pruning?: count, root_moves_per_ply >= 1, history_margin, history_per_ply,
            history_max_depth);
        add!(static_exchange?: quiet_loss_per_square_ply, capture_loss_per_ply, quiescence_margin,
            prior_penalty);
        add!(late_move_reductions?: base, growth, at_cut_node, when_not_improving, relief_on_pv,
            relief_with_table_move, relief_for_forcing, relief_for_captures, relief_at_root_percent,
            history_per_ply >= 1, deeper_research_margin);
        add!(hindsight?: min_reduction, loss_margin);
        add!(internal_reductions?: min_depth);
        add!(singular_extensions?: min_depth, entry_slack, margin_per_ply, double_margin,
            rivalled_reduction, shallow_margin);
        add!(threats?: extension_max_depth, reduction_relief);
        add!(evaluation_history?: emphatic_margin);
        add!(attack?: start_depth, plies, min_lead, null_move_depth, reduction_relief);
        add!(endgame?: lead, leaf_plies);
        add!(mcts: exploration_percent, leaf_depth, table_move_lead);
        if let Priors::Evaluation { scale } = &mut self.mcts.priors {
            all.push(("mcts_prior_scale", scale, 1));
        }
        all
    }
}
