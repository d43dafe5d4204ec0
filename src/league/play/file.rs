//! A league's TOML file.

use std::num::{NonZeroU16, NonZeroU32};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;

use super::{Adjudication, Limits, OpeningSource, PlayerSpec};
use crate::games::GameName;
use crate::games::gomoku::{Rule, Size};
use crate::io::read_text;

const VERSION: u32 = 1;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LeagueFile {
    version: Option<u32>,
    pub game: Option<GameName>,
    pub rule: Option<Rule>,
    pub size: Option<Size>,
    /// For each pairing.
    pub games: Option<NonZeroU32>,
    /// The name of the one player who meets all the others.
    pub gauntlet: Option<String>,
    pub extra_games: u32,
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
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path)?;
        Self::parse(&text).with_context(|| path.display().to_string())
    }

    fn parse(text: &str) -> Result<Self> {
        let mut file: Self = toml::from_str(text).map_err(|error| {
            let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
            anyhow!("line {}: {}", 1 + before.iter().filter(|&&byte| byte == b'\n').count(), error.message())
        })?;
        let version = file.version.unwrap_or(VERSION);
        ensure!(version == VERSION, "it has version {version}; this release reads {VERSION}");
        let players = std::mem::take(&mut file.players).into_iter().map(PlayerSpec::variations);
        file.players = players.collect::<Result<Vec<_>>>()?.concat();
        ensure!(file.players.len() >= 2, "a league needs two players or more, each under [[player]]");
        Ok(file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_varies_over_every_combination() {
        let text = "[[player]]\nname = 'x'\nvary = { A = [1, 2], B = [true, 'no'] }\n[[player]]\ndepth = 2";
        let names: Vec<_> = LeagueFile::parse(text).unwrap().players.iter().map(PlayerSpec::name).collect();
        assert_eq!(names, ["x A=1 B=true", "x A=1 B=no", "x A=2 B=true", "x A=2 B=no", "Sigmacut depth=2"]);
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, cause) in [
            ("\ngmes = 2", "unknown field `gmes`"),
            ("[[player]]\nnodez = 2", "unknown field `nodez`"),
            ("[limits]\ntc = 'fast'", "no time control"),
            ("[[player]]\noptions = { A = [1] }", "expected a string"),
        ] {
            let error = LeagueFile::parse(text).unwrap_err().to_string();
            assert!(error.starts_with("line 2") && error.contains(cause), "{error}");
        }
    }
}
