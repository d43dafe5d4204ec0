//! Where the opponent's men attack.

use cozy_chess::{BitBoard, Board, Color, File, Piece, get_bishop_moves, get_knight_moves, get_rook_moves};

/// For each of the mover's pieces, the squares on which a lesser man could take it.
#[inline(always)]
pub fn by_lesser_men(board: &Board) -> [BitBoard; Piece::NUM] {
    let them = !board.side_to_move();
    let (theirs, occupied) = (|piece| board.colored_pieces(them, piece), board.occupied());
    let by_pawns = pawn_attacks(theirs(Piece::Pawn), them);
    let mut by_minors = by_pawns;
    for knight in theirs(Piece::Knight) {
        by_minors |= get_knight_moves(knight);
    }
    for bishop in theirs(Piece::Bishop) {
        by_minors |= get_bishop_moves(bishop, occupied);
    }
    let by_rooks = theirs(Piece::Rook)
        .into_iter()
        .fold(by_minors, |so_far, rook| so_far | get_rook_moves(rook, occupied));
    [BitBoard::EMPTY, by_pawns, by_pawns, by_minors, by_rooks, BitBoard::EMPTY]
}

/// The squares that pawns of `color` would attack from `squares`.
#[inline(always)]
pub fn pawn_attacks(squares: BitBoard, color: Color) -> BitBoard {
    let (not_a, not_h) = (squares - File::A.bitboard(), squares - File::H.bitboard());
    BitBoard(if color == Color::White { not_a.0 << 7 | not_h.0 << 9 } else { not_a.0 >> 9 | not_h.0 >> 7 })
}
