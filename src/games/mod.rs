//! The games, each in a folder of its own, and the registry that lists them.

#[cfg(feature = "chess")]
pub mod chess;
pub mod custom;
#[cfg(feature = "gomoku")]
pub mod gomoku;
#[cfg(feature = "othello")]
pub mod othello;
#[cfg(test)]
mod record_tests;

use crate::engine::{Catalogue, GameEntry, Roster, SessionRunner};
use crate::protocol::json::JsonGame;
use crate::protocol::{GameProtocols, Registry};

/// The one list of the games: a slice of `$kind::of::<Game>()`, the usual game first.
///
/// Each layer has a slice of its own, so that a program holds only the code that it uses.
macro_rules! for_each_game {
    ($kind:ty) => {
        &[
            #[cfg(feature = "chess")]
            <$kind>::of::<$crate::games::chess::Chess>(),
            #[cfg(feature = "othello")]
            <$kind>::of::<$crate::games::othello::Othello>(),
            #[cfg(feature = "gomoku")]
            <$kind>::of::<$crate::games::gomoku::Gomoku>(),
        ]
    };
}
pub(crate) use for_each_game;

pub const GAMES: Catalogue = Catalogue(for_each_game!(GameEntry));
pub const REGISTRY: Registry = Registry(for_each_game!(GameProtocols));
pub const ROSTER: Roster = for_each_game!(SessionRunner);
pub const JSON_GAMES: &[JsonGame] = for_each_game!(JsonGame);
