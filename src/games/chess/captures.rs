//! The legal captures and promotions alone, which is all that most nodes ever look at.

use cozy_chess::{BitBoard, Piece, Rank, Square, get_king_moves, get_knight_moves, get_pawn_attacks};

use super::geometry::pawn_attacks;
use super::moves::ChessMove;
use super::position::State;
use super::sliders::{bishop_moves, rook_moves};

const PROMOTIONS: [Piece; 4] = [Piece::Queen, Piece::Knight, Piece::Rook, Piece::Bishop];

#[inline]
pub fn for_each(state: &State, mut visit: impl FnMut(ChessMove)) {
    let board = &state.board;
    let us = board.side_to_move();
    let (own, enemies, occupied, king) =
        (board.colors(us), board.colors(!us), board.occupied(), board.king(us));
    // Only in check, or for the king or a pinned piece, can a move that it could make be illegal.
    let doubtful = if board.checkers().is_empty() { board.pinned() | king.bitboard() } else { own };
    let mut offer = |mv: ChessMove| {
        if !doubtful.has(mv.from()) && mv.flags() != ChessMove::EN_PASSANT || board.is_legal(mv.to_cozy()) {
            visit(mv);
        }
    };
    let mut take = |from: Square, attacks: BitBoard| {
        for to in attacks & enemies {
            offer(ChessMove::new(from, to, ChessMove::CAPTURE));
        }
    };
    let queens = board.pieces(Piece::Queen);
    for from in own & board.pieces(Piece::Knight) {
        take(from, get_knight_moves(from));
    }
    for from in own & (board.pieces(Piece::Bishop) | queens) {
        take(from, bishop_moves(from, occupied));
    }
    for from in own & (board.pieces(Piece::Rook) | queens) {
        take(from, rook_moves(from, occupied));
    }
    take(king, get_king_moves(king));

    let pawns = own & board.pieces(Piece::Pawn);
    let promoting = pawns & Rank::Seventh.relative_to(us).bitboard();
    for from in (pawns - promoting) & pawn_attacks(enemies, !us) {
        take(from, get_pawn_attacks(from, us));
    }
    if let Some(to) = state.en_passant_square() {
        for from in pawns & get_pawn_attacks(to, !us) {
            offer(ChessMove::new(from, to, ChessMove::EN_PASSANT));
        }
    }
    for from in promoting {
        let ahead = Square::new(from.file(), Rank::Eighth.relative_to(us)).bitboard() - occupied;
        for to in get_pawn_attacks(from, us) & enemies | ahead {
            let kind = if enemies.has(to) { ChessMove::CAPTURE } else { ChessMove::QUIET };
            for piece in PROMOTIONS {
                offer(ChessMove::new(from, to, kind | ChessMove::promotion_flags(piece)));
            }
        }
    }
}
