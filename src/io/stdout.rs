//! Standard output, whose reader may leave at any time, as `head` does.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::{process, thread};

static IS_ONLY_PRODUCT: AtomicBool = AtomicBool::new(false);

/// Unless [`exit_when_closed`] was called, the work has a file to finish, and goes on without a reader.
pub fn print_line(text: impl Display) -> io::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
        Err(_) if IS_ONLY_PRODUCT.load(Relaxed) => process::exit(0),
        _ => Ok(()),
    }
}

/// For work that makes nothing but its output: ends the process as soon as nobody reads it.
pub fn exit_when_closed() -> io::Result<()> {
    IS_ONLY_PRODUCT.store(true, Relaxed);
    thread::Builder::new().spawn(|| has_no_reader(true).then(|| process::exit(0))).map(drop)
}

pub fn is_closed() -> bool {
    has_no_reader(false)
}

#[cfg(unix)]
fn has_no_reader(waits: bool) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let (stdout, timeout) = (io::stdout(), (!waits).then(Timespec::default));
    let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
    rustix::io::retry_on_intr(|| poll(&mut watched, timeout.as_ref())).is_ok()
        && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

/// Here a closed output shows only when the next line is written.
#[cfg(not(unix))]
fn has_no_reader(_waits: bool) -> bool {
    false
}
