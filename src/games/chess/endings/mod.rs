//! What is known of endings, which self-play is too shallow to teach the net: which cannot be won, and the way to
//! the mate in those that can.

mod kpk;
#[cfg(test)]
mod tests;

use cozy_chess::{BitBoard, Board, Color, File, Piece, Rank, Square};

use super::position::are_on_one_colour;
use crate::game::Score;

/// No rule applies while both sides have more pieces than this, pawns aside and the king included.
const MAX_OFFICERS: u32 = 3;
/// Each win is worth more than those that can turn into it, so that a search is glad to make progress.
const QUEEN_AGAINST_ROOK: i32 = 1000;
const PAWN_WIN: i32 = 1200;
const BISHOP_AND_KNIGHT: i32 = 1600;
const BARE_KING: i32 = 3000;
/// A lead that seldom wins is divided by this.
const DRAWISH: i32 = 4;

/// The evaluation for the mover, given the net's.
#[inline]
pub fn judge(board: &Board, by_net: Score) -> Score {
    let officers = board.occupied() - board.pieces(Piece::Pawn);
    let has_few = |color| (officers & board.colors(color)).len() <= MAX_OFFICERS;
    if has_few(Color::White) || has_few(Color::Black) { judge_ending(board, by_net) } else { by_net }
}

fn judge_ending(board: &Board, by_net: Score) -> Score {
    let mover = board.side_to_move();
    if let Some(win) = known_win(board, mover) {
        Score(win)
    } else if let Some(win) = known_win(board, !mover) {
        Score(-win)
    } else {
        Score(winnable_part(board, if by_net > Score::DRAW { mover } else { !mover }, by_net.0))
    }
}

/// One side's pieces, without its king.
#[derive(Clone, Copy)]
struct Army<'a>(&'a Board, Color);

impl Army<'_> {
    #[inline]
    fn all(self) -> BitBoard {
        self.0.colors(self.1) - self.0.pieces(Piece::King)
    }

    #[inline]
    fn of(self, piece: Piece) -> BitBoard {
        self.0.colored_pieces(self.1, piece)
    }

    #[inline]
    fn is_only(self, piece: Piece, count: u32) -> bool {
        self.all() == self.of(piece) && self.all().len() == count
    }

    /// In pawns, without the pawns.
    fn officers_worth(self) -> i32 {
        let worths = [(Piece::Knight, 3), (Piece::Bishop, 3), (Piece::Rook, 5), (Piece::Queen, 9)];
        worths.into_iter().map(|(piece, worth)| worth * self.of(piece).len() as i32).sum()
    }

    fn can_force_mate(self) -> bool {
        let (knights, bishops) = (self.of(Piece::Knight), self.of(Piece::Bishop));
        !(self.of(Piece::Rook) | self.of(Piece::Queen)).is_empty()
            || !are_on_one_colour(bishops)
            || knights.len() >= if bishops.is_empty() { 3 } else { 1 }
    }
}

fn known_win(board: &Board, strong: Color) -> Option<i32> {
    let (ours, theirs) = (Army(board, strong), Army(board, !strong));
    let (king, defender) = (board.king(strong), board.king(!strong));
    let closeness = || 14 - steps(king, defender);
    if !theirs.all().is_empty() {
        let is_queen_against_rook = theirs.is_only(Piece::Rook, 1) && ours.is_only(Piece::Queen, 1);
        return is_queen_against_rook
            .then(|| QUEEN_AGAINST_ROOK + 30 * off_centre(defender) + 20 * closeness());
    }
    let (bishops, pawns) = (ours.of(Piece::Bishop), ours.of(Piece::Pawn));
    if ours.is_only(Piece::Pawn, 1) {
        let rank = pawns.next_square()?.rank().relative_to(strong);
        kpk::is_won(board, strong).then_some(PAWN_WIN + 50 * rank as i32)
    } else if ours.all().len() == 2 && bishops.len() == 1 && ours.of(Piece::Knight).len() == 1 {
        // Mate is possible only in a corner of the bishop's colour, far from the other colour's long diagonal.
        let seen = if bishops.is_subset(BitBoard::DARK_SQUARES) { defender } else { defender.flip_file() };
        let off_diagonal = (seen.file() as i32 + seen.rank() as i32 - 7).abs();
        Some(BISHOP_AND_KNIGHT + 220 * off_diagonal + 20 * closeness())
    } else {
        let material = 100 * (ours.officers_worth() + pawns.len() as i32);
        ours.can_force_mate().then(|| BARE_KING + material + 40 * off_centre(defender) + 20 * closeness())
    }
}

/// What is left of the net's `lead` for `strong`, in a position that is no known win.
fn winnable_part(board: &Board, strong: Color, lead: i32) -> i32 {
    let (ours, theirs) = (Army(board, strong), Army(board, !strong));
    if !ours.of(Piece::Pawn).is_empty() {
        let is_drawn =
            ours.is_only(Piece::Pawn, 1) && theirs.all().is_empty() || holds_the_corner(board, strong);
        return if is_drawn { 0 } else { lead };
    }
    if !ours.can_force_mate() {
        // Two knights can mate only a king whose pawn saves it from stalemate.
        let has_chances = ours.is_only(Piece::Knight, 2) && !theirs.of(Piece::Pawn).is_empty();
        return if has_chances { lead / DRAWISH } else { 0 };
    }
    let is_slight = ours.all().len() <= 2 && ours.officers_worth() - theirs.officers_worth() <= 3;
    let outclasses = ours.of(Piece::Queen).len() > theirs.of(Piece::Queen).len()
        && theirs.of(Piece::Rook).is_empty()
        || ours.is_only(Piece::Bishop, 2) && theirs.is_only(Piece::Knight, 1);
    if is_slight && !outclasses { lead / DRAWISH } else { lead }
}

/// Rook's pawns, with no piece that could drive the defender from their corner: at most the wrong bishop.
fn holds_the_corner(board: &Board, strong: Color) -> bool {
    let ours = Army(board, strong);
    let (pawns, bishops) = (ours.of(Piece::Pawn), ours.of(Piece::Bishop));
    ours.all() == pawns | bishops
        && [File::A, File::H].into_iter().any(|file| {
            let corner = Square::new(file, Rank::Eighth.relative_to(strong));
            let colour = if BitBoard::DARK_SQUARES.has(corner) {
                BitBoard::DARK_SQUARES
            } else {
                BitBoard::LIGHT_SQUARES
            };
            pawns.is_subset(file.bitboard())
                && bishops.is_disjoint(colour)
                && (cozy_chess::get_king_moves(corner) | corner.bitboard()).has(board.king(!strong))
                // Whatever the pawns can take there brings one onto the knight's file.
                && Army(board, !strong).of(Piece::Pawn).is_disjoint(file.adjacent())
        })
}

/// The Manhattan distance.
fn steps(from: Square, to: Square) -> i32 {
    (from.file() as i32 - to.file() as i32).abs() + (from.rank() as i32 - to.rank() as i32).abs()
}

/// From 0 in the centre to 12 in a corner, growing fastest at the edge.
fn off_centre(square: Square) -> i32 {
    const BY_LINE: [i32; 8] = [6, 3, 1, 0, 0, 1, 3, 6];
    BY_LINE[square.file() as usize] + BY_LINE[square.rank() as usize]
}
