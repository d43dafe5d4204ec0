//! Staged move picking: the table move, winning captures, the killer, quiet moves, losing captures.

use std::hint::select_unpredictable;
use std::num::NonZeroU16;

use arrayvec::ArrayVec;
use cozy_chess::{BitBoard, Piece, Rank};

use super::checks::Checks;
use super::heuristics::ChessHeuristics;
use super::history::History;
use super::moves::{ChessMove, ColoredPiece};
use super::nnue::Nnue;
use super::position::State;
use super::tuning::{CHECK_WEIGHT, EXCHANGE_VALUES, THREAT_WEIGHT, VICTIM_WEIGHT};
use super::{Chess, captures, exchange};
use crate::game::{Game, Move, Ply};
use crate::search::{Picker, Scope};

/// Fifteen queens with 27 moves each and a king that may castle: more than any accepted FEN allows.
const MAX_MOVES: usize = 15 * 27 + 10;
const LAST_RANKS: BitBoard = BitBoard(Rank::First.bitboard().0 | Rank::Eighth.bitboard().0);

/// A move in the low half and its score in the high half, so that the best move is the greatest number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Scored(i32);

impl Scored {
    const MOST: i32 = 2 * i16::MAX as i32;

    /// `score` must lie within plus and minus [`Self::MOST`].
    fn new(mv: ChessMove, score: i32) -> Self {
        Self((score >> 1) << 16 | i32::from(mv.to_bits().get()))
    }

    fn mv(self) -> ChessMove {
        NonZeroU16::new(self.0 as u16).map_or(ChessMove::NULL, ChessMove::from_bits)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    ListCaptures,
    GoodCaptures,
    Killer,
    ListQuiets,
    Quiets,
    /// What is left of the quiet moves once they are skipped.
    Checks,
    BadCaptures,
}

pub struct MovePicker {
    stage: Stage,
    scope: Scope,
    skips_quiets: bool,
    ply: Ply,
    table_move: Option<ChessMove>,
    killer: Option<ChessMove>,
    /// The captures put off until last, then the current stage's moves.
    moves: ArrayVec<Scored, MAX_MOVES>,
    bad_captures: usize,
    bad_captures_yielded: usize,
}

impl Picker<Chess> for MovePicker {
    #[inline]
    fn new(scope: Scope, table_move: Option<ChessMove>, ply: Ply) -> Self {
        Self {
            stage: Stage::TableMove,
            scope,
            skips_quiets: false,
            ply,
            table_move,
            killer: None,
            moves: ArrayVec::new(),
            bad_captures: 0,
            bad_captures_yielded: 0,
        }
    }

    fn next(&mut self, game: &Chess, heuristics: &ChessHeuristics, _net: &mut Nnue) -> Option<ChessMove> {
        let state = game.state();
        if self.stage == Stage::TableMove {
            self.stage = Stage::ListCaptures;
            let is_in_scope =
                |mv: ChessMove| self.scope == Scope::All || !mv.is_quiet() && is_good_capture(state, mv);
            if let Some(mv) = self.table_move.filter(|&mv| game.is_legal(mv) && is_in_scope(mv)) {
                return Some(mv);
            }
        }
        if self.stage == Stage::ListCaptures {
            self.stage = Stage::GoodCaptures;
            self.list_captures(state, &heuristics.history);
        }
        if self.stage == Stage::GoodCaptures {
            let capture = self.next_good_capture(state);
            if capture.is_some() || self.scope == Scope::Quiescence {
                return capture;
            }
            self.stage = Stage::Killer;
        }
        if self.stage == Stage::Killer {
            self.stage = Stage::ListQuiets;
            self.killer = heuristics.history.killers[self.ply].filter(|&mv| Some(mv) != self.table_move);
            if let Some(mv) = self.killer.filter(|&mv| game.is_legal(mv)) {
                return Some(mv);
            }
        }
        if self.stage == Stage::ListQuiets {
            self.stage = if self.skips_quiets { Stage::Checks } else { Stage::Quiets };
            self.list_quiets(game, &heuristics.history);
        }
        if self.stage == Stage::Quiets && self.skips_quiets {
            self.stage = Stage::Checks;
            self.keep_checks(state);
        }
        if matches!(self.stage, Stage::Quiets | Stage::Checks) {
            if let Some(mv) = self.take_best() {
                return Some(mv);
            }
            self.stage = Stage::BadCaptures;
        }
        self.bad_captures_yielded += 1;
        self.moves[..self.bad_captures].get(self.bad_captures_yielded - 1).map(|scored| scored.mv())
    }

