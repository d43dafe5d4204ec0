//! The state of a search: what threads share, what each keeps, and making and unmaking moves.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::probcut::Observer;
use super::transposition::{Selectivity, TranspositionTable};
use super::turns::Claims;
use super::watch::{NODES_OF_GRACE, Watch};
use super::{Interrupted, Searched, Settings, Techniques, Tuning};
use crate::game::{MAX_PLY, Ply, Score};
use crate::search::{Depth, Evaluator, Heuristics, Searchable};

/// What all threads of one search share.
pub struct Shared<'a, G: Searchable> {
    pub(super) table: &'a TranspositionTable,
    pub(super) oracle: &'a G::Oracle,
    pub(super) settings: &'a Settings,
    /// The one flag that every node polls.
    pub stop: AtomicBool,
    pub contempt: i32,
    pub(super) counters: Counters,
    pub(super) claims: Claims,
    #[cfg(feature = "tune")]
    tuning: Tuning<G>,
}

/// On a cache line of their own, as threads write them while the rest is only read.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Counters {
    pub nodes: AtomicU64,
    pub oracle_hits: AtomicU64,
}

impl<'a, G: Searchable> Shared<'a, G> {
    pub fn new(
        table: &'a TranspositionTable,
        oracle: &'a G::Oracle,
        settings: &'a Settings,
        threads: usize,
    ) -> Self {
        Self {
            table,
            oracle,
            settings,
            stop: AtomicBool::new(false),
            contempt: 0,
            counters: Counters::default(),
            claims: Claims::new(if G::Heuristics::TUNING.work_sharing.is_some() { threads } else { 1 }),
            #[cfg(feature = "tune")]
            tuning: G::Heuristics::TUNING.with(settings.tuning.as_deref().unwrap_or_default()),
        }
    }
}

/// What one thread keeps between searches.
pub struct Worker<G: Searchable> {
    pub evaluator: G::Evaluator,
    pub observer: Option<Box<dyn Observer<G>>>,
    pub heuristics: G::Heuristics,
    /// The best line found from each ply of the current one.
    pub(super) variations: Vec<Vec<G::Move>>,
    /// Room for one node's moves.
    pub(super) scratch: Vec<G::Move>,
}

impl<G: Searchable> Worker<G> {
    pub fn new(evaluator: G::Evaluator) -> Self {
        let variations = vec![Vec::new(); MAX_PLY + 1];
        Self {
            evaluator,
            observer: None,
            heuristics: G::Heuristics::default(),
            variations,
            scratch: Vec::new(),
        }
    }
}

/// One thread's search of one position.
pub struct Search<'a, G: Searchable> {
    pub game: G,
    pub worker: &'a mut Worker<G>,
    pub(super) shared: &'a Shared<'a, G>,
    pub(super) table: &'a TranspositionTable,
    pub watch: Watch<'a, G::Move>,
    techniques: Techniques,
    pub(super) selectivity: Selectivity,
    pub ply: Ply,
    pub(super) root_depth: Depth,
    pub(super) selective_depth: Ply,
    /// The corrected evaluation at each ply of the current line; `None` where the mover was forced.
    pub(super) evaluations: [Option<Score>; MAX_PLY + 1],
    /// Whether the mover was under attack at each of the first plies of the current line.
    pub(super) under_attack: [bool; MAX_PLY + 1],
    /// The plies that were taken from the move just played, until its node has read them.
    pub(super) pending_reduction: Depth,
    /// No null move is tried nearer to the root than this.
    pub(super) null_move_min_ply: Ply,
    /// How many of ProbCut's checks the current node lies within.
    pub(super) probcut_level: u8,
    /// ProbCut's t in the nodes that this iteration searches to the end; `None` if they are not to be cut.
    pub(super) endgame_threshold: Option<f64>,
    /// Counts the unproven results that such nodes have relied on.
    pub(super) doubts: u64,
    /// Off once the root's moves are judged, since the oracle's scores would hide the way to the mate.
    pub(super) consults_oracle: bool,
    /// Moves made by this thread.
    pub(super) nodes: u64,
    published_nodes: u64,
    next_look: u64,
}

