//! Move order: the table's move, then the others by the net's policy and their history, and far points last.

use arrayvec::ArrayVec;
use fearless_simd::dispatch;

use super::evaluation::ShapeNet;
use super::heuristics::GomokuHeuristics;
use super::threats::Points;
use super::{Gomoku, Point, Size, tuning};
use crate::game::{Game, Ply};
use crate::search::{Heuristics, Picker, Scope};

/// A key is a move's worth with its place in the list below it, so that the best is quickly found.
const PLACE_BITS: u32 = 9;
const TAKEN: i32 = i32::MIN;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    Unranked,
    Near,
    Last,
}

pub struct GomokuPicker {
    stage: Stage,
    table_move: Option<Point>,
    points: Points,
    keys: ArrayVec<i32, { Size::MAX_POINTS }>,
    best_worth: Option<i32>,
    promise: i32,
    skips_quiet_moves: bool,
}

impl GomokuPicker {
    fn rank(&mut self, game: &Gomoku, heuristics: &GomokuHeuristics, net: &mut ShapeNet) {
        let is_urgent = game.add_urgent_moves(&mut self.points);
        if !is_urgent {
            game.add_empty_points_that(true, &mut self.points);
        }
        self.stage = if is_urgent { Stage::Last } else { Stage::Near };
        self.keys.extend(std::iter::repeat_n(0, self.points.len()));
        if self.points.len() > 1 {
            net.rate(game, &self.points, &mut self.keys);
        }
        for ((key, &point), place) in self.keys.iter_mut().zip(&self.points).zip(0..) {
            *key = (*key + heuristics.worth(game, point)) << PLACE_BITS | place;
        }
    }

    #[cold]
    fn rank_far_moves(&mut self, game: &Gomoku) {
        (self.stage, self.best_worth) = (Stage::Last, Some(tuning::FAR_MOVE_PENALTY));
        self.points.clear();
        game.add_empty_points_that(false, &mut self.points);
        let key = |(point, place): (&Point, i32)| {
            -(point.distance_squared(game.size().centre()) as i32) << PLACE_BITS | place
        };
        self.keys = self.points.iter().zip(0..).map(key).collect();
    }

    /// Few points are ever asked for, so only then is it found out whether they are forbidden.
    fn take_best(&mut self, game: &Gomoku, net: &ShapeNet) -> Option<Point> {
        loop {
            let keys = &self.keys[..];
            let best = dispatch!(net.level(), _simd => keys.iter().fold(TAKEN, |best, &key| best.max(key)));
            (best != TAKEN).then_some(())?;
            let (worth, place) = (best >> PLACE_BITS, best as usize % (1 << PLACE_BITS));
            self.keys[place] = TAKEN;
            if !game.stones().is_forbidden(self.points[place], game.side_to_move()) {
                self.promise = worth - *self.best_worth.get_or_insert(worth);
                return Some(self.points[place]);
            }
        }
    }
}

impl Picker<Gomoku> for GomokuPicker {
    #[inline]
    fn new(scope: Scope, table_move: Option<Point>, _ply: Ply) -> Self {
        Self {
            stage: if scope == Scope::All { Stage::TableMove } else { Stage::Last },
            table_move,
            points: ArrayVec::new(),
            keys: ArrayVec::new(),
            best_worth: None,
            promise: 0,
            skips_quiet_moves: false,
        }
    }

    fn next(&mut self, game: &Gomoku, heuristics: &GomokuHeuristics, net: &mut ShapeNet) -> Option<Point> {
        if self.stage == Stage::TableMove {
            self.stage = if game.is_lost() { Stage::Last } else { Stage::Unranked };
            self.table_move = self.table_move.filter(|&point| game.is_legal(point));
            if self.table_move.is_some() {
                return self.table_move;
            }
        }
        if self.stage == Stage::Unranked {
            self.rank(game, heuristics, net);
        }
        while !(self.skips_quiet_moves && self.stage == Stage::Near) {
            let is_skipped = self.skips_quiet_moves;
            match self.take_best(game, net) {
                Some(point) if Some(point) == self.table_move => {}
                Some(point) if is_skipped && GomokuHeuristics::is_quiet(game, point) => {}
                None if self.stage == Stage::Near => self.rank_far_moves(game),
                next => return next,
            }
        }
        None
    }

    fn promise(&self) -> i32 {
        self.promise
    }

    fn skip_quiet_moves(&mut self) {
        self.skips_quiet_moves = true;
    }
}
