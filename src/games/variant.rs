//! A game and its rules, where they are chosen at run time.

use super::chess::Chess;
use super::gomoku::{Gomoku, Rule, Size};
use super::othello::Othello;
use crate::game::{Dialect, Game, Notation};

/// Under this name serde does not take it for text to borrow.
type Name = &'static str;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GameName {
    #[default]
    Chess,
    Othello,
    Gomoku,
    /// The one game of a program that is built on the library.
    #[value(skip)]
    #[serde(skip)]
    Custom(Name),
}

impl GameName {
    pub fn name(self) -> &'static str {
        match self {
            Self::Chess => Chess::NAME,
            Self::Othello => Othello::NAME,
            Self::Gomoku => Gomoku::NAME,
            Self::Custom(name) => name,
        }
    }

    pub fn is_custom(self) -> bool {
        matches!(self, Self::Custom(_))
    }
}

/// The rule and the size count only in Gomoku.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    pub game: GameName,
    pub rule: Rule,
    pub size: Size,
}

impl Variant {
    /// The values of `UCI_Variant`. To cutechess, plain gomoku is the game of exactly five.
    pub const NAMED: [(&str, GameName, Rule); 6] = [
        ("chess", GameName::Chess, Rule::Freestyle),
        ("othello", GameName::Othello, Rule::Freestyle),
        ("gomoku", GameName::Gomoku, Rule::Standard),
        ("gomokufreestyle", GameName::Gomoku, Rule::Freestyle),
        ("renju", GameName::Gomoku, Rule::Renju),
        ("caro", GameName::Gomoku, Rule::Caro),
    ];

    /// The nearest variant that has a name in UCI, and that name.
    pub fn in_uci(self) -> (Self, &'static str) {
        let rule = if self.rule == Rule::LooseCaro { Rule::Caro } else { self.rule };
        let fits = |&(_, game, named): &(_, GameName, Rule)| {
            game == self.game && (game != GameName::Gomoku || named == rule)
        };
        let (name, game, rule) =
            Self::NAMED.into_iter().find(fits).unwrap_or((self.game.name(), self.game, rule));
        (Self { game, rule, size: Size::default() }, name)
    }

    /// The start position as text, unless it is the game's usual one.
    pub fn start_text(self) -> Option<String> {
        let is_usual = self.game != GameName::Gomoku || (self.rule, self.size) == Default::default();
        (!is_usual).then(|| Gomoku::empty(self.rule, self.size).position_text(Dialect::Standard))
    }

    /// `G` must be this variant's game.
    pub fn start<G: Notation>(self) -> G {
        G::after::<&str>(self.start_text().as_deref(), &[]).expect("a game reads its own positions")
    }
}
