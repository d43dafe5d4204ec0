//! The evaluation: an efficiently updatable neural network, 768 → N×2 → 1.
//!
//! Each side has an accumulator over the pieces as it sees them, with its king mirrored onto the queen's side.
//! The output is linear in the squared, clipped accumulators, with weights chosen by the number of pieces.
//!
//! What is `inline(always)` here runs inside `dispatch!`, and gets the vector unit only if it is inlined there.

mod accumulator;
pub mod features;
mod file;
mod kernels;
mod network;

pub use accumulator::Nnue;
pub use network::{BLOCK, EVALUATION_SCALE, FloatNetwork, MAX_HIDDEN, Network, WEIGHT_LIMIT};