    fn skip_quiet_moves(&mut self) {
        self.skips_quiets = true;
    }
}

impl MovePicker {
    /// Promotions count as captures.
    fn list_captures(&mut self, state: &State, history: &History) {
        captures::for_each(state, |mv| {
            let victim = state.victim(mv);
            let promotion = mv.promotion().map_or(0, |piece| EXCHANGE_VALUES[piece as usize]);
            let gain = VICTIM_WEIGHT * (EXCHANGE_VALUES[victim.kind()] + promotion);
            self.moves
                .push(Scored::new(mv, gain + history.capture_score(state.piece_on(mv.from()), mv, victim)));
        });
    }

    #[inline(never)]
    fn list_quiets(&mut self, game: &Chess, history: &History) {
        let board = game.board();
        let us = board.side_to_move();
        let scores = history.quiet_scores(game, self.ply);
        let enemies = board.colors(!us);
        let pawn_targets =
            enemies | LAST_RANKS | game.state().en_passant_square().map_or(BitBoard::EMPTY, BitBoard::from);
        let checks = Checks::of(board);
        board.generate_moves(
            #[inline]
            |group| {
                let piece = ColoredPiece::new(us, group.piece);
                let threatened = history.threats[self.ply].to(group.piece);
                let danger = |square| THREAT_WEIGHT * i32::from(threatened.has(square));
                let checking = checks.targets(piece.kind(), group.from);
                let quiet = group.to - if group.piece == Piece::Pawn { pawn_targets } else { enemies };
                for to in if self.skips_quiets { quiet & checking } else { quiet } {
                    let flags = if board.colors(us).has(to) { ChessMove::CASTLING } else { ChessMove::QUIET };
                    let mv = ChessMove::new(group.from, to, flags);
                    let bonus = danger(group.from) - danger(to) + CHECK_WEIGHT * i32::from(checking.has(to));
                    self.moves.push(Scored::new(
                        mv,
                        (scores.of(piece, mv) + bonus).clamp(-Scored::MOST, Scored::MOST),
                    ));
                }
                false
            },
        );
    }

    #[inline(never)]
    fn keep_checks(&mut self, state: &State) {
        let checks = Checks::of(&state.board);
        // `retain`, but without a branch for each move.
        let mut kept = self.bad_captures;
        for index in self.bad_captures..self.moves.len() {
            let scored = self.moves[index];
            self.moves[kept] = scored;
            kept += usize::from(checks.include(state, scored.mv()));
        }
        self.moves.truncate(kept);
    }

    fn next_good_capture(&mut self, state: &State) -> Option<ChessMove> {
        loop {
            let mv = self.take_best()?;
            if is_good_capture(state, mv) {
                return Some(mv);
            }
            let last = self.moves.len();
            self.moves.push(Scored::new(mv, 0));
            self.moves.swap(self.bad_captures, last);
            self.bad_captures += 1;
        }
    }

    /// Removes the current stage's best move that no earlier stage has yielded.
    fn take_best(&mut self) -> Option<ChessMove> {
        loop {
            let candidates = &self.moves[self.bad_captures..];
            let mut best = (*candidates.first()?, 0);
            for (index, &scored) in candidates.iter().enumerate().skip(1) {
                best = select_unpredictable(scored > best.0, (scored, index), best);
            }
            let mv = self.moves.swap_remove(self.bad_captures + best.1).mv();
            if Some(mv) != self.table_move && Some(mv) != self.killer {
                return Some(mv);
            }
        }
    }
}

fn is_good_capture(state: &State, mv: ChessMove) -> bool {
    mv.promotion().is_none_or(|piece| piece == Piece::Queen) && exchange::is_at_least(state, mv, 0)
}
