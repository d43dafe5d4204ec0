//! The net's inputs: which configuration each has on a board, and which row that selects.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use super::counts::{COUNTS, HOLE_COUNTS, MOBILITIES, QUADRANT_STATES, QUIET_MOVE_PAIRS, counts};
use super::shapes::{CLASSIC_SHAPES, FURTHER_SHAPES, MOVE_SHAPES, Shape};
use crate::games::othello::Board;

const LANES: usize = 16;
/// The images of the shapes that see discs alone, and of those that also see moves.
const DISC_INPUTS: usize = 54;
const MOVE_INPUTS: usize = LANES;
pub const INPUTS: usize = DISC_INPUTS + MOVE_INPUTS + COUNTS;
/// A square is empty, the mover's or the opponent's.
const DISC_STATES: usize = 3;
/// An empty one can also be a move for the mover, for the opponent or for both.
const MOVE_STATES: usize = 6;

pub static PATTERNS: LazyLock<Patterns> = LazyLock::new(Patterns::new);

type Lanes = [u16; LANES];

#[repr(align(64))]
struct Aligned<T>(T);

/// By row of the board and a set of squares in it, each input's sum of the place values of those squares.
struct PlaceValues<const VECTORS: usize>(Box<Aligned<[[[Lanes; VECTORS]; 256]; 8]>>);

impl<const VECTORS: usize> PlaceValues<VECTORS> {
    fn new(shapes: &[Shape], states: usize) -> Self {
        let mut values = Box::new(Aligned([[[[0; LANES]; VECTORS]; 256]; 8]));
        for (input, squares) in shapes.iter().flat_map(Shape::digits).enumerate() {
            for (place, square) in (0..).zip(squares) {
                for set in (0..256).filter(|set| set >> (square % 8) & 1 == 1) {
                    values.0[square / 8][set].as_flattened_mut()[input] += states.pow(place) as u16;
                }
            }
        }
        Self(values)
    }

    #[inline(always)]
    fn of<S: Simd>(&self, simd: S, squares: u64) -> [u16x16<S>; VECTORS] {
        let mut sums = [u16x16::splat(simd, 0); VECTORS];
        for (values, set) in self.0.0.iter().zip(squares.to_le_bytes()) {
            for (sum, part) in sums.iter_mut().zip(&values[usize::from(set)]) {
                *sum += u16x16::load_array_ref(simd, part);
            }
        }
        sums
    }
}

/// The stored row of each configuration. Mirror images share one.
#[derive(Default)]
pub struct Rows {
    pub by_configuration: Vec<u32>,
    pub count: usize,
}

impl Rows {
    /// Returns where the configurations begin.
    fn add(&mut self, mirrored: impl IntoIterator<Item = usize>) -> u32 {
        let first = self.by_configuration.len();
        for (configuration, image) in mirrored.into_iter().enumerate() {
            let shared = (image < configuration).then(|| self.by_configuration[first + image]);
            self.by_configuration.push(shared.unwrap_or(self.count as u32));
            self.count += usize::from(shared.is_none());
        }
        first as u32
    }

    /// Returns that for each image.
    fn add_shapes(&mut self, shapes: &[Shape], states: usize) -> Vec<u32> {
        let add = |shape: &Shape| {
            let first = self.add(shape.mirrored_configurations(states));
            let filed = self.by_configuration.split_off(first as usize);
            self.by_configuration.extend(shape.filed_configurations(states).into_iter().map(|it| filed[it]));
            vec![first; shape.images.len()]
        };
        shapes.iter().flat_map(add).collect()
    }
}

pub struct Patterns {
    discs: PlaceValues<{ DISC_INPUTS.div_ceil(LANES) }>,
    moves: PlaceValues<1>,
    /// Where each input's configurations begin.
    pub offsets: [u32; INPUTS],
    pub rows: Rows,
    /// The rows of the classic shapes and of mobility, which come first.
    pub classic_rows: usize,
}

impl Patterns {
    fn new() -> Self {
        let of_discs: Vec<Shape> =
            CLASSIC_SHAPES.into_iter().chain(FURTHER_SHAPES).map(Shape::named).collect();
        let (of_moves, mut rows) = (MOVE_SHAPES.map(Shape::named), Rows::default());
        let classic = rows.add_shapes(&of_discs[..CLASSIC_SHAPES.len()], DISC_STATES);
        let mobility = vec![rows.add(0..MOBILITIES), rows.add(0..MOBILITIES)];
        let classic_rows = rows.count;
        let offsets = [
            classic,
            rows.add_shapes(&of_discs[CLASSIC_SHAPES.len()..], DISC_STATES),
            rows.add_shapes(&of_moves, MOVE_STATES),
            mobility,
            vec![rows.add(0..QUIET_MOVE_PAIRS), rows.add(0..HOLE_COUNTS)],
            vec![rows.add(0..QUADRANT_STATES); 4],
        ];
        Self {
            discs: PlaceValues::new(&of_discs, DISC_STATES),
            moves: PlaceValues::new(&of_moves, MOVE_STATES),
            offsets: offsets.concat().try_into().expect("the shapes have so many images"),
            rows,
            classic_rows,
        }
    }

    /// Each input's configuration, counted from its offset. `moves` are the mover's.
    #[inline(always)]
    pub fn configurations<S: Simd>(&self, simd: S, board: Board, moves: u64) -> [u16; INPUTS] {
        let (mut configurations, replies) = ([0; INPUTS], board.swapped().moves(simd));
        let (own, other) = (self.discs.of(simd, board.own), self.discs.of(simd, board.other));
        for (part, (own, other)) in
            configurations.as_chunks_mut().0.iter_mut().zip(own.into_iter().zip(other))
        {
            (own + other + other).store_array(part);
        }
        let [own] = self.moves.of(simd, board.own | moves);
        let [other] = self.moves.of(simd, board.other | replies);
        let [playable] = self.moves.of(simd, moves | replies);
        configurations[DISC_INPUTS..][..MOVE_INPUTS]
            .copy_from_slice(&(own + ((other + playable) << 1)).to_array());
        configurations[INPUTS - COUNTS..].copy_from_slice(&counts(simd, board, moves, replies));
        configurations
    }
}
