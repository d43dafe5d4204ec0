//! A player's running program, which may do anything at all but cannot block the referee.

use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use serde::{Deserialize, Serialize};

use super::reaper::Reaper;
use crate::engine::queue::{HeapSize, Load, Queued, queue};
use crate::io::{LineEnd, Lines};

const MAX_LINE_BYTES: usize = 1 << 20;
/// The output between two commands, each line counting for a little more than its length.
const MAX_OUTPUT_BYTES: usize = 16 << 20;
const LINE_COST: usize = 32;
/// Nobody reads a program while it ponders, and it must not have to wait for that.
const MAX_UNREAD: Load = Load { items: 1 << 15, bytes: 4 << 20 };
/// How long a program may take to leave once it is asked to.
const FAREWELL_TIME: Duration = Duration::from_millis(500);
const MAX_QUOTED_CHARS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Offence {
    Crash,
    Hang,
    Flood,
    IllegalMove,
    Time,
    /// It refused a legal command, or answered with nonsense.
    Protocol,
}

impl Offence {
    pub fn description(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Flood => "flood of output",
            Self::IllegalMove => "illegal move",
            Self::Time => "time",
            Self::Protocol => "protocol error",
        }
    }
}

/// What a player did wrong.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{detail}")]
pub struct Fault {
    pub offence: Offence,
    pub detail: String,
}

impl Fault {
    pub fn new(offence: Offence, detail: impl Into<String>) -> Self {
        Self { offence, detail: detail.into() }
    }

    /// For a line in which a program reports an error.
    pub fn said(line: &str) -> Self {
        Self::new(Offence::Protocol, format!("it said {}", quoted(line)))
    }
}

/// A program's words, fit to stand in a message.
pub fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(MAX_QUOTED_CHARS).collect::<String>())
}

struct Heard {
    text: String,
    is_too_long: bool,
    moment: Instant,
}

impl HeapSize for Heard {
    fn heap_bytes(&self) -> usize {
        self.text.heap_bytes()
    }
}

pub struct Process<'a> {
    child: Child,
    reaper: &'a Reaper,
    lines: Receiver<Queued<Heard>>,
    pub line_ending: &'static str,
    /// How long any answer but a move may take.
    pub patience: Duration,
    last_words: Receiver<String>,
    /// When the last command was sent.
    asked: Instant,
    /// When the last line arrived.
    heard: Instant,
    output_bytes: usize,
}

impl<'a> Process<'a> {
    pub fn start(command: &mut Command, reaper: &'a Reaper, patience: Duration) -> io::Result<Self> {
        let mut child =
            reaper.spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        let (output, errors) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        let (line_sender, lines) = queue(MAX_UNREAD);
        let (words_sender, last_words) = crossbeam_channel::bounded(1);
        let now = Instant::now();
        let process = Self {
            child,
            reaper,
            lines,
            line_ending: "\n",
            patience,
            last_words,
            asked: now,
            heard: now,
            output_bytes: 0,
        };
        #[cfg(unix)]
        rustix::io::ioctl_fionbio(process.child.stdin.as_ref().expect("it is piped"), true)?;
        thread::Builder::new()
            .spawn(move || bounded_lines(output).try_for_each(|line| line_sender.send_when_free(line)))?;
        thread::Builder::new().spawn(move || keep_last_words(errors, &words_sender))?;
        Ok(process)
    }

    /// Sends one or more lines, and starts the time of their answer.
    pub fn send(&mut self, text: &str) -> Result<(), Fault> {
        log::debug!("{} >> {text}", self.child.id());
        let input = self.child.stdin.as_mut().expect("it stays open until the end");
        (self.asked, self.output_bytes) = (Instant::now(), 0);
        let lines = format!("{text}\n").replace('\n', self.line_ending);
        input.write_all(lines.as_bytes()).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => Fault::new(Offence::Hang, "it does not read its input"),
            _ => self.crash(),
        })
    }

    /// The next line, if it comes `within` this long of the last command.
    pub fn line(&mut self, within: Duration) -> Result<String, Fault> {
        let silence = || Fault::new(Offence::Hang, format!("no answer within {within:.3?}"));
        let Heard { text, is_too_long, moment } = match self.lines.recv_deadline(self.asked + within) {
            Ok(line) => line.item,
            Err(RecvTimeoutError::Timeout) => return Err(silence()),
            Err(RecvTimeoutError::Disconnected) => return Err(self.crash()),
        };
        self.heard = moment;
        self.output_bytes += text.len() + LINE_COST;
        if is_too_long || self.output_bytes > MAX_OUTPUT_BYTES {
            return Err(Fault::new(Offence::Flood, "it floods its output"));
        } else if self.answer_time() > within {
            return Err(silence());
        }
        let line = text.trim().to_owned();
        log::debug!("{} << {line}", self.child.id());
        Ok(line)
    }

    /// From the last command to the last line.
    pub fn answer_time(&self) -> Duration {
        self.heard.saturating_duration_since(self.asked)
    }

    /// Gives the program the chance to leave by itself, as it may have files to save.
    pub fn dismiss(&mut self, farewell: &str) {
        if self.send(farewell).is_ok() {
            while self.line(FAREWELL_TIME).is_ok() {}
        }
    }

    fn crash(&self) -> Fault {
        const DYING_TIME: Duration = Duration::from_millis(100);
        let words = self.last_words.recv_timeout(DYING_TIME).map(|words| format!(", saying {words}"));
        Fault::new(Offence::Crash, format!("the program ended{}", words.unwrap_or_default()))
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        self.reaper.end(&mut self.child);
    }
}

fn bounded_lines(stream: impl Read) -> impl Iterator<Item = Heard> {
    let mut lines = Lines::new(BufReader::new(stream), MAX_LINE_BYTES);
    std::iter::from_fn(move || {
        let line = lines.next_line().ok()??;
        let text = String::from_utf8_lossy(line.bytes).into_owned();
        Some(Heard { text, is_too_long: line.end == LineEnd::Limit, moment: Instant::now() })
    })
}

fn keep_last_words(errors: impl Read, sender: &Sender<String>) {
    if let Some(line) = bounded_lines(errors).filter(|line| !line.text.trim().is_empty()).last() {
        let _ = sender.send(quoted(line.text.trim()));
    }
}
