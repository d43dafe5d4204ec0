//! No subcommand: the engine on standard input and output.

use std::io::{self, BufReader};

use anyhow::{Result, anyhow};

use super::common::{Common, Usage};
use super::config::{self, Assignment};
use crate::engine::options::{Effect, Options};
use crate::engine::{Command, Engine, Roster, Variant};
use crate::games::{GAMES, REGISTRY};
use crate::io::stdout;
use crate::protocol::json::{self, JsonGame};
use crate::protocol::{Conversation, Ending, Features, Language, Protocol, Registry, UCI};

/// Unless the `language` is given it is detected, and an unknown first command is put down to the `assumed` one.
pub fn run(
    language: Option<Language>,
    assumed: Option<&'static Protocol>,
    (roster, json_games): (Roster, &'static [JsonGame]),
    common: &Common,
) -> Result<()> {
    let (mut options, mut settings, mut complaints) = (Options::new(GAMES), Vec::new(), Vec::new());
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
    // A user's own game has none of the built-in games' protocols.
    let candidates = if assumed == Some(&UCI) { Registry(&[]) } else { REGISTRY };
    let Language::Text(protocol) = language.unwrap_or_else(|| conversation.detect(candidates, assumed))
    else {
        return json::serve(conversation, GAMES, json_games, common.options()?);
    };
    // An option in the file may be meant for another protocol, but a flag is meant for this one.
    let game = options.variant.game;
    let game =
        REGISTRY.ensure_plays(protocol, game).err().and(REGISTRY.games_of(protocol).next()).unwrap_or(game);
    options.variant = common.variant(Variant { game, ..options.variant })?;
    REGISTRY.ensure_plays(protocol, options.variant.game).map_err(|error| Usage(error.to_string()))?;
    if protocol.features.contains(Features::LIMITS_MEMORY) {
        settings
            .retain(|(name, _)| !name.eq_ignore_ascii_case("Hash") && !name.eq_ignore_ascii_case("Threads"));
    }
    settings.extend(common.seed.map(|seed| ("Seed".into(), (seed % (1 << 31)).to_string())));

    let Engine { commands, events, thread } =
        Engine::spawn(GAMES, options.variant, protocol.features.contains(Features::LIMITS_MEMORY), roster)?;
    settings.into_iter().try_for_each(|(name, value)| commands.send(Command::SetOption { name, value }))?;
    match conversation.hold(protocol, REGISTRY, (commands, events), options, complaints) {
        Ending::EngineFinished => thread.join().map_err(|_| anyhow!("the search thread failed"))?,
        Ending::OutputClosed => Ok(()),
    }
}
