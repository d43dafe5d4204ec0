//! A line of UCI as commands.

use std::time::Instant;

use vampirc_uci::{UciMessage, parse_strict};

use super::{complaint, go, output};
use crate::engine::options::Options;
use crate::engine::{Command, Setup};
use crate::protocol::lines::{Flaw, Line};
use crate::protocol::{Urgent, split_word};
use crate::search::MAX_DEPTH;

const KEYWORDS: [&str; 11] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
];
/// Customary, but no part of UCI, and so not looked for behind unknown words.
const EXTRA_KEYWORDS: [&str; 3] = ["d", "eval", "bench"];

pub fn interpret(line: &Line, options: &Options) -> Vec<Command> {
    let (first, _) = split_word(&line.text);
    if first.starts_with('#') || first.is_empty() && line.flaw.is_none() {
        return Vec::new();
    }
    let mut commands: Vec<Command> = line.flaw.map(|flaw| complaint(flaw.to_string())).into_iter().collect();
    let found = find_keyword(&line.text);
    if line.flaw.is_none() && found.is_none_or(|(keyword, _)| !keyword.eq_ignore_ascii_case(first)) {
        commands.push(complaint(format!("unknown command {first:?}")));
    }
    // Even a refused `position` must void the old position, and a refused `go` must be answered.
    match (found, line.flaw) {
        (Some((keyword, rest)), None) => commands.extend(command(keyword, rest, options)),
        (Some(("position", _)), Some(_)) => commands.push(Command::SetPosition(None)),
        (Some(("go", rest)), Some(Flaw::NotUtf8)) => commands.extend(go::parse(rest)),
        (Some(("go", _)), Some(Flaw::TooLong)) => commands.push(go::at_once()),
        _ => {}
    }
    commands
}

pub fn is_command(text: &str) -> bool {
    !text.starts_with('#') && find_keyword(text).is_some()
}

pub fn urgency(line: &Line) -> Option<Urgent> {
    if line.flaw.is_some() || line.text.starts_with('#') {
        return None;
    }
    match find_keyword(&line.text)?.0 {
        "stop" => Some(Urgent::Stop),
        "ponderhit" => Some(Urgent::PonderHit),
        "isready" => Some(Urgent::IsReady),
        "quit" => Some(Urgent::Quit),
        _ => None,
    }
}

pub fn ready_ok() -> Command {
    Command::Relay(UciMessage::ReadyOk.to_string())
}

/// The protocol asks that unknown words before a command be skipped.
fn find_keyword(text: &str) -> Option<(&'static str, &str)> {
    let among = |keywords: &[&'static str], word: &str| {
        keywords.iter().copied().find(|known| known.eq_ignore_ascii_case(word))
    };
    let (mut word, mut rest) = split_word(text);
    if let Some(keyword) = among(&EXTRA_KEYWORDS, word) {
        return Some((keyword, rest));
    }
    while !word.is_empty() {
        if let Some(keyword) = among(&KEYWORDS, word) {
            return Some((keyword, rest));
        }
        (word, rest) = split_word(rest);
    }
    None
}

fn command(keyword: &str, rest: &str, options: &Options) -> Vec<Command> {
    let single = match keyword {
        "position" => match position(rest) {
            Ok(setup) => Command::SetPosition(Some(setup)),
            Err(message) => return vec![complaint(message), Command::SetPosition(None)],
        },
        "go" => return go::parse(rest),
        "setoption" => set_option(rest)
            .unwrap_or_else(|| complaint("expected: setoption name NAME [value VALUE]".into())),
        "d" => Command::ShowBoard,
        "eval" => Command::ShowEvaluation,
        "bench" if rest.is_empty() => Command::Bench(None),
        "bench" => match rest.parse() {
            Ok(depth @ 1..=MAX_DEPTH) => Command::Bench(Some(depth)),
            _ => complaint(format!("bench takes a depth from 1 to {MAX_DEPTH}, not {rest:?}")),
        },
        "register" => return Vec::new(),
        "debug" => simple_command(&format!("debug {}", split_word(rest).0), options),
        _ => simple_command(keyword, options),
    };
    vec![single]
}

