//! The search, generic over the game. It names no game and prints nothing.

pub mod alphabeta;
mod certainty;
mod clock;
#[cfg(test)]
pub mod conformance;
mod hooks;
mod limits;
pub mod mcts;
mod memory;
mod pool;
mod report;
mod window;

pub use certainty::Certainty;
pub use hooks::{
    Effort, Evaluator, Heuristics, NoOracle, Oracle, Picker, RootVerdict, Scope, Searchable, Solved,
};
pub use limits::{Clock, Limits};
pub use mcts::Algorithm;
pub use memory::reserve as reserve_memory;
pub use pool::{Pool, Request};
pub use report::{Line, Order, Report, Supervisor, Unsupervised};
pub use window::{Bound, Window};

/// Plies left to the horizon: a node's height.
pub type Depth = i32;

/// Iterative deepening ends here.
pub const MAX_DEPTH: Depth = 200;

/// The stack that a thread needs to search the longest line, with room to spare.
pub const STACK_BYTES: usize = 16 << 20;
