//! Inputs that tell how the pieces stand to each other: mobility, threats, pins, king safety and passed pawns.
//!
//! One layer over pieces and squares can only guess at these, and needs very many games to guess well. They change
//! with nearly every move, so they are found afresh for each evaluation, and only the first block of hidden units
//! sees them.

mod attacks;
mod family;
#[cfg(test)]
mod tests;

use cozy_chess::{
    BitBoard, Color, Piece, Rank, Square, get_between_rays, get_bishop_rays, get_king_moves,
    get_knight_moves, get_rook_rays,
};

pub use self::attacks::Pieces;
use self::attacks::{Army, Officer, Officers};
use self::family::*;
use crate::games::chess::geometry::{ahead, beside, distance, front_span, knight_forks, pawn_attacks};
use crate::games::chess::sliders::{bishop_moves, rook_moves};

/// Each relation as the viewer's own, and then as the opponent's.
pub const INPUTS: usize = 2 * RELATIONS;

/// Visits the active inputs as the mover sees them. The opponent sees each with its lowest bit flipped.
#[inline(always)]
pub fn for_each(pieces: &Pieces, mover: Color, mut visit: impl FnMut(usize)) {
    let (mut white_officers, mut black_officers) = (Officers::new(), Officers::new());
    let white = Army::new(pieces, Color::White, &mut white_officers);
    let black = Army::new(pieces, Color::Black, &mut black_officers);
    Relations { pieces, us: &white, them: &black, mover, visit: &mut visit }.find(&white_officers);
    Relations { pieces, us: &black, them: &white, mover, visit: &mut visit }.find(&black_officers);
}

/// Finds one side's relations.
struct Relations<'a, V> {
    pieces: &'a Pieces,
    us: &'a Army,
    them: &'a Army,
    mover: Color,
    visit: &'a mut V,
}

#[inline(always)]
fn any(squares: BitBoard) -> u32 {
    u32::from(!squares.is_empty())
}

