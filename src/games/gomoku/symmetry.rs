//! The board's mirror images and, if it is square, its turns.

use super::point::MARGIN;
use super::position::key_of;
use super::{Content, Gomoku, Point};
use crate::engine::book::Booked;
use crate::game::{Game, Side};

impl Booked for Gomoku {
    const LISTS_IMAGES_ONCE: bool = true;

    fn symmetries(&self) -> usize {
        if self.size().is_square() { 8 } else { 4 }
    }

    fn image(&self, point: Point, symmetry: usize) -> Point {
        let ((x, y), size) = (point.coordinates(), self.size());
        let x = if symmetry & 1 == 0 { x } else { size.width() - 1 - x };
        let y = if symmetry & 2 == 0 { y } else { size.height() - 1 - y };
        if symmetry & 4 == 0 { Point::at(x, y) } else { Point::at(y, x) }
    }

    fn book_key(&self, symmetry: usize) -> u64 {
        let (stones, mut key) = (self.stones(), self.zobrist_key());
        for row in stones.rows() {
            let [black, white] = [Side::First, Side::Second].map(|side| stones.on(row).stones.of(side));
            let taken = ((1 << self.size().width()) - 1) << MARGIN & !stones.on(row).empty;
            let kinds = [Content::Stone(Side::First), Content::Stone(Side::Second), Content::Dead];
            for (places, content) in [black, white, taken & !(black | white)].into_iter().zip(kinds) {
                for point in row.points(places) {
                    key ^= key_of(point, content) ^ key_of(self.image(point, symmetry), content);
                }
            }
        }
        key
    }
}
