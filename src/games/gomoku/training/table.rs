//! The trainer's weights. A shape's row is the sum of its own and one that it shares with all shapes of its kind,
//! so that what is learnt of an open three holds for every way of making one.

use std::sync::LazyLock;

use crate::games::gomoku::evaluation::head::{Head, Lanes};
use crate::games::gomoku::evaluation::shapes::{self, Prospect, SHAPES, STORED_SHAPES};
use crate::games::gomoku::evaluation::{LANES, WIDTH};

/// Where things begin in the list of weights. The shapes' own rows come first.
pub struct Layout;

impl Layout {
    pub const KINDS: usize = STORED_SHAPES * WIDTH;
    pub const HEAD: usize = Self::KINDS + Prospect::KINDS * Prospect::KINDS * WIDTH;
    pub const VALUES: usize = Self::HEAD + Head::ROWS * LANES;

    pub fn head(weights: &[f32]) -> Head<'_> {
        Head(weights[Self::HEAD..].as_chunks().0.try_into().expect("the head comes last"))
    }
}

/// By stored shape, the row of its kind.
static KIND_ROWS: LazyLock<Vec<usize>> = LazyLock::new(|| {
    let row = |[own, other]: [Prospect; 2]| STORED_SHAPES + own.kind() * Prospect::KINDS + other.kind();
    shapes::prospects().into_iter().map(row).collect()
});
static STORED_ROWS: LazyLock<Vec<Option<[usize; 2]>>> =
    LazyLock::new(|| (0..SHAPES).map(shapes::stored_rows).collect());

pub fn stored_rows(weights: &[f32]) -> Vec<[f32; WIDTH]> {
    let rows: &[[f32; WIDTH]] = weights.as_chunks().0;
    rows.iter()
        .zip(&*KIND_ROWS)
        .map(|(own, &kind)| std::array::from_fn(|lane| own[lane] + rows[kind][lane]))
        .collect()
}

/// By shape, the mover's features and the opponent's, as if the mover were Black.
pub fn expand(weights: &[f32], table: &mut Vec<Lanes>) {
    let stored = stored_rows(weights);
    table.resize(SHAPES, [0.0; LANES]);
    for (lanes, rows) in table.iter_mut().zip(&*STORED_ROWS) {
        for (half, row) in lanes.as_chunks_mut().0.iter_mut().zip(rows.iter().flatten()) {
            *half = stored[*row];
        }
    }
}

/// Adds the slopes of an expanded table to those of the weights that it was made from, and clears them.
pub fn fold(slopes: &mut [Lanes], gradient: &mut [f32]) {
    let gradient: &mut [[f32; WIDTH]] = gradient.as_chunks_mut().0;
    for (lanes, rows) in slopes.iter_mut().zip(&*STORED_ROWS) {
        for (half, &row) in lanes.as_chunks::<WIDTH>().0.iter().zip(rows.iter().flatten()) {
            for target in [row, KIND_ROWS[row]] {
                gradient[target].iter_mut().zip(half).for_each(|(sum, slope)| *sum += slope);
            }
        }
        *lanes = [0.0; LANES];
    }
}
