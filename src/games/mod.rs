//! The games: rules, notation, evaluation and heuristics.

pub mod chess;
pub mod gomoku;
pub mod othello;
#[cfg(test)]
mod record_tests;
mod variant;
pub mod weights;

pub use variant::{GameName, Variant};
