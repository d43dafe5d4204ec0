//! `tune`, as a user runs it.

use std::fs;

use crate::folder::Folder;

/// A few nodes a move are far weaker than many, and no clock is involved.
const TUNE: &str = "tune --game othello --param Skill_Level=2,0,19,2,0.2 --param Seed=5,0,10 --depth 3";

#[test]
fn a_value_moves_to_where_it_plays_better_and_its_path_is_drawn() {
    let folder = Folder::default();
    let tuned = folder.json(&format!("{TUNE} --games 60 --concurrency 2 --plot paths.svg"));
    assert!(tuned["parameters"][0]["value"].as_f64() > Some(4.0), "{tuned}");
    assert_eq!((&tuned["games"], &tuned["forfeits"]), (&60.into(), &0.into()));
    let plot = folder.read("paths.svg");
    assert!(
        plot.contains("60 of 60 games")
            && plot.contains("Skill Level")
            && plot.matches("<polyline").count() == 2
    );
}

#[test]
fn a_killed_run_goes_on_and_a_finished_one_plays_no_more() {
    let (folder, tune) = (Folder::default(), format!("{TUNE} --games 40 --journal run"));
    folder.kill_midway(&tune, "run", 800);
    let before = fs::read(folder.path("run")).unwrap();
    let result = folder.text(&tune);
    let after = fs::read(folder.path("run")).unwrap();
    assert!(
        result.contains("40 games") && after.starts_with(&before) && after.len() > before.len(),
        "{result}"
    );
    assert_eq!(folder.text(&tune), result);
    assert!(fs::read(folder.path("run")).unwrap() == after);
    folder.expect_refusal(&tune.replace("40", "50"), 1, "games = 40, not 50");
}

#[test]
fn what_cannot_be_tuned_is_refused_before_any_game() {
    let folder = Folder::with(&[("numbers", "Hash, int, 8, 1, 16\nSeed, 1, 2\n"), ("mine.svg", "<svg/>")]);
    for (arguments, status, cause) in [
        ("--param Nothing=1,0,2", 1, "no option \"Nothing\""),
        ("--param MultiPV=1,0,4", 1, "from 1 to 500"),
        ("--param Seed=1,0,4 --param seed=1,0,4", 1, "twice"),
        ("--param Seed=9,0,4", 2, "must lie in"),
        ("--params numbers", 1, "numbers, line 2"),
        ("--param Seed=1,0,4 --plot mine.svg", 1, "mine.svg holds something else"),
        ("--param Seed=1,0,4 --journal numbers", 1, "not a sigmacut-tuning file"),
    ] {
        folder.expect_refusal(&format!("tune --depth 1 --games 2 {arguments}"), status, cause);
    }
}
