//! Playing against a UCI program.

use std::fmt::Write;
use std::time::Duration;

use super::{Driver, Reply, Table, Terms};
use crate::game::{Dialect, Side};
use crate::games::GameName;
use crate::league::play::Refereed;
use crate::league::play::entry::{Offence, Thought};
use crate::league::play::process::{Fault, Process, quoted};
use crate::league::play::shared_options::is_same_option;
use crate::protocol::Protocol;

pub struct Uci<'a> {
    process: Process<'a>,
    patience: Duration,
    /// What the program takes `startpos` for, unless that is the game's usual start.
    start: Option<String>,
    dialect: Dialect,
    offers: Vec<Offer>,
    ponders: bool,
    /// The reply that the program expects to its last move.
    guess: Option<String>,
    /// While it ponders, the moves of the game that it ponders on.
    pondered: Option<Vec<String>>,
}

impl<'a> Uci<'a> {
    pub fn connect(process: Process<'a>, terms: Terms) -> Result<Self, Fault> {
        let (known, name) = terms.variant.in_uci();
        let mut uci = Self {
            process,
            patience: terms.patience,
            start: known.start_text(),
            dialect: terms.dialect,
            offers: Vec::new(),
            ponders: terms.ponders,
            guess: None,
            pondered: None,
        };
        let greeting = uci.ask("uci", "uciok")?;
        uci.offers = greeting.iter().filter_map(|line| Offer::parse(line)).collect();
        let variant =
            matches!(known.game, GameName::Othello | GameName::Gomoku).then_some(("UCI_Variant", name));
        let needed = (terms.dialect == Dialect::Chess960).then_some(("UCI_Chess960", "true"));
        let chosen = terms.player.options.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        for (name, value) in variant.into_iter().chain(needed).chain(chosen) {
            let command = uci.option_command(name, value);
            uci.process.send(&command.map_err(|refusal| Fault::new(Offence::Protocol, refusal))?)?;
        }
        match uci.ask("isready", "readyok")?.iter().find(|line| line.starts_with("info string ERROR")) {
            Some(line) => Err(Fault::new(Offence::Protocol, format!("it said {}", quoted(line)))),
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
            while !self.process.line(self.patience)?.starts_with("bestmove") {}
        }
        Ok(())
    }

    /// The lines that come before `answer`.
    fn ask(&mut self, command: &str, answer: &str) -> Result<Vec<String>, Fault> {
        self.process.send(command)?;
        let lines = std::iter::repeat_with(|| self.process.line(self.patience));
        lines.take_while(|line| !line.as_ref().is_ok_and(|line| line == answer)).collect()
    }
}

