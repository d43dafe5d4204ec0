//! Chess for the referee.

use std::path::Path;

use anyhow::{Result, ensure};
use cozy_chess::{Color, Piece};

use super::Chess;
use super::playing::CHESS960;
use super::position::{are_on_one_colour, has_no_mating_material};
use super::syzygy::Tablebases;
use crate::engine::Variant;
use crate::formats::{Record, Recorded};
use crate::game::{Dialect, Side};
use crate::protocol::client::Offence;
use crate::protocol::{Protocol, UCI};
use crate::search::{MAX_DEPTH, Oracle};
use crate::tournament::{Arbiter, Entry, Refereed, replayed};

impl Refereed for Chess {
    const PROTOCOL: &'static Protocol = &UCI;
    const RANDOM_PLIES: usize = 4;

    fn dialect(&self) -> Dialect {
        if self.is_chess960() { Dialect::Alternative } else { Dialect::Standard }
    }

    fn uci_options(_variant: Variant, dialect: Dialect) -> Vec<(&'static str, &'static str)> {
        if dialect == Dialect::Alternative { vec![(CHESS960.name, "true")] } else { Vec::new() }
    }

    /// Whether `side` has the pieces for a mate, even one that the opponent would have to help with.
    fn can_win(&self, side: Side) -> bool {
        let board = self.board();
        let own = board.colors(if side == Side::First { Color::White } else { Color::Black });
        let [pawns, knights, bishops, rooks, queens, kings] = Piece::ALL.map(|piece| board.pieces(piece));
        if !(own & (pawns | rooks | queens)).is_empty() {
            true
        } else if !(own & knights).is_empty() {
            // A lone knight needs an enemy piece beside the king, and a queen there could always take it.
            own.len() > 2 || !(board.occupied() - own - kings - queens).is_empty()
        } else {
            let can_be_blocked_in = !are_on_one_colour(bishops) || !(pawns | knights).is_empty();
            !(own & bishops).is_empty() && can_be_blocked_in
        }
    }

    fn open_tablebases(folder: &Path) -> Result<Arbiter> {
        let (tablebases, faults) = Tablebases::open(&folder.to_string_lossy());
        ensure!(faults.is_empty(), "{}", faults.join("; "));
        Ok(Box::new(move |game| {
            let (score, _) = tablebases.probe(&mut game.downcast_ref::<Self>()?.clone(), MAX_DEPTH, 0)?;
            Some(f64::from(score.0.signum() + 1) / 2.0)
        }))
    }

    fn ending(&self) -> &'static str {
        match self.has_moves() {
            false if self.in_check() => "checkmate",
            false => "stalemate",
            true if has_no_mating_material(self.board()) => "insufficient material",
            true if self.is_repetition(0) => "threefold repetition",
            true => "fifty-move rule",
        }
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
        None if entry.ending.ends_with("adjudication") => "adjudication",
        None => "normal",
    };
    tags.extend([("PlyCount", entry.all_moves().count().to_string()), ("Termination", termination.into())]);
    tags
}
