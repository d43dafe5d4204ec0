//! Chess's answers to the search's questions.

use cozy_chess::{BitBoard, Board, Piece};

use super::checks::Checks;
use super::correction::Corrections;
use super::history::History;
use super::moves::ChessMove;
use super::picker::MovePicker;
use super::position::FIFTY_MOVE_PLIES;
use super::threats::Threats;
use super::{Chess, exchange, tuning};
use crate::game::{Ply, Score};
use crate::search::alphabeta::{Techniques, Tuning};
use crate::search::{Depth, Heuristics};

#[derive(Default)]
pub struct ChessHeuristics {
    pub(super) history: History,
    corrections: Corrections,
}

#[inline(always)]
fn officers(board: &Board) -> BitBoard {
    board.occupied() - board.pieces(Piece::Pawn) - board.pieces(Piece::King)
}

impl Heuristics<Chess> for ChessHeuristics {
    type Picker = MovePicker;

    const TECHNIQUES: Techniques = Techniques::all().difference(Techniques::THREAT_SEARCH);
    const TUNING: Tuning = tuning::SEARCH;
    const STAGES: usize = tuning::STAGE_PIECE_LIMITS.len() + 1;
    const SITUATIONS: usize = 4;

    #[inline]
    fn stage(game: &Chess) -> usize {
        let pieces = officers(game.board()).len();
        tuning::STAGE_PIECE_LIMITS.iter().filter(|&&limit| pieces > limit).count()
    }

    #[inline(always)]
    fn known_bounds(game: &Chess, ply: Ply) -> (Score, Score) {
        if game.is_drawn(ply) {
            (Score::DRAW, Score::DRAW)
        } else {
            (Score::mated_in(ply), Score::mate_in(ply + 1))
        }
    }

    #[inline(always)]
    fn plies_until_draw(game: &Chess) -> Ply {
        FIFTY_MOVE_PLIES.saturating_sub(game.board().halfmove_clock()).into()
    }

    fn key_with_past(game: &Chess) -> u64 {
        game.key_with_past()
    }

    #[inline(always)]
    fn foreseen_key(game: &Chess, mv: ChessMove) -> Option<u64> {
        Some(game.state().placement_after(mv).0)
    }

    #[inline(always)]
    fn is_forced(game: &Chess) -> bool {
        game.in_check()
    }

    #[inline(always)]
    fn is_quiet(_game: &Chess, mv: ChessMove) -> bool {
        mv.is_quiet()
    }

    #[inline(always)]
    fn is_forcing(game: &Chess, mv: ChessMove) -> bool {
        Checks::of(game.board()).include(game.state(), mv)
    }

    fn is_under_attack(game: &Chess) -> bool {
        let board = game.board();
        Threats::against(board, board.side_to_move()).pressure(board) >= tuning::ATTACK_PRESSURE
    }

    #[inline(always)]
    fn exchange_gains(game: &Chess, mv: ChessMove, threshold: i32) -> bool {
        exchange::gains(game.state(), mv, threshold)
    }

    #[inline(always)]
    fn null_move_is_safe(game: &Chess) -> bool {
        let board = game.board();
        game.state().last.mv != ChessMove::NULL
            && !officers(board).is_disjoint(board.colors(board.side_to_move()))
    }

    #[inline(always)]
    fn play_null_move(game: &mut Chess) {
        let played = game.play_null();
        debug_assert!(played, "a null move in check");
    }

    fn clear(&mut self) {
        self.history.clear();
        self.corrections.clear();
    }

    #[inline(always)]
    fn survey(&mut self, game: &Chess, ply: Ply) {
        self.history.forget_killer(ply + 1);
        self.history.threats[ply] = Threats::against(game.board(), game.board().side_to_move());
    }

    /// Two if the mover can win a piece, and one if it stands to lose one.
    #[inline(always)]
    fn situation(&self, game: &Chess, ply: Ply) -> usize {
        let (board, us) = (game.board(), game.board().side_to_move());
        let (to_us, to_them) = (&self.history.threats[ply], Threats::against(board, !us));
        2 * usize::from(to_them.win_a_piece(board, !us, to_us.squares()))
            + usize::from(to_us.win_a_piece(board, us, to_them.squares()))
    }

    #[inline(always)]
    fn history(&self, game: &Chess, mv: ChessMove, ply: Ply) -> i32 {
        let man = game.state().man_on(mv.from());
        if mv.is_quiet() {
            self.history.quiet_scores(game, ply).of(man, mv)
        } else {
            self.history.capture_score(man, mv, game.state().victim(mv))
        }
    }

    #[inline(always)]
    fn learn_cutoff(&mut self, game: &Chess, best: ChessMove, failed: &[ChessMove], depth: Depth, ply: Ply) {
        self.history.learn_cutoff(game, best, failed, depth, ply);
    }

    #[inline(always)]
    fn learn_gain(&mut self, game: &Chess, gain: i32, ply: Ply) {
        self.history.learn_gain(game.played(0), gain, ply - 1);
    }

    #[inline(always)]
    fn corrected(&self, game: &Chess, evaluation: Score) -> Score {
        self.corrections.apply(game, evaluation)
    }

    #[inline(always)]
    fn learn_error(&mut self, game: &Chess, error: i32, depth: Depth) {
        self.corrections.learn(game, error, depth);
    }
}
