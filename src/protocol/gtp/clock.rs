//! One side's time. Some clients never say what is left, and the others round it to seconds.

use std::time::Duration;

use crate::search::{Clock, Limits};

/// What a move takes where there is no clock.
const UNTIMED_MOVE: Duration = Duration::from_secs(1);
/// What the client's clock may count for a move beyond what ours does.
const LAG: Duration = Duration::from_millis(10);
const HALF_SECOND: Duration = Duration::from_millis(500);

/// Canadian overtime: so many moves in each period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Overtime {
    period: Duration,
    moves: u32,
}

/// The default is no clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timer {
    left: Option<Duration>,
    /// In the current period; 0 in the main time.
    moves_left: u32,
    overtime: Option<Overtime>,
}

impl Timer {
    /// The arguments of `time_settings`. A period without moves means no limit, and so does no time at all.
    pub fn new(main: Duration, period: Duration, moves: u32) -> Self {
        let overtime = (!period.is_zero()).then_some(Overtime { period, moves });
        if overtime.map_or(main.is_zero(), |_| moves == 0) {
            return Self::default();
        }
        let mut timer = Self { left: Some(main), moves_left: 0, overtime };
        timer.enter_overtime(Duration::ZERO);
        timer
    }

    /// The arguments of `time_left`. Our own count stands if it may be what the client rounded.
    pub fn correct(&mut self, told: Duration, moves_left: u32) {
        let least = told.saturating_sub(HALF_SECOND);
        let own = self.left.filter(|own| (least..told + 2 * HALF_SECOND).contains(own));
        let rounded = own.map_or(least, |own| own.min(told + HALF_SECOND));
        (self.left, self.moves_left) =
            (Some(if told.subsec_nanos() == 0 { rounded } else { told }), moves_left);
        self.enter_overtime(Duration::ZERO);
    }

    pub fn charge(&mut self, time: Duration) {
        let Some(left) = self.left else { return };
        let time = time + LAG;
        self.left = Some(left.saturating_sub(time));
        self.enter_overtime(time.saturating_sub(left));
        match (self.moves_left, self.overtime) {
            (1, Some(Overtime { period, moves })) => (self.left, self.moves_left) = (Some(period), moves),
            _ => self.moves_left = self.moves_left.saturating_sub(1),
        }
    }

    /// Does nothing while there is main time left.
    fn enter_overtime(&mut self, overrun: Duration) {
        if let (Some(Duration::ZERO), 0, Some(overtime)) = (self.left, self.moves_left, self.overtime) {
            (self.left, self.moves_left) = (Some(overtime.period.saturating_sub(overrun)), overtime.moves);
        }
    }

    pub fn limits(&self) -> Limits {
        let clock = self.left.map(|left| match (self.moves_left, self.overtime) {
            (0, Some(Overtime { period, moves })) => {
                Clock { remaining: left + period / moves, increment: period / moves, moves_to_go: None }
            }
            (moves, _) => Clock {
                remaining: left,
                increment: Duration::ZERO,
                moves_to_go: (moves > 0).then_some(moves),
            },
        });
        Limits { clock, move_time: clock.is_none().then_some(UNTIMED_MOVE), ..Limits::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn shown(timer: &Timer) -> (u128, Option<u32>) {
        timer.limits().clock.map(|clock| (clock.remaining.as_millis(), clock.moves_to_go)).unwrap()
    }

    #[test]
    fn the_clock_runs_without_being_told_and_goes_through_its_periods() {
        let mut timer = Timer::new(ms(1000), ms(4000), 2);
        assert_eq!(shown(&timer), (3000, None));
        timer.charge(ms(1490));
        assert_eq!(shown(&timer), (3500, Some(1)));
        timer.charge(ms(100));
        assert_eq!(shown(&timer), (4000, Some(2)));
    }

    #[test]
    fn a_rounded_time_is_taken_at_its_least_unless_our_count_explains_it() {
        let mut timer = Timer::new(ms(12_000), ms(0), 0);
        timer.charge(ms(690));
        timer.correct(ms(11_000), 0);
        assert_eq!(shown(&timer), (11_300, None));
        timer.correct(ms(5000), 0);
        assert_eq!(shown(&timer), (4500, None));
        timer.correct(ms(0), 0);
        assert_eq!(shown(&timer), (0, None));
    }

    #[test]
    fn the_two_ways_of_saying_no_limit() {
        for timer in [Timer::new(ms(0), ms(1000), 0), Timer::new(ms(0), ms(0), 0)] {
            assert_eq!(timer.limits(), Limits { move_time: Some(UNTIMED_MOVE), ..Limits::default() });
        }
    }
}
