//! One client and one engine: lines and events arrive on channels, and a front end answers both.

use std::io::{self, BufRead, Write};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Select, TryRecvError};

use super::backlog::{Backlog, Urgent};
use super::lines::{Line, read_lines};
use super::outbox::Outbox;
use super::{Features, Protocol, Registry, UCI, json, uci};
use crate::engine::options::Options;
use crate::engine::queue::{Load, QueueSender, Queued, queue};
use crate::engine::{Command, Event, Outlook};

/// How often a silent engine checks that somebody is still listening.
const LISTENER_CHECK_INTERVAL: Duration = Duration::from_millis(200);
/// How often a full queue is checked for room.
const ROOM_CHECK_INTERVAL: Duration = Duration::from_millis(5);
/// A client that has asked to quit, and then reads nothing for this long, does not want the rest.
const MAX_STALL_AFTER_QUIT: Duration = Duration::from_secs(3);
/// Of the lines that come before the protocol is known, this many are kept for it.
const MAX_EARLY_LINES: usize = 16;
const MAX_READ_AHEAD: Load = Load { items: 4096, bytes: 1 << 20 };
/// Reading, obeying and reporting take turns of so many steps, so that none starves the others.
const MAX_STEPS_A_TURN: usize = 128;

/// The engine's end of a protocol.
pub trait Frontend {
    fn hear(&mut self, line: &Line, link: &mut Link);

    fn report(&mut self, event: Event, link: &mut Link);

    /// Whether the next line must wait for the engine's answer.
    fn is_waiting(&self) -> bool {
        false
    }

    /// Sees each line as it arrives, which may be long before its turn.
    fn foresee(&mut self, _line: &Line) {}

    /// Called after each line and event, and several times a second.
    fn while_waiting(&mut self, _link: &mut Link) {}
}

/// A front end's way to the engine and to the client.
pub struct Link {
    /// `None` once the input has ended.
    commands: Option<QueueSender<Command>>,
    unwritten: String,
}

impl Link {
    /// An engine that has ended shows that by closing its events.
    pub fn send(&mut self, command: Command) {
        self.commands.take_if(|commands| commands.send(command).is_err());
    }

    fn is_full(&self) -> bool {
        self.commands.as_ref().is_some_and(QueueSender::is_full)
    }

    pub fn say(&mut self, text: &str) {
        log::debug!(">> {text}");
        self.unwritten.extend([text, "\n"]);
    }
}

/// What a client speaks.
#[derive(Clone, Copy)]
pub enum Language {
    /// A protocol about one game in progress.
    Text(&'static Protocol),
    Json,
}

/// Why a conversation ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The engine has sent its last event.
    EngineFinished,
    /// Nobody reads the output any more; the engine may still be searching.
    OutputClosed,
}

pub struct Conversation {
    /// `None` once the input has ended.
    lines: Option<Receiver<Queued<Line>>>,
    /// Read before the protocol was known.
    early_lines: Vec<Line>,
    outbox: Arc<Outbox>,
    is_closed: fn() -> bool,
    listener_checked: Instant,
}

impl Conversation {
    /// Reads and writes on threads of their own. `is_closed` says whether the client has closed `output`.
    pub fn start(
        input: impl BufRead + Send + 'static,
        output: impl Write + Send + 'static,
        is_closed: fn() -> bool,
    ) -> io::Result<Self> {
        let (sender, lines) = queue(MAX_READ_AHEAD);
        let read = move || {
            read_lines(input)
                .inspect(|line| log::debug!("<< {}", line.text))
                .try_for_each(|line| sender.send_when_free(line))
        };
        thread::Builder::new().name("reader".into()).spawn(read)?;
        let (lines, outbox) = (Some(lines), Arc::new(Outbox::start(output)?));
        Ok(Self { lines, early_lines: Vec::new(), outbox, is_closed, listener_checked: Instant::now() })
    }

    pub(super) fn outbox(&self) -> Arc<Outbox> {
        self.outbox.clone()
    }

    /// `None` once the input has ended, nobody listens, or the caller `gives_up`.
    pub(super) fn next_line(&mut self, gives_up: impl Fn() -> bool) -> Option<Line> {
        self.early_lines.pop().or_else(|| self.receive(gives_up))
    }

    fn receive(&mut self, gives_up: impl Fn() -> bool) -> Option<Line> {
        while !self.has_lost_listener(None) && !gives_up() {
            match self.lines.as_ref()?.recv_timeout(LISTENER_CHECK_INTERVAL) {
                Err(error) if error.is_timeout() => {}
                received => return Some(received.ok()?.item),
            }
        }
        None
    }

    /// Waits for the first line that belongs to a protocol. Without one, the complaints are in UCI.
    /// If a protocol is `assumed`, a line that belongs to none is its own.
    pub fn detect(&mut self, registry: Registry, assumed: Option<&'static Protocol>) -> Language {
        while let Some(line) = self.receive(|| false) {
            if json::recognises(&line.text) {
                self.early_lines = vec![line];
                return Language::Json;
            }
            let protocol =
                registry.protocols().into_iter().rfind(|protocol| (protocol.recognises)(&line.text));
            let protocol = protocol.or(assumed.filter(|_| !line.text.is_empty()));
            let counts_answers =
                protocol.is_some_and(|protocol| protocol.features.contains(Features::COUNTS_ANSWERS));
            self.early_lines.truncate(if counts_answers { 0 } else { MAX_EARLY_LINES });
            self.early_lines.push(line);
            if let Some(protocol) = protocol {
                return Language::Text(protocol);
            }
        }
        Language::Text(&UCI)
    }

