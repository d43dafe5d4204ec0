//! The runner's options that are conditions of a match, which other programs get too.

use crate::engine::Catalogue;
use crate::engine::options::{Effect, is_same_option};

/// The others describe this engine, as its weights or its pruning do.
const SHARED: [&str; 4] = ["Threads", "Hash", "Ponder", "Move Overhead"];

/// The last value that each of them was given, under its usual name. Tablebases are shared too.
pub fn among(games: Catalogue, options: &[(String, String)]) -> impl Iterator<Item = (&'static str, &str)> {
    let of_oracles =
        games.options().filter(|it| matches!(it.effect, Effect::OpenOracle | Effect::AdjustOracle));
    SHARED.into_iter().chain(of_oracles.map(|option| option.name)).filter_map(|shared| {
        let (_, value) = options.iter().rfind(|(name, _)| is_same_option(name, shared))?;
        Some((shared, value.trim()))
    })
}

pub fn turns_pondering_on(name: &str, value: &str) -> bool {
    is_same_option(name, "Ponder") && value.trim().eq_ignore_ascii_case("true")
}
