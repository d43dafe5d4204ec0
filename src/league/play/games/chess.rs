//! Chess for the referee: EPD and PGN openings, and PGN records.

use anyhow::{Context, Result};

use super::{Refereed, replayed};
use crate::game::{Dialect, Notation, Side};
use crate::games::chess::Chess;
use crate::league::play::entry::{Entry, Offence};
use crate::league::play::openings::{Opening, by_line};
use crate::protocol::Protocol;
use crate::records::{Record, Recorded, split_epd};

impl Refereed for Chess {
    const PROTOCOL: Protocol = Protocol::Uci;
    const RANDOM_PLIES: usize = 4;

    fn read_openings(&self, text: &str) -> Result<Vec<Opening>> {
        if !Self::holds_games(text) {
            return by_line(text, |line| Opening::new(&Self::parse_position(split_epd(line).0)?, &[]));
        }
        let opening = |record: Record<Self>| Opening::new(&record.start, &record.moves().collect::<Vec<_>>());
        let placed = |(line, record): (usize, Result<_>)| {
            record.and_then(opening).with_context(|| format!("the game of line {line}"))
        };
        self.read_games(text)?.into_iter().map(placed).collect()
    }

    fn dialect(&self) -> Dialect {
        if self.is_chess960() { Dialect::Chess960 } else { Dialect::Standard }
    }

    fn can_win(&self, side: Side) -> bool {
        self.has_mating_material(side)
    }

    fn ending(&self) -> &'static str {
        self.ending_rule()
    }

    fn record(entry: &Entry) -> Result<String> {
        let mut record = replayed::<Self>(entry)?;
        record.add_tags(tags(entry).into_iter().chain(record.start.result_tag(entry.score)));
        let forfeit = entry.forfeit.map(|offence| format!("forfeit by {}: ", offence.description()));
        record.ending = forfeit.unwrap_or_default() + &entry.ending;
        Ok(Self::write(&record))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_book_is_read_from_pgn_and_from_epd() {
        let pgn = "[Event \"?\"]\n\n1. e4 {best} e5 (1... c5) 2.Nf3! Nf6 3. Bc4 Bc5 4. O-O *\n\n\
                   [FEN \"4k3/P7/8/8/8/8/8/4K3 w - - 0 1\"]\n1. a8=Q+ *\n";
        let book = Chess::default().read_openings(pgn).unwrap();
        assert_eq!(book[0].moves.join(" "), "e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1");
        assert_eq!(
            (book[0].start.is_some(), book[1].start.is_some(), &book[1].moves[0][..]),
            (false, true, "a7a8q")
        );
        let epd = Chess::default()
            .read_openings("# a comment\n4k3/P7/8/8/8/8/8/4K3 w - - bm a8=Q; id \"x\";")
            .unwrap();
        assert_eq!(epd[0].start, book[1].start);
    }

    #[test]
    fn a_bad_opening_is_named_with_its_line() {
        for text in ["1. e4 *\n1. e5 *", "\n8/8/8/8/8/8/8/8 w - -", "1. e4 *\n1. f3 e5 2. g4 Qh4# 0-1"] {
            assert!(
                Chess::default().read_openings(text).unwrap_err().to_string().ends_with("line 2"),
                "{text}"
            );
        }
    }
}
