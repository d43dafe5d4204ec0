//! Options from outside a protocol: `--set Name=value`, and `sigmacut.toml` beside the executable.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail};

use crate::engine::options::Options;
use crate::games::GAMES;
use crate::io::{line_at, read_text};

/// A value that its option is known to accept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    pub name: String,
    pub value: String,
}

impl Assignment {
    fn checked(name: &str, value: &str) -> Result<Self> {
        Options::new(GAMES).set(name, value)?;
        Ok(Self { name: name.trim().into(), value: value.into() })
    }
}

impl FromStr for Assignment {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, value) = text.split_once('=').context("expected Name=value")?;
        Self::checked(name, value)
    }
}

/// The entries of the file, if there is one, in its order. A bad entry spoils no other.
pub fn beside_executable() -> Vec<Result<Assignment>> {
    let Ok(path) = std::env::current_exe().map(|program| program.with_file_name("sigmacut.toml")) else {
        return Vec::new();
    };
    match read_text(&path) {
        Ok(text) => parse(&text, &path),
        Err(_) if !path.exists() => Vec::new(),
        Err(error) => vec![Err(error)],
    }
}

fn parse(text: &str, path: &Path) -> Vec<Result<Assignment>> {
    let place = |offset| format!("{}, line {}", path.display(), line_at(text, offset));
    let table: std::collections::BTreeMap<String, toml::Spanned<toml::Value>> = match toml::from_str(text) {
        Ok(table) => table,
        Err(error) => {
            return vec![Err(anyhow!(
                "{}: {}",
                place(error.span().map_or(0, |span| span.start)),
                error.message()
            ))];
        }
    };
    let mut entries: Vec<_> = table.into_iter().collect();
    entries.sort_by_key(|(_, value)| value.span().start);
    let assignment = |name: &str, value: &toml::Value| match value {
        toml::Value::String(text) => Assignment::checked(name, text),
        toml::Value::Integer(_) | toml::Value::Float(_) | toml::Value::Boolean(_) => {
            Assignment::checked(name, &value.to_string())
        }
        _ => bail!("{name} must be a string, a number or a boolean"),
    };
    entries
        .iter()
        .map(|(name, value)| assignment(name, value.get_ref()).with_context(|| place(value.span().start)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_as_windows_saves_it_is_read_and_a_bad_entry_is_placed() {
        let text = "\u{feff}Threads = 2\r\nHash = 0\r\n\"Move Overhead\" = \"30\"\r\nPonder = true\r\n";
        let shown = |entry: Result<Assignment>| {
            entry.map_or_else(|error| format!("{error:#}"), |it| it.name + "=" + &it.value)
        };
        let entries: Vec<String> = parse(text, Path::new("sigmacut.toml")).into_iter().map(shown).collect();
        assert_eq!([&entries[0], &entries[2], &entries[3]], ["Threads=2", "Move Overhead=30", "Ponder=true"]);
        assert!(entries[1].starts_with("sigmacut.toml, line 2: option Hash"), "{}", entries[1]);
    }
}
