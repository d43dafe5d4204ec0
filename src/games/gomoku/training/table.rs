//! The trainer's weights. A shape's row is the sum of its own and one that it shares with all shapes of its kind,
//! so that what is learnt of an open three holds for every way of making one.

use std::sync::LazyLock;

use crate::games::gomoku::evaluation::head::{Head, Lanes};
use crate::games::gomoku::evaluation::shapes::{self, Prospect, SHAPES, STORED_SHAPES};
use crate::games::gomoku::evaluation::{Bucket, LANES, WIDTH};

/// Where things begin in a bucket's weights. The shapes' own rows come first.
pub struct Layout;

impl Layout {
    pub const KINDS: usize = STORED_SHAPES * WIDTH;
    pub const HEAD: usize = Self::KINDS + Prospect::KINDS * Prospect::KINDS * WIDTH;
    pub const VALUES: usize = Self::HEAD + Head::ROWS * LANES;

    pub fn head(bucket: &[f32]) -> Head<'_> {
        Head(bucket[Self::HEAD..].as_chunks().0.try_into().expect("the head comes last"))
    }
}

/// A stored shape's features for the mover and for the opponent, or their slopes.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Row(pub Lanes);

/// By stored shape, the row of its kind.
static KIND_ROWS: LazyLock<Vec<usize>> = LazyLock::new(|| {
    let row = |[own, other]: [Prospect; 2]| STORED_SHAPES + own.kind() * Prospect::KINDS + other.kind();
    shapes::prospects().into_iter().map(row).collect()
});
/// By shape, its place in an expanded table. The first holds no stone, and stays zero.
pub static PLACES: LazyLock<Vec<u16>> = LazyLock::new(|| {
    (0..SHAPES).map(|shape| shapes::stored_rows(shape).map_or(0, |[own, _]| own as u16)).collect()
});
/// Each stored shape that holds a stone, with itself as the opponent sees it.
static VIEWS: LazyLock<Vec<[usize; 2]>> = LazyLock::new(|| {
    let views: std::collections::BTreeSet<_> = (0..SHAPES).filter_map(shapes::stored_rows).collect();
    views.into_iter().collect()
});

#[inline(always)]
fn stored_row(bucket: &[f32], shape: usize) -> [f32; WIDTH] {
    let rows: &[[f32; WIDTH]] = bucket.as_chunks().0;
    let (mut row, of_kind) = (rows[shape], rows[KIND_ROWS[shape]]);
    row.iter_mut().zip(of_kind).for_each(|(sum, more)| *sum += more);
    row
}

pub fn exported(bucket: &[f32]) -> Bucket {
    let rows = (0..STORED_SHAPES).map(|shape| stored_row(bucket, shape)).collect();
    Bucket { rows, head: Box::new(*Layout::head(bucket).0) }
}

/// A file holds only each shape's sum, so the kinds start again from nothing.
pub fn imported(Bucket { rows, head }: &Bucket) -> Vec<f32> {
    [rows.as_flattened(), &[0.0; Layout::HEAD - Layout::KINDS], head.as_flattened()].concat()
}

/// `buckets` are the mover's and the opponent's.
#[inline(always)]
pub fn expand(weights: &[f32], buckets: [usize; 2], table: &mut [Row]) {
    for views in VIEWS.iter() {
        for (half, lanes) in table[views[0]].0.as_chunks_mut().0.iter_mut().enumerate() {
            *lanes = stored_row(&weights[buckets[half] * Layout::VALUES..], views[half]);
        }
    }
}

/// Adds the slopes of an expanded table to those of the weights that it was made from, and clears them.
#[inline(always)]
pub fn fold(slopes: &mut [Row], buckets: [usize; 2], gradient: &mut [f32]) {
    for views in VIEWS.iter() {
        let Row(lanes) = std::mem::take(&mut slopes[views[0]]);
        for (half, lanes) in lanes.as_chunks::<WIDTH>().0.iter().enumerate() {
            let rows: &mut [[f32; WIDTH]] = gradient[buckets[half] * Layout::VALUES..].as_chunks_mut().0;
            for row in [views[half], KIND_ROWS[views[half]]] {
                rows[row].iter_mut().zip(lanes).for_each(|(sum, slope)| *sum += slope);
            }
        }
    }
    slopes[0] = Row::default();
}
