use std::io::Cursor;

use anyhow::Result;

use crate::formats::{self, Answer, Items, Problem, Record, Recorded};
use crate::game::{Dialect, Notation, Score};
use crate::games::chess::Chess;
use crate::games::gomoku::Gomoku;
use crate::games::othello::Othello;
use crate::io::Text;

/// Each game as its players and moves, or as its line and its fault.
fn summaries<G: Recorded>(games: Items<Record<G>>) -> Vec<String> {
    let summary = |(line, game): (u64, Result<Record<G>>)| match game {
        Ok(game) => {
            format!(
                "{}: {}",
                game.players().join("-"),
                game.start.written_line(&game.moves().collect::<Vec<_>>())
            )
        }
        Err(error) => format!("line {line}: {error:#}"),
    };
    games.into_iter().map(summary).collect()
}

fn read<G: Recorded>(text: &str) -> Vec<String> {
    assert!(G::holds_games(text), "{text}");
    let like = G::default();
    let games = || like.read_games(Text::of(text));
    let written: String = games().filter_map(|(_, game)| Some(G::write(&game.ok()?))).collect();
    let (first, again) = (summaries(games()), summaries(like.read_games(Text::of(&written))));
    assert!(first.iter().filter(|game| !game.starts_with("line")).eq(&again), "{written}");
    first
}

fn problems<G: Recorded>(like: &G, text: &str) -> Vec<(u64, Result<Problem<G>>)> {
    formats::problems(like, Text::of(text)).collect()
}

#[test]
fn every_sign_of_a_chess_move_is_read_or_refused() {
    for (text, expected) in [
        ("1. e4 e5 2. ♘f3 ♞c6 3. ♙d4", "white-black: 1. e4 e5 2. Nf3 Nc6 3. d4"),
        ("1. e4 e5 2. Кf3 Кc6", "line 1: at move 2: illegal move \"Кf3\""),
        ("1. e4 e5 2. Sf3", "line 1: at move 2: illegal move \"Sf3\""),
        ("1. e4 e5 2. @f3", "line 1: at move 2: illegal move \"@f3\""),
        (
            "1. e4 a6 2. e5 d5 3. exd6e.p. Z0 4. @@@@ cxd6",
            "white-black: 1. e4 a6 2. e5 d5 3. exd6 -- 4. -- cxd6",
        ),
        ("1. e4 f5 2. Qh5+ --", "line 1: at move 2: illegal move \"--\""),
        (
            "[Variant \"Three-check\"]\n1. e4 *",
            "line 1: the variant \"Three-check\" has other rules than chess",
        ),
        (
            "[Variant \"From Position\"]\n[FEN \"k7/8/8/8/8/8/8/KR6 b - - 0 7;\"]\n7… Ka7",
            "white-black: 7... Ka7",
        ),
    ] {
        assert_eq!(read::<Chess>(text), [expected]);
    }
    // The bishop on the first rank, not the knight on b1.
    let game = Chess::parse_position("6k1/8/8/4B3/8/8/8/1N2B2K w - -").unwrap();
    assert_eq!(game.san(game.read_move("B1c3").unwrap()), "B1c3");
}

#[test]
fn an_epd_gives_its_counters_and_may_end_in_padding() {
    let suite = problems(&Chess::default(), "8/8/8/3k4/8/8/8/R3K3 w - - hmvc 98; fmvn 120; bm Ra5 +;\n\0");
    let [(_, Ok(problem))] = &suite[..] else { panic!("there is one position") };
    assert_eq!(problem.game.position_text(Dialect::Standard), "8/8/8/3k4/8/8/8/R3K3 w - - 98 120");
    assert_eq!(problem.answers, [Answer::OneOf(vec![problem.game.read_move("Ra5").unwrap()])]);
}

