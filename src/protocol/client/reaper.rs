//! A small process that ends the players if the runner is killed before it can.
//!
//! It reads `+ID` and `-ID` lines. Its input ends when the runner does, however that happens.

use std::collections::HashSet;
use std::io::{self, BufRead, Write};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use parking_lot::Mutex;

/// The hidden subcommand that runs [`serve`].
pub const SUBCOMMAND: &str = "reap-players";

pub struct Reaper(Mutex<Child>);

impl Reaper {
    pub fn start() -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(SUBCOMMAND).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        give_own_group(&mut command);
        Ok(Self(Mutex::new(command.spawn().context("cannot start the process that ends the players")?)))
    }

    /// Starts a program at the head of a process group, out of the reach of Ctrl-C.
    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        give_own_group(command);
        die_with_this_thread(command);
        let child = command.spawn()?;
        self.tell('+', &child);
        Ok(child)
    }

    /// Ends a program and whatever it has started.
    pub fn end(&self, child: &mut Child) {
        kill_group(child.id());
        // Before the wait frees the id for another process.
        self.tell('-', child);
        let _ = child.kill();
        let _ = child.wait();
    }

    /// Ends every program that is running, however long it meant to think.
    pub fn end_all(&self) {
        drop(self.0.lock().stdin.take());
    }

    fn tell(&self, sign: char, child: &Child) {
        // Games can go on without a reaper.
        if let Some(input) = &mut self.0.lock().stdin {
            let _ = input.write_all(format!("{sign}{}\n", child.id()).as_bytes());
        }
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        let _ = self.0.get_mut().wait();
    }
}

pub fn serve(input: impl BufRead) {
    let mut groups = HashSet::new();
    for id in input.lines().map_while(|line| line.ok()?.parse::<i64>().ok()) {
        match u32::try_from(id) {
            Ok(started) => groups.insert(started),
            Err(_) => groups.remove(&(id.unsigned_abs() as u32)),
        };
    }
    groups.into_iter().for_each(kill_group);
}

#[cfg(unix)]
fn give_own_group(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

#[cfg(windows)]
fn give_own_group(command: &mut Command) {
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
}

#[cfg(unix)]
fn kill_group(id: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    // To the system, group 1 means every process.
    if let Some(group) = i32::try_from(id).ok().filter(|&id| id > 1).and_then(Pid::from_raw) {
        let _ = kill_process_group(group, Signal::KILL);
    }
}

#[cfg(windows)]
fn kill_group(id: u32) {
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &id.to_string()]).output();
}

/// Covers the moment before the reaper is told, and a kill that takes the reaper too.
#[cfg(target_os = "linux")]
fn die_with_this_thread(command: &mut Command) {
    use rustix::process::{Signal, set_parent_process_death_signal};
    let arm = || Ok(set_parent_process_death_signal(Some(Signal::KILL))?);
    // SAFETY: between fork and exec the closure makes one system call, and neither allocates nor locks.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, arm) };
}

#[cfg(not(target_os = "linux"))]
fn die_with_this_thread(_command: &mut Command) {}
