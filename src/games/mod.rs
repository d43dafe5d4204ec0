//! The games: rules, notation, evaluation and heuristics.

pub mod chess;
pub mod othello;
pub mod properties;
pub mod weights;

use crate::game::Game;

/// A game, where it is chosen at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GameName {
    Chess,
    Othello,
}

impl GameName {
    pub const ALL: [Self; 2] = [Self::Chess, Self::Othello];

    pub fn name(self) -> &'static str {
        match self {
            Self::Chess => chess::Chess::NAME,
            Self::Othello => othello::Othello::NAME,
        }
    }
}

/// A line of a position file, up to any `#`, `%` or `//`. In a game record those are text.
pub fn without_comment(line: &str) -> &str {
    let end = line.find(['#', '%']).into_iter().chain(line.find("//")).min();
    end.filter(|_| !line.trim_start().starts_with("(;")).map_or(line, |end| &line[..end]).trim()
}
