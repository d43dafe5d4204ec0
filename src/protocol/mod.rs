//! Text to commands and events to text, on any pair of streams.

mod backlog;
mod conversation;
mod gomocup;
mod gtp;
mod lines;
mod nboard;
mod outbox;
mod uci;

use anyhow::{Result, ensure};

pub use self::conversation::{Conversation, Ending};
use self::conversation::{Frontend, Link};
use self::lines::Line;
use crate::engine::options::Options;
use crate::games::GameName;

/// A message that quotes a long line is cut to this many characters.
const MOST_MESSAGE_CHARS: usize = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Uci,
    Gtp,
    Nboard,
    Gomocup,
}

impl Protocol {
    pub fn name(self) -> &'static str {
        match self {
            Self::Uci => "uci",
            Self::Gtp => "gtp",
            Self::Nboard => "nboard",
            Self::Gomocup => "gomocup",
        }
    }

    /// The first is the one that it plays unless told otherwise.
    pub fn games(self) -> &'static [GameName] {
        match self {
            Self::Uci => &[GameName::Chess, GameName::Othello, GameName::Gomoku],
            Self::Gtp => &[GameName::Othello, GameName::Gomoku],
            Self::Nboard => &[GameName::Othello],
            Self::Gomocup => &[GameName::Gomoku],
        }
    }

    pub fn ensure_plays(self, game: GameName) -> Result<()> {
        ensure!(
            self.games().contains(&game) || self == Self::Uci,
            "{} does not play {}",
            self.name(),
            game.name()
        );
        Ok(())
    }

    /// Whether the client says how much memory may be used, so that none must be taken before it has.
    pub fn limits_memory(self) -> bool {
        self == Self::Gomocup
    }

    /// The protocol that a line belongs to.
    fn of(line: &Line) -> Option<Self> {
        if nboard::is_greeting(&line.text) {
            Some(Self::Nboard)
        } else if gomocup::is_command(&line.text) {
            Some(Self::Gomocup)
        } else if gtp::is_command(&line.text) && !line.text.eq_ignore_ascii_case("quit") {
            Some(Self::Gtp)
        } else {
            uci::is_command(&line.text).then_some(Self::Uci)
        }
    }

    /// `options` are those that the engine starts with.
    fn frontend(self, options: Options, link: &mut Link) -> Box<dyn Frontend> {
        match self {
            Self::Uci => Box::new(uci::Uci { options }),
            Self::Gtp => Box::new(gtp::Gtp::new(options.variant, link)),
            Self::Gomocup => Box::new(gomocup::Gomocup::new(&options)),
            Self::Nboard => Box::new(nboard::Nboard::default()),
        }
    }
}

/// Keeps a user's text from being taken for a further line of protocol.
fn one_line(text: &str) -> String {
    let is_break = |letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}');
    let mut letters = text.chars().map(|letter| if is_break(letter) { ' ' } else { letter });
    let kept: String = letters.by_ref().take(MOST_MESSAGE_CHARS).collect();
    if letters.next().is_some() { kept + "..." } else { kept }
}

/// The first word and what follows it.
fn split_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
