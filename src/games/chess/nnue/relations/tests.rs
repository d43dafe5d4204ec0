use cozy_chess::Board;

use super::*;
use crate::games::chess::tests::random_positions;

fn sorted(pieces: &Pieces, mover: Color) -> Vec<usize> {
    let mut active = Vec::new();
    for_each(pieces, mover, |input| active.push(input));
    active.sort();
    active
}

/// Whether White, who is to move, has the relation.
fn has<const DIGITS: usize>(placement: &str, family: Family<DIGITS>, digits: [u32; DIGITS]) -> bool {
    let board: Board = format!("{placement} w - - 0 1").parse().unwrap();
    sorted(&Pieces::of(&board), Color::White).contains(&(2 * family.relation(digits) as usize))
}

#[test]
fn a_mirror_image_and_a_change_of_colours_have_the_same_relations() {
    for game in random_positions(300, 7) {
        let (pieces, mover) = (Pieces::of(game.board()), game.board().side_to_move());
        let flipped = |flip: fn(BitBoard) -> BitBoard| Pieces {
            by_color: pieces.by_color.map(flip),
            by_kind: pieces.by_kind.map(flip),
        };
        let mut recoloured = flipped(BitBoard::flip_ranks);
        recoloured.by_color.reverse();
        let relations = sorted(&pieces, mover);
        assert_eq!(relations, sorted(&flipped(BitBoard::flip_files), mover), "{}", game.board());
        assert_eq!(relations, sorted(&recoloured, !mover), "{}", game.board());
        assert!(relations.iter().all(|&input| input < INPUTS));
    }
}

#[test]
fn a_cornered_knight_has_no_mobility_and_is_trapped_by_the_rook() {
    let placement = "6k1/8/8/8/2p5/rp6/8/N5K1";
    assert!(has(placement, OFFICER, [0, 0, 0, 0, 0]));
    assert!(has(placement, THREAT, [1, 2, 0, 0, 1]));
}

#[test]
fn a_bishop_pins_a_knight_to_the_king_and_another_to_the_queen() {
    let placement = "3qk3/8/2n2n2/1B4B1/8/8/8/4K3";
    assert!(has(placement, PIN, [1, 1, 0, 0, 0]) && has(placement, PIN, [0, 1, 0, 0, 0]));
}

#[test]
fn a_back_rank_check_is_safe_only_while_the_rank_is_unguarded() {
    assert!(has("6k1/5ppp/8/8/8/8/8/3R2K1", SAFE_CHECKS, [0, 0, 1, 0, 2, 0]));
    assert!(has("r5k1/5ppp/8/8/8/8/8/3R2K1", SAFE_CHECKS, [0, 0, 0, 0, 2, 0]));
}

#[test]
fn a_passed_pawn_knows_whether_the_king_is_in_its_square() {
    assert!(has("8/8/3k4/P7/8/8/8/6K1", PASSER_RACE, [3, 1, 0]));
    assert!(has("8/8/5k2/P7/8/8/8/6K1", PASSER_RACE, [3, 3, 0]));
    assert!(!has("8/1p6/5k2/P7/8/8/8/6K1", PASSER_RACE, [3, 3, 0]));
}

#[test]
fn a_knight_threatens_a_fork_only_on_a_square_that_is_not_guarded() {
    assert!(has("r3k3/8/8/3N4/8/8/8/6K1", INITIATIVE, [0, 0, 1]));
    assert!(has("r2bk3/8/8/3N4/8/8/8/6K1", INITIATIVE, [0, 0, 0]));
}
