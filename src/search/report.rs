//! What a search tells its owner, and how the owner steers it.

use std::time::{Duration, Instant};

use super::{Bound, Certainty, Depth};
use crate::game::{Ply, Score};

/// One principal variation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line<M> {
    pub score: Score,
    pub bound: Bound,
    /// Empty only if the root has no legal move.
    pub moves: Vec<M>,
}

/// The state of a search. The first line's first move is the one to play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report<M> {
    pub depth: Depth,
    pub certainty: Certainty,
    pub selective_depth: Ply,
    pub lines: Vec<Line<M>>,
    pub nodes: u64,
    pub oracle_hits: u64,
    pub elapsed: Duration,
    /// Thousandths of the table that this search has filled.
    pub table_fill: u16,
}

/// What the owner wants of a running search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Search on the opponent's time: no time limit runs yet.
    Ponder,
    /// Search on a clock that started at the given moment, or with the search if `None`.
    Search(Option<Instant>),
    Stop,
}

/// The owner of a search. It is called on the thread that started the search.
pub trait Supervisor<M> {
    /// Asked several times a millisecond.
    fn order(&mut self) -> Order {
        Order::Search(None)
    }

    /// An iteration has ended, or a long one has a new bound.
    fn progress(&mut self, _report: &Report<M>) {}

    /// A long search turns to its `number`th root move.
    fn current_move(&mut self, _mv: M, _number: usize) {}
}

/// Lets a search run to its limits.
pub struct Unsupervised;

impl<M> Supervisor<M> for Unsupervised {}