impl<G: Refereed> Driver<G> for Uci<'_> {
    fn new_game(&mut self) -> Result<(), Fault> {
        self.ask("ucinewgame\nisready", "readyok").map(drop)
    }

    fn think(&mut self, table: &Table<G>, within: Duration) -> Result<Reply, Fault> {
        if self.pondered.take_if(|moves| *moves == table.moves).is_some() {
            self.process.send("ponderhit")?;
        } else {
            self.stop_pondering()?;
            self.process.send(&request(table, self.start.as_ref(), "go"))?;
        }
        let mut thought = Thought::default();
        loop {
            let line = self.process.line(within)?;
            let mut words = line.split_whitespace();
            match words.next() {
                Some("info") => read_info(words, &mut thought),
                Some("bestmove") => {
                    let mv = words.next().unwrap_or_default().to_owned();
                    self.guess = words.skip_while(|word| *word != "ponder").nth(1).map(str::to_owned);
                    return Ok(Reply { mv, thought, time: self.process.answer_time() });
                }
                _ => {}
            }
        }
    }

    fn ponder(&mut self, table: &Table<G>) {
        let guess = self.guess.take().filter(|_| self.ponders && table.game.outcome().is_none());
        let Some(guess) = guess.and_then(|name| table.game.parse_move(&name).ok()) else { return };
        let mut expected = table.clone();
        expected.play(guess, Duration::ZERO, self.dialect);
        if expected.game.outcome().is_none()
            && expected.game.forced_pass().is_none()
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

fn request<G: Refereed>(table: &Table<G>, startpos: Option<&String>, go: &str) -> String {
    let start = table.start.as_ref().filter(|&start| Some(start) != startpos);
    let mut text = start.map_or("position startpos".into(), |fen| format!("position fen {fen}"));
    if !table.moves.is_empty() {
        text += " moves";
        text.extend(table.moves.iter().map(|name| format!(" {}", table.game.spelled(name, Protocol::Uci))));
    }
    text.extend(["\n", go]);
    let mut add = |name: &str, value: Option<u64>| {
        if let Some(value) = value {
            write!(text, " {name} {value}").expect("a string takes any text");
        }
    };
    let mover = &table.timers[table.game.side_to_move() as usize];
    if let Some(own) = mover.clock() {
        // Many programs expect both clocks, and take a time of zero for no limit.
        let clocks = table.timers.map(|timer| timer.clock().unwrap_or(own));
        for (clock, side) in clocks.into_iter().zip([Side::First, Side::Second]) {
            let [time, increment] = [["wtime", "winc"], ["btime", "binc"]][G::colour_index(side)];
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

/// Keeps the latest word on the best line.
fn read_info<'a>(mut words: impl Iterator<Item = &'a str>, thought: &mut Thought) {
    let mut news = Thought::default();
    while let Some(word) = words.next().filter(|word| !matches!(*word, "pv" | "string")) {
        match word {
            "multipv" if words.next() != Some("1") => return,
            "cp" => news.score = words.next().and_then(|value| value.parse().ok()),
            "mate" => news.mate = words.next().and_then(|value| value.parse().ok()),
            "depth" => news.depth = words.next().and_then(|value| value.parse().ok()),
            "nodes" => news.nodes = words.next().and_then(|value| value.parse().ok()),
            _ => {}
        }
    }
    let nodes = news.nodes.or(thought.nodes);
    if news.worth().is_some() {
        *thought = Thought { depth: news.depth.or(thought.depth), ..news };
    }
    thought.nodes = nodes;
}

/// An option that a program has declared.
struct Offer {
    name: String,
    /// The words from its type on.
    words: Vec<String>,
}

impl Offer {
    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace();
        (words.next()? == "option" && words.next()? == "name").then_some(())?;
        let name = words.by_ref().take_while(|word| *word != "type").collect::<Vec<_>>().join(" ");
        Some(Self { name, words: words.map(str::to_owned).collect() })
    }

    /// The command that sets the option, or why it cannot take the value.
    fn set(&self, value: &str) -> Result<String, String> {
        let refused =
            |expected: String| format!("its option {} takes {expected}, not {value:?}", quoted(&self.name));
        let one_of = |choices: Vec<String>| {
            let found = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value)).cloned();
            found.ok_or_else(|| refused(format!("one of {choices:?}")))
        };
        let value = match self.words.first().map_or("", String::as_str) {
            "button" => return Ok(format!("setoption name {}", self.name)),
            "check" => one_of(vec!["true".into(), "false".into()])?,
            "combo" => {
                one_of(self.words.split(|word| word == "var").skip(1).map(|it| it.join(" ")).collect())?
            }
            "spin" => {
                let number = |key| self.words.iter().skip_while(|word| *word != key).nth(1)?.parse().ok();
                let (min, max) = (number("min").unwrap_or(i64::MIN), number("max").unwrap_or(i64::MAX));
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
        let mut thought = Thought::default();
        for line in [
            "depth 3 score mate 2 nodes 10 pv e2e4",
            "depth 4 multipv 1 score cp -7 upperbound nodes 20 pv e2e4",
            "depth 4 multipv 2 score cp -90 nodes 25 pv d2d4",
            "string depth 99 score cp 1",
            "depth 5 nodes 30",
        ] {
            read_info(line.split(' '), &mut thought);
        }
        assert_eq!(thought, Thought { score: Some(-7), mate: None, depth: Some(4), nodes: Some(30) });
    }

    #[test]
    fn a_value_is_checked_against_its_declaration() {
        let set = |declared: &str, value| {
            Offer::parse(&format!("option name A b type {declared}")).unwrap().set(value)
        };
        let accepted = |value: &str| Ok(format!("setoption name A b value {value}"));
        assert_eq!(set("spin default 1 min -2 max 4", "-2"), accepted("-2"));
        assert_eq!(set("combo default x var x var Very Bold", "very bold"), accepted("Very Bold"));
        assert_eq!(set("check default true", "FALSE"), accepted("false"));
        assert!(set("spin default 1 min 1 max 4", "5").unwrap_err().contains("from 1 to 4"));
        assert!(set("combo default x var x", "y").is_err() && set("check default true", "1").is_err());
    }
}
