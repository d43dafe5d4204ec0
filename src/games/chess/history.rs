//! Which moves have caused cuts: by squares, in reply to the last two moves, and by victim.

use cozy_chess::{BitBoard, Square};

use super::Chess;
use super::moves::{ChessMove, ColoredPiece};
use super::position::Played;
use super::threats::Threats;
use super::tuning::{
    GAIN_BONUS_LIMIT, GAIN_WEIGHT, HISTORY_BONUS_PER_PLY, HISTORY_LIMIT, HISTORY_MALUS_PER_PLY,
    HISTORY_MAX_DEPTH, MALUS_HALVING_MOVES, TRIVIAL_CUT_DEPTH,
};
use crate::game::{MAX_PLY, Ply};
use crate::search::Depth;
use crate::search::alphabeta::nudge;

/// A piece arriving on a square.
const ARRIVALS: usize = ColoredPiece::INDICES * Square::NUM;
const VICTIM_KINDS: usize = 8;

type ByArrival = [i16; ARRIVALS];
/// By both squares of a move, and by whether each is attacked.
type BySquares = [i16; 4 * Square::NUM * Square::NUM];

pub struct History {
    by_squares: Box<[BySquares; 2]>,
    /// By an earlier move's arrival.
    continuations: Box<[ByArrival; ARRIVALS]>,
    captures: Box<[ByArrival; VICTIM_KINDS]>,
    /// By ply. A killer is worth its place only among siblings.
    pub killers: [Option<ChessMove>; MAX_PLY + 2],
    /// Against the mover at each ply of the current line.
    pub threats: [Threats; MAX_PLY + 1],
}

/// A zeroed table, built without passing through the stack.
pub fn zeroed<const ROWS: usize, const COLUMNS: usize>() -> Box<[[i16; COLUMNS]; ROWS]> {
    vec![[0; COLUMNS]; ROWS].try_into().expect("the length is ROWS")
}

impl Default for History {
    fn default() -> Self {
        Self {
            by_squares: zeroed(),
            continuations: zeroed(),
            captures: zeroed(),
            killers: [None; MAX_PLY + 2],
            threats: [Threats::default(); MAX_PLY + 1],
        }
    }
}

/// The rows that score the quiet moves of one position.
pub struct QuietScores<'a> {
    by_squares: &'a BySquares,
    continuations: [&'a ByArrival; 2],
    attacked: BitBoard,
}

impl QuietScores<'_> {
    pub fn of(&self, piece: ColoredPiece, mv: ChessMove) -> i32 {
        let [reply, follow_up] = self.continuations.map(|row| i32::from(row[arrival(piece, mv)]));
        i32::from(self.by_squares[squares(mv, self.attacked)]) + reply + follow_up
    }
}

impl History {
    pub fn clear(&mut self) {
        self.by_squares.as_flattened_mut().fill(0);
        self.continuations.as_flattened_mut().fill(0);
        self.captures.as_flattened_mut().fill(0);
        self.killers.fill(None);
    }

    #[inline]
    pub fn quiet_scores(&self, game: &Chess, ply: Ply) -> QuietScores<'_> {
        QuietScores {
            by_squares: &self.by_squares[game.board().side_to_move() as usize],
            continuations: contexts(game).map(|context| &self.continuations[context]),
            attacked: self.threats[ply].squares(),
        }
    }

    pub fn capture_score(&self, piece: ColoredPiece, mv: ChessMove, victim: ColoredPiece) -> i32 {
        self.captures[victim.kind()][arrival(piece, mv)].into()
    }

    /// The net's opinion of a quiet move made at `ply`, which orders moves that have never cut.
    #[inline]
    pub fn learn_gain(&mut self, Played { mv, moved, .. }: Played, gain: i32, ply: Ply) {
        if mv != ChessMove::NULL && mv.is_quiet() {
            let entry =
                &mut self.by_squares[moved.color() as usize][squares(mv, self.threats[ply].squares())];
            nudge(entry, (GAIN_WEIGHT * gain).clamp(-GAIN_BONUS_LIMIT, GAIN_BONUS_LIMIT), HISTORY_LIMIT);
        }
    }

    pub fn learn_cutoff(
        &mut self,
        game: &Chess,
        best: ChessMove,
        failed: &[ChessMove],
        depth: Depth,
        ply: Ply,
    ) {
        if best.is_quiet() {
            self.killers[ply] = Some(best);
        }
        if failed.is_empty() && depth <= TRIVIAL_CUT_DEPTH {
            return;
        }
        self.adjust(game, best, for_depth(HISTORY_BONUS_PER_PLY, depth), ply);
        let malus = for_depth(HISTORY_MALUS_PER_PLY, depth);
        // That a capture was best says nothing against the quiet moves.
        for (earlier, &mv) in (0..).zip(failed.iter().filter(|mv| best.is_quiet() || !mv.is_quiet())) {
            self.adjust(game, mv, -malus * MALUS_HALVING_MOVES / (MALUS_HALVING_MOVES + earlier), ply);
        }
    }

    /// Rewards the last move, made at `ply`, with a quarter of a cut's bonus and another for each `surprise`.
    pub fn learn_unanswered(&mut self, game: &Chess, depth: Depth, surprise: i32, ply: Ply) {
        let Played { mv, moved, .. } = game.played(0);
        if mv != ChessMove::NULL && mv.is_quiet() {
            let bonus = for_depth(HISTORY_BONUS_PER_PLY, depth) * (1 + surprise) / 4;
            self.adjust_quiet(moved, mv, contexts_before(game, 1), bonus, ply);
        }
    }

    fn adjust(&mut self, game: &Chess, mv: ChessMove, bonus: i32, ply: Ply) {
        let piece = game.state().piece_on(mv.from());
        if mv.is_quiet() {
            self.adjust_quiet(piece, mv, contexts(game), bonus, ply);
        } else {
            let victim = game.state().victim(mv);
            nudge(&mut self.captures[victim.kind()][arrival(piece, mv)], bonus, HISTORY_LIMIT);
        }
    }

    fn adjust_quiet(
        &mut self,
        piece: ColoredPiece,
        mv: ChessMove,
        contexts: [usize; 2],
        bonus: i32,
        ply: Ply,
    ) {
        let squares = squares(mv, self.threats[ply].squares());
        nudge(&mut self.by_squares[piece.color() as usize][squares], bonus, HISTORY_LIMIT);
        for context in contexts {
            nudge(&mut self.continuations[context][arrival(piece, mv)], bonus, HISTORY_LIMIT);
        }
    }
}

/// The first ply counts for a third of the others.
fn for_depth(per_ply: i32, depth: Depth) -> i32 {
    per_ply * depth.clamp(1, HISTORY_MAX_DEPTH) - per_ply * 2 / 3
}

/// The arrivals of the last move and of the one before it.
pub fn contexts(game: &Chess) -> [usize; 2] {
    contexts_before(game, 0)
}

/// The same as they were so many plies ago.
fn contexts_before(game: &Chess, plies: usize) -> [usize; 2] {
    [game.played(plies), game.played(plies + 1)].map(|Played { moved, mv, .. }| arrival(moved, mv))
}

fn arrival(piece: ColoredPiece, mv: ChessMove) -> usize {
    piece.index() * Square::NUM + mv.to() as usize
}

fn squares(mv: ChessMove, attacked: BitBoard) -> usize {
    let [from, to] =
        [mv.from(), mv.to()].map(|square| 2 * square as usize + usize::from(attacked.has(square)));
    from * 2 * Square::NUM + to
}
