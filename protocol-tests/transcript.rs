//! Runs the transcripts in `uci/`. Their language is described in the README beside them.

use std::path::Path;
use std::time::{Duration, Instant};

use crossbeam_channel::RecvTimeoutError;
use regex_lite::Regex;

use crate::client::{Client, PATIENCE, sigmacut};

const SILENCE: Duration = Duration::from_millis(250);

fn is_search_info(line: &str) -> bool {
    line.starts_with("info depth ") || line.starts_with("info currmove ")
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
                text.replace("{tab}", "\t").replace("{bom}", "\u{feff}").replace("{cr}", "\r")
            );
            return Ok(());
        }
        self.flush();
        match directive {
            "<" => self.expect(text, is_search_info),
            "<<" => self.expect(text, |line| !line.starts_with("bestmove") && !line.contains("ERROR")),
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
        let pattern =
            pattern.replace("{move}", "[a-h][1-8][a-h][1-8][qrbn]?").replace("{ponder}", "( ponder \\S+)?");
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
    let text = std::fs::read_to_string(Path::new("protocol-tests/uci").join(name)).unwrap();
    let cases: Vec<&str> = text.split("\n== ").skip(1).collect();
    assert!(!cases.is_empty());
    let failure =
        |case: &str| run_case(case).err().map(|error| format!("{}: {error}", case.lines().next().unwrap()));
    let failures: Vec<String> = cases.into_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{name}\n{}", failures.join("\n"));
}

#[test]
fn commands() {
    run("commands.txt");
}

#[test]
fn limits() {
    run("limits.txt");
}

#[test]
fn client_habits() {
    run("client-habits.txt");
}

#[test]
fn known_faults() {
    run("known-faults.txt");
}

#[test]
fn bad_input() {
    run("bad-input.txt");
}
