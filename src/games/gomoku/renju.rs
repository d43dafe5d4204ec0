//! Black's forbidden points in renju, by the rules of the Renju International Federation.

use super::point::{DIRECTIONS, around};
use super::{Point, Rule, Stones};
use crate::game::Side;

const BLACK: Side = Side::First;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Five,
    Allowed,
    Forbidden,
}

/// What a black stone on an empty point makes of the four lines through it.
#[derive(Default)]
struct Made {
    five: bool,
    overline: bool,
    fours: u32,
    /// By direction, the places that would turn a three into an open four.
    extensions: [u32; DIRECTIONS],
}

impl Made {
    fn threes(&self) -> usize {
        self.extensions.iter().filter(|&&places| places != 0).count()
    }

    fn may_be_forbidden(&self) -> bool {
        !self.five && (self.overline || self.fours >= 2 || self.threes() >= 2)
    }
}

impl Stones {
    /// Whether the rule bars `side` from an empty point.
    pub fn is_forbidden(&self, point: Point, side: Side) -> bool {
        self.restricts(side) && self.verdict(point) == Verdict::Forbidden
    }

    /// Whether the point is forbidden, or could become so by a stone of the opponent's.
    pub(super) fn may_be_forbidden(&self, point: Point, side: Side) -> bool {
        self.restricts(side) && self.made_by(point).may_be_forbidden()
    }

    pub(super) fn restricts(&self, side: Side) -> bool {
        self.rule == Rule::Renju && side == BLACK
    }

    fn made_by(&self, point: Point) -> Made {
        let mut made = Made::default();
        for (direction, (line, place)) in point.lines().into_iter().enumerate() {
            let neighbours = self.on(line).stones.of(BLACK) & around(place, 4);
            if neighbours & neighbours.wrapping_sub(1) == 0 {
                continue;
            }
            let contents = self.on(line).with_stone(BLACK, 1 << place);
            let stones = contents.stones.of(BLACK);
            let run = (stones >> place).trailing_ones() + (stones << (32 - place)).leading_ones();
            let patterns = contents.patterns(Rule::Renju, around(place, 4));
            made.five |= run == 5;
            made.overline |= run > 5;
            // The two ends of an open four belong to one four.
            made.fours += patterns.fives.of(BLACK).count_ones().min(if run == 4 { 1 } else { 2 });
            made.extensions[direction] = patterns.open_fours(BLACK, contents.empty);
        }
        made
    }

    fn verdict(&self, point: Point) -> Verdict {
        let made = self.made_by(point);
        if !made.may_be_forbidden() {
            if made.five { Verdict::Five } else { Verdict::Allowed }
        } else if made.overline || made.fours >= 2 || self.has_two_real_threes(point, &made) {
            Verdict::Forbidden
        } else {
            Verdict::Allowed
        }
    }

    /// A three counts only if a stone that is allowed, and makes no five, turns it into an open four.
    #[cold]
    fn has_two_real_threes(&self, point: Point, made: &Made) -> bool {
        let mut after = self.clone();
        after.put(point, BLACK);
        let threes = point.lines().into_iter().zip(made.extensions);
        let mut real = threes.filter(|&((line, _), places)| {
            line.points(places).any(|it| after.verdict(it) == Verdict::Allowed)
        });
        real.nth(1).is_some()
    }
}
