//! What makes a shallow search of an Othello position hard to trust.

use fearless_simd::dispatch;

use super::board::{CORNERS, END_ROWS, INNER_FILES, X_SQUARES};
use super::evaluation::PatternNet;
use super::{DISC, Othello};
use crate::search::alphabeta::probcut::{GameFeatures, game_features, magnitude};

pub const FEATURES: &[&str] = &[
    "own_moves",
    "their_moves",
    "own_corner",
    "their_corner",
    "own_edge_moves",
    "their_edge_moves",
    "own_x_squares",
    "their_x_squares",
    "own_edge_discs",
    "their_edge_discs",
    "corners_taken",
    "empties",
    "doubt",
];
const EDGES: u64 = END_ROWS | !INNER_FILES;

#[inline]
pub fn features(game: &Othello, net: &PatternNet) -> GameFeatures {
    let (board, own_moves) = (game.board(), game.playable_squares());
    let open_corners = board.empty_squares() & CORNERS;
    let open_x_squares =
        (open_corners << 9 | open_corners << 7 | open_corners >> 7 | open_corners >> 9) & X_SQUARES;
    dispatch!(game.level(), simd => {
        let their_moves = board.swapped().moves(simd);
        game_features([
            magnitude(own_moves.count_ones() as i32, 1),
            magnitude(their_moves.count_ones() as i32, 1),
            u32::from(own_moves & CORNERS != 0),
            u32::from(their_moves & CORNERS != 0),
            (own_moves & EDGES).count_ones(),
            (their_moves & EDGES).count_ones(),
            (board.own & open_x_squares).count_ones(),
            (board.other & open_x_squares).count_ones(),
            (board.own & EDGES).count_ones(),
            (board.other & EDGES).count_ones(),
            (CORNERS ^ open_corners).count_ones(),
            game.empties(),
            magnitude(net.doubt(game), DISC / 2),
        ])
    })
}
