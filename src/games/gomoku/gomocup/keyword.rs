//! The words of the protocol.

use clap::ValueEnum;

/// Each is spelt as its name is, in any case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
#[value(rename_all = "verbatim")]
pub enum Keyword {
    About,
    Begin,
    Board,
    End,
    Info,
    Play,
    RectStart,
    Restart,
    Start,
    Swap2Board,
    TakeBack,
    Turn,
    YxBoard,
    YxHashClear,
    YxNBest,
    YxShowForbid,
    YxShowInfo,
    YxStop,
}

impl Keyword {
    pub fn of(word: &str) -> Option<Self> {
        Self::from_str(word, true).ok()
    }

    pub fn is_yixin(self) -> bool {
        use Keyword::*;
        matches!(self, YxBoard | YxHashClear | YxNBest | YxShowForbid | YxShowInfo | YxStop)
    }

    /// Whether the command's own line is answered, with something that may be an error.
    pub fn expects_reply(self) -> bool {
        use Keyword::*;
        matches!(self, Begin | Play | RectStart | Restart | Start | TakeBack | Turn | YxNBest | YxShowForbid)
    }
}
