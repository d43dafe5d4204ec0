//! What `analyze` says of games beyond their marks, and how it chooses and shares them.

use serde_json::{Value, json};

use crate::analysis::{SCHOLARS_MATE, column, json_lines};
use crate::folder::Folder;

const GAME_WITH_A_PASS: &str = "f5d6c5f4e3c6d3f6e6b5c4f3d7c7b6e8a6e7c8a4b4e2d8b8f1d2g5c3b3c2e1g4f2h4g3h3a3a2f7d1c1b2b1\
                                f8g6h5h7b7a8a7g8g2h1g1h2a1h6g7a5";

fn moves_of(game: &Value) -> &[Value] {
    game["moves"].as_array().unwrap()
}

#[test]
fn a_missed_mate_is_marked_even_if_the_game_stays_won() {
    let folder = Folder::with(&[("a.pgn", "[FEN \"6k1/5ppp/8/8/8/1Q6/8/R3K3 w - - 0 1\"]\n\n1. Ke2 h6 *")]);
    let game = folder.json("analyze a.pgn --depth 3 --record b.pgn");
    assert_eq!(
        (&game["moves"][0]["missed_win"], &game["summary"][0]["missed_wins"]),
        (&json!(true), &json!(1))
    );
    assert!(!game["moves"][0]["mark"].is_null() && folder.read("b.pgn").contains("Missed"));
}

#[test]
fn accuracy_and_mean_loss_follow_from_the_scores_by_lichess_s_formula() {
    let game = Folder::with(&[("a.pgn", "1. g4 e5 *")]).json("analyze a.pgn --depth 6");
    let [before, after] = ["best_score", "score"].map(|key| game["moves"][0][key].as_f64().unwrap());
    let percent = |centipawns: f64| 50.0 + 50.0 * (2.0 / (1.0 + (-0.003_682_08 * centipawns).exp()) - 1.0);
    let expected = 103.1668 * (-0.04354 * (percent(before) - percent(after))).exp() - 3.1669;
    assert!(expected < 90.0 && (game["summary"][0]["accuracy"].as_f64().unwrap() - expected).abs() < 1e-6);
    assert_eq!(game["summary"][0]["mean_loss"], before - after);
}

#[test]
fn othello_s_moves_are_numbered_without_the_passes_and_its_last_values_are_exact() {
    let game = Folder::with(&[("a", GAME_WITH_A_PASS)]).json("analyze --game othello a --depth 6");
    let (passes, moves): (Vec<Value>, Vec<Value>) =
        moves_of(&game).iter().cloned().partition(|it| it["move"] == "pass");
    assert_eq!(column(&moves, "number"), json!((1..=59).collect::<Vec<_>>()));
    assert!(passes.iter().all(|pass| pass["number"].is_null()));
    assert_eq!([&moves[0]["certainty"], &moves[58]["certainty"]], ["estimate", "exact"]);
}

#[test]
fn sgf_keeps_what_was_written_in_either_game_and_a_second_review_adds_nothing() {
    let othello = "(;GM[2]SZ[8]EV[Club];B[dc]C[mine]BL[290](;W[cc]TE[1];B[bc])(;W[ec]C[other]))";
    let gomoku = "(;GM[4]SZ[15]EV[Club];B[hh]C[mine]BL[290](;W[aa]TE[1];B[hi])(;W[ec]C[other]))";
    for game in [othello, gomoku] {
        let folder = Folder::with(&[("0.sgf", game)]);
        folder.text("analyze 0.sgf --depth 3 --record 1.sgf");
        folder.text("analyze 1.sgf --depth 3 --record 2.sgf");
        let reviewed = folder.read("1.sgf");
        for kept in ["EV[Club]", "\nmine]", "BL[290]", "TE[1]", "(;W[ec]C[other])", "AN[Sigmacut analyze]"] {
            assert!(reviewed.contains(kept), "{kept} in {reviewed}");
        }
        assert_eq!(folder.read("2.sgf"), reviewed);
    }
}