    /// Talks until the engine or the client is done. `complaints` are about the `options` that it starts with.
    pub fn hold(
        mut self,
        protocol: &'static Protocol,
        registry: Registry,
        (commands, events): (QueueSender<Command>, Receiver<Event>),
        options: Options,
        complaints: Vec<String>,
    ) -> Ending {
        let mut link = Link { commands: Some(commands), unwritten: String::new() };
        let (mut frontend, mut backlog) =
            ((protocol.frontend)(options, registry, &mut link), Backlog::new(protocol));
        complaints.into_iter().for_each(|complaint| frontend.report(Event::Error(complaint), &mut link));
        for line in self.early_lines.drain(..) {
            frontend.foresee(&line);
            backlog.push(&line);
        }
        while !self.has_lost_listener(backlog.quit) {
            self.read(&mut *frontend, &mut backlog);
            if self.report(&events, &mut *frontend, &mut link) == Err(TryRecvError::Disconnected) {
                return self.drain(backlog.quit);
            }
            let has_more = take_turn(|| self.obey(&mut *frontend, &mut backlog, &mut link));
            if frontend.is_waiting() {
                frontend.while_waiting(&mut link);
            } else if backlog.is_empty() && self.lines.is_none() {
                link.commands = None;
            } else if link.is_full() {
                self.pass_on_urgent_lines(&mut backlog, &mut link);
            }
            self.write(&mut link);
            if !has_more {
                self.wait(&events, &backlog);
            }
        }
        Ending::OutputClosed
    }

    fn read(&mut self, frontend: &mut dyn Frontend, backlog: &mut Backlog) {
        take_turn(|| {
            let received = self.lines.as_ref().filter(|_| !backlog.is_full())?.try_recv();
            self.lines.take_if(|_| matches!(received, Err(TryRecvError::Disconnected)));
            let line = received.ok()?.item;
            frontend.foresee(&line);
            backlog.push(&line);
            Some(())
        });
    }

    fn obey(&self, frontend: &mut dyn Frontend, backlog: &mut Backlog, link: &mut Link) -> Option<()> {
        if frontend.is_waiting() || link.is_full() || self.outbox.is_full() {
            return None;
        }
        frontend.hear(&backlog.pop()?, link);
        self.write(link);
        Some(())
    }

    fn report(
        &self,
        events: &Receiver<Event>,
        frontend: &mut dyn Frontend,
        link: &mut Link,
    ) -> Result<(), TryRecvError> {
        (0..MAX_STEPS_A_TURN).take_while(|_| !self.outbox.is_full()).try_for_each(|_| {
            frontend.report(events.try_recv()?, link);
            self.write(link);
            Ok(())
        })
    }

    fn write(&self, link: &mut Link) {
        self.outbox.push(&link.unwritten);
        link.unwritten.clear();
    }

    /// Lets the lines that find no room in the engine's queue reach the work that holds it up.
    fn pass_on_urgent_lines(&self, backlog: &mut Backlog, link: &mut Link) {
        // Only running work receives commands without making room, and only up to a stop.
        if !link.commands.as_ref().is_some_and(QueueSender::is_all_received) {
            return;
        } else if backlog.holds(Urgent::Stop) {
            return link.send(Command::Stop);
        }
        take_turn(|| backlog.take_is_ready().then(|| link.send(uci::ready_ok())));
        link.send(Command::Outlook(Outlook {
            ponder_hit: backlog.holds(Urgent::PonderHit),
            quit: backlog.quit,
            end_of_input: self.lines.is_none(),
            is_input_blocked: backlog.is_full(),
        }));
    }

    /// Sleeps until there may be something to do.
    fn wait(&self, events: &Receiver<Event>, backlog: &Backlog) {
        let (mut select, may_write) = (Select::new(), !self.outbox.is_full());
        if let Some(lines) = self.lines.as_ref().filter(|_| !backlog.is_full()) {
            select.recv(lines);
        }
        if may_write {
            select.recv(events);
        }
        let needs_room = !may_write || !backlog.is_empty();
        let _ = select.ready_timeout(if needs_room { ROOM_CHECK_INTERVAL } else { LISTENER_CHECK_INTERVAL });
    }

    /// The client may finish writing before it reads, so its lines are still taken, and dropped.
    fn drain(mut self, quit: Option<Instant>) -> Ending {
        while !self.outbox.drains(ROOM_CHECK_INTERVAL) {
            self.lines.iter().flat_map(Receiver::try_iter).take(MAX_READ_AHEAD.items).for_each(drop);
            if self.has_lost_listener(quit) {
                return Ending::OutputClosed;
            }
        }
        Ending::EngineFinished
    }

    pub(super) fn has_lost_listener(&mut self, quit: Option<Instant>) -> bool {
        if self.listener_checked.elapsed() < LISTENER_CHECK_INTERVAL {
            return self.outbox.is_closed();
        }
        self.listener_checked = Instant::now();
        let stall = quit.zip(self.outbox.stalled_since()).map(|(quit, stalled)| quit.max(stalled).elapsed());
        stall > Some(MAX_STALL_AFTER_QUIT) || (self.is_closed)()
    }
}

/// Returns whether every step of the turn found something to do.
fn take_turn(mut step: impl FnMut() -> Option<()>) -> bool {
    (0..MAX_STEPS_A_TURN).all(|_| step().is_some())
}
