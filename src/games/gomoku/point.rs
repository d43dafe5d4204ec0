//! Points, and the lines through them. Every board lies within one grid of 32 by 32, with a margin all round.

use std::num::NonZeroU16;

use crate::game::Move;

/// A line's places are the bits of a word.
pub const GRID: usize = 32;
pub const GRID_POINTS: usize = GRID * GRID;
pub const DIRECTIONS: usize = 4;
pub const LINES: usize = DIRECTIONS * GRID;
/// No five depends on anything further than this from one of its stones.
pub const MARGIN: usize = 5;
/// What a step along a line adds to a point's index, which wraps.
pub const ALONG: [usize; DIRECTIONS] = [1, GRID, GRID + 1, GRID_POINTS - GRID + 1];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point(NonZeroU16);

impl Point {
    /// Off every board. It stands for the search's null move, and for a pass in a record.
    pub const NOWHERE: Self = Self(NonZeroU16::MIN);

    pub const fn at(x: usize, y: usize) -> Self {
        Self::from_index((y + MARGIN) * GRID + x + MARGIN)
    }

    pub const fn from_index(index: usize) -> Self {
        Self(NonZeroU16::MIN.saturating_add((index % GRID_POINTS) as u16))
    }

    pub const fn index(self) -> usize {
        (self.0.get() as usize - 1) % GRID_POINTS
    }

    /// Of a point on a board: its column and its row, from 0.
    pub const fn coordinates(self) -> (usize, usize) {
        (self.index() % GRID - MARGIN, self.index() / GRID - MARGIN)
    }

    pub fn distance_squared(self, other: Self) -> usize {
        let ((x, y), (other_x, other_y)) = (self.coordinates(), other.coordinates());
        x.abs_diff(other_x).pow(2) + y.abs_diff(other_y).pow(2)
    }

    /// The row, the column and the two diagonals through the point, each with the point's place on it.
    pub fn lines(self) -> [(Line, u32); DIRECTIONS] {
        let (x, y) = (self.index() % GRID, self.index() / GRID);
        let on = |direction, number: usize, place: usize| (Line::new(direction, number), place as u32);
        [on(0, y, x), on(1, x, y), on(2, y + GRID - x, x), on(3, y + x, x)]
    }
}

impl Move for Point {
    fn to_bits(self) -> NonZeroU16 {
        self.0
    }

    fn from_bits(bits: NonZeroU16) -> Self {
        if usize::from(bits.get()) <= GRID_POINTS { Self(bits) } else { Self::NOWHERE }
    }
}

/// Diagonals wrap round the grid. The margins keep the two parts of one apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line(u8);

impl Line {
    pub const fn new(direction: usize, number: usize) -> Self {
        Self((direction * GRID + number % GRID) as u8)
    }

    pub const fn index(self) -> usize {
        self.0 as usize % LINES
    }

    pub const fn direction(self) -> usize {
        self.index() / GRID
    }

    pub fn point(self, place: u32) -> Point {
        const ACROSS: [usize; DIRECTIONS] = [GRID, 1, GRID, GRID];
        let direction = self.direction();
        Point::from_index(ACROSS[direction] * (self.index() % GRID) + ALONG[direction] * place as usize)
    }

    pub fn points(self, places: u32) -> impl Iterator<Item = Point> {
        ones(places).map(move |place| self.point(place))
    }

    /// The point as a place of this line; none if it lies on another.
    pub fn places_of(self, point: Point) -> u32 {
        let (line, place) = point.lines()[self.direction()];
        u32::from(line == self) << place
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineSet([u32; DIRECTIONS]);

impl LineSet {
    pub fn set(&mut self, direction: usize, line: Line, is_member: bool) {
        let number = line.index() % GRID;
        self.0[direction] = self.0[direction] & !(1 << number) | u32::from(is_member) << number;
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|part| part.count_ones()).sum()
    }

    pub fn is_empty(self) -> bool {
        self.0 == [0; DIRECTIONS]
    }

    #[inline]
    pub fn lines(self) -> impl Iterator<Item = Line> {
        let mut rest = self.0.iter().rev().fold(0, |all, &part| all << GRID | u128::from(part));
        std::iter::from_fn(move || {
            let index = (rest != 0).then(|| rest.trailing_zeros())?;
            rest &= rest - 1;
            Some(Line(index as u8))
        })
    }
}

/// The places that are no further than `reach` from `place`, which is on a board.
pub const fn around(place: u32, reach: u32) -> u32 {
    ((2 << (2 * reach)) - 1) << (place - reach)
}

/// The numbers of the bits that are set.
#[inline]
pub fn ones(mut bits: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(lowest)
    })
}
