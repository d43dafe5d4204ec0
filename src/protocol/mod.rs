//! Text to commands and events to text, on any pair of streams.

mod backlog;
pub mod client;
mod conversation;
pub mod gtp;
pub mod json;
mod lines;
mod outbox;
mod registry;
mod uci;

use std::fmt;

pub use self::backlog::Urgent;
use self::client::{Connect, Control};
pub use self::conversation::{Conversation, Ending, Frontend, Language, Link};
pub use self::gtp::GTP;
pub use self::lines::Line;
pub use self::registry::{GameProtocols, Registry, Spoken};
pub use self::uci::UCI;
use crate::engine::options::Options;

/// A message that quotes a long line is cut to this many characters.
const MAX_MESSAGE_CHARS: usize = 600;

/// Both ends of a protocol: the engine's, and the referee's.
pub struct Protocol {
    pub name: &'static str,
    /// Whether a client's first line is of this protocol.
    pub recognises: fn(&str) -> bool,
    pub urgency: fn(&Line) -> Option<Urgent>,
    /// The options are those that the engine starts with.
    pub frontend: fn(Options, Registry, &mut Link) -> Box<dyn Frontend>,
    pub connect: Connect,
    /// Which of these limits a program would overrun because the protocol has no words for it.
    pub untold_limit: fn(Control) -> Option<&'static str>,
    pub features: Features,
}

bitflags::bitflags! {
    pub struct Features: u8 {
        /// A client pairs answers with commands by their order, so no earlier line may be answered.
        const COUNTS_ANSWERS = 1;
        /// The client says how much memory may be used, so none must be taken before it has.
        const LIMITS_MEMORY = 1 << 1;
        const PONDERS = 1 << 2;
        /// It can set this engine's options by their own names.
        const SETS_OPTIONS = 1 << 3;
        const LIMITS_DEPTH = 1 << 4;
    }
}

impl PartialEq for Protocol {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name)
    }
}

/// Keeps a user's text from being taken for a further line of protocol.
pub fn one_line(text: &str) -> String {
    let is_break = |letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}');
    let mut letters = text.chars().map(|letter| if is_break(letter) { ' ' } else { letter });
    let kept: String = letters.by_ref().take(MAX_MESSAGE_CHARS).collect();
    if letters.next().is_some() { kept + "..." } else { kept }
}

/// The first word and what follows it.
pub fn split_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

pub fn starts_with_word(text: &str, word: &str) -> bool {
    split_word(text).0.eq_ignore_ascii_case(word)
}
