//! Playing against a UCI program.
//!
//! vampirc-uci reads its `option` and `info` lines. It is not given `bestmove`, as it knows only moves from one
//! square to another on a board of eight.

use std::fmt::Write;
use std::time::Duration;

use vampirc_uci::UciOptionConfig::{Button, Check, Combo, Spin};
use vampirc_uci::{UciInfoAttribute as Attribute, UciMessage, parse_one};

use super::UCI;
use crate::engine::options::is_same_option;
use crate::game::Side;
use crate::protocol::client::{
    Driver, Fault, GameInProgress, Offence, Process, Reply, Terms, Thought, quoted,
};

const MAX_INFO_LINES: usize = 1000;
const MAX_INFO_WORDS: usize = 64;

pub struct Uci<'a> {
    process: Process<'a>,
    /// What the program takes `startpos` for, unless that is the game's usual start.
    start: Option<String>,
    offers: Vec<Offer>,
    ponders: bool,
    /// The reply that the program expects to its last move.
    guess: Option<String>,
    /// While it ponders, the moves of the game that it ponders on.
    pondered: Option<Vec<String>>,
}

impl<'a> Uci<'a> {
    pub fn connect(process: Process<'a>, terms: Terms) -> Result<Self, Fault> {
        let mut uci = Self {
            process,

            start: terms.variant.in_uci().0.start_text(),
            offers: Vec::new(),
            ponders: terms.ponders,
            guess: None,
            pondered: None,
        };
        let greeting = uci.ask("uci", "uciok")?;
        uci.offers = greeting.iter().filter_map(|line| Offer::parse(line)).collect();
        let chosen = terms.options.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        for (name, value) in terms.uci_options.iter().copied().chain(chosen) {
            let command = uci.option_command(name, value);
            uci.process.send(&command.map_err(|refusal| Fault::new(Offence::Protocol, refusal))?)?;
        }
        match uci.ask("isready", "readyok")?.iter().find(|line| line.starts_with("info string ERROR")) {
            Some(line) => Err(Fault::said(line)),
            None => Ok(uci),
        }
    }

    fn option_command(&self, name: &str, value: &str) -> Result<String, String> {
        let offer = self.offers.iter().find(|offer| is_same_option(&offer.name, name));
        offer.ok_or_else(|| format!("it offers no option {name:?}"))?.set(value)
    }

    /// No clock runs meanwhile.
    fn stop_pondering(&mut self) -> Result<(), Fault> {
        if self.pondered.take().is_some() {
            self.process.send("stop")?;
            while !self.process.line(self.process.patience)?.starts_with("bestmove") {}
        }
        Ok(())
    }

    /// The lines that come before `answer`.
    fn ask(&mut self, command: &str, answer: &str) -> Result<Vec<String>, Fault> {
        self.process.send(command)?;
        let lines = std::iter::repeat_with(|| self.process.line(self.process.patience));
        lines.take_while(|line| !line.as_ref().is_ok_and(|line| line == answer)).collect()
    }
}

impl Driver for Uci<'_> {
    fn new_game(&mut self) -> Result<(), Fault> {
        self.ask("ucinewgame\nisready", "readyok").map(drop)
    }

    fn think(&mut self, game: &GameInProgress, within: Duration) -> Result<Reply, Fault> {
        if self.pondered.take_if(|moves| *moves == game.moves).is_some() {
            self.process.send("ponderhit")?;
        } else {
            self.stop_pondering()?;
            self.process.send(&request(game, self.start.as_ref(), "go"))?;
        }
        let mut infos = Vec::new();
        loop {
            let line = self.process.line(within)?;
            let mut words = line.split_whitespace();
            match words.next() {
                Some("info") if line.contains("score") || line.contains("nodes") => infos.push(line),
                Some("bestmove") => {
                    let mv = words.next().unwrap_or_default().to_owned();
                    self.guess = words.skip_while(|word| *word != "ponder").nth(1).map(str::to_owned);
                    return Ok(Reply { mv, thought: thought_of(&infos), time: self.process.answer_time() });
                }
                _ => {}
            }
        }
    }

    fn ponder(&mut self, game: &GameInProgress) {
        let mut expected = game.clone();
        let guess = self.guess.take().filter(|_| self.ponders && game.position.result().is_none());
        if guess.and_then(|guess| expected.play(&guess, Duration::ZERO)).is_some()
            && expected.position.result().is_none()
            && expected.position.forced_pass().is_none()
            && self.process.send(&request(&expected, self.start.as_ref(), "go ponder")).is_ok()
        {
            self.pondered = Some(expected.moves);
        }
    }

    fn end_game(&mut self) -> Result<(), Fault> {
        self.stop_pondering()
    }

    fn translate_option(&self, name: &str, value: &str) -> Result<(String, String), String> {
        self.option_command(name, value).map(|_| (name.into(), value.into()))
    }

    fn dismiss(&mut self) {
        self.process.dismiss("quit");
    }
}

