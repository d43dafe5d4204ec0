//! Correction history: how far the evaluation has been off in positions with the same pawns, pieces or last moves.

use cozy_chess::{BitBoard, Color, Piece};

use super::Chess;
use super::history::{contexts, zeroed};
use super::tuning::{CORRECTION_GRAIN, CORRECTION_LIMIT, CORRECTION_RATE, FADING_PLIES};
use crate::game::Score;
use crate::search::Depth;
use crate::search::alphabeta::nudge;

const INDEX_BITS: u32 = 13;
/// The pawns, White's pieces, Black's pieces, and the last two moves.
const FEATURES: usize = 4;
/// Greater errors and depths teach no more than these.
const ERROR_LIMIT: i32 = 128;
const DEPTH_LIMIT: Depth = 12;
/// With so few pieces, corrections would drown the small steps that lead to a mate.
const UNCORRECTED_PIECES: u32 = 4;

pub struct Corrections(Box<[[i16; 2 << INDEX_BITS]; FEATURES]>);

impl Default for Corrections {
    fn default() -> Self {
        Self(zeroed())
    }
}

impl Corrections {
    pub fn clear(&mut self) {
        self.0.as_flattened_mut().fill(0);
    }

    /// Also fades the evaluation as the fifty-move rule nears, which the net cannot see.
    #[inline]
    pub fn apply(&self, game: &Chess, evaluation: Score) -> Score {
        let faded = evaluation.0 * (FADING_PLIES - i32::from(game.board().halfmove_clock())) / FADING_PLIES;
        if game.board().occupied().len() <= UNCORRECTED_PIECES {
            return Score(faded);
        }
        let (slots, mut correction) = (slots(game), 0);
        for (feature, table) in self.0.iter().enumerate() {
            correction += i32::from(table[slots[feature]]);
        }
        Score::estimate(faded + correction / CORRECTION_GRAIN)
    }

    #[inline]
    pub fn learn(&mut self, game: &Chess, error: i32, depth: Depth) {
        let step = error.clamp(-ERROR_LIMIT, ERROR_LIMIT) * depth.min(DEPTH_LIMIT) * CORRECTION_RATE;
        for (table, slot) in self.0.iter_mut().zip(slots(game)) {
            nudge(&mut table[slot], step, CORRECTION_LIMIT);
        }
    }
}

#[inline]
fn slots(game: &Chess) -> [usize; FEATURES] {
    let board = game.board();
    let pawns = board.pieces(Piece::Pawn);
    let heavy = board.pieces(Piece::Rook) | board.pieces(Piece::Queen);
    let [white, black] = Color::ALL.map(|color| board.colors(color));
    let marking = |pieces: BitBoard, marked: BitBoard| hash(pieces.0, (pieces & marked).0);
    let [last, earlier] = contexts(game).map(|context| context as u64);
    [marking(pawns, white), marking(white - pawns, heavy), marking(black - pawns, heavy), hash(last, earlier)]
        .map(|hash| hash << 1 | board.side_to_move() as usize)
}

/// Multiplicative hashing by two arbitrary odd numbers.
fn hash(first: u64, second: u64) -> usize {
    let mixed = first.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) ^ second;
    (mixed.wrapping_mul(0xd6e8_feb8_6659_fd93) >> (u64::BITS - INDEX_BITS)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Notation;

    #[test]
    fn errors_correct_the_evaluation_except_in_basic_endings() {
        let corrected = |fen| {
            let (game, mut corrections) = (Chess::parse_position(fen).unwrap(), Corrections::default());
            corrections.learn(&game, 100, 8);
            corrections.apply(&game, Score(1000)).0
        };
        assert_eq!(corrected("k7/p7/8/8/8/1N2K3/1B6/8 w - -"), 1050);
        assert_eq!(corrected("k7/8/8/8/8/1N2K3/1B6/8 w - -"), 1000);
    }
}
