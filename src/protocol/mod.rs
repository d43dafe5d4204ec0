//! Text to commands and events to text, on any pair of streams.

mod lines;
mod uci;

use std::io::{self, BufRead, Write};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use crate::engine::options::Options;
use crate::engine::{Command, Event};

/// How often a silent engine checks that somebody is still listening.
const LISTENER_CHECK_INTERVAL: Duration = Duration::from_millis(200);

/// Why a conversation ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The engine has sent its last event.
    EngineFinished,
    /// Nobody reads the output any more; the engine may still be searching.
    OutputClosed,
}

/// Reads commands on a thread of its own, which no search can block. `options` are those declared to the client.
pub fn spawn_reader(
    input: impl BufRead + Send + 'static,
    options: Options,
    commands: Sender<Command>,
) -> io::Result<()> {
    let read = move || {
        for line in lines::Lines::new(input) {
            log::debug!("<< {}", line.text);
            for command in uci::interpret(&line, &options) {
                if commands.send(command).is_err() {
                    return;
                }
            }
        }
    };
    thread::Builder::new().name("reader".into()).spawn(read).map(drop)
}

/// Writes events as they happen, until there are no more or `is_closed` says that the client has gone.
pub fn write_events(
    events: &Receiver<Event>,
    mut output: impl Write,
    is_closed: impl Fn() -> bool,
) -> Ending {
    loop {
        match events.recv_timeout(LISTENER_CHECK_INTERVAL) {
            Ok(event) => {
                let text = uci::render(event);
                log::debug!(">> {text}");
                if output.write_all((text + "\n").as_bytes()).and_then(|()| output.flush()).is_err() {
                    return Ending::OutputClosed;
                }
            }
            Err(RecvTimeoutError::Timeout) if is_closed() => return Ending::OutputClosed,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ending::EngineFinished,
        }
    }
}

/// The command that shows `message` to the client as an error.
pub fn complaint(message: String) -> Command {
    Command::Relay(uci::render(Event::Error(message)))
}