fn request(game: &GameInProgress, startpos: Option<&String>, go: &str) -> String {
    let start = game.start.as_ref().filter(|&start| Some(start) != startpos);
    let mut text = start.map_or("position startpos".into(), |fen| format!("position fen {fen}"));
    if !game.moves.is_empty() {
        text += " moves";
        text.extend(game.moves.iter().map(|name| format!(" {}", game.position.spelled(name, &UCI))));
    }
    text.extend(["\n", go]);
    let mut add = |name: &str, value: Option<u64>| {
        if let Some(value) = value {
            write!(text, " {name} {value}").expect("a string takes any text");
        }
    };
    let mover = game.timer();
    if let Some(own) = mover.clock() {
        // Many programs expect both clocks, and take a time of zero for no limit.
        let clocks = game.timers.map(|timer| timer.clock().unwrap_or(own));
        for (clock, side) in clocks.into_iter().zip([Side::First, Side::Second]) {
            let [time, increment] = [["wtime", "winc"], ["btime", "binc"]][game.position.colour_index(side)];
            add(time, Some(clock.remaining.as_millis().max(1) as u64));
            add(increment, Some(clock.increment.as_millis() as u64).filter(|&increment| increment > 0));
        }
        add("movestogo", own.moves_to_go.map(u64::from));
    }
    add("movetime", mover.control.movetime.map(|time| time.get().into()));
    add("depth", mover.control.depth.map(|depth| depth.get().into()));
    add("nodes", mover.control.nodes.map(u64::from));
    text
}

/// What an `info` line says before its moves. `None` unless it is about the best move.
fn read_info(line: &str) -> Option<Thought> {
    let words = line.split_whitespace().take_while(|word| !matches!(*word, "pv" | "string"));
    let words: Vec<&str> = words.take(MAX_INFO_WORDS).collect();
    // vampirc-uci keeps these in a byte: it would panic, or turn a win into a loss.
    let fits = |pair: &[&str]| match pair[0].to_ascii_lowercase().as_str() {
        "depth" | "seldepth" => pair[1].parse::<u8>().is_ok(),
        "mate" => pair[1].parse::<i8>().is_ok(),
        _ => true,
    };
    let (mut news, mut unread) = (Thought::default(), words.windows(2).all(fits).then(|| words.join(" ")));
    while let Some(UciMessage::Info(attributes)) = unread.take().map(|text| parse_one(&text)) {
        for attribute in attributes {
            match attribute {
                Attribute::MultiPv(number) if number != 1 => return None,
                Attribute::Score { cp, mate, .. } => (news.score, news.mate) = (cp, mate.map(i32::from)),
                Attribute::Depth(depth) => news.depth = Some(depth.into()),
                Attribute::Nodes(nodes) => news.nodes = Some(nodes),
                // A word that it does not know, such as `wdl`, takes the rest of the line with it.
                Attribute::Any(_, rest) => unread = Some(format!("info {rest}")),
                _ => {}
            }
        }
    }
    Some(news)
}

