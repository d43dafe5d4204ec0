//! The rules: a stack of boards, and the draws that depend on it.

use cozy_chess::{BitBoard, Board, Color, Piece, Rank, Square, get_pawn_attacks};

use fearless_simd::{Level, dispatch};

use super::moves::{ChessMove, Man};
use super::placement::Placement;
use crate::game::{Game, Outcome, Ply, Side};

pub const FIFTY_MOVE_PLIES: u8 = 100;

/// A move with the men that it concerned.
#[derive(Clone, Copy, Debug)]
pub struct Played {
    pub mv: ChessMove,
    pub moved: Man,
    pub captured: Man,
}

impl Played {
    pub const NOTHING: Self = Self { mv: ChessMove::NULL, moved: Man::NONE, captured: Man::NONE };
}

/// One position of a game.
#[derive(Clone, Debug)]
pub struct State {
    pub board: Board,
    men: [Man; Square::NUM],
    placement: Placement,
    key: u64,
    /// The move that led here.
    pub last: Played,
    /// How many positions back a repetition could lie.
    reversible_plies: u8,
}

impl State {
    #[inline(always)]
    pub fn man_on(&self, square: Square) -> Man {
        self.men[square as usize]
    }

    /// The man that `mv` would take.
    #[inline(always)]
    pub fn victim(&self, mv: ChessMove) -> Man {
        if mv.is_quiet() { Man::NONE } else { self.man_on(mv.victim_square()) }
    }

    /// Where a pawn could take en passant.
    #[inline(always)]
    pub fn en_passant_square(&self) -> Option<Square> {
        self.board
            .en_passant()
            .map(|file| Square::new(file, Rank::Sixth.relative_to(self.board.side_to_move())))
    }

    /// Adds the flags to a move of cozy-chess's.
    #[inline(always)]
    pub fn flagged(&self, cozy_chess::Move { from, to, promotion }: cozy_chess::Move) -> ChessMove {
        let (mover, target) = (self.man_on(from), self.man_on(to));
        let kind = if target == Man::NONE {
            let is_en_passant = mover.is(Piece::Pawn) && from.file() != to.file();
            if is_en_passant { ChessMove::EN_PASSANT } else { ChessMove::QUIET }
        } else if target.color() == mover.color() {
            ChessMove::CASTLING
        } else {
            ChessMove::CAPTURE
        };
        ChessMove::new(from, to, kind | promotion.map_or(0, ChessMove::promotion_flags))
    }

    /// Positions differ by an en passant square only if the capture is legal.
    #[inline(always)]
    fn update_key(&mut self) {
        self.key = self.placement.key(self.board.hash());
        if let Some(to) = self.en_passant_square() {
            let us = self.board.side_to_move();
            let takers = get_pawn_attacks(to, !us) & self.board.colored_pieces(us, Piece::Pawn);
            if !takers.iter().any(|from| self.board.is_legal(cozy_chess::Move { from, to, promotion: None }))
            {
                self.key = self.placement.key(self.board.hash_without_ep());
            }
        }
    }

    #[inline(always)]
    fn with_men(&self, mv: ChessMove) -> Played {
        Played { mv, moved: self.man_on(mv.from()), captured: self.victim(mv) }
    }

    #[inline(always)]
    pub(super) fn placement_after(&self, mv: ChessMove) -> Placement {
        self.placement.after(self.with_men(mv))
    }

    #[inline(always)]
    fn play(&mut self, mv: ChessMove) {
        self.last = self.with_men(mv);
        self.placement = self.placement.after(self.last);
        let moved = self.last.moved;
        self.men[mv.from() as usize] = Man::NONE;
        self.men[mv.victim_square() as usize] = Man::NONE;
        if let Some((king, rook)) = mv.castling_targets() {
            self.men[king as usize] = moved;
            self.men[rook as usize] = Man::new(moved.color(), Piece::Rook);
        } else {
            self.men[mv.to() as usize] = mv.promotion().map_or(moved, |piece| Man::new(moved.color(), piece));
        }
        self.board.play_unchecked(mv.to_cozy());
        self.reversible_plies = (self.reversible_plies + 1).min(self.board.halfmove_clock());
        self.update_key();
    }
}

