//! `solve` beyond one move's value.

use serde_json::json;

use crate::analysis::{column, json_lines};
use crate::folder::Folder;
use crate::transcript::ENDGAME;

#[test]
fn every_move_of_an_endgame_gets_its_exact_value() {
    let (folder, position) = (Folder::default(), ENDGAME.replace(' ', "_"));
    let all = folder.json(&format!("solve --all --position {position}"));
    let moves = all["moves"].as_array().unwrap();
    assert!(moves.len() > 2 && moves[0]["score"] == all["score"]);
    for found in moves {
        let name = found["move"].as_str().unwrap();
        let alone =
            folder.json(&format!("analyze --game othello --position {position} --moves {name} --depth 60"));
        assert_eq!(alone["score"], 100 * found["score"].as_i64().unwrap(), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_solve_prints_the_best_that_it_knows() {
    use std::io::{BufRead, BufReader};

    let folder = Folder::default();
    let mut command =
        folder.command("solve --json --position f5f4c3f6f3d3g4f2e2d6e6g5e3e1c4c2h6b3d2b5f1g1d1c1c7g3b4a5");
    let mut solver = crate::client::Running::start(command.stderr(std::process::Stdio::piped()));
    let mut news = BufReader::new(solver.0.stderr.take().unwrap()).lines();
    assert!(news.next().unwrap().unwrap().contains("84%"));
    let known = &json_lines(&solver.interrupt())[0];
    assert!(known["move"].is_string() && known["certainty"].as_str().unwrap().ends_with('%'), "{known}");
}

#[test]
fn a_gomoku_win_is_proven_by_fours_or_by_threats_or_is_said_to_be_unknown() {
    let table = "id\tkind\tmoves\nthree\tVCF\th8a1i8a3j8a5\ntwos\tVCT\th8a1i8a3g9a5g10o15\n";
    let folder = Folder::with(&[("a.tsv", table)]);
    let results = |flags| column(&json_lines(&folder.text(&format!("solve a.tsv --json {flags}"))), "result");
    assert_eq!([results("--by vcf"), results("--by vct")], [json!(["win", "none"]), json!(["win", "win"])]);
    assert_eq!(results("--by vct --nodes 1"), json!(["win", "unknown"]));
    assert_eq!(folder.json("solve --by vcf --position h8a1i8a3j8a5")["pv"].as_array().unwrap().len(), 3);
}

#[test]
fn mirror_images_are_one_line_and_forbidden_points_are_given() {
    let folder = Folder::default();
    let lines = folder.json("analyze --size 5 --position c3 --lines 24 --depth 2");
    assert_eq!(lines["lines"].as_array().unwrap().len(), 5);
    let arguments = "analyze --rule renju --position h8a1i8a3g9a5g10a7 --depth 1";
    assert_eq!(folder.json(arguments)["forbidden"], json!(["g8"]));
    assert!(folder.text(arguments).contains("! X X"));
}
