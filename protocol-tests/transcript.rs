//! Runs the transcripts of each protocol's folder. Their language is described in the README beside them.

use std::path::Path;
use std::time::{Duration, Instant};

use crossbeam_channel::RecvTimeoutError;
use regex_lite::Regex;

use crate::client::{Client, PATIENCE, sigmacut};

/// An Othello position with 16 empty squares.
pub const ENDGAME: &str = "---XXO--X-XXOOOOXXOOXOOOXXOXXXXO-XOOXOXOOOXOXOOO--OXXO-O---OX--- X";
const SILENCE: Duration = Duration::from_millis(250);

fn is_search_info(line: &str) -> bool {
    ["info depth ", "info currmove ", "MESSAGE depth ", "MESSAGE line "]
        .iter()
        .any(|start| line.starts_with(start))
}

struct Case {
    client: Client,
    unsent: String,
}

impl Case {
    fn flush(&mut self) {
        if !self.unsent.is_empty() {
            self.client.process.write(std::mem::take(&mut self.unsent).as_bytes());
        }
    }

    fn step(&mut self, directive: &str, text: &str) -> Result<(), String> {
        if directive == ">" {
            self.unsent += &format!(
                "{}\n",
                text.replace("{tab}", "\t")
                    .replace("{bom}", "\u{feff}")
                    .replace("{cr}", "\r")
                    .replace("{endgame}", ENDGAME)
            );
            return Ok(());
        }
        self.flush();
        match directive {
            "<" => self.expect(text, is_search_info),
            "<<" => self.expect(text, |line| {
                !["bestmove", "pong"].iter().any(|answer| line.starts_with(answer)) && !line.contains("ERROR")
            }),
            "=" => self.expect_response(text),
            "ok" => (0..text.parse().unwrap()).try_for_each(|_: u32| self.expect_response("= ")),
            "silence" => self.expect_nothing(SILENCE, RecvTimeoutError::Timeout),
            "exit" => self.expect_exit(),
            "eof" => {
                self.client.process.0.stdin = None;
                Ok(())
            }
            _ => Err("unknown directive".into()),
        }
    }

    fn expect(&self, pattern: &str, may_skip: fn(&str) -> bool) -> Result<(), String> {
        let pattern = pattern
            .replace("{move}", "[a-h][1-8][a-h][1-8][qrbn]?")
            .replace("{point}", "\\d+,\\d+")
            .replace("{ponder}", "( ponder \\S+)?");
        let (pattern, deadline) =
            (Regex::new(&format!("^(?:{pattern})$")).unwrap(), Instant::now() + PATIENCE);
        loop {
            let line = self.client.line_before(deadline).map_err(|error| error.to_string())?;
            if pattern.is_match(&line) {
                return Ok(());
            } else if !may_skip(&line) {
                return Err(format!("got {line:?}"));
            }
        }
    }

    /// A GTP response, up to its empty line.
    fn expect_response(&self, pattern: &str) -> Result<(), String> {
        let deadline = Instant::now() + PATIENCE;
        let lines = std::iter::repeat_with(|| self.client.line_before(deadline));
        let lines: Result<Vec<_>, _> = lines.take_while(|line| line.as_deref() != Ok("")).collect();
        let response = lines.map_err(|error| error.to_string())?.join("\n");
        let is_expected = Regex::new(&format!("^(?:{pattern})$")).unwrap().is_match(&response);
        if is_expected { Ok(()) } else { Err(format!("got {response:?}")) }
    }

    fn expect_nothing(&self, within: Duration, ending: RecvTimeoutError) -> Result<(), String> {
        let deadline = Instant::now() + within;
        loop {
            match self.client.line_before(deadline) {
                Ok(line) if is_search_info(&line) => {}
                Ok(line) => return Err(format!("got {line:?}")),
                Err(error) => return if error == ending { Ok(()) } else { Err(error.to_string()) },
            }
        }
    }

    fn expect_exit(&mut self) -> Result<(), String> {
        self.expect_nothing(PATIENCE, RecvTimeoutError::Disconnected)?;
        let code = self.client.process.exit_code();
        if code == Some(0) { Ok(()) } else { Err(format!("exit code {code:?}")) }
    }
}

fn run_case(text: &str) -> Result<(), String> {
    let mut case = Case { client: Client::start(&mut sigmacut()), unsent: String::new() };
    let steps = text.lines().skip(1).filter(|line| !line.is_empty() && !line.starts_with('#'));
    for step in steps.chain(["eof", "exit"]) {
        let (directive, text) = step.split_once(' ').unwrap_or((step, ""));
        case.step(directive, text).map_err(|error| format!("at `{step}`: {error}"))?;
    }
    Ok(())
}

fn run(name: &str) {
    let text = std::fs::read_to_string(Path::new("protocol-tests").join(name)).unwrap();
    let cases: Vec<&str> = text.split("\n== ").skip(1).collect();
    assert!(!cases.is_empty());
    let failure =
        |case: &str| run_case(case).err().map(|error| format!("{}: {error}", case.lines().next().unwrap()));
    let failures: Vec<String> = cases.into_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{name}\n{}", failures.join("\n"));
}

#[test]
fn commands() {
    run("uci/commands.txt");
}

#[test]
fn limits() {
    run("uci/limits.txt");
}

#[test]
fn client_habits() {
    run("uci/client-habits.txt");
}

#[test]
fn known_faults() {
    run("uci/known-faults.txt");
}

#[test]
fn endings() {
    run("uci/endings.txt");
}

#[test]
fn bad_input() {
    run("uci/bad-input.txt");
}

#[test]
fn othello_over_uci() {
    run("uci/othello.txt");
}

#[test]
fn gtp() {
    run("gtp/commands.txt");
}

#[test]
fn nboard() {
    run("nboard/commands.txt");
}

#[test]
fn gomoku_and_trees_over_uci() {
    run("uci/gomoku.txt");
}

#[test]
fn gomoku_over_gtp() {
    run("gtp/gomoku.txt");
}

#[test]
fn gomocup() {
    run("gomocup/commands.txt");
}

#[test]
fn gomocup_bad_input() {
    run("gomocup/bad-input.txt");
}

#[test]
fn gomocup_known_faults() {
    run("gomocup/known-faults.txt");
}

#[test]
fn yixin_board() {
    run("gomocup/yixin.txt");
}

#[test]
fn json() {
    run("json/requests.txt");
}

#[test]
fn json_bad_input() {
    run("json/bad-input.txt");
}
