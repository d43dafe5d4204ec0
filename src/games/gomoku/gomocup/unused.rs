//! Yixin-Board's commands for what this engine lacks, such as a database. Their further lines must be read, or they
//! would be taken for commands.

const WITH_FILE_NAME: [&str; 8] = [
    "yxhashdump",
    "yxhashload",
    "yxsetdatabase",
    "yxlibtodb",
    "yxtxttodb",
    "yxdbto",
    "yxdbmerge",
    "yxdbsplit",
];
const WITH_POINTS: [&str; 7] = [
    "yxquerydatabase",
    "yxdeletedatabase",
    "yxedit",
    "yxsetbestmovedatabase",
    "yxclearbestmovedatabase",
    "yxblockpath",
    "yxsoosorvstep",
];
const WITHOUT_LINES: [&str; 5] =
    ["yxsoosorvstep1", "yxblockpathreset", "yxsavedatabase", "yxdbcheck", "yxdbfix"];

/// What is left to read of such a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unused {
    Nothing,
    FileName,
    UntilDone,
}

impl Unused {
    pub fn of(line: &str) -> Option<Self> {
        let line = line.to_ascii_lowercase();
        let is_among = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
        if is_among(&WITHOUT_LINES) {
            Some(Self::Nothing)
        } else if is_among(&WITH_FILE_NAME) {
            Some(Self::FileName)
        } else {
            is_among(&WITH_POINTS).then(|| Self::UntilDone.after(&line))
        }
    }

    /// A text's closing quote is followed by `done` on the same line.
    pub fn after(self, line: &str) -> Self {
        let last = line.rsplit('"').next().unwrap_or_default().trim();
        if self == Self::UntilDone && !last.eq_ignore_ascii_case("done") { self } else { Self::Nothing }
    }
}

/// What to tell a person who has asked for it. The board's own queries get no answer.
pub fn excuse(word: &str) -> Option<String> {
    let word = word.to_ascii_lowercase();
    let level = if word.starts_with("yxsoosorv") { "ERROR" } else { "MESSAGE" };
    (!word.starts_with("yxquerydatabase"))
        .then(|| format!("{level} Sigmacut has no {}", crate::protocol::one_line(&word)))
}
