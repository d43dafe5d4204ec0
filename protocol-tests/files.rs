//! Files as people bring them, and files that must not be lost.

use std::fs;
use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::analysis::{SCHOLARS_MATE, column, json_lines};
use crate::client::{Running, wait_until};
use crate::folder::Folder;

/// What version 0.1 wrote.
fn released() -> Folder {
    Folder::with(&[
        ("gomoku.jsonl", include_str!("released/gomoku.jsonl")),
        ("gomoku.sgf", include_str!("released/gomoku.sgf")),
        ("othello.jsonl", include_str!("released/othello.jsonl")),
        ("othello.ggf", include_str!("released/othello.ggf")),
    ])
}

fn moves_of(game: &Value) -> Value {
    column(game["moves"].as_array().unwrap(), "move")
}

/// The moves of each game in a file.
fn games_in(folder: &Folder, file: &str) -> Vec<Value> {
    json_lines(&folder.text(&format!("analyze {file} --depth 1 --json"))).iter().map(moves_of).collect()
}

fn journalled_moves(folder: &Folder, journal: &str) -> Vec<Value> {
    let moves = |game: &Value| {
        let lists = [game["opening"].clone(), moves_of(game)];
        lists.iter().flat_map(|list| list.as_array().unwrap().clone()).collect()
    };
    json_lines(&folder.read(journal)).iter().map(moves).collect()
}

#[test]
fn released_records_keep_their_moves_and_their_matches_go_on() {
    let folder = released();
    for (game, record, players) in [
        ("gomoku", "gomoku.sgf", "--size 9 --first name=a nodes=300 --second name=b nodes=20"),
        ("othello", "othello.ggf", "--first name=a tc=9.5+0.1 depth=2 --second name=b tc=9.5+0.1 depth=1"),
    ] {
        let (journal, before) = (format!("{game}.jsonl"), folder.read(record));
        folder.text(&format!(
            "match --game {game} {players} --games 4 --journal {journal} --record {record} --any-build"
        ));
        let (games, after) = (games_in(&folder, record), folder.read(record));
        assert_eq!((games.len(), games), (4, journalled_moves(&folder, &journal)));
        assert!(
            !after.strip_prefix(&before).unwrap().contains("00:00.1"),
            "NBoard takes no fractions: {after}"
        );
    }
}

