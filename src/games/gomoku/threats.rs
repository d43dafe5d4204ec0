//! What the patterns on the board leave the mover to do. Every move that is left out here provably does worse.

use arrayvec::ArrayVec;

use super::point::{Line, around, ones};
use super::vcf::Vcf;
use super::{Gomoku, Point, Size};
use crate::game::{Game, Ply, Score, Side};

pub type Points = ArrayVec<Point, { Size::MAX_POINTS }>;
/// The answers to a four or to an open three lie within five places of one point.
pub type Answers = ArrayVec<Point, 11>;

impl Gomoku {
    fn five_points(&self, side: Side) -> impl Iterator<Item = Point> {
        self.chances(side).fives.lines().flat_map(move |line| line.points(self.patterns(line).fives.of(side)))
    }

    /// Where `side` would make five.
    pub(super) fn five_point(&self, side: Side) -> Option<Point> {
        self.five_points(side).next()
    }

    pub(super) fn faces_four(&self) -> bool {
        !self.chances(!self.side_to_move()).fives.is_empty()
    }

    pub(super) fn faces_three(&self) -> bool {
        !self.chances(!self.side_to_move()).open_threes.is_empty()
    }

    /// Where the mover may make an open four.
    pub(super) fn open_four_point(&self) -> Option<Point> {
        let (mover, stones) = (self.side_to_move(), self.stones());
        let on_line = |line: Line| line.points(self.patterns(line).open_fours(mover, stones.on(line).empty));
        self.chances(mover).open_threes.lines().flat_map(on_line).find(|&it| !stones.is_forbidden(it, mover))
    }

    pub(super) fn makes_four(&self, point: Point) -> bool {
        let on_line =
            |&(line, place): &(Line, u32)| self.patterns(line).fours.of(self.side_to_move()) >> place;
        point.lines().iter().fold(0, |any, line| any | on_line(line)) & 1 == 1
    }

    /// Visits once each point at which the mover would make a four, even if it is forbidden.
    #[inline]
    pub(super) fn for_each_four(&self, mut visit: impl FnMut(Point)) {
        let mover = self.side_to_move();
        for line in self.chances(mover).fours.lines() {
            for point in line.points(self.patterns(line).fours.of(mover)) {
                let has_four =
                    |&(line, place): &(Line, u32)| self.patterns(line).fours.of(mover) >> place & 1 == 1;
                if !point.lines()[..line.direction()].iter().any(has_four) {
                    visit(point);
                }
            }
        }
    }

    /// The legal moves that stop every five of the opponent's, who has a four.
    #[inline]
    pub(super) fn blocks(&self) -> Answers {
        let opponent = !self.side_to_move();
        let mut blocks = Answers::new();
        if self.rule().is_caro() {
            self.add_caro_blocks(&mut blocks);
        } else {
            let mut points = self.five_points(opponent);
            let only = points.next().filter(|&first| points.all(|other| other == first));
            blocks.extend(only.filter(|&point| self.is_legal(point)));
        }
        blocks
    }

    /// In caro a five is also stopped by closing its other end.
    #[cold]
    fn add_caro_blocks(&self, blocks: &mut Answers) {
        let (mover, stones) = (self.side_to_move(), self.stones());
        let lines = self.chances(!mover).fives;
        let stops = |point: Point, line: Line| {
            let after = stones.on(line).with_stone(mover, line.places_of(point));
            after.patterns(self.rule(), u32::MAX).fives.of(!mover) == 0
        };
        if let Some(line) = lines.lines().next() {
            let place = self.patterns(line).fives.of(!mover).trailing_zeros();
            let nearby = line.points(stones.on(line).empty & around(place, 5));
            blocks.extend(nearby.filter(|&point| lines.lines().all(|line| stops(point, line))));
        }
    }

    /// The legal moves that stop every open four of the opponent's; `None` if none is threatened.
    #[inline]
    pub(super) fn defences(&self) -> Option<Answers> {
        let (opponent, stones) = (!self.side_to_move(), self.stones());
        let mut defences: Option<Answers> = None;
        for line in self.chances(opponent).open_threes.lines() {
            let empty = stones.on(line).empty;
            for start in ones(self.patterns(line).open_threes.of(opponent)) {
                let gap = line.point((empty & 0b1111 << start).trailing_zeros());
                if stones.may_be_forbidden(gap, opponent) {
                    continue;
                }
                let reach = if self.rule().is_caro() { 0xff << (start - 2) } else { 0x3f << (start - 1) };
                match &mut defences {
                    Some(so_far) => so_far.retain(|point| line.places_of(*point) & reach != 0),
                    None => {
                        defences = Some(line.points(empty & reach).filter(|&it| self.is_legal(it)).collect())
                    }
                }
            }
        }
        defences
    }

    /// Adds the only moves worth making to `moves`, or returns false if any move may be.
    /// Where all of them lose at once, it adds one that a person would play, if that is legal.
    #[inline]
    pub(super) fn add_urgent_moves(&self, moves: &mut Points) -> bool {
        let mover = self.side_to_move();
        if let Some(five) = self.five_point(mover) {
            moves.push(five);
        } else if self.faces_four() {
            moves.extend(self.blocks());
            if moves.is_empty() {
                moves.extend(self.five_points(!mover).find(|&point| self.is_legal(point)));
            }
        } else if let Some(open_four) = self.open_four_point() {
            moves.push(open_four);
        } else if let Some(defences) = self.defences() {
            self.for_each_four(|four| {
                moves.extend((!defences.contains(&four) && self.is_legal(four)).then_some(four))
            });
            moves.extend(defences);
        }
        !moves.is_empty()
    }

    /// The least and the most that the position at `ply` can be worth.
    #[inline]
    pub(super) fn bounds(&self, ply: Ply) -> (Score, Score) {
        let own = self.chances(self.side_to_move());
        let is_defenceless = || own.fours.is_empty() && self.defences().is_some_and(|it| it.is_empty());
        let exact = if self.is_lost() {
            Score::mated_in(ply)
        } else if self.empties() == 0 {
            Score::DRAW
        } else if !own.fives.is_empty() {
            Score::mate_in(ply + 1)
        } else if self.faces_four() && self.blocks().is_empty() {
            Score::mated_in(ply + 2)
        } else if !self.faces_four() && !own.open_threes.is_empty() && self.open_four_point().is_some() {
            Score::mate_in(ply + 3)
        } else if !self.faces_four() && self.faces_three() && is_defenceless() {
            Score::mated_in(ply + 4)
        } else {
            // The last points may all be forbidden, which ends a game without a five.
            return (Score::mated_in(ply), Score::mate_in(ply + 1));
        };
        (exact, exact)
    }

    /// Whether the search would ask the net about this position.
    pub fn is_calm(&self) -> bool {
        let (least, most) = self.bounds(0);
        least != most && !self.faces_four() && Vcf::quick(&mut self.clone(), &mut 0).is_none()
    }

    /// Adds the urgent moves and returns true, or else adds those near a stone.
    #[inline]
    pub fn add_candidates(&self, moves: &mut Points) -> bool {
        let is_urgent = self.add_urgent_moves(moves);
        if !is_urgent {
            self.add_moves_that(true, moves);
        }
        is_urgent
    }
}
