//! Every margin and threshold of the search, by name. Each game gives its own values.

use crate::game::Ply;
use crate::search::Depth;

/// Declares each number with what a game fills in if it does not use the technique.
macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $plain:expr,)*) => {
        /// Margins are in the evaluation's units, exchanges in the game's own, and reductions in 1024ths of a ply.
        #[derive(Clone, Copy, Debug)]
        pub struct Tuning {
            $($(#[$doc])* pub $name: i32,)*
            /// From this height up, a thread puts off the moves that another is searching.
            pub sharing_min_depth: i32,
            /// Final margins are multiples of this.
            pub final_score_step: i32,
            /// An endgame of this many plies takes so little time that the clock keeps none for it.
            pub solved_at_once: i32,
            /// A selective search that has lasted so many nodes looks for every mate within so many plies.
            /// Only a forced mover is taken to be possibly mated.
            pub mate_sweeps: &'static [(u64, Ply)],
        }

        impl Tuning {
            pub const PLAIN: Self = Self {
                $($name: $plain,)*
                sharing_min_depth: Depth::MAX,
                final_score_step: 1,
                solved_at_once: 0,
                mate_sweeps: &[],
            };

            /// Each number that play can tune, with its name.
            #[cfg(feature = "tune")]
            pub fn named(&mut self) -> Vec<(&'static str, &mut i32)> {
                vec![$((stringify!($name), &mut self.$name),)*]
            }
        }
    };
}

tunables! {
    aspiration_min_depth = 0,
    aspiration_margin = 0,

    /// A null-window node below this height neither reads nor writes the table.
    table_min_depth = 0,

    reverse_futility_max_depth = 0,
    reverse_futility_margin_per_ply = 0,

    razoring_max_depth = 0,
    razoring_margin_per_ply = 0,

    null_move_min_depth = 0,
    null_move_min_lead = 0,
    null_move_reduction = 0,
    /// The null search is a ply shallower for each so many plies of depth.
    null_move_depth_per_ply = 1,
    /// It is also a ply shallower for each such lead over beta, up to `null_move_max_lead_plies`.
    null_move_lead_per_ply = 1,
    null_move_max_lead_plies = 0,
    /// From here on a null-move cut is verified by a search without null moves, against zugzwang.
    null_move_verification_depth = 0,

    /// An attack is looked for in a ply more for each of an iteration's depth beyond this, up to `attack_plies`.
    attack_start_depth = 0,
    attack_plies = 0,
    /// How far beyond the window the defender must be.
    attack_min_lead = 0,
    /// The defender's null search is at least this deep, so that it sees a threat of mate.
    null_move_depth_under_attack = 0,

    /// Up to this height, the margins of reverse futility are those of the ProbCut table, if it has them.
    static_try_max_height = 0,

    /// ProbCut's checks lie within each other at most this deep; Buro's form has 1.
    probcut_levels = 1,

    /// The searches that order moves do not tell apart those that are this far below alpha.
    probe_window_margin = 0,

    /// The iterations go to the end of the game once their depth is this near to it.
    endgame_lead = 0,

    internal_reduction_min_depth = 0,

    /// Quiet moves are pruned after this many, plus the square of the depth; after half unless improving.
    late_move_count = 0,
    /// Unless this is 0, the root's quiet moves are pruned too, after so many for each ply of depth.
    root_moves_per_ply = 0,
    futility_max_depth = 0,
    futility_margin = 0,
    futility_margin_per_ply = 0,
    /// A quiet move with a history below minus this, times the depth, is pruned as a late move.
    history_pruning_per_ply = 0,
    history_pruning_max_depth = 0,
    quiet_exchange_loss_per_square_ply = 0,
    /// A quiet move that is forcing may lose as much.
    capture_exchange_loss_per_ply = 0,
    /// Unless this is 0, moves are pruned even where all before them lose, and the node is then worth minus this.
    /// Every defence is searched only where the window lies below that.
    hopeless_score = 0,

    /// Unless this is 0, a cut counts in the history as a ply deeper if it passes beta by this much, and again if
    /// the evaluation did not foresee it.
    emphatic_cutoff_margin = 0,

    singular_min_depth = 0,
    /// How much shallower than the node the table's entry may be.
    singular_entry_slack = 0,
    singular_margin_per_ply = 0,
    /// A move that is singular by this much more is extended twice.
    double_extension_margin = 0,

    reduction_base = 0,
    /// The factor of ln(depth) · ln(moves searched).
    reduction_growth = 0,
    reduction_at_cut_node = 0,
    reduction_when_not_improving = 0,
    reduction_relief_on_pv = 0,
    reduction_relief_for_forcing = 0,
    reduction_relief_for_captures = 0,
    /// A further relief for the attacker's forcing moves.
    reduction_relief_in_attack = 0,
    reduction_relief_at_root_percent = 0,
    /// The history that is worth one ply of reduction.
    history_per_reduced_ply = 1,
    /// A reduced move that beats the best score by this much is searched again a ply deeper.
    deeper_research_margin = 0,

    /// At the horizon, a position this far below alpha searches only moves that win an exchange.
    horizon_futility_margin = 0,

    /// With a mate this near the root in hand nothing is pruned or reduced, so that a shorter one is not missed.
    /// If it is 0 any mate will do, and on a clock it is played at once.
    shortest_mate_plies = 7,

    /// Monte-Carlo search takes this lead to be worth three quarters of a point.
    three_to_one_lead = 1,
    /// The weight of a move's prior beside its mean result, in hundredths.
    exploration_percent = 0,
    /// The depth of the alpha-beta search that values a leaf.
    leaf_depth = 0,
    /// The best move of that search is rated this far above all others, in hundredths; 0 leaves it as it is.
    prior_lead_of_table_move = 0,
    /// A leaf this near the end of the game is solved.
    leaf_solving_plies = 0,
    /// Of two moves whose evaluations differ by this, one has e times the other's prior.
    prior_scale = 1,
    /// What it costs in that evaluation to start an exchange that loses.
    prior_exchange_penalty = 0,
}
