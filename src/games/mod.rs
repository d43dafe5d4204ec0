//! The games: rules, notation, evaluation and heuristics.

pub mod chess;
pub mod gomoku;
pub mod othello;
pub mod properties;
mod variant;
pub mod weights;

pub use variant::{GameName, Variant};

/// A line of a position file, up to any `#`, `%` or `//`. In a game record those are text.
pub fn without_comment(line: &str) -> &str {
    let end = line.find(['#', '%']).into_iter().chain(line.find("//")).min();
    end.filter(|_| !line.trim_start().starts_with("(;")).map_or(line, |end| &line[..end]).trim()
}
