//! The order in which a node's moves are searched: the picker's, but with shallow searches to inform it, and with
//! the moves that another thread is searching put off until last.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use super::moves::PickerOf;
use super::node::Node;
use super::{Search, Searched};
use crate::game::Move;
use crate::search::{Depth, Picker, Scope, Searchable, Window};

const CLAIM_SLOTS: usize = 1024;
const MAX_DEFERRED: usize = 8;

/// Simplified ABDADA: from this height up, a thread puts off the moves that another is searching.
pub struct WorkSharing {
    pub min_depth: Depth,
}

/// The moves that threads are searching now. A lost or a stale claim costs only time.
pub struct Claims(Box<[AtomicU64]>);

impl Claims {
    /// With one thread there is nobody to share with.
    pub fn new(threads: usize) -> Self {
        Self((0..if threads > 1 { CLAIM_SLOTS } else { 0 }).map(|_| AtomicU64::new(0)).collect())
    }

    fn slot(&self, claim: u64) -> &AtomicU64 {
        &self.0[(claim >> 32) as usize % CLAIM_SLOTS]
    }
}

pub(super) struct Turns<G: Searchable> {
    pub picker: PickerOf<G>,
    deferred: ArrayVec<G::Move, MAX_DEFERRED>,
    /// On the move that is being searched.
    claim: Option<u64>,
}

impl<G: Searchable> Turns<G> {
    pub fn new(node: &Node<G::Move>, ply: usize) -> Self {
        Self { picker: Picker::new(Scope::All, node.table_move, ply), deferred: ArrayVec::new(), claim: None }
    }
}

impl<G: Searchable> Search<'_, G> {
    pub(super) fn shares(&self, node: &Node<G::Move>) -> bool {
        self.tuning().work_sharing.as_ref().is_some_and(|sharing| node.depth >= sharing.min_depth)
            && !self.shared.claims.0.is_empty()
    }

    /// The move to search after `seen` others.
    pub(super) fn next_turn(
        &mut self,
        turns: &mut Turns<G>,
        node: &Node<G::Move>,
        seen: usize,
    ) -> Searched<Option<G::Move>> {
        // Until the eldest move has failed, and where a cut is expected the next too, the others are not needed.
        if self.shares(node) && seen > usize::from(node.is_cut_node) {
            self.next_unclaimed(turns, node)
        } else {
            self.pick(&mut turns.picker, node)
        }
    }

    fn pick(&mut self, picker: &mut PickerOf<G>, node: &Node<G::Move>) -> Searched<Option<G::Move>> {
        let is_scout = node.window.beta - node.window.alpha == 1;
        let shortfall = if is_scout { node.window.alpha - node.estimate } else { 0 };
        while let Some((mv, depth)) =
            picker.next_probe(&self.game, &self.worker.heuristics, node.depth, shortfall)
        {
            // Short of an endgame, how far a move falls below alpha is of no interest beyond a point.
            let alpha = node.window.alpha - self.tuning().probe_window_margin;
            let window =
                if self.is_solving(node.depth) { Window::FULL } else { Window { alpha, ..Window::FULL } };
            self.play(mv);
            let score = -self.search::<true>(-window, depth, false)?;
            self.undo();
            picker.take_probe(score);
        }
        Ok(picker.next(&self.game, &self.worker.heuristics, &mut self.worker.evaluator))
    }

    fn next_unclaimed(&mut self, turns: &mut Turns<G>, node: &Node<G::Move>) -> Searched<Option<G::Move>> {
        while let Some(mv) = self.pick(&mut turns.picker, node)? {
            let factor = 0x9e37_79b9_7f4a_7c15_u64;
            let claim = self.game.zobrist_key()
                ^ factor.wrapping_mul(u64::from(mv.to_bits().get()) << 8 | node.depth as u64);
            let slot = self.shared.claims.slot(claim);
            if slot.load(Relaxed) != claim || turns.deferred.try_push(mv).is_err() {
                slot.store(claim, Relaxed);
                turns.claim = Some(claim);
                return Ok(Some(mv));
            }
        }
        Ok(turns.deferred.pop_at(0))
    }

    pub(super) fn end_turn(&self, turns: &mut Turns<G>) {
        if let Some(claim) = turns.claim.take() {
            let _ = self.shared.claims.slot(claim).compare_exchange(claim, 0, Relaxed, Relaxed);
        }
    }
}
