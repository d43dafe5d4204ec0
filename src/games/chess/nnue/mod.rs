//! The evaluation: an efficiently updatable neural network (NNUE), 768·K → N×2 → 1.
//!
//! Each side has an accumulator over the pieces as it sees them, with its king mirrored onto the queen's side.
//! The king's square chooses one of K sets of input weights, its king bucket.
//! The first units also get the [`relations`] among the pieces.
//! The output is linear in the squared, clipped accumulators, with weights chosen by the number of pieces.
//!
//! What is `inline(always)` here runs inside `dispatch!`, and gets the vector unit only if it is inlined there.

mod accumulator;
pub mod features;
mod file;
mod float;
pub mod kernels;
mod network;
mod refresh;
pub mod relations;

pub use accumulator::Nnue;
pub use float::FloatNetwork;
pub use network::{
    BLOCK, Block, EVALUATION_SCALE, HIDDEN_ONE, MAX_HIDDEN, Network, OUTPUT_ONE, WEIGHT_LIMIT,
};
