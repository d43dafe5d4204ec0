//! Which techniques a search uses.

use super::probcut::Plan;
use crate::search::{Depth, Limits, MAX_DEPTH};

bitflags::bitflags! {
    /// Every technique but ProbCut that can change the value of a search.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Techniques: u16 {
        const NULL_MOVE = 1;
        const REVERSE_FUTILITY = 1 << 1;
        const RAZORING = 1 << 2;
        const FUTILITY = 1 << 3;
        const LATE_MOVE_PRUNING = 1 << 4;
        const LATE_MOVE_REDUCTIONS = 1 << 5;
        const EXCHANGE_PRUNING = 1 << 6;
        const INTERNAL_REDUCTIONS = 1 << 7;
        const MULTI_CUT = 1 << 8;
        const SINGULAR_EXTENSIONS = 1 << 9;
        const CHECK_EXTENSIONS = 1 << 10;
        const CORRECTION_HISTORY = 1 << 11;
        /// A table entry may answer a search shallower than its own.
        const TABLE_GRAFTS = 1 << 12;
        /// A forced win is looked for at inner nodes too, and not only in quiescence.
        const THREAT_SEARCH = 1 << 13;
    }
}

impl Techniques {
    /// The unsound pruning and reductions.
    pub const HEURISTIC_PRUNING: Self = Self::all()
        .difference(Self::SINGULAR_EXTENSIONS)
        .difference(Self::CHECK_EXTENSIONS)
        .difference(Self::CORRECTION_HISTORY)
        .difference(Self::TABLE_GRAFTS)
        .difference(Self::THREAT_SEARCH);

    /// Each technique with its name in options and files.
    pub const NAMED: [(&str, Self); 14] = [
        ("NullMove", Self::NULL_MOVE),
        ("ReverseFutility", Self::REVERSE_FUTILITY),
        ("Razoring", Self::RAZORING),
        ("Futility", Self::FUTILITY),
        ("LateMovePruning", Self::LATE_MOVE_PRUNING),
        ("LateMoveReductions", Self::LATE_MOVE_REDUCTIONS),
        ("ExchangePruning", Self::EXCHANGE_PRUNING),
        ("InternalReductions", Self::INTERNAL_REDUCTIONS),
        ("MultiCut", Self::MULTI_CUT),
        ("SingularExtensions", Self::SINGULAR_EXTENSIONS),
        ("CheckExtensions", Self::CHECK_EXTENSIONS),
        ("CorrectionHistory", Self::CORRECTION_HISTORY),
        ("TableGrafts", Self::TABLE_GRAFTS),
        ("ThreatSearch", Self::THREAT_SEARCH),
    ];

    pub(super) const fn with(self, other: Self, wanted: bool) -> Self {
        if wanted { self.union(other) } else { self }
    }

    pub fn prunes(self) -> bool {
        self.intersects(Self::HEURISTIC_PRUNING)
    }

    pub fn names(self) -> Vec<String> {
        Self::NAMED.iter().filter(|(_, one)| self.contains(*one)).map(|(name, _)| name.to_string()).collect()
    }

    pub fn named(names: &[String]) -> Self {
        let listed = Self::NAMED.into_iter().filter(|(name, _)| names.iter().any(|it| it == name));
        listed.map(|(_, one)| one).collect()
    }

    /// These techniques, less the heuristic pruning unless it is `wanted`.
    pub fn with_heuristic_pruning(self, wanted: bool) -> Self {
        if wanted { self } else { self - Self::HEURISTIC_PRUNING }
    }
}

/// A search for a longer mate gives up this far beyond the mate's own depth.
const SELECTIVE_MATE_SLACK: Depth = 13;

/// How a search prunes.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub techniques: Techniques,
    pub probcut: Plan,
    /// Numbers in place of the game's own.
    #[cfg(feature = "tune")]
    pub tuning: Option<Vec<super::Tunable>>,
}

impl Settings {
    pub fn without_probcut(techniques: Techniques) -> Self {
        Self { techniques, ..Self::default() }
    }

    pub(in crate::search) fn for_limits(&self, limits: &Limits) -> Self {
        if limits.seeks_short_mate() { Self::without_probcut(Techniques::TABLE_GRAFTS) } else { self.clone() }
    }
}

/// The depth of the last iteration that `limits` allow.
pub(super) fn last_depth(limits: &Limits) -> Depth {
    let for_mate = limits.mate.map(|moves| {
        let slack = if limits.seeks_short_mate() { 0 } else { SELECTIVE_MATE_SLACK };
        // Being mated takes a ply more than mating.
        2 * moves.min(MAX_DEPTH as u32) as Depth + slack
    });
    limits.depth.into_iter().chain(for_mate).min().unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH)
}
