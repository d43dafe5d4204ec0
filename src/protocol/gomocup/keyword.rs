//! The words of the protocol.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
        Some(match word.to_ascii_uppercase().as_str() {
            "ABOUT" => Self::About,
            "BEGIN" => Self::Begin,
            "BOARD" => Self::Board,
            "END" => Self::End,
            "INFO" => Self::Info,
            "PLAY" => Self::Play,
            "RECTSTART" => Self::RectStart,
            "RESTART" => Self::Restart,
            "START" => Self::Start,
            "SWAP2BOARD" => Self::Swap2Board,
            "TAKEBACK" => Self::TakeBack,
            "TURN" => Self::Turn,
            "YXBOARD" => Self::YxBoard,
            "YXHASHCLEAR" => Self::YxHashClear,
            "YXNBEST" => Self::YxNBest,
            "YXSHOWFORBID" => Self::YxShowForbid,
            "YXSHOWINFO" => Self::YxShowInfo,
            "YXSTOP" => Self::YxStop,
            _ => return None,
        })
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