impl<V: FnMut(usize)> Relations<'_, V> {
    #[inline(always)]
    fn find(mut self, officers: &[Officer]) {
        let trapped = self.officers(officers);
        self.threats(trapped);
        self.pins(self.them.king);
        self.king_attack();
        self.initiative();
        self.passed_pawns();
    }

    #[inline(always)]
    fn add<const DIGITS: usize>(&mut self, family: Family<DIGITS>, digits: [u32; DIGITS]) {
        (self.visit)(2 * family.relation(digits) as usize + usize::from(self.us.color != self.mover));
    }

    /// Where a piece of ours could go and not be taken for nothing.
    #[inline(always)]
    fn safe_squares(&self) -> BitBoard {
        (!self.them.attacks | self.us.double_attacks) - self.us.occupied
    }

    /// The squares beside their king, and those a rank in front of these.
    #[inline(always)]
    fn king_zone(&self) -> BitBoard {
        let ring = get_king_moves(self.them.king);
        ring | ahead(ring, self.them.color)
    }

    /// Returns the officers that have no safe move.
    #[inline(always)]
    fn officers(&mut self, officers: &[Officer]) -> BitBoard {
        let (us, them, safe, zone) = (self.us, self.them, self.safe_squares(), self.king_zone());
        let [by_pawns, by_minors, by_rooks, _] = them.attacks_by_worth();
        let outposts = !beside(front_span(them.pieces(Piece::Pawn), them.color));
        let open_files = !front_span(us.pieces(Piece::Pawn), them.color);
        let (attacked_by_lesser, posts) =
            ([by_pawns, by_pawns, by_minors, by_rooks], [outposts, outposts, open_files, open_files]);
        let mut trapped = BitBoard::EMPTY;
        for officer in officers {
            let (kind, square) = ((officer.kind as usize - 1) % 4, officer.square.bitboard());
            let moves = ((officer.attacks & safe) - attacked_by_lesser[kind]).len();
            let mobility = if officer.kind == Piece::Queen { moves.div_ceil(2) } else { moves };
            let (is_posted, is_defended) = (any(square & posts[kind]), any(square & us.attacks));
            self.add(
                OFFICER,
                [kind as u32, mobility, (officer.attacks & zone).len(), is_posted, is_defended],
            );
            trapped |= if moves == 0 { square } else { BitBoard::EMPTY };
        }
        trapped
    }

    /// To our pieces and pawns.
    #[inline(always)]
    fn threats(&mut self, trapped: BitBoard) {
        let (us, them) = (self.us, self.them);
        let (by_worth, by_own_pawns) = (them.attacks_by_worth(), us.attacks_of(Piece::Pawn));
        for square in (us.occupied & them.attacks) - us.pieces(Piece::King) {
            let victim = square.bitboard();
            let least_attacker = by_worth.iter().map(|&attacks| any(victim - attacks)).sum();
            let defence =
                any(victim & us.attacks) + any(victim & us.double_attacks) + 2 * any(victim & by_own_pawns);
            let is_attacked_twice = any(victim & them.double_attacks);
            let kind = self.pieces.kind_on(victim);
            self.add(THREAT, [kind, least_attacker, defence, is_attacked_twice, any(victim & trapped)]);
        }
    }

    /// Pins and discovered attacks: our sliders that one piece keeps from their king or queen on `target`.
    #[inline(always)]
    fn pins(&mut self, target: Square) {
        let (us, is_king) = (self.us, target == self.them.king);
        let queens = if is_king { us.pieces(Piece::Queen) } else { BitBoard::EMPTY };
        let sliders = get_bishop_rays(target) & (us.pieces(Piece::Bishop) | queens)
            | get_rook_rays(target) & (us.pieces(Piece::Rook) | queens);
        for slider in sliders {
            let between = get_between_rays(slider, target) & self.pieces.occupied();
            if between.len() == 1 {
                let (kind, is_ours) = (self.pieces.kind_on(between), any(between & us.occupied));
                let is_attacked_twice = any(between & us.double_attacks);
                self.add(PIN, [is_king.into(), kind, is_ours, queens.has(slider).into(), is_attacked_twice]);
            }
        }
    }

    /// On their king.
    #[inline(always)]
    fn king_attack(&mut self) {
        let (us, them, zone) = (self.us, self.them, self.king_zone());
        let [.., defended_cheaply, _] = them.attacks_by_worth();
        let weak = us.attacks - them.double_attacks - defended_cheaply;
        let safe = (!them.attacks | weak & us.double_attacks) - us.occupied;
        let occupied = self.pieces.occupied();
        let (diagonal, straight) = (bishop_moves(them.king, occupied), rook_moves(them.king, occupied));
        let can_check = |kind, from: BitBoard| any(us.attacks_of(kind) & from & safe);
        let ring = get_king_moves(them.king);
        let (flights, has_queen) = ((ring - them.occupied - us.attacks).len(), any(us.pieces(Piece::Queen)));
        let knight = can_check(Piece::Knight, get_knight_moves(them.king));
        let (bishop, rook) = (can_check(Piece::Bishop, diagonal), can_check(Piece::Rook, straight));
        let queen = can_check(Piece::Queen, diagonal | straight);
        self.add(SAFE_CHECKS, [knight, bishop, rook, queen, flights, has_queen]);
        let by_contact = can_check(Piece::Queen, ring - them.attacks_of(Piece::Queen));
        self.add(KING_ZONE, [(zone & weak).len(), (zone & us.double_attacks).len(), by_contact, has_queen]);
    }

    /// The threats that a move could make: by a pawn, against their queen, and a knight's fork.
    #[inline(always)]
    fn initiative(&mut self) {
        let (us, them, occupied) = (self.us, self.them, self.pieces.occupied());
        let single = ahead(us.pieces(Piece::Pawn), us.color) - occupied;
        let double = ahead(single & Rank::Third.relative_to(us.color).bitboard(), us.color) - occupied;
        let pushes = (single | double) & (us.attacks | !them.attacks);
        let targets = (pawn_attacks(pushes, us.color) & them.occupied) - them.pieces(Piece::Pawn);
        let mut at_queen = BitBoard::EMPTY;
        let queens = them.pieces(Piece::Queen);
        if let Some(queen) = queens.next_square().filter(|_| queens.len() == 1) {
            self.pins(queen);
            at_queen = us.attacks_of(Piece::Knight) & get_knight_moves(queen)
                | us.attacks_of(Piece::Bishop) & bishop_moves(queen, occupied)
                | us.attacks_of(Piece::Rook) & rook_moves(queen, occupied);
        }
        let safe = self.safe_squares() - them.attacks_of(Piece::Pawn);
        let prey = queens
            | them.pieces(Piece::King)
            | them.pieces(Piece::Rook)
            | (them.pieces(Piece::Bishop) - them.attacks);
        let forks = (us.attacks_of(Piece::Knight) & knight_forks(prey)) - them.attacks - us.occupied;
        self.add(INITIATIVE, [targets.len(), (at_queen & safe).len(), any(forks)]);
    }

    #[inline(always)]
    fn passed_pawns(&mut self) {
        let (us, them, occupied) = (self.us, self.them, self.pieces.occupied());
        let (pawns, watched) = (us.pieces(Piece::Pawn), front_span(them.pieces(Piece::Pawn), them.color));
        let barred = them.occupied | (them.attacks - us.attacks);
        let has_stopper = any(them.occupied - them.pieces(Piece::Pawn) - them.pieces(Piece::King));
        for square in pawns - watched - beside(watched) - front_span(pawns, them.color) {
            let (pawn, rank) = (square.bitboard(), square.rank().relative_to(us.color) as u32 - 1);
            let (stop, path) = (ahead(pawn, us.color), front_span(pawn, us.color));
            let hindrance = any(stop & barred) + 2 * any(stop & occupied);
            let is_connected = any((pawn | stop) & us.attacks_of(Piece::Pawn));
            let has_rook_behind = any(front_span(pawn, them.color) & us.pieces(Piece::Rook));
            self.add(PASSER_PATH, [rank, hindrance, any(path & barred), is_connected, has_rook_behind]);
            let stop = stop.next_square().unwrap_or(square);
            self.add(PASSER_KINGS, [rank, distance(us.king, stop), distance(them.king, stop)]);
            // The rule of the square: from 2 up, their king must move at once to catch the pawn, or cannot.
            let goal = Square::new(square.file(), Rank::Eighth.relative_to(us.color));
            let lead = (distance(them.king, goal) + 1).saturating_sub(path.len().min(5));
            self.add(PASSER_RACE, [rank, lead, has_stopper]);
        }
    }
}
