//! Chess's answers to the search's questions.

use cozy_chess::{BitBoard, Board, Piece};

use super::checks::Checks;
use super::correction::Corrections;
use super::history::History;
use super::moves::ChessMove;
use super::nnue::Nnue;
use super::picker::MovePicker;
use super::threats::Threats;
use super::{Chess, risk, tuning};
use crate::game::{Ply, Score};
use crate::search::alphabeta::Tuning;
use crate::search::alphabeta::probcut::GameFeatures;
use crate::search::{Depth, Heuristics};

#[derive(Default)]
pub struct ChessHeuristics {
    pub(super) history: History,
    pub(super) corrections: Corrections,
}

pub(super) fn officers(board: &Board) -> BitBoard {
    board.occupied() - board.pieces(Piece::Pawn) - board.pieces(Piece::King)
}

impl Heuristics<Chess> for ChessHeuristics {
    type Picker = MovePicker;

    const TUNING: Tuning<Chess> = tuning::SEARCH;
    const STAGES: usize = tuning::STAGE_PIECE_LIMITS.len() + 1;
    const FEATURES: &'static [&'static str] = risk::FEATURES;

    #[inline]
    fn features(&self, game: &Chess, _: &Nnue, ply: Ply) -> GameFeatures {
        risk::features(self, game, ply)
    }

    fn stage(game: &Chess) -> usize {
        let pieces = officers(game.board()).len();
        tuning::STAGE_PIECE_LIMITS.iter().filter(|&&limit| pieces > limit).count()
    }

    #[inline]
    fn known_bounds(game: &Chess, ply: Ply) -> (Score, Score) {
        if game.is_drawn(ply) {
            (Score::DRAW, Score::DRAW)
        } else {
            (Score::mated_in(ply), Score::mate_in(ply + 1))
        }
    }

    fn key_after(game: &Chess, mv: ChessMove) -> Option<u64> {
        Some(game.state().placement_after(mv).0)
    }

    fn is_forced(game: &Chess) -> bool {
        game.in_check()
    }

    fn is_quiet(_game: &Chess, mv: ChessMove) -> bool {
        mv.is_quiet()
    }

    fn is_forcing(game: &Chess, mv: ChessMove) -> bool {
        Checks::of(game.board()).include(game.state(), mv)
    }

    fn clear(&mut self) {
        self.history.clear();
        self.corrections.clear();
    }

    fn survey(&mut self, game: &Chess, ply: Ply) {
        self.history.killers[ply + 1] = None;
        self.history.threats[ply] = Threats::against(game.board(), game.board().side_to_move());
    }

    #[inline]
    fn history(&self, game: &Chess, mv: ChessMove, ply: Ply) -> i32 {
        let piece = game.state().piece_on(mv.from());
        if mv.is_quiet() {
            self.history.quiet_scores(game, ply).of(piece, mv)
        } else {
            self.history.capture_score(piece, mv, game.state().victim(mv))
        }
    }

    fn learn_cutoff(&mut self, game: &Chess, best: ChessMove, failed: &[ChessMove], depth: Depth, ply: Ply) {
        self.history.learn_cutoff(game, best, failed, depth, ply);
    }
}

pub fn is_under_attack(game: &Chess) -> bool {
    let (board, us) = (game.board(), game.board().side_to_move());
    Threats::against(board, us).pressure(board, us) >= tuning::ATTACK_PRESSURE
}

pub fn has_only_pawns(game: &Chess) -> bool {
    let board = game.board();
    officers(board).is_disjoint(board.colors(board.side_to_move()))
}

pub fn null_move_is_safe(game: &Chess) -> bool {
    game.state().last.mv != ChessMove::NULL && !has_only_pawns(game)
}

pub fn play_null_move(game: &mut Chess) {
    let played = game.play_null();
    debug_assert!(played, "a null move in check");
}
