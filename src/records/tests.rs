use super::*;
use crate::game::Score;
use crate::games::chess::Chess;
use crate::games::gomoku::Gomoku;
use crate::games::othello::Othello;

/// Each game as its players and moves, or as its line and its fault.
fn summaries<G: Recorded>(games: Items<Record<G>>) -> Vec<String> {
    let summary = |(line, game): (usize, Result<Record<G>>)| match game {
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
    let games = G::default().read_games(text).unwrap();
    let written: String = games.iter().filter_map(|(_, game)| game.as_ref().ok()).map(G::write).collect();
    let (first, again) = (summaries(games), summaries(G::default().read_games(&written).unwrap()));
    assert!(first.iter().filter(|game| !game.starts_with("line")).eq(&again), "{written}");
    first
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
        summaries(Othello::read_binary_games(&file).unwrap().unwrap()),
        [
            "player 258-player 3: f5 d6 c3",
            "line 2: illegal move \"f5\" after 1 plies",
            "line 3: the file ends after 2 of its 3 games"
        ]
    );
    assert!(Othello::read_binary_games(b"f5d6").is_none());
}

#[test]
fn every_form_of_a_gomoku_game_gives_its_moves() {
    let psq = "Piskvorky 20x20, 11:11, 0\n8,8,0\n20,9,15\nA.zip\nB.zip\n-1\n1,Renju\nPiskvorky 9x9, 5:5, 0\n10,1,0\n";
    assert_eq!(read::<Gomoku>(psq), ["A.zip-B.zip: h8 t9", "line 8: line 9 is off the 9x9 board"]);
    assert_eq!(
        Gomoku::default().read_games(psq).unwrap()[0].1.as_ref().unwrap().start.rule().name(),
        "renju"
    );
    let sgf = "(;GM[4]SZ[15]PW[x\\]y]AB[aa];W[hh](;B[ii])(;B[jj]))\n(;B[aa];B[bb])";
    let games = summaries(Gomoku::default().read_games(sgf).unwrap());
    assert_eq!(games, ["black-x]y: h8 i9", "line 2: move 2 is a pass or out of turn"]);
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
