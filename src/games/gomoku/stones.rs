//! A board and what stands on it, line by line. Random playouts need no more than this.

use arrayvec::ArrayVec;
use rand::{Rng, RngExt};

use super::patterns::Contents;
use super::point::{GRID, LINES, Line, MARGIN};
use super::{Point, Rule, Size};
use crate::game::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Empty,
    Stone(Side),
    /// Of no use to either side, as the stones of a finished five are in a continuous game.
    Dead,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stones {
    pub rule: Rule,
    size: Size,
    lines: [Contents; LINES],
}

impl Stones {
    pub fn new(rule: Rule, size: Size) -> Self {
        let mut stones = Self { rule, size, lines: [Contents::default(); LINES] };
        size.points().for_each(|point| stones.set(point, Content::Empty));
        stones
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub(super) fn on(&self, line: Line) -> Contents {
        self.lines[line.index()]
    }

    pub fn at(&self, point: Point) -> Content {
        let [(row, place), ..] = point.lines();
        let has = |side: &Side| self.on(row).stones.of(*side) >> place & 1 == 1;
        match [Side::First, Side::Second].into_iter().find(has) {
            Some(side) => Content::Stone(side),
            None if self.is_empty(point) => Content::Empty,
            None => Content::Dead,
        }
    }

    pub fn is_empty(&self, point: Point) -> bool {
        let [(row, place), ..] = point.lines();
        self.on(row).empty >> place & 1 == 1
    }

    /// The point must be on the board.
    #[inline]
    pub fn set(&mut self, point: Point, content: Content) {
        for (line, place) in point.lines() {
            let contents = &mut self.lines[line.index()];
            contents.stones.0 &= !(0x1_0000_0001 << place);
            contents.empty = contents.empty & !(1 << place) | u32::from(content == Content::Empty) << place;
            if let Content::Stone(side) = content {
                contents.stones.add(side, 1 << place);
            }
        }
    }

    /// The point must be empty.
    pub(super) fn put(&mut self, point: Point, side: Side) {
        for (line, place) in point.lines() {
            self.lines[line.index()] = self.on(line).with_stone(side, 1 << place);
        }
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Line> + use<> {
        (MARGIN..MARGIN + self.size.height()).map(|y| Line::new(0, y))
    }

    pub fn empty_points(&self) -> impl Iterator<Item = Point> {
        self.rows().flat_map(|row| row.points(self.on(row).empty))
    }

    pub fn has_five(&self, side: Side) -> bool {
        self.lines.iter().any(|contents| contents.has_five(self.rule, side))
    }

    /// By row of the grid, the places within two steps of a stone, or three along a line.
    #[inline]
    pub(super) fn neighbourhood(&self) -> [u32; GRID] {
        let (mut within_two, mut three_away, mut near) = ([0; GRID], [0; GRID], [0; GRID]);
        for (y, row) in self.lines[..GRID].iter().enumerate() {
            let taken = row.stones.of(Side::First) | row.stones.of(Side::Second);
            within_two[y] = taken | taken << 1 | taken >> 1 | taken << 2 | taken >> 2;
            three_away[y] = taken | taken << 3 | taken >> 3;
        }
        for y in MARGIN - 1..GRID - MARGIN + 1 {
            let of_nearer_rows = within_two[y - 2..=y + 2].iter().fold(0, |all, places| all | places);
            near[y] = of_nearer_rows | three_away[y - 3] | three_away[y] | three_away[y + 3];
        }
        near
    }

    /// Plays uniformly random allowed moves to the end, and returns the winner.
    pub(super) fn play_out(mut self, mut mover: Side, rng: &mut impl Rng) -> Option<Side> {
        let mut free = ArrayVec::<Point, { Size::MAX_POINTS }>::new();
        self.empty_points().for_each(|point| free.push(point));
        while !free.is_empty() {
            // Forbidden points are set aside at the end of the list for this turn.
            let mut allowed = free.len();
            let point = loop {
                if allowed == 0 {
                    return Some(!mover);
                }
                let drawn = rng.random_range(0..allowed as u32) as usize;
                if !self.is_forbidden(free[drawn], mover) {
                    break free.swap_remove(drawn);
                }
                allowed -= 1;
                free.swap(drawn, allowed);
            };
            self.put(point, mover);
            if point.lines().iter().any(|&(line, _)| self.on(line).has_five(self.rule, mover)) {
                return Some(mover);
            }
            mover = !mover;
        }
        None
    }
}
