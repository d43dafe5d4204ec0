//! Gomoku for the referee: openings as moves or as offsets from the centre, and SGF records.

use anyhow::{Result, anyhow, ensure};

use super::{Refereed, replayed};
use crate::game::{Dialect, Notation};
use crate::games::gomoku::{Gomoku, Point};
use crate::league::play::entry::{Entry, Offence};
use crate::league::play::openings::{Opening, by_line};
use crate::protocol::Protocol;
use crate::records::Recorded;

impl Refereed for Gomoku {
    const PROTOCOL: Protocol = Protocol::Gomocup;
    const RANDOM_PLIES: usize = 4;

    fn read_openings(&self, text: &str) -> Result<Vec<Opening>> {
        by_line(text, |line| {
            let (start, moves) = self.parse_line(line).map_err(|cause| anyhow!(cause))?;
            ensure!(
                (start.rule(), start.size()) == (self.rule(), self.size()),
                "it is for another rule or size"
            );
            let mut game = start.clone();
            for &point in &moves {
                game.try_play(point).map_err(|cause| anyhow!("{}: {cause}", point.name()))?;
            }
            Opening::new(&start, &moves)
        })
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

    fn record(entry: &Entry) -> Result<String> {
        let how = match entry.forfeit {
            Some(Offence::Time) => "T",
            Some(_) => "F",
            None if entry.ending == "resignation" => "R",
            None => "1",
        };
        let mut record = replayed::<Self>(entry)?;
        record.add_tags([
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
        Ok(Self::write(&record))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_and_names_give_the_same_openings() {
        let start = Gomoku::parse_position("renju 20x20").unwrap();
        let book = start.read_openings("0,0, 1,0, -1,3\n# a comment\nk11l11j14\n").unwrap();
        assert_eq!((&book[0], book[0].start.as_deref()), (&book[1], Some("renju 20x20")));
        for bad in ["0,0\n0,0, 0,0", "k11\n10,0", "k11\nk11z1", "k11\n1,2,3", "k11\ncaro k11"] {
            assert_eq!(start.read_openings(bad).unwrap_err().to_string(), "line 2", "{bad}");
        }
    }
}
