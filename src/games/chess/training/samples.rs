//! A chess position as the trainer keeps it.

use cozy_chess::{BitBoard, Color, Piece, Square};

use crate::games::chess::Chess;
use crate::games::chess::nnue::features::{View, output_bucket};
use crate::games::chess::nnue::relations::{self, Pieces};

/// A position with its labels, both for the mover.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Sample {
    occupied: BitBoard,
    /// Four bits for each occupied square in order: the colour above the piece.
    men: [u8; 16],
    /// The mover's, then the opponent's.
    kings: [Square; 2],
    mover: Color,
    pub result: i8,
    pub material: u8,
    /// The points that the searches expected, in 65,535ths.
    expected: u16,
}

impl Sample {
    pub fn new(game: &Chess, expected_points: f32, result: i16) -> Self {
        let board = game.board();
        let mut men = [0; 16];
        for (index, square) in board.occupied().into_iter().enumerate() {
            let piece = board.piece_on(square).unwrap_or(Piece::Pawn);
            let code = u8::from(board.colors(Color::Black).has(square)) << 3 | piece as u8;
            men[index / 2] |= code << (index % 2 * 4);
        }
        let mover = board.side_to_move();
        Self {
            occupied: board.occupied(),
            men,
            kings: [board.king(mover), board.king(!mover)],
            mover,
            result: result.signum() as i8,
            material: game.material().min(u8::MAX.into()) as u8,
            expected: (expected_points * f32::from(u16::MAX)) as u16,
        }
    }

    /// `result_weight` is the share of the game's result; the rest is what the searches expected.
    #[inline(always)]
    pub fn target(&self, result_weight: f32) -> f32 {
        let searched = f32::from(self.expected) / f32::from(u16::MAX);
        searched + result_weight * (f32::from(self.result + 1) / 2.0 - searched)
    }

    #[inline(always)]
    pub fn pieces(&self) -> u32 {
        self.occupied.len()
    }

    #[inline(always)]
    pub fn bucket(&self) -> usize {
        output_bucket(self.pieces())
    }

    /// Appends each piece's input, as the mover and as the opponent see it.
    #[inline(always)]
    pub fn list_inputs(&self, king_buckets: usize, inputs: &mut Vec<[u16; 2]>) {
        let ours = View::new(self.mover, self.kings[0], king_buckets);
        let theirs = View::new(!self.mover, self.kings[1], king_buckets);
        inputs.extend(self.each_piece().map(|(color, kind, square)| {
            [ours.input(color, kind, square) as u16, theirs.input(color, kind, square) as u16]
        }));
    }

    /// The same for the relations among the pieces.
    #[inline(always)]
    pub fn list_relations(&self, inputs: &mut Vec<[u16; 2]>) {
        let mut pieces = Pieces::default();
        for (color, kind, square) in self.each_piece() {
            pieces.by_color[color as usize] |= square.bitboard();
            pieces.by_kind[kind] |= square.bitboard();
        }
        relations::for_each(&pieces, self.mover, |input| inputs.push([input as u16, input as u16 ^ 1]));
    }

    #[inline(always)]
    fn each_piece(&self) -> impl Iterator<Item = (Color, usize, Square)> {
        let mut codes = u128::from_le_bytes(self.men);
        self.occupied.into_iter().map(move |square| {
            let code = codes as usize;
            codes >>= 4;
            (Color::index(code >> 3 & 1), code & 7, square)
        })
    }
}
