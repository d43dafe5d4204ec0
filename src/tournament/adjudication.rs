//! Ending a game whose result is foretold, by both players' scores or by tablebases.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use serde::{Deserialize, Serialize, Serializer};

use super::entry::Played;

const USUAL_RESIGN_PLIES: usize = 8;
const USUAL_DRAW_PLIES: usize = 16;
const USUAL_DRAW_AFTER: usize = 80;

/// Nothing is adjudicated unless asked for. Scores are in hundredths of a pawn or a disc.
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Adjudication")]
#[serde(deny_unknown_fields)]
pub struct Adjudication {
    /// Call a win when both players put one side this far ahead, in centipawns
    #[arg(long, value_name = "SCORE")]
    #[serde(skip_serializing_if = "Option::is_none")]
    resign: Option<NonZeroU32>,
    /// ... for this many plies in a row [default: 8]
    #[arg(long, value_name = "PLIES", requires = "resign")]
    #[serde(skip_serializing_if = "Option::is_none")]
    resign_plies: Option<NonZeroUsize>,
    /// Call a draw when both players' scores are this near to zero
    #[arg(long, value_name = "SCORE")]
    #[serde(skip_serializing_if = "Option::is_none")]
    draw: Option<u32>,
    /// ... for this many plies in a row [default: 16]
    #[arg(long, value_name = "PLIES", requires = "draw")]
    #[serde(skip_serializing_if = "Option::is_none")]
    draw_plies: Option<NonZeroUsize>,
    /// ... once they have played this many plies [default: 80]
    #[arg(long, value_name = "PLIES", requires = "draw")]
    #[serde(skip_serializing_if = "Option::is_none")]
    draw_after: Option<usize>,
    /// Call a draw when the players have played this many plies
    #[arg(long, value_name = "PLIES")]
    #[serde(skip_serializing_if = "Option::is_none")]
    max_plies: Option<NonZeroUsize>,
    /// End a game once the tablebases in this folder know its result
    #[arg(long, value_name = "FOLDER")]
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_present")]
    pub tablebases: Option<PathBuf>,
}

/// Each machine may keep its tables in a place of its own.
fn as_present<S: Serializer>(folder: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(folder.is_some())
}

impl Adjudication {
    /// The points of the side to move, if the game is to end here.
    pub fn verdict(&self, moves: &[Played]) -> Option<f64> {
        let all_recent = |plies: Option<NonZeroUsize>, usual, holds: &dyn Fn(i64) -> bool| {
            let plies = plies.map_or(usual, usize::from);
            let for_mover = moves.iter().rev().zip([-1, 1].into_iter().cycle());
            let scores = for_mover.map_while(|(played, sign)| Some(sign * played.thought.worth()?));
            scores.take(plies).take_while(|&score| holds(score)).count() == plies
        };
        let is_won_by = |sign: i64| {
            self.resign.is_some_and(|lead| {
                all_recent(self.resign_plies, USUAL_RESIGN_PLIES, &|score| sign * score >= lead.get().into())
            })
        };
        let is_level = self.draw.is_some_and(|most| {
            moves.len() >= self.draw_after.unwrap_or(USUAL_DRAW_AFTER)
                && all_recent(self.draw_plies, USUAL_DRAW_PLIES, &|score| score.abs() <= most.into())
        });
        if is_won_by(1) {
            Some(1.0)
        } else if is_won_by(-1) {
            Some(0.0)
        } else {
            (is_level || self.max_plies.is_some_and(|most| moves.len() >= most.get())).then_some(0.5)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::client::Thought;

    fn verdict(rules: &str, scores: &[Option<i32>]) -> Option<f64> {
        let played =
            |&score| Played { thought: Thought { score, ..Thought::default() }, ..Played::default() };
        let moves: Vec<Played> = scores.iter().map(played).collect();
        toml::from_str::<Adjudication>(rules).unwrap().verdict(&moves)
    }

    #[test]
    fn a_win_needs_both_players_to_agree() {
        let rules = "resign = 500\nresign_plies = 2";
        assert_eq!(verdict(rules, &[Some(600), Some(-500)]), Some(1.0));
        assert_eq!(verdict(rules, &[Some(-600), Some(500)]), Some(0.0));
        assert_eq!(verdict(rules, &[Some(600), Some(600)]), None);
        assert_eq!(verdict(rules, &[Some(-600), None, Some(-600)]), None);
        assert_eq!(verdict("", &[Some(9999), Some(-9999)].repeat(99)), None);
    }

    #[test]
    fn a_draw_waits_for_its_ply() {
        let rules = "draw = 5\ndraw_plies = 2\ndraw_after = 3";
        assert_eq!(verdict(rules, &[Some(0), Some(5)]), None);
        assert_eq!(verdict(rules, &[Some(90), Some(0), Some(-5)]), Some(0.5));
        assert_eq!(verdict("max_plies = 2", &[None, None]), Some(0.5));
    }
}
