//! Othello for the referee: openings as transcripts, OBF or GGF, and GGF records.

use std::time::Duration;

use anyhow::{Result, anyhow};

use super::Refereed;
use crate::game::{Notation, Score};
use crate::games::othello::ggf::{Allowance, Record, RecordedMove};
use crate::games::othello::{DISC, Othello, Square};
use crate::league::play::entry::{Entry, Offence, Played};
use crate::league::play::openings::{Opening, by_line};
use crate::protocol::Protocol;

/// What a game that was not played out counts as.
const WIPE_OUT: f64 = 64.0;

impl Refereed for Othello {
    const PROTOCOL: Protocol = Protocol::Gtp;
    const RANDOM_PLIES: usize = 8;

    fn read_openings(&self, text: &str) -> Result<Vec<Opening>> {
        by_line(text, |line| {
            let (start, moves) = Self::parse_line(line).map_err(|cause| anyhow!(cause))?;
            Opening::new(&start, &moves)
        })
    }

    fn forced_pass(&self) -> Option<Square> {
        self.must_pass().then_some(Square::PASS)
    }

    fn ending(&self) -> &'static str {
        "no moves left"
    }

    fn counted_margin(margin: Score) -> Option<i32> {
        Some(margin.0 / DISC)
    }

    fn record(entry: &Entry) -> Result<String> {
        let suffix = match entry.forfeit {
            Some(Offence::Time) => ":t",
            _ if entry.margin.is_some() => "",
            _ if entry.score == 0.5 => ":s",
            _ => ":r",
        };
        let margin = entry.margin.map_or(WIPE_OUT * (2.0 * entry.score - 1.0), f64::from);
        let mut record = Record {
            remarks: vec![
                ("PC", "Sigmacut".into()),
                ("DT", format!("{} GMT", entry.started.replace('T', " ").trim_end_matches('Z'))),
                ("PB", entry.first.clone()),
                ("PW", entry.second.clone()),
                ("RE", format!("{margin:+.3}{suffix}")),
            ],
            clocks: entry.players().map(|(_, player)| {
                player.limits.tc.map(|tc| Allowance { main: tc.base, increment: tc.increment })
            }),
            start: Self::after::<&str>(entry.start.as_deref(), &[])?,
            moves: Vec::new(),
        };
        let opening: Vec<Played> =
            entry.opening.iter().map(|mv| Played { mv: mv.clone(), ..Played::default() }).collect();
        for Played { mv, thought, seconds } in opening.iter().chain(&entry.moves) {
            let mv = RecordedMove {
                square: Square::named(mv).ok_or_else(|| anyhow!("{mv:?} is no move"))?,
                evaluation: thought.score.map(|score| f64::from(score) / 100.0),
                time: Duration::try_from_secs_f64(*seconds)?,
            };
            record.push(mv).map_err(|cause| anyhow!("the game cannot be replayed: {cause}"))?;
        }
        Ok(format!("{record}\n"))
    }
}
