//! What makes a shallow search of a Gomoku position hard to trust.

use super::Gomoku;
use crate::game::Game;
use crate::search::alphabeta::probcut::{GameFeatures, game_features, magnitude};

pub const FEATURES: &[&str] =
    &["own_fours", "their_fours", "own_threes", "their_threes", "faces_three", "stones"];

/// Fours and threes count the lines on which a side could make one.
#[inline]
pub fn features(game: &Gomoku) -> GameFeatures {
    let sides = [game.side_to_move(), !game.side_to_move()];
    let [own_fours, their_fours] = sides.map(|side| game.chances(side).fours.len());
    let [own_threes, their_threes] = sides.map(|side| game.lines_with_threes(side));
    let [own_fours, their_fours, own_threes, their_threes, stones] =
        [own_fours, their_fours, own_threes, their_threes, game.points_played() as u32]
            .map(|count| magnitude(count as i32, 1));
    game_features([own_fours, their_fours, own_threes, their_threes, game.faces_three().into(), stones])
}
