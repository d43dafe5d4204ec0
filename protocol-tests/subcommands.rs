//! The subcommands, run as a user runs them.

use std::fs;
use std::path::Path;
use std::process::Command;

use regex_lite::Regex;
use serde_json::Value;

use crate::client::{Running, sigmacut, wait_until};

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = sigmacut();
    command.current_dir(folder).args(arguments.split(' ').map(|word| word.replace('_', " ")));
    command
}

/// An underscore in `arguments` stands for a space within one. Returns the status, the output and the errors.
fn run_in(folder: &Path, arguments: &str) -> (i32, String, String) {
    let output = command(folder, arguments).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

fn output_in(folder: &Path, arguments: &str) -> String {
    let (status, output, errors) = run_in(folder, arguments);
    assert_eq!(status, 0, "{arguments}: {errors}");
    output
}

fn output(arguments: &str) -> String {
    output_in(Path::new("."), arguments)
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// Starts a command and kills it once `file` has grown past `bytes`.
fn kill_midway(folder: &Path, arguments: &str, file: &str, bytes: u64) {
    let _process = Running::start(&mut command(folder, arguments));
    wait_until(|| fs::metadata(folder.join(file)).is_ok_and(|file| file.len() > bytes));
}

#[test]
fn bench_ends_with_the_line_that_openbench_reads_and_repeats_its_count() {
    let line = output("bench --depth 7");
    assert!(Regex::new(r"^\d+ nodes \d+ nps\n$").unwrap().is_match(&line), "{line}");
    assert_eq!(line.split(' ').next().unwrap(), json(&output("bench --depth 7 --json"))["nodes"].to_string());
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
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes"), "keep me").unwrap();
    for (arguments, status, cause) in [
        ("--set Hush=1", 2, "unknown option"),
        ("bench --set Hash=0", 2, "whole number"),
        ("perft 2 --position 8/8_w_-_-", 2, "2 ranks"),
        ("bench --game go", 2, "chess"),
        ("train -o net --hidden 50 notes", 2, "multiple of 32"),
        ("calibrate --pairs 3:3", 2, "below the height"),
        ("bench --set EvalFile=missing", 1, "missing"),
        ("train -o net notes", 1, "notes is not a sigmacut-games file"),
        ("train -o notes games", 1, "notes holds something else"),
        ("fit-wdl -o notes games", 1, "notes holds something else"),
        ("calibrate -o notes", 1, "notes holds something else"),
        ("datagen -o notes", 1, "notes is not a sigmacut-games file"),
        ("audit --set ProbCut=off", 1, "nothing to audit"),
    ] {
        let (found, output, errors) = run_in(folder.path(), arguments);
        assert!(
            found == status && output.is_empty() && errors.contains(cause),
            "{arguments}: {found} {errors}"
        );
    }
    assert_eq!(fs::read_to_string(folder.path().join("notes")).unwrap(), "keep me");
}

#[test]
fn killed_runs_resume_to_the_same_data_and_weights_which_the_engine_then_uses() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let same = |one, other| fs::read(folder.join(one)).unwrap() == fs::read(folder.join(other)).unwrap();

    let datagen = "datagen --bootstrap --nodes 30 --positions 15000 --seed 3";
    output_in(folder, &format!("{datagen} --threads 1 -o straight"));
    kill_midway(folder, &format!("{datagen} --threads 2 -o games"), "games", 10_000);
    output_in(folder, &format!("{datagen} --threads 3 -o games"));
    assert!(same("straight", "games"));
    assert!(run_in(folder, "datagen --bootstrap --nodes 30 -o games").2.contains("seed = 3, not 0"));

    let train = "train games --hidden 32 --epochs 25 --json";
    let summary = json(&output_in(folder, &format!("{train} --threads 1 -o straight.nnue")));
    assert!(summary["held_out_loss"].as_f64() < summary["epochs"][0]["held_out_loss"].as_f64());
    kill_midway(folder, &format!("{train} -o net.nnue"), "net.nnue.checkpoint", 0);
    output_in(folder, &format!("{train} -o net.nnue"));
    assert!(same("straight.nnue", "net.nnue"));

    output_in(folder, "fit-wdl games --set EvalFile=net.nnue -o net.nnue");
    assert!(!same("straight.nnue", "net.nnue"));
    let (status, _, warnings) = run_in(folder, "bench --depth 3 --set EvalFile=net.nnue");
    assert!(status == 0 && warnings.contains(summary["evaluation"].as_str().unwrap()), "{warnings}");
}

#[test]
fn a_killed_calibration_resumes_to_a_table_that_can_be_audited() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let calibrate = "calibrate --games 60 --max-height 2 --pairs 1:0_2:0,1_6:2";
    output_in(folder, &format!("{calibrate} --threads 1 -o straight.toml"));
    kill_midway(folder, calibrate, "probcut.toml.samples", 2000);
    output_in(folder, &format!("{calibrate} --plot"));
    let [straight, table, plot] = ["straight.toml", "probcut.toml", "probcut.svg"]
        .map(|name| fs::read_to_string(folder.join(name)).unwrap());
    assert_eq!(straight, table);
    assert!(table.contains("extrapolated = true") && plot.contains("<circle"));

    let audit =
        "audit --json --cuts 300 --max-height 2 --set ProbCutFile=probcut.toml --set HeuristicPruning=false";
    let (status, findings, errors) = run_in(folder, audit);
    let findings = json(&findings);
    assert!(
        status == 0 && errors.is_empty() && findings["cuts"].as_u64() >= Some(300),
        "{findings} {errors}"
    );
    for name in ["wrong_cuts", "promised_rate", "upper_tail", "lower_tail"] {
        assert!(findings[name].as_f64() > Some(0.0), "{name}");
    }
}
