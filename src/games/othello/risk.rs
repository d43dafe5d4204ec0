//! What makes a shallow search of an Othello position hard to trust. The net's doubt knows nearly all of it, and
//! further features cost more time than their cuts save.

use super::board::{CORNERS, END_ROWS, INNER_FILES};
use super::evaluation::PatternNet;
use super::{DISC, Othello};
use crate::search::alphabeta::probcut::{GameFeatures, game_features, magnitude};

pub const FEATURES: &[&str] = &["moves", "edge_discs", "corners_taken", "empties", "doubt"];
const EDGES: u64 = END_ROWS | !INNER_FILES;

#[inline(always)]
pub fn features(game: &Othello, net: &PatternNet) -> GameFeatures {
    let discs = !game.board().empty_squares();
    game_features([
        magnitude(game.playable_squares().count_ones() as i32, 1),
        (discs & EDGES).count_ones(),
        (discs & CORNERS).count_ones(),
        game.empties(),
        magnitude(net.doubt(game), DISC / 2),
    ])
}
