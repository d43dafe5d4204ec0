//! Noticing that the runner itself was held up, by Ctrl-Z or by the machine, which is no player's fault.

use std::io;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use core_affinity::CoreId;
use parking_lot::Mutex;

const BEAT: Duration = Duration::from_millis(10);
/// A thread that only sleeps is not kept waiting this long by other programs. The host of a virtual machine does it.
const STALL: Duration = Duration::from_millis(60);
/// Stalls are common enough to fall in any long game, so one excuses only a loss that follows it this soon.
const STALL_EXCUSES_FOR: Duration = Duration::from_secs(1);
/// A stall this long may have emptied a clock, and excuses a loss at any later move.
const PAUSE: Duration = Duration::from_millis(250);

struct Beats {
    last: Instant,
    last_stall_ended: Option<Instant>,
    last_pause_ended: Option<Instant>,
}

impl Beats {
    fn starting(now: Instant) -> Self {
        Self { last: now, last_stall_ended: None, last_pause_ended: None }
    }

    fn beat(&mut self, now: Instant) {
        let gap = now - std::mem::replace(&mut self.last, now);
        if gap > STALL {
            self.last_stall_ended = Some(now);
        }
        if gap > PAUSE {
            self.last_pause_ended = Some(now);
        }
    }

    fn excuse_lateness(&self, game_began: Instant) -> bool {
        let recent_stall = self.last_stall_ended.filter(|&ended| self.last - ended < STALL_EXCUSES_FOR);
        recent_stall.max(self.last_pause_ended) > Some(game_began)
    }
}

/// A sleeper on each core, since a host may take away the player's core and leave the referee's.
pub struct Pulse(Vec<Arc<Mutex<Beats>>>);

impl Pulse {
    pub fn start() -> io::Result<Self> {
        let cores = core_affinity::get_core_ids().unwrap_or_default();
        let sleepers = (0..cores.len().max(1)).map(|index| start_sleeper(cores.get(index).copied()));
        sleepers.collect::<io::Result<_>>().map(Self)
    }

    /// Whether the runner was so held up that a player who has just lost on time is not to blame.
    pub fn excuses_lateness(&self, game_began: Instant) -> bool {
        self.0.iter().any(|beats| {
            let mut beats = beats.lock();
            beats.beat(Instant::now());
            beats.excuse_lateness(game_began)
        })
    }
}

fn start_sleeper(core: Option<CoreId>) -> io::Result<Arc<Mutex<Beats>>> {
    let beats = Arc::new(Mutex::new(Beats::starting(Instant::now())));
    let watched = Arc::downgrade(&beats);
    thread::Builder::new().spawn(move || {
        if let Some(core) = core {
            core_affinity::set_for_current(core);
        }
        while watched.upgrade().map(|beats| beats.lock().beat(Instant::now())).is_some() {
            thread::sleep(BEAT);
        }
    })?;
    Ok(beats)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A gap in the beats, and then a loss on time `later`. The game began either before the gap or after it.
    fn is_excused(gap: u64, later: u32, began_before: bool) -> bool {
        let start = Instant::now();
        let resumed = start + Duration::from_millis(gap);
        let mut beats = Beats::starting(start);
        (0..=later / 10).for_each(|beat| beats.beat(resumed + BEAT * beat));
        beats.excuse_lateness(if began_before { start } else { resumed })
    }

    #[test]
    fn a_stall_excuses_the_next_second_and_a_pause_the_rest_of_the_game() {
        assert!(!is_excused(30, 0, true));
        assert!(is_excused(100, 0, true) && is_excused(100, 900, true));
        assert!(!is_excused(100, 1100, true));
        assert!(is_excused(300, 60_000, true));
    }

    #[test]
    fn nothing_before_a_game_excuses_it() {
        assert!(!is_excused(100, 20, false) && !is_excused(300, 20, false));
    }
}
