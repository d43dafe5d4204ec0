//! `analyze` and `play`, run as a user runs them.

use std::fs;

use serde_json::{Value, json};

use crate::folder::Folder;
use crate::transcript::ENDGAME;

pub const SCHOLARS_MATE: &str =
    "[White \"<Ann>\"]\n[Black \"Bo\"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n";
const BACK_RANK: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn column(items: &[Value], key: &str) -> Value {
    items.iter().map(|item| item[key].clone()).collect()
}

#[test]
fn a_position_gets_its_best_lines_in_the_players_notation() {
    let folder = Folder::default();
    let chess = folder.json("analyze --position 1._f3_e5_2._g4 --depth 4 --lines 2");
    assert_eq!(
        (&chess["move"], &chess["mate"], &chess["side"]),
        (&json!("Qh4#"), &json!(1), &json!("black"))
    );
    assert_eq!(chess["lines"].as_array().unwrap().len(), 2);
    let gomoku = folder.json("analyze --game gomoku --position h8g8i8a1j8a2k8a3 --depth 2");
    assert_eq!((&gomoku["move"], &gomoku["mate"]), (&json!("l8"), &json!(1)));
    let position = ENDGAME.replace(' ', "_");
    let othello = folder.json(&format!("analyze --game othello --position {position} --depth 60"));
    let solved = folder.json(&format!("solve --position {position}"));
    assert_eq!(othello["score"].as_i64(), solved["score"].as_i64().map(|discs| 100 * discs));
}

#[test]
fn a_suite_is_scored_by_each_kind_of_answer_and_a_bad_line_costs_no_other() {
    let suite = ["bm Ra8#;", "am Ra8#;", "dm 1;", "bm Qd1;", "id \"none\";"]
        .map(|answer| format!("{BACK_RANK} {answer}\r\n"))
        .concat();
    let (status, output, errors) = Folder::with(&[("a.epd", &suite)]).run("analyze a.epd --depth 4 --json");
    assert_eq!(column(&json_lines(&output), "correct"), json!([true, false, true, null]));
    assert!(status == 1 && errors.contains("a.epd, line 4"), "{errors}");
}

#[test]
fn a_game_gets_its_blunder_marked_in_a_record_that_reads_back_and_in_a_graph() {
    let folder = Folder::with(&[("a.pgn", SCHOLARS_MATE)]);
    let game = folder.json("analyze a.pgn --depth 6 --record b.pgn --graph b.svg");
    let moves = game["moves"].as_array().unwrap();
    assert_eq!((&moves[5]["move"], &moves[5]["mark"]), (&json!("Nf6"), &json!("blunder")));
    assert_eq!(column(game["summary"].as_array().unwrap(), "blunders"), json!([0, 1]));
    assert!(folder.read("b.pgn").contains("Nf6 $4"), "{}", folder.read("b.pgn"));
    assert_eq!(folder.json("analyze b.pgn --depth 6")["moves"], game["moves"]);
    assert!(folder.read("b.svg").contains("&lt;Ann&gt;") && !folder.read("b.svg").contains("<Ann>"));
}

#[test]
fn a_mate_that_is_found_after_a_move_is_that_move_s_score() {
    let ending =
        "[FEN \"4kb1r/p2B1ppp/4qn2/4p1B1/4P3/1Q6/PPP2PPP/2KR4 b k - 0 15\"]\n\n15... Nxd7 16. Qb8+ 1-0\n";
    let game = Folder::with(&[("a.pgn", ending)]).json("analyze a.pgn --nodes 20000");
    assert_eq!(column(game["moves"].as_array().unwrap(), "mate"), json!([-2, 2]));
}

#[test]
fn an_othello_game_in_sgf_needs_no_flag_and_its_record_names_the_marked_plies() {
    let wipe_out = "(;GM[2]SZ[8]AB[ed][de]AW[dd][ee];B[dc];W[cc];B[bc];W[db];B[ea];W[df];B[dg];W[ec];B[fd])";
    let folder = Folder::with(&[("a.sgf", wipe_out)]);
    let game = folder.json("analyze a.sgf --depth 6 --record a.ggf");
    assert_eq!((&game["moves"][7]["move"], &game["moves"][7]["mark"]), (&json!("e3"), &json!("blunder")));
    assert!(folder.read("a.ggf").contains(" 8??]"), "{}", folder.read("a.ggf"));
}

