//! The net's forward and backward pass in floating point.

use std::cell::RefCell;

use fearless_simd::{Level, Simd, dispatch};

use super::table::{self, Layout, PLACES, Row};
use super::{SIDE, Sample};
use crate::game::Side;
use crate::games::gomoku::evaluation::head::{
    Head, Inputs, Lanes, NEARNESS_SCALE, POOLING, add_scaled, dot, nearness_lane,
};
use crate::games::gomoku::evaluation::regions::{BESIDE, DIAGONAL, REGIONS, Regions};
use crate::games::gomoku::evaluation::shapes::{STORED_SHAPES, Strips};
use crate::games::gomoku::evaluation::{LANES, THRESHOLD};
use crate::games::gomoku::{Gomoku, Point, Size};

/// How much the policy's cross-entropy counts beside the value's. The two share the features, and the value needs them more.
pub const POLICY_WEIGHT: f32 = 0.025;
/// A region's partners in the crowding, with how much each counts.
const PARTNERS: [(usize, f32); 5] =
    [(0, 1.0), (BESIDE[0], 1.0), (BESIDE[1], 1.0), (DIAGONAL[0], 0.5), (DIAGONAL[1], 0.5)];

thread_local! {
    /// The expanded table and its slopes, which are too large to allocate for each batch.
    static TABLES: RefCell<[Vec<Row>; 2]> = RefCell::new([(); 2].map(|()| vec![Row::default(); STORED_SHAPES]));
}

/// An empty point.
#[derive(Clone, Copy, Default)]
struct Cell {
    features: Row,
    shapes: [u16; 4],
    region: usize,
    /// The loss's derivative by its rating as a move.
    by_rating: f32,
}

#[derive(Clone, Copy, Default)]
struct Candidate {
    cell: usize,
    /// For each recent move.
    nearness_lanes: [usize; 2],
    is_best: bool,
}

/// One sample's way through the net.
struct Pass<S> {
    simd: S,
    regions: Regions,
    cells: Vec<Cell>,
    candidates: Vec<Candidate>,
    squares: [Row; REGIONS],
    inputs: Inputs,
    hidden: Lanes,
    policy: Lanes,
    /// The loss's derivative by the value.
    by_value: f32,
}

/// The summed loss of `samples`.
pub fn run(weights: &[f32], samples: &[Sample], mut gradient: Option<&mut [f32]>) -> f64 {
    let (empty_board, count) = (Strips::new(Gomoku::default().stones()), weights.len() / Layout::VALUES);
    let mut loss = 0.0;
    TABLES.with_borrow_mut(|[rows, slopes]| {
        dispatch!(Level::new(), simd => for (mover, bucket) in weights.chunks(Layout::VALUES).enumerate() {
            let mut pass = Pass::new(simd);
            let (buckets, head) = ([mover, (mover + 1) % count], Layout::head(bucket));
            table::expand(weights, buckets, rows);
            for sample in samples.iter().filter(|sample| sample.mover as usize % count == mover) {
                pass.look_up(sample, empty_board.clone(), rows);
                loss += f64::from(pass.value_loss(head, sample) + POLICY_WEIGHT * pass.policy_loss(head));
                if let Some(gradient) = &mut gradient {
                    let head_slopes = gradient[mover * Layout::VALUES + Layout::HEAD..].as_chunks_mut().0;
                    let by_inputs = pass.through_head(head, head_slopes);
                    pass.through_cells(&by_inputs, slopes);
                }
            }
            if let Some(gradient) = &mut gradient {
                table::fold(slopes, buckets, gradient);
            }
        });
    });
    loss
}

#[inline(always)]
fn columns(mut row: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let x = (row != 0).then(|| row.trailing_zeros() as usize)?;
        row &= row - 1;
        Some(x)
    })
}

#[inline(always)]
fn product(mut one: Lanes, other: &Lanes) -> Lanes {
    one.iter_mut().zip(other).for_each(|(one, other)| *one *= other);
    one
}

impl<S: Simd> Pass<S> {
    fn new(simd: S) -> Self {
        Self {
            simd,
            regions: Regions::new(Size::default()),
            cells: Vec::new(),
            candidates: Vec::new(),
            squares: [Row::default(); REGIONS],
            inputs: Inputs::default(),
            hidden: [0.0; LANES],
            policy: [0.0; LANES],
            by_value: 0.0,
        }
    }

