//! Othello for the referee.

use anyhow::Result;

use crate::formats::Record;
use crate::formats::ggf::Allowance;
use crate::game::Score;
use crate::games::othello::{DISC, Othello, Square, ggf};
use crate::protocol::client::Offence;
use crate::protocol::{GTP, Protocol};
use crate::tournament::{Entry, Refereed, replayed};

/// What a game that was not played out counts as.
const WIPE_OUT: f64 = 64.0;

impl Refereed for Othello {
    const PROTOCOL: &'static Protocol = &GTP;
    const RANDOM_PLIES: usize = 8;

    fn forced_pass(&self) -> Option<Square> {
        self.must_pass().then_some(Square::PASS)
    }

    fn ending(&self) -> &'static str {
        "no moves left"
    }

    fn counted_margin(margin: Score) -> Option<i32> {
        Some(margin.0 / DISC)
    }

    fn record(entry: &Entry) -> Result<Record<Self>> {
        let suffix = match entry.forfeit {
            _ if entry.margin.is_some() || entry.score == 0.5 => "",
            Some(Offence::Time) => ":t",
            _ => ":r",
        };
        let margin = entry.margin.map_or(WIPE_OUT * (2.0 * entry.score - 1.0), f64::from);
        let mut record = replayed::<Self>(entry)?;
        record.tree.add_tags([
            ("PC", "Sigmacut".into()),
            ("DT", format!("{} GMT", entry.started.replace('T', " ").trim_end_matches('Z'))),
            ("PB", entry.first.clone()),
            ("PW", entry.second.clone()),
            ("RE", format!("{margin:+.3}{suffix}")),
        ]);
        record.tree.add_tags(ggf::clock_tags(entry.players().map(|(_, player)| {
            player.limits.tc.map(|tc| Allowance { main: tc.base, increment: tc.increment })
        })));
        Ok(record)
    }
}
