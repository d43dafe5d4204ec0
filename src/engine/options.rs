//! The options, declared once for every protocol and subcommand.

use std::collections::BTreeMap;

use super::book::USUAL_VARIETY;
use super::handicap::{ELO_RANGE, FULL_SKILL, Handicap};
use super::{Catalogue, Variant};
use crate::search::alphabeta::Techniques;
use crate::search::alphabeta::probcut::{Mode, Model};
use crate::search::{Algorithm, mcts};

pub const MAX_THREADS: u64 = 1024;

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub games: Catalogue,
    /// The games' own options that have been set.
    game_values: BTreeMap<&'static str, Value>,
    pub variant: Variant,
    pub searcher: Algorithm,
    exploration: u64,
    pub hash_megabytes: u64,
    /// Until it is, a protocol may size it by the clock.
    pub is_hash_chosen: bool,
    pub threads: u64,
    pub multi_pv: u64,
    /// Tells a GUI that the engine can ponder; `go ponder` works either way.
    ponder: bool,
    pub move_overhead_ms: u64,
    pub show_wdl: bool,
    limits_strength: bool,
    elo: u64,
    skill_level: u64,
    pub eval_file: String,
    pub probcut_file: String,
    pub own_book: bool,
    /// Until it is, a front end for people may switch the book on.
    pub is_book_chosen: bool,
    pub book_file: String,
    pub book_variety: u64,
    /// `None` leaves it to the game.
    pub probcut: Option<Mode>,
    pub probcut_model: Model,
    probcut_threshold: u64,
    pub heuristic_pruning: bool,
    /// The single switches, before `HeuristicPruning` has its say.
    pub switches: Techniques,
    pub seed: u64,
    #[cfg(feature = "tune")]
    pub tunables: super::tunables::Tunables,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            games: Catalogue::default(),
            game_values: BTreeMap::new(),
            variant: Variant::usual(Catalogue::default().usual()),
            searcher: Algorithm::default(),
            exploration: 0,
            is_hash_chosen: false,
            hash_megabytes: 16,
            threads: 1,
            multi_pv: 1,
            ponder: false,
            move_overhead_ms: 10,
            show_wdl: false,
            limits_strength: false,
            elo: *ELO_RANGE.start(),
            skill_level: FULL_SKILL,
            eval_file: String::new(),
            probcut_file: String::new(),
            own_book: false,
            is_book_chosen: false,
            book_file: String::new(),
            book_variety: USUAL_VARIETY,
            probcut: None,
            probcut_model: Model::Position,
            probcut_threshold: 0,
            heuristic_pruning: true,
            switches: Techniques::all(),
            seed: 0,
            #[cfg(feature = "tune")]
            tunables: Default::default(),
        }
    }
}

/// What must be done for a newly set option to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// But the search's settings are made anew, as after every option.
    Nothing,
    Allocate,
    ClearTable,
    SetThreads,
    OpenOracle,
    AdjustOracle,
    LoadEvaluation,
    LoadProbCutTable,
    OpenBook,
    ChangeGame,
}

/// An option's type, with its value at the time of asking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Number { value: i64, min: i64, max: i64 },
    Switch(bool),
    Text(String),
    Choice { value: &'static str, choices: Vec<&'static str> },
    Button,
}

