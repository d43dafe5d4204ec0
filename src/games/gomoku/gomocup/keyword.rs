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
    YxBalanceOne,
    YxBalanceTwo,
    YxBlock,
    YxBlockReset,
    YxBlockUndo,
    YxBoard,
    YxHashClear,
    YxNBest,
    YxSearchDefend,
    YxShowForbid,
    YxShowInfo,
    #[value(alias = "Stop")]
    YxStop,
    YxSwap2Step1,
    YxSwap2Step2,
    YxSwap2Step3,
}

impl Keyword {
    pub fn of(word: &str) -> Option<Self> {
        Self::from_str(word, true).ok()
    }

    /// Whether the command's own line is answered, with something that may be an error.
    pub fn expects_reply(self) -> bool {
        use Keyword::*;
        matches!(self, Begin | Play | RectStart | Restart | Start | TakeBack | Turn | YxNBest | YxShowForbid)
            || matches!(
                self,
                YxBalanceOne | YxBalanceTwo | YxSearchDefend | YxSwap2Step1 | YxSwap2Step2 | YxSwap2Step3
            )
    }
}

pub fn is_yixin(word: &str) -> bool {
    word.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("YX"))
}
