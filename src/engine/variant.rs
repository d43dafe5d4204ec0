//! A game with its rule and its board, where they are chosen at run time.

use std::fmt;

use super::GameEntry;
use crate::game::Notation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoardSize {
    pub width: usize,
    pub height: usize,
}

impl fmt::Display for BoardSize {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}x{}", self.width, self.height)
    }
}

/// The rule and the size count only in a game that has a choice of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variant {
    pub game: &'static GameEntry,
    /// A place in the game's list of rules.
    pub rule: usize,
    /// `None` for the usual one.
    pub size: Option<BoardSize>,
}

impl Variant {
    pub fn usual(game: &'static GameEntry) -> Self {
        Self { game, rule: 0, size: None }
    }

    /// The nearest variant that has a name in UCI, and that name.
    pub fn in_uci(self) -> (Self, &'static str) {
        let named = self.game.uci_variants;
        let nearest = named.iter().find(|(_, rules)| rules.contains(&self.rule)).or(named.first());
        let (name, rule) = nearest.map_or((self.game.name, 0), |&(name, rules)| (name, rules[0]));
        (Self { rule, size: None, ..self }, name)
    }

    /// The start position as text, unless it is the game's usual one.
    pub fn start_text(self) -> Option<String> {
        (self.game.start_text)(self)
    }

    /// `G` must be this variant's game.
    pub fn start<G: Notation>(self) -> G {
        G::after::<&str>(self.start_text().as_deref(), &[]).expect("a game reads its own positions")
    }
}

/// What flags or a file say of the variant.
#[derive(Clone, Copy, Debug, Default)]
pub struct VariantChoice {
    pub game: Option<&'static GameEntry>,
    pub rule: Option<&'static str>,
    pub size: Option<BoardSize>,
}
