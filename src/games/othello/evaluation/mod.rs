//! The evaluation: Logistello's patterns and some that also see moves, feeding a small net.
//!
//! Each pattern's configuration selects a row of 16 numbers, the same at every stage. The rows are summed, and a
//! head for the number of empty squares turns the sum into a value, and into a doubt: the likely error of that value.

mod cache;
mod counts;
mod file;
mod network;
pub mod patterns;
mod shapes;
#[cfg(test)]
mod tests;

pub use network::{
    FloatLayout, HEAD_SIZE, HEADS, OUTPUT_DISCS, PatternNet, USUAL_DOUBT, WEIGHT_LIMIT, WIDTH,
};
