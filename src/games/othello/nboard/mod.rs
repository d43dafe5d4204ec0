//! NBoard, version 2. The protocol has no error reply, so a refused line gets a `status`.

mod client;
mod depth;
mod output;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use self::depth::{MAX_LEVEL, USUAL_DEPTH};
use self::output::Purpose;
use crate::engine::{Command, Event, Go, Info};
use crate::formats::Record;
use crate::game::Game;
use crate::games::othello::{Othello, ggf};
use crate::protocol::{
    Features, Frontend, Line, Link, Protocol, Urgent, one_line, split_word, starts_with_word,
};
use crate::search::{Depth, Limits};

/// How long `quit` lets the searches before it run, since scripts send it right behind them.
const QUIT_GRACE: Duration = Duration::from_secs(2);
/// A pass is answered promptly, with the score that this many nodes give.
const PASS_NODES: u64 = 200_000;

pub static NBOARD: Protocol = Protocol {
    name: "nboard",
    recognises: |text| starts_with_word(text, "nboard"),
    urgency: |line| match starts_with_word(&line.text, "ping") {
        true => Some(Urgent::Stop),
        false => starts_with_word(&line.text, "quit").then_some(Urgent::Quit),
    },
    frontend: |options, _, link| {
        if !options.is_book_chosen {
            link.send(Command::SetOption { name: "OwnBook".into(), value: true.to_string() });
        }
        Box::new(Nboard::new())
    },
    connect: |process, terms| Ok(Box::new(client::Nboard::connect(process, terms)?)),
    untold_limit: |limits| {
        let is_untold = limits.nodes.is_some() || limits.movetime.is_some() || limits.repeats();
        is_untold.then_some("nodes, a movetime or a repeating control")
    },
    features: Features::LIMITS_DEPTH,
};

pub struct Nboard {
    record: Record<Othello>,
    depth: Depth,
    /// Of the searches that have not yet ended, in order.
    purposes: VecDeque<Purpose>,
    latest: Option<Info>,
    /// When `quit` stops the searches.
    deadline: Option<Instant>,
}

impl Nboard {
    fn new() -> Self {
        let record = Record::new(Othello::default(), []);
        Self { record, depth: USUAL_DEPTH, purposes: VecDeque::new(), latest: None, deadline: None }
    }

    fn obey(&mut self, text: &str, link: &mut Link) -> Result<()> {
        let (command, rest) = split_word(text);
        match command.to_lowercase().as_str() {
            "set" => self.set(rest, link)?,
            "move" => {
                let mut game = self.record.position();
                ggf::add(&mut self.record, &mut game, rest)?;
            }
            "go" => self.advise(Purpose::Move, 1, link),
            "hint" if rest.is_empty() => self.advise(Purpose::Hint, 1, link),
            "hint" => self.advise(Purpose::Hint, count(command, rest)? as usize, link),
            "analyze" => self.analyze(link),
            "learn" => link.send(Command::Relay("learned".into())),
            "ping" => {
                self.drop_analyses();
                link.send(Command::Stop);
                link.send(Command::Relay(format!("pong {}", one_line(rest)).trim_end().into()));
            }
            "quit" => link.send(Command::Quit(*self.deadline.insert(Instant::now() + QUIT_GRACE))),
            _ => {}
        }
        Ok(())
    }

    fn set(&mut self, text: &str, link: &mut Link) -> Result<()> {
        let (name, value) = split_word(text);
        if name.eq_ignore_ascii_case("game") {
            self.record = ggf::parse(value)?;
        } else if name.eq_ignore_ascii_case("depth") {
            self.depth = count("set depth", value)?.min(MAX_LEVEL as u32) as Depth;
            link.send(Command::Relay(format!("set myname Sigmacut{}", self.depth)));
        }
        Ok(())
    }

    fn advise(&mut self, purpose: Purpose, lines: usize, link: &mut Link) {
        let game = self.record.position();
        let limits = Limits {
            clock: ggf::clock(&self.record, game.side_to_move()).filter(|_| purpose == Purpose::Move),
            nodes: game.must_pass().then_some(PASS_NODES),
            ..depth::limits(self.depth, game.empties())
        };
        self.search(&game, purpose, Go { limits, lines: Some(lines), ..Go::default() }, link);
    }

    /// Backwards, so that each search finds the later ones in the table.
    fn analyze(&mut self, link: &mut Link) {
        let mut game = self.record.position();
        for plies in (0..=self.record.turns.len()).rev() {
            let go =
                Go { limits: depth::limits(self.depth, game.empties()), lines: Some(1), ..Go::default() };
            self.search(&game, Purpose::Analysis(plies, game.side_to_move()), go, link);
            if plies > 0 {
                game.undo();
            }
        }
    }

    fn drop_analyses(&mut self) {
        let analyses = self.purposes.iter_mut().filter(|purpose| matches!(purpose, Purpose::Analysis(..)));
        analyses.for_each(|purpose| *purpose = Purpose::Nothing);
    }

    fn search(&mut self, game: &Othello, purpose: Purpose, go: Go, link: &mut Link) {
        self.purposes.push_back(purpose);
        link.send(Command::set_position(game));
        if purpose == Purpose::Hint {
            link.send(Command::ShowBook);
        }
        link.send(Command::Go(Go { is_analysis: purpose != Purpose::Move, ..go }.into()));
    }
}

fn count(command: &str, text: &str) -> Result<u32> {
    let number = text.parse().ok().filter(|&number| number > 0);
    number.with_context(|| format!("{command} takes a number from 1 up, not {text:?}"))
}

fn status(level: &str, message: &str) -> String {
    format!("status {level} {}", one_line(message))
}

impl Frontend for Nboard {
    fn hear(&mut self, line: &Line, link: &mut Link) {
        // A record may name its players in any encoding, and only they suffer.
        let outcome =
            line.ensure_whole().map_err(|cause| anyhow!(cause)).and_then(|()| self.obey(&line.text, link));
        if let Err(cause) = outcome {
            link.send(Command::Relay(status("ERROR", &format!("{cause:#}"))));
        }
    }

    fn report(&mut self, event: Event, link: &mut Link) {
        match event {
            Event::Info(info) => {
                self.purposes.front().inspect(|purpose| purpose.progress(&info, link));
                self.latest = Some(info);
            }
            Event::BestMove { .. } => {
                if self.deadline.is_some_and(|deadline| deadline <= Instant::now()) {
                    self.drop_analyses();
                }
                if let Some((purpose, info)) = self.purposes.pop_front().zip(self.latest.take()) {
                    purpose.finish(&info, link);
                }
            }
            Event::Book(moves) => output::book(&moves, link),
            Event::Relayed(text) => link.say(&text),
            Event::Warning(message) => link.say(&status("WARNING", &message)),
            Event::Error(message) => link.say(&status("ERROR", &message)),
            Event::CurrentMove { .. } | Event::Text(_) | Event::Notice(_) => {}
        }
    }

    fn is_waiting(&self) -> bool {
        self.deadline.is_some()
    }
}
