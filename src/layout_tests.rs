//! The order of the modules, and the rule that only a game's own folder knows it.

use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

/// The modules in the order in which `lib.rs` declares them.
fn modules() -> Vec<&'static str> {
    let names =
        include_str!("lib.rs").lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    names.take_while(|&name| name != "fuzz").collect()
}

/// The text of each file under `src/{folder}`, without its tests.
fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    let (mut paths, mut sources) =
        (vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder)], Vec::new());
    while let Some(path) = paths.pop() {
        let name = path.file_name().unwrap().to_str().unwrap();
        if name.contains("tests") {
            continue;
        } else if path.is_dir() {
            paths.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if name.ends_with(".rs") {
            let text = fs::read_to_string(&path).unwrap();
            sources.push((path, text.split("mod tests {").next().unwrap().into()));
        }
    }
    assert!(!sources.is_empty(), "{folder} has no source");
    sources
}

fn assert_never_says(folder: &str, pattern: &str) {
    let pattern = Regex::new(pattern).unwrap();
    let find = |(path, text): (PathBuf, String)| Some((path, pattern.find(&text)?.as_str().to_owned()));
    assert_eq!(sources(folder).into_iter().filter_map(find).collect::<Vec<_>>(), []);
}

#[test]
fn a_module_imports_only_from_those_before_it() {
    let modules = modules();
    for place in 1..modules.len() {
        assert_never_says(modules[place - 1], &format!(r"crate::(\{{|({})\b)", modules[place..].join("|")));
    }
}

#[test]
fn nothing_before_the_games_names_one() {
    for module in modules().into_iter().take_while(|&module| module != "games") {
        assert_never_says(module, r"(?i)(\b|_)(chess|othello|reversi\b|gomoku|renju|syzygy|nboard|gomocup)");
    }
}

#[test]
fn no_game_imports_another() {
    assert_never_says("games/chess", "games::(othello|gomoku)");
    assert_never_says("games/othello", "games::(chess|gomoku)");
    assert_never_says("games/gomoku", "games::(chess|othello)");
}
