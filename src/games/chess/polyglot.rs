//! Polyglot's keys and moves. Our own books of chess use the same keys.

use cozy_chess::{Color, Square};
use polyglot_book_rs::BoardPosition;
use polyglot_book_rs::hash::polyglot_hash;
use polyglot_book_rs::types::Piece;

use super::Chess;
use super::geometry::pawn_attacks;
use super::moves::ChessMove;
use crate::engine::book::{Booked, MoveDecoder};
use crate::game::Notation;

impl Booked for Chess {
    const POLYGLOT_MOVE: Option<MoveDecoder<Self, ChessMove>> = Some(|game, bits| {
        let [from, to] = [bits >> 6, bits].map(|number| Square::index(usize::from(number) % Square::NUM));
        let promotion = ["", "n", "b", "r", "q"].get(usize::from(bits >> 12 & 7))?;
        game.parse_move(&format!("{from}{to}{promotion}")).ok()
    });

    fn book_key(&self, _symmetry: usize) -> u64 {
        polyglot_hash(self)
    }
}

impl BoardPosition for Chess {
    fn piece_at(&self, square: u8) -> Piece {
        let (board, square) = (self.board(), Square::index(square.into()));
        let letter = board.piece_on(square).map_or(' ', char::from);
        Piece::from_char(if board.colors(Color::White).has(square) {
            letter.to_ascii_uppercase()
        } else {
            letter
        })
    }

    fn is_white_to_move(&self) -> bool {
        self.board().side_to_move() == Color::White
    }

    fn castling_rights(&self) -> u8 {
        let rights = Color::ALL.map(|side| self.board().castle_rights(side)).map(|it| [it.short, it.long]);
        rights.as_flattened().iter().rev().fold(0, |bits, right| bits << 1 | u8::from(right.is_some()))
    }

    /// Only if a pawn stands ready to capture, pinned or not.
    fn en_passant_file(&self) -> Option<u8> {
        let (board, us) = (self.board(), self.board().side_to_move());
        let target = Square::new(board.en_passant()?, cozy_chess::Rank::Sixth.relative_to(us));
        pawn_attacks(board.colored_pieces(us, cozy_chess::Piece::Pawn), us)
            .has(target)
            .then_some(target.file() as u8)
    }
}
