//! Gomoku for the referee.

use anyhow::Result;

use crate::formats::Record;
use crate::game::{Dialect, Notation};
use crate::games::gomoku::{Gomoku, Point, sgf};
use crate::protocol::client::Offence;
use crate::protocol::{GTP, Protocol, UCI};
use crate::tournament::{Entry, Refereed, replayed};

impl Refereed for Gomoku {
    const PROTOCOL: &'static Protocol = &super::gomocup::GOMOCUP;
    const RANDOM_PLIES: usize = 4;

    fn has_rules_of(&self, other: &Self) -> bool {
        (self.rule(), self.size()) == (other.rule(), other.size())
    }

    fn spelled(&self, name: &str, protocol: &Protocol) -> String {
        match Point::named(name, self.size()) {
            Some(point) if *protocol == GTP => point.vertex(),
            Some(point) if *protocol == UCI => self.move_text(point, Dialect::Alternative),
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
            ("RE", sgf::result(entry.score, how)),
            ("GC", entry.ending.clone()),
        ]);
        Ok(record)
    }
}
