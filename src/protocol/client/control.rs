//! How long a player may think, and its clock during a game.

use std::fmt;
use std::num::{NonZeroU32, NonZeroU64};
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::search::Clock;

/// A year: no time is longer, so that no sum of times overflows.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);
const USUAL_CLOCK: &str = "10+0.1";
const USUAL_MARGIN: Duration = Duration::from_millis(100);
const USUAL_MOVE_TIMEOUT: Duration = Duration::from_secs(60);
const USUAL_REPLY_TIMEOUT: Duration = Duration::from_secs(10);

/// `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`, as cutechess writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TimeControl {
    pub moves: Option<NonZeroU32>,
    pub base: Duration,
    pub increment: Duration,
}

impl FromStr for TimeControl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let seconds = |text: &str| {
            Duration::try_from_secs_f64(text.trim().parse().ok()?).ok().filter(|time| *time <= LONGEST)
        };
        let read = || {
            let (moves, rest) = match text.split_once('/') {
                Some((moves, rest)) => (Some(moves.trim().parse().ok()?), rest),
                None => (None, text),
            };
            let (base, increment) = rest.split_once('+').unwrap_or((rest, "0"));
            let (minutes, base) = base.split_once(':').unwrap_or(("0", base));
            let base = seconds(minutes)? * 60 + seconds(base)?;
            Some(Self { moves, base, increment: seconds(increment)? }).filter(|_| !base.is_zero())
        };
        read().ok_or_else(|| format!("{text:?} is no time control: expected one like 10+0.1, 40/60 or 5:00"))
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(out, "{moves}/")?;
        }
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        write!(out, "{}", seconds(self.base))?;
        if self.increment.is_zero() { Ok(()) } else { write!(out, "+{}", seconds(self.increment)) }
    }
}

impl TryFrom<String> for TimeControl {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<TimeControl> for String {
    fn from(control: TimeControl) -> Self {
        control.to_string()
    }
}

/// One player's limits. The first to be reached ends its thinking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Control {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tc: Option<TimeControl>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub movetime: Option<NonZeroU32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<NonZeroU32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<NonZeroU64>,
}

impl Control {
    /// Whether the time is given anew every so many moves.
    pub fn repeats(self) -> bool {
        self.tc.is_some_and(|tc| tc.moves.is_some())
    }

    pub fn or(self, other: Self) -> Self {
        if self == Self::default() { other } else { self }
    }

    pub fn move_time(&self) -> Option<Duration> {
        self.movetime.map(|time| Duration::from_millis(time.get().into()))
    }
}

/// The limits of every player that has none of its own, and the referee's patience.
#[derive(Clone, Copy, Debug, Default, clap::Args, Deserialize)]
#[command(next_help_heading = "Limits")]
#[serde(deny_unknown_fields)]
pub struct Limits {
    /// The clock: [MOVES/]SECONDS[+INCREMENT] [default without any limit: 10+0.1]
    #[arg(long)]
    tc: Option<TimeControl>,
    /// Milliseconds a move
    #[arg(long, value_name = "MS")]
    movetime: Option<NonZeroU32>,
    /// Plies a move
    #[arg(long)]
    depth: Option<NonZeroU32>,
    /// Nodes a move
    #[arg(long)]
    nodes: Option<NonZeroU64>,
    /// Milliseconds by which a player may overrun its time [default: 100]
    #[arg(long, value_name = "MS")]
    margin: Option<u32>,
    /// Seconds to wait for an answer that no clock limits [default: 60 for a move, else 10]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<NonZeroU32>,
}

impl Limits {
    pub fn control(&self) -> Control {
        let Self { tc, movetime, depth, nodes, .. } = *self;
        Control { tc, movetime, depth, nodes }
            .or(Control { tc: USUAL_CLOCK.parse().ok(), ..Control::default() })
    }

    pub fn margin(&self) -> Duration {
        self.margin.map_or(USUAL_MARGIN, |margin| Duration::from_millis(margin.into()))
    }

    pub fn move_timeout(&self) -> Duration {
        self.timeout_or(USUAL_MOVE_TIMEOUT)
    }

    pub fn reply_timeout(&self) -> Duration {
        self.timeout_or(USUAL_REPLY_TIMEOUT)
    }

    fn timeout_or(&self, usual: Duration) -> Duration {
        self.timeout.map_or(usual, |seconds| Duration::from_secs(seconds.get().into()))
    }
}

/// A player's time in one game.
#[derive(Clone, Copy, Debug)]
pub struct Timer {
    pub control: Control,
    used: Duration,
    moves: u32,
}

impl Timer {
    pub fn new(control: Control) -> Self {
        Self { control, used: Duration::ZERO, moves: 0 }
    }

    fn granted(&self, tc: TimeControl) -> Duration {
        let periods = 1 + tc.moves.map_or(0, |moves| self.moves / moves);
        tc.base * periods + tc.increment * self.moves
    }

    pub fn clock(&self) -> Option<Clock> {
        self.control.tc.map(|tc| Clock {
            remaining: self.granted(tc).saturating_sub(self.used),
            increment: tc.increment,
            moves_to_go: tc.moves.map(|moves| moves.get() - self.moves % moves),
        })
    }

    /// The longest that the next move may take, if time limits it. On a clock, the margin is given only once.
    pub fn allowance(&self, margin: Duration) -> Option<Duration> {
        let on_clock = self.control.tc.map(|tc| (self.granted(tc) + margin).saturating_sub(self.used));
        on_clock.into_iter().chain(self.control.move_time().map(|time| time + margin)).min()
    }

    pub fn charge(&mut self, time: Duration) {
        self.used += time;
        self.moves += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn timer(tc: &str) -> Timer {
        Timer::new(Control { tc: Some(tc.parse().unwrap()), ..Control::default() })
    }

    #[test]
    fn a_time_control_is_read_and_written() {
        for (text, written) in [("0.4+0.004", "0.4+0.004"), ("40/1:30", "40/90"), ("5 + 0", "5")] {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), written);
        }
        for text in ["", "0", "-1", "0/5", "1+", "1+-1", "nan", "inf", "1e30", "1,5"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_repeating_control_adds_its_time_after_its_moves() {
        let mut timer = timer("2/1+0.1");
        timer.charge(ms(300));
        let clock = |remaining, moves| Clock { remaining, increment: ms(100), moves_to_go: Some(moves) };
        assert_eq!(timer.clock(), Some(clock(ms(800), 1)));
        timer.charge(ms(300));
        assert_eq!(timer.clock(), Some(clock(ms(1600), 2)));
    }

    #[test]
    fn the_margin_cannot_be_spent_twice() {
        let mut timer = timer("1");
        timer.charge(ms(1030));
        assert_eq!(timer.clock().unwrap().remaining, ms(0));
        assert_eq!(timer.allowance(ms(50)), Some(ms(20)));
    }
}