#[test]
fn gomoku_moves_may_have_numbers_passes_and_a_foul_at_the_end() {
    let read = |text| {
        let record = Gomoku::default().read_line(text).map_err(|error| error.to_string())?;
        Ok((
            record.start.written_line(&record.moves().collect::<Vec<_>>()),
            record.position().foul().is_some(),
        ))
    };
    assert_eq!(read("1. h8 h9 2.i9 pass 3) J10"), Ok(("h8 h9 i9 pass j10".into(), false)));
    assert_eq!(read("renju h8a1i8a3g9a5g10a7g8"), Ok(("h8 a1 i8 a3 g9 a5 g10 a7 g8".into(), true)));
    assert_eq!(
        read("renju h8a1i8a3g9a5g10a7g8a9"),
        Err("move 10, a9: the move before it was forbidden to Black".to_owned())
    );
}

#[test]
fn gomoku_s_sgf_counts_rows_from_the_top_unless_version_0_1_wrote_it() {
    for (root, moves) in
        [("", "a11 pass b10"), ("AP[Sigmacut:0.2.0]", "a11 pass b10"), ("AP[Sigmacut]", "a1 pass b2")]
    {
        let text = format!("(;GM[4]{root}SZ[13:11]PB[[a\\];b\\\\];B[aa];W[];B[bb])");
        assert_eq!(read::<Gomoku>(&text), [format!("[a];b\\-white: {moves}")]);
    }
    let (_, record) =
        Gomoku::default().read_games(Text::of("(;SZ[5]AB[ab:ad]AW[ea];AE[ac])")).next().unwrap();
    assert_eq!(record.unwrap().start.position_text(Dialect::Standard), "freestyle 4p/P4/5/P4/5 b");
}

#[test]
fn pgn_keeps_its_main_lines_and_a_bad_game_spoils_no_other() {
    let text = "[White \"A \\\"B\\\"\"]\n[Black \"C\"]\n1. e4 {x} (1. d4) e5 2. Nf3! 1-0\n\n[White \"D\"]\n1. e5 *\n\
                [FEN \"4k3/P7/8/8/8/8/8/4K3 b - - 0 9\"]\n9... Kd7 10. a8=Q *";
    assert_eq!(
        read::<Chess>(text),
        [
            "A \"B\"-C: 1. e4 e5 2. Nf3",
            "line 5: at move 1: illegal move \"e5\"",
            "white-black: 9... Kd7 10. a8=Q"
        ]
    );
    assert_eq!(read::<Chess>("1. f3 e5 2. g4 Qh4#"), ["white-black: 1. f3 e5 2. g4 Qh4#"]);
}

#[test]
fn a_chess_move_is_read_in_any_spelling() {
    let game = Chess::parse_position("4k3/P7/8/8/8/2n5/1P1B4/4K1NR w K - 0 1").unwrap();
    for (text, san) in [
        ("nf3", "Nf3"),
        ("g1-f3", "Nf3"),
        ("Ng1f3", "Nf3"),
        ("bxc3", "bxc3"),
        ("Bxc3!", "Bxc3"),
        ("be3", "Be3"),
        ("a8=Q+", "a8=Q+"),
        ("a7a8n", "a8=N"),
    ] {
        assert_eq!(game.san(game.read_move(text).unwrap()), san, "{text}");
    }
    assert!(["", "O-O", "é4", "Nf4"].iter().all(|text| game.read_move(text).is_err()));
}

#[test]
fn every_form_of_an_othello_game_gives_its_moves() {
    for text in [
        "f5d6c3 -12",
        "1. F5 D6 2. C3",
        "1 (;GM[Othello]TY[8]B[F5/1/2.5]W[D6]B[C3];)",
        "(;GM[2]FF[4]SZ[8];B[fe];W[df];B[cc])",
        "[Result \"32-32\"]\n1. F5 D6\n2. C3\n32-32",
    ] {
        assert_eq!(read::<Othello>(text), ["black-white: f5 d6 c3"], "{text}");
    }
    assert_eq!(
        read::<Othello>("(;PB[a (b)]B[F5];)\n(;B[F5]"),
        ["a (b)-white: f5", "line 2: the record has no end"]
    );
}

