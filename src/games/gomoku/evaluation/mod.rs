//! The evaluation: a small net over the shapes of the four lines through every empty point.
//!
//! A point's features are the clipped sum of its shapes' rows. Their sum over the board and their crowding
//! give the position's value, and say by which weights a point's own features rate it as a move.
//!
//! What is `inline(always)` here runs inside `dispatch!`, and gets the vector unit only if it is inlined there.

mod accumulator;
mod file;
pub mod head;
pub mod regions;
pub mod shapes;

pub use accumulator::ShapeNet;
pub use file::{Bucket, Weights, file_of, read_buckets};

use crate::game::Score;

/// The features that a point has for each side.
pub const WIDTH: usize = 16;
/// Those of one side, and then the other's.
pub const LANES: usize = 2 * WIDTH;
/// What a feature's sum must exceed to count. Far from all stones it is 0, so the board's size does not matter.
pub const THRESHOLD: f32 = 0.125;

/// A score is this many times the logarithm of the odds of winning.
pub const SCORE_UNIT: f32 = 200.0;
pub const MAX_SCORE: i32 = 2500;
/// Of two moves whose ratings differ by this, one is e times as likely to be the best.
pub const RATING_UNIT: i32 = 256;

pub fn expected_points(score: Score) -> f32 {
    1.0 / (1.0 + (-score.0 as f32 / SCORE_UNIT).exp())
}
