//! Gomoku for the referee.

use anyhow::Result;

use super::{Refereed, replayed};
use crate::formats::Record;
use crate::game::{Dialect, Notation};
use crate::games::gomoku::{Gomoku, Point};
use crate::league::play::entry::{Entry, Offence};
use crate::protocol::Protocol;

impl Refereed for Gomoku {
    const PROTOCOL: Protocol = Protocol::Gomocup;
    const RANDOM_PLIES: usize = 4;

    fn has_rules_of(&self, other: &Self) -> bool {
        (self.rule(), self.size()) == (other.rule(), other.size())
    }

    fn spelled(&self, name: &str, protocol: Protocol) -> String {
        match (Point::named(name, self.size()), protocol) {
            (Some(point), Protocol::Gtp) => point.vertex(),
            (Some(point), Protocol::Uci) => self.move_text(point, Dialect::Drops),
            _ => name.into(),
        }
    }

    fn name_of_vertex(&self, vertex: String) -> String {
        match Point::of_vertex(&vertex, self.size()) {
            Some(point) => point.name(),
            // Column I is no vertex, and must not be taken for a name.
            None if self.parse_move(&vertex).is_ok() => format!("the vertex {vertex}"),
            None => vertex,
        }
    }

    fn ending(&self) -> &'static str {
        match self.empties() {
            _ if self.is_lost() => "five in a row",
            0 => "full board",
            _ => "every point is forbidden",
        }
    }

    fn record(entry: &Entry) -> Result<Record<Self>> {
        let how = match entry.forfeit {
            Some(Offence::Time) => "T",
            Some(_) => "F",
            None if entry.ending == "resignation" => "R",
            None => "1",
        };
        let mut record = replayed::<Self>(entry)?;
        record.tree.add_tags([
            ("DT", entry.started.get(..10).unwrap_or_default().into()),
            ("RO", entry.pair.to_string()),
            ("PB", entry.first.clone()),
            ("PW", entry.second.clone()),
            (
                "RE",
                [format!("W+{how}"), "0".into(), format!("B+{how}")][(2.0 * entry.score) as usize].clone(),
            ),
            ("GC", entry.ending.clone()),
        ]);
        Ok(record)
    }
}
