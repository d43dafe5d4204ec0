//! Iterative-deepening NegaScout with Multi-ProbCut.
//!
//! `deepening` drives `root`, which searches each move with `node`. A node tries `pruning` and `probcut`,
//! then searches its `moves`, down to the `horizon`.

mod attack;
mod deepening;
mod endgame;
mod horizon;
mod iterations;
pub mod mate_sweep;
mod moves;
mod node;
pub mod probcut;
mod pruning;
pub mod reference;
mod root;
mod settings;
mod state;
mod table;
mod tuning;
mod turns;
mod watch;

pub use probcut::Recorder;
pub(super) use root::RootMove;
pub use settings::{Settings, Techniques};
pub(super) use state::{Search, Shared, Worker};
pub use table::AllocationError;
pub(super) use table::Table;
pub use tuning::Tuning;
pub(super) use watch::Watch;

use crate::game::Score;

/// The search was told to stop; whatever it was computing is void.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interrupted;

pub(super) type Searched<T = Score> = Result<T, Interrupted>;
