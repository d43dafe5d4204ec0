//! What each search's events become in NBoard.

use crate::engine::{DisplayedLine, DisplayedScore, Info};
use crate::game::Side;
use crate::games::othello::Square;
use crate::protocol::Link;
use crate::search::{Bound, Certainty};

/// What a search was started for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Move,
    Hint,
    /// Of the position after this many plies, with its mover.
    Analysis(usize, Side),
    /// An analysis that was stopped, whose score would mislead.
    Nothing,
}

impl Purpose {
    pub fn progress(self, info: &Info, link: &mut Link) {
        // The protocol cannot mark a bound, except as solved for win or loss.
        let is_score =
            |line: &&DisplayedLine| line.bound == Bound::Exact || info.certainty == Certainty::Outcome;
        if matches!(self, Self::Move | Self::Hint) {
            for line in info.lines.iter().filter(is_score) {
                link.say(&format!("search {} {} 0 {}", variation(&line.moves), line.score, depth(info)));
            }
        }
    }

    pub fn finish(self, info: &Info, link: &mut Link) {
        let (best, seconds) = (&info.lines[0], info.elapsed.as_secs_f64());
        if matches!(self, Self::Move | Self::Hint) {
            link.say(&format!("nodestats {} {seconds:.3}", info.nodes));
        }
        match self {
            Self::Move => {
                link.say(&format!("=== {}/{}/{seconds:.3}", &variation(&best.moves)[..2], best.score))
            }
            Self::Hint => link.say("status"),
            // NBoard's graph takes this score for Black's.
            Self::Analysis(plies, mover) => link.say(&format!(
                "analysis {plies} {}",
                if mover == Side::First { best.score } else { -best.score }
            )),
            Self::Nothing => {}
        }
    }
}

pub fn book(moves: &[(String, DisplayedScore, u16)], link: &mut Link) {
    for (mv, score, depth) in moves {
        link.say(&format!("book {} {score} 0 {depth}", variation(std::slice::from_ref(mv))));
    }
}

/// A finished game has a pass as its move.
fn variation(moves: &[String]) -> String {
    let names: String = moves.iter().filter_map(|name| Square::named(name)).map(Square::short_name).collect();
    if names.is_empty() { Square::PASS.short_name() } else { names }
}

fn depth(info: &Info) -> String {
    match info.certainty {
        Certainty::Estimate => info.depth.to_string(),
        Certainty::Probable(percent) => format!("{percent}%"),
        Certainty::Outcome => "100%W".into(),
        Certainty::Exact => "100%".into(),
    }
}
