//! Each claimed win is played out against every defence.

use super::*;
use crate::engine::Playable;
use crate::formats::Recorded;
use crate::games::gomoku::evaluation::ShapeNet;
use crate::games::gomoku::proof::{Proof, prove_by_fours, prove_by_threats};
use crate::games::gomoku::vcf::{Failures, Vcf};

fn after(game: &Gomoku, point: Point) -> Gomoku {
    assert!(game.is_legal(point), "{} in\n{}", point.name(), game.board_for(Side::First));
    let mut next = game.clone();
    next.play(point);
    next
}

fn can_make_five(game: &Gomoku) -> bool {
    game.five_point(game.side_to_move()).is_some_and(|point| after(game, point).is_lost())
}

/// Every defence but the line's own must allow a five at once.
fn replay_fours(game: &Gomoku, line: &[Point]) {
    let attacked = after(game, line[0]);
    for defence in attacked.legal_moves() {
        let defended = after(&attacked, defence);
        assert!(!defended.is_lost(), "the defender makes five");
        if can_make_five(&defended) {
            continue;
        } else if line.get(1) == Some(&defence) {
            replay_fours(&defended, &line[2..]);
        } else {
            // In caro a four can also be blocked beyond its end.
            assert!(
                matches!(game.rule(), Rule::Caro | Rule::LooseCaro),
                "\n{}",
                defended.board_for(Side::First)
            );
            let Proof::Win(other) = prove_by_fours(&defended, &|_| true).0 else { panic!("a defence holds") };
            replay_fours(&defended, &other);
        }
    }
    assert!(
        attacked.is_lost()
            || !attacked.legal_moves().is_empty()
            || attacked.outcome().unwrap().score(0).is_loss()
    );
}

/// Returns whether the win needed a threat that is no four.
fn replay_threats(game: &Gomoku, net: &mut ShapeNet, failures: &mut Failures) -> bool {
    if let Some(line) = Vcf::thorough(&mut game.clone(), failures, 1 << 20, &mut 0) {
        replay_fours(game, &line);
        return false;
    }
    let Proof::Win(line) = prove_by_threats(game, net, &|_| true).0 else {
        panic!("a defence holds:\n{}", game.board_for(Side::First));
    };
    let attacked = after(game, line[0]);
    assert_ne!(attacked.outcome(), Some(crate::game::Outcome::DRAW));
    attacked
        .legal_moves()
        .into_iter()
        .for_each(|mv| _ = replay_threats(&after(&attacked, mv), net, failures));
    true
}

#[test]
fn every_win_by_fours_holds_against_every_defence() {
    for rule in Rule::ALL {
        let (positions, mut wins) = (crowded_positions(rule, size("9"), 3), 0);
        for game in positions.iter().filter(|game| game.outcome().is_none()) {
            if let Proof::Win(line) = prove_by_fours(game, &|_| true).0 {
                replay_fours(game, &line);
                wins += usize::from(line.len() > 3);
            }
        }
        assert!(wins > 3, "{rule:?}: {wins}");
    }
}

#[test]
fn every_win_by_threats_holds_against_every_defence() {
    let (mut net, mut failures) = (Gomoku::embedded_evaluator(0), Failures::with_bits(16));
    for rule in [Rule::Freestyle, Rule::Standard, Rule::Renju] {
        let mut wins = 0;
        for game in crowded_positions(rule, size("9"), 4).iter().filter(|game| game.outcome().is_none()) {
            if let Proof::Win(line) = prove_by_threats(game, &mut net, &|moves| moves < 5000).0 {
                assert!(line.iter().fold(game.clone(), |game, &mv| after(&game, mv)).outcome().is_some());
                assert_eq!(line.len() % 2, 1);
                wins += usize::from(replay_threats(game, &mut net, &mut failures));
            }
        }
        assert!(wins > 2, "{rule:?}: {wins}");
    }
}

#[test]
fn a_double_three_wins_unless_it_is_forbidden() {
    let mut net = Gomoku::embedded_evaluator(0);
    let [free, renju] = ["freestyle", "renju"].map(|rule| at(&format!("{rule} h8a1i8a3g9a5g10o15")));
    assert_eq!(prove_by_fours(&free, &|_| true).0, Proof::None);
    assert!(matches!(prove_by_threats(&free, &mut net, &|_| true).0, Proof::Win(_)));
    let (proof, _) = prove_by_threats(&renju, &mut net, &|moves| moves < 100_000);
    assert!(!matches!(proof, Proof::Win(line) if line[0] == point("g8")));
}
