//! Playing against a Gomocup program: the board once, and then each move.

use std::time::Duration;

use crate::game::{Game, Notation};
use crate::games::gomoku::playing::rule_and_size;
use crate::games::gomoku::{Content, Gomoku, Point, Size};
use crate::protocol::client::{
    Driver, Fault, GameInProgress, NO_SUCH_OPTION, Process, Reply, Terms, Thought,
};

/// What a program without a clock is told that a move may take. No time at all would mean at once.
const UNTIMED_MOVE: Duration = Duration::from_secs(30);

pub struct Gomocup<'a> {
    process: Process<'a>,
    size: Size,
    /// The `INFO` lines of each game.
    settings: String,
    ponders: bool,
    has_started: bool,
    /// How many of the game's moves the program has, if it has the game.
    followed: Option<usize>,
}

impl<'a> Gomocup<'a> {
    pub fn new(mut process: Process<'a>, terms: Terms) -> Self {
        process.line_ending = "\r\n";
        let (size, ponders) = (rule_and_size(terms.variant).1, terms.ponders);
        Self { process, size, settings: settings(terms), ponders, has_started: false, followed: None }
    }

    /// The next line that `is_answer`. Programs print all manner of things beside their answers.
    fn answer(&mut self, within: Duration, mut is_answer: impl FnMut(&str) -> bool) -> Result<String, Fault> {
        loop {
            let line = self.process.line(within)?;
            if after("ERROR", &line).or(after("UNKNOWN", &line)).is_some() {
                return Err(Fault::said(&line));
            } else if is_answer(&line) {
                return Ok(line);
            }
        }
    }
}

/// The rest of a line that starts with `keyword`, in any case.
fn after<'a>(keyword: &str, line: &'a str) -> Option<&'a str> {
    let (word, rest) = line.split_at(line.find(|sign: char| !sign.is_alphabetic()).unwrap_or(line.len()));
    word.eq_ignore_ascii_case(keyword).then(|| rest.trim())
}

fn settings(Terms { options, limits, variant, move_timeout, ponders, .. }: Terms) -> String {
    let untimed = UNTIMED_MOVE.min(move_timeout / 2);
    let milliseconds = |time: Duration| time.as_millis().to_string();
    let turn = limits.move_time().or(limits.tc.map(|tc| tc.base + tc.increment)).unwrap_or(untimed);
    let usual = [
        ("rule", Some(rule_and_size(variant).0.code().to_string())),
        ("game_type", Some("1".into())),
        ("timeout_turn", Some(milliseconds(turn))),
        ("timeout_match", Some(milliseconds(limits.tc.map_or(Duration::ZERO, |tc| tc.base)))),
        ("time_increment", limits.tc.map(|tc| tc.increment).filter(|time| !time.is_zero()).map(milliseconds)),
        ("max_depth", limits.depth.map(|depth| depth.to_string())),
        ("max_node", limits.nodes.map(|nodes| nodes.to_string())),
        ("pondering", ponders.then(|| "1".into())),
    ];
    let chosen = options.iter().map(|(key, value)| (key.as_str(), Some(value.clone())));
    let line = |(key, value): (&str, Option<String>)| Some(format!("INFO {key} {}\n", value?));
    usual.into_iter().chain(chosen).filter_map(line).collect()
}

impl Driver for Gomocup<'_> {
    /// A program that refuses `RESTART` is started again.
    fn new_game(&mut self) -> Result<(), Fault> {
        let size = self.size;
        self.followed = None;
        self.process.send(&match std::mem::replace(&mut self.has_started, true) {
            true => "RESTART".into(),
            false if size.is_square() => format!("START {}", size.width()),
            false => format!("RECTSTART {},{}", size.width(), size.height()),
        })?;
        self.answer(self.process.patience, |line| line.eq_ignore_ascii_case("OK"))?;
        self.process.send(self.settings.trim_end())
    }

    fn think(&mut self, game: &GameInProgress, within: Duration) -> Result<Reply, Fault> {
        let clock = game.timer().clock();
        let left = clock.map_or(i32::MAX as u128, |clock| clock.remaining.as_millis());
        let last = game.moves.last().and_then(|name| Point::named(name, self.size));
        let question = match (self.followed.replace(game.moves.len() + 1), last) {
            (Some(_), Some(last)) => format!("TURN {}", last.numbers()),
            _ => whole_board(game),
        };
        self.process.send(&format!("INFO time_left {left}\n{question}"))?;
        let mut thought = Thought::default();
        loop {
            let line = self.answer(within, |line| {
                after("MESSAGE", line).into_iter().for_each(|message| read_message(message, &mut thought));
                after("SUGGEST", line).is_some()
                    || line.starts_with(|first: char| first.is_ascii_digit() || first == '-')
            })?;
            let time = self.process.answer_time();
            let text = after("SUGGEST", &line).unwrap_or(&line);
            if text.contains(',') {
                if text != line {
                    self.process.send(&format!("PLAY {text}"))?;
                    self.answer(self.process.patience, |line| line == text)?;
                }
                let point = Point::of_numbers(text, self.size);
                return Ok(Reply { mv: point.map_or_else(|_| text.to_owned(), Point::name), thought, time });
            }
        }
    }

    fn end_game(&mut self) -> Result<(), Fault> {
        if self.ponders { self.process.send("INFO pondering 0") } else { Ok(()) }
    }

    /// These are Yixin's keys. A brain that does not know one skips it.
    fn translate_option(&self, name: &str, value: &str) -> Result<(String, String), String> {
        match (name, value.parse::<u64>()) {
            ("Threads", Ok(threads)) => Ok(("thread_num".into(), threads.to_string())),
            ("Hash", Ok(megabytes)) => Ok(("hash_size".into(), (megabytes << 10).to_string())),
            ("Ponder", _) => Ok((name.into(), value.into())),
            _ => Err(NO_SUCH_OPTION.into()),
        }
    }

    fn dismiss(&mut self) {
        self.process.dismiss("END");
    }
}

/// The stones of the start, and then the moves in the order of play.
fn whole_board(game: &GameInProgress) -> String {
    let read =
        |moves: &[String]| Gomoku::after(game.start.as_deref(), moves).expect("Gomocup plays only Gomoku");
    let (start, last) = (read(&[]), read(&game.moves));
    let set_up = start.taken_points();
    let line = |point: Point| match last.stones().at(point) {
        Content::Stone(side) => {
            format!("{},{}\n", point.numbers(), if side == last.side_to_move() { 1 } else { 2 })
        }
        _ => format!("{},3\n", point.numbers()),
    };
    let moves = game.moves.iter().filter_map(|name| Point::named(name, last.size()));
    let lines: String = set_up.chain(moves).map(line).collect();
    if lines.is_empty() { "BEGIN".into() } else { format!("BOARD\n{lines}DONE") }
}

/// Reads this engine's own messages; the protocol gives others' no form.
fn read_message(message: &str, thought: &mut Thought) {
    let words: Vec<&str> = message.split_whitespace().collect();
    let (depth, score, mate, nodes) = match words[..] {
        ["depth", depth, "score", "mate", moves, "nodes", nodes, ..] => {
            (depth, None, moves.parse().ok(), nodes)
        }
        ["depth", depth, "score", score, "nodes", nodes, ..] => {
            (depth, score.parse::<f64>().ok(), None, nodes)
        }
        _ => return,
    };
    *thought = Thought {
        score: score.map(|score| (100.0 * score).round() as i32),
        mate,
        depth: depth.split('-').next().and_then(|depth| depth.parse().ok()),
        nodes: nodes.parse().ok(),
    };
}
