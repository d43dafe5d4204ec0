//! Which squares make up each pattern, and which row each configuration selects.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use crate::games::othello::{Board, Square};

/// Each also stands for its images under the board's symmetries.
const SHAPES: [&str; 11] = [
    "a1 b1 c1 a2 b2 c2 a3 b3 c3",
    "b2 c2 d2 b3 c3 d3 b4 c4 d4",
    "a1 b1 c1 d1 e1 f1 g1 h1 b2 g2",
    "a1 b1 c1 d1 e1 a2 b2 c2 d2 e2",
    "a2 b2 c2 d2 e2 f2 g2 h2",
    "a3 b3 c3 d3 e3 f3 g3 h3",
    "a4 b4 c4 d4 e4 f4 g4 h4",
    "a1 b2 c3 d4 e5 f6 g7 h8",
    "b1 c2 d3 e4 f5 g6 h7",
    "c1 d2 e3 f4 g5 h6",
    "d1 e2 f3 g4 h5",
];
/// The 46 images of the shapes, then the two sides' mobility.
pub const INPUTS: usize = 48;
const MAX_MOBILITY: u32 = 31;

pub static PATTERNS: LazyLock<Patterns> = LazyLock::new(Patterns::new);

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Digits([u16; INPUTS]);

pub struct Patterns {
    /// By row of the board and its discs, the sum of 3^k over those that are each input's kth square.
    digits: Box<[[Digits; 256]; 8]>,
    /// Where each input's configurations begin.
    pub offsets: [u32; INPUTS],
    /// The stored row of each configuration. Mirror images share one.
    pub rows: Vec<u32>,
    pub stored_rows: usize,
}

fn image(square: usize, symmetry: usize) -> usize {
    let turned = if symmetry & 4 == 0 { square } else { square % 8 * 8 + square / 8 };
    turned ^ [0, 7, 56, 63][symmetry % 4]
}

impl Patterns {
    fn new() -> Self {
        let digits = vec![[Digits([0; INPUTS]); 256]; 8].try_into().ok().expect("there are eight");
        let mut patterns = Self { digits, offsets: [0; INPUTS], rows: Vec::new(), stored_rows: 0 };
        let mut input = 0;
        for shape in SHAPES {
            let shape: Vec<usize> = shape.split(' ').filter_map(Square::named).map(Square::index).collect();
            let (mut seen, mut mirror) = (Vec::new(), None);
            for symmetry in 0..8 {
                let squares: Vec<usize> = shape.iter().map(|&square| image(square, symmetry)).collect();
                let set: u64 = squares.iter().map(|square| 1 << square).sum();
                if !seen.contains(&set) {
                    seen.push(set);
                    patterns.add_input(input, &squares);
                    input += 1;
                } else if set == seen[0] && squares != shape {
                    mirror = squares.iter().map(|square| shape.iter().position(|it| it == square)).collect();
                }
            }
            patterns.add_configurations(mirror.unwrap_or_else(|| (0..shape.len()).collect()));
        }
        for input in input..INPUTS {
            patterns.offsets[input] = patterns.rows.len() as u32;
            (0..=MAX_MOBILITY).for_each(|_| patterns.add_row());
        }
        patterns
    }

    fn add_input(&mut self, input: usize, squares: &[usize]) {
        self.offsets[input] = self.rows.len() as u32;
        for (place, square) in (0..).zip(squares) {
            for discs in (0..256).filter(|discs| discs >> (square % 8) & 1 == 1) {
                self.digits[square / 8][discs].0[input] += 3u16.pow(place);
            }
        }
    }

    /// `mirror` says where each of a shape's squares goes in its mirror image.
    fn add_configurations(&mut self, mirror: Vec<usize>) {
        let mut mirrored = vec![0];
        for place in mirror {
            let weight = 3usize.pow(place as u32);
            mirrored =
                (0..3).flat_map(|digit| mirrored.iter().map(move |lower| lower + digit * weight)).collect();
        }
        let first = self.rows.len();
        for (configuration, image) in mirrored.into_iter().enumerate() {
            if image < configuration { self.rows.push(self.rows[first + image]) } else { self.add_row() }
        }
    }

    fn add_row(&mut self) {
        self.rows.push(self.stored_rows as u32);
        self.stored_rows += 1;
    }

    /// Each input's configuration, counted from its offset. `moves` are the mover's.
    #[inline(always)]
    pub fn configurations<S: Simd>(&self, simd: S, board: Board, moves: u64) -> [u16; INPUTS] {
        let mut sums = [[u16x16::splat(simd, 0); INPUTS / 16]; 2];
        for (sums, discs) in sums.iter_mut().zip([board.own, board.other]) {
            for (digits, row) in self.digits.iter().zip(discs.to_le_bytes()) {
                for (sum, part) in sums.iter_mut().zip(digits[usize::from(row)].0.as_chunks().0) {
                    *sum += u16x16::load_array_ref(simd, part);
                }
            }
        }
        let mut configurations = [0; INPUTS];
        for (index, part) in configurations.as_chunks_mut().0.iter_mut().enumerate() {
            (sums[0][index] + sums[1][index] + sums[1][index]).store_array(part);
        }
        configurations[INPUTS - 2] = moves.count_ones().min(MAX_MOBILITY) as u16;
        configurations[INPUTS - 1] = board.swapped().moves(simd).count_ones().min(MAX_MOBILITY) as u16;
        configurations
    }
}