/// The last score of the best move, and the last count of nodes. Earlier lines are not parsed.
fn thought_of(infos: &[String]) -> Thought {
    let latest_first = || infos.iter().rev().take(MAX_INFO_LINES).filter_map(|line| read_info(line));
    let scored = latest_first().find(|news| news.worth().is_some()).unwrap_or_default();
    Thought { nodes: latest_first().find_map(|news| news.nodes), ..scored }
}

/// An option that a program has declared.
struct Offer {
    name: String,
    /// The words from its type on.
    declaration: String,
}

impl Offer {
    fn parse(line: &str) -> Option<Self> {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let (name, declaration) = line.strip_prefix("option name ")?.split_once(" type ")?;
        Some(Self { name: name.into(), declaration: declaration.into() })
    }

    /// The command that sets the option, or why it cannot take the value.
    fn set(&self, value: &str) -> Result<String, String> {
        let refused =
            |expected: String| format!("its option {} takes {expected}, not {value:?}", quoted(&self.name));
        let one_of = |choices: Vec<&str>| {
            let found =
                choices.iter().find(|choice| choice.eq_ignore_ascii_case(value)).map(|&it| it.to_owned());
            found.ok_or_else(|| refused(format!("one of {choices:?}")))
        };
        // vampirc-uci ends a name at "Type", a choice at "Variable" and a bound at 12 digits, so those are read here.
        let Self { name, declaration } = self;
        let bound = |key| declaration.split(' ').skip_while(|&word| word != key).nth(1)?.parse().ok();
        let value = match parse_one(&format!("option name _ type {declaration}")) {
            UciMessage::Option(Button { .. }) => return Ok(format!("setoption name {name}")),
            UciMessage::Option(Check { .. }) => one_of(vec!["true", "false"])?,
            UciMessage::Option(Combo { .. }) => one_of(declaration.split(" var ").skip(1).collect())?,
            UciMessage::Option(Spin { .. }) => {
                let (min, max) = (bound("min").unwrap_or(i64::MIN), bound("max").unwrap_or(i64::MAX));
                let number = value.parse().ok().filter(|number: &i64| (min..=max).contains(number));
                number.ok_or_else(|| refused(format!("a whole number from {min} to {max}")))?.to_string()
            }
            _ => value.to_owned(),
        };
        Ok(format!("setoption name {} value {value}", self.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_thought_is_that_of_the_last_best_line() {
        let infos = [
            "depth 3 score mate 2 nodes 10 pv e2e4",
            "depth 4 multipv 1 score cp -7 upperbound nodes 20 pv e2e4",
            "depth 4 multipv 2 score cp -90 nodes 25 pv d2d4",
            "string depth 99 score cp 1",
            "depth 300 score cp 5",
            "depth 9 score mate 200",
            "depth 5 wdl 1 2 997 currmove f5 currmovenumber 2 nodes 30",
        ]
        .map(|line| format!("info {line}"));
        assert_eq!(
            thought_of(&infos),
            Thought { score: Some(-7), mate: None, depth: Some(4), nodes: Some(30) }
        );
    }

    #[test]
    fn a_value_is_checked_against_its_declaration() {
        let set = |declared: &str, value| {
            Offer::parse(&format!("option name A Type type {declared}")).unwrap().set(value)
        };
        let accepted = |value: &str| Ok(format!("setoption name A Type value {value}"));
        assert_eq!(set("spin default 1 min -2 max 4", "-2"), accepted("-2"));
        assert_eq!(
            set("combo default Max var Max var Variable var Very Bold", "very bold"),
            accepted("Very Bold")
        );
        assert_eq!(
            set("spin default 0 min 0 max 9223372036854775807", "1000000000000"),
            accepted("1000000000000")
        );
        assert_eq!(set("filename default <empty>", "a b"), accepted("a b"));
        assert_eq!(set("check default true", "FALSE"), accepted("false"));
        assert!(set("spin default 1 min 1 max 4", "5").unwrap_err().contains("from 1 to 4"));
        assert!(set("combo default x var x", "y").is_err() && set("check default true", "1").is_err());
    }
}
