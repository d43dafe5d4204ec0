//! One move of the tree and what has come of it. Threads share nodes without locks.

use std::num::NonZeroU16;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI16, AtomicU16, AtomicU32, AtomicU64};

use crate::game::{Move, Score};

/// A whole point in a node's total, and certainty in its prior.
const WHOLE: f32 = u16::MAX as f32;
const UNPROVEN: i16 = i16::MIN;

/// Everything is counted for the side that makes the move.
#[derive(Default)]
#[repr(C)]
pub struct Node {
    total: AtomicU64,
    /// Counted on the way down, so that until a simulation returns it looks like a loss to the other threads.
    visits: AtomicU32,
    /// The newest block of the replies; 0 if none is listed.
    pub(super) children: AtomicU32,
    mv: AtomicU16,
    prior: AtomicU16,
    proof: AtomicI16,
}

impl Node {
    pub fn start(&self, mv: impl Move, prior: f32) {
        self.total.store(0, Relaxed);
        self.visits.store(0, Relaxed);
        self.children.store(0, Relaxed);
        self.mv.store(mv.to_bits().get(), Relaxed);
        self.prior.store(((prior * WHOLE) as u16).max(1), Relaxed);
        self.proof.store(UNPROVEN, Relaxed);
    }

    /// Takes over what is known of the same move in an earlier tree, which loses the replies.
    pub fn inherit(&self, earlier: &Self) {
        self.total.store(earlier.total.load(Relaxed), Relaxed);
        self.visits.store(earlier.visits(), Relaxed);
        self.children.store(earlier.children.swap(0, Relaxed), Relaxed);
        self.proof.store(earlier.proof.load(Relaxed), Relaxed);
    }

    pub fn mv<M: Move>(&self) -> M {
        M::from_bits(NonZeroU16::new(self.mv.load(Relaxed)).expect("a listed node has a move"))
    }

    pub fn prior(&self) -> f32 {
        f32::from(self.prior.load(Relaxed)) * WHOLE.recip()
    }

    pub fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    pub fn points(&self) -> f32 {
        // The signed conversion is one instruction, and no total comes near the sign bit.
        self.total.load(Relaxed) as i64 as f32 * WHOLE.recip()
    }

    /// The mean points of a visit, if there was one.
    pub fn mean(&self) -> Option<f32> {
        Some(self.visits()).filter(|&visits| visits > 0).map(|visits| self.points() / visits as f32)
    }

    /// Begins a visit, and returns how many came before.
    pub fn enter(&self) -> u32 {
        self.visits.fetch_add(1, Relaxed)
    }

    /// Ends a visit with its points, or takes it back.
    #[inline]
    pub fn leave(&self, points: Option<f32>) {
        match points {
            Some(points) => drop(self.total.fetch_add(u64::from((points * WHOLE + 0.5) as u16), Relaxed)),
            None => drop(self.visits.fetch_sub(1, Relaxed)),
        }
    }

    /// A score whose sign is certain. A mate's distance counts from before the move.
    pub fn proof(&self) -> Option<Score> {
        Some(self.proof.load(Relaxed)).filter(|&proof| proof != UNPROVEN).map(|proof| Score(proof.into()))
    }

    pub fn is_lost(&self) -> bool {
        self.proof().is_some_and(|proof| proof < Score::DRAW)
    }

    pub fn is_won(&self) -> bool {
        self.proof() > Some(Score::DRAW)
    }

    /// `score` is the opponent's, and counts from after the move.
    pub fn prove(&self, score: Score) {
        self.proof.store((-score).seen_from_root(1).0 as i16, Relaxed);
    }
}