    #[inline(always)]
    fn look_up(&mut self, sample: &Sample, mut strips: Strips, rows: &[Row]) {
        for (plane, side) in sample.stones.iter().zip([Side::First, Side::Second]) {
            for (y, &row) in plane.iter().enumerate() {
                for x in columns(row) {
                    strips.toggle(Point::at(x, y), side);
                }
            }
        }
        self.cells.clear();
        self.candidates.clear();
        for region in self.regions.all() {
            self.squares[region] = Row::default();
        }
        let (places, mut pooled) = (&PLACES[..], [0.0; LANES]);
        for y in 0..SIDE {
            let empty = !(sample.stones[0][y] | sample.stones[1][y]) & ((1 << SIDE) - 1);
            for x in columns(sample.candidates[y]) {
                let lane = |[other_x, other_y]: [u8; 2]| {
                    nearness_lane(x.abs_diff(other_x.into()), y.abs_diff(other_y.into()))
                };
                self.candidates.push(Candidate {
                    cell: self.cells.len() + (empty & ((1 << x) - 1)).count_ones() as usize,
                    nearness_lanes: [lane(sample.recent[0]), lane(sample.recent[1])],
                    is_best: sample.best == [x as u8, y as u8],
                });
            }
            for x in columns(empty) {
                let (mut shapes, mut features) = ([0; 4], [-THRESHOLD; LANES]);
                for (place, shape) in shapes.iter_mut().zip(strips.shapes(Point::at(x, y))) {
                    *place = places[shape];
                    add_scaled(&mut features, &rows[usize::from(*place)].0, 1.0);
                }
                features.iter_mut().for_each(|sum| *sum = sum.clamp(0.0, 1.0));
                let region = self.regions.of(Point::at(x, y).index());
                add_scaled(&mut pooled, &features, POOLING);
                add_scaled(&mut self.squares[region].0, &product(features, &features), 1.0);
                self.cells.push(Cell { features: Row(features), shapes, region, by_rating: 0.0 });
            }
        }
        self.inputs = Inputs { pooled, crowding: [0.0; LANES] };
        for region in self.regions.all() {
            let mut partners = [0.0; LANES];
            for (offset, share) in PARTNERS {
                add_scaled(&mut partners, &self.squares[region + offset].0, share);
            }
            add_scaled(&mut self.inputs.crowding, &product(partners, &self.squares[region].0), POOLING);
        }
    }

    #[inline(always)]
    fn value_loss(&mut self, head: Head, sample: &Sample) -> f32 {
        self.hidden = head.hidden(&self.inputs);
        let value = head.value(self.simd, &self.inputs.pooled, &self.hidden);
        let target = f32::from(sample.target) / f32::from(u16::MAX);
        self.by_value = 1.0 / (1.0 + (-value).exp()) - target;
        value.max(0.0) - value * target + (-value.abs()).exp().ln_1p()
    }

    /// After the value's.
    #[inline(always)]
    fn policy_loss(&mut self, head: Head) -> f32 {
        self.policy = head.policy(&self.hidden);
        let (mut ratings, mut greatest) = ([0.0; SIDE * SIDE], f32::MIN);
        for (rating, &Candidate { cell, nearness_lanes: [last, own], .. }) in
            ratings.iter_mut().zip(&self.candidates)
        {
            let nearness = head.0[Head::NEARNESS][last] + head.0[Head::NEARNESS + 1][own];
            *rating = dot(self.simd, &self.cells[cell].features.0, &self.policy) + NEARNESS_SCALE * nearness;
            greatest = greatest.max(*rating);
        }
        let odds = &mut ratings[..self.candidates.len()];
        odds.iter_mut().for_each(|rating| *rating = (*rating - greatest).max(-30.0).exp());
        let (share, mut loss) = (1.0 / odds.iter().sum::<f32>(), 0.0);
        for (odds, candidate) in odds.iter().zip(&self.candidates) {
            let chance = odds * share;
            self.cells[candidate.cell].by_rating = POLICY_WEIGHT * (chance - f32::from(candidate.is_best));
            if candidate.is_best {
                loss = -chance.ln();
            }
        }
        loss
    }

