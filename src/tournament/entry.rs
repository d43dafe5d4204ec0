//! One finished game, as a line of the journal.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::protocol::client::{Control, Offence, Thought};

pub const FORMAT: &str = "sigmacut-journal";
pub const VERSION: u32 = 1;

/// Every line stands alone, so that journals merge by being joined.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub format: String,
    pub version: u32,
    pub game: String,
    /// The number of the opening, which the two players play once from each side.
    pub pair: u64,
    /// The name of the player that has the side which opens a game.
    pub first: String,
    pub second: String,
    /// The first player's points.
    pub score: f64,
    /// The first player's final margin, in a game that counts one.
    pub margin: Option<i32>,
    pub ending: String,
    /// Why the loser forfeited, if it did.
    pub forfeit: Option<Offence>,
    pub started: String,
    /// `None` for the game's usual start.
    pub start: Option<String>,
    pub opening: Vec<String>,
    pub moves: Vec<Played>,
    pub first_player: Identity,
    pub second_player: Identity,
    /// What else decided the game: the seed, the openings and the referee's rules.
    pub conditions: Value,
}

impl Entry {
    pub fn players(&self) -> [(&str, &Identity); 2] {
        [(&self.first, &self.first_player), (&self.second, &self.second_player)]
    }

    pub fn all_moves(&self) -> impl Iterator<Item = &str> {
        self.opening.iter().chain(self.moves.iter().map(|played| &played.mv)).map(String::as_str)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Played {
    #[serde(rename = "move")]
    pub mv: String,
    #[serde(flatten)]
    pub thought: Thought,
    /// By the referee's clock.
    pub seconds: f64,
}

impl Played {
    /// `+0.31/12 0.104s`, as cutechess writes it.
    pub fn remark(&self) -> String {
        let Self { thought, seconds, .. } = self;
        let mate = thought
            .mate
            .map(|moves| format!("{}M{}", if moves > 0 { '+' } else { '-' }, moves.unsigned_abs()));
        let score = mate.or(thought.score.map(|score| format!("{:+.2}", f64::from(score) / 100.0)));
        let score = score.map(|score| format!("{score}/{} ", thought.depth.unwrap_or(0)));
        format!("{}{seconds:.3}s", score.unwrap_or_default())
    }
}

/// Everything that decides how a player plays.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// The hash of the program's file.
    pub program: String,
    pub protocol: String,
    pub args: Vec<String>,
    /// As the user wrote it.
    pub dir: Option<String>,
    pub options: BTreeMap<String, String>,
    /// The hashes of its script, weights and ProbCut table, by their names.
    pub files: BTreeMap<String, String>,
    pub limits: Control,
}

/// The first difference between two descriptions, as "KEY was OLD and is now NEW".
pub fn change(old: &impl Serialize, new: &impl Serialize) -> Option<String> {
    fn under(path: &str, old: &Value, new: &Value) -> Option<String> {
        if let (Value::Object(before), Value::Object(after)) = (old, new) {
            let differs = |key: &String| under(&format!("{path}{key}."), &old[key], &new[key]);
            return before.keys().chain(after.keys()).find_map(differs);
        }
        let shown = |value: &Value| if value.is_null() { "not set".to_owned() } else { value.to_string() };
        let key = path.trim_end_matches('.');
        (old != new).then(|| format!("{key} was {} and is now {}", shown(old), shown(new)))
    }
    let [old, new] = [serde_json::to_value(old), serde_json::to_value(new)];
    under("", &old.expect("it is plain data"), &new.expect("it is plain data"))
}
