//! The net as the search runs it. Moves are only noted until an answer is wanted, so a position that the
//! table or the rules settle costs nothing.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x32};

use super::file::{Features, ONE, Weights};
use super::head::{Head, Lanes, POOLING, swapped};
use super::shapes::Strips;
use super::{LANES, MAX_SCORE, RATING_UNIT, SCORE_UNIT, THRESHOLD};
use crate::game::{Game, Score, Side};
use crate::games::gomoku::point::GRID_POINTS;
use crate::games::gomoku::{Gomoku, Point};
use crate::search::Evaluator;

/// No rating is further from 0 than this.
const MAX_RATING: i32 = 64 * RATING_UNIT;
/// A stone is in the shapes of this many points.
const MAX_CHANGES: usize = 32;

#[derive(Clone)]
pub struct ShapeNet {
    weights: Arc<Weights>,
    level: Level,
    /// The moves since the root, and who made them.
    path: Vec<(Point, Side)>,
    /// The root, and then each move that `strips` and `sums` include. Beyond `made` they are spare.
    steps: Vec<Step>,
    made: usize,
    /// How many of the moves made still begin the path.
    shared: usize,
    strips: Strips,
    /// By point, the sum of its rows less the threshold. A point's is left alone while it holds a stone.
    sums: Box<[Features; GRID_POINTS]>,
}

/// A move that has been made, and what it takes to undo it.
#[derive(Clone)]
struct Step {
    /// The features summed over the board after it. The sums may wrap.
    pooled: Features,
    former_sums: [Features; MAX_CHANGES],
    changed_points: [u16; MAX_CHANGES],
    changes: usize,
    mv: (Point, Side),
}

impl Step {
    const BLANK: Self = Self {
        pooled: Features([0; LANES]),
        former_sums: [Features([0; LANES]); MAX_CHANGES],
        changed_points: [0; MAX_CHANGES],
        changes: 0,
        mv: (Point::NOWHERE, Side::First),
    };
}

#[inline(always)]
fn load<S: Simd>(simd: S, features: &Features) -> i16x32<S> {
    i16x32::load_array_ref(simd, &features.0)
}

#[inline(always)]
fn clipped<S: Simd>(sums: i16x32<S>) -> i16x32<S> {
    sums.max(0).min(ONE)
}

/// The head's inputs.
#[inline(always)]
fn inputs(pooled: &Features, mover: Side) -> Lanes {
    let mut inputs = [0.0; LANES];
    for (input, sum) in
        inputs.iter_mut().zip(if mover == Side::First { pooled.0 } else { swapped(&pooled.0) })
    {
        *input = f32::from(sum as u16) * (POOLING / f32::from(ONE));
    }
    inputs
}

impl ShapeNet {
    pub fn new(weights: Weights) -> Self {
        Self {
            weights: Arc::new(weights),
            level: Level::new(),
            path: Vec::new(),
            steps: vec![Step::BLANK],
            made: 0,
            shared: 0,
            strips: Strips::new(Gomoku::default().stones()),
            sums: Box::new([Features([0; LANES]); GRID_POINTS]),
        }
    }

    #[cfg(test)]
    pub fn on_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    #[inline(always)]
    fn make<S: Simd>(&mut self, simd: S, (point, side): (Point, Side)) {
        let mut pooled = load(simd, &self.steps[self.made].pooled);
        self.made += 1;
        if self.made == self.steps.len() {
            self.steps.push(Step::BLANK);
        }
        let (step, sums, rows) = (&mut self.steps[self.made], &mut *self.sums, &self.weights.rows[..]);
        let mut changes = 0;
        if point != Point::NOWHERE {
            pooled -= clipped(load(simd, &sums[point.index()]));
            for (index, [before, after]) in self.strips.changes(point, side) {
                let old = load(simd, &sums[index]);
                let new = old + load(simd, &rows[after]) - load(simd, &rows[before]);
                pooled += clipped(new) - clipped(old);
                new.store_array(&mut sums[index].0);
                old.store_array(&mut step.former_sums[changes % MAX_CHANGES].0);
                step.changed_points[changes % MAX_CHANGES] = index as u16;
                changes += 1;
            }
            self.strips.toggle(point, side);
        }
        (step.pooled.0, step.changes, step.mv) = (pooled.to_array(), changes, (point, side));
    }

