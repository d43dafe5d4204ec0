//! The refresh cache ("Finny tables"): the sums last worked out in each view, so that a king's return to a bucket
//! costs only the pieces that have moved since.

use cozy_chess::{BitBoard, Board, Color, Piece};
use fearless_simd::Simd;

use super::features::View;
use super::kernels;
use super::network::{Block, Network};

#[derive(Clone)]
struct Entry {
    pieces: [[BitBoard; Piece::NUM]; Color::NUM],
    sums: Vec<Block>,
}

#[derive(Clone)]
pub struct RefreshCache(Vec<Entry>);

impl RefreshCache {
    pub fn new(network: &Network) -> Self {
        let empty_board = Entry { pieces: Default::default(), sums: network.row(network.bias_row()).into() };
        Self(vec![empty_board; View::COUNT])
    }

    #[inline(always)]
    pub fn sums<S: Simd>(&mut self, simd: S, network: &Network, board: &Board, view: View) -> &[Block] {
        let Entry { pieces, sums } = &mut self.0[view.index()];
        for color in Color::ALL {
            for piece in Piece::ALL {
                let now = board.colored_pieces(color, piece);
                let before = std::mem::replace(&mut pieces[color as usize][piece as usize], now);
                for square in now - before {
                    kernels::add(simd, sums, network.row(view.input(color, piece as usize, square)));
                }
                for square in before - now {
                    kernels::subtract(simd, sums, network.row(view.input(color, piece as usize, square)));
                }
            }
        }
        sums
    }
}
