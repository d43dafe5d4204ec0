//! A position's true result and distance. The tables leave out whatever a look at the captures would show.

use std::ops::Neg;

use cozy_chess::Piece;

use super::Tablebases;
use super::tablebase::Kind;
use crate::game::{Game, Outcome};
use crate::games::chess::Chess;
use crate::games::chess::moves::ChessMove;
use crate::games::chess::position::FIFTY_MOVE_PLIES;

/// The result for the mover, just after a capture or a pawn move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wdl {
    Loss = -2,
    /// A loss but for the fifty-move rule.
    BlessedLoss = -1,
    Draw = 0,
    /// A win but for the fifty-move rule.
    CursedWin = 1,
    Win = 2,
}

impl Wdl {
    pub const ALL: [Self; 5] = [Self::Loss, Self::BlessedLoss, Self::Draw, Self::CursedWin, Self::Win];

    /// The signed distance of a position with this result, from which the count restarts in `plies`.
    fn distance(self, plies: i32) -> i32 {
        let is_spoilt = matches!(self, Self::BlessedLoss | Self::CursedWin);
        (self as i32).signum() * (plies + if is_spoilt { FIFTY_MOVE_PLIES.into() } else { 0 })
    }
}

impl Neg for Wdl {
    type Output = Self;
    fn neg(self) -> Self {
        Self::ALL[(Self::Win as i32 - self as i32) as usize]
    }
}

pub fn after<T>(game: &mut Chess, mv: ChessMove, probe: impl FnOnce(&mut Chess) -> T) -> T {
    game.play(mv);
    let found = probe(game);
    game.undo();
    found
}

impl Tablebases {
    pub(super) fn wdl(&self, game: &mut Chess) -> Option<Wdl> {
        self.wdl_trying(game, |game, mv| game.state().victim(mv).kind() < Piece::NUM).map(|(wdl, _)| wdl)
    }

    /// The result, and whether it rests on one of the moves that `is_tried` and not on the table.
    fn wdl_trying(&self, game: &mut Chess, is_tried: fn(&Chess, ChessMove) -> bool) -> Option<(Wdl, bool)> {
        let (mut best, mut has_other_moves) = (None, false);
        for mv in game.legal_moves() {
            if !is_tried(game, mv) {
                has_other_moves = true;
                continue;
            }
            best = best.max(Some(-after(game, mv, |game| self.wdl(game))?));
            if best == Some(Wdl::Win) {
                return Some((Wdl::Win, true));
            }
        }
        // The table knows nothing of en passant, so it may take such a position for a stalemate.
        if let Some(best) = best.filter(|_| !has_other_moves) {
            return Some((best, true));
        }
        let board = game.board();
        let stored =
            if board.occupied().len() == 2 { Wdl::Draw } else { self.table(board, Kind::Wdl)?.wdl(board)? };
        Some(match best {
            Some(best) if best >= stored => (best, best > Wdl::Draw),
            _ => (stored, false),
        })
    }

    /// Plies to the next capture or pawn move with best play: positive when winning, zero when drawn.
    pub(super) fn dtz(&self, game: &mut Chess) -> Option<i32> {
        let (wdl, restarts_at_once) = self.wdl_trying(game, restarts_count)?;
        if wdl == Wdl::Draw || restarts_at_once {
            return Some(wdl.distance(1));
        }
        if let Some(plies) = self.table(game.board(), Kind::Dtz)?.dtz(game.board(), wdl)? {
            return Some(wdl.distance(plies));
        }
        let distances =
            game.legal_moves().into_iter().map(|mv| self.dtz_by(game, mv)).collect::<Option<Vec<_>>>()?;
        // The least is the quickest win, or the slowest loss.
        let best = distances.into_iter().filter(|distance| distance.signum() == (wdl as i32).signum()).min();
        Some(best.unwrap_or(Wdl::Loss.distance(1)))
    }

    /// What [`Self::dtz`] would be if `mv` were the only move.
    pub(super) fn dtz_by(&self, game: &mut Chess, mv: ChessMove) -> Option<i32> {
        let restarts = restarts_count(game, mv);
        after(game, mv, |game| {
            if game.outcome() == Some(Outcome::Loss) {
                Some(Wdl::Win.distance(1))
            } else if restarts {
                Some((-self.wdl(game)?).distance(1))
            } else {
                self.dtz(game).map(|theirs| -(theirs + theirs.signum()))
            }
        })
    }
}

fn restarts_count(game: &Chess, mv: ChessMove) -> bool {
    !mv.is_quiet() || game.state().piece_on(mv.from()).is(Piece::Pawn)
}
