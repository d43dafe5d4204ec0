//! With the `tune` feature, each number of the search that the game uses is an option, so that play can tune it.

use std::collections::BTreeMap;

use super::options::{OptionError, Value};
use super::{Catalogue, GameEntry};
use crate::search::alphabeta::Tunable;

/// The values that have been set, by game and by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tunables(BTreeMap<(&'static str, &'static str), i32>);

impl Tunables {
    pub fn tuning(&self, game: &GameEntry) -> Vec<Tunable> {
        let value = |own: Tunable| self.0.get(&(game.name, own.name)).copied().unwrap_or(own.value);
        (game.tunables)().into_iter().map(|own| Tunable { value: value(own), ..own }).collect()
    }

    /// As `GAME.NAME`.
    pub fn list(&self, game: &GameEntry) -> Vec<(String, Value)> {
        let option = |Tunable { name, value, min, max }| {
            let [value, min, max] = [value, min, max].map(i64::from);
            (format!("{}.{name}", game.name), Value::Number { value, min, max })
        };
        self.tuning(game).into_iter().map(option).collect()
    }

    /// `None` if no tunable has this name.
    pub fn set(&mut self, games: Catalogue, wanted: &str, text: &str) -> Option<Result<(), OptionError>> {
        let (game, name) = wanted.split_once('.')?;
        let game = games.game(&game.to_lowercase()).ok()?;
        let Tunable { name, min, max, .. } = (game.tunables)().into_iter().find(|own| own.name == name)?;
        let value = text.trim().parse().ok().filter(|value| (min..=max).contains(value));
        let expected = format!("a whole number from {min} to {max}");
        let value = value.ok_or_else(|| OptionError::BadValue { name, expected, value: text.into() });
        Some(value.map(|value| self.0.extend([((game.name, name), value)])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::GAMES;

    #[test]
    fn a_tunable_changes_its_own_game_alone_and_no_divisor_can_be_zero() {
        let mut tunables = Tunables::default();
        assert_eq!(tunables.set(GAMES, "gomoku.futility_margin", "7"), Some(Ok(())));
        let changed = |game: &GameEntry| tunables.tuning(game) != (game.tunables)();
        assert_eq!(["gomoku", "chess"].map(|name| GAMES.game(name).unwrap()).map(changed), [true, false]);
        assert!(tunables.set(GAMES, "chess.late_move_reductions_history_per_ply", "0").unwrap().is_err());
        assert_eq!(tunables.set(GAMES, "othello.futility_margin", "7"), None);
    }
}
