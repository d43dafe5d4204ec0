//! Which quiet moves give check.

use cozy_chess::{
    BitBoard, Board, Piece, Square, get_between_rays, get_bishop_rays, get_knight_moves, get_line_rays,
    get_pawn_attacks, get_rook_rays,
};

use super::moves::ChessMove;
use super::position::State;
use super::sliders::{bishop_moves, rook_moves};

/// A check by a castling rook is not seen.
pub struct Checks {
    king: Square,
    /// By piece, the squares from which it attacks the king.
    direct: [BitBoard; Piece::NUM],
    /// The pieces that stand alone between the king and one of the mover's sliders.
    screens: BitBoard,
}

impl Checks {
    #[inline]
    pub fn of(board: &Board) -> Self {
        let (us, occupied) = (board.side_to_move(), board.occupied());
        let king = board.king(!us);
        let (diagonal, straight) = (bishop_moves(king, occupied), rook_moves(king, occupied));
        let with_queens = |piece| board.pieces(piece) | board.pieces(Piece::Queen);
        let sliders = get_bishop_rays(king) & with_queens(Piece::Bishop)
            | get_rook_rays(king) & with_queens(Piece::Rook);
        let screens = (sliders & board.colors(us))
            .into_iter()
            .map(|slider| get_between_rays(slider, king) & occupied)
            .filter(|between| between.0.is_power_of_two())
            .fold(BitBoard::EMPTY, |so_far, screen| so_far | screen);
        let (pawn, knight) = (get_pawn_attacks(king, !us), get_knight_moves(king));
        Self {
            king,
            direct: [pawn, knight, diagonal, straight, diagonal | straight, BitBoard::EMPTY],
            screens,
        }
    }

    pub fn include(&self, state: &State, mv: ChessMove) -> bool {
        self.targets(state.piece_on(mv.from()).kind(), mv.from()).has(mv.to())
    }

    /// Where the piece of this kind on `from` would give check.
    pub fn targets(&self, kind: usize, from: Square) -> BitBoard {
        let discovering =
            if self.screens.has(from) { !get_line_rays(from, self.king) } else { BitBoard::EMPTY };
        self.direct[kind] | discovering
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Notation};
    use crate::games::chess::Chess;

    #[test]
    fn they_are_the_quiet_moves_after_which_the_king_is_in_check() {
        let mut count = 0;
        for fen in [
            "3k4/8/4P3/1N6/3B4/8/5Q2/K2R4 w - - 0 1",
            "7k/8/8/4P3/7K/8/1B6/7R w - - 0 1",
            "k3r3/8/4p3/b7/8/2n5/8/4K3 b - - 0 1",
        ] {
            let mut game = Chess::parse_position(fen).unwrap();
            for mv in game.legal_moves().into_iter().filter(|mv| mv.is_quiet()) {
                let is_seen = Checks::of(game.board()).include(game.state(), mv);
                game.play(mv);
                assert_eq!(is_seen, game.in_check(), "{fen}: {mv:?}");
                count += usize::from(is_seen);
                game.undo();
            }
        }
        assert!(count > 25, "{count}");
    }
}
