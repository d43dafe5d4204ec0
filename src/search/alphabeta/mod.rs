//! Iterative-deepening principal variation search with Multi-ProbCut.
//!
//! `deepening` drives `root`, which searches each move with `node`. A node tries `pruning` and `probcut`,
//! then searches its `moves`, with `move_pruning`, `extensions` and `reductions`, down to `quiescence`.
//! A game's `tuning` says which techniques it has.

mod attack;
mod deepening;
mod endgame;
mod extensions;
mod history;
mod iterations;
pub mod mate_sweep;
mod move_pruning;
mod moves;
mod node;
pub mod probcut;
mod pruning;
mod quiescence;
mod reductions;
pub mod reference;
mod root;
mod settings;
mod state;
mod transposition;
#[cfg(feature = "tune")]
mod tunables;
pub mod tuning;
mod turns;
mod watch;

pub use history::nudge;
pub(super) use root::RootMove;
pub use settings::{Settings, Techniques};
pub(super) use state::{Search, Shared, Worker};
pub use transposition::AllocationError;
pub(super) use transposition::TranspositionTable;
#[cfg(feature = "tune")]
pub use tunables::{Tunable, tunables};
pub use tuning::Tuning;
pub(super) use watch::Watch;

use crate::game::Score;

/// The search was told to stop; whatever it was computing is void.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interrupted;

pub(super) type Searched<T = Score> = Result<T, Interrupted>;
