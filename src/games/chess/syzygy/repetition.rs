//! Wins that the game's past has spoilt. The tables do not know which positions have already come twice.

use super::Tablebases;
use super::probe::{Wdl, after};
use crate::game::{Game, Ply};
use crate::games::chess::Chess;
use crate::games::chess::moves::ChessMove;

/// The look cannot be stopped, so it is kept to a few milliseconds.
const MOVES_TO_TRY: u32 = 8000;
const MAX_PLIES: Ply = 12;

impl Tablebases {
    /// For each of `moves`, whether the losing side can then force a position's third occurrence.
    pub(super) fn spoilt_wins(&self, game: &mut Chess, moves: &[ChessMove]) -> Vec<bool> {
        let mut spoilt = vec![false; moves.len()];
        let mut look =
            Look { tablebases: self, moves_left: if game.has_repeated() { MOVES_TO_TRY } else { 0 } };
        for plies in 1..=MAX_PLIES {
            for (&mv, spoilt) in moves.iter().zip(&mut spoilt) {
                *spoilt = *spoilt || look.is_no_win_after(game, mv, plies, None);
            }
        }
        spoilt
    }
}

struct Look<'a> {
    tablebases: &'a Tablebases,
    moves_left: u32,
}

impl Look<'_> {
    /// Whether it is proven within `plies` that `mv` leaves a draw. `is_by_winner` is `None` if that is not known yet.
    fn is_no_win_after(
        &mut self,
        game: &mut Chess,
        mv: ChessMove,
        plies: Ply,
        is_by_winner: Option<bool>,
    ) -> bool {
        let Some(moves_left) = self.moves_left.checked_sub(1) else { return false };
        self.moves_left = moves_left;
        after(game, mv, |game| {
            if game.is_repetition(0) {
                return true;
            }
            let is_by_winner = match is_by_winner {
                Some(false) => false,
                _ => match self.tablebases.wdl(game) {
                    Some(Wdl::Loss) => true,
                    Some(Wdl::Win) if is_by_winner.is_none() => false,
                    other => return other.is_some() && is_by_winner.is_some(),
                },
            };
            if plies == 0 || game.board().halfmove_clock() == 0 {
                return false;
            }
            let mut replies = game.legal_moves().into_iter();
            let is_no_win = |reply| self.is_no_win_after(game, reply, plies - 1, Some(!is_by_winner));
            if is_by_winner { replies.any(is_no_win) } else { replies.all(is_no_win) }
        })
    }
}
