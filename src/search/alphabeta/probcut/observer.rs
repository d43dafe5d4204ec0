//! Watching ProbCut from inside a real search, for calibration, audit and explanation.

use std::any::Any;

use super::Features;
use super::plan::Attempt;
use crate::game::{Ply, Score};
use crate::search::alphabeta::Search;
use crate::search::alphabeta::node::Node;
use crate::search::{Depth, Searchable, Window};

/// The claim that a cut makes, and its grounds.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub window: Window,
    pub attempt: Attempt,
    /// What the try found, or a bound on that.
    pub shallow: Score,
}

/// A node at which ProbCut has its turn.
#[derive(Clone, Copy, Debug)]
pub struct Visit {
    pub stage: usize,
    pub height: Depth,
    pub ply: Ply,
    /// The depth of the iteration.
    pub root_depth: Depth,
    pub is_within_try: bool,
    pub features: Features,
    /// `None` before the tries are made.
    pub cut: Option<Cut>,
}

pub trait Observer<G>: Any + Send {
    fn see(&mut self, game: &G, visit: Visit);

    /// Whether the cut that it has just seen is to be made.
    fn allows_cut(&self, _game: &G) -> bool {
        true
    }
}

impl<G: Searchable> Search<'_, G> {
    pub(super) fn announce_turn(&mut self, stage: usize, node: &Node<G::Move>) {
        if self.worker.observer.is_some() {
            self.show_observer(stage, node, None);
        }
    }

    /// Returns whether the cut may be made.
    pub(super) fn announce_cut(
        &mut self,
        stage: usize,
        node: &Node<G::Move>,
        attempt: Attempt,
        shallow: Score,
    ) -> bool {
        self.worker.observer.is_none()
            || self.show_observer(stage, node, Some(Cut { window: node.window, attempt, shallow }))
    }

    #[cold]
    fn show_observer(&mut self, stage: usize, node: &Node<G::Move>, cut: Option<Cut>) -> bool {
        let visit = Visit {
            stage,
            height: node.depth,
            ply: self.ply,
            root_depth: self.root_depth,
            is_within_try: self.probcut_level > 0,
            features: self.features(node),
            cut,
        };
        self.worker.observer.as_mut().is_none_or(|observer| {
            observer.see(&self.game, visit);
            observer.allows_cut(&self.game)
        })
    }
}
