//! Lines that have been read and wait for their turn, and which of them are urgent.

use std::collections::VecDeque;
use std::time::Instant;

use super::Protocol;
use super::lines::{Flaw, Line};
use crate::engine::queue::Load;

/// Far above any dialogue, since nothing behind a full backlog can be heard. The line that passes the
/// limit still fits into a buffer of 32 MiB.
const MAX_BACKLOG: Load = Load { items: 4_000_000, bytes: 28 << 20 };
/// A line ends with the byte that stands for its flaw. UTF-8 has none of these.
const ENDINGS: [(u8, Option<Flaw>); 3] =
    [(0xFD, None), (0xFE, Some(Flaw::TooLong)), (0xFF, Some(Flaw::NotUtf8))];

/// A line that must take effect however many are before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Urgent {
    Stop,
    PonderHit,
    IsReady,
    Quit,
}

pub struct Backlog {
    protocol: &'static Protocol,
    /// A string for each line would take several times the memory.
    bytes: VecDeque<u8>,
    lines: usize,
    /// How many lines of each urgency are yet to take effect.
    urgent: [usize; 4],
    /// The first so many `isready` have had their answer.
    answered: usize,
    /// When the client first asked to quit.
    pub quit: Option<Instant>,
}

impl Backlog {
    pub fn new(protocol: &'static Protocol) -> Self {
        Self { protocol, bytes: VecDeque::new(), lines: 0, urgent: [0; 4], answered: 0, quit: None }
    }

    pub fn is_empty(&self) -> bool {
        self.lines == 0
    }

    pub fn is_full(&self) -> bool {
        Load { items: self.lines, bytes: self.bytes.len() }.reaches(MAX_BACKLOG)
    }

    pub fn holds(&self, urgency: Urgent) -> bool {
        self.urgent[urgency as usize] > 0
    }

    pub fn push(&mut self, line: &Line) {
        if let Some(urgency) = (self.protocol.urgency)(line) {
            self.urgent[urgency as usize] += 1;
            self.quit = self.quit.or((urgency == Urgent::Quit).then(Instant::now));
        }
        self.bytes.extend(line.text.as_bytes());
        self.bytes.extend(ENDINGS.iter().find(|(_, flaw)| *flaw == line.flaw).map(|(byte, _)| byte));
        self.lines += 1;
    }

    pub fn pop(&mut self) -> Option<Line> {
        loop {
            let length = self.bytes.iter().position(|&byte| byte >= ENDINGS[0].0)?;
            let text = String::from_utf8(self.bytes.drain(..length).collect()).expect("it was a string");
            let line = Line { text, flaw: ENDINGS[usize::from(self.bytes.pop_front()? - ENDINGS[0].0)].1 };
            self.lines -= 1;
            match (self.protocol.urgency)(&line) {
                Some(Urgent::IsReady) if self.answered > 0 => {
                    self.answered -= 1;
                    continue;
                }
                Some(urgency) => self.urgent[urgency as usize] -= 1,
                None => {}
            }
            return Some(line);
        }
    }

    /// Takes an `isready` out of its turn, if there is one.
    pub fn take_is_ready(&mut self) -> bool {
        let taken = usize::from(self.holds(Urgent::IsReady));
        self.urgent[Urgent::IsReady as usize] -= taken;
        self.answered += taken;
        taken > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_come_back_as_they_were_but_for_an_isready_that_was_taken() {
        let lines = [
            ("isready", None),
            ("", None),
            ("é\u{fffd}", Some(Flaw::NotUtf8)),
            ("stop", Some(Flaw::TooLong)),
            ("isready", None),
        ]
        .map(|(text, flaw)| Line { text: text.into(), flaw });
        let mut backlog = Backlog::new(&crate::protocol::UCI);
        lines.iter().for_each(|line| backlog.push(line));
        assert!(backlog.take_is_ready() && !backlog.holds(Urgent::Stop));
        assert_eq!(std::iter::from_fn(|| backlog.pop()).collect::<Vec<_>>(), lines[1..]);
        assert!(backlog.is_empty() && !backlog.take_is_ready());
    }
}
