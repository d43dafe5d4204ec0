//! A hash of the pieces and the mover alone, which is quick to foresee. cozy-chess has its own only after the move.

use cozy_chess::{Piece, Square};

use super::moves::{ChessMove, ColoredPiece};
use super::position::Played;

const TURN: u64 = scrambled((ColoredPiece::INDICES * Square::NUM) as u64);

/// By piece and square; zero for an empty one.
static NUMBERS: [[u64; Square::NUM]; ColoredPiece::INDICES] = {
    let mut numbers = [[0; Square::NUM]; ColoredPiece::INDICES];
    let mut index = 0;
    while index < ColoredPiece::INDICES * Square::NUM {
        numbers[index / Square::NUM][index % Square::NUM] = scrambled(index as u64);
        index += 1;
    }
    numbers[ColoredPiece::NONE.index()] = [0; Square::NUM];
    numbers
};

/// Rounds of multiplicative hashing by an arbitrary odd number.
const fn scrambled(index: u64) -> u64 {
    const fn round(bits: u64) -> u64 {
        let product = bits.wrapping_mul(0xd6e8_feb8_6659_fd93);
        product ^ product >> 32
    }
    round(round(round(index + 1)))
}

#[derive(Clone, Copy, Debug)]
pub struct Placement(pub u64);

impl Placement {
    pub fn of(pieces: &[ColoredPiece; Square::NUM], is_black_to_move: bool) -> Self {
        let turn = if is_black_to_move { TURN } else { 0 };
        Self(
            Square::ALL.into_iter().fold(turn, |hash, square| hash ^ number(pieces[square as usize], square)),
        )
    }

    #[inline]
    pub fn after(self, Played { mv, moved, captured }: Played) -> Self {
        if mv == ChessMove::NULL {
            return Self(self.0 ^ TURN);
        }
        let change = if let Some((king_to, rook_to)) = mv.castling_targets() {
            let rook = ColoredPiece::new(moved.color(), Piece::Rook);
            number(moved, king_to) ^ number(rook, mv.to()) ^ number(rook, rook_to)
        } else {
            let arrived = mv.promotion().map_or(moved, |piece| ColoredPiece::new(moved.color(), piece));
            number(arrived, mv.to()) ^ number(captured, mv.victim_square())
        };
        Self(self.0 ^ TURN ^ number(moved, mv.from()) ^ change)
    }

    /// The position's key. The rights to castle and to take en passant, which `board_hash` covers, stay out of the
    /// high half, by which the table picks its bucket.
    pub fn key(self, board_hash: u64) -> u64 {
        self.0 ^ board_hash >> 32
    }
}

fn number(piece: ColoredPiece, square: Square) -> u64 {
    NUMBERS[piece.index()][square as usize]
}