    /// Adds to the head's slopes, and returns those of its inputs.
    #[inline(always)]
    fn through_head(&self, head: Head, slopes: &mut [Lanes]) -> Inputs {
        let mut by_policy = [0.0; LANES];
        for &Candidate { cell, nearness_lanes: [last, own], .. } in &self.candidates {
            let Cell { features, by_rating, .. } = &self.cells[cell];
            add_scaled(&mut by_policy, &features.0, *by_rating);
            slopes[Head::NEARNESS][last] += NEARNESS_SCALE * by_rating;
            slopes[Head::NEARNESS + 1][own] += NEARNESS_SCALE * by_rating;
        }
        slopes[Head::VALUE_BIAS][0] += self.by_value;
        add_scaled(&mut slopes[Head::VALUE_OF_HIDDEN], &self.hidden, self.by_value);
        add_scaled(&mut slopes[Head::VALUE_OF_POOLED], &self.inputs.pooled, self.by_value);

        add_scaled(&mut slopes[Head::POLICY_LAYER + LANES], &by_policy, 1.0);
        let mut by_hidden = self.through_rows(head, Head::POLICY_LAYER, &self.hidden, &by_policy, slopes);
        add_scaled(&mut by_hidden, &head.0[Head::VALUE_OF_HIDDEN], self.by_value);
        for (slope, hidden) in by_hidden.iter_mut().zip(self.hidden) {
            *slope = if hidden > 0.0 { *slope } else { 0.0 };
        }
        add_scaled(&mut slopes[Head::HIDDEN_LAYER + LANES], &by_hidden, 1.0);
        let mut pooled = self.through_rows(head, Head::HIDDEN_LAYER, &self.inputs.pooled, &by_hidden, slopes);
        add_scaled(&mut pooled, &head.0[Head::VALUE_OF_POOLED], self.by_value);
        let crowding =
            self.through_rows(head, Head::HIDDEN_OF_CROWDING, &self.inputs.crowding, &by_hidden, slopes);
        Inputs { pooled, crowding }
    }

    #[inline(always)]
    fn through_cells(&self, by_inputs: &Inputs, slopes: &mut [Row]) {
        // By region, the sum of all that its squares are multiplied with.
        let mut partners = [Row::default(); REGIONS];
        for region in self.regions.all() {
            for (offset, share) in PARTNERS {
                add_scaled(&mut partners[region].0, &self.squares[region + offset].0, share);
                add_scaled(&mut partners[region + offset].0, &self.squares[region].0, share);
            }
        }
        let (by_pooled, by_crowding) =
            (by_inputs.pooled.map(|it| POOLING * it), by_inputs.crowding.map(|it| 2.0 * POOLING * it));
        for &Cell { features: Row(ref features), shapes, region, by_rating } in &self.cells {
            let (mut by_sum, partners) = ([0.0; LANES], &partners[region].0);
            for (lane, slope) in by_sum.iter_mut().enumerate() {
                let by_feature = by_pooled[lane]
                    + by_crowding[lane] * partners[lane] * features[lane]
                    + by_rating * self.policy[lane];
                *slope = if (features[lane] > 0.0) & (features[lane] < 1.0) { by_feature } else { 0.0 };
            }
            for shape in shapes {
                add_scaled(&mut slopes[usize::from(shape)].0, &by_sum, 1.0);
            }
        }
    }

    /// Adds the slopes of the rows that weigh `inputs`, and returns those of the inputs.
    #[inline(always)]
    fn through_rows(
        &self,
        head: Head,
        first_row: usize,
        inputs: &Lanes,
        by_outputs: &Lanes,
        slopes: &mut [Lanes],
    ) -> Lanes {
        let mut by_inputs = [0.0; LANES];
        for (lane, by_input) in by_inputs.iter_mut().enumerate() {
            add_scaled(&mut slopes[first_row + lane], by_outputs, inputs[lane]);
            *by_input = dot(self.simd, &head.0[first_row + lane], by_outputs);
        }
        by_inputs
    }
}
