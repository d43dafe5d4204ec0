//! A game in progress. Each move brings the patterns of its four lines up to date.

use rand::Rng;

use super::patterns::Patterns;
use super::point::{DIRECTIONS, GRID, LINES, Line, LineSet, MARGIN};
use super::threats::Points;
use super::{Content, Point, Rule, Size, Stones};
use crate::game::{Game, Outcome, Side};

/// The lines on which one side has each kind of pattern.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Chances {
    pub fives: LineSet,
    pub fours: LineSet,
    pub open_threes: LineSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct State {
    key: u64,
    chances: [Chances; 2],
    /// The move that led here.
    last: Point,
    empties: u16,
    mover: Side,
    /// The opponent has made five, or the mover has played a forbidden point.
    is_lost: bool,
}

/// Black is [`Side::First`].
#[derive(Clone, Debug)]
pub struct Gomoku {
    stones: Stones,
    patterns: [Patterns; LINES],
    now: State,
    /// Before each move, the state and the patterns that it replaced.
    earlier: Vec<(State, [Patterns; DIRECTIONS])>,
}

const TURN_KEY: u64 = 0x6a09_e667_f3bc_c908;

/// The finaliser of SplitMix64.
#[inline]
fn scrambled(number: usize) -> u64 {
    let mixed = (number as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

#[inline]
pub(super) fn key_of(point: Point, content: Content) -> u64 {
    let kind = match content {
        Content::Stone(side) => side as usize,
        Content::Empty => 2,
        Content::Dead => 3,
    };
    if content == Content::Empty { 0 } else { scrambled(4 * point.index() + kind) }
}

impl Default for Gomoku {
    fn default() -> Self {
        Self::empty(Rule::default(), Size::default())
    }
}

impl Gomoku {
    pub fn empty(rule: Rule, size: Size) -> Self {
        Self::new(Stones::new(rule, size), Side::First)
    }

    /// A side that has five in a row has won, whoever is said to be the mover.
    pub fn new(stones: Stones, mover: Side) -> Self {
        let winner = [!mover, mover].into_iter().find(|&side| stones.has_five(side));
        let (size, mover) = (stones.size(), winner.map_or(mover, |winner| !winner));
        let variant = scrambled(((size.width() * GRID + size.height()) * GRID + stones.rule as usize) << 16);
        let key = size.points().fold(variant, |key, point| key ^ key_of(point, stones.at(point)));
        let now = State {
            key: if mover == Side::First { key } else { key ^ TURN_KEY },
            chances: Default::default(),
            last: Point::NOWHERE,
            empties: stones.empty_points().count() as u16,
            mover,
            is_lost: winner.is_some(),
        };
        let mut game = Self { stones, patterns: [Patterns::default(); LINES], now, earlier: Vec::new() };
        (0..LINES).for_each(|index| game.refresh(index / GRID, Line::new(index / GRID, index)));
        game
    }

    #[inline]
    fn refresh(&mut self, direction: usize, line: Line) {
        let patterns = self.stones.on(line).patterns(self.stones.rule, u32::MAX);
        self.patterns[line.index()] = patterns;
        for (chances, side) in self.now.chances.iter_mut().zip([Side::First, Side::Second]) {
            chances.fives.set(direction, line, patterns.fives.of(side) != 0);
            chances.fours.set(direction, line, patterns.fours.of(side) != 0);
            chances.open_threes.set(direction, line, patterns.open_threes.of(side) != 0);
        }
    }

    pub fn stones(&self) -> &Stones {
        &self.stones
    }

    pub fn rule(&self) -> Rule {
        self.stones.rule
    }

    pub fn size(&self) -> Size {
        self.stones.size()
    }

    pub(super) fn patterns(&self, line: Line) -> &Patterns {
        &self.patterns[line.index()]
    }

    pub(super) fn chances(&self, side: Side) -> &Chances {
        &self.now.chances[side as usize]
    }

    pub(super) fn lines_with_threes(&self, side: Side) -> u32 {
        self.patterns.iter().map(|it| u32::from(it.threes.of(side) != 0)).sum()
    }

    pub(super) fn last_move(&self) -> Point {
        self.now.last
    }

    /// The last move, and the one before. One that is not known is `NOWHERE`.
    pub(super) fn recent_moves(&self) -> [Point; 2] {
        [self.now.last, self.earlier.last().map_or(Point::NOWHERE, |(state, _)| state.last)]
    }

    pub fn is_lost(&self) -> bool {
        self.now.is_lost
    }

    pub fn empties(&self) -> usize {
        self.now.empties.into()
    }

    pub(super) fn points_played(&self) -> usize {
        self.size().width() * self.size().height() - self.empties()
    }

    /// The empty points on which Black may not play.
    pub fn forbidden_points(&self) -> impl Iterator<Item = Point> {
        self.stones.empty_points().filter(|&point| self.stones.is_forbidden(point, Side::First))
    }

    /// Adds the legal moves that are near a stone, or the others.
    #[inline]
    pub(super) fn add_moves_that(&self, are_near: bool, moves: &mut Points) {
        self.add_empty_points_that(are_near, moves);
        if self.stones.restricts(self.now.mover) {
            moves.retain(|point| !self.stones.is_forbidden(*point, self.now.mover));
        }
    }

    /// Forbidden points too.
    pub(super) fn add_empty_points_that(&self, are_near: bool, points: &mut Points) {
        let near = self.stones.neighbourhood();
        let in_row = |y| {
            self.stones.on(Line::new(0, y)).empty & if are_near { near[y % GRID] } else { !near[y % GRID] }
        };
        // Two rows at a time, because the end of each inner loop is hard to predict.
        for y in (MARGIN..MARGIN + self.size().height()).step_by(2) {
            let mut places = u64::from(in_row(y)) | u64::from(in_row(y + 1)) << GRID;
            let count = places.count_ones();
            points.extend((0..count).map(|_| {
                let place = places.trailing_zeros() as usize;
                places &= places - 1;
                Point::from_index(y * GRID + place)
            }));
        }
    }

    pub(super) fn key_after(&self, point: Point) -> u64 {
        self.now.key ^ key_of(point, Content::Stone(self.now.mover)) ^ TURN_KEY
    }

    pub(super) fn pass(&mut self) {
        self.earlier.push((self.now, Default::default()));
        self.hand_over(Point::NOWHERE);
    }

    /// Black plays a forbidden point and has lost. It stays the mover, since a loss is always the mover's.
    pub(super) fn play_foul(&mut self, point: Point) {
        self.play(point);
        self.hand_over(point);
        self.now.is_lost = true;
    }

    pub(super) fn is_lost_by_foul(&self) -> bool {
        self.now.is_lost
            && self.now.last != Point::NOWHERE
            && self.stones.at(self.now.last) == Content::Stone(self.now.mover)
    }

    fn hand_over(&mut self, last: Point) {
        (self.now.last, self.now.mover) = (last, !self.now.mover);
        self.now.key ^= TURN_KEY;
    }
}

impl Game for Gomoku {
    type Move = Point;

    const NAME: &'static str = "gomoku";

    fn side_to_move(&self) -> Side {
        self.now.mover
    }

    fn zobrist_key(&self) -> u64 {
        self.now.key
    }

    #[inline]
    fn for_each_move(&self, visit: impl FnMut(Point)) {
        if !self.now.is_lost {
            let is_allowed = |&point: &Point| !self.stones.is_forbidden(point, self.now.mover);
            self.stones.empty_points().filter(is_allowed).for_each(visit);
        }
    }

    fn is_legal(&self, point: Point) -> bool {
        !self.now.is_lost && self.stones.is_empty(point) && !self.stones.is_forbidden(point, self.now.mover)
    }

    #[inline]
    fn play(&mut self, point: Point) {
        let (lines, mover) = (point.lines(), self.now.mover);
        let before = lines.map(|(line, _)| *self.patterns(line));
        self.earlier.push((self.now, before));
        self.stones.put(point, mover);
        for (direction, (line, place)) in lines.into_iter().enumerate() {
            self.now.is_lost |= before[direction].fives.of(mover) >> place & 1 == 1;
            self.refresh(direction, line);
        }
        self.now.key ^= key_of(point, Content::Stone(mover));
        self.now.empties -= 1;
        self.hand_over(point);
    }

    #[inline]
    fn undo(&mut self) {
        let (state, patterns) = self.earlier.last().expect("there is a move to undo");
        if self.now.last != Point::NOWHERE {
            self.stones.set(self.now.last, Content::Empty);
            for ((line, _), patterns) in self.now.last.lines().into_iter().zip(patterns) {
                self.patterns[line.index()] = *patterns;
            }
        }
        self.now = *state;
        self.earlier.pop();
    }

    /// Renju has no passes, so Black loses when every point left is forbidden.
    fn outcome(&self) -> Option<Outcome> {
        let is_barred = || self.stones.empty_points().all(|it| self.stones.is_forbidden(it, self.now.mover));
        if self.now.is_lost {
            Some(Outcome::Loss)
        } else if self.now.empties == 0 {
            Some(Outcome::DRAW)
        } else {
            (self.stones.restricts(self.now.mover) && is_barred()).then_some(Outcome::Loss)
        }
    }

    fn trim_history(&mut self) {
        self.earlier.clear();
    }

    /// Scattered stones would only give Black's lead away to chance.
    fn opening_moves(&self) -> Vec<Point> {
        let mut near = Points::new();
        self.add_moves_that(true, &mut near);
        if near.is_empty() || self.now.is_lost { self.legal_moves() } else { near.to_vec() }
    }

    fn play_out(&mut self, rng: &mut impl Rng) -> std::cmp::Ordering {
        let mover = self.now.mover;
        let winner = if self.now.is_lost { Some(!mover) } else { self.stones.clone().play_out(mover, rng) };
        winner.map_or(0, |winner| if winner == mover { 1 } else { -1 }).cmp(&0)
    }
}
