//! Monte-Carlo tree search, in the textbook's form and in a strong one.
//!
//! `growth` runs one `simulation` after another from the root of a `tree`, whose `node`s lie in an `arena`.
//! Moves are made, and the strong form's leaves are valued, by the alpha-beta search's own state.

mod arena;
mod growth;
mod node;
mod priors;
mod selection;
mod simulation;
mod tree;

pub(super) use arena::Arena;
pub(super) use growth::Growth;
pub use priors::Priors;
pub(super) use tree::Tree;

use super::{Depth, Searchable};

/// A game's numbers for the strong form.
pub struct MonteCarlo<G: Searchable> {
    /// The weight of a move's prior beside its mean result.
    pub exploration_percent: i32,
    /// The depth of the alpha-beta search that values a leaf.
    pub leaf_depth: Depth,
    /// The best move of that search is rated this far above all others, in hundredths; 0 leaves it as it is.
    pub table_move_lead: i32,
    pub priors: Priors<G>,
}

/// Which algorithm chooses the move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Algorithm {
    #[default]
    AlphaBeta,
    /// With proofs, priors, the evaluation and a tree that lasts.
    Mcts,
    /// With uniformly random playouts and nothing else.
    Uct,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Settings {
    /// C, in place of the searcher's own.
    pub exploration: Option<f64>,
    pub seed: u64,
}
