//! The squares that each side attacks.

use arrayvec::ArrayVec;
use cozy_chess::{BitBoard, Board, Color, Piece, Square, get_king_moves, get_knight_moves};

use crate::games::chess::geometry::{ahead, east, west};
use crate::games::chess::sliders::{bishop_moves, rook_moves};

const MAX_OFFICERS: usize = 15;

/// Where the pieces stand. The trainer has this at hand, where a [`Board`] would be slow to build.
#[derive(Clone, Copy, Default)]
pub struct Pieces {
    pub by_color: [BitBoard; Color::NUM],
    pub by_kind: [BitBoard; Piece::NUM],
}

impl Pieces {
    #[inline(always)]
    pub fn of(board: &Board) -> Self {
        Self {
            by_color: Color::ALL.map(|color| board.colors(color)),
            by_kind: Piece::ALL.map(|piece| board.pieces(piece)),
        }
    }

    #[inline(always)]
    pub(super) fn occupied(&self) -> BitBoard {
        self.by_color[0] | self.by_color[1]
    }

    /// The kind of the piece on `square`, as the index of a [`Piece`].
    #[inline(always)]
    pub(super) fn kind_on(&self, square: BitBoard) -> u32 {
        let [_, knights, bishops, rooks, queens, kings] = self.by_kind;
        let bit = |pieces: BitBoard| u32::from(!pieces.is_disjoint(square));
        bit(knights | rooks | kings) + 2 * bit(bishops | rooks) + 4 * bit(queens | kings)
    }
}

/// A knight, bishop, rook or queen.
pub struct Officer {
    pub kind: Piece,
    pub square: Square,
    pub attacks: BitBoard,
}

/// Kept apart from their [`Army`], which can then stay in registers.
pub type Officers = ArrayVec<Officer, MAX_OFFICERS>;

/// One side's pieces, and the squares that they attack or defend.
pub struct Army {
    pub color: Color,
    pub king: Square,
    pub occupied: BitBoard,
    pub attacks: BitBoard,
    pub double_attacks: BitBoard,
    by_kind: [BitBoard; Piece::NUM],
    attacks_by_kind: [BitBoard; Piece::NUM],
}

impl Army {
    /// Also lists the side's `officers`.
    #[inline(always)]
    pub fn new(pieces: &Pieces, color: Color, officers: &mut Officers) -> Self {
        let (own, occupied) = (pieces.by_color[color as usize], pieces.occupied());
        let by_kind = pieces.by_kind.map(|both| both & own);
        let mut army = Self {
            color,
            king: by_kind[Piece::King as usize].next_square().expect("each side has a king"),
            occupied: own,
            attacks: BitBoard::EMPTY,
            double_attacks: BitBoard::EMPTY,
            by_kind,
            attacks_by_kind: [BitBoard::EMPTY; Piece::NUM],
        };
        let advanced = ahead(army.pieces(Piece::Pawn), color);
        army.add(Piece::Pawn, west(advanced));
        army.add(Piece::Pawn, east(advanced));
        army.add(Piece::King, get_king_moves(army.king));
        let (diagonal, straight) = (|from| bishop_moves(from, occupied), |from| rook_moves(from, occupied));
        army.add_officers(Piece::Knight, officers, get_knight_moves);
        army.add_officers(Piece::Bishop, officers, diagonal);
        army.add_officers(Piece::Rook, officers, straight);
        army.add_officers(Piece::Queen, officers, |from| diagonal(from) | straight(from));
        army
    }

    #[inline(always)]
    fn add_officers(
        &mut self,
        kind: Piece,
        officers: &mut Officers,
        attacks_from: impl Fn(Square) -> BitBoard,
    ) {
        for square in self.pieces(kind) {
            let attacks = attacks_from(square);
            self.add(kind, attacks);
            officers.push(Officer { kind, square, attacks });
        }
    }

    #[inline(always)]
    fn add(&mut self, kind: Piece, attacks: BitBoard) {
        self.double_attacks |= self.attacks & attacks;
        self.attacks |= attacks;
        self.attacks_by_kind[kind as usize] |= attacks;
    }

    #[inline(always)]
    pub fn pieces(&self, kind: Piece) -> BitBoard {
        self.by_kind[kind as usize]
    }

    #[inline(always)]
    pub fn attacks_of(&self, kind: Piece) -> BitBoard {
        self.attacks_by_kind[kind as usize]
    }

    /// The attacks of the pawns, of those and the minor pieces, of those and the rooks, and of all but the king.
    #[inline(always)]
    pub fn attacks_by_worth(&self) -> [BitBoard; 4] {
        let [pawns, knights, bishops, rooks, queens, _] = self.attacks_by_kind;
        let minors = pawns | knights | bishops;
        [pawns, minors, minors | rooks, minors | rooks | queens]
    }
}
