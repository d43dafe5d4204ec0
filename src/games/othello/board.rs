//! Two bitboards, with a1 as bit 0 and h8 as bit 63. Moves and flips run in four directions at once.

use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

pub const CORNERS: u64 = 0x8100_0000_0000_0081;
/// The squares diagonally next to a corner, which give it away.
pub const X_SQUARES: u64 = 0x0042_0000_0000_4200;
pub const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];
pub const FILE_A: u64 = 0x0101_0101_0101_0101;
pub const FILE_H: u64 = FILE_A << 7;
pub const END_ROWS: u64 = 0xff00_0000_0000_00ff;
pub const INNER_FILES: u64 = !(FILE_A | FILE_H);
/// A step east, south, south-east and south-west, as a shift.
pub const STEPS: [u64; 4] = [1, 8, 9, 7];
const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

/// The squares beyond one square. Carries run only upwards, so the northern rays are those of the board turned
/// upside down, where they run south.
#[repr(align(64))]
struct Rays {
    /// In the directions of [`STEPS`].
    rising: [u64; 4],
    /// The first is empty: turning the board does not make the western ray rise.
    turned: [u64; 4],
}

static RAYS: [Rays; 64] = {
    let mut rays = [const { Rays { rising: [0; 4], turned: [0; 4] } }; 64];
    let mut index = 0;
    while index < 4 * 64 {
        let (square, direction) = (index / 4, index % 4);
        let (east, south) = DIRECTIONS[direction];
        rays[square].rising[direction] = ray(square, east, south);
        rays[square].turned[direction] = if south == 0 { 0 } else { ray(square ^ 56, east, south) };
        index += 1;
    }
    rays
};

/// The squares from `square` to the edge, without itself.
pub const fn ray(square: usize, east: i32, south: i32) -> u64 {
    let (mut file, mut row, mut squares) = (square as i32 % 8 + east, square as i32 / 8 + south, 0);
    while 0 <= file && file < 8 && 0 <= row && row < 8 {
        squares |= 1 << (8 * row + file);
        (file, row) = (file + east, row + south);
    }
    squares
}

/// The numbers of the set bits, from the lowest.
#[inline(always)]
pub fn squares(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let square = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        square
    })
}

/// The squares one step from `squares`, in each direction.
#[inline(always)]
pub fn neighbours(squares: u64) -> [u64; 8] {
    let (east, west) = (squares << 1 & !FILE_A, squares >> 1 & !FILE_H);
    [east, west, squares << 8, squares >> 8, east << 8, east >> 8, west << 8, west >> 8]
}

/// The squares with no neighbour among `squares`, on one board or on one in each lane. Empty squares that lie away
/// from all others are called holes.
#[inline(always)]
pub fn away_from<B>(squares: B) -> B
where
    B: Copy + Not<Output = B> + BitOr<Output = B> + BitAnd<u64, Output = B>,
    B: Shl<u32, Output = B> + Shr<u32, Output = B>,
{
    let beside = (squares << 1 & !FILE_A) | (squares >> 1 & !FILE_H);
    !(beside | (beside | squares) << 8 | (beside | squares) >> 8)
}

#[inline(always)]
fn union<S: Simd>(lanes: u64x4<S>) -> u64 {
    let (low, high) = lanes.split();
    let [one, other] = (low | high).to_array();
    one | other
}

/// Unbroken rows of the opponent's discs, either way along each of the four lines.
#[derive(Clone, Copy)]
struct Runs<S: Simd> {
    step: u64x4<S>,
    flippable: u64x4<S>,
    rising: u64x4<S>,
    falling: u64x4<S>,
}

impl<S: Simd> Runs<S> {
    /// Those that begin next to a disc of the mover's.
    #[inline(always)]
    fn of(simd: S, board: Board) -> Self {
        let (step, own) = (u64x4::load_array(simd, STEPS), u64x4::splat(simd, board.own));
        // A disc on a side file can be flipped only along the file, which also keeps a shift from wrapping.
        let flippable = u64x4::load_array(simd, [INNER_FILES, !0, INNER_FILES, INNER_FILES]) & board.other;
        Self { step, flippable, rising: flippable & (own << step), falling: flippable & (own >> step) }
            .grown()
    }

