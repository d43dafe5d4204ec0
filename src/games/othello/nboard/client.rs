//! Playing against an NBoard program, as the GUI does: the game once, and then each move.

use std::time::Duration;

use crate::formats::Record;
use crate::formats::ggf::Allowance;
use crate::game::Notation;
use crate::games::othello::{Othello, Square, ggf};
use crate::protocol::client::{
    Driver, Fault, GameInProgress, Offence, Process, Reply, Terms, Thought, Timer,
};

/// Leaves it to the clock.
const UNLIMITED_DEPTH: u32 = 60;

pub struct Nboard<'a> {
    process: Process<'a>,
    pings: u64,
    /// How many of the game's moves the program has, if it has the game.
    followed: Option<usize>,
}

impl<'a> Nboard<'a> {
    pub fn connect(process: Process<'a>, terms: Terms) -> Result<Self, Fault> {
        if let Some(name) = terms.options.keys().next() {
            let cause = format!("it offers no option {name:?} over NBoard; give it arguments instead");
            return Err(Fault::new(Offence::Protocol, cause));
        }
        let mut nboard = Self { process, pings: 0, followed: None };
        let depth = terms.limits.depth.map_or(UNLIMITED_DEPTH, u32::from);
        nboard.tell(&format!("nboard 2\nset depth {depth}\n"))?;
        Ok(nboard)
    }

    /// Sends whole lines, and waits until the program has dealt with them.
    fn tell(&mut self, lines: &str) -> Result<(), Fault> {
        self.pings += 1;
        self.process.send(&format!("{lines}ping {}", self.pings))?;
        let pong = format!("pong {}", self.pings);
        while let line = self.process.line(self.process.patience)?
            && line != pong
        {
            if line.starts_with("status ERROR") {
                return Err(Fault::said(&line));
            }
        }
        Ok(())
    }
}

impl Driver for Nboard<'_> {
    fn new_game(&mut self) -> Result<(), Fault> {
        self.followed = None;
        self.tell("")
    }

    fn think(&mut self, game: &GameInProgress, within: Duration) -> Result<Reply, Fault> {
        let record = record_of(game);
        let news = match self.followed.replace(record.turns.len()) {
            Some(followed) => {
                record.turns[followed..].iter().map(|it| format!("move {}\n", ggf::move_text(it))).collect()
            }
            None => format!("set game {}\n", ggf::write(&record)),
        };
        self.tell(&news)?;
        self.process.send("go")?;
        let mut thought = Thought::default();
        loop {
            let line = self.process.line(within)?;
            let Some(answer) = line.strip_prefix("===") else {
                read_progress(&line, &mut thought);
                continue;
            };
            let parts: Vec<&str> = if answer.contains('/') {
                answer.split('/').collect()
            } else {
                answer.split_whitespace().collect()
            };
            let mv = parts.first().unwrap_or(&"").trim().to_owned();
            thought.score = parts.get(1).copied().and_then(hundredths).or(thought.score);
            return Ok(Reply { mv, thought, time: self.process.answer_time() });
        }
    }

    fn dismiss(&mut self) {
        self.process.dismiss("quit");
    }
}

/// GGF's clock has whole seconds, and adds the increment for the opening's moves too. So each move is given the
/// time that leaves the program no more than the referee does.
fn record_of(game: &GameInProgress) -> Record<Othello> {
    let start = Othello::after::<&str>(game.start.as_deref(), &[]).expect("NBoard plays only Othello");
    let mut record = Record::new(start, game.moves.iter().filter_map(|name| Square::named(name)));
    record.tree.add_tags([("PC", "Sigmacut"), ("PB", "Black"), ("PW", "White"), ("RE", "?")]);
    // Programs read only the clock that both sides share, so that is the mover's.
    let control = game.timer().control;
    let Some(tc) = control.tc else { return record };
    let main = Duration::from_secs(tc.base.as_secs_f64().ceil() as u64);
    let increment = Duration::from_secs(tc.increment.as_secs());
    record.tree.add_tags(ggf::clock_tags([Some(Allowance { main, increment }); 2]));
    let mut clocks = [(Timer::new(control), main); 2];
    for (ply, (turn, time)) in record.turns.iter_mut().zip(&game.times).enumerate() {
        let (timer, told) = &mut clocks[ply % 2];
        time.inspect(|&time| timer.charge(time));
        let left = timer.clock().map_or(Duration::ZERO, |clock| clock.remaining);
        turn.time = (*told + increment).saturating_sub(left);
        *told = *told + increment - turn.time;
    }
    record
}

fn hundredths(discs: &str) -> Option<i32> {
    let discs: f64 = discs.split(',').next()?.trim().parse().ok()?;
    discs.is_finite().then(|| (100.0 * discs).round() as i32)
}

fn read_progress(line: &str, thought: &mut Thought) {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["search", _, score, _, depth, ..] => {
            // A percentage is a certainty and no depth.
            (thought.score, thought.depth) =
                (hundredths(score), depth.split('@').next().and_then(|it| it.parse().ok()));
        }
        ["nodestats", nodes, ..] => thought.nodes = nodes.parse::<f64>().ok().map(|nodes| nodes as u64),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Dialect, Side};
    use crate::protocol::client::Control;

    #[test]
    fn the_record_leaves_the_time_that_the_referee_counts() {
        for tc in ["10+2", "9.5+0.1", "4+1.25"] {
            let moves = ["f5", "d6", "c3"].map(String::from).to_vec();
            let timers = [Timer::new(Control { tc: tc.parse().ok(), ..Control::default() }); 2];
            let position =
                crate::tournament::position(Othello::after(None, &moves).unwrap(), Dialect::Standard);
            let mut game = GameInProgress { start: None, position, moves, times: vec![None; 3], timers };
            for (mv, milliseconds) in [("d3", 500), ("c4", 3000), ("f4", 250)] {
                game.play(mv, Duration::from_millis(milliseconds)).unwrap();
            }
            let record = ggf::parse(&ggf::write(&record_of(&game))).unwrap();
            assert!(!record.tree.tag("TI").unwrap().contains('.'));
            for side in [Side::First, Side::Second] {
                let clocks = [ggf::clock(&record, side), game.timers[side as usize].clock()];
                let [told, left] = clocks.map(|clock| clock.unwrap().remaining);
                assert!(told.abs_diff(left) < Duration::from_millis(1), "{tc}: {told:?}, {left:?}");
            }
        }
    }
}
