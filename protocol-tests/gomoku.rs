//! What Gomoku's transcripts cannot say: the Piskvork binary, its memory, and matches.

use std::process::Command;

use serde_json::json;

use crate::client::Client;
use crate::folder::Folder;

#[cfg(target_os = "linux")]
#[test]
fn the_piskvork_binary_keeps_to_its_memory_whatever_its_hash() {
    for searcher in ["--set=Searcher=alphabeta", "--set=Searcher=mcts"] {
        let mut client = Client::start(
            Command::new(env!("CARGO_BIN_EXE_pbrain-sigmacut")).args(["--set=Hash=500", searcher]),
        );
        client.send(
            "START 20\nINFO rule 4\nINFO max_memory 41943040\nINFO max_node 20000\nINFO thread_num 2\nTURN 3,3\nABOUT",
        );
        assert!(!client.lines_until("name=").iter().any(|line| line.contains("ERROR")));
        assert!((20..40).contains(&crate::process::memory_megabytes(&client.process, "VmHWM")));
    }
}

#[test]
fn the_piskvork_binary_answers_an_unknown_first_command() {
    let mut client = Client::start(&mut Command::new(env!("CARGO_BIN_EXE_pbrain-sigmacut")));
    client.send("HELLO\nSTART 15");
    assert_eq!(client.lines_until("OK")[0], "UNKNOWN command \"HELLO\"");
}

#[test]
fn every_protocol_plays_the_same_match_and_the_record_is_sgf() {
    let folder = Folder::with(&[("book", "0,0, 1,0, 1,3\r\ne5f6\r\n")]);
    let brain = env!("CARGO_BIN_EXE_pbrain-sigmacut");
    let play = |name: &str, second: &str| {
        let rules = "--rule renju --size 11x9 --openings book --games 4 --depth 2";
        let result = folder.json(&format!(
            "match {rules} --journal {name} --sgf {name}.sgf --first depth=5 --second name=a]b {second}"
        ));
        assert_eq!((&result["games"], &result["forfeits"]), (&json!(4), &json!({})));
        let record = folder.read(&format!("{name}.sgf"));
        assert_eq!(record.matches("(;FF[4]GM[4]CA[UTF-8]AP[Sigmacut:").count(), 4);
        assert!(
            record.contains("]SZ[11:9]RU[renju]")
                && record.contains(r"PW[a\]b]")
                && record.contains(";B[fe]C[book]\n;W[ge]C[book]\n;B[gb]C[book]"),
            "{record}"
        );
        record
            .lines()
            .filter(|line| line.starts_with(';'))
            .map(|line| line[..6].to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(play("uci", "protocol=uci"), play("gomocup", "protocol=gomocup"));
    if !brain.contains([' ', '_']) {
        assert_eq!(play("uci", "protocol=uci"), play("foreign", &format!("cmd={brain}")));
    }
    let result = folder.json(
        "match --game gomoku --size 9 --games 2 --journal gtp --first depth=1 --second protocol=gtp tc=1+1",
    );
    assert_eq!((&result["games"], &result["forfeits"]), (&json!(2), &json!({})));
    folder.expect_refusal(
        "match --rule caro --size 11x9 --openings book --depth 2 --journal uci",
        1,
        "has changed",
    );
}

#[test]
fn a_rule_and_a_size_mean_gomoku_and_reach_perft() {
    let folder = Folder::default();
    assert!(folder.text("perft 2 --size 5x6").ends_with("\n870\n"));
    assert!(folder.text("perft 1 --rule renju --position f8a1g8c1h6e1h7o1").ends_with("\n216\n"));
    folder.expect_refusal("perft 1 --game chess --rule renju", 2, "--rule and --size are for gomoku");
    folder.expect_refusal("perft 1 --size 4", 2, "from 5 to 22");
    folder.expect_refusal("datagen --size 20 --output x", 2, "trained on 15x15");
    folder.expect_refusal("bench --rule caro", 2, "freestyle on 15x15");
}

#[test]
fn an_empty_record_is_refused_and_the_game_stays() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("empty"), "\n").unwrap();
    for game in ["--game=gomoku", "--game=othello"] {
        let mut client =
            Client::start(Command::new(env!("CARGO_BIN_EXE_sigmacut")).arg(game).current_dir(folder.path()));
        client.send("play b d3\nloadsgf empty\n1 gogui-rules_side_to_move");
        assert_eq!(client.lines_until("?").pop().unwrap(), "? cannot load file");
        assert_eq!(client.lines_until("=1").pop().unwrap(), "=1 white");
    }
}

#[test]
fn both_binaries_take_the_flag_that_yixin_board_passes() {
    for program in [env!("CARGO_BIN_EXE_sigmacut"), env!("CARGO_BIN_EXE_pbrain-sigmacut")] {
        let mut client = Client::start(Command::new(program).arg("--force-utf8"));
        client.send("info show_detail 3\nSTART 15");
        assert_eq!(client.lines_until("OK"), ["OK"]);
    }
}