#[test]
fn a_second_review_takes_back_the_first_one_s_lines_but_not_the_owner_s() {
    let reviewed = |name: &str, game: &str| {
        let folder = Folder::with(&[(name, game)]);
        folder.text(&format!("analyze {name} --depth 6 --record new-{name}"));
        folder.read(&format!("new-{name}")).replace('\n', " ")
    };
    let kept = ["(1. b3 e5)", "(1. c3 {mine} 1... e5 {Sigmacut})", "(1. d3 {Sigmacut} 1... e5)"];
    let lines = format!("{} (1. a3 e5 {{Sigmacut}}) {} {}", kept[0], kept[1], kept[2]);
    let chess = reviewed("a.pgn", &format!("[Annotator \"Sigmacut analyze\"]\n\n1. e4 {lines} *"));
    assert!(!chess.contains(" a3") && kept.iter().all(|line| chess.contains(line)), "{chess}");

    let gomoku = reviewed("a.sgf", "(;GM[4]SZ[15]AN[Sigmacut analyze];B[hh]XT[aa]TR[aa][bb])");
    assert!(!gomoku.contains("[aa]") && gomoku.contains("[bb]"), "{gomoku}");
}

#[test]
fn files_games_players_and_moves_can_be_chosen() {
    let other = "[White \"Bo\"]\n[Black \"Lee, Cy\"]\n\n1. d4 d5 *\n\n[White \"Lee, Cy\"]\n\n1. c4 *\n";
    let folder = Folder::with(&[("a.pgn", SCHOLARS_MATE), ("b.pgn", other)]);
    let lines = |flags: &str| json_lines(&folder.text(&format!("analyze {flags} --depth 3 --json")));
    assert_eq!(column(&lines("a.pgn b.pgn"), "file"), json!(["a.pgn", "b.pgn", "b.pgn"]));
    assert_eq!(lines("b.pgn --number 2"), lines("b.pgn")[1..]);
    assert_eq!(lines("a.pgn b.pgn --player cy_lee").last().unwrap()["player"], "Lee, Cy");
    let [first, second, all] = &lines("a.pgn b.pgn --player bo")[..] else {
        panic!("two games and their sum")
    };
    let accuracies = [&first["summary"][1], &second["summary"][0], &all["summary"]]
        .map(|it| it["accuracy"].as_f64().unwrap());
    assert!((accuracies[0].midpoint(accuracies[1]) - accuracies[2]).abs() < 1e-9);
    assert_eq!(
        (&all["games"], &all["summary"]["moves"], &all["summary"]["blunders"]),
        (&json!(2), &json!(4), &json!(1))
    );
    assert_eq!(column(lines("--moves g4,e4")[0]["lines"].as_array().unwrap(), "move"), json!(["e4", "g4"]));
    folder.expect_refusal("analyze b.pgn --number 3", 1, "has no game 3");
    folder.expect_refusal("analyze a.pgn --player Di", 1, "no game has a player \"Di\"");
    folder.expect_refusal("analyze a.pgn c.pgn", 1, "c.pgn");
    folder.expect_refusal("analyze --moves e5", 2, "illegal move");
    folder.expect_refusal("analyze a.pgn --report b.pgn", 1, "b.pgn holds something else");
}

#[test]
fn threads_share_the_games_and_change_nothing() {
    let folder = Folder::with(&[("a.pgn", &format!("{SCHOLARS_MATE}\n1. d4 *\n\n1. c4 c5 *\n\n").repeat(5))]);
    let review = |threads| {
        let text =
            folder.text(&format!("analyze a.pgn --depth 4 --threads {threads} -o b.pgn --report b.html"));
        (text, folder.read("b.pgn"), folder.read("b.html"))
    };
    assert_eq!(review(2), review(1));
}
