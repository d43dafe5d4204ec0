//! The subcommands, run as a user runs them.

mod learning;

use std::fs;

use regex_lite::Regex;
use serde_json::Value;

use crate::client::sigmacut;
use crate::folder::Folder;
use crate::transcript::ENDGAME;

fn output(arguments: &str) -> String {
    Folder::default().text(arguments)
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn bench_ends_with_the_line_that_openbench_reads_and_repeats_its_count() {
    let line = output("bench --depth 7");
    assert!(Regex::new(r"^\d+ nodes \d+ nps\n$").unwrap().is_match(&line), "{line}");
    assert_eq!(line.split(' ').next().unwrap(), json(&output("bench --depth 7 --json"))["nodes"].to_string());
}

#[test]
fn every_subcommand_has_an_example_and_completions() {
    let (help, completions) = (output("--help"), output("completions fish"));
    let rows = help.split_once("Commands:\n").unwrap().1.split_once("\n  help").unwrap().0;
    for name in rows.lines().map(|row| row.split_whitespace().next().unwrap()) {
        assert!(output(&format!("{name} --help")).contains("\nExample"), "{name}");
        assert!(completions.contains(&format!("-a \"{name}\"")), "{name}");
    }
}

#[test]
fn set_counts_on_both_sides_of_the_subcommand() {
    let nodes = |arguments| json(&output(arguments))["nodes"].clone();
    let both = nodes("bench --json --depth 4 --set ProbCut=off --set HeuristicPruning=false");
    assert_eq!(nodes("--set ProbCut=off bench --json --depth 4 --set=HeuristicPruning=false"), both);
    assert_ne!(nodes("bench --json --depth 4 --set HeuristicPruning=false"), both);
}

#[test]
fn branching_shows_each_search_smaller_than_the_one_before() {
    let growths = json(&output("bench --branching --depth 3 --json"));
    let nodes = [0, 1, 3].map(|search| growths[search]["depths"][2]["nodes"].as_u64().unwrap());
    assert!(nodes[0] > 5 * nodes[1] && nodes[1] > nodes[2], "{nodes:?}");
    assert_eq!(
        [0, 2, 3].map(|search| growths[search]["search"].as_str().unwrap()),
        ["negamax", "ProbCut", "Multi-ProbCut"]
    );
}

#[test]
fn perft_ends_with_the_total_and_takes_a_chess960_position_untold() {
    assert!(output("perft 3").ends_with("h2h4: 420\n8902\n"));
    let counts = json(&output("perft 1 --json --position 4k3/8/8/8/8/8/8/6KR_w_H_-"));
    assert_eq!((counts["total"].as_u64(), counts["moves"]["g1h1"].as_u64()), (Some(12), Some(1)));
}

#[test]
fn bad_usage_is_status_2_and_failed_work_status_1() {
    let folder = Folder::with(&[("notes", "keep me")]);
    for (arguments, status, cause) in [
        ("--set Hush=1", 2, "unknown option"),
        ("bench --set Hash=0", 2, "whole number"),
        ("perft 2 --position 8/8_w_-_-", 2, "2 ranks"),
        ("bench --game go", 2, "chess"),
        ("train -o net --hidden 50 notes", 2, "multiple of 32"),
        ("calibrate --pairs 3:3", 2, "below the height"),
        ("solve --game chess", 2, "this is for othello"),
        ("--protocol gtp --game chess", 2, "gtp does not play chess"),
        ("perft 1 --game othello --position f5f5", 2, "illegal move"),
        ("bench --set EvalFile=missing", 1, "missing"),
        ("train -o net notes", 1, "notes is not a sigmacut-games file"),
        ("train -o net --from notes games", 1, "cannot read notes"),
        ("train -o notes games", 1, "notes holds something else"),
        ("fit-wdl -o notes games", 1, "notes holds something else"),
        ("calibrate -o notes", 1, "notes holds something else"),
        ("datagen -o notes", 1, "notes is not a sigmacut-games file"),
        ("audit --set ProbCut=off", 1, "nothing to audit"),
    ] {
        folder.expect_refusal(arguments, status, cause);
    }
    assert_eq!(folder.read("notes"), "keep me");
}

#[test]
fn killed_runs_resume_to_the_same_data_and_weights_which_the_engine_then_uses() {
    let folder = Folder::default();
    let same = |one, other| fs::read(folder.path(one)).unwrap() == fs::read(folder.path(other)).unwrap();

    // With fewer, the held-out games are too few for their loss to fall reliably.
    let datagen = "datagen --bootstrap --nodes 30 --positions 60000 --seed 3";
    folder.text(&format!("{datagen} --threads 1 -o straight"));
    folder.kill_midway(&format!("{datagen} --threads 2 -o games"), "games", 10_000);
    folder.text(&format!("{datagen} --threads 3 -o games"));
    assert!(same("straight", "games"));
    assert!(folder.run("datagen --bootstrap --nodes 30 -o games").2.contains("seed = 3, not 0"));

    let train = "train games --hidden 32 --epochs 12 --json";
    let summary = json(&folder.text(&format!("{train} --threads 1 -o straight.nnue")));
    assert!(summary["held_out_loss"].as_f64() < summary["epochs"][0]["held_out_loss"].as_f64());
    folder.kill_midway(&format!("{train} -o net.nnue"), "net.nnue.checkpoint", 0);
    folder.text(&format!("{train} -o net.nnue"));
    assert!(same("straight.nnue", "net.nnue"));

    let widened =
        json(&folder.text("train games --from net.nnue --hidden 64 --epochs 1 --json -o wide.nnue"));
    assert!(widened["held_out_loss"].as_f64() < summary["epochs"][0]["held_out_loss"].as_f64());
    folder.expect_refusal("train games --from wide.nnue --hidden 32 -o narrow.nnue", 2, "already have 64");

    folder.text("datagen --set EvalFile=net.nnue --nodes 30 --games 300 -o own");
    folder.text("fit-wdl own --set EvalFile=net.nnue -o net.nnue");
    assert!(!same("straight.nnue", "net.nnue"));
    let (status, _, warnings) = folder.run("bench --depth 3 --set ProbCut=multi --set EvalFile=net.nnue");
    assert!(status == 0 && warnings.contains(summary["evaluation"].as_str().unwrap()), "{warnings}");
}

#[test]
fn a_killed_calibration_resumes_to_a_table_that_can_be_audited() {
    let folder = Folder::default();
    let calibrate = "calibrate --games 60 --max-height 2 --pairs 1:0_2:0,1_6:2";
    folder.text(&format!("{calibrate} --threads 1 -o straight.toml"));
    folder.kill_midway(calibrate, "probcut.toml.samples", 2000);
    folder.text(&format!("{calibrate} --plot"));
    let [straight, table, plot] =
        ["straight.toml", "probcut.toml", "probcut.svg"].map(|name| folder.read(name));
    assert_eq!(straight, table);
    assert!(table.contains("extrapolated = true") && plot.contains("<circle"));

    let audit =
        "audit --json --cuts 300 --max-height 2 --set ProbCutFile=probcut.toml --set HeuristicPruning=false";
    let (status, findings, errors) = folder.run(audit);
    let findings = json(&findings);
    assert!(
        status == 0 && errors.is_empty() && findings["cuts"].as_u64() >= Some(300),
        "{findings} {errors}"
    );
    for name in ["wrong_cuts", "promised_rate", "upper_tail", "lower_tail"] {
        assert!(findings[name].as_f64() > Some(0.0), "{name}");
    }
}

#[test]
fn the_othello_bench_and_perft_take_the_game_from_a_flag_or_an_option() {
    assert!(output("perft 5 --game othello --position F5").ends_with("\n2050\n"));
    let by_option =
        sigmacut().args(["bench", "--depth=5", "--json", "--set=UCI_Variant=othello"]).output().unwrap();
    let by_option: Value = serde_json::from_slice(&by_option.stdout).unwrap();
    assert_eq!(json(&output("bench --depth 5 --json --game othello"))["nodes"], by_option["nodes"]);
}

#[test]
fn solve_reads_a_file_as_people_save_it_names_a_bad_line_and_scores_the_answers() {
    // Black turns b1 and has every disc.
    let position = format!("XO{} X", "-".repeat(62));
    let untidy = position.replace('X', "*").replace('-', ".").to_lowercase();
    let text =
        format!("\u{feff}% title\r\n\r\n{untidy}; c1:+64;\r\nXO X\r\n{ENDGAME}\r\n{position}; C1:+2;\r\n");
    let folder = Folder::with(&[("suite", &text)]);
    let (status, output, errors) = folder.run("solve suite --json --threads 2");
    let lines: Vec<Value> = output.lines().map(json).collect();
    assert!(status == 1 && errors.contains("suite, line 4"), "{errors}");
    assert_eq!((&lines[0]["score"], &lines[0]["move"]), (&64.into(), &"c1".into()));
    let verdicts: Vec<_> =
        lines.iter().map(|line| (line["line"].as_u64(), line["correct"].as_bool())).collect();
    assert_eq!(verdicts, [(Some(3), Some(true)), (Some(5), None), (Some(6), Some(false))]);
    assert!(lines[1]["nodes"].as_u64() > Some(1000) && lines[1]["seconds"].is_f64());
}
