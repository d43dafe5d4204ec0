//! The Universal Chess Interface.
//!
//! vampirc-uci reads the simple commands and writes the replies. It is not given `position`, `go` or
//! `setoption`: it drops limits that come together, panics on `movestogo 300`, cuts move lists short
//! without a word, refuses Chess960 castling rights, and ends an option's name at the word "Value".

mod go;
mod input;
mod output;

pub use self::input::{is_command, ready_ok, urgency};
use super::conversation::{Frontend, Link};
use super::lines::Line;
use crate::engine::options::Options;
use crate::engine::{Command, Event};

pub struct Uci {
    /// As they are declared to the client.
    pub options: Options,
}

impl Frontend for Uci {
    fn hear(&mut self, line: &Line, link: &mut Link) {
        input::interpret(line, &self.options).into_iter().for_each(|command| link.send(command));
    }

    fn report(&mut self, event: Event, link: &mut Link) {
        link.say(&output::render(event));
    }
}

/// The command that shows `message` to the client as an error.
fn complaint(message: String) -> Command {
    Command::Relay(output::render(Event::Error(message)))
}
