//! Othello on bitboards.
//! What is `inline(always)` here runs inside `dispatch!`, and gets the vector unit only if it is inlined there.

mod board;
mod book;
pub mod evaluation;
pub mod ggf;
mod gtp;
mod heuristics;
mod nboard;
mod notation;
mod picker;
mod playing;
mod position;
pub mod problems;
pub mod records;
mod refereeing;
pub mod risk;
mod sgf;
mod solver;
mod stability;
#[cfg(test)]
mod tests;
mod training;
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
