//! Reading Gomoku from SGF.

use super::{Gomoku, Point, Rule, Size};
use crate::game::Side;

/// A record's main line. No move is checked, since in SGF either side may play at any time.
pub struct Sgf {
    pub empty_board: Gomoku,
    pub set_up: Vec<(Side, Point)>,
    /// `None` is a pass.
    pub moves: Vec<(Side, Option<Point>)>,
}

impl Sgf {
    /// What the record leaves open is as in `like`.
    pub fn from_properties(items: &[(&str, String)], like: &Gomoku) -> Result<Self, String> {
        let value =
            |wanted: &str| items.iter().find(|(key, _)| *key == wanted).map(|(_, value)| value.trim());
        let size: Size = value("SZ").map_or(Ok(like.size()), str::parse)?;
        let is_named = |rule: &Rule| {
            value("RU")
                .is_some_and(|name| name.eq_ignore_ascii_case(rule.name()) || name == rule.code().to_string())
        };
        let rule = Rule::ALL.into_iter().find(is_named).unwrap_or(like.rule());
        let mut sgf = Self { empty_board: Gomoku::empty(rule, size), set_up: Vec::new(), moves: Vec::new() };
        for (key, value) in items.iter().filter(|(key, _)| matches!(*key, "AB" | "AW" | "B" | "W")) {
            let side = if key.ends_with('B') { Side::First } else { Side::Second };
            match Point::of_sgf(value.trim(), size) {
                None if !matches!(value.trim(), "" | "tt") => return Err(format!("{value:?} is no point")),
                point if key.starts_with('A') => sgf.set_up.extend(point.map(|point| (side, point))),
                point => sgf.moves.push((side, point)),
            }
        }
        Ok(sgf)
    }
}
