//! A hash of the men and the mover alone, which is quick to foresee. cozy-chess has its own only after the move.

use cozy_chess::{Piece, Square};

use super::moves::{ChessMove, Man};
use super::position::Played;

const TURN: u64 = scrambled((Man::INDICES * Square::NUM) as u64);

/// By man and square; zero for an empty one.
static NUMBERS: [[u64; Square::NUM]; Man::INDICES] = {
    let mut numbers = [[0; Square::NUM]; Man::INDICES];
    let mut index = 0;
    while index < Man::INDICES * Square::NUM {
        numbers[index / Square::NUM][index % Square::NUM] = scrambled(index as u64);
        index += 1;
    }
    numbers[Man::NONE.index()] = [0; Square::NUM];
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
    pub fn of(men: &[Man; Square::NUM], is_black_to_move: bool) -> Self {
        let turn = if is_black_to_move { TURN } else { 0 };
        Self(Square::ALL.into_iter().fold(turn, |hash, square| hash ^ number(men[square as usize], square)))
    }

    #[inline(always)]
    pub fn after(self, Played { mv, moved, captured }: Played) -> Self {
        if mv == ChessMove::NULL {
            return Self(self.0 ^ TURN);
        }
        let change = if let Some((king_to, rook_to)) = mv.castling_targets() {
            let rook = Man::new(moved.color(), Piece::Rook);
            number(moved, king_to) ^ number(rook, mv.to()) ^ number(rook, rook_to)
        } else {
            let arrived = mv.promotion().map_or(moved, |piece| Man::new(moved.color(), piece));
            number(arrived, mv.to()) ^ number(captured, mv.victim_square())
        };
        Self(self.0 ^ TURN ^ number(moved, mv.from()) ^ change)
    }

    /// The position's key. The rights to castle and to take en passant, which `board_hash` covers, stay out of the
    /// high half, by which the table picks its bucket.
    #[inline(always)]
    pub fn key(self, board_hash: u64) -> u64 {
        self.0 ^ board_hash >> 32
    }
}

#[inline(always)]
fn number(man: Man, square: Square) -> u64 {
    NUMBERS[man.index()][square as usize]
}
