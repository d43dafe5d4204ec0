//! Four of a node's children at once, one in each lane: what the solver ranks them by.
//! With a direction in each lane instead, every step would wait for the lanes to be joined.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u64x4};

use crate::games::othello::board::{END_ROWS, FILE_A, FILE_H, INNER_FILES, away_from};

pub const LANES: usize = 4;
const BORDER: u64 = !INNER_FILES | END_ROWS;
/// How many squares stability spreads in one move. The next moves make up the rest.
const STABILITY_ROUNDS: usize = 3;

/// Of each child, the discs of the side that is then to move, and the others.
pub struct Children<S: Simd> {
    pub own: u64x4<S>,
    pub other: u64x4<S>,
}

impl<S: Simd> Children<S> {
    #[inline(always)]
    fn empty(&self) -> u64x4<S> {
        !(self.own | self.other)
    }

    #[inline(always)]
    pub fn replies(&self) -> u64x4<S> {
        let inner = self.other & INNER_FILES;
        (beyond_runs::<S, 1>(self.own, inner)
            | beyond_runs::<S, 7>(self.own, inner)
            | beyond_runs::<S, 8>(self.own, self.other)
            | beyond_runs::<S, 9>(self.own, inner))
            & self.empty()
    }

    /// `known` stable discs, with those that the side which has moved gains.
    #[inline(always)]
    pub fn stable(&self, known: u64) -> u64x4<S> {
        let empty = self.empty();
        let full_rows: u64x4<S> = empty.bitcast::<u8x32<S>>().simd_eq(0).to_vector().bitcast();
        let across = full_rows | !INNER_FILES;
        let down = !in_line_with::<S, 8>(empty, !0, !0) | END_ROWS;
        let falling = !in_line_with::<S, 9>(empty, !FILE_A, !FILE_H) | BORDER;
        let rising = !in_line_with::<S, 7>(empty, !FILE_H, !FILE_A) | BORDER;
        let mut stable = self.other & known;
        for _ in 0..STABILITY_ROUNDS {
            stable = self.other
                & (across | stable << 1 | stable >> 1)
                & (down | stable << 8 | stable >> 8)
                & (falling | stable << 9 | stable >> 9)
                & (rising | stable << 7 | stable >> 7);
        }
        stable | known
    }

    #[inline(always)]
    pub fn holes(&self) -> u64x4<S> {
        away_from(self.empty())
    }
}

/// The squares just beyond each run of `flippable` discs that begins next to one of `own`, either way along a line.
#[inline(always)]
fn beyond_runs<S: Simd, const STEP: u32>(own: u64x4<S>, flippable: u64x4<S>) -> u64x4<S> {
    let (mut up, mut down) = (flippable & own << STEP, flippable & own >> STEP);
    up |= flippable & up << STEP;
    down |= flippable & down >> STEP;
    let pairs = flippable & flippable << STEP;
    for _ in 0..2 {
        up |= pairs & up << (2 * STEP);
        down |= pairs >> STEP & down >> (2 * STEP);
    }
    up << STEP | down >> STEP
}

/// The whole lines through `squares`. A step up must land in `up_room`, and a step down in `down_room`.
#[inline(always)]
fn in_line_with<S: Simd, const STEP: u32>(
    mut squares: u64x4<S>,
    mut up_room: u64,
    mut down_room: u64,
) -> u64x4<S> {
    for step in [STEP, 2 * STEP, 4 * STEP] {
        squares |= (squares << step & up_room) | (squares >> step & down_room);
        (up_room, down_room) = (up_room & up_room << step, down_room & down_room >> step);
    }
    squares
}
