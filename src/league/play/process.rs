//! A player's running program, which may do anything at all but cannot block the referee.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::entry::Offence;
use super::reaper::Reaper;

const MOST_LINE_BYTES: usize = 1 << 20;
/// The output between two commands, each line counting for a little more than its length.
const MOST_OUTPUT_BYTES: usize = 16 << 20;
const LINE_COST: usize = 32;
const QUEUED_LINES: usize = 256;
/// How long a program may take to leave once it is asked to.
const FAREWELL_TIME: Duration = Duration::from_millis(500);
const MOST_QUOTED_CHARS: usize = 200;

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
}

/// A program's words, fit to stand in a message.
pub fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(MOST_QUOTED_CHARS).collect::<String>())
}

pub struct Process<'a> {
    child: Child,
    reaper: &'a Reaper,
    lines: Receiver<(Vec<u8>, Instant)>,
    last_words: Receiver<String>,
    /// When the last command was sent.
    asked: Instant,
    /// When the last line arrived.
    heard: Instant,
    output_bytes: usize,
}

impl<'a> Process<'a> {
    pub fn start(command: &mut Command, reaper: &'a Reaper) -> io::Result<Self> {
        let mut child =
            reaper.spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        let (output, errors) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        let (line_sender, lines) = crossbeam_channel::bounded(QUEUED_LINES);
        let (words_sender, last_words) = crossbeam_channel::bounded(1);
        let now = Instant::now();
        let process = Self { child, reaper, lines, last_words, asked: now, heard: now, output_bytes: 0 };
        #[cfg(unix)]
        rustix::io::ioctl_fionbio(process.child.stdin.as_ref().expect("it is piped"), true)?;
        thread::Builder::new().spawn(move || {
            bounded_lines(output).try_for_each(|line| line_sender.send((line, Instant::now())))
        })?;
        thread::Builder::new().spawn(move || keep_last_words(errors, &words_sender))?;
        Ok(process)
    }

    /// Sends one or more lines, and starts the time of their answer.
    pub fn send(&mut self, text: &str) -> Result<(), Fault> {
        log::debug!("{} >> {text}", self.child.id());
        let input = self.child.stdin.as_mut().expect("it stays open until the end");
        (self.asked, self.output_bytes) = (Instant::now(), 0);
        input.write_all(format!("{text}\n").as_bytes()).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => Fault::new(Offence::Hang, "it does not read its input"),
            _ => self.crash(),
        })
    }

    /// The next line, if it comes `within` this long of the last command.
    pub fn line(&mut self, within: Duration) -> Result<String, Fault> {
        let silence = || Fault::new(Offence::Hang, format!("no answer within {within:.3?}"));
        let (bytes, heard) = match self.lines.recv_deadline(self.asked + within) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => return Err(silence()),
            Err(RecvTimeoutError::Disconnected) => return Err(self.crash()),
        };
        self.heard = heard;
        self.output_bytes += bytes.len() + LINE_COST;
        if bytes.len() > MOST_LINE_BYTES || self.output_bytes > MOST_OUTPUT_BYTES {
            return Err(Fault::new(Offence::Flood, "it floods its output"));
        } else if self.answer_time() > within {
            return Err(silence());
        }
        let line = String::from_utf8_lossy(&bytes).trim().to_owned();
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

/// A line that is too long comes in parts, the first of them one byte over the limit.
fn bounded_lines(stream: impl Read) -> impl Iterator<Item = Vec<u8>> {
    let mut stream = BufReader::new(stream);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let read = stream.by_ref().take(MOST_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line);
        read.is_ok_and(|bytes| bytes > 0).then_some(line)
    })
}

fn keep_last_words(errors: impl Read, sender: &Sender<String>) {
    if let Some(line) = bounded_lines(errors).filter(|line| !line.trim_ascii().is_empty()).last() {
        let _ = sender.send(quoted(String::from_utf8_lossy(&line).trim()));
    }
}
