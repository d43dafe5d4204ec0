use std::io::Cursor;

use super::*;
use crate::io::as_people_save_it as encodings;
use crate::ranking::Samples;

fn input(bytes: impl AsRef<[u8]>) -> Result<Input> {
    Input::of(Text::new("file", Cursor::new(bytes.as_ref().to_vec()))?)
}

fn games(bytes: impl AsRef<[u8]>) -> Result<Imported<Results>> {
    read_games(vec![input(bytes)?], |_| unreachable!()).map(|(imported, _)| imported)
}

#[test]
fn the_kind_of_a_file_is_told_by_its_content() {
    for (text, kind) in [
        ("\u{feff}{\"format\":\"journal\"}\n", Kind::Journal),
        ("{a comment}\n[Event \"?\"]\n", Kind::Games(Syntax::Pgn)),
        ("1 (;GM[Othello];)", Kind::Games(Syntax::Sgf)),
        (",[a]\n[a],0\n", Kind::PayoffCsv),
    ] {
        assert_eq!(input(text).unwrap().kind, kind);
    }
    assert!(input(" \n").is_err() && input(b"PK\x03\x04\x14\0\0\0").is_err());
}

fn game(round: &str, [white, black]: [&str; 2], result: &str, moves: &str) -> String {
    format!(
        "[Event \"?\"]\n[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n{moves} {result}\n\n"
    )
}

#[test]
fn annotations_and_encodings_do_not_change_the_games() {
    let (first, second) = (["Zoë", r#"a \"b\" \\ c"#], [r#"a "b" \ c"#, "Zoë"]);
    let clean = game("1", first, "1-0", "1. e4 e5 2. Qh5") + &game("1", second, "1/2-1/2", "1. d4");
    let expected = games(&clean).unwrap().content;
    assert_eq!(expected.names, ["Zoë", r#"a "b" \ c"#]);
    assert_eq!(Samples::of(&expected).pairings().collect::<Vec<_>>(), [([0, 1], &[3][..])]);
    let annotated = [
        "% 0-1 (\nsaved by hand\n",
        &game(
            "1",
            first,
            "1-0",
            "1.e4!? {0-1 ( ;\n[%clk 0:01]} 1...e5$2 (1... c5 {)} (1... a6 *) 0-1) ; 0-1 {\n2. Qh5+ $1",
        ),
        &game("1", ["Zoë", "?"], "*", "1. c4"),
        &game("1", ["Zoë", "Zoë"], "1-0", "1. c4"),
        &game("1", second, "1/2-1/2", "1. d4").replace("]\n[", "] ["),
        "[Event \"?\"]\n[Whi",
    ];
    for bytes in encodings(&annotated.concat()) {
        let Imported { content, notes } = games(bytes).unwrap();
        assert_eq!(content, expected);
        assert_eq!(
            notes,
            [
                "Games left out because they could not be read: 1.",
                "Unfinished games left out: 1.",
                "Games left out because both sides have the same name: 1."
            ]
        );
    }
}

#[test]
fn pairs_are_found_under_each_numbering_of_rounds_and_any_finishing_order() {
    for rounds in [["2", "1", "2", "1", "3"], ["3", "1", "4", "2", "5"], ["1"; 5], ["?"; 5]] {
        let text = [
            game(rounds[0], ["a", "b"], "1-0", "1. d4 {book} d5"),
            game(rounds[1], ["a", "b"], "0-1", "1. e4 {book} e5"),
            game(rounds[2], ["b", "a"], "0-1", "1. d4 {book} f5"),
            game(rounds[3], ["b", "a"], "1/2-1/2", "1. e4 {book} c5"),
            game(rounds[4], ["b", "a"], "1/2-1/2", "1. c4 {book} c5"),
        ];
        let samples = Samples::of(&games(text.concat()).unwrap().content);
        let in_schedule_order = if rounds[0] == rounds[1] { [4, 1, 2] } else { [1, 4, 2] };
        assert_eq!(samples.pairings().next().unwrap().1, in_schedule_order, "{rounds:?}");
    }
}

#[test]
fn files_merge_and_replays_are_known_unless_the_moves_are_only_a_stub() {
    let census = |other_moves| {
        let text = game("1", ["a", "b"], "1-0", "1. e4") + &game("1", ["b", "a"], "0-1", other_moves);
        let (merged, _) =
            read_games(vec![input(&text).unwrap(), input(&text).unwrap()], |_| unreachable!()).unwrap();
        let census = Samples::of(&merged.content).census;
        (census.pairs, census.replayed_games)
    };
    assert_eq!([census("1. d4"), census("1. e4")], [(1, 2), (2, 0)]);
}

#[test]
fn a_game_without_a_sure_result_or_names_is_refused_with_its_cause() {
    let with_moves = |moves| game("1", ["a", "b"], "1-0", moves);
    for (text, message) in [
        (with_moves("1. e4 0-1"), "the moves end in 0-1, but the Result tag says 1-0"),
        (with_moves("").replace("[Black \"b\"]", ""), "the game's Black tag is missing"),
        (game("1", ["a", "b"], "2-0", ""), "the result \"2-0\" is none of"),
        ("(;PB[a]PW[b]RE[Black won])".into(), "the result \"Black won\" is none of"),
    ] {
        let syntax = Syntax::of(&text).unwrap();
        let error = Game::of(&syntax.read(Text::of(&text)).next().unwrap().1.unwrap(), syntax).unwrap_err();
        assert!(error.to_string().starts_with(message), "{error}");
    }
    let error = games(game("1", ["a", "b"], "*", "")).unwrap_err();
    assert_eq!(
        format!("{error:#}"),
        "file: no finished game between two players. Unfinished games left out: 1."
    );
}

#[test]
fn sgf_and_ggf_give_black_s_score() {
    let results = ["B+R", "W+1", "0", "Draw", "+12.000", "-64.000:t", "+0.000:s", "?", "Void"];
    let text = results.map(|result| format!("(;PB[a]PW[b]RE[{result}])\n")).concat();
    let scores: Vec<_> = games(text).unwrap().content.games.iter().map(|game| game.score).collect();
    assert_eq!(scores, [1.0, 0.0, 0.5, 0.5, 1.0, 0.0, 0.5]);
}
