//! The evaluation: Logistello's patterns and some that also see moves, feeding a small net.
//!
//! Each pattern's configuration selects a row of 16 numbers, the same at every stage. The rows are summed, and a
//! head for the number of empty squares turns the sum into discs.

mod counts;
mod file;
mod network;
pub mod patterns;
mod shapes;
#[cfg(test)]
mod tests;

pub use network::{FloatLayout, HEAD_SIZE, OUTPUT_DISCS, PatternNet, WEIGHT_LIMIT, WIDTH};
