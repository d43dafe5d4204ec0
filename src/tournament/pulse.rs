//! Noticing that the runner itself was suspended, as by Ctrl-Z, which is no player's fault.

use std::io;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

const BEAT: Duration = Duration::from_millis(25);
/// A thread that only sleeps is not kept waiting this long by a busy machine.
const PAUSE: Duration = Duration::from_millis(250);

struct Beats {
    last: Instant,
    last_pause_ended: Option<Instant>,
}

impl Beats {
    fn beat(&mut self) {
        let now = Instant::now();
        if now - std::mem::replace(&mut self.last, now) > PAUSE {
            self.last_pause_ended = Some(now);
        }
    }
}

pub struct Pulse(Arc<Mutex<Beats>>);

impl Pulse {
    pub fn start() -> io::Result<Self> {
        let beats = Arc::new(Mutex::new(Beats { last: Instant::now(), last_pause_ended: None }));
        let watched = Arc::downgrade(&beats);
        thread::Builder::new().spawn(move || {
            while watched.upgrade().map(|beats| beats.lock().beat()).is_some() {
                thread::sleep(BEAT);
            }
        })?;
        Ok(Self(beats))
    }

    pub fn has_paused_since(&self, moment: Instant) -> bool {
        let mut beats = self.0.lock();
        beats.beat();
        beats.last_pause_ended > Some(moment)
    }
}
