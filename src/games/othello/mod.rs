//! Othello on bitboards.

mod board;
pub mod evaluation;
pub mod ggf;
mod heuristics;
mod notation;
mod picker;
mod position;
pub mod problems;
pub mod records;
pub mod sgf;
mod solver;
mod stability;
#[cfg(test)]
mod tests;
mod tuning;
mod wthor;

pub use board::Board;
pub use position::{DISC, Othello, Square};

use crate::search::{NoOracle, Searchable};

impl Searchable for Othello {
    type Evaluator = evaluation::PatternNet;
    type Heuristics = heuristics::OthelloHeuristics;
    type Oracle = NoOracle;
}