    #[inline(always)]
    fn unmake(&mut self) {
        let (step, sums) = (&self.steps[self.made], &mut *self.sums);
        for (&index, former) in step.changed_points[..step.changes].iter().zip(&step.former_sums) {
            sums[usize::from(index) % GRID_POINTS] = *former;
        }
        if step.mv.0 != Point::NOWHERE {
            self.strips.toggle(step.mv.0, step.mv.1);
        }
        self.made -= 1;
    }

    /// The head's inputs and its hidden units at the end of the path.
    #[inline(always)]
    fn catch_up<S: Simd>(&mut self, simd: S, mover: Side) -> (Lanes, Lanes) {
        while self.made > self.shared {
            self.unmake();
        }
        while let Some(&mv) = self.path.get(self.made) {
            self.make(simd, mv);
        }
        self.shared = self.made;
        let inputs = inputs(&self.steps[self.made].pooled, mover);
        (inputs, Head(&self.weights.head).hidden(&inputs))
    }

    /// Rates each of `points` as the mover's move. Only the ratings' differences mean anything.
    pub fn rate(&mut self, game: &Gomoku, points: &[Point], ratings: &mut [i32]) {
        dispatch!(self.level, simd => {
            let (mover, mut policy) = (game.side_to_move(), [0; LANES]);
            let (_, hidden) = self.catch_up(simd, mover);
            for (whole, weight) in policy.iter_mut().zip(Head(&self.weights.head).policy(&hidden)) {
                // Adding this leaves the nearest whole number in the low bits, faster than a cast would.
                const ROUNDER: f32 = 12_582_912.0;
                *whole = (weight * RATING_UNIT as f32 + ROUNDER).to_bits() as i16;
            }
            let policy = load(simd, &Features(if mover == Side::First { policy } else { swapped(&policy) }));
            let sums = &*self.sums;
            for (rating, point) in ratings.iter_mut().zip(points) {
                *rating = clipped(load(simd, &sums[point.index()])).pairwise_dot_product(policy).reduce_sum();
            }
            for rating in ratings.iter_mut() {
                *rating = (*rating >> ONE.ilog2()).clamp(-MAX_RATING, MAX_RATING);
            }
        });
    }

    /// The vector instructions that the net uses.
    pub fn level(&self) -> Level {
        self.level
    }
}

impl Evaluator<Gomoku> for ShapeNet {
    fn hash(&self) -> u64 {
        self.weights.hash
    }

    fn reset(&mut self, game: &Gomoku) {
        self.strips = Strips::new(game.stones());
        let pooled = dispatch!(self.level, simd => {
            let mut pooled = i16x32::splat(simd, 0);
            for point in game.stones().empty_points() {
                let mut sums = i16x32::splat(simd, -(THRESHOLD * f32::from(ONE)) as i16);
                for shape in self.strips.shapes(point) {
                    sums += load(simd, &self.weights.rows[shape]);
                }
                sums.store_array(&mut self.sums[point.index()].0);
                pooled += clipped(sums);
            }
            Features(pooled.to_array())
        });
        self.path.clear();
        (self.steps[0].pooled, self.made, self.shared) = (pooled, 0, 0);
    }

    #[inline]
    fn push(&mut self, game: &Gomoku) {
        let mv = (game.last_move(), !game.side_to_move());
        let is_next = self.shared == self.path.len() && self.shared < self.made;
        self.shared += usize::from(is_next && self.steps[self.shared + 1].mv == mv);
        self.path.push(mv);
    }

    #[inline]
    fn pop(&mut self) {
        self.path.pop();
        self.shared = self.shared.min(self.path.len());
    }

    fn evaluate(&mut self, game: &Gomoku) -> Score {
        let odds = dispatch!(self.level, simd => {
            let (inputs, hidden) = self.catch_up(simd, game.side_to_move());
            Head(&self.weights.head).value(&inputs, &hidden)
        });
        Score(((odds * SCORE_UNIT) as i32).clamp(-MAX_SCORE, MAX_SCORE))
    }
}