#[test]
fn a_wthor_file_gives_its_games_and_says_where_it_is_cut() {
    let mut file = vec![20, 25, 1, 1, 3, 0, 0, 0, 0, 0, 0xe9, 7, 8, 0, 22, 0];
    for moves in [[56, 64, 33], [56, 56, 0]] {
        file.extend([[1, 0, 2, 1, 3, 0, 40, 40].as_slice(), &moves, &[0; 57]].concat());
    }
    assert_eq!(
        summaries(Othello::default().read_games(Text::new("file", Cursor::new(file)).unwrap())),
        [
            "player 258-player 3: f5 d6 c3",
            "line 2: illegal move \"f5\" after 1 plies",
            "line 3: the file ends after 2 of its 3 games"
        ]
    );
}

#[test]
fn every_form_of_a_gomoku_game_gives_its_moves() {
    let psq = "Piskvorky 20x20, 11:11, 0\n8,8,0\n20,9,15\nA.zip\nB.zip\n-1\n1,Renju\nPiskvorky 9x9, 5:5, 0\n10,1,0\n";
    assert_eq!(read::<Gomoku>(psq), ["A.zip-B.zip: h8 t9", "line 8: line 9 is off the 9x9 board"]);
    assert_eq!(
        Gomoku::default().read_games(Text::of(psq)).next().unwrap().1.unwrap().start.rule().name(),
        "renju"
    );
    let sgf = "(;GM[4]SZ[15]PW[x\\]y]AB[aa];W[hh](;B[ii])(;B[jj]))\n(;B[aa];B[bb])";
    let games = summaries(Gomoku::default().read_games(Text::of(sgf)));
    assert_eq!(games, ["black-x]y: h8 i7", "line 2: move 2 is out of turn"]);
}

#[test]
fn a_suite_has_its_answers_in_every_game() {
    let epd = "# a remark\n6k1/5ppp/8/8/8/8/8/R3K3 w - - c0 \"a; bm Kd1\"; bm Ra8#; am Ra7 Ra6; dm 1; id \"x;y\";\n\
               6k1/5ppp/8/8/8/8/8/R3K3 w - - 3 9 bm #1;\n6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Qh7;";
    let suite = problems(&Chess::default(), epd);
    let first = suite[0].1.as_ref().unwrap();
    let [mate, quiet] = ["Ra8", "Ra7"].map(|name| first.game.read_move(name).unwrap());
    let met = |mv, score| first.answers.iter().map(|it| it.is_met_by(Some(&mv), score)).collect::<Vec<_>>();
    assert_eq!((suite[0].0, first.id.as_deref()), (2, Some("x;y")));
    assert_eq!([met(mate, Score::mate_in(1)), met(quiet, Score::mate_in(3))], [[true; 3], [false; 3]]);
    assert_eq!(suite[1].1.as_ref().unwrap().answers, [Answer::Mate(1)]);
    assert_eq!(format!("{:#}", suite[2].1.as_ref().err().unwrap()), "bm: illegal move \"Qh7\"");

    let board = Othello::default().position_text(Dialect::Standard);
    let suite = problems(&Othello::default(), &format!("{board}; F5:+2; D3:+2; C4:-4;\n{board}; -6"));
    let best = ["f5", "d3"].map(|name| Othello::default().parse_move(name).unwrap());
    assert_eq!(suite[0].1.as_ref().unwrap().answers, [Answer::OneOf(best.into())]);
    assert_eq!(suite[1].1.as_ref().unwrap().answers, [Answer::Margin(Score(-600))]);

    for text in ["h8i9; id p; win", "id\tkind\tmoves\np\tVCF\th8i9"] {
        let (_, problem) = problems(&Gomoku::default(), text).remove(0);
        let Problem { id, game, answers } = problem.unwrap();
        assert_eq!((id.as_deref(), game.empties(), answers), (Some("p"), 223, vec![Answer::Win]));
    }
}