/// A game of chess: the current position and those before it.
#[derive(Clone, Debug)]
pub struct Chess {
    /// Never empty.
    states: Vec<State>,
}

impl Default for Chess {
    fn default() -> Self {
        Board::startpos().into()
    }
}

impl From<Board> for Chess {
    fn from(board: Board) -> Self {
        let mut men = [Man::NONE; Square::NUM];
        for color in Color::ALL {
            for piece in Piece::ALL {
                board
                    .colored_pieces(color, piece)
                    .iter()
                    .for_each(|square| men[square as usize] = Man::new(color, piece));
            }
        }
        let placement = Placement::of(&men, board.side_to_move() == Color::Black);
        let mut state = State { board, men, placement, key: 0, last: Played::NOTHING, reversible_plies: 0 };
        state.update_key();
        Self { states: vec![state] }
    }
}

impl Chess {
    #[inline(always)]
    pub(super) fn state(&self) -> &State {
        self.states.last().expect("a game has a position")
    }

    #[inline(always)]
    pub fn board(&self) -> &Board {
        &self.state().board
    }

    /// The move made `plies` before the last one.
    #[inline(always)]
    pub(super) fn played(&self, plies: usize) -> Played {
        self.states.get(self.states.len().wrapping_sub(plies + 1)).map_or(Played::NOTHING, |state| state.last)
    }

    #[inline(always)]
    pub fn in_check(&self) -> bool {
        !self.board().checkers().is_empty()
    }

    /// Both sides' men, a pawn counting 1 and a queen 9: 78 at the start.
    pub fn material(&self) -> u32 {
        [1, 3, 3, 5, 9]
            .into_iter()
            .zip(Piece::ALL)
            .map(|(worth, piece)| worth * self.board().pieces(piece).len())
            .sum()
    }

    /// Gives the turn away, unless the mover is in check.
    #[inline]
    pub(super) fn play_null(&mut self) -> bool {
        let Some(board) = self.board().null_move() else { return false };
        let (men, placement) = (self.state().men, self.state().placement.after(Played::NOTHING));
        let key = placement.key(board.hash());
        self.states.push(State { board, men, placement, key, last: Played::NOTHING, reversible_plies: 0 });
        true
    }

    /// Whether the game is drawn by rule. A position first seen in the last `ply` plies counts as drawn when
    /// it comes again, since whoever repeated it once can do so twice.
    #[inline(always)]
    pub(super) fn is_drawn(&self, ply: Ply) -> bool {
        let board = self.board();
        if board.halfmove_clock() >= FIFTY_MOVE_PLIES {
            return !self.in_check() || self.has_moves();
        }
        self.is_repetition(ply) || has_no_mating_material(board)
    }

    /// Whether `side` has the men for a mate, even one that the opponent would have to help with.
    pub fn has_mating_material(&self, side: Side) -> bool {
        let board = self.board();
        let own = board.colors(if side == Side::First { Color::White } else { Color::Black });
        let [pawns, knights, bishops, rooks, queens, kings] = Piece::ALL.map(|piece| board.pieces(piece));
        if !(own & (pawns | rooks | queens)).is_empty() {
            true
        } else if !(own & knights).is_empty() {
            // A lone knight needs an enemy man beside the king, and a queen there could always take it.
            own.len() > 2 || !(board.occupied() - own - kings - queens).is_empty()
        } else {
            let can_be_blocked_in = !are_on_one_colour(bishops) || !(pawns | knights).is_empty();
            !(own & bishops).is_empty() && can_be_blocked_in
        }
    }

