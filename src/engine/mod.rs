//! The long-lived search thread: commands in and events out, over channels. It knows no protocol.

mod assets;
pub mod bench;
mod handicap;
mod inbox;
mod messages;
pub mod options;
mod playable;
pub mod queue;
mod session;
mod thinking;
#[cfg(feature = "tune")]
mod tunables;

use std::io;
use std::thread::{self, JoinHandle};

pub use assets::Assets;
use crossbeam_channel::{Receiver, bounded};
pub use handicap::ELO_RANGE;
pub use messages::{Command, Event, Go, Info, Outlook, Setup, Shown, ShownLine};
pub use playable::Playable;

use self::inbox::Inbox;
use self::options::Options;
use self::queue::{Load, QueueSender, queue};
use self::session::Session;
use crate::games::chess::Chess;
use crate::games::gomoku::Gomoku;
use crate::games::othello::Othello;
use crate::games::{GameName, Variant};
use crate::search::STACK_BYTES;

/// The commands that may wait for the search thread before its queue is full.
pub const MAX_COMMANDS: Load = Load { items: 1 << 14, bytes: 4 << 20 };
/// The search thread waits if so many of its events have not been taken.
const MAX_EVENTS: usize = 128;

/// The two ends of a running search thread.
///
/// Dropping `commands` ends the input: the thread answers what is queued, stops searches that have no end
/// of their own, and then closes `events`.
pub struct Engine {
    pub commands: QueueSender<Command>,
    pub events: Receiver<Event>,
    pub thread: JoinHandle<anyhow::Result<()>>,
}

impl Engine {
    /// With a Hash of a megabyte, if it `defers_memory`. Any other option is for a command to set.
    pub fn spawn(variant: Variant, defers_memory: bool, roster: Roster) -> io::Result<Self> {
        let mut options = Options::default();
        options.variant = variant;
        options.hash_megabytes = if defers_memory { 1 } else { options.hash_megabytes };
        let (commands, command_receiver) = queue(MAX_COMMANDS);
        let (event_sender, events) = bounded(MAX_EVENTS);
        let thread = thread::Builder::new()
            .name("search".into())
            .stack_size(STACK_BYTES)
            .spawn(move || (roster.0)(Inbox::new(command_receiver, event_sender), options))?;
        Ok(Self { commands, events, thread })
    }
}

/// The games that a search thread can play. A program holds the code of those alone.
#[derive(Clone, Copy)]
pub struct Roster(fn(Inbox, Options) -> anyhow::Result<()>);

impl Roster {
    pub const BUILT_IN: Self = Self(serve);

    pub fn only<G: Playable>() -> Self {
        Self(|inbox, options| Session::<G>::new(inbox, options).map(Session::run).map(drop))
    }
}

/// Runs a session, and another whenever the game is changed.
fn serve(inbox: Inbox, options: Options) -> anyhow::Result<()> {
    let mut next = Some((inbox, options));
    while let Some((inbox, options)) = next {
        next = match options.variant.game {
            GameName::Chess => Session::<Chess>::new(inbox, options)?.run(),
            GameName::Othello => Session::<Othello>::new(inbox, options)?.run(),
            GameName::Gomoku => Session::<Gomoku>::new(inbox, options)?.run(),
            GameName::Custom(name) => anyhow::bail!("{name} is not built in"),
        };
    }
    Ok(())
}
