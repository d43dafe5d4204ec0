//! The net as the search runs it. Moves are only noted until an answer is wanted, so a position that the
//! table or the rules settle costs nothing.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x32, i32x16, u16x32};

use super::file::{Features, ONE, Weights};
use super::head::{Head, Inputs, Lanes, POOLING, swapped};
use super::regions::{BESIDE, DIAGONAL, REGIONS, Regions};
use super::shapes::Strips;
use super::{LANES, MAX_SCORE, RATING_UNIT, SCORE_UNIT, THRESHOLD};
use crate::game::{Game, Score, Side};
use crate::games::gomoku::point::GRID_POINTS;
use crate::games::gomoku::{Gomoku, Point, Size};
use crate::search::Evaluator;

/// No rating is further from 0 than this.
const MAX_RATING: i32 = 64 * RATING_UNIT;
/// A stone is in the shapes of this many points.
const MAX_CHANGES: usize = 32;
/// 1.0 in a feature's square.
const SQUARE_ONE: u16 = 512;
const ZERO: Features = Features([0; LANES]);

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
    regions: Regions,
    /// The last position asked about, as its mover, the head's inputs and its hidden units.
    latest: Option<(Side, Inputs, Lanes)>,
}

/// A move that has been made, and what it takes to undo it.
#[derive(Clone)]
struct Step {
    /// The features summed over the board after it. The sums may wrap.
    pooled: Features,
    /// Their squares, summed by region.
    squares: [Features; REGIONS],
    former_sums: [Features; MAX_CHANGES],
    changed_points: [u16; MAX_CHANGES],
    changes: usize,
    mv: (Point, Side),
}

impl Step {
    const BLANK: Self = Self {
        pooled: ZERO,
        squares: [ZERO; REGIONS],
        former_sums: [ZERO; MAX_CHANGES],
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

/// Of clipped features. One factor is a little short, so that the product fits its lane.
#[inline(always)]
fn squared<S: Simd>(features: i16x32<S>) -> i16x32<S> {
    const SHIFT: u32 = 2 * ONE.ilog2() - SQUARE_ONE.ilog2();
    let product: u16x32<S> = (features * (features - 1)).bitcast();
    ((product + (1 << SHIFT) / 2) >> SHIFT).bitcast()
}

#[inline(always)]
fn add_to<S: Simd>(simd: S, sums: &mut Features, more: i16x32<S>) {
    (load(simd, sums) + more).store_array(&mut sums.0);
}

impl Step {
    /// Doubled.
    #[inline(always)]
    fn crowding<S: Simd>(&self, simd: S, regions: &Regions) -> [i32; LANES] {
        // Products come summed in pairs of lanes, so the even ones are also summed alone.
        let even_lanes: i16x32<S> = i32x16::splat(simd, 0xffff).bitcast();
        let [mut pairs, mut evens] = [i32x16::splat(simd, 0); 2];
        for region in regions.all() {
            let around = &self.squares[region..][..=DIAGONAL[1]];
            let own = load(simd, &around[0]);
            let beside = load(simd, &around[BESIDE[0]]) + load(simd, &around[BESIDE[1]]);
            let diagonal = load(simd, &around[DIAGONAL[0]]) + load(simd, &around[DIAGONAL[1]]);
            let partners = ((own + beside) << 1) + diagonal;
            pairs += own.pairwise_dot_product(partners);
            evens += (own & even_lanes).pairwise_dot_product(partners);
        }
        let (mut crowding, odds) = ([0; LANES], pairs - evens);
        let (low, high) = crowding.split_at_mut(LANES / 2);
        evens.zip_low(odds).store_slice(low);
        evens.zip_high(odds).store_slice(high);
        crowding
    }

    #[inline(always)]
    fn inputs<S: Simd>(&self, simd: S, regions: &Regions, mover: Side) -> Inputs {
        let (mut pooled, mut crowding, mut inputs) =
            (self.pooled.0, self.crowding(simd, regions), Inputs::default());
        if mover == Side::Second {
            (pooled, crowding) = (swapped(&pooled), swapped(&crowding));
        }
        for lane in 0..LANES {
            inputs.pooled[lane] = f32::from(pooled[lane] as u16) * (POOLING / f32::from(ONE));
            inputs.crowding[lane] = crowding[lane] as f32 * (POOLING / 2.0 / f32::from(SQUARE_ONE).powi(2));
        }
        inputs
    }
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
            sums: Box::new([ZERO; GRID_POINTS]),
            regions: Regions::new(Size::default()),
            latest: None,
        }
    }

