//! The groups of squares that the net looks at. Each shape also stands for its images under the board's symmetries.

use crate::games::othello::Square;

/// Logistello's, with a block inside each corner.
pub const CLASSIC_SHAPES: [&str; 11] = [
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
pub const FURTHER_SHAPES: [&str; 2] = ["a1 c1 d1 e1 f1 h1 c2 d2 e2 f2", "a1 b1 c1 d1 a2 b2 c2 a3 b3 a4"];
/// These also see who can play on each empty square, which depends on discs far outside them.
pub const MOVE_SHAPES: [&str; 4] =
    ["b1 c1 d1 e1 f1 g1", "b2 c2 d2 e2 f2 g2", "c3 d3 e3 f3", "a1 b1 c1 a2 b2 a3"];

pub struct Shape {
    /// The squares of each place that the shape has on the board.
    pub images: Vec<Vec<usize>>,
    /// Where each of its squares goes in its mirror image.
    mirror: Vec<usize>,
    /// The places of its squares, from the one that is turned most often to the steadiest.
    by_steadiness: Vec<usize>,
}

impl Shape {
    pub fn named(squares: &str) -> Self {
        let shape: Vec<usize> = squares.split(' ').filter_map(Square::named).map(Square::index).collect();
        let (mut images, mut mirror) = (Vec::<Vec<usize>>::new(), None);
        for symmetry in 0..8 {
            let squares: Vec<usize> = shape.iter().map(|&square| image(square, symmetry)).collect();
            match images.iter().position(|image| squares.iter().all(|square| image.contains(square))) {
                None => images.push(squares),
                Some(0) if squares != shape => {
                    mirror = squares.iter().map(|square| shape.iter().position(|it| it == square)).collect();
                }
                Some(_) => {}
            }
        }
        let mut by_steadiness: Vec<usize> = (0..shape.len()).collect();
        by_steadiness.sort_by_key(|&place| steadiness(shape[place]));
        Self { images, mirror: mirror.unwrap_or_else(|| (0..shape.len()).collect()), by_steadiness }
    }

    /// The mirror image of each configuration, when a square has so many states. A file numbers the configurations
    /// with a digit for each square, the first that is named lowest.
    pub fn mirrored_configurations(&self, states: usize) -> Vec<usize> {
        with_digits_at(&self.mirror, states)
    }

    /// Each image's squares in the order of the digits in memory, where the steadiest are highest. The rows that a
    /// search reads then share cache lines.
    pub fn digits(&self) -> impl Iterator<Item = Vec<usize>> {
        self.images.iter().map(|squares| self.by_steadiness.iter().map(|&place| squares[place]).collect())
    }

    /// A file's number for each configuration in memory.
    pub fn filed_configurations(&self, states: usize) -> Vec<usize> {
        with_digits_at(&self.by_steadiness, states)
    }
}

/// Each number in turn, with its digits moved to these places.
fn with_digits_at(places: &[usize], base: usize) -> Vec<usize> {
    places.iter().fold(vec![0], |lower, &place| {
        let weight = base.pow(place as u32);
        (0..base).flat_map(|digit| lower.iter().map(move |lower| lower + digit * weight)).collect()
    })
}

/// Squares change the less, the nearer they are to an edge and to a corner. An X-square stays empty for long.
fn steadiness(square: usize) -> i32 {
    let [file, row] = [square % 8, square / 8].map(|line| line.min(7 - line) as i32);
    4 * i32::from((file, row) == (1, 1)) - 3 * file.min(row) - file - row
}

fn image(square: usize, symmetry: usize) -> usize {
    let turned = if symmetry & 4 == 0 { square } else { square % 8 * 8 + square / 8 };
    turned ^ [0, 7, 56, 63][symmetry % 4]
}
