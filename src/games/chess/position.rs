//! The rules: a stack of boards, and the draws that depend on it.

use cozy_chess::{BitBoard, Board, Color, Piece, Rank, Square, get_pawn_attacks};
use fearless_simd::{Level, dispatch};

use super::moves::{ChessMove, ColoredPiece};
use super::placement::Placement;
use crate::game::{Game, Outcome, Ply, Side};

pub const FIFTY_MOVE_PLIES: u8 = 100;

/// A move with the pieces that it concerned.
#[derive(Clone, Copy, Debug)]
pub struct Played {
    pub mv: ChessMove,
    pub moved: ColoredPiece,
    pub captured: ColoredPiece,
}

impl Played {
    pub const NOTHING: Self =
        Self { mv: ChessMove::NULL, moved: ColoredPiece::NONE, captured: ColoredPiece::NONE };
}

/// One position of a game.
#[derive(Clone, Debug)]
pub struct State {
    pub board: Board,
    pieces: [ColoredPiece; Square::NUM],
    placement: Placement,
    key: u64,
    /// The move that led here.
    pub last: Played,
    /// How many positions back a repetition could lie.
    reversible_plies: u8,
}

impl State {
    pub fn piece_on(&self, square: Square) -> ColoredPiece {
        self.pieces[square as usize]
    }

    /// The piece that `mv` would take.
    pub fn victim(&self, mv: ChessMove) -> ColoredPiece {
        if mv.is_quiet() { ColoredPiece::NONE } else { self.piece_on(mv.victim_square()) }
    }

    /// Where a pawn could take en passant.
    pub fn en_passant_square(&self) -> Option<Square> {
        self.board
            .en_passant()
            .map(|file| Square::new(file, Rank::Sixth.relative_to(self.board.side_to_move())))
    }

    /// Adds the flags to a move of cozy-chess's.
    #[inline]
    pub fn flagged(&self, cozy_chess::Move { from, to, promotion }: cozy_chess::Move) -> ChessMove {
        let (mover, target) = (self.piece_on(from), self.piece_on(to));
        let kind = if target == ColoredPiece::NONE {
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
    #[inline]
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

    fn with_pieces(&self, mv: ChessMove) -> Played {
        Played { mv, moved: self.piece_on(mv.from()), captured: self.victim(mv) }
    }

    pub(super) fn placement_after(&self, mv: ChessMove) -> Placement {
        self.placement.after(self.with_pieces(mv))
    }

    #[inline]
    fn play(&mut self, mv: ChessMove) {
        self.last = self.with_pieces(mv);
        self.placement = self.placement.after(self.last);
        let moved = self.last.moved;
        self.pieces[mv.from() as usize] = ColoredPiece::NONE;
        self.pieces[mv.victim_square() as usize] = ColoredPiece::NONE;
        if let Some((king, rook)) = mv.castling_targets() {
            self.pieces[king as usize] = moved;
            self.pieces[rook as usize] = ColoredPiece::new(moved.color(), Piece::Rook);
        } else {
            self.pieces[mv.to() as usize] =
                mv.promotion().map_or(moved, |piece| ColoredPiece::new(moved.color(), piece));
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
        let mut pieces = [ColoredPiece::NONE; Square::NUM];
        for color in Color::ALL {
            for piece in Piece::ALL {
                for square in board.colored_pieces(color, piece) {
                    pieces[square as usize] = ColoredPiece::new(color, piece);
                }
            }
        }
        let placement = Placement::of(&pieces, board.side_to_move() == Color::Black);
        let mut state =
            State { board, pieces, placement, key: 0, last: Played::NOTHING, reversible_plies: 0 };
        state.update_key();
        Self { states: vec![state] }
    }
}

impl Chess {
    pub(super) fn state(&self) -> &State {
        self.states.last().expect("a game has a position")
    }

    pub fn board(&self) -> &Board {
        &self.state().board
    }

    /// The move made `plies` before the last one.
    pub(super) fn played(&self, plies: usize) -> Played {
        self.states.get(self.states.len().wrapping_sub(plies + 1)).map_or(Played::NOTHING, |state| state.last)
    }

    pub fn in_check(&self) -> bool {
        !self.board().checkers().is_empty()
    }

    /// Both sides' pieces, a pawn counting 1 and a queen 9: 78 at the start.
    pub fn material(&self) -> u32 {
        [1, 3, 3, 5, 9]
            .into_iter()
            .zip(Piece::ALL)
            .map(|(worth, piece)| worth * self.board().pieces(piece).len())
            .sum()
    }

    /// Gives the turn away, unless the mover is in check.
    pub(super) fn play_null(&mut self) -> bool {
        let Some(board) = self.board().null_move() else { return false };
        let (pieces, placement) = (self.state().pieces, self.state().placement.after(Played::NOTHING));
        let key = placement.key(board.hash());
        self.states.push(State { board, pieces, placement, key, last: Played::NOTHING, reversible_plies: 0 });
        true
    }

    /// Whether the game is drawn by rule. A position first seen in the last `ply` plies counts as drawn when
    /// it comes again, since whoever repeated it once can do so twice.
    #[inline]
    pub(super) fn is_drawn(&self, ply: Ply) -> bool {
        let board = self.board();
        if board.halfmove_clock() >= FIFTY_MOVE_PLIES {
            return !self.in_check() || self.has_moves();
        }
        self.is_repetition(ply) || has_no_mating_material(board)
    }

    #[inline]
    pub(super) fn is_repetition(&self, ply: Ply) -> bool {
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

    /// With the 25 moves that are left until the game is drawn without a claim.
    pub(super) fn played_on(&self) -> Self {
        let mut game = self.clone();
        game.states.last_mut().expect("a game has a position").board.set_halfmove_clock(FIFTY_MOVE_PLIES / 2);
        game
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

#[inline]
pub fn has_no_mating_material(board: &Board) -> bool {
    if !(board.pieces(Piece::Pawn) | board.pieces(Piece::Rook) | board.pieces(Piece::Queen)).is_empty() {
        return false;
    }
    let (knights, bishops) = (board.pieces(Piece::Knight), board.pieces(Piece::Bishop));
    (knights | bishops).len() <= 1 || knights.is_empty() && are_on_one_colour(bishops)
}

pub fn are_on_one_colour(squares: BitBoard) -> bool {
    squares.is_subset(BitBoard::DARK_SQUARES) || squares.is_subset(BitBoard::LIGHT_SQUARES)
}

impl Game for Chess {
    type Move = ChessMove;

    const NAME: &'static str = "chess";

    fn side_to_move(&self) -> Side {
        if self.board().side_to_move() == Color::White { Side::First } else { Side::Second }
    }

    fn zobrist_key(&self) -> u64 {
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