    /// Each as long as it gets.
    #[inline(always)]
    fn grown(self) -> Self {
        let Self { step, flippable, mut rising, mut falling } = self;
        rising |= flippable & (rising << step);
        falling |= flippable & (falling >> step);
        let rising_pairs = flippable & (flippable << step);
        let (falling_pairs, two_steps) = (rising_pairs >> step, step + step);
        for _ in 0..2 {
            rising |= rising_pairs & (rising << two_steps);
            falling |= falling_pairs & (falling >> two_steps);
        }
        Self { rising, falling, ..self }
    }

    /// The squares one step on.
    #[inline(always)]
    fn ends(self) -> u64 {
        union((self.rising << self.step) | (self.falling >> self.step))
    }
}

/// The discs of the side to move, and the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Board {
    pub own: u64,
    pub other: u64,
}

impl Board {
    pub const START: Self = Self { own: 0x0000_0008_1000_0000, other: 0x0000_0010_0800_0000 };

    pub fn empty_squares(self) -> u64 {
        !(self.own | self.other)
    }

    #[inline(always)]
    pub fn empties(self) -> u32 {
        self.empty_squares().count_ones()
    }

    /// The board after a pass.
    pub fn swapped(self) -> Self {
        Self { own: self.other, other: self.own }
    }

    pub fn after(self, square: usize, flips: u64) -> Self {
        Self { own: self.other ^ flips, other: self.own | flips | 1 << square }
    }

    /// The mover's lead if the game ends here, with the empty squares going to the winner.
    #[inline(always)]
    pub fn final_margin(self) -> i32 {
        let lead = self.own.count_ones() as i32 - self.other.count_ones() as i32;
        lead + lead.signum() * self.empties() as i32
    }

    #[inline(always)]
    pub fn hash(self) -> u64 {
        let folded = |bits: u64, factor: u64| {
            let product = u128::from(bits) * u128::from(factor);
            product as u64 ^ (product >> 64) as u64
        };
        folded(
            folded(self.own ^ 0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15) ^ self.other,
            0xd1b5_4a32_d192_ed03,
        )
    }

    #[inline(always)]
    pub fn moves<S: Simd>(self, simd: S) -> u64 {
        Runs::of(simd, self).ends() & self.empty_squares()
    }

    /// The moves that turn at least one of `discs`.
    #[inline(always)]
    pub fn moves_turning<S: Simd>(self, simd: S, discs: u64) -> u64 {
        let runs = Runs::of(simd, self);
        Runs { rising: runs.rising & discs, falling: runs.falling & discs, ..runs }.grown().ends()
            & self.empty_squares()
    }

    /// The discs that a move on this empty square turns; none if it is illegal.
    #[inline(always)]
    pub fn flips<S: Simd>(self, simd: S, square: usize) -> u64 {
        let (rays, square) = (&RAYS[square % 64], square % 64);
        let turned = Self { own: self.own.swap_bytes(), other: self.other.swap_bytes() };
        let northward = turned.rising_flips(simd, &rays.turned).swap_bytes();
        union(self.rising_flips(simd, &rays.rising) | northward) | self.westward_flips(square)
    }

    /// On a rising ray, the run of the opponent's discs ends at the lowest other square.
    #[inline(always)]
    fn rising_flips<S: Simd>(self, simd: S, rays: &[u64; 4]) -> u64x4<S> {
        let (rays, zero) = (u64x4::load_array_ref(simd, rays), u64x4::splat(simd, 0));
        let stops = rays & !u64x4::splat(simd, self.other);
        let up_to_stop = (stops ^ (stops - 1)) & rays;
        (up_to_stop & self.own).simd_eq(zero).select(zero, up_to_stop & self.other)
    }

    #[inline(always)]
    fn westward_flips(self, square: usize) -> u64 {
        let ray = (1 << square) - (1 << (square & 56));
        let stop = 1 << (ray & !self.other | 1).ilog2() & ray & self.own;
        (stop.wrapping_neg() << 1) & ray
    }
}
