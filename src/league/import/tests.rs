use super::*;
use crate::league::evaluation::Samples;
use crate::league::evaluation::tests::matrix;

fn input(bytes: impl AsRef<[u8]>) -> Result<Input> {
    Input::over(Cursor::new(bytes.as_ref().to_vec()), Path::new("file"))
}

fn payoffs(bytes: impl AsRef<[u8]>) -> Result<PayoffTable> {
    Ok(read_payoffs(input(bytes)?)?.content)
}

fn games(bytes: impl AsRef<[u8]>) -> Result<Imported<Results>> {
    read_games(vec![input(bytes)?])
}

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|sign| sign as u8).collect()
}

/// The same text in each encoding and with each line ending.
fn encodings(text: &str) -> [Vec<u8>; 7] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        text.into(),
        text.replace('\n', "\r").into(),
        latin1(text),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        windows.into(),
    ]
}

#[test]
fn the_kind_of_a_file_is_told_by_its_content() {
    for (text, kind) in [
        ("\u{feff}{\"format\":\"journal\"}\n", Kind::Journal),
        ("{a comment}\n[Event \"?\"]\n", Kind::Pgn),
        (",[a]\n[a],0\n", Kind::PayoffCsv),
    ] {
        assert_eq!(input(text).unwrap().kind, kind);
    }
    assert!(input(" \n").is_err() && input(b"PK\x03\x04\x14\0\0\0").is_err());
}

#[test]
fn utf16_characters_survive_the_ends_of_chunks() {
    let text = format!("a{}", "😀".repeat(5000));
    let decoded = input(utf16(&format!("\u{feff}{text}"), u16::to_le_bytes)).unwrap().text;
    assert_eq!(std::io::read_to_string(decoded).unwrap(), text);
}

#[test]
fn a_table_is_the_same_however_a_spreadsheet_saves_it() {
    let expected = PayoffTable {
        names: ["Zoë", "b, c", "100"].map(String::from).into(),
        payoffs: matrix([[0.5, 0.35, 0.581], [0.65, 0.5, 1.0], [0.419, 0.0, 0.5]]),
    };
    for text in [
        ",Zoë,\"b, c\",100\nZoë,0.5,0.35,0.581\n\"b, c\",0.65,0.5,1\n100,0.419,0,0.5\n",
        "sep=;\nname;Zoë;b, c;100\nZoë;0,5;0,35;0,581\nb, c;0,65;0,5;1\n100;0,419;-0;0,5",
        "\tZoë\tb, c\t100\nZoë\t50%\t35 %\t58,1%\nb, c\t65%\t50%\t100%\n100\t41,9%\t0\t50%\n",
        "League;2026\n;;;\n\n;;Zoë;b, c;100;\n;Zoë;.5;3.5e-1;+0.581;\n\n; b, c ;.65;.5;1;\n;100;.419;0;.5\n;by me\n",
        ";100;Zoë;b, c\nZoë;0.581;;0.35\nb, c;1;0.65\n100;-;0.419;0\n",
        "Zoë;b, c;100\nZoë;0.5;0.35;0.581\nb, c;0.65;0.5;1\n100;0.419;0;0.5\n",
    ] {
        for bytes in encodings(text) {
            assert_eq!(payoffs(bytes).unwrap(), expected, "{text}");
        }
    }
}

#[test]
fn other_cells_tell_a_thousands_separator_from_a_decimal_mark() {
    for (cells, expected) in [
        ("1.234;−2,5", [1234.0, -2.5]),
        ("1.234;(2.5)", [1.234, -2.5]),
        ("1,234;1,000,000", [1234.0, 1e6]),
        ("1,234;1\u{a0}000", [1.234, 1000.0]),
    ] {
        let found = payoffs(format!(";a;b\na;{cells}\nb;0;0\n")).unwrap().payoffs;
        assert_eq!([found[(0, 0)], found[(0, 1)]], expected);
    }
}

#[test]
fn a_bad_table_is_refused_with_its_line_and_cause() {
    for (text, message) in [
        (",a,b\n\n\na,0,NaN\nb,1,0\n", "line 4, \"a\" against \"b\": \"NaN\" is not a finite number"),
        (",a,b\na,0,1e99\nb,1,0\n", "line 2, \"a\" against \"b\": \"1e99\" is beyond"),
        (",a,b\na,0\nb,1,0\n", "line 2, \"a\" against \"b\": the payoff is missing"),
        (",a,b\na,0,1\nb,1,0,5\n", "line 3: 3 payoffs for 2 columns"),
        (",a,b,c\na,0,1,2\nb,1,0,2\n", "line 1: the column \"c\" has no row"),
        (",a,b\na,0,1\nb,1,0\nc,1,1\n", "line 4: no column on line 1 is named \"c\""),
        (",a,a\na,0,1\na,1,0\n", "line 1: two columns are named \"a\""),
        (",a,b\na,0,1\na,1,0\n", "line 3: \"a\" already has a row, on line 2"),
        (",a,b\na,3,1\nb,2,\n", "line 3: what \"b\" earns against itself is missing"),
        (";a;b\na;0;1.234\nb;1;0\n", "line 2, \"a\" against \"b\": \"1.234\" may mean 1.234 or 1234"),
        (",a,b\na,50%,60\nb,40%,50%\n", "line 2, \"a\" against \"b\": \"60\" lacks the % sign"),
        ("0,1,-1\n-1,0,1\n1,-1,0\n", "line 1: only numbers"),
        ("just words\n", "line 1: neither PGN tags nor a table"),
    ] {
        for bytes in encodings(text) {
            let error = format!("{:#}", payoffs(bytes).unwrap_err());
            assert!(error.starts_with("file: line ") && error.contains(message), "{text}: {error}");
        }
    }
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
            ["Unfinished games left out: 2.", "Games left out because both sides have the same name: 1."]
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
        let merged = read_games(vec![input(&text).unwrap(), input(&text).unwrap()]).unwrap();
        let census = Samples::of(&merged.content).census;
        (census.pairs, census.replayed_games)
    };
    assert_eq!([census("1. d4"), census("1. e4")], [(1, 2), (2, 0)]);
}

#[test]
fn a_bad_pgn_is_refused_with_its_line_and_cause() {
    let with_moves = |moves| game("1", ["a", "b"], "1-0", moves);
    for (text, message) in [
        (with_moves("1. e4 {open").repeat(2), "line 7: the comment is still open at the game on line 9"),
        (with_moves("1. e4 (1. d4").repeat(2), "line 7: the variation is still open"),
        (with_moves("1. e4 )"), "line 7: a ) closes no variation"),
        (with_moves("1. e4 0-1"), "line 7: the moves end in another result than the \"1-0\" of line 5"),
        (with_moves("").replace("\"b\"]", "\"b"), "line 4: a tag must have the form"),
        (with_moves("").replace("[Black \"b\"]", ""), "line 1: the game's Black tag is missing"),
        (game("1", ["a", "b"], "2-0", ""), "line 5: the result \"2-0\" is none of"),
        (
            game("1", ["a", "b"], "*", ""),
            "no finished game between two players. Unfinished games left out: 1.",
        ),
    ] {
        for bytes in encodings(&text) {
            let error = format!("{:#}", games(bytes).unwrap_err());
            assert!(error.starts_with(&format!("file: {message}")), "{error}");
        }
    }
}
