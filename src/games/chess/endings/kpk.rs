//! King and pawn against king (KPK), solved by retrograde analysis when it is first met.

use std::sync::LazyLock;

use cozy_chess::{BitBoard, Board, Color, File, Piece, Rank, Square, get_king_moves, get_pawn_attacks};

/// For a White pawn and king: the squares on which Black's king loses, with White and with Black to move.
type Losses = [[[BitBoard; Color::NUM]; Square::NUM]; Square::NUM];

static LOSSES: LazyLock<Box<Losses>> = LazyLock::new(solve);

pub fn is_won(board: &Board, strong: Color) -> bool {
    let pawn = board.pieces(Piece::Pawn).next_square().expect("there is a pawn");
    let [pawn, king, defender] =
        [pawn, board.king(strong), board.king(!strong)].map(|it| it.relative_to(strong));
    LOSSES[pawn as usize][king as usize][usize::from(board.side_to_move() != strong)].has(defender)
}

/// A pawn only advances, so the ranks are solved from the last one back.
fn solve() -> Box<Losses> {
    let mut losses: Box<Losses> =
        vec![[[BitBoard::EMPTY; 2]; Square::NUM]; Square::NUM].try_into().expect("64 rows");
    for pawn in Square::ALL.into_iter().rev().filter(|pawn| pawn.rank() != Rank::First) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for king in !pawn.bitboard() {
                let known = if pawn.rank() == Rank::Eighth {
                    let takers =
                        if get_king_moves(king).has(pawn) { BitBoard::EMPTY } else { get_king_moves(pawn) };
                    [BitBoard::EMPTY, room(king) - pawn.bitboard() - takers]
                } else {
                    let with_white_to_move = white_wins(&losses, pawn, king);
                    [with_white_to_move, black_loses(pawn, king, with_white_to_move)]
                };
                has_changed |= std::mem::replace(&mut losses[pawn as usize][king as usize], known) != known;
            }
        }
    }
    losses
}

/// Where the other king can stand.
fn room(king: Square) -> BitBoard {
    !(get_king_moves(king) | king.bitboard())
}

fn white_wins(losses: &Losses, pawn: Square, king: Square) -> BitBoard {
    let after = |pawn: Square, king: Square| losses[pawn as usize][king as usize][1];
    let steps = get_king_moves(king) - pawn.bitboard();
    let ahead = pawn.offset(0, 1);
    let mut wins = steps.into_iter().fold(after(ahead, king), |wins, step| wins | after(pawn, step));
    if pawn.rank() == Rank::Second && king != ahead {
        wins |= after(ahead.offset(0, 1), king) - ahead.bitboard();
    }
    wins & (room(king) - pawn.bitboard() - get_pawn_attacks(pawn, Color::White))
}

fn black_loses(pawn: Square, king: Square, lost_after_moving: BitBoard) -> BitBoard {
    let targets = room(king) - get_pawn_attacks(pawn, Color::White);
    (room(king) - pawn.bitboard() - neighbours(targets - lost_after_moving)) & neighbours(targets)
}

fn neighbours(squares: BitBoard) -> BitBoard {
    let sideways = (squares - File::A.bitboard()).0 >> 1 | (squares - File::H.bitboard()).0 << 1;
    let row = sideways | squares.0;
    BitBoard(sideways | row << 8 | row >> 8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_numbers_of_won_positions_are_the_published_ones() {
        let with_pawn = LOSSES[Square::A2 as usize..=Square::H7 as usize].as_flattened();
        let count = |mover: usize| with_pawn.iter().map(|losses| losses[mover].len()).sum::<u32>();
        assert_eq!([count(0), count(1)], [124_960, 97_604]);
    }
}
