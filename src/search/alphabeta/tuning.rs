//! The techniques that a game has, each a unit of numbers and hooks that is declared beside its code.

pub use super::attack::Attack;
pub use super::endgame::Endgame;
pub use super::extensions::{SingularExtensions, Threats};
pub use super::history::{CorrectionHistory, EvaluationHistory};
pub use super::move_pruning::{Futility, LateMovePruning, StaticExchange};
pub use super::probcut::CheapTries;
pub use super::pruning::{NullMove, Razoring, ReverseFutility};
pub use super::quiescence::ThreatSearch;
pub use super::reductions::{Hindsight, InternalReductions, LateMoveReductions};
pub use super::root::Aspiration;
pub use super::turns::WorkSharing;
pub use crate::search::mcts::{MonteCarlo, Priors};

use super::Techniques;
use crate::game::Ply;
use crate::search::{Depth, Searchable};

/// A constant of each game, so that what it lacks is compiled out and its hooks are called directly.
/// Margins are in the evaluation's units.
pub struct Tuning<G: Searchable> {
    /// The lead that is worth three quarters of a point.
    pub three_to_one_lead: i32,
    /// A null-window node below this height neither reads nor writes the transposition table.
    pub table_min_depth: Depth,
    /// A check of ProbCut's may lie within this many others; Buro's form has 0.
    pub probcut_nesting: i32,
    /// The searches that order moves do not tell apart those that are this far below alpha.
    pub probe_window_margin: i32,
    pub extends_checks: bool,
    /// A shallow node's lead over beta is little to be trusted, so only a part of it is passed up.
    pub blends_cutoffs: bool,
    /// Whether the mover has so little left to move that none of its moves may be pruned.
    pub needs_every_move: fn(&G) -> bool,
    pub aspiration: Aspiration,
    pub mates: Mates,
    pub mcts: MonteCarlo<G>,
    pub draw_rules: Option<DrawRules<G>>,
    pub cheap_tries: Option<CheapTries<G>>,
    pub reverse_futility: Option<ReverseFutility>,
    pub razoring: Option<Razoring>,
    pub null_move: Option<NullMove<G>>,
    pub futility: Option<Futility>,
    pub late_move_pruning: Option<LateMovePruning>,
    pub static_exchange: Option<StaticExchange<G>>,
    pub late_move_reductions: Option<LateMoveReductions>,
    pub hindsight: Option<Hindsight>,
    pub internal_reductions: Option<InternalReductions>,
    pub singular_extensions: Option<SingularExtensions>,
    pub threats: Option<Threats<G>>,
    pub evaluation_history: Option<EvaluationHistory<G>>,
    pub correction_history: Option<CorrectionHistory<G>>,
    pub attack: Option<Attack<G>>,
    pub threat_search: Option<ThreatSearch<G>>,
    pub endgame: Option<Endgame<G>>,
    pub work_sharing: Option<WorkSharing>,
}

/// How much care mates get.
pub struct Mates {
    /// With a mate this near the root in hand nothing is pruned or reduced, so that a shorter one is not missed.
    /// With `None` any mate will do, and on a clock it is played at once.
    pub shortest_within: Option<Ply>,
    /// A selective search that has lasted so many nodes looks for every mate within so many plies.
    /// Only a forced mover is taken to be possibly mated.
    pub sweeps: &'static [(u64, Ply)],
    /// Moves are pruned even where all before them lose, and the node is then worth minus this.
    /// Every defence is searched only where the window lies below that.
    pub hopeless_score: Option<i32>,
}

impl Mates {
    pub const PLAIN: Self = Self { shortest_within: Some(7), sweeps: &[], hopeless_score: None };
}

/// Draws that depend on the way to a position, which its Zobrist key does not tell.
pub struct DrawRules<G> {
    /// The plies until a rule draws the game unless progress is made.
    pub plies_left: fn(&G) -> Ply,
    /// The position as it is if nobody claims that draw.
    pub played_on: fn(&G) -> G,
    /// A key of the position together with all of its past that can change a result.
    pub key_with_past: fn(&G) -> u64,
}

impl<G: Searchable> Tuning<G> {
    /// Alpha-beta with none of the optional techniques.
    pub const fn plain(three_to_one_lead: i32, aspiration: Aspiration, mcts: MonteCarlo<G>) -> Self {
        Self {
            three_to_one_lead,
            table_min_depth: 0,
            probcut_nesting: 0,
            probe_window_margin: 0,
            extends_checks: false,
            blends_cutoffs: false,
            needs_every_move: |_| false,
            aspiration,
            mates: Mates::PLAIN,
            mcts,
            draw_rules: None,
            cheap_tries: None,
            reverse_futility: None,
            razoring: None,
            null_move: None,
            futility: None,
            late_move_pruning: None,
            static_exchange: None,
            late_move_reductions: None,
            hindsight: None,
            internal_reductions: None,
            singular_extensions: None,
            threats: None,
            evaluation_history: None,
            correction_history: None,
            attack: None,
            threat_search: None,
            endgame: None,
            work_sharing: None,
        }
    }

    /// The switches that have an effect on this game.
    pub const fn techniques(&self) -> Techniques {
        Techniques::TABLE_GRAFTS
            .with(Techniques::NULL_MOVE, self.null_move.is_some())
            .with(Techniques::REVERSE_FUTILITY, self.reverse_futility.is_some())
            .with(Techniques::RAZORING, self.razoring.is_some())
            .with(Techniques::FUTILITY, self.futility.is_some())
            .with(Techniques::LATE_MOVE_PRUNING, self.late_move_pruning.is_some())
            .with(Techniques::LATE_MOVE_REDUCTIONS, self.late_move_reductions.is_some())
            .with(Techniques::EXCHANGE_PRUNING, self.static_exchange.is_some())
            .with(Techniques::INTERNAL_REDUCTIONS, self.internal_reductions.is_some())
            .with(Techniques::MULTI_CUT, self.singular_extensions.is_some())
            .with(Techniques::SINGULAR_EXTENSIONS, self.singular_extensions.is_some())
            .with(Techniques::CHECK_EXTENSIONS, self.extends_checks)
            .with(Techniques::CORRECTION_HISTORY, self.correction_history.is_some())
            .with(Techniques::THREAT_SEARCH, self.threat_search.is_some())
    }
}
