//! What makes a shallow search of a chess position hard to trust.

use cozy_chess::{BitBoard, Board, Color, Piece, Rank};

use super::Chess;
use super::heuristics::{ChessHeuristics, officers};
use super::moves::ColoredPiece;
use super::threats::Threats;
use crate::game::Ply;
use crate::search::alphabeta::probcut::{GameFeatures, game_features};

pub const FEATURES: &[&str] = &[
    "wins_piece",
    "wins_major",
    "wins_pawn",
    "loses_piece",
    "loses_major",
    "loses_pawn",
    "is_forked",
    "own_king_pressure",
    "their_king_pressure",
    "own_far_pawn",
    "their_far_pawn",
    "their_queen",
    "officers",
    "own_attacked",
    "their_attacked",
    "after_capture",
];
const MAX_PRESSURE: u32 = 8;

#[inline]
pub fn features(heuristics: &ChessHeuristics, game: &Chess, ply: Ply) -> GameFeatures {
    let (board, us) = (game.board(), game.board().side_to_move());
    let (to_us, to_them) = (&heuristics.history.threats[ply], Threats::against(board, !us));
    let (prey, at_risk) =
        (to_them.hanging(board, !us, to_us.squares()), to_us.hanging(board, us, to_them.squares()));
    let pawns = board.pieces(Piece::Pawn);
    let any = |squares: BitBoard| u32::from(!squares.is_empty());
    let greatest = |squares| {
        (any(squares & board.pieces(Piece::Rook))).max(2 * any(squares & board.pieces(Piece::Queen)))
    };
    game_features([
        any(prey - pawns),
        greatest(prey),
        any(prey & pawns),
        any(at_risk - pawns),
        greatest(at_risk),
        any(at_risk & pawns),
        u32::from((at_risk - pawns).len() > 1),
        to_us.pressure(board, us).min(MAX_PRESSURE),
        to_them.pressure(board, !us).min(MAX_PRESSURE),
        far_pawn(board, us),
        far_pawn(board, !us),
        any(board.colored_pieces(!us, Piece::Queen)),
        officers(board).len(),
        (officers(board) & board.colors(us) & to_us.squares()).len(),
        (officers(board) & board.colors(!us) & to_them.squares()).len(),
        u32::from(game.state().last.captured != ColoredPiece::NONE),
    ])
}

/// One for a pawn on the sixth rank, and three for one on the seventh.
fn far_pawn(board: &Board, side: Color) -> u32 {
    let is_on =
        |rank: Rank| !board.colored_pieces(side, Piece::Pawn).is_disjoint(rank.relative_to(side).bitboard());
    u32::from(is_on(Rank::Sixth)).max(3 * u32::from(is_on(Rank::Seventh)))
}

/// For the linear model: two if the mover can win a piece, and one if it stands to lose one.
#[inline]
pub fn situation(heuristics: &ChessHeuristics, game: &Chess, ply: Ply) -> usize {
    let (board, us) = (game.board(), game.board().side_to_move());
    let (to_us, to_them) = (&heuristics.history.threats[ply], Threats::against(board, !us));
    let has_officer = |squares: BitBoard| usize::from(!squares.is_subset(board.pieces(Piece::Pawn)));
    2 * has_officer(to_them.hanging(board, !us, to_us.squares()))
        + has_officer(to_us.hanging(board, us, to_them.squares()))
}
