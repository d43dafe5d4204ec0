//! The evaluation: Logistello's patterns, feeding a small net.
//!
//! Each pattern's configuration selects a row of 16 numbers, the same at every stage. The rows are summed, and a
//! head for the number of empty squares turns the sum into discs.

mod file;
mod network;
pub mod patterns;

pub use network::{FloatLayout, HEAD_SIZE, OUTPUT_DISCS, PatternNet, WEIGHT_LIMIT, WIDTH};