impl<'a, G: Searchable> Search<'a, G> {
    pub fn new(
        game: &G,
        worker: &'a mut Worker<G>,
        shared: &'a Shared<'a, G>,
        watch: Watch<'a, G::Move>,
    ) -> Self {
        worker.evaluator.reset(game);
        let techniques = shared.settings.techniques & G::Heuristics::TECHNIQUES;
        Self {
            game: game.clone(),
            worker,
            shared,
            table: shared.table,
            watch,
            techniques,
            selectivity: Selectivity::new(techniques.prunes(), shared.settings.probcut.threshold()),
            ply: 0,
            root_depth: 0,
            selective_depth: 0,
            evaluations: [None; MAX_PLY + 1],
            under_attack: [false; MAX_PLY + 1],
            pending_reduction: 0,
            null_move_min_ply: 0,
            probcut_level: 0,
            endgame_threshold: None,
            doubts: 0,
            consults_oracle: true,
            nodes: 0,
            published_nodes: 0,
            next_look: NODES_OF_GRACE,
        }
    }

    /// Constants, unless the build is one for tuning them.
    pub fn tuning(&self) -> &'a Tuning<G> {
        #[cfg(feature = "tune")]
        return &self.shared.tuning;
        #[cfg(not(feature = "tune"))]
        &G::Heuristics::TUNING
    }

    pub(super) fn uses(&self, technique: Techniques) -> bool {
        G::Heuristics::TECHNIQUES.contains(technique) && self.techniques.contains(technique)
    }

    pub fn play(&mut self, mv: G::Move) {
        if let Some(key) = G::Heuristics::key_after(&self.game, mv) {
            self.table.prefetch(key);
            self.game.play(mv);
        } else {
            self.game.play(mv);
            self.table.prefetch(self.game.zobrist_key());
        }
        self.descend();
    }

    /// Plays a move after which `depth` is left, and so fetches the table's entry only if it will be read.
    pub(super) fn play_leaving(&mut self, mv: G::Move, depth: Depth) {
        if self.is_worth_the_table(depth) {
            self.play(mv);
        } else {
            self.game.play(mv);
            self.descend();
        }
    }

    pub(super) fn is_worth_the_table(&self, depth: Depth) -> bool {
        depth.max(0) >= self.tuning().table_min_depth
    }

    pub(super) fn descend(&mut self) {
        self.worker.evaluator.push(&self.game);
        self.ply += 1;
        self.nodes += 1;
    }

    pub fn undo(&mut self) {
        self.game.undo();
        self.worker.evaluator.pop();
        self.ply -= 1;
    }

    /// Opens a node, unless the search is to stop.
    pub(super) fn enter<const PV: bool>(&mut self) -> Searched<()> {
        if PV {
            self.worker.variations[self.ply].clear();
            self.selective_depth = self.selective_depth.max(self.ply);
        }
        if self.nodes >= self.next_look {
            self.look_up();
        }
        if self.is_stopped() { Err(Interrupted) } else { Ok(()) }
    }

    pub fn is_stopped(&self) -> bool {
        self.shared.stop.load(Relaxed)
    }

    pub fn oracle_hits(&self) -> u64 {
        self.shared.counters.oracle_hits.load(Relaxed)
    }

    /// Consults the limits and the supervisor, and raises the flag if either says stop.
    #[cold]
    pub(super) fn look_up(&mut self) {
        let nodes = self.total_nodes();
        match self.watch.allowance(nodes) {
            Some(allowance) => self.next_look = self.nodes + allowance,
            None => self.shared.stop.store(true, Relaxed),
        }
    }

    /// The nodes of all threads, as far as they have published them.
    pub(super) fn total_nodes(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.published_nodes, self.nodes);
        self.shared.counters.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    /// Makes `mv`, and the line found after it, the best line from this ply.
    pub(super) fn extend_variation(&mut self, mv: G::Move) {
        let (upper, lower) = self.worker.variations.split_at_mut(self.ply + 1);
        let line = &mut upper[self.ply];
        line.clear();
        line.push(mv);
        line.extend_from_slice(&lower[0]);
    }
}
