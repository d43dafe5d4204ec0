use super::*;
use crate::game::{Dialect, Game, Outcome, Side, conformance, divide};
use crate::tournament::Refereed;

#[test]
fn chess_conforms() {
    conformance::check(&starts());
}

#[test]
fn a_key_tells_rights_apart() {
    let keys = ["KQ d6", "KQ -", "K -"]
        .map(|rights| at(&format!("4k3/8/8/3pP3/8/8/8/R3K2R w {rights}")).zobrist_key());
    assert!(keys[0] != keys[1] && keys[1] != keys[2] && keys[0] != keys[2]);
}

#[test]
fn perft_gives_the_published_counts() {
    for (game, depth, leaves) in [
        (Chess::default(), 5, 4_865_609),
        (at(KIWIPETE), 4, 4_085_603),
        (at("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -"), 5, 674_624),
        (at("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8"), 4, 2_103_487),
        (Chess::default(), 0, 1),
    ] {
        assert_eq!(divide(&game, depth, &mut || true, |_, _| {}), Some(leaves));
    }
}

#[test]
fn an_impossible_fen_is_refused_with_its_cause() {
    for (fen, cause) in [
        ("8/8/8/8/8/8/8/8 w - -", "0 kings"),
        ("k7/8/8/8/8/8/8/KK6 w - -", "2 kings"),
        ("kK6/8/8/8/8/8/8/8 w - -", "kings touch"),
        ("k7/8/8/8/8/8/K7 w - -", "7 ranks"),
        ("k8/8/8/8/8/8/8/K7 w - -", "9 squares"),
        ("k7/8/8/8/8/8/8/K6x w - -", "'x' is no piece"),
        ("k6P/8/8/8/8/8/8/K7 w - -", "pawn on the first or last rank"),
        ("k7/8/8/8/8/8/R7/K7 w - -", "in check"),
        ("k7/8/8/8/8/8/8/K7 x - -", "side to move"),
        ("k7/8/8/8/8/8/8/K7 w X -", "'X' is no castling right"),
        ("k7/8/8/8/8/8/8/K7 w - e9", "not a square"),
        ("k7/8/8/8/8/8/8/K7 w - - -1 1", "not a number"),
        ("k7/8/8/8/8/8/8/K7 w", "not 2"),
        ("k7/8/8/8/8/8/8/K7 w - - 0 1 e2e4", "not 7"),
        ("k7/8/8/8/8/1n6/2n5/K6r w - -", "check"),
        ("QQQQQQBk/Q6B/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - -", "more than 16 men"),
    ] {
        let error = Chess::parse_position(fen).unwrap_err().to_string();
        assert!(error.contains(cause), "{fen}: {error}");
    }
}

#[test]
fn rights_that_the_pieces_cannot_have_are_dropped_with_a_warning() {
    for (text, mended, cause) in [
        ("r3k3/8/8/8/8/8/8/R3K2R w KQkq - 0 1", "r3k3/8/8/8/8/8/8/R3K2R w KQq - 0 1", "right \"k\""),
        ("k7/8/8/8/8/8/8/K7 w - e6;", "k7/8/8/8/8/8/8/K7 w - - 0 1", "passed e6"),
    ] {
        assert_eq!(Chess::parse_position(text).unwrap().position_text(Dialect::Standard), mended);
        assert!(Chess::position_warning(text).unwrap().contains(cause));
        assert_eq!(Chess::position_warning(mended), None);
    }
}

#[test]
fn a_fen_is_written_as_cozy_chess_writes_it() {
    for text in ["r3k2r/1P4p1/8/3pP3/8/2n5/1P1B1Q2/R3K1NR w KQkq d6 0 12", "8/8/3k4/8/8/8/8/R3K3 b - - 7 90"]
    {
        let game = Chess::parse_position(text).unwrap();
        assert_eq!(game.position_text(Dialect::Standard), text);
        assert_eq!(game.position_text(Dialect::Alternative), format!("{:#}", game.board()));
    }
}

#[test]
fn a_side_has_mating_material_if_any_help_would_let_it_mate() {
    for (fen, expected) in [
        ("k7/8/8/8/8/8/8/KQ6", [true, false]),
        ("kn6/8/8/8/8/8/8/K1Q5", [true, false]),
        ("kn6/8/8/8/8/8/8/K1R5", [true, true]),
        ("kb6/8/8/8/8/8/8/K1R5", [true, false]),
        ("kb6/8/8/8/8/8/2P5/K7", [true, true]),
    ] {
        let game = Chess::parse_position(&format!("{fen} w - -")).unwrap();
        assert_eq!([Side::First, Side::Second].map(|side| game.can_win(side)), expected, "{fen}");
    }
}

#[test]
fn every_spelling_of_castling_rights_and_counters_is_read() {
    let key = at(CHESS960).zobrist_key();
    assert_eq!(at(&CHESS960.replace("GAgb", "KQkq")).zobrist_key(), key);
    assert_eq!(at(&CHESS960.replace("GAgb - 0 1", "bQGk - 250 0")).zobrist_key(), key);
    let inner_rook = at("4k3/8/8/8/8/8/8/RR2K3 w B -");
    assert_eq!(inner_rook.position_text(Dialect::Standard), "4k3/8/8/8/8/8/8/RR2K3 w B - 0 1");
}

#[test]
fn castling_is_the_king_taking_its_rook_only_in_chess960() {
    let game = at(KIWIPETE);
    let castling = game.parse_move("e1g1").unwrap();
    assert_eq!(game.parse_move("e1h1"), Ok(castling));
    assert_eq!(
        [Dialect::Standard, Dialect::Alternative].map(|dialect| game.move_text(castling, dialect)),
        ["e1g1", "e1h1"]
    );
}

#[test]
fn only_a_whole_legal_move_is_read() {
    let game = at(PROMOTIONS);
    assert_eq!(game.parse_move("b7a8Q"), game.parse_move("b7a8q"));
    for text in ["b7a8", "b7a8k", "b7a8qq", "d5d6q", "d5d7", "", "é2é4", "0000"] {
        assert!(game.parse_move(text).is_err(), "{text}");
    }
}

#[test]
fn the_third_occurrence_draws_even_if_the_first_had_a_useless_en_passant_square() {
    let twice = after(Chess::default(), "e2e4 g8f6 g1f3 f6g8 f3g1");
    assert_eq!(twice.outcome(), None);
    assert_eq!(after(twice, "g8f6 g1f3 f6g8 f3g1").outcome(), Some(Outcome::DRAW));
}

#[test]
fn games_end_as_the_rules_say() {
    for (fen, outcome) in [
        ("R6k/8/7K/8/8/8/8/8 b - - 100 90", Some(Outcome::Loss)),
        ("R6k/8/8/7K/8/8/8/8 b - - 100 90", Some(Outcome::DRAW)),
        ("R6k/8/8/7K/8/8/8/8 b - - 99 90", None),
        ("7k/5Q2/8/8/8/8/8/K7 b - -", Some(Outcome::DRAW)),
        ("7k/8/8/8/8/8/8/KN6 b - -", Some(Outcome::DRAW)),
        ("6bk/8/8/8/8/8/8/KB6 b - -", Some(Outcome::DRAW)),
        ("5b1k/8/8/8/8/8/8/KB6 b - -", None),
        ("7k/8/8/8/8/8/8/KNN5 b - -", None),
    ] {
        assert_eq!(at(fen).outcome(), outcome, "{fen}");
    }
}
