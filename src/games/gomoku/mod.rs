//! Gomoku and renju on bit lines.

pub mod evaluation;
pub mod gomocup;
mod gtp;
mod heuristics;
mod notation;
mod patterns;
mod picker;
mod playing;
mod point;
mod position;
pub mod proof;
mod psq;
mod records;
mod refereeing;
mod renju;
mod risk;
mod rules;
pub mod sgf;
mod stones;
mod symmetry;
#[cfg(test)]
mod tests;
mod threats;
mod training;
mod tuning;
mod vcf;

pub use point::Point;
pub use position::Gomoku;
pub use rules::{Rule, Size};
pub use stones::{Content, Stones};
pub use threats::Points;

use crate::search::{NoOracle, Searchable};

impl Searchable for Gomoku {
    type Evaluator = evaluation::ShapeNet;
    type Heuristics = heuristics::GomokuHeuristics;
    type Oracle = NoOracle;
}
