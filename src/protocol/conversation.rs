//! One client and one engine: lines and events arrive on channels, and a front end answers both.

use std::collections::VecDeque;
use std::io::{self, BufRead, Write};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, never, select_biased, unbounded};

use super::Protocol;
use super::lines::{Line, Lines};
use crate::engine::options::Options;
use crate::engine::{Command, Event};

/// How often a silent engine checks that somebody is still listening.
const LISTENER_CHECK_INTERVAL: Duration = Duration::from_millis(200);
/// Of the lines that come before the protocol is known, this many are kept for it.
const MOST_EARLY_LINES: usize = 16;

/// The engine's end of a protocol.
pub(super) trait Frontend {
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
pub(super) struct Link {
    /// `None` once the input has ended.
    commands: Option<Sender<Command>>,
    unwritten: String,
}

impl Link {
    /// An engine that has ended shows that by closing its events.
    pub fn send(&mut self, command: Command) {
        self.commands.take_if(|commands| commands.send(command).is_err());
    }

    pub fn say(&mut self, text: &str) {
        log::debug!(">> {text}");
        self.unwritten.extend([text, "\n"]);
    }
}

/// Why a conversation ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The engine has sent its last event.
    EngineFinished,
    /// Nobody reads the output any more; the engine may still be searching.
    OutputClosed,
}

pub struct Conversation<W> {
    lines: Receiver<Line>,
    /// Read, and waiting for their turn.
    queued: VecDeque<Line>,
    output: W,
    is_closed: fn() -> bool,
}

impl<W: Write> Conversation<W> {
    /// Reads `input` on a thread of its own. `is_closed` says whether the client has stopped reading `output`.
    pub fn start(
        input: impl BufRead + Send + 'static,
        output: W,
        is_closed: fn() -> bool,
    ) -> io::Result<Self> {
        let (sender, lines) = unbounded();
        let read = move || {
            Lines::new(input)
                .inspect(|line| log::debug!("<< {}", line.text))
                .all(|line| sender.send(line).is_ok())
        };
        thread::Builder::new().name("reader".into()).spawn(read)?;
        Ok(Self { lines, queued: VecDeque::new(), output, is_closed })
    }

    /// Waits for the first line that belongs to a protocol. Without one, the complaints are in UCI.
    /// If a protocol is `assumed`, a line that belongs to none is its own.
    pub fn detect(&mut self, assumed: Option<Protocol>) -> Protocol {
        loop {
            let line = match self.lines.recv_timeout(LISTENER_CHECK_INTERVAL) {
                Ok(line) => line,
                Err(error) if error.is_timeout() && !(self.is_closed)() => continue,
                Err(_) => return Protocol::Uci,
            };
            let protocol = Protocol::of(&line).or(assumed.filter(|_| !line.text.is_empty()));
            // These clients would take an answer to their probe for the answer to their first command.
            let counts_answers = matches!(protocol, Some(Protocol::Gtp | Protocol::Gomocup));
            self.queued.truncate(if counts_answers { 0 } else { MOST_EARLY_LINES });
            self.queued.push_back(line);
            if let Some(protocol) = protocol {
                return protocol;
            }
        }
    }

    /// Talks until the engine or the client is done. `complaints` are about the `options` that it starts with.
    pub fn hold(
        mut self,
        protocol: Protocol,
        (commands, events): (Sender<Command>, Receiver<Event>),
        options: Options,
        complaints: Vec<String>,
    ) -> Ending {
        let mut link = Link { commands: Some(commands), unwritten: String::new() };
        let mut frontend = protocol.frontend(options, &mut link);
        complaints.into_iter().for_each(|complaint| frontend.report(Event::Error(complaint), &mut link));
        self.queued.iter().for_each(|line| frontend.foresee(line));
        let (no_lines, mut has_input) = (never(), true);
        while self.write(&mut link).is_ok() {
            if frontend.is_waiting() {
                frontend.while_waiting(&mut link);
            } else if let Some(line) = self.queued.pop_front() {
                frontend.hear(&line, &mut link);
                continue;
            } else if !has_input {
                link.commands = None;
            }
            select_biased! {
                recv(if has_input { &self.lines } else { &no_lines }) -> line => match line {
                    Ok(line) => {
                        frontend.foresee(&line);
                        self.queued.push_back(line);
                    }
                    Err(_) => has_input = false,
                },
                recv(events) -> event => match event {
                    Ok(event) => frontend.report(event, &mut link),
                    Err(_) => return Ending::EngineFinished,
                },
                default(LISTENER_CHECK_INTERVAL) => if (self.is_closed)() {
                    break;
                },
            }
        }
        Ending::OutputClosed
    }

    fn write(&mut self, link: &mut Link) -> io::Result<()> {
        self.output.write_all(link.unwritten.as_bytes())?;
        link.unwritten.clear();
        self.output.flush()
    }
}
