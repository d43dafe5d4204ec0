use std::cmp::Ordering;

use super::*;
use crate::game::{Dialect, Outcome, conformance};

#[test]
fn gomoku_conforms() {
    let starts = ["", "standard 5x5", "renju 9x9", "caro 22x7", "loose-caro 6x22", "renju e8o1g8o3h5o5h6o15"];
    conformance::check(&starts.map(at));
}

#[test]
fn the_hard_renju_cases_have_their_forbidden_points() {
    let cases: Vec<Vec<&str>> =
        include_str!("renju-forbidden.tsv").lines().skip(1).map(|it| it.split('\t').collect()).collect();
    assert_eq!(cases.len(), 15);
    for case in cases {
        let mut found: Vec<String> =
            at(&format!("renju {}", case[1])).forbidden_points().map(Point::name).collect();
        found.sort();
        assert_eq!(found.join(" "), case[2].replace('-', ""), "{}", case[0]);
    }
}

#[test]
fn forbidden_points_agree_with_the_book_on_random_boards() {
    let (mut rng, mut forbidden, mut false_alarms) = (ChaCha8Rng::seed_from_u64(1), 0, 0);
    for _ in 0..1500 {
        let size = Size::new(rng.random_range(5..=16), rng.random_range(5..=16)).unwrap();
        let (mut stones, black) = (Stones::new(Rule::Renju, size), rng.random_range(0.1..0.4));
        for point in size.points() {
            let side = [(black, Side::First), (0.04, Side::Second)]
                .into_iter()
                .find(|&(share, _)| rng.random_bool(share));
            stones.set(point, side.map_or(Content::Empty, |(_, side)| Content::Stone(side)));
        }
        for point in stones.empty_points() {
            let expected = by_the_book::is_forbidden(&stones, point);
            let board = || Gomoku::new(stones.clone(), Side::First).diagram(Dialect::Standard);
            assert_eq!(stones.is_forbidden(point, Side::First), expected, "{}\n{}", point.name(), board());
            forbidden += usize::from(expected);
            false_alarms += usize::from(!expected && stones.may_be_forbidden(point, Side::First));
        }
    }
    assert!(forbidden > 5000 && false_alarms > 1000, "{forbidden} {false_alarms}");
}

#[test]
fn every_rule_wins_as_the_book_says_on_any_board() {
    for (rule, size) in
        Rule::ALL.into_iter().flat_map(|rule| ["5", "8x22", "22x6"].map(|it| (rule, size(it))))
    {
        for mut game in crowded_positions(rule, size, 3) {
            for point in game.legal_moves() {
                let expected = by_the_book::makes_five(game.stones(), point, game.side_to_move());
                game.play(point);
                assert_eq!(game.is_lost(), expected, "{}", game.diagram(Dialect::Standard));
                game.undo();
            }
        }
    }
}

#[test]
fn six_in_a_row_and_a_closed_five_win_only_where_the_rule_says() {
    let wins = |own: &str, other: &str, side: Side| {
        let (black, white) = if side == Side::First { (own, other) } else { (other, own) };
        Rule::ALL.map(|rule| set_up(rule, black, white, !side).outcome() == Some(Outcome::Loss))
    };
    assert_eq!(wins("c3 d4 e5 f6 g7 h8", "", Side::First), [true, false, false, false, true]);
    assert_eq!(wins("c3 d4 e5 f6 g7 h8", "", Side::Second), [true, false, true, false, true]);
    assert_eq!(wins("c3 d4 e5 f6 g7", "b2 h8", Side::First), [true, true, true, false, false]);
    assert_eq!(wins("a1 b2 c3 d4 e5", "f6", Side::First), [true; 5]);
}

#[test]
fn incremental_patterns_and_keys_equal_fresh_ones() {
    for rule in Rule::ALL {
        for mut game in crowded_positions(rule, size("11x9"), 3) {
            if let Some(mv) = game.legal_moves().pop() {
                game.play(mv);
                game.undo();
            }
            let fresh = Gomoku::new(game.stones().clone(), game.side_to_move());
            let state = |game: &Gomoku| {
                let lines = game.size().points().flat_map(Point::lines).map(|(line, _)| *game.patterns(line));
                (
                    game.zobrist_key(),
                    [Side::First, Side::Second].map(|it| *game.chances(it)),
                    lines.collect::<Vec<_>>(),
                )
            };
            assert_eq!(state(&game), state(&fresh));
        }
    }
}

#[test]
fn a_playout_is_as_fair_as_one_move_by_move() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for rule in [Rule::Standard, Rule::Renju] {
        let mut start = Gomoku::empty(rule, size("7"));
        let fast = (0..4000).filter(|_| start.play_out(&mut rng) == Ordering::Greater).count();
        let black_wins = |seed: &u64| {
            let end = conformance::random_game(&start, 99, *seed).pop().unwrap();
            end.outcome() == Some(Outcome::Loss) && end.side_to_move() == Side::Second
        };
        let slow = (0..4000).filter(black_wins).count();
        assert!(fast.abs_diff(slow) < 160, "{rule:?}: {fast} and {slow}");
    }
}

#[test]
fn every_notation_gives_the_same_position() {
    let hand = format!("[{}{}]", "P".repeat(112), "p".repeat(111));
    let fen = format!("15/15/15/15/15/15/8p6/7P7/15/15/15/15/15/15/15{hand} w - - 0 2");
    for text in ["H8 I9", "P@h8, P@i9", "0,0, 1,1", "freestyle 15x15 h8i9", &fen] {
        assert_eq!(at(text).zobrist_key(), at("h8i9").zobrist_key(), "{text}");
    }
    assert_eq!(
        at("renju 20x20").parse_alike("t20").unwrap().zobrist_key(),
        at("renju 20x20 9,9").zobrist_key()
    );
    let i9 = point("i9");
    assert_eq!([i9.vertex(), i9.numbers(), i9.sgf(Size::default())], ["J9", "8,8", "ig"]);
}

#[test]
fn text_that_is_no_position_says_why() {
    for (text, cause) in [
        ("h8h8", "move 2, h8: the point is taken"),
        ("h8p1", "\"p1\" is no point of a 15x15 board"),
        ("h8é", "is no point"),
        ("h0", "is no point"),
        ("23x15", "unsupported board size"),
        ("0,0,1", "only one number"),
        ("-8,0", "is off a 15x15 board"),
        ("5/5/5/5/4 w", "unsupported board size"),
        ("5/6/5/5/5 w", "differ in length"),
        ("5/5/5/5/5", "followed by w"),
        ("5/5/5/5/4k w", "'k'"),
        ("a1a2b1b2c1c2d1d2e1e2", "the game is over"),
    ] {
        let error = Gomoku::parse_position(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}
