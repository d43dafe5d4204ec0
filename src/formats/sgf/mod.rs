//! Smart Game Format (SGF), version 4.

mod read;
mod upgrade;
mod write;

pub use read::{parse, read};
pub use write::write;

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::GameTree;
use crate::game::Side;

/// The keys of the first side's moves and of the second's.
pub const MOVE_KEYS: [&str; 2] = ["B", "W"];
/// The key and the value of each of the glyphs 1 to 6.
const GLYPHS: [(&str, &str); 6] =
    [("TE", "1"), ("BM", "1"), ("TE", "2"), ("BM", "2"), ("IT", ""), ("DO", "")];

/// Whether this is one of the glyphs of which SGF allows a move only one.
pub fn is_move_glyph(glyph: u8) -> bool {
    (1..=GLYPHS.len()).contains(&glyph.into())
}

/// A column from the left and a row from the top, both from 0.
pub type Coordinates = (usize, usize);

pub fn point(value: &str) -> Option<Coordinates> {
    let &[column @ b'a'..=b'z', row @ b'a'..=b'z'] = value.as_bytes() else { return None };
    Some(((column - b'a').into(), (row - b'a').into()))
}

pub fn point_name((column, row): Coordinates) -> String {
    [column, row].map(|number| char::from(b'a' + number as u8)).iter().collect()
}

/// The points of a value that is one, or the rectangle between two, as in `hh:hj`.
fn rectangle(value: &str) -> Result<Vec<Coordinates>> {
    let (one, other) = value.split_once(':').unwrap_or((value, value));
    let (one, other) = point(one).zip(point(other)).with_context(|| format!("{value:?} is no point"))?;
    let between = |one: usize, other: usize| one.min(other)..=one.max(other);
    Ok(between(one.1, other.1)
        .flat_map(|row| between(one.0, other.0).map(move |column| (column, row)))
        .collect())
}

/// The stones that are set up before the first move.
pub fn set_up(tree: &GameTree) -> Result<Vec<(Side, Coordinates)>> {
    const KEYS: [(&str, Option<Side>); 3] =
        [("AB", Some(Side::First)), ("AW", Some(Side::Second)), ("AE", None)];
    let (mut points, mut has_moved) = (BTreeMap::new(), false);
    for node in tree.main_line().map(|node| &tree[node]) {
        let mut changes = BTreeMap::new();
        for (key, owner) in KEYS {
            for value in node.values(key).filter(|value| !value.is_empty()) {
                ensure!(!has_moved, "{key}[{value}] changes the board after a move");
                let is_new =
                    rectangle(value)?.into_iter().all(|point| changes.insert(point, owner).is_none());
                ensure!(is_new, "{key}[{value}] sets up a point twice");
            }
        }
        points.extend(changes);
        has_moved |= node.side.is_some();
    }
    Ok(points.into_iter().filter_map(|(point, owner)| Some((owner?, point))).collect())
}

/// Who moves first, if the record says.
pub fn first_mover(tree: &GameTree) -> Option<Side> {
    let named = || Some(if tree.tag("PL")?.starts_with(['W', 'w']) { Side::Second } else { Side::First });
    tree.main_line().find_map(|node| tree[node].side).or_else(named)
}
