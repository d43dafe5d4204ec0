//! The long-lived search thread: commands in and events out, over channels. It knows no protocol.

mod assets;
pub mod bench;
mod inbox;
mod messages;
pub mod options;
mod playable;
mod session;
mod thinking;

use std::io;
use std::thread::{self, JoinHandle};

pub use assets::Assets;
use crossbeam_channel::{Receiver, Sender, unbounded};
pub use messages::{Command, Event, Go, Info, Setup, Shown, ShownLine};
pub use playable::Playable;

use self::inbox::Inbox;
use self::session::Session;
use crate::search::STACK_BYTES;

/// The two ends of a running search thread.
///
/// Dropping `commands` ends the input: the thread answers what is queued, stops searches that have no end
/// of their own, and then closes `events`.
pub struct Engine {
    pub commands: Sender<Command>,
    pub events: Receiver<Event>,
    pub thread: JoinHandle<anyhow::Result<()>>,
}

impl Engine {
    pub fn spawn<G: Playable>() -> io::Result<Self> {
        let (commands, command_receiver) = unbounded();
        let (event_sender, events) = unbounded();
        let thread = thread::Builder::new()
            .name("search".into())
            .stack_size(STACK_BYTES)
            .spawn(|| Session::<G>::new(Inbox::new(command_receiver, event_sender)).map(Session::run))?;
        Ok(Self { commands, events, thread })
    }
}