fn simple_command(text: &str, options: &Options) -> Command {
    match parse_strict(&format!("{text}\n")).unwrap_or_default().first() {
        Some(UciMessage::Uci) => Command::Relay(output::identity(options)),
        Some(UciMessage::IsReady) => ready_ok(),
        Some(&UciMessage::Debug(on)) => Command::Debug(on),
        Some(UciMessage::UciNewGame) => Command::NewGame,
        Some(UciMessage::Stop) => Command::Stop,
        Some(UciMessage::PonderHit) => Command::PonderHit,
        Some(UciMessage::Quit) => Command::Quit(Instant::now()),
        _ => complaint(format!("cannot read the command {text:?}")),
    }
}

fn position(text: &str) -> Result<Setup, String> {
    let mut words = text.split_whitespace();
    let head: Vec<&str> = words.by_ref().take_while(|word| !word.eq_ignore_ascii_case("moves")).collect();
    let start = match head.as_slice() {
        [word] if word.eq_ignore_ascii_case("startpos") => None,
        [word, fields @ ..] if word.eq_ignore_ascii_case("fen") => Some(fields.join(" ")),
        _ => return Err(format!("position takes startpos or fen FEN, then moves, not {:?}", head.join(" "))),
    };
    Ok(Setup { start, moves: words.map(str::to_owned).collect() })
}

/// The value keeps its inner spaces, since it may be a path.
fn set_option(text: &str) -> Option<Command> {
    let (word, mut rest) = split_word(text);
    word.eq_ignore_ascii_case("name").then_some(())?;
    let has_lower_case_marker = rest.split_whitespace().any(|word| word == "value");
    let is_marker =
        |word: &str| word == "value" || !has_lower_case_marker && word.eq_ignore_ascii_case("value");
    let mut name = Vec::new();
    loop {
        let (word, after) = split_word(rest);
        rest = after;
        if word.is_empty() || is_marker(word) {
            let value = if rest == output::EMPTY { "" } else { rest };
            return (!name.is_empty())
                .then(|| Command::SetOption { name: name.join(" "), value: value.into() });
        }
        name.push(word);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<Command> {
        interpret(&Line { text: text.into(), flaw: None }, &Options::default())
    }

    #[test]
    fn an_option_s_name_and_value_arrive_whole() {
        for (text, name, value) in [
            ("setoption name Pawn Value value 100", "Pawn Value", "100"),
            ("setoption  name  Move   Overhead\tvalue 30", "Move Overhead", "30"),
            ("setoption name SyzygyPath value C:\\my  value\\quit", "SyzygyPath", "C:\\my  value\\quit"),
            ("setoption name SyzygyPath value <empty>", "SyzygyPath", ""),
            ("setoption name SyzygyPath value", "SyzygyPath", ""),
            ("SetOption Name Hash Value 8", "Hash", "8"),
            ("setoption name Clear Hash", "Clear Hash", ""),
        ] {
            assert_eq!(read(text), [Command::SetOption { name: name.into(), value: value.into() }], "{text}");
        }
    }

    #[test]
    fn no_move_of_a_list_is_dropped() {
        let moves = ["e2e4", "0000", "P@h8", "d3"].map(String::from).into();
        assert_eq!(
            read("position startpos moves  e2e4 0000 P@h8 d3"),
            [Command::SetPosition(Some(Setup { start: None, moves }))]
        );
    }

    #[test]
    fn unknown_words_before_a_command_are_named_and_skipped() {
        assert_eq!(
            read("joho debug on"),
            [complaint("unknown command \"joho\"".into()), Command::Debug(true)]
        );
    }
}
