//! What a line of the JSON protocol asks for.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use crate::engine::options::{Effect, Options};
use crate::engine::{Catalogue, Variant};
use crate::search::{Depth, Limits, MAX_DEPTH};

const MAX_LINES: usize = 500;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    #[default]
    Analyze,
    LegalMoves,
    Play,
    Review,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Request {
    #[serde(rename = "id")]
    _id: IgnoredAny,
    pub action: Action,
    game: Option<String>,
    rule: Option<String>,
    size: Option<Value>,
    options: Map<String, Value>,
    pub position: Option<String>,
    /// Played after `position`.
    pub moves: Vec<String>,
    pub only_moves: Vec<String>,
    #[serde(rename = "move")]
    pub mv: Option<String>,
    /// A game as a file has it.
    pub record: Option<String>,
    depth: Option<Depth>,
    nodes: Option<u64>,
    movetime: Option<u32>,
    pub lines: Option<usize>,
    pub progress: bool,
}

impl Request {
    pub fn read(value: Value) -> Result<Self> {
        let request: Self = serde_path_to_error::deserialize(value)?;
        let Self { action, depth, nodes, movetime, lines, .. } = request;
        ensure!(depth.is_none_or(|it| (1..=MAX_DEPTH).contains(&it)), "depth must be from 1 to {MAX_DEPTH}");
        ensure!(nodes != Some(0) && movetime != Some(0), "nodes and movetime must be at least 1");
        ensure!(lines.is_none_or(|it| (1..=MAX_LINES).contains(&it)), "lines must be from 1 to {MAX_LINES}");
        ensure!(request.mv.is_none() || action == Action::Play, "move is for the action play");
        ensure!(
            request.only_moves.is_empty() || action == Action::Analyze,
            "only_moves is for the action analyze"
        );
        ensure!(request.record.is_none() || request.position.is_none(), "give either a position or a record");
        Ok(request)
    }

    pub fn needs_search(&self) -> bool {
        self.action != Action::LegalMoves && self.mv.is_none()
    }

    pub fn limits(&self, usual: Duration) -> Limits {
        let usual = (self.depth.is_none() && self.nodes.is_none()).then_some(usual);
        let move_time = self.movetime.map(|time| Duration::from_millis(time.into())).or(usual);
        Limits { move_time, depth: self.depth, nodes: self.nodes, ..Limits::default() }
    }

    /// Those of the program, overruled by its own.
    pub fn options(&self, games: Catalogue, usual: &Options) -> Result<Options> {
        let mut options = usual.clone();
        for (name, value) in &self.options {
            ensure!(options.set(name, &plain(value))? != Effect::ChangeGame, "the key game chooses the game");
        }
        options.variant = self.variant(games, usual.variant)?;
        Ok(options)
    }

    fn variant(&self, games: Catalogue, usual: Variant) -> Result<Variant> {
        let meant = (self.rule.is_some() || self.size.is_some()).then(|| games.with_rules());
        let named =
            self.game.as_ref().map(|name| games.game(name)).transpose().map_err(anyhow::Error::msg)?;
        let game = named.or(meant).unwrap_or(usual.game);
        if let Some(meant) = meant.filter(|&meant| meant != game) {
            bail!("rule and size are for {}, not {}", meant.name, game.name);
        }
        let usual = if game == usual.game { usual } else { Variant::usual(game) };
        let rule = self.rule.as_ref().map(|name| games.rule(name)).transpose().map_err(anyhow::Error::msg)?;
        let size =
            self.size.as_ref().map(|it| games.size(&plain(it))).transpose().map_err(anyhow::Error::msg)?;
        let rule = game.rules.iter().position(|it| Some(it.name) == rule);
        Ok(Variant { game, rule: rule.unwrap_or(usual.rule), size: size.or(usual.size) })
    }
}

/// Without the quotes of a string.
fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
