//! Monte-Carlo tree search, in the textbook's form and in a strong one.
//!
//! `growth` runs one `simulation` after another from the root of a `tree`, whose `node`s lie in an `arena`.
//! Moves are made, and the strong form's leaves are valued, by the alpha-beta search's own state.

mod arena;
mod growth;
mod node;
mod selection;
mod simulation;
mod tree;

pub(super) use arena::Arena;
pub(super) use growth::Growth;
pub(super) use tree::Tree;

/// Which algorithm chooses the move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Searcher {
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
