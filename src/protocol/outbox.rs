//! Output that a thread of its own writes, so that a client that does not read can still be heard.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

/// A client may fall this far behind before the engine waits for it.
const MAX_UNWRITTEN_BYTES: usize = 16 << 20;
/// Small, so that even a slow reader is seen to make progress.
const CHUNK_BYTES: usize = 4096;

#[derive(Default)]
struct State {
    unwritten: VecDeque<u8>,
    /// Since when the writer has been at its chunk.
    writing_since: Option<Instant>,
    is_closed: bool,
}

pub struct Outbox(Arc<(Mutex<State>, Condvar)>);

impl Outbox {
    pub fn start(mut output: impl Write + Send + 'static) -> io::Result<Self> {
        let shared = Arc::new((Mutex::new(State::default()), Condvar::new()));
        let outbox = Self(shared.clone());
        thread::Builder::new().name("writer".into()).spawn(move || {
            let (mut state, changed) = (shared.0.lock(), &shared.1);
            while !state.is_closed {
                let length = state.unwritten.len().min(CHUNK_BYTES);
                let chunk: Vec<u8> = state.unwritten.drain(..length).collect();
                if chunk.is_empty() {
                    state.writing_since = None;
                    changed.notify_all();
                    changed.wait(&mut state);
                } else {
                    state.writing_since = Some(Instant::now());
                    let write = || output.write_all(&chunk).and_then(|()| output.flush());
                    state.is_closed |= MutexGuard::unlocked(&mut state, write).is_err();
                }
            }
        })?;
        Ok(outbox)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.0.lock()
    }

    pub fn push(&self, text: &str) {
        if !text.is_empty() {
            self.state().unwritten.extend(text.as_bytes());
            self.0.1.notify_all();
        }
    }

    /// It is full early, as its buffer would double if the last answer passed the limit.
    pub fn is_full(&self) -> bool {
        self.state().unwritten.len() >= MAX_UNWRITTEN_BYTES - MAX_UNWRITTEN_BYTES / 16
    }

    pub fn is_closed(&self) -> bool {
        self.state().is_closed
    }

    /// Since when the client has taken nothing although there is something to take.
    pub fn stalled_since(&self) -> Option<Instant> {
        self.state().writing_since
    }

    /// Whether everything is written `within` this time.
    pub fn drains(&self, within: Duration) -> bool {
        let is_busy = |state: &mut State| state.writing_since.is_some() || !state.unwritten.is_empty();
        !self.0.1.wait_while_for(&mut self.state(), is_busy, within).timed_out()
    }
}

impl Drop for Outbox {
    fn drop(&mut self) {
        self.state().is_closed = true;
        self.0.1.notify_all();
    }
}
