//! Chess for the referee.

use anyhow::Result;

use super::{Refereed, replayed};
use crate::formats::{Record, Recorded};
use crate::game::{Dialect, Side};
use crate::games::chess::Chess;
use crate::league::play::entry::{Entry, Offence};
use crate::protocol::Protocol;

impl Refereed for Chess {
    const PROTOCOL: Protocol = Protocol::Uci;
    const RANDOM_PLIES: usize = 4;

    fn dialect(&self) -> Dialect {
        if self.is_chess960() { Dialect::Chess960 } else { Dialect::Standard }
    }

    fn can_win(&self, side: Side) -> bool {
        self.has_mating_material(side)
    }

    fn ending(&self) -> &'static str {
        self.ending_rule()
    }

    fn record(entry: &Entry) -> Result<Record<Self>> {
        let mut record = replayed::<Self>(entry)?;
        record.tree.add_tags(tags(entry).into_iter().chain(record.start.result_tag(entry.score)));
        let forfeit = entry.forfeit.map(|offence| format!("forfeit by {}: ", offence.description()));
        record.comment(&(forfeit.unwrap_or_default() + &entry.ending));
        Ok(record)
    }
}

fn tags(entry: &Entry) -> Vec<(&'static str, String)> {
    let mut tags = vec![
        ("Event", "Sigmacut match".into()),
        ("Date", entry.started.get(..10).unwrap_or("????-??-??").replace('-', ".")),
        ("Round", entry.pair.to_string()),
        ("White", entry.first.clone()),
        ("Black", entry.second.clone()),
    ];
    let [white, black] = entry.players().map(|(_, it)| it.limits.tc.map_or("-".into(), |tc| tc.to_string()));
    if white == black {
        tags.push(("TimeControl", white));
    } else {
        tags.extend([("WhiteTimeControl", white), ("BlackTimeControl", black)]);
    }
    let termination = match entry.forfeit {
        Some(Offence::Time) => "time forfeit",
        Some(Offence::Crash | Offence::Hang) => "abandoned",
        Some(_) => "rules infraction",
        None if entry.ending == "adjudication" => "adjudication",
        None => "normal",
    };
    tags.extend([("PlyCount", entry.all_moves().count().to_string()), ("Termination", termination.into())]);
    tags
}
