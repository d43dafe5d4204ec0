use fearless_simd::{Level, dispatch};

use super::*;
use crate::game::{Outcome, Score, conformance, divide};
use crate::games::othello::{Board, DISC, Square, stability};

#[test]
fn the_rules_conform() {
    conformance::check(&[Othello::default(), at(FORCED_PASS)]);
}

#[test]
fn perft_counts_a_pass_as_a_ply_and_a_finished_game_as_a_leaf() {
    let counts = [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284];
    for (depth, count) in (1..).zip(counts) {
        assert_eq!(divide(&Othello::default(), depth, &mut || true, |_, _| {}), Some(count));
    }
}

/// By walking from the square in each direction.
fn plain_flips(board: Board, square: i32) -> u64 {
    let directions = (-1..=1).flat_map(|east| (-1..=1).map(move |south| (east, south)));
    let along = |(east, south): (i32, i32)| {
        let places = (1..8).map(|step| (square % 8 + step * east, square / 8 + step * south));
        let on_board = places.take_while(|(file, row)| (0..8).contains(file) && (0..8).contains(row));
        let line: Vec<u64> = on_board.map(|(file, row)| 1 << (8 * row + file)).collect();
        let run = line.iter().take_while(|&bit| board.other & bit != 0).count();
        if line.get(run).is_some_and(|bit| board.own & bit != 0) { line[..run].iter().sum() } else { 0 }
    };
    directions.filter(|&direction| direction != (0, 0)).map(along).sum()
}

#[test]
fn the_vectorised_moves_and_flips_equal_plain_ones() {
    for (board, level) in
        random_positions(100).map(|game| game.board()).zip([Level::new(), Level::baseline()].iter().cycle())
    {
        for square in (0..64).filter(|square| board.empty_squares() >> square & 1 == 1) {
            let (moves, flips) = dispatch!(*level, simd => (board.moves(simd), board.flips(simd, square)));
            assert_eq!(flips, plain_flips(board, square as i32), "{board:?} {square}");
            assert_eq!(moves >> square & 1 == 1, flips != 0);
            let some_discs = board.hash();
            let turning = dispatch!(*level, simd => board.moves_turning(simd, some_discs));
            assert_eq!(turning >> square & 1 == 1, flips & some_discs != 0);
        }
    }
}

#[test]
fn a_pass_is_the_only_move_and_only_when_forced() {
    assert_eq!(at(FORCED_PASS).legal_moves(), [Square::PASS]);
    assert!(!Othello::default().is_legal(Square::PASS) && !at(WIPE_OUT).is_legal(Square::PASS));
}

#[test]
fn the_empty_squares_go_to_the_winner() {
    assert_eq!(at(WIPE_OUT).outcome(), Some(Outcome::Margin(Score(-64 * DISC))));
    assert_eq!(at(&format!("X{}O X", "-".repeat(62))).outcome(), Some(Outcome::DRAW));
}

#[test]
fn a_stable_disc_never_turns() {
    let mut found = 0;
    for seed in 0..300 {
        let mut stable = [0; 2];
        for game in random_game(&Othello::default(), 99, seed) {
            let opponent = !game.side_to_move() as usize;
            stable[opponent] |=
                dispatch!(Level::new(), simd => stability::opponent_stable(simd, game.board()));
            assert!(stable.iter().zip(game.discs()).all(|(stable, discs)| stable & !discs == 0));
        }
        found += (stable[0] | stable[1]).count_ones();
    }
    assert!(found > 300 * 40, "{found}");
}