#[test]
fn a_released_checkpoint_of_an_analysis_is_taken_up() {
    let folder = Folder::with(&[("two.pgn", &format!("{SCHOLARS_MATE}1. d4 d5 *"))]);
    fs::write(folder.path("out.pgn.checkpoint"), include_bytes!("released/reviews.checkpoint")).unwrap();
    let games = json_lines(&folder.text("analyze two.pgn --depth 1 -o out.pgn --json"));
    // Only the stored review is deeper than was asked.
    assert_eq!(games.iter().map(|game| game["moves"][0]["depth"] == 1).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn ggf_and_sgf_are_ranked_like_their_journal_and_beside_it_count_once() {
    let folder = released();
    for (journal, record) in [("gomoku.jsonl", "gomoku.sgf"), ("othello.jsonl", "othello.ggf")] {
        let [expected, alone, both] = [journal, record, &format!("{record} {journal}")].map(|files| {
            let mut ranking = folder.json(&format!("rank {files}"));
            ranking.as_object_mut().unwrap().retain(|key, _| !["forfeits", "notes"].contains(&key.as_str()));
            ranking
        });
        assert_eq!([alone, both], [expected.clone(), expected]);
    }
}

#[test]
fn a_bad_game_is_named_and_the_others_are_read_by_every_tool() {
    let game = |tag, moves| format!("[White \"a\"]\n[Black \"b\"]\n{tag}\n\n{moves}\n\n");
    let games = [game("", "1. e4 1-0"), game("[Result \"0-0\"]", "1. c4 0-0"), game("", "1. d4 0-1")];
    let folder = Folder::with(&[("a.pgn", &games.concat())]);
    let run = |arguments, expected_status| {
        let (status, output, errors) = folder.run(arguments);
        assert!(status == expected_status && errors.contains("a.pgn, line 7"), "{arguments}: {errors}");
        output
    };
    assert_eq!(column(&json_lines(&run("analyze a.pgn --depth 1 --json", 1)), "line"), json!([1, 13]));
    assert!(run("rank a.pgn", 0).contains("could not be read: 1"));
    run("match --openings a.pgn --depth 1 --max-plies 1 --games 4 --journal j", 0);
    let mut openings = column(&json_lines(&folder.read("j")), "opening").as_array().unwrap().clone();
    openings.sort_by_key(Value::to_string);
    assert_eq!(json!(openings), json!([["d2d4"], ["d2d4"], ["e2e4"], ["e2e4"]]));
}

#[test]
fn an_sgf_file_is_read_as_the_game_that_it_holds() {
    let folder = Folder::with(&[
        ("go.sgf", "(;GM[1]SZ[19];B[pd];W[dp])"),
        ("othello.sgf", "(;FF[4]AP[GoGui:1.5]SZ[8];B[fd];W[dc])"),
        ("gomoku.sgf", "(;FF[4]AP[GoGui:1.5];B[sa];W[as])"),
    ]);
    folder.expect_refusal("analyze go.sgf", 1, "a game of Go");
    assert_eq!(games_in(&folder, "go.sgf --game gomoku"), [json!(["p16", "d4"])]);
    assert_eq!(games_in(&folder, "othello.sgf"), [json!(["f5", "d6"])]);
    assert_eq!(games_in(&folder, "gomoku.sgf"), [json!(["s19", "a1"])]);
}

#[test]
fn a_foul_loses_and_a_null_move_loses_nothing() {
    let foul = "h8a1i8a3g9a5g10a7g8";
    let folder = Folder::with(&[("foul.txt", foul), ("null.pgn", "1. e4 e5 2. -- Bc5 3. Z0 *")]);
    let game = folder.json("analyze foul.txt --rule renju --as games --depth 2");
    let last = &game["moves"][8];
    assert_eq!([&last["move"], &last["mate"], &last["mark"]], [&json!("g8"), &json!(-1), &json!("blunder")]);
    for input in ["foul.txt --as games".into(), format!("--position {foul}")] {
        let text = folder.text(&format!("analyze {input} --rule renju --depth 1"));
        assert!(text.contains("Black has lost by a forbidden move"), "{text}");
    }
    let game = folder.json("analyze null.pgn --depth 3 -o out.pgn");
    assert_eq!(games_in(&folder, "out.pgn"), [json!(["e4", "e5", "--", "Bc5", "--"])]);
    assert_eq!([&game["moves"][2]["points_lost"], &game["moves"][2]["mark"]], [&json!(0.0), &json!(null)]);
}

#[test]
fn a_review_keeps_what_the_owner_wrote_and_a_second_one_adds_nothing() {
    let game = "[Annotator \"Ann\"]\n{Club night} 1. e4! {[%eval 9] [%clk 1:00]} e5 (1... c5 {safer}) 2. Bc4 Nc6 3. Qh5 Nf6 1-0";
    let folder = Folder::with(&[("a.pgn", game)]);
    folder.text("analyze a.pgn --depth 4 -o b.pgn");
    folder.text("analyze b.pgn --depth 4 -o c.pgn");
    let review = folder.read("b.pgn").replace('\n', " ");
    for kept in
        ["Ann; Sigmacut analyze", "{Club night} 1. e4 $1", "{[%clk 1:00]}", "(1... c5 {safer})", "Nf6 $4"]
    {
        assert!(review.contains(kept), "{kept} in {review}");
    }
    assert_eq!((review.matches("%eval").count(), folder.read("c.pgn")), (6, folder.read("b.pgn")));
}

#[test]
fn only_an_unedited_review_or_graph_is_replaced() {
    let logo = "<svg xmlns=\"http://www.w3.org/2000/svg\"/>";
    let folder = Folder::with(&[
        ("logo.svg", logo),
        ("a.pgn", "1. e4 *"),
        ("a.ggf", "(;B[F5];)"),
        ("a.sgf", "(;B[hh])"),
    ]);
    folder.expect_refusal("analyze a.pgn --graph logo.svg", 1, "logo.svg holds something else");
    for (input, flag) in
        [("a.pgn", "--record"), ("a.ggf", "--record"), ("a.sgf", "--record"), ("a.pgn", "--graph")]
    {
        let analyze = format!("analyze {input} --depth 1 {flag} out");
        assert_eq!(folder.text(&analyze), folder.text(&analyze));
        let edited = folder.read("out") + &folder.read(input);
        fs::write(folder.path("out"), &edited).unwrap();
        folder.expect_refusal(&analyze, 1, "out holds something else");
        assert_eq!((folder.read("out"), folder.read("logo.svg").as_str()), (edited, logo));
        fs::remove_file(folder.path("out")).unwrap();
    }
}

#[test]
fn nothing_in_a_name_or_a_move_acts_on_a_terminal_or_a_drawing() {
    let signs = "\u{1b}\u{202e}\u{ffff}";
    let folder =
        Folder::with(&[("a.pgn", &format!("[White \"a{signs}\"]\n1. e4 *\n[White \"b\"]\n1. e{signs}4 *"))]);
    let (_, output, errors) = folder.run("analyze a.pgn --depth 1 --graph a.svg");
    for text in [output, errors, folder.read("a.svg"), folder.run(&format!("analyze no{signs}")).2] {
        assert!(
            text.contains("\\u{1b}\\u{202e}\\u{ffff}") && !text.contains(|it| signs.contains(it)),
            "{text}"
        );
    }
}

#[test]
fn two_people_play_into_one_file_and_one_beside_a_match_gets_a_file_of_their_own() {
    let folder = Folder::with(&[("club.pgn", SCHOLARS_MATE)]);
    let mut first = Running::start(&mut folder.command("play --movetime 5 --record club.pgn"));
    first.write(b"a3\n");
    wait_until(|| folder.read("club.pgn").contains("1. a3 "));
    folder.converse("play --movetime 5 --record club.pgn", "h3\n");
    first.write(b"Ra2\nresign\n");
    wait_until(|| folder.read("club.pgn").contains("resignation"));
    let games = games_in(&folder, "club.pgn");
    let outline: Vec<_> = games.iter().map(|it| json!([it[0], it.as_array().unwrap().len()])).collect();
    assert_eq!(json!(outline), json!([["e4", 7], ["a3", 4], ["h3", 2]]));

    let _runner = Running::start(&mut folder.command("match --movetime 60000 --pgn match.pgn"));
    wait_until(|| folder.path("match.pgn").exists());
    let output = folder.converse("play --movetime 5 --record match.pgn", "h3\n");
    let saved = output.rsplit_once("saved in ").unwrap().1.trim_end().trim_end_matches('.');
    assert!(folder.read(saved).contains("1. h3") && folder.read("match.pgn").is_empty());
}

#[test]
fn a_file_is_analysed_as_it_arrives_and_no_longer_than_anyone_reads() {
    let folder = Folder::default();
    let mut process = Running::start(&mut folder.command("analyze - --depth 1 --json"));
    let comment = "x".repeat(100_000);
    process.write(format!("{SCHOLARS_MATE}{{{comment}}}\n").as_bytes());
    let mut line = String::new();
    BufReader::new(process.0.stdout.take().unwrap()).read_line(&mut line).unwrap();
    assert!(line.contains("Qxf7#"), "{line}");
    // The input is still open, so only the closed output can end it.
    #[cfg(unix)]
    assert_eq!(process.exit_code(), Some(0));
}

#[test]
fn genfens_takes_a_book_with_spaces_in_its_path_and_arguments_after_it() {
    let folder = Folder::with(&[("my book.epd", "4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -\n")]);
    let output = folder.text("genfens_2_seed_1_book_my_book.epd_--depth_5 quit");
    assert!(output.lines().count() == 2 && !output.contains(['R', 'Q']), "{output}");
}

#[test]
fn loadsgf_sets_the_size_for_later_games_and_its_set_up_cannot_be_undone() {
    let folder = Folder::with(&[("my game.sgf", "(;GM[4]SZ[9]AB[aa:ab];W[ee];B[ff])")]);
    let commands =
        "loadsgf my game.sgf 2\nundo\nundo\nfinal_status_list alive\nclear_board\ngogui-rules_board_size\n";
    let replies = folder.converse("--game gomoku --protocol gtp", commands);
    assert_eq!(replies, "= \n\n= \n\n? cannot undo\n\n= A8\nA9\n\n= \n\n= 9\n\n");
}

#[test]
fn nboard_s_analysis_gives_black_s_score() {
    let wipe_out = "(;GM[Othello]B[D3]W[C3]B[B3]W[D2]B[E1]W[D6]B[D7]W[E3]B[F4];)";
    let output = Folder::default()
        .converse("--protocol nboard", &format!("set depth 2\nset game {wipe_out}\nanalyze\n"));
    assert!(output.contains("analysis 9 64.00\nanalysis 8 64.00\n"), "{output}");
}
