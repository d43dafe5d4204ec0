//! The long-lived search thread: commands in and events out, over channels. It knows no protocol.

mod assets;
pub mod bench;
pub mod book;
mod catalogue;
mod handicap;
mod inbox;
mod messages;
pub mod options;
mod playable;
pub mod queue;
mod searcher;
mod session;
mod thinking;
#[cfg(feature = "tune")]
mod tunables;
mod variant;
pub mod weights;

use std::io;
use std::thread::{self, JoinHandle};

use anyhow::Context;
pub use assets::Assets;
pub use catalogue::{Catalogue, GameEntry, RuleEntry, unknown};
use crossbeam_channel::{Receiver, bounded};
pub use handicap::{ELO_RANGE, FULL_SKILL, Level};
pub use messages::{Command, DisplayedLine, DisplayedScore, Event, Go, Info, Outlook, Setup};
pub use playable::Playable;
pub use searcher::Searcher;
pub use variant::{BoardSize, Variant, VariantChoice};

use self::inbox::Inbox;
use self::options::Options;
use self::queue::{Load, QueueSender, queue};
use self::session::Session;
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
    pub fn spawn(
        games: Catalogue,
        variant: Variant,
        defers_memory: bool,
        roster: Roster,
    ) -> io::Result<Self> {
        let mut options = Options::new(games);
        options.variant = variant;
        options.hash_megabytes = if defers_memory { 1 } else { options.hash_megabytes };
        let (commands, command_receiver) = queue(MAX_COMMANDS);
        let (event_sender, events) = bounded(MAX_EVENTS);
        let thread = thread::Builder::new()
            .name("search".into())
            .stack_size(STACK_BYTES)
            .spawn(move || serve(roster, Inbox::new(command_receiver, event_sender), options))?;
        Ok(Self { commands, events, thread })
    }
}

/// The games that a search thread can play. A program holds the searches and weights of those alone.
pub type Roster = &'static [SessionRunner];

/// What a session hands to the next when the game is changed.
type Handover = Option<(Inbox, Options)>;

pub struct SessionRunner {
    game: &'static GameEntry,
    run: fn(Inbox, Options) -> anyhow::Result<Handover>,
}

impl SessionRunner {
    pub const fn of<G: Playable>() -> Self {
        Self { game: G::ENTRY, run: |inbox, options| Session::<G>::new(inbox, options).map(Session::run) }
    }
}

/// Runs a session, and another whenever the game is changed.
fn serve(roster: Roster, inbox: Inbox, options: Options) -> anyhow::Result<()> {
    let mut next = Some((inbox, options));
    while let Some((inbox, options)) = next {
        let runner = roster.iter().find(|runner| runner.game == options.variant.game);
        next = (runner.context("this program was built without the game")?.run)(inbox, options)?;
    }
    Ok(())
}
