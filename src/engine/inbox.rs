//! The search thread's two channels, and the commands that cannot wait for a search to end.

use std::collections::VecDeque;
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, TryRecvError};

use super::{Command, Event};

/// What the commands behind the running one have asked of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Signals {
    pub stop: bool,
    pub quit: Option<Instant>,
    pub ponder_hit: Option<Instant>,
    pub end_of_input: bool,
}

pub struct Inbox {
    commands: Receiver<Command>,
    events: Sender<Event>,
    /// Received, and waiting for their turn.
    backlog: VecDeque<Command>,
    /// How many of those the running work has looked at.
    examined: usize,
    signals: Signals,
}

impl Inbox {
    pub fn new(commands: Receiver<Command>, events: Sender<Event>) -> Self {
        Self { commands, events, backlog: VecDeque::new(), examined: 0, signals: Signals::default() }
    }

    pub fn send(&mut self, event: Event) {
        // With nobody left to hear the result, the work is pointless.
        self.signals.stop |= self.events.send(event).is_err();
    }

    /// The next command in order; `None` at the end of the input.
    pub fn next(&mut self) -> Option<Command> {
        (self.examined, self.signals) = (0, Signals::default());
        self.backlog.pop_front().or_else(|| self.commands.recv().ok())
    }

    /// Looks ahead on behalf of the running work, without blocking.
    pub fn poll(&mut self, is_pondering: bool) -> Signals {
        loop {
            match self.commands.try_recv() {
                Ok(command) => self.backlog.push_back(command),
                Err(error) => break self.signals.end_of_input = error == TryRecvError::Disconnected,
            }
        }
        // Whatever follows a stop waits its turn, which comes at once. The stop itself stays in the backlog,
        // to end the queued work before it as well.
        while !self.signals.stop
            && let Some(command) = self.backlog.get(self.examined)
        {
            match command {
                Command::Stop => self.signals.stop = true,
                &Command::Quit(moment) => self.signals.quit = Some(moment),
                Command::PonderHit if is_pondering && self.signals.ponder_hit.is_none() => {
                    self.signals.ponder_hit = Some(Instant::now());
                    self.backlog.remove(self.examined);
                    continue;
                }
                Command::Relay(text) => {
                    self.send(Event::Relayed(text.clone()));
                    self.backlog.remove(self.examined);
                    continue;
                }
                _ => {}
            }
            self.examined += 1;
        }
        self.signals
    }

    /// Sleeps until there is something new to poll.
    pub fn wait(&mut self) {
        self.backlog.extend(self.commands.recv());
    }
}
