//! The options, declared once for every protocol and subcommand.

use super::handicap::{ELO_RANGE, Handicap};
use crate::games::Variant;
use crate::search::alphabeta::Techniques;
use crate::search::alphabeta::probcut::Mode;
use crate::search::{Searcher, mcts};

pub const MAX_THREADS: u64 = 1024;

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub variant: Variant,
    pub searcher: Searcher,
    exploration: u64,
    pub hash_megabytes: u64,
    /// Until it is, a protocol may size it by the clock.
    pub is_hash_chosen: bool,
    pub threads: u64,
    pub multi_pv: u64,
    /// Tells a GUI that the engine can ponder; `go ponder` works either way.
    ponder: bool,
    pub move_overhead_ms: u64,
    pub chess960: bool,
    pub show_wdl: bool,
    limits_strength: bool,
    elo: u64,
    pub syzygy_path: String,
    pub syzygy_probe_limit: u64,
    pub eval_file: String,
    pub probcut_file: String,
    pub probcut: Mode,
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
            variant: Variant::default(),
            searcher: Searcher::default(),
            exploration: 0,
            is_hash_chosen: false,
            hash_megabytes: 16,
            threads: 1,
            multi_pv: 1,
            ponder: false,
            move_overhead_ms: 10,
            chess960: false,
            show_wdl: false,
            limits_strength: false,
            elo: *ELO_RANGE.start(),
            syzygy_path: String::new(),
            syzygy_probe_limit: 7,
            eval_file: String::new(),
            probcut_file: String::new(),
            probcut: Mode::Multi,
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
    Nothing,
    Allocate,
    ClearTable,
    SetThreads,
    OpenOracle,
    LimitOracle,
    LoadEvaluation,
    LoadProbCutTable,
    ChangePruning,
    ChangeGame,
}

/// An option's type, with its value at the time of asking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Number { value: u64, min: u64, max: u64 },
    Switch(bool),
    Text(String),
    Choice { value: &'static str, choices: Vec<&'static str> },
    Button,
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
    Choice(fn(&mut Options) -> &mut dyn Choice),
    Button,
}

/// A value that has one of a few names.
trait Choice {
    /// Each name, and whether it is this value's.
    fn names(&self) -> Vec<(&'static str, bool)>;

    fn choose(&mut self, place: usize);
}

/// A choice that is nothing but one of its names.
trait Named: Copy + PartialEq + 'static {
    const NAMED: &[(&str, Self)];
}

impl Named for Mode {
    const NAMED: &[(&str, Self)] = &[("multi", Self::Multi), ("single", Self::Single), ("off", Self::Off)];
}

impl Named for Searcher {
    const NAMED: &[(&str, Self)] =
        &[("alphabeta", Self::AlphaBeta), ("mcts", Self::Mcts), ("uct", Self::Uct)];
}

impl<T: Named> Choice for T {
    fn names(&self) -> Vec<(&'static str, bool)> {
        T::NAMED.iter().map(|(name, value)| (*name, value == self)).collect()
    }

    fn choose(&mut self, place: usize) {
        *self = T::NAMED[place].1;
    }
}

impl Choice for Variant {
    fn names(&self) -> Vec<(&'static str, bool)> {
        Self::NAMED.map(|(name, ..)| (name, name == self.in_uci().1)).into()
    }

    fn choose(&mut self, place: usize) {
        (_, self.game, self.rule) = Self::NAMED[place];
    }
}

fn declarations() -> impl Iterator<Item = (&'static str, Field, Effect)> {
    use Effect::*;
    use Field::*;
    let named: [(&str, Field, Effect); 21] = [
        ("Hash", Number(|all| &mut all.hash_megabytes, 1, 1 << 25), Allocate),
        ("Clear Hash", Button, ClearTable),
        ("Threads", Number(|all| &mut all.threads, 1, MAX_THREADS), SetThreads),
        ("MultiPV", Number(|all| &mut all.multi_pv, 1, 500), Nothing),
        ("Ponder", Switch(|all| &mut all.ponder), Nothing),
        ("Move Overhead", Number(|all| &mut all.move_overhead_ms, 0, 5000), Nothing),
        ("UCI_Chess960", Switch(|all| &mut all.chess960), Nothing),
        ("UCI_ShowWDL", Switch(|all| &mut all.show_wdl), Nothing),
        ("UCI_LimitStrength", Switch(|all| &mut all.limits_strength), Nothing),
        ("UCI_Elo", Number(|all| &mut all.elo, *ELO_RANGE.start(), *ELO_RANGE.end()), Nothing),
        ("UCI_Variant", Choice(|all| &mut all.variant), ChangeGame),
        ("SyzygyPath", Text(|all| &mut all.syzygy_path), OpenOracle),
        ("SyzygyProbeLimit", Number(|all| &mut all.syzygy_probe_limit, 0, 7), LimitOracle),
        ("EvalFile", Text(|all| &mut all.eval_file), LoadEvaluation),
        ("ProbCutFile", Text(|all| &mut all.probcut_file), LoadProbCutTable),
        ("Searcher", Choice(|all| &mut all.searcher), Allocate),
        ("Exploration", Number(|all| &mut all.exploration, 0, 10_000), Nothing),
        ("ProbCut", Choice(|all| &mut all.probcut), ChangePruning),
        ("ProbCutThreshold", Number(|all| &mut all.probcut_threshold, 0, 1000), ChangePruning),
        ("HeuristicPruning", Switch(|all| &mut all.heuristic_pruning), ChangePruning),
        ("Seed", Number(|all| &mut all.seed, 0, i32::MAX as u64), Nothing),
    ];
    named.into_iter().chain(Techniques::NAMED.map(|(name, one)| (name, Technique(one), ChangePruning)))
}

