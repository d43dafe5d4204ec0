//! Playing against a GTP program.

use std::time::Duration;

use super::{COLOURS, GTP};
use crate::protocol::client::{
    Control, Driver, Fault, GameInProgress, NO_SUCH_OPTION, Offence, Process, Reply, Terms, Thought, Timer,
    quoted,
};
use crate::search::Clock;

/// A clock without a number of moves is taken to be for so many.
const USUAL_MOVES_TO_GO: u32 = 30;

pub struct Gtp<'a> {
    process: Process<'a>,
    limits: Control,
    board_size: usize,
    known: Vec<String>,
    /// How many of the game's moves the program has.
    followed: usize,
}

impl<'a> Gtp<'a> {
    pub fn connect(process: Process<'a>, terms: Terms) -> Result<Self, Fault> {
        let refusal = |cause: String| Err(Fault::new(Offence::Protocol, cause));
        let rules =
            terms.registry.gtp_rules(terms.variant.game).expect("the game was checked against the protocol");
        let (title, size) = (rules.titles[0], (rules.fresh_board)(terms.variant).size());
        let mut gtp =
            Self { board_size: size.width, process, limits: terms.limits, known: Vec::new(), followed: 0 };
        gtp.known = gtp.demand("list_commands")?.split_whitespace().map(str::to_owned).collect();
        if terms.has_set_up_positions {
            return refusal("GTP cannot set up a position; give the openings as moves".into());
        } else if size.width != size.height {
            return refusal("GTP knows only square boards".into());
        } else if gtp.knows("set_game") {
            gtp.demand(&format!("set_game {title}"))?;
        }
        for (name, value) in terms.options {
            if !gtp.knows("sigmacut-set") || value.contains('#') {
                return refusal(format!("it offers no option {name:?} over GTP; give it arguments instead"));
            }
            gtp.demand(&format!("sigmacut-set {name} {value}"))?;
        }
        Ok(gtp)
    }

    fn knows(&self, command: &str) -> bool {
        self.known.iter().any(|known| known == command)
    }

    /// The program's answer, or its reason for refusing.
    fn ask(&mut self, command: &str, within: Duration) -> Result<Result<String, String>, Fault> {
        self.process.send(command)?;
        let mut text = String::new();
        while !text.starts_with(['=', '?']) {
            text = self.process.line(within)?;
        }
        while let line = self.process.line(within)?
            && !line.is_empty()
        {
            text.extend(["\n", &line]);
        }
        let answer = text[1..].trim().to_owned();
        Ok(if text.starts_with('=') { Ok(answer) } else { Err(answer) })
    }

    fn demand_within(&mut self, command: &str, within: Duration) -> Result<String, Fault> {
        let refused = |cause: String| format!("it refused {} with {}", quoted(command), quoted(&cause));
        self.ask(command, within)?.map_err(|cause| Fault::new(Offence::Protocol, refused(cause)))
    }

    fn demand(&mut self, command: &str) -> Result<String, Fault> {
        self.demand_within(command, self.process.patience)
    }

    /// For a command that a program may lack or refuse.
    fn offer(&mut self, command: &str) -> Result<(), Fault> {
        if self.knows(command.split(' ').next().unwrap_or_default()) {
            drop(self.ask(command, self.process.patience)?);
        }
        Ok(())
    }
}

impl Driver for Gtp<'_> {
    fn new_game(&mut self) -> Result<(), Fault> {
        self.followed = 0;
        self.demand(&format!("boardsize {}", self.board_size))?;
        self.demand("clear_board")?;
        // GTP counts whole seconds, and takes none for no limit.
        let seconds = |time: Duration| time.as_secs().max(1);
        match (self.limits.tc, self.limits.move_time()) {
            (Some(_), Some(time)) => {
                let clock = Timer::new(self.limits).clock().expect("it has a tc");
                let (period, moves) = period_within(clock, time);
                self.offer(&format!("time_settings 0 {} {moves}", period.max(1)))
            }
            (Some(tc), None) => self.offer(&match tc.moves {
                Some(moves) => format!("time_settings 0 {} {moves}", seconds(tc.base)),
                None => format!("time_settings {} 0 0", seconds(tc.base)),
            }),
            (None, Some(time)) => self.offer(&format!("time_settings 0 {} 1", seconds(time))),
            (None, None) => Ok(()),
        }
    }

    fn think(&mut self, game: &GameInProgress, within: Duration) -> Result<Reply, Fault> {
        for (ply, mv) in game.moves.iter().enumerate().skip(self.followed) {
            let command = format!("play {} {}", COLOURS[ply % 2], game.position.spelled(mv, &GTP));
            // Some programs need a pass, and others refuse one and find it out for themselves.
            if mv == "pass" { self.offer(&command) } else { self.demand(&command).map(drop) }?;
        }
        self.followed = game.moves.len() + 1;
        let colour = COLOURS[game.position.mover() as usize];
        if let Some(clock) = game.timer().clock() {
            let (seconds, moves) = match self.limits.move_time() {
                Some(time) => period_within(clock, time),
                None => (clock.remaining.as_secs(), clock.moves_to_go.unwrap_or(0)),
            };
            self.offer(&format!("time_left {colour} {seconds} {moves}"))?;
        }
        let mv = game.position.name_of_vertex(self.demand_within(&format!("genmove {colour}"), within)?);
        Ok(Reply { mv, thought: Thought::default(), time: self.process.answer_time() })
    }

    fn translate_option(&self, name: &str, value: &str) -> Result<(String, String), String> {
        let is_offered = self.knows("sigmacut-set") && !value.contains('#');
        is_offered.then(|| (name.into(), value.into())).ok_or_else(|| NO_SUCH_OPTION.into())
    }

    fn dismiss(&mut self) {
        self.process.dismiss("quit");
    }
}

/// GTP has one clock. So this is a period of overtime, in seconds and moves, that overruns neither limit
/// even if one move takes all of it, and whose moves get no more than their share of `clock`.
fn period_within(clock: Clock, move_time: Duration) -> (u64, u32) {
    let seconds = move_time.min(clock.remaining).as_secs();
    let share = clock.remaining / clock.moves_to_go.unwrap_or(USUAL_MOVES_TO_GO) + clock.increment;
    (seconds, ((seconds as f64 / share.as_secs_f64()).ceil() as u32).max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_keeps_to_the_tighter_of_the_clock_and_the_movetime() {
        for (remaining, move_time, period) in [
            (60, 1000, (1, 1)),
            (600, 2500, (2, 1)),
            (12, 1000, (1, 3)),
            (3, 9000, (3, 30)),
            (0, 1000, (0, 1)),
        ] {
            let clock = Clock { remaining: Duration::from_secs(remaining), ..Clock::default() };
            assert_eq!(period_within(clock, Duration::from_millis(move_time)), period);
        }
    }
}
