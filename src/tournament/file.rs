//! A league's TOML file.

use std::num::{NonZeroU16, NonZeroU32};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::{Adjudication, OpeningSource, PlayerSpec};
use crate::engine::{Catalogue, VariantChoice};
use crate::io::{line_at, read_text};
use crate::protocol::Registry;
use crate::protocol::client::Limits;
use crate::ranking::MAX_MARGIN;

const VERSION: u32 = 2;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LeagueFile {
    version: Option<u32>,
    game: Option<Spanned<String>>,
    rule: Option<Spanned<String>>,
    size: Option<Spanned<Value>>,
    /// What those three mean.
    #[serde(skip)]
    pub variant: VariantChoice,
    /// For each pairing.
    pub games: Option<NonZeroU32>,
    /// For each pairing on average, while there is no verdict.
    pub max_games: Option<NonZeroU32>,
    /// The name of the one player who meets all the others.
    pub gauntlet: Option<String>,
    pub extra_games: u32,
    /// In Elo.
    pub margin: f64,
    pub seed: Option<u64>,
    pub concurrency: Option<NonZeroU16>,
    pub journal: Option<PathBuf>,
    pub record: Option<PathBuf>,
    pub limits: Limits,
    pub openings: OpeningSource,
    pub adjudication: Adjudication,
    #[serde(rename = "player")]
    pub players: Vec<PlayerSpec>,
}

impl LeagueFile {
    pub fn read(path: &Path, games: Catalogue, registry: Registry) -> Result<Self> {
        let text = read_text(path)?;
        Self::parse(&text, games, registry).with_context(|| path.display().to_string())
    }

    fn parse(text: &str, games: Catalogue, registry: Registry) -> Result<Self> {
        let at = |span: Range<usize>, cause: &str| anyhow!("line {}: {cause}", line_at(text, span.start));
        let mut file: Self =
            toml::from_str(text).map_err(|error| at(error.span().unwrap_or_default(), error.message()))?;
        let as_text = |size: &Value| size.as_str().map_or_else(|| size.to_string(), String::from);
        let size = file.size.take().map(|size| Spanned::new(size.span(), as_text(size.get_ref())));
        file.variant = VariantChoice {
            game: meaning(&file.game, |name| games.game(name), at)?,
            rule: meaning(&file.rule, |name| games.rule(name), at)?,
            size: meaning(&size, |text| games.size(text), at)?,
        };
        for player in &file.players {
            meaning(&player.protocol, |name| registry.protocol(name), at)?;
        }
        let version = file.version.unwrap_or(VERSION);
        ensure!(
            (1..=VERSION).contains(&version),
            "it has version {version}; this release reads up to {VERSION}"
        );
        ensure!(file.max_games.is_none() || file.max_games >= file.games, "max_games is less than games");
        ensure!((0.0..=MAX_MARGIN).contains(&file.margin), "margin must be from 0 to {MAX_MARGIN} Elo");
        let players = std::mem::take(&mut file.players).into_iter().map(|player| player.variations(registry));
        file.players = players.collect::<Result<Vec<_>>>()?.concat();
        ensure!(file.players.len() >= 2, "a league needs two players or more, each under [[player]]");
        Ok(file)
    }
}

fn meaning<T>(
    word: &Option<Spanned<String>>,
    read: impl Fn(&str) -> Result<T, String>,
    at: impl Fn(Range<usize>, &str) -> anyhow::Error,
) -> Result<Option<T>> {
    word.as_ref().map(|word| read(word.get_ref()).map_err(|cause| at(word.span(), &cause))).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{GAMES, REGISTRY};

    #[test]
    fn a_player_varies_over_every_combination() {
        let text = "[[player]]\nname = 'x'\nvary = { A = [1, 2], B = [true, 'no'] }\n[[player]]\ndepth = 2";
        let names: Vec<_> =
            LeagueFile::parse(text, GAMES, REGISTRY).unwrap().players.iter().map(PlayerSpec::name).collect();
        assert_eq!(names, ["x A=1 B=true", "x A=1 B=no", "x A=2 B=true", "x A=2 B=no", "Sigmacut depth=2"]);
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, cause) in [
            ("\ngmes = 2", "unknown field `gmes`"),
            ("[[player]]\nnodez = 2", "unknown field `nodez`"),
            ("\ngame = 'go'", "unknown game"),
            ("\nsize = 40", "from 5 to 22"),
            ("[[player]]\nprotocol = 'xboard'", "unknown protocol"),
            ("[limits]\ntc = 'fast'", "no time control"),
            ("[[player]]\noptions = { A = [1] }", "expected a string"),
        ] {
            let error = LeagueFile::parse(text, GAMES, REGISTRY).unwrap_err().to_string();
            assert!(error.starts_with("line 2") && error.contains(cause), "{error}");
        }
    }
}
