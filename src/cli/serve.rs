//! No subcommand: the engine on standard input and output.

use std::io::{self, BufReader};

use anyhow::{Result, anyhow};

use super::common::{Common, Usage};
use super::config::{self, Assignment};
use crate::engine::options::{Effect, Options};
use crate::engine::{Command, Engine, Roster};
use crate::games::Variant;
use crate::io::stdout;
use crate::protocol::{Conversation, Ending, Protocol};

/// Unless `protocol` is given it is detected, and an unknown first command is put down to the `assumed` one.
pub fn run(
    protocol: Option<Protocol>,
    assumed: Option<Protocol>,
    roster: Roster,
    common: &Common,
) -> Result<()> {
    let (mut options, mut settings, mut complaints) = (Options::default(), Vec::new(), Vec::new());
    for assignment in config::beside_executable().into_iter().chain(common.assignments().map(Ok)) {
        match assignment {
            Ok(Assignment { name, value }) => {
                if options.set(&name, &value)? != Effect::ChangeGame {
                    settings.push((name, value));
                }
            }
            // A GUI shows an engine that exits as a crash, so a bad entry in the file is only reported.
            Err(error) => complaints.push(format!("{error:#}")),
        }
    }
    let mut conversation = Conversation::start(BufReader::new(io::stdin()), io::stdout(), stdout::is_closed)?;
    let protocol = protocol.unwrap_or_else(|| conversation.detect(assumed));
    // An option in the file may be meant for another protocol, but a flag is meant for this one.
    let own_game = Some(options.variant.game).filter(|game| protocol.games().contains(game));
    options.variant =
        common.variant(Variant { game: own_game.unwrap_or(protocol.games()[0]), ..options.variant })?;
    protocol.ensure_plays(options.variant.game).map_err(|error| Usage(error.to_string()))?;
    if protocol.limits_memory() {
        settings
            .retain(|(name, _)| !name.eq_ignore_ascii_case("Hash") && !name.eq_ignore_ascii_case("Threads"));
    }
    settings.extend(common.given_seed().map(|seed| ("Seed".into(), (seed % (1 << 31)).to_string())));

    let Engine { commands, events, thread } =
        Engine::spawn(options.variant, protocol.limits_memory(), roster)?;
    settings.into_iter().try_for_each(|(name, value)| commands.send(Command::SetOption { name, value }))?;
    match conversation.hold(protocol, (commands, events), options, complaints) {
        Ending::EngineFinished => thread.join().map_err(|_| anyhow!("the search thread failed"))?,
        Ending::OutputClosed => Ok(()),
    }
}