#[test]
fn a_solved_move_that_keeps_the_result_loses_no_points() {
    let position = ENDGAME.replace(' ', "_");
    let folder = Folder::default();
    let all = folder.json(&format!("analyze --game othello --position {position} --depth 60 --lines 20"));
    let (best, side) = (all["score"].as_i64().unwrap(), if all["side"] == "black" { "B" } else { "W" });
    let mut kept_results = 0;
    for line in all["lines"].as_array().unwrap().iter().filter(|line| line["score"] != best) {
        let game = format!(
            "(;BO[8 {}]{side}[{}];)",
            all["position"].as_str().unwrap(),
            line["move"].as_str().unwrap()
        );
        let verdict = &Folder::with(&[("a.ggf", &game)]).json("analyze a.ggf --depth 60")["moves"][0];
        let change = best.signum() - line["score"].as_i64().unwrap().signum();
        assert_eq!(
            (&verdict["points_lost"], verdict["mark"].is_null()),
            (&json!(change as f64 / 2.0), change == 0)
        );
        kept_results += u32::from(change == 0);
    }
    assert!(kept_results > 0);
}

#[test]
fn a_killed_analysis_goes_on_to_the_same_record() {
    let folder = Folder::with(&[("a.pgn", &SCHOLARS_MATE.repeat(12))]);
    let analyze = |name| format!("analyze a.pgn --nodes 20000 --record {name}");
    folder.kill_midway(&analyze("killed.pgn"), "killed.pgn.checkpoint", 500);
    assert_eq!(folder.text(&analyze("killed.pgn")), folder.text(&analyze("whole.pgn")));
    assert_eq!(folder.read("killed.pgn"), folder.read("whole.pgn"));
    assert!(!folder.path("killed.pgn.checkpoint").exists());
}

#[test]
fn neither_analysis_nor_play_replaces_a_file_of_another_kind() {
    let folder = Folder::with(&[("a.pgn", SCHOLARS_MATE), ("b.pgn", SCHOLARS_MATE), ("notes", "keep me")]);
    folder.expect_refusal("analyze a.pgn --record ./a.pgn", 2, "different files");
    folder.expect_refusal("analyze a.pgn --record b.pgn", 1, "b.pgn holds something else");
    folder.expect_refusal("analyze a.pgn --graph notes", 1, "notes holds something else");
    folder.expect_refusal("play --record notes", 1, "notes holds something other");
    assert_eq!((folder.read("b.pgn").as_str(), folder.read("notes").as_str()), (SCHOLARS_MATE, "keep me"));
}

#[test]
fn a_person_errs_asks_takes_back_and_wins_and_the_game_follows_those_in_the_file() {
    let folder = Folder::with(&[("a.pgn", SCHOLARS_MATE)]);
    let arguments = format!("play --position {} --movetime 20 --record a.pgn", BACK_RANK.replace(' ', "_"));
    let output = folder.converse(&arguments, "Qh5\nhint\nlevel 2\nKd1\nundo\nRa8\n");
    for expected in
        ["\"Qh5\" is not a legal move. Legal moves: Kd1", "Hint: Ra8#", "Level 2 of 10", "You win"]
    {
        assert!(output.contains(expected), "{expected} in {output}");
    }
    let record = folder.read("a.pgn");
    assert!(record.starts_with(SCHOLARS_MATE) && record.trim_end().ends_with("1-0"), "{record}");
    let games = json_lines(&folder.text("analyze a.pgn --depth 1 --json"));
    assert_eq!(column(games[1]["moves"].as_array().unwrap(), "move"), json!(["Ra8#"]));
}

#[test]
fn a_game_that_is_left_unfinished_is_saved_in_each_game_s_own_format() {
    for (game, mv) in [("chess", "e4"), ("othello", "f5"), ("gomoku", "h8")] {
        let folder = Folder::default();
        folder.converse(&format!("play --game {game} --level 1"), &format!("{mv}\n"));
        let saved = fs::read_dir(folder.path("")).unwrap().next().unwrap().unwrap().file_name();
        let review = folder.json(&format!("analyze {} --depth 1", saved.display()));
        assert_eq!((review["moves"].as_array().unwrap().len(), &review["moves"][0]["move"]), (2, &json!(mv)));
    }
}
