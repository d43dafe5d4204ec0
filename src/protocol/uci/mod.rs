//! UCI, for any game.
//!
//! vampirc-uci reads the simple commands and writes the replies. It is not given `position`, `go` or
//! `setoption`: it drops limits that come together, panics on `movestogo 300`, cuts move lists short
//! without a word, refuses castling rights that name a file, and ends an option's name at the word "Value".

mod client;
mod go;
mod input;
mod output;

pub use self::input::ready_ok;
use super::{Features, Frontend, Line, Link, Protocol};
use crate::engine::options::Options;
use crate::engine::{Command, Event};

pub static UCI: Protocol = Protocol {
    name: "uci",
    recognises: input::is_command,
    urgency: input::urgency,
    frontend: |options, _, _| Box::new(Uci { options }),
    connect: |process, terms| Ok(Box::new(client::Uci::connect(process, terms)?)),
    untold_limit: |_| None,
    features: Features::PONDERS.union(Features::SETS_OPTIONS).union(Features::LIMITS_DEPTH),
};

struct Uci {
    /// As they are declared to the client.
    options: Options,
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
