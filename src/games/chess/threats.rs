//! Where the opponent's pieces attack.

use cozy_chess::{BitBoard, Board, Color, Piece, get_king_moves, get_knight_moves};

use super::geometry::pawn_attacks;
use super::sliders::{bishop_moves, rook_moves};

/// The squares that the opponent attacks, by the most valuable piece that it takes to do so.
#[derive(Clone, Copy, Default)]
pub struct Threats {
    by_pawns: BitBoard,
    by_minors: BitBoard,
    by_rooks: BitBoard,
    /// But for the king's.
    by_army: BitBoard,
}

impl Threats {
    #[inline]
    pub fn against(board: &Board, us: Color) -> Self {
        // A king cannot step back along the line on which it is attacked.
        let occupied = board.occupied() - board.colored_pieces(us, Piece::King);
        let theirs = |piece| board.colored_pieces(!us, piece).into_iter();
        let diagonally = |so_far, from| so_far | bishop_moves(from, occupied);
        let straight = |so_far, from| so_far | rook_moves(from, occupied);
        let by_pawns = pawn_attacks(board.colored_pieces(!us, Piece::Pawn), !us);
        let by_leapers = theirs(Piece::Knight).fold(by_pawns, |so_far, from| so_far | get_knight_moves(from));
        let by_minors = theirs(Piece::Bishop).fold(by_leapers, diagonally);
        let by_rooks = theirs(Piece::Rook).fold(by_minors, straight);
        let by_army =
            theirs(Piece::Queen).fold(by_rooks, |so_far, from| straight(diagonally(so_far, from), from));
        Self { by_pawns, by_minors, by_rooks, by_army }
    }

    pub fn squares(&self) -> BitBoard {
        self.by_army
    }

    /// Where a lesser piece could take `piece`.
    pub fn to(&self, piece: Piece) -> BitBoard {
        let none = BitBoard::EMPTY;
        [none, self.by_pawns, self.by_pawns, self.by_minors, self.by_rooks, none][piece as usize]
    }

    /// The pieces and pawns of `us` that are attacked by a lesser piece, or attacked and not `guarded`.
    #[inline]
    pub fn hanging(&self, board: &Board, us: Color, guarded: BitBoard) -> BitBoard {
        let loose = self.by_army - guarded - get_king_moves(board.king(us));
        let minors = board.pieces(Piece::Knight) | board.pieces(Piece::Bishop);
        let at_risk = board.pieces(Piece::Pawn) & loose
            | minors & (self.by_pawns | loose)
            | board.pieces(Piece::Rook) & (self.by_minors | loose)
            | board.pieces(Piece::Queen) & (self.by_rooks | loose);
        at_risk & board.colors(us)
    }

    /// Two for each attacked square beside the king, and one for each flight square that it has fewer than two.
    pub fn pressure(&self, board: &Board, us: Color) -> u32 {
        let around = get_king_moves(board.king(us));
        let flights = around - board.colors(us) - self.by_army - get_king_moves(board.king(!us));
        2 * (around & self.by_army).len() + 2_u32.saturating_sub(flights.len())
    }
}