    /// The rule by which this game is over.
    pub fn ending_rule(&self) -> &'static str {
        match self.has_moves() {
            false if self.in_check() => "checkmate",
            false => "stalemate",
            true if has_no_mating_material(self.board()) => "insufficient material",
            true if self.is_repetition(0) => "threefold repetition",
            true => "fifty-move rule",
        }
    }

    #[inline(always)]
    fn is_repetition(&self, ply: Ply) -> bool {
        let now = self.state();
        let mut seen_once = false;
        let mut plies_ago = 4;
        while plies_ago <= usize::from(now.reversible_plies) {
            if self.states[self.states.len() - 1 - plies_ago].key == now.key {
                if plies_ago < ply || seen_once {
                    return true;
                }
                seen_once = true;
            }
            plies_ago += 2;
        }
        false
    }

    /// Whether any position has come twice since the last capture or pawn move.
    pub(super) fn has_repeated(&self) -> bool {
        let recent = self.reversible_states();
        recent
            .iter()
            .enumerate()
            .any(|(index, state)| recent[..index].iter().any(|other| other.key == state.key))
    }

    fn reversible_states(&self) -> &[State] {
        &self.states[self.states.len() - 1 - usize::from(self.state().reversible_plies)..]
    }

    /// Covers the fifty-move clock and every position that could come again.
    pub(super) fn key_with_past(&self) -> u64 {
        let clock = u64::from(self.board().halfmove_clock());
        self.reversible_states().iter().fold(clock, |key, state| key.rotate_left(7) ^ state.key)
    }

    pub(super) fn has_moves(&self) -> bool {
        self.board().generate_moves(|_| true)
    }
}

#[inline(always)]
fn has_no_mating_material(board: &Board) -> bool {
    if !(board.pieces(Piece::Pawn) | board.pieces(Piece::Rook) | board.pieces(Piece::Queen)).is_empty() {
        return false;
    }
    let (knights, bishops) = (board.pieces(Piece::Knight), board.pieces(Piece::Bishop));
    (knights | bishops).len() <= 1 || knights.is_empty() && are_on_one_colour(bishops)
}

#[inline(always)]
fn are_on_one_colour(squares: BitBoard) -> bool {
    squares.is_subset(BitBoard::DARK_SQUARES) || squares.is_subset(BitBoard::LIGHT_SQUARES)
}

impl Game for Chess {
    type Move = ChessMove;

    const NAME: &'static str = "chess";

    fn side_to_move(&self) -> Side {
        if self.board().side_to_move() == Color::White { Side::First } else { Side::Second }
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        self.state().key
    }

    #[inline]
    fn for_each_move(&self, mut visit: impl FnMut(ChessMove)) {
        let state = self.state();
        state.board.generate_moves(|moves| {
            moves.into_iter().for_each(|mv| visit(state.flagged(mv)));
            false
        });
    }

    #[inline]
    fn count_moves(&self) -> usize {
        // For the sake of the population count, which a portable x86-64 build otherwise does in software.
        dispatch!(Level::new(), _ => {
            let mut count = 0;
            self.board().generate_moves(|moves| {
                count += moves.len();
                false
            });
            count
        })
    }

    #[inline]
    fn is_legal(&self, mv: ChessMove) -> bool {
        self.board().is_legal(mv.to_cozy()) && self.state().flagged(mv.to_cozy()) == mv
    }

    #[inline]
    fn play(&mut self, mv: ChessMove) {
        // Pushing a clone would copy the state twice.
        let last = self.states.len() - 1;
        self.states.extend_from_within(last..);
        self.states[last + 1].play(mv);
    }

    #[inline(always)]
    fn undo(&mut self) {
        debug_assert!(self.states.len() > 1, "no move to undo");
        self.states.pop();
    }

    fn outcome(&self) -> Option<Outcome> {
        match self.has_moves() {
            false if self.in_check() => Some(Outcome::Loss),
            has_moves => (!has_moves || self.is_drawn(0)).then_some(Outcome::DRAW),
        }
    }

    fn trim_history(&mut self) {
        let obsolete = self.states.len() - self.reversible_states().len();
        self.states.drain(..obsolete);
    }
}
