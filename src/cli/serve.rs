//! No subcommand: the engine on standard input and output.

use std::io::{self, BufReader};

use anyhow::{Result, anyhow};

use super::common::Common;
use super::config::{self, Assignment};
use crate::engine::options::Options;
use crate::engine::{Command, Engine, Playable};
use crate::protocol::{self, Ending};

pub fn run<G: Playable>(common: &Common) -> Result<()> {
    let Engine { commands, events, thread } = Engine::spawn::<G>()?;
    // A GUI shows an engine that exits as a crash, so a bad entry in the file is only reported.
    let mut declared = Options::default();
    for assignment in config::beside_executable().into_iter().chain(common.assignments().map(Ok)) {
        commands.send(match assignment {
            Ok(Assignment { name, value }) => {
                declared.set(&name, &value)?;
                Command::SetOption { name, value }
            }
            Err(error) => protocol::complaint(format!("{error:#}")),
        })?;
    }
    protocol::spawn_reader(BufReader::new(io::stdin()), declared, commands)?;
    match protocol::write_events(&events, io::stdout().lock(), stdout_is_closed) {
        Ending::EngineFinished => thread.join().map_err(|_| anyhow!("the search thread failed"))?,
        Ending::OutputClosed => Ok(()),
    }
}

#[cfg(unix)]
fn stdout_is_closed() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
    poll(&mut watched, Some(&Timespec::default())).is_ok()
        && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

/// Here a closed output shows only when the next line is written.
#[cfg(not(unix))]
fn stdout_is_closed() -> bool {
    false
}