    #[cfg(test)]
    pub fn on_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    #[inline(always)]
    fn make<S: Simd>(&mut self, simd: S, (point, side): (Point, Side)) {
        self.made += 1;
        if self.made == self.steps.len() {
            self.steps.push(Step::BLANK);
        }
        let [before, step] = &mut self.steps[self.made - 1..=self.made] else {
            unreachable!("those are two")
        };
        for region in self.regions.all() {
            load(simd, &before.squares[region]).store_array(&mut step.squares[region].0);
        }
        let (mut pooled, sums, rows) = (load(simd, &before.pooled), &mut *self.sums, &self.weights.rows[..]);
        let mut changes = 0;
        if point != Point::NOWHERE {
            let taken = clipped(load(simd, &sums[point.index()]));
            pooled -= taken;
            add_to(simd, &mut step.squares[self.regions.of(point.index())], -squared(taken));
            for (index, [before, after]) in self.strips.changes(point, side) {
                let old = load(simd, &sums[index]);
                let new = old + load(simd, &rows[after]) - load(simd, &rows[before]);
                pooled += clipped(new) - clipped(old);
                add_to(
                    simd,
                    &mut step.squares[self.regions.of(index)],
                    squared(clipped(new)) - squared(clipped(old)),
                );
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

    /// The mover's head, its inputs and its hidden units at the end of the path.
    #[inline(always)]
    fn catch_up<S: Simd>(&mut self, simd: S, mover: Side) -> (Head<'_>, &Inputs, &Lanes) {
        if self.made > self.shared || self.made < self.path.len() {
            self.latest = None;
        }
        while self.made > self.shared {
            self.unmake();
        }
        while let Some(&mv) = self.path.get(self.made) {
            self.make(simd, mv);
        }
        self.shared = self.made;
        let head = Head(&self.weights.heads[mover as usize]);
        if self.latest.as_ref().is_none_or(|latest| latest.0 != mover) {
            let inputs = self.steps[self.made].inputs(simd, &self.regions, mover);
            self.latest = Some((mover, inputs, head.hidden(&inputs)));
        }
        let (_, inputs, hidden) = self.latest.as_ref().expect("it has just been set");
        (head, inputs, hidden)
    }

    /// Rates each of `points` as the mover's move. Only the ratings' differences mean anything.
    pub fn rate(&mut self, game: &Gomoku, points: &[Point], ratings: &mut [i32]) {
        dispatch!(self.level, simd => {
            let (mover, mut policy) = (game.side_to_move(), [0; LANES]);
            let (head, _, hidden) = self.catch_up(simd, mover);
            for (whole, weight) in policy.iter_mut().zip(head.policy(hidden)) {
                // Adding this leaves the nearest whole number in the low bits, faster than a cast would.
                const ROUNDER: f32 = 12_582_912.0;
                *whole = (weight * RATING_UNIT as f32 + ROUNDER).to_bits() as i16;
            }
            let policy = load(simd, &Features(if mover == Side::First { policy } else { swapped(&policy) }));
            // Moves before the root do not count, so that a position is searched alike however it was set up.
            let recent = [0, 1].map(|age| self.path.iter().nth_back(age).map_or(Point::NOWHERE, |mv| mv.0));
            let sums = &*self.sums;
            let [after_last, after_own] = [0, 1].map(|age| match recent[age] {
                Point::NOWHERE => &[0; GRID_POINTS],
                _ => &self.weights.nearness[mover as usize][age],
            });
            for (rating, point) in ratings.iter_mut().zip(points) {
                let offset = |age: usize| point.index().wrapping_sub(recent[age].index()) % GRID_POINTS;
                let product = clipped(load(simd, &sums[point.index()])).pairwise_dot_product(policy).reduce_sum();
                *rating = (product >> ONE.ilog2()) + i32::from(after_last[offset(0)]) + i32::from(after_own[offset(1)]);
            }
            ratings.iter_mut().for_each(|rating| *rating = (*rating).clamp(-MAX_RATING, MAX_RATING));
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
        if game.size() != self.regions.size {
            self.regions = Regions::new(game.size());
            // Beyond the board's regions, every step must be blank.
            self.steps.truncate(1);
        }
        (self.strips, self.latest) = (Strips::new(game.stones()), None);
        self.steps[0].squares.fill(ZERO);
        let pooled = dispatch!(self.level, simd => {
            let mut pooled = i16x32::splat(simd, 0);
            for point in game.stones().empty_points() {
                let mut sums = i16x32::splat(simd, -(THRESHOLD * f32::from(ONE)) as i16);
                for shape in self.strips.shapes(point) {
                    sums += load(simd, &self.weights.rows[shape]);
                }
                sums.store_array(&mut self.sums[point.index()].0);
                add_to(simd, &mut self.steps[0].squares[self.regions.of(point.index())], squared(clipped(sums)));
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
            let (head, inputs, hidden) = self.catch_up(simd, game.side_to_move());
            head.value(simd, &inputs.pooled, hidden)
        });
        Score(((odds * SCORE_UNIT) as i32).clamp(-MAX_SCORE, MAX_SCORE))
    }
}
