//! Regions of three by three points. A threat counts for more when others lie near it, which a sum over the whole
//! board cannot tell. So each feature's squares are also summed by region, and its *crowding* adds up the
//! products of those sums, for each region with itself and with its neighbours.

use std::collections::BTreeSet;

use crate::games::gomoku::Size;
use crate::games::gomoku::point::GRID_POINTS;

const SIDE: usize = 3;
/// An empty region lies on either side of each row, and a row of them after the last.
const STRIDE: usize = Size::LENGTHS.end().div_ceil(SIDE) + 2;
pub const REGIONS: usize = STRIDE * (STRIDE - 1);
/// The offsets of the later regions that share a side with one. A region's product with itself counts as theirs do.
pub const BESIDE: [usize; 2] = [1, STRIDE];
/// Those that share only a corner, and count half.
pub const DIAGONAL: [usize; 2] = [STRIDE - 1, STRIDE + 1];

/// How a board is divided: evenly about its middle, so that mirror images are judged alike.
#[derive(Clone)]
pub struct Regions {
    pub size: Size,
    by_point: [u8; GRID_POINTS],
    all: Vec<u8>,
}

impl Regions {
    pub fn new(size: Size) -> Self {
        // With so many more points at either end, a length is a multiple of three.
        let (left, bottom) = (size.width() % SIDE, size.height() % SIDE);
        let mut by_point = [0; GRID_POINTS];
        for point in size.points() {
            let (x, y) = point.coordinates();
            by_point[point.index()] = ((y + bottom) / SIDE * STRIDE + (x + left) / SIDE + 1) as u8;
        }
        let all: BTreeSet<u8> = size.points().map(|point| by_point[point.index()]).collect();
        Self { size, by_point, all: all.into_iter().collect() }
    }

    /// Of the point with this index.
    #[inline(always)]
    pub fn of(&self, index: usize) -> usize {
        self.by_point[index % GRID_POINTS].into()
    }

    #[inline(always)]
    pub fn all(&self) -> impl Iterator<Item = usize> {
        self.all.iter().map(|&region| region.into())
    }
}
