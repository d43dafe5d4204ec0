//! A running engine, seen from the other end of its pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

/// Only a hang takes this long, however loaded the machine.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub fn sigmacut() -> Command {
    Command::new(env!("CARGO_BIN_EXE_sigmacut"))
}

/// A process that ends with its handle.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.0.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// Presses Ctrl-C, and returns the output of a program that then fails in good order.
    #[cfg(unix)]
    pub fn interrupt(&mut self) -> String {
        use rustix::process::{Pid, Signal, kill_process};
        kill_process(Pid::from_child(&self.0), Signal::INT).unwrap();
        assert_eq!(self.exit_code(), Some(1));
        std::io::read_to_string(self.0.stdout.take().unwrap()).unwrap()
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        wait_until(|| self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_done() {
        assert!(started.elapsed() < PATIENCE, "waited in vain");
        thread::sleep(Duration::from_millis(2));
    }
}

pub struct Client {
    pub process: Running,
    lines: Receiver<String>,
}

impl Client {
    pub fn start(command: &mut Command) -> Self {
        let mut process = Running::start(command);
        let output = BufReader::new(process.0.stdout.take().unwrap());
        let (sender, lines) = crossbeam_channel::unbounded();
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { process, lines }
    }

    pub fn send(&mut self, text: &str) {
        self.process.write(format!("{text}\n").as_bytes());
    }

    pub fn line_before(&self, deadline: Instant) -> Result<String, RecvTimeoutError> {
        self.lines.recv_deadline(deadline)
    }

    /// The lines up to and including the first that starts with `prefix`.
    pub fn lines_until(&self, prefix: &str) -> Vec<String> {
        let (deadline, mut lines) = (Instant::now() + PATIENCE, Vec::<String>::new());
        while lines.last().is_none_or(|line| !line.starts_with(prefix)) {
            lines
                .push(self.line_before(deadline).unwrap_or_else(|_| panic!("no {prefix:?} after {lines:?}")));
        }
        lines
    }
}
