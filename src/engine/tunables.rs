//! With the `tune` feature, each number of the search that the game uses is an option, so that play can tune it.

use std::collections::BTreeMap;

use super::options::{OptionError, Value};
use crate::games::GameName;
use crate::games::chess::Chess;
use crate::games::gomoku::Gomoku;
use crate::games::othello::Othello;
use crate::search::alphabeta::Tuning;
use crate::search::{Heuristics, Searchable};

/// The values that have been set, by game and by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tunables(BTreeMap<(&'static str, &'static str), i32>);

fn own_tuning(game: GameName) -> Tuning {
    fn of<G: Searchable>() -> Tuning {
        G::Heuristics::TUNING
    }
    match game {
        GameName::Chess => of::<Chess>(),
        GameName::Othello => of::<Othello>(),
        GameName::Gomoku => of::<Gomoku>(),
        GameName::Custom(_) => Tuning::PLAIN,
    }
}

impl Tunables {
    pub fn tuning(&self, game: GameName) -> Tuning {
        let mut tuning = own_tuning(game);
        for (name, value) in tuning.named() {
            *value = self.0.get(&(game.name(), name)).copied().unwrap_or(*value);
        }
        tuning
    }

    /// As `GAME.NAME`. A number that a plain search has at 1 or more is a divisor or a count, and stays so.
    pub fn list(&self, game: GameName) -> Vec<(String, Value)> {
        let (mut now, mut own, mut plain) = (self.tuning(game), own_tuning(game), Tuning::PLAIN);
        let all = now.named().into_iter().zip(own.named()).zip(plain.named());
        let used = all.filter(|((_, (_, own)), (_, plain))| own != plain);
        used.map(|(((name, &mut value), (_, &mut own)), (_, &mut plain))| {
            let [value, min, max] = [value, plain.min(1), 4 * own + 100].map(|number| number as u64);
            (format!("{}.{name}", game.name()), Value::Number { value, min, max })
        })
        .collect()
    }

    /// `None` if no tunable has this name.
    pub fn set(&mut self, wanted: &str, text: &str) -> Option<Result<(), OptionError>> {
        let (game, name) = wanted.split_once('.')?;
        let game: GameName = clap::ValueEnum::from_str(game, true).ok()?;
        let name =
            { Tuning::PLAIN }.named().into_iter().map(|(name, _)| name).find(|known| *known == name)?;
        let (_, Value::Number { min, max, .. }) =
            self.list(game).into_iter().find(|(known, _)| known == wanted)?
        else {
            return None;
        };
        let value = text.trim().parse().ok().filter(|value| (min..=max).contains(value));
        let expected = format!("a whole number from {min} to {max}");
        let value = value.ok_or_else(|| OptionError::BadValue { name, expected, value: text.into() });
        Some(value.map(|value| self.0.extend([((game.name(), name), value as i32)])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tunable_changes_its_own_game_alone_and_no_divisor_can_be_zero() {
        let mut tunables = Tunables::default();
        assert_eq!(tunables.set("gomoku.futility_margin", "7"), Some(Ok(())));
        let margins = [GameName::Gomoku, GameName::Chess].map(|game| tunables.tuning(game).futility_margin);
        assert_eq!(margins, [7, own_tuning(GameName::Chess).futility_margin]);
        assert!(tunables.set("chess.history_per_reduced_ply", "0").unwrap().is_err());
        assert_eq!(tunables.set("othello.futility_margin", "7"), None);
    }
}
