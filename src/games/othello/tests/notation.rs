use std::time::Duration;

use super::*;
use crate::game::{Dialect, Side};
use crate::games::othello::Square;
use crate::games::othello::ggf;
use crate::games::othello::problems::Problem;

const START: &str = "---------------------------O*------*O---------------------------";

#[test]
fn every_way_of_writing_a_position_reads_the_same() {
    let expected = at(&format!("{FORCED_PASS} pass e3")).position_text(Dialect::Standard);
    let moves = "B[D3]W[c3//1]B[B3/-1.5/2]W[B2]B[F5]W[A3]B[A1]W[C1]";
    for text in [
        "d3c3b3b2f5a3a1c1e3".into(),
        "D3C3B3B2F5A3A1C1PAE3".into(),
        "1. d3 c3 2. b3 b2 3. f5 a3 4. a1 c1 5. -- e3".into(),
        "1.d3 2.c3 3.b3 4.b2 5.f5 6.a3 7.a1 8.c1 9.PS 10.e3".into(),
        format!("(;GM[Othello]PB[a \\] b]TY[8]BO[8 {START} *]{moves}B[PA]W[E3];)"),
        format!("(;GM[Othello]\n{moves} W[E3];)"),
        format!("{expected}; A1:+2;"),
        expected.replace('X', "*").replace('-', ".").to_lowercase(),
    ] {
        assert_eq!(at(&text).position_text(Dialect::Standard), expected, "{text}");
    }
}

#[test]
fn a_bad_position_is_refused_with_its_cause() {
    for (text, cause) in [
        ("f5 f5", "illegal move \"f5\" after 1 plies"),
        ("f5 pass", "illegal move \"pass\""),
        ("f55 d6", "\"f55\" is no move"),
        ("f5 i9", "\"i9\" is no move"),
        (START, "64 squares and then X or O"),
        (&format!("{START} ?"), "'?' is neither"),
        ("(;GM[Othello]B[F5]", "has no end"),
        ("(;GM[Othello]TY[10];)", "only 8"),
        ("(;GM[Chess];)", "not Othello"),
        ("(;W[F5];)", "out of turn"),
        ("(;B[PA];)", "illegal move"),
    ] {
        let error = Othello::parse_position(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_record_reads_back_and_knows_the_time_left() {
    let mut record = ggf::parse("(;TI[1:00/2/0:30]RE[+0.000:s]B[F5//10.5]W[D6/1.25/0:03]B[C3//4];)").unwrap();
    record.tree.add_tags([("PB", "x]B[A1];)(;")]);
    let text = ggf::write(&record);
    let reread = ggf::parse(&text).unwrap();
    assert!(
        text.contains("RE[+0.000]TI[01:00/00:02/00:00]") && text.ends_with("W[D6/1.25/3.000]B[C3//4.000];)")
    );
    assert_eq!((ggf::write(&reread), reread.players()), (text, record.players()));
    let left = [Side::First, Side::Second].map(|side| ggf::clock(&reread, side).map(|clock| clock.remaining));
    assert_eq!(left, [49.5, 59.0].map(|seconds| Some(Duration::from_secs_f64(seconds))));
}

#[test]
fn a_problem_is_solved_by_any_best_move_with_its_score() {
    let problem = Problem::parse(&format!("{START} X; F5:+2; +2; C4 -4; a remark; % a comment")).unwrap();
    let verdict = |mv, score| problem.is_solved_by(Square::named(mv), score).unwrap();
    assert_eq!([verdict("d3", 2), verdict("c4", 2), verdict("c4", -4)], [true, false, false]);
}
