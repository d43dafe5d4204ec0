//! Which protocols play which games.

use anyhow::{Result, ensure};

use super::gtp::GtpRules;
use super::{Protocol, UCI};
use crate::engine::{GameEntry, Playable, unknown};

/// The protocols that play a game, beside UCI, which plays them all.
pub trait Spoken: Playable {
    const PROTOCOLS: &'static [&'static Protocol] = &[];
    const GTP_RULES: Option<&'static GtpRules> = None;
}

pub struct GameProtocols {
    game: &'static GameEntry,
    protocols: &'static [&'static Protocol],
    gtp_rules: Option<&'static GtpRules>,
}

impl GameProtocols {
    pub const fn of<G: Spoken>() -> Self {
        Self { game: G::ENTRY, protocols: G::PROTOCOLS, gtp_rules: G::GTP_RULES }
    }
}

#[derive(Clone, Copy)]
pub struct Registry(pub &'static [GameProtocols]);

impl Registry {
    /// Each once, the general ones first.
    pub fn protocols(self) -> Vec<&'static Protocol> {
        let mut all = vec![&UCI];
        for protocol in self.0.iter().flat_map(|game| game.protocols) {
            if !all.contains(protocol) {
                all.push(protocol);
            }
        }
        all
    }

    pub fn protocol(self, name: &str) -> Result<&'static Protocol, String> {
        let all = self.protocols();
        let found = all.iter().copied().find(|protocol| protocol.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| unknown("protocol", name, all.iter().map(|protocol| protocol.name).collect()))
    }

    /// The first is the one that it plays unless told otherwise.
    pub fn games_of(self, protocol: &Protocol) -> impl Iterator<Item = &'static GameEntry> {
        self.0.iter().filter(move |it| *protocol == UCI || it.protocols.contains(&protocol)).map(|it| it.game)
    }

    pub fn ensure_plays(self, protocol: &Protocol, game: &GameEntry) -> Result<()> {
        let plays = *protocol == UCI || self.games_of(protocol).any(|played| played == game);
        ensure!(plays, "{protocol} does not play {}", game.name);
        Ok(())
    }

    pub(super) fn gtp_games(self) -> impl Iterator<Item = (&'static GameEntry, &'static GtpRules)> {
        self.0.iter().filter_map(|it| Some((it.game, it.gtp_rules?)))
    }

    pub(super) fn gtp_rules(self, game: &GameEntry) -> Option<&'static GtpRules> {
        self.gtp_games().find_map(|(played, rules)| (played == game).then_some(rules))
    }
}