/// An option that one game declares and reads. It keeps its value while another game is played.
#[derive(Debug)]
pub struct GameOption {
    pub name: &'static str,
    pub default: &'static Value,
    pub effect: Effect,
    /// The option after which it is listed, so that a GUI shows like with like.
    pub follows: &'static str,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum OptionError {
    #[error("unknown option {0:?}")]
    Unknown(String),
    #[error("option {name} takes {expected}, not {value:?}")]
    BadValue { name: &'static str, expected: String, value: String },
}

#[derive(Clone, Copy)]
enum Field {
    Number(fn(&mut Options) -> &mut u64, u64, u64),
    Switch(fn(&mut Options) -> &mut bool),
    Text(fn(&mut Options) -> &mut String),
    Technique(Techniques),
    Searcher,
    ProbCut,
    ProbCutModel,
    Game,
    Own(&'static GameOption),
    Button,
}

const SEARCHERS: [(&str, Algorithm); 3] =
    [("alphabeta", Algorithm::AlphaBeta), ("mcts", Algorithm::Mcts), ("uct", Algorithm::Uct)];
const PROBCUT_MODES: [(&str, Option<Mode>); 4] =
    [("auto", None), ("multi", Some(Mode::Multi)), ("single", Some(Mode::Single)), ("off", Some(Mode::Off))];
const PROBCUT_MODELS: [(&str, Model); 2] = [("position", Model::Position), ("linear", Model::Linear)];

fn choice<T: PartialEq>(named: &[(&'static str, T)], chosen: T) -> Value {
    let value = named.iter().find(|(_, it)| *it == chosen).map_or("", |(name, _)| name);
    Value::Choice { value, choices: named.iter().map(|(name, _)| *name).collect() }
}

fn chosen<T: Copy>(named: &[(&str, T)], wanted: &str) -> T {
    named.iter().find(|(name, _)| *name == wanted).expect("it is one of the choices").1
}

impl Value {
    /// A value of the same type, or what the text should have been.
    pub fn read(&self, text: &str) -> Result<Self, String> {
        Ok(match *self {
            Self::Number { min, max, .. } => {
                let value = text.parse().ok().filter(|number| (min..=max).contains(number));
                Self::Number { value: value.ok_or(format!("a whole number from {min} to {max}"))?, min, max }
            }
            Self::Switch(_) => Self::Switch(text.to_lowercase().parse().or(Err("true or false"))?),
            Self::Text(_) => Self::Text(text.into()),
            Self::Choice { ref choices, .. } => {
                let value = choices.iter().find(|name| name.eq_ignore_ascii_case(text));
                Self::Choice { value: value.ok_or_else(|| listed(choices))?, choices: choices.clone() }
            }
            Self::Button => Self::Button,
        })
    }
}

/// Names match in any case, with or without their spaces.
pub fn is_same_option(one: &str, other: &str) -> bool {
    let letters = |name: &str| name.split_whitespace().collect::<String>();
    letters(one).eq_ignore_ascii_case(&letters(other))
}

fn declarations() -> impl Iterator<Item = (&'static str, Field, Effect)> {
    use Effect::*;
    use Field::*;
    let named: [(&str, Field, Effect); _] = [
        ("Hash", Number(|all| &mut all.hash_megabytes, 1, 1 << 25), Allocate),
        ("Clear Hash", Button, ClearTable),
        ("Threads", Number(|all| &mut all.threads, 1, MAX_THREADS), SetThreads),
        ("MultiPV", Number(|all| &mut all.multi_pv, 1, 500), Nothing),
        ("Ponder", Switch(|all| &mut all.ponder), Nothing),
        ("Move Overhead", Number(|all| &mut all.move_overhead_ms, 0, 5000), Nothing),
        ("UCI_ShowWDL", Switch(|all| &mut all.show_wdl), Nothing),
        ("UCI_LimitStrength", Switch(|all| &mut all.limits_strength), Nothing),
        ("UCI_Elo", Number(|all| &mut all.elo, *ELO_RANGE.start(), *ELO_RANGE.end()), Nothing),
        ("Skill Level", Number(|all| &mut all.skill_level, 0, FULL_SKILL), Nothing),
        ("UCI_Variant", Game, ChangeGame),
        ("OwnBook", Switch(|all| &mut all.own_book), Nothing),
        ("BookFile", Text(|all| &mut all.book_file), OpenBook),
        ("BookVariety", Number(|all| &mut all.book_variety, 0, 100), Nothing),
        ("EvalFile", Text(|all| &mut all.eval_file), LoadEvaluation),
        ("ProbCutFile", Text(|all| &mut all.probcut_file), LoadProbCutTable),
        ("Searcher", Searcher, Allocate),
        ("Exploration", Number(|all| &mut all.exploration, 0, 10_000), Nothing),
        ("ProbCut", ProbCut, Nothing),
        ("ProbCutModel", ProbCutModel, Nothing),
        ("ProbCutThreshold", Number(|all| &mut all.probcut_threshold, 0, 1000), Nothing),
        ("HeuristicPruning", Switch(|all| &mut all.heuristic_pruning), Nothing),
        ("Seed", Number(|all| &mut all.seed, 0, i32::MAX as u64), Nothing),
    ];
    named.into_iter().chain(Techniques::NAMED.map(|(name, one)| (name, Technique(one), Nothing)))
}

impl Options {
    pub fn new(games: Catalogue) -> Self {
        Self { games, variant: Variant::usual(games.usual()), ..Self::default() }
    }

    fn own(&self, option: &GameOption) -> &Value {
        self.game_values.get(option.name).unwrap_or(option.default)
    }

    pub fn is_on(&self, option: &GameOption) -> bool {
        *self.own(option) == Value::Switch(true)
    }

    pub fn text(&self, option: &GameOption) -> &str {
        if let Value::Text(text) = self.own(option) { text } else { "" }
    }

    pub fn number(&self, option: &GameOption) -> i64 {
        if let Value::Number { value, .. } = *self.own(option) { value } else { 0 }
    }

    pub fn techniques(&self) -> Techniques {
        self.switches.with_heuristic_pruning(self.heuristic_pruning)
    }

    /// Whoever gives ProbCut a table, a model or a t means to use it, even where it does not gain.
    pub fn probcut_mode(&self, gains_beside_heuristic_pruning: bool) -> Mode {
        let is_adjusted = !self.probcut_file.is_empty()
            || self.probcut_model != Model::Position
            || self.probcut_threshold > 0;
        let is_wanted = gains_beside_heuristic_pruning || !self.heuristic_pruning || is_adjusted;
        self.probcut.unwrap_or(if is_wanted { Mode::Multi } else { Mode::Off })
    }

    /// For the tools that study ProbCut: it is on unless it was turned off by name.
    pub fn with_probcut(self) -> Self {
        Self { probcut: self.probcut.or(Some(Mode::Multi)), ..self }
    }

    /// The t that replaces the table's own.
    pub fn probcut_threshold(&self) -> Option<f64> {
        (self.probcut_threshold > 0).then(|| self.probcut_threshold as f64 / 100.0)
    }

    pub fn handicap(&self) -> Option<Handicap> {
        if self.limits_strength { Some(Handicap(self.elo)) } else { Handicap::of_skill(self.skill_level) }
    }

    pub fn monte_carlo(&self) -> mcts::Settings {
        let exploration = (self.exploration > 0).then(|| self.exploration as f64 / 100.0);
        mcts::Settings { exploration, seed: self.seed }
    }

    fn declared(&self) -> Vec<(&'static str, Field, Effect)> {
        let mut declared = Vec::new();
        for (name, field, effect) in declarations() {
            if effect != Effect::ChangeGame || !self.variant.game.stands_alone() {
                declared.push((name, field, effect));
            }
            let followers = self.games.options().filter(|option| option.follows == name);
            declared.extend(followers.map(|option| (option.name, Field::Own(option), option.effect)));
        }
        declared
    }

    fn value_of(&mut self, field: Field) -> Value {
        match field {
            Field::Number(get, min, max) => {
                Value::Number { value: *get(self) as i64, min: min as i64, max: max as i64 }
            }
            Field::Switch(get) => Value::Switch(*get(self)),
            Field::Text(get) => Value::Text(get(self).clone()),
            Field::Technique(one) => Value::Switch(self.switches.contains(one)),
            Field::Searcher => choice(&SEARCHERS, self.searcher),
            Field::ProbCut => choice(&PROBCUT_MODES, self.probcut),
            Field::ProbCutModel => choice(&PROBCUT_MODELS, self.probcut_model),
            Field::Game => choice(&self.games.variants(), self.variant.in_uci().0),
            Field::Own(option) => self.own(option).clone(),
            Field::Button => Value::Button,
        }
    }

    /// Every option with its present value.
    pub fn list(&self) -> Vec<(String, Value)> {
        let mut all = self.clone();
        let declared = self.declared().into_iter().map(|(name, field, _)| (name.into(), all.value_of(field)));
        #[cfg(feature = "tune")]
        let declared = declared.chain(self.tunables.list(self.variant.game));
        declared.collect()
    }

    /// Choices match in any case. A refused value changes nothing.
    pub fn set(&mut self, name: &str, text: &str) -> Result<Effect, OptionError> {
        #[cfg(feature = "tune")]
        if let Some(outcome) = self.tunables.set(self.games, name.trim(), text) {
            return outcome.map(|()| Effect::Nothing);
        }
        let declared = self.declared().into_iter().find(|(declared, ..)| is_same_option(declared, name));
        let (name, field, effect) = declared.ok_or_else(|| OptionError::Unknown(name.to_owned()))?;
        let refused = |expected| OptionError::BadValue { name, expected, value: text.trim().into() };
        match (field, self.value_of(field).read(text.trim()).map_err(refused)?) {
            (Field::Number(get, ..), Value::Number { value, .. }) => *get(self) = value as u64,
            (Field::Switch(get), Value::Switch(on)) => *get(self) = on,
            (Field::Text(get), Value::Text(text)) => *get(self) = text,
            (Field::Technique(one), Value::Switch(on)) => self.switches.set(one, on),
            (Field::Searcher, Value::Choice { value, .. }) => self.searcher = chosen(&SEARCHERS, value),
            (Field::ProbCut, Value::Choice { value, .. }) => self.probcut = chosen(&PROBCUT_MODES, value),
            (Field::ProbCutModel, Value::Choice { value, .. }) => {
                self.probcut_model = chosen(&PROBCUT_MODELS, value)
            }
            (Field::Game, Value::Choice { value, .. }) => {
                self.variant = Variant { size: self.variant.size, ..chosen(&self.games.variants(), value) }
            }
            (Field::Own(option), value) => drop(self.game_values.insert(option.name, value)),
            _ => {}
        }
        self.is_hash_chosen |= name == "Hash";
        self.is_book_chosen |= name == "OwnBook";
        Ok(effect)
    }
}

/// "a, b or c".
fn listed(names: &[&str]) -> String {
    match names {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::GAMES;

    #[test]
    fn every_option_shows_the_value_that_it_was_given_and_no_other_changes() {
        let count = Options::new(GAMES).declared().len();
        for (index, (name, default)) in Options::new(GAMES).list().into_iter().enumerate().take(count) {
            let (text, changed) = match default {
                Value::Number { min, max, .. } => {
                    ((max - 1).to_string(), Value::Number { value: max - 1, min, max })
                }
                Value::Switch(on) => ((!on).to_string(), Value::Switch(!on)),
                Value::Text(_) => ("a  b".into(), Value::Text("a  b".into())),
                Value::Choice { choices, .. } => {
                    (choices[1].to_uppercase(), Value::Choice { value: choices[1], choices })
                }
                Value::Button => (String::new(), Value::Button),
            };
            let mut options = Options::new(GAMES);
            let mut expected = options.list();
            expected[index].1 = changed;
            options.set(&name.to_uppercase().replace(' ', ""), &text).unwrap();
            assert_eq!(options.list()[..count], expected[..count]);
        }
    }

    #[test]
    fn a_refused_value_changes_nothing() {
        let mut options = Options::new(GAMES);
        for (name, value) in
            [("Hash", "0"), ("Hash", "-1"), ("Threads", "x"), ("Ponder", "1"), ("ProbCut", ""), ("X", "")]
        {
            assert!(options.set(name, value).unwrap_err().to_string().contains(name));
        }
        assert_eq!(options, Options::new(GAMES));
    }

    #[test]
    fn heuristic_pruning_overrules_the_pruning_switches_only() {
        let mut options = Options::new(GAMES);
        options.set("HeuristicPruning", "false").unwrap();
        assert!(!options.techniques().contains(Techniques::NULL_MOVE));
        assert!(options.techniques().contains(Techniques::CHECK_EXTENSIONS));
    }
}
