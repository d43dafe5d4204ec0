//! The search thread's two channels, and the commands that cannot wait for a search to end.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Select, Sender, TryRecvError};

use super::queue::Queued;
use super::{Command, Event, Outlook};
use crate::search::Order;

/// How long work with a limit may keep the input blocked, if no other work is queued.
const MAX_BLOCKING_TIME: Duration = Duration::from_secs(3);
/// A flood of commands must not keep a search from its clock.
const MAX_COMMANDS_A_POLL: usize = 256;

/// What the commands behind the running one have asked of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Signals {
    pub stop: bool,
    quit: Option<Instant>,
    ponder_hit: Option<Instant>,
}

/// Which commands the running work cannot end without.
#[derive(Clone, Copy, Default)]
pub struct Awaited {
    pub stop: bool,
    pub ponder_hit: bool,
}

pub struct Inbox {
    commands: Receiver<Queued<Command>>,
    events: Sender<Event>,
    /// Examined, each only once, and waiting for their turn. Only the last can be a `Stop`.
    backlog: VecDeque<Queued<Command>>,
    /// The `PonderHit`s in the backlog that no search has used, and those that one has.
    unused_hits: usize,
    used_hits: usize,
    /// How many commands, from the running one on, were queued while the input was blocked.
    blocking: usize,
    has_input_ended: bool,
    started: Instant,
    signals: Signals,
}

impl Inbox {
    pub fn new(commands: Receiver<Queued<Command>>, events: Sender<Event>) -> Self {
        Self {
            commands,
            events,
            backlog: VecDeque::new(),
            unused_hits: 0,
            used_hits: 0,
            blocking: 0,
            has_input_ended: false,
            started: Instant::now(),
            signals: Signals::default(),
        }
    }

    pub fn send(&mut self, event: Event) {
        // With nobody left to hear the result, the work is pointless.
        self.signals.stop |= self.events.send(event).is_err();
    }

    /// The next command in order; `None` at the end of the input.
    pub fn next(&mut self) -> Option<Command> {
        let examined = self.backlog.pop_front();
        if examined.as_ref().is_some_and(|it| it.item == Command::PonderHit) {
            *if self.used_hits > 0 { &mut self.used_hits } else { &mut self.unused_hits } -= 1;
        }
        let command = examined.or_else(|| self.commands.recv().ok())?.item;
        self.signals = Signals { quit: self.signals.quit, ..Signals::default() };
        (self.started, self.blocking) = (Instant::now(), self.blocking.saturating_sub(1));
        Some(command)
    }

    /// Looks ahead on behalf of the running work, without waiting for a command.
    pub fn poll(&mut self, awaited: Awaited) -> Signals {
        // Whatever follows a stop waits its turn, which comes at once. The stop itself stays in the backlog,
        // to end the queued work before it as well.
        for _ in 0..MAX_COMMANDS_A_POLL {
            if self.is_stop_queued() {
                break;
            }
            match self.commands.try_recv() {
                Ok(command) => self.examine(command, awaited),
                Err(error) => {
                    self.has_input_ended |= error == TryRecvError::Disconnected;
                    break;
                }
            }
        }
        if awaited.ponder_hit && self.signals.ponder_hit.is_none() && self.unused_hits > 0 {
            (self.unused_hits, self.used_hits) = (self.unused_hits - 1, self.used_hits + 1);
            self.signals.ponder_hit = Some(Instant::now());
        }
        let is_endless = awaited.stop || awaited.ponder_hit && self.signals.ponder_hit.is_none();
        self.signals.stop |= self.is_stop_queued() || is_endless && self.has_input_ended;
        if !self.signals.stop && self.blocking > 0 && (is_endless || self.is_lone_and_long()) {
            self.signals.stop = true;
            self.send(Event::Warning("stopping, as the command queue is too full to take a stop".into()));
        }
        self.signals
    }

    fn is_stop_queued(&self) -> bool {
        self.backlog.back().is_some_and(|last| last.item == Command::Stop)
    }

    /// A script of many searches is meant to wait for each. Behind a lone one, a stop is likely to be stuck.
    fn is_lone_and_long(&self) -> bool {
        let is_work =
            |it: &Queued<_>| matches!(it.item, Command::Go(_) | Command::Perft(_) | Command::Bench(_));
        self.started.elapsed() > MAX_BLOCKING_TIME && !self.backlog.iter().any(is_work)
    }

    fn examine(&mut self, command: Queued<Command>, awaited: Awaited) {
        match command.item {
            Command::Relay(text) => return self.send(Event::Relayed(text)),
            Command::Outlook(outlook) => return self.heed(outlook, awaited),
            Command::Quit(moment) => self.signals.quit = Some(moment),
            Command::PonderHit => self.unused_hits += 1,
            _ => {}
        }
        self.backlog.push_back(command);
    }

    fn heed(&mut self, outlook: Outlook, awaited: Awaited) {
        if outlook.ponder_hit && awaited.ponder_hit {
            self.signals.ponder_hit.get_or_insert_with(Instant::now);
        }
        self.signals.quit = self.signals.quit.or(outlook.quit);
        self.has_input_ended |= outlook.end_of_input;
        self.blocking = if outlook.is_input_blocked { 1 + self.backlog.len() } else { 0 };
    }

    /// What the commands that have arrived tell a running search to do.
    pub fn order(&mut self, awaited: Awaited) -> Order {
        let Signals { stop, quit, ponder_hit } = self.poll(awaited);
        if stop || quit.is_some_and(|moment| moment <= Instant::now()) {
            Order::Stop
        } else if awaited.ponder_hit && ponder_hit.is_none() {
            Order::Ponder
        } else {
            Order::Search(ponder_hit)
        }
    }

    /// A search that has run out of things to do must still keep its move until it is asked for.
    pub fn wait_for_release(&mut self, awaited: Awaited) {
        while let order @ (Order::Search(_) | Order::Ponder) = self.order(awaited)
            && (awaited.stop || matches!(order, Order::Ponder))
        {
            let mut select = Select::new();
            select.recv(&self.commands);
            select.ready();
        }
    }
}
