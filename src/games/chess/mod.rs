//! Chess and Chess960, on cozy-chess's move generator.

mod captures;
mod checks;
mod correction;
mod endings;
mod exchange;
mod fen;
mod geometry;
mod heuristics;
mod history;
mod moves;
pub mod nnue;
mod notation;
mod picker;
mod placement;
mod playing;
mod polyglot;
mod position;
mod records;
mod refereeing;
mod risk;
mod sliders;
mod syzygy;
#[cfg(test)]
mod tests;
mod threats;
pub mod training;
mod tuning;
pub mod wdl;

pub use position::Chess;
pub use syzygy::Tablebases;

use crate::search::Searchable;

impl Searchable for Chess {
    type Evaluator = nnue::Nnue;
    type Heuristics = heuristics::ChessHeuristics;
    type Oracle = Tablebases;
}
