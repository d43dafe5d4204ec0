//! Static exchange evaluation (SEE): what a series of captures on one square gains.

use cozy_chess::{BitBoard, Board, Color, Piece, Square, get_king_moves, get_knight_moves, get_pawn_attacks};

use super::moves::ChessMove;
use super::position::State;
use super::sliders::{bishop_moves, rook_moves};
use super::tuning::EXCHANGE_VALUES;

/// Whether `mv` gains at least `threshold` when both sides go on capturing for as long as it pays.
/// Pins are ignored.
#[inline]
pub fn is_at_least(state: &State, mv: ChessMove, threshold: i32) -> bool {
    if mv.flags() == ChessMove::CASTLING {
        return threshold <= 0;
    }
    let mover = EXCHANGE_VALUES[state.piece_on(mv.from()).kind()];
    let arrival = mv.promotion().map_or(mover, |piece| EXCHANGE_VALUES[piece as usize]);
    let surplus = EXCHANGE_VALUES[state.victim(mv).kind()] + arrival - mover - threshold;
    surplus >= 0 && (surplus >= arrival || survives_recaptures(&state.board, mv, surplus, arrival))
}

/// `surplus` is how far the mover is over the threshold, and `at_stake` the piece that stands on the square.
fn survives_recaptures(board: &Board, mv: ChessMove, surplus: i32, mut at_stake: i32) -> bool {
    let square = mv.to();
    let diagonal = board.pieces(Piece::Bishop) | board.pieces(Piece::Queen);
    let straight = board.pieces(Piece::Rook) | board.pieces(Piece::Queen);
    let mut occupied = board.occupied() - mv.from().bitboard() - mv.victim_square().bitboard();
    let leapers = leapers_attacking(board, square);
    let mut taker = !board.side_to_move();
    // What the side to take must gain to come out ahead; always positive, or it would stop here.
    let mut deficit = surplus + 1;
    loop {
        let sliders = bishop_moves(square, occupied) & diagonal | rook_moves(square, occupied) & straight;
        let attackers = (leapers | sliders) & occupied;
        let own = attackers & board.colors(taker);
        let Some(piece) = Piece::ALL.into_iter().find(|&piece| !own.is_disjoint(board.pieces(piece))) else {
            break;
        };
        if piece == Piece::King && attackers != own {
            break;
        }
        deficit = at_stake - deficit + 1;
        at_stake = EXCHANGE_VALUES[piece as usize];
        taker = !taker;
        if at_stake < deficit {
            break;
        }
        let takers = (own & board.pieces(piece)).0;
        occupied ^= BitBoard(takers & takers.wrapping_neg());
    }
    // The side whose turn it was to take could not catch up.
    taker != board.side_to_move()
}

fn leapers_attacking(board: &Board, square: Square) -> BitBoard {
    let pawns = |color: Color| get_pawn_attacks(square, !color) & board.colored_pieces(color, Piece::Pawn);
    pawns(Color::White)
        | pawns(Color::Black)
        | get_knight_moves(square) & board.pieces(Piece::Knight)
        | get_king_moves(square) & board.pieces(Piece::King)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Notation;
    use crate::games::chess::Chess;

    #[test]
    fn exchanges_have_their_exact_value() {
        let [pawn, knight, _, rook, queen, ..] = EXCHANGE_VALUES;
        for (fen, mv, value) in [
            ("4k3/8/8/3p4/8/8/8/3RK3 w - -", "d1d5", pawn),
            ("4k3/8/4p3/3p4/8/8/8/3RK3 w - -", "d1d5", pawn - rook),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", pawn),
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", pawn - rook),
            ("4k3/8/4p3/3n4/4P3/8/8/4K3 w - -", "e4d5", knight - pawn),
            ("4k3/3p4/8/8/8/8/3R4/3RK3 w - -", "d2d7", pawn),
            ("4k3/3p4/8/8/8/8/3R4/4K3 w - -", "d2d7", pawn - rook),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "e5d6", pawn),
            ("7k/P7/8/8/8/8/8/4K3 w - -", "a7a8q", queen - pawn),
            ("1r5k/P7/8/8/8/8/8/4K3 w - -", "a7a8q", -pawn),
            ("4k3/8/4p3/8/8/2N5/8/3RK3 w - -", "c3d5", pawn - knight),
        ] {
            let game = Chess::parse_position(fen).unwrap();
            let mv = game.parse_move(mv).unwrap();
            let gains = |threshold| is_at_least(game.state(), mv, threshold);
            assert!(gains(value) && !gains(value + 1), "{fen}");
        }
    }
}
