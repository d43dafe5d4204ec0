//! The games as data, for code that learns only at run time which of them is meant.

use super::options::GameOption;
use super::{BoardSize, Playable, Variant};
use crate::formats::GameTree;

/// One of the rules that a game can be played under.
#[derive(Debug)]
pub struct RuleEntry {
    pub name: &'static str,
    pub help: &'static str,
}

/// What options and flags need to know of a game. It holds neither its search nor its weights.
#[derive(Debug)]
pub struct GameEntry {
    pub name: &'static str,
    /// The usual one first. Empty if there is no choice.
    pub rules: &'static [RuleEntry],
    /// The values of `UCI_Variant`, each with the rule that it chooses and any others that it is the nearest to.
    pub uci_variants: &'static [(&'static str, &'static [usize])],
    pub options: &'static [GameOption],
    /// These two tell its files from the other games'.
    pub extensions: &'static [&'static str],
    pub claims_sgf: fn(&GameTree) -> bool,
    pub(super) start_text: fn(Variant) -> Option<String>,
    #[cfg(feature = "tune")]
    pub(super) tunables: fn() -> Vec<crate::search::alphabeta::Tunable>,
    read_size: fn(&str) -> Result<BoardSize, String>,
}

impl GameEntry {
    /// What a build without games starts from.
    const NONE: Self = Self {
        name: "no game",
        rules: &[],
        uci_variants: &[],
        options: &[],
        extensions: &[],
        claims_sgf: |_| false,
        start_text: |_| None,
        #[cfg(feature = "tune")]
        tunables: Vec::new,
        read_size: |_| Err("no game of this program has a choice of boards".into()),
    };

    pub const fn of<G: Playable>() -> Self {
        Self {
            name: G::NAME,
            rules: G::RULES,
            uci_variants: G::UCI_VARIANTS,
            options: G::OPTIONS,
            extensions: G::OWN_EXTENSIONS,
            claims_sgf: G::claims_sgf,
            start_text: G::start_text,
            #[cfg(feature = "tune")]
            tunables: crate::search::alphabeta::tunables::<G>,
            read_size: G::read_size,
        }
    }

    /// Whether it is the one game of its program, so that nothing needs to choose it.
    pub fn stands_alone(&self) -> bool {
        self.uci_variants.is_empty()
    }
}

impl PartialEq for GameEntry {
    fn eq(&self, other: &Self) -> bool {
        (self.name, self.uci_variants) == (other.name, other.uci_variants)
    }
}

impl std::fmt::Display for GameEntry {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.name)
    }
}

/// The games of a program, the usual one first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Catalogue(pub &'static [GameEntry]);

impl Catalogue {
    pub fn usual(self) -> &'static GameEntry {
        self.0.first().unwrap_or(&GameEntry::NONE)
    }

    pub fn game(self, name: &str) -> Result<&'static GameEntry, String> {
        let names = || self.0.iter().map(|game| game.name).collect();
        self.0.iter().find(|game| game.name == name).ok_or_else(|| unknown("game", name, names()))
    }

    /// The game that a rule or a size means.
    pub fn with_rules(self) -> &'static GameEntry {
        self.0.iter().find(|game| !game.rules.is_empty()).unwrap_or(&GameEntry::NONE)
    }

    pub fn rule(self, name: &str) -> Result<&'static str, String> {
        let names = || self.with_rules().rules.iter().map(|rule| rule.name);
        names().find(|&known| known == name).ok_or_else(|| unknown("rule", name, names().collect()))
    }

    pub fn size(self, text: &str) -> Result<BoardSize, String> {
        (self.with_rules().read_size)(text)
    }

    /// What each value of `UCI_Variant` chooses.
    pub(super) fn variants(self) -> Vec<(&'static str, Variant)> {
        let named = |game: &'static GameEntry| {
            game.uci_variants
                .iter()
                .map(move |&(name, rules)| (name, Variant { game, rule: rules[0], size: None }))
        };
        self.0.iter().flat_map(named).collect()
    }

    pub fn options(self) -> impl Iterator<Item = &'static GameOption> {
        self.0.iter().flat_map(|game| game.options)
    }
}

pub fn unknown(kind: &str, name: &str, known: Vec<&str>) -> String {
    format!("unknown {kind} {name:?}; this program has [{}]", known.join(", "))
}
