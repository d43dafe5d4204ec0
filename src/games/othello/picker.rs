//! Move order: the table's move, then the others by a shallow search and by the replies that they leave.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, dispatch};

use super::board::{Board, CORNERS, away_from, squares};
use super::evaluation::PatternNet;
use super::heuristics::OthelloHeuristics;
use super::stability::opponent_stable;
use super::{Othello, Square, tuning};
use crate::game::{Game, Ply, Score};
use crate::search::{Depth, Picker, Scope};

/// A move needs an empty square, and a disc of each side.
pub const MAX_MOVES: usize = 62;

/// How many moves the mover has, a corner counting twice.
#[inline(always)]
fn weighted_mobility(moves: u64) -> i32 {
    (moves.count_ones() + (moves & CORNERS).count_ones()) as i32
}

/// What counts against a move into `child` because its proof would be large, in the units of a score.
#[inline(always)]
fn effort_to_solve<S: Simd>(simd: S, child: Board, replies: u64) -> i32 {
    let (count, empty) = (|squares: u64| squares.count_ones() as i32, child.empty_squares());
    tuning::endgame_reply_cost(child.empties()) * weighted_mobility(replies)
        + tuning::HOLE_COST * count(replies & away_from(empty))
        + tuning::POTENTIAL_REPLY_COST * count(empty & !away_from(child.other))
        + tuning::CORNER_COST * count(replies & CORNERS)
        + tuning::DISC_COST * count(child.other)
        - tuning::STABLE_DISC_WORTH * count(opponent_stable(simd, child))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    Unranked,
    Ranked,
}

pub struct OthelloPicker {
    stage: Stage,
    table_move: Option<Square>,
    /// Each with its worth so far.
    moves: ArrayVec<(i32, Square), MAX_MOVES>,
    /// How many of them still want a probe, and how deep.
    unprobed: usize,
    probe_depth: Depth,
}

impl OthelloPicker {
    #[inline]
    fn has_table_move(&mut self, game: &Othello) -> bool {
        if self.stage == Stage::TableMove && !self.table_move.is_some_and(|mv| game.is_legal(mv)) {
            (self.stage, self.table_move) = (Stage::Unranked, None);
        }
        self.stage == Stage::TableMove
    }

    fn rank(&mut self, game: &Othello, heuristics: &OthelloHeuristics, height: Depth, shortfall: i32) {
        self.stage = Stage::Ranked;
        if self.table_move.is_none() && game.must_pass() {
            return self.moves.push((0, Square::PASS));
        }
        let taken = self.table_move.filter(|&mv| mv != Square::PASS).map_or(0, |mv| 1 << mv.index());
        let is_solving = height >= game.empties() as Depth;
        let probe_depth = tuning::probe_depth(height, is_solving, shortfall);
        for mv in squares(game.playable_squares() & !taken).map(Square::at) {
            self.moves.push((if probe_depth.is_some() { 0 } else { heuristics.worth(game, mv) }, mv));
        }
        if self.moves.len() > 1 && height >= tuning::MOBILITY_MIN_HEIGHT {
            dispatch!(game.level(), simd => self.charge_for_replies(simd, game.board(), is_solving));
            (self.unprobed, self.probe_depth) = probe_depth.map_or((0, 0), |depth| (self.moves.len(), depth));
        }
    }

    #[inline(always)]
    fn charge_for_replies<S: Simd>(&mut self, simd: S, board: Board, is_solving: bool) {
        for (worth, mv) in &mut self.moves {
            let child = board.after(mv.index(), board.flips(simd, mv.index()));
            let replies = child.moves(simd);
            *worth -= if is_solving {
                effort_to_solve(simd, child, replies)
            } else {
                tuning::REPLY_COST * weighted_mobility(replies)
            };
        }
    }
}

impl Picker<Othello> for OthelloPicker {
    fn new(scope: Scope, table_move: Option<Square>, _ply: Ply) -> Self {
        let stage = if scope == Scope::All { Stage::TableMove } else { Stage::Ranked };
        Self { stage, table_move, moves: ArrayVec::new(), unprobed: 0, probe_depth: 0 }
    }

    #[inline]
    fn next_probe(
        &mut self,
        game: &Othello,
        heuristics: &OthelloHeuristics,
        height: Depth,
        shortfall: i32,
    ) -> Option<(Square, Depth)> {
        if !self.has_table_move(game) && self.stage == Stage::Unranked {
            self.rank(game, heuristics, height, shortfall);
        }
        self.unprobed = self.unprobed.checked_sub(1)?;
        Some((self.moves[self.unprobed].1, self.probe_depth))
    }

    fn take_probe(&mut self, score: Score) {
        self.moves[self.unprobed].0 += score.0;
    }

    #[inline]
    fn next(
        &mut self,
        game: &Othello,
        heuristics: &OthelloHeuristics,
        _net: &mut PatternNet,
    ) -> Option<Square> {
        if self.has_table_move(game) {
            self.stage = Stage::Unranked;
            return self.table_move;
        } else if self.stage == Stage::Unranked {
            self.rank(game, heuristics, 0, 0);
        }
        let best = self.moves.iter().zip(0..).map(|(&(worth, _), index)| worth << 8 | index).max()?;
        Some(self.moves.swap_remove(best as usize % 256).1)
    }
}
