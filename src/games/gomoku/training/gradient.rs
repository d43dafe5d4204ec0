//! The net's forward and backward pass in floating point.

use std::cell::RefCell;

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch};

use super::table::{self, Layout};
use super::{SIDE, Sample};
use crate::game::Side;
use crate::games::gomoku::evaluation::head::{Head, Lanes, POOLING, add_scaled, dot};
use crate::games::gomoku::evaluation::shapes::{SHAPES, Strips};
use crate::games::gomoku::evaluation::{LANES, THRESHOLD};
use crate::games::gomoku::{Gomoku, Point};

/// How much the policy's cross-entropy counts beside the value's.
const POLICY_WEIGHT: f32 = 0.15;

thread_local! {
    /// The expanded table and its slopes, which are too large to allocate for each batch.
    static TABLES: RefCell<[Vec<Lanes>; 2]> = RefCell::default();
}

/// An empty point.
struct Cell {
    features: Lanes,
    shapes: [u16; 4],
    is_candidate: bool,
    is_best: bool,
    /// Of a candidate: the chance that the policy gives it.
    chance: f32,
}

type Cells = ArrayVec<Cell, { SIDE * SIDE }>;

/// The summed loss of `samples`.
pub fn run(weights: &[f32], samples: &[Sample], mut gradient: Option<&mut [f32]>) -> f64 {
    TABLES.with_borrow_mut(|[rows, slopes]| {
        table::expand(weights, rows);
        slopes.resize(SHAPES, [0.0; LANES]);
        let (head, empty_board) = (Layout::head(weights), Strips::new(Gomoku::default().stones()));
        let (mut loss, mut cells) = (0.0, Cells::new());
        dispatch!(Level::new(), _simd => for sample in samples {
            look_up(sample, empty_board.clone(), rows, &mut cells);
            let pass = Pass::forward(head, sample, &mut cells);
            loss += f64::from(pass.loss);
            if let Some(gradient) = &mut gradient {
                pass.backward(head, &cells, gradient[Layout::HEAD..].as_chunks_mut().0, slopes);
            }
        });
        if let Some(gradient) = gradient {
            table::fold(slopes, gradient);
        }
        loss
    })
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
fn look_up(sample: &Sample, mut strips: Strips, rows: &[Lanes], cells: &mut Cells) {
    for (plane, side) in sample.stones.iter().zip([Side::First, Side::Second]) {
        for (y, &row) in plane.iter().enumerate() {
            columns(row).for_each(|x| strips.toggle(Point::at(x, y), side));
        }
    }
    cells.clear();
    for y in 0..SIDE {
        for x in columns(!(sample.stones[0][y] | sample.stones[1][y]) & ((1 << SIDE) - 1)) {
            let shapes = strips.shapes(Point::at(x, y));
            let [a, b, c, d] = shapes.map(|shape| &rows[shape]);
            let mut features = [0.0; LANES];
            for (lane, feature) in features.iter_mut().enumerate() {
                *feature = ((a[lane] + b[lane]) + (c[lane] + d[lane]) - THRESHOLD).clamp(0.0, 1.0);
            }
            cells.push(Cell {
                features,
                shapes: shapes.map(|shape| shape as u16),
                is_candidate: sample.candidates[y] >> x & 1 == 1,
                is_best: sample.best == [x as u8, y as u8],
                chance: 0.0,
            });
        }
    }
}

struct Pass {
    pooled: Lanes,
    hidden: Lanes,
    policy: Lanes,
    /// The loss's derivative by the value.
    by_value: f32,
    loss: f32,
}

impl Pass {
    #[inline(always)]
    fn forward(head: Head, sample: &Sample, cells: &mut Cells) -> Self {
        let mut pooled = [0.0; LANES];
        for cell in cells.iter() {
            add_scaled(&mut pooled, &cell.features, POOLING);
        }
        let hidden = head.hidden(&pooled);
        let (value, policy) = (head.value(&pooled, &hidden), head.policy(&hidden));
        let target = f32::from(sample.target) / f32::from(u16::MAX);
        let value_loss = value.max(0.0) - value * target + (-value.abs()).exp().ln_1p();

        let mut greatest = f32::MIN;
        for cell in cells.iter_mut().filter(|cell| cell.is_candidate) {
            cell.chance = dot(&cell.features, &policy);
            greatest = greatest.max(cell.chance);
        }
        let (mut total, mut policy_loss) = (0.0, 0.0);
        for cell in cells.iter_mut().filter(|cell| cell.is_candidate) {
            cell.chance = (cell.chance - greatest).max(-30.0).exp();
            total += cell.chance;
        }
        for cell in cells.iter_mut().filter(|cell| cell.is_candidate) {
            cell.chance /= total;
            if cell.is_best {
                policy_loss = -cell.chance.ln();
            }
        }
        let by_value = 1.0 / (1.0 + (-value).exp()) - target;
        Self { pooled, hidden, policy, by_value, loss: value_loss + POLICY_WEIGHT * policy_loss }
    }

    #[inline(always)]
    fn backward(&self, head: Head, cells: &Cells, head_slopes: &mut [Lanes], slopes: &mut [Lanes]) {
        let by_rating = |cell: &Cell| {
            POLICY_WEIGHT * (cell.chance - f32::from(u8::from(cell.is_best && cell.is_candidate)))
        };
        let mut by_policy = [0.0; LANES];
        for cell in cells.iter().filter(|cell| cell.is_candidate) {
            add_scaled(&mut by_policy, &cell.features, by_rating(cell));
        }
        head_slopes[Head::VALUE_BIAS][0] += self.by_value;
        add_scaled(&mut head_slopes[Head::VALUE_OF_HIDDEN], &self.hidden, self.by_value);
        add_scaled(&mut head_slopes[Head::VALUE_OF_POOLED], &self.pooled, self.by_value);

        let mut by_hidden = through_layer(head, Head::POLICY_LAYER, &self.hidden, &by_policy, head_slopes);
        add_scaled(&mut by_hidden, &head.0[Head::VALUE_OF_HIDDEN], self.by_value);
        for (slope, hidden) in by_hidden.iter_mut().zip(self.hidden) {
            *slope = if hidden > 0.0 { *slope } else { 0.0 };
        }
        let mut by_pooled = through_layer(head, Head::HIDDEN_LAYER, &self.pooled, &by_hidden, head_slopes);
        add_scaled(&mut by_pooled, &head.0[Head::VALUE_OF_POOLED], self.by_value);

        for cell in cells {
            let (mut by_sum, by_rating) = ([0.0; LANES], by_rating(cell));
            for (lane, slope) in by_sum.iter_mut().enumerate() {
                let by_feature = POOLING * by_pooled[lane] + by_rating * self.policy[lane];
                *slope =
                    if (cell.features[lane] > 0.0) & (cell.features[lane] < 1.0) { by_feature } else { 0.0 };
            }
            for shape in cell.shapes {
                add_scaled(&mut slopes[usize::from(shape)], &by_sum, 1.0);
            }
        }
    }
}

/// Adds the slopes of a layer's weights, and returns those of its inputs.
#[inline(always)]
fn through_layer(
    head: Head,
    first_row: usize,
    inputs: &Lanes,
    by_outputs: &Lanes,
    slopes: &mut [Lanes],
) -> Lanes {
    let mut by_inputs = [0.0; LANES];
    add_scaled(&mut slopes[first_row + LANES], by_outputs, 1.0);
    for (lane, by_input) in by_inputs.iter_mut().enumerate() {
        add_scaled(&mut slopes[first_row + lane], by_outputs, inputs[lane]);
        *by_input = dot(&head.0[first_row + lane], by_outputs);
    }
    by_inputs
}