impl Options {
    pub fn techniques(&self) -> Techniques {
        self.switches.with_heuristic_pruning(self.heuristic_pruning)
    }

    /// The t that replaces the table's own.
    pub fn probcut_threshold(&self) -> Option<f64> {
        (self.probcut_threshold > 0).then(|| self.probcut_threshold as f64 / 100.0)
    }

    pub fn handicap(&self) -> Option<Handicap> {
        self.limits_strength.then(|| Handicap::new(self.elo))
    }

    pub fn monte_carlo(&self) -> mcts::Settings {
        let exploration = (self.exploration > 0).then(|| self.exploration as f64 / 100.0);
        mcts::Settings { exploration, seed: self.seed }
    }

    /// A custom game's program plays no other.
    fn declared(&self) -> impl Iterator<Item = (&'static str, Field, Effect)> + use<> {
        let has_variants = !self.variant.game.is_custom();
        declarations().filter(move |&(.., effect)| has_variants || effect != Effect::ChangeGame)
    }

    /// Every option with its present value.
    pub fn list(&self) -> Vec<(String, Value)> {
        let mut all = self.clone();
        let mut value_of = |field| match field {
            Field::Number(get, min, max) => Value::Number { value: *get(&mut all), min, max },
            Field::Switch(get) => Value::Switch(*get(&mut all)),
            Field::Text(get) => Value::Text(get(&mut all).clone()),
            Field::Technique(one) => Value::Switch(all.switches.contains(one)),
            Field::Choice(get) => {
                let names = get(&mut all).names();
                let value = names.iter().find(|(_, is_chosen)| *is_chosen).map_or("", |(name, _)| name);
                Value::Choice { value, choices: names.iter().map(|(name, _)| *name).collect() }
            }
            Field::Button => Value::Button,
        };
        let declared = self.declared().map(|(name, field, _)| (name.to_owned(), value_of(field)));
        #[cfg(feature = "tune")]
        let declared = declared.chain(self.tunables.list(self.variant.game));
        declared.collect()
    }

    /// Names and choices match in any case, and names with or without their spaces.
    /// A refused value changes nothing.
    pub fn set(&mut self, name: &str, value: &str) -> Result<Effect, OptionError> {
        #[cfg(feature = "tune")]
        if let Some(outcome) = self.tunables.set(name.trim(), value) {
            return outcome.map(|()| Effect::ChangePruning);
        }
        let squeezed = |name: &str| name.split_whitespace().collect::<String>().to_lowercase();
        let wanted = squeezed(name);
        let (name, field, effect) = self
            .declared()
            .find(|(declared, ..)| squeezed(declared) == wanted)
            .ok_or_else(|| OptionError::Unknown(name.to_owned()))?;
        let value = value.trim();
        let refused = |expected: String| OptionError::BadValue { name, expected, value: value.to_owned() };
        let switch = || value.to_lowercase().parse::<bool>().map_err(|_| refused("true or false".into()));
        match field {
            Field::Number(get, min, max) => {
                let number = value.parse().ok().filter(|number| (min..=max).contains(number));
                *get(self) = number.ok_or_else(|| refused(format!("a whole number from {min} to {max}")))?;
            }
            Field::Switch(get) => *get(self) = switch()?,
            Field::Text(get) => *get(self) = value.to_owned(),
            Field::Technique(one) => self.switches.set(one, switch()?),
            Field::Choice(get) => {
                let names: Vec<&str> = get(self).names().into_iter().map(|(name, _)| name).collect();
                let place = names.iter().position(|name| name.eq_ignore_ascii_case(value));
                get(self).choose(place.ok_or_else(|| refused(listed(&names)))?);
            }
            Field::Button => {}
        }
        self.is_hash_chosen |= name == "Hash";
        Ok(effect)
    }
}

/// "a, b or c".
fn listed(names: &[&str]) -> String {
    names.split_last().map_or_else(String::new, |(last, others)| format!("{} or {last}", others.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_option_shows_the_value_that_it_was_given_and_no_other_changes() {
        for (index, (name, default)) in
            Options::default().list().into_iter().enumerate().take(declarations().count())
        {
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
            let mut options = Options::default();
            let mut expected = options.list();
            expected[index].1 = changed;
            options.set(&name.to_uppercase().replace(' ', ""), &text).unwrap();
            assert_eq!(options.list()[..declarations().count()], expected[..declarations().count()]);
        }
    }

    #[test]
    fn a_refused_value_changes_nothing() {
        let mut options = Options::default();
        for (name, value) in
            [("Hash", "0"), ("Hash", "-1"), ("Threads", "x"), ("Ponder", "1"), ("ProbCut", ""), ("X", "")]
        {
            assert!(options.set(name, value).unwrap_err().to_string().contains(name));
        }
        assert_eq!(options, Options::default());
    }

    #[test]
    fn heuristic_pruning_overrules_the_pruning_switches_only() {
        let mut options = Options::default();
        options.set("HeuristicPruning", "false").unwrap();
        assert!(!options.techniques().contains(Techniques::NULL_MOVE));
        assert!(options.techniques().contains(Techniques::CHECK_EXTENSIONS));
    }
}
