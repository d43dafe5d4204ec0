//! The tools with which ProbCut is studied: refits, samples, audits and `explain`.

use std::fs;

use serde_json::{Value, json};

use crate::analysis::json_lines;
use crate::folder::Folder;

#[test]
fn samples_are_fitted_again_at_another_threshold_and_exported_with_their_positions() {
    let folder = Folder::default();
    let calibrate = "calibrate --game othello --games 20 --max-height 2 --pairs 2:0";
    let fitted = folder.json(&format!("{calibrate} -o a.toml"));
    assert_eq!(
        folder.json("calibrate --samples a.toml.samples --pairs 2:0 --threshold 0.8 -o b.toml"),
        fitted
    );
    assert!(folder.read("b.toml").contains("t = 0.80") && !folder.path("b.toml.samples").exists());
    let samples = json_lines(&folder.text("export a.toml.samples --format jsonl"));
    assert_eq!(folder.text("export a.toml.samples").lines().count(), samples.len() + 1);
    let position = samples[0]["position"].as_str().unwrap().replace(' ', "_");
    let searched =
        folder.json(&format!("analyze --game othello --position {position} --depth 1 --set ProbCut=off"));
    assert_eq!(searched["score"], samples[0]["scores"][1]);
}

#[test]
fn a_released_table_and_its_samples_still_open() {
    let folder = Folder::with(&[("old.toml", include_str!("released/othello-probcut.toml"))]);
    let nodes = |options: &str| {
        folder.json(&format!("analyze --game othello --position f5d6c3 --depth 6{options}"))["nodes"]
            .as_u64()
            .unwrap()
    };
    let [linear, position] = ["linear", "position"]
        .map(|it| nodes(&format!(" --set ProbCutFile=old.toml --set ProbCutModel={it}")));
    assert!(linear == position && linear < nodes(" --set ProbCut=off"));

    fs::write(folder.path("old.samples"), include_bytes!("released/othello.samples")).unwrap();
    let samples = json_lines(&folder.text("export old.samples --json"));
    assert_eq!(
        (samples.len(), &samples[0]["scores"], &samples[194]["solved"]),
        (195, &json!([-3182, -3402, -3219]), &json!(-1600))
    );
}

#[test]
fn each_of_othello_s_certainties_has_the_right_sign_as_often_as_it_says() {
    let audit = Folder::default().json("audit --game othello --empties 18 --positions 100");
    let labels = audit["labels"].as_array().unwrap();
    let holds = |label: &Value| label["right"].as_u64().unwrap() >= label["percent"].as_u64().unwrap();
    assert!(labels.len() == 4 && labels.iter().all(holds), "{audit}");
}

#[test]
fn an_audit_sorts_the_nodes_into_fifths_by_their_risk_and_draws_them() {
    let folder = Folder::default();
    let audit = folder.json("audit --game othello --max-height 3 --cuts 1000 --plot a.svg");
    let factors: Vec<f64> =
        audit["by_risk"].as_array().unwrap().iter().map(|it| it["sigma"].as_f64().unwrap()).collect();
    assert!(factors.len() == 5 && factors.is_sorted() && factors[4] > 1.5 * factors[0], "{factors:?}");
    assert!(folder.read("a.svg").contains("the promise"));
}

#[test]
fn explain_names_a_cut_that_was_wrong() {
    let folder = Folder::default();
    let game = "f5d6c7d7c3f4g3d3";
    let explain = |plies: usize| {
        let position = &game[..2 * plies];
        folder.json(&format!(
            "explain --game othello --depth 6 --set ProbCutThreshold=30 --position {position}"
        ))
    };
    let cut: Value = (3..=8).map(|plies| explain(plies)["cut"].clone()).find(|cut| !cut.is_null()).unwrap();
    assert!(cut["line"].as_array().is_some_and(|line| !line.is_empty()), "{cut}");
    assert!(
        cut["shallow_depth"].as_u64() < cut["height"].as_u64() && cut["sigma"].as_f64() > Some(0.0),
        "{cut}"
    );
}

#[test]
fn training_data_is_exported_as_text_and_as_json() {
    let folder = Folder::default();
    folder.text("datagen --games 2 --nodes 50 -o a.games");
    let (text, objects) = (folder.text("export a.games"), json_lines(&folder.text("export a.games --json")));
    assert!(objects.len() > 20 && objects.len() == text.lines().count());
    for (line, object) in text.lines().zip(&objects) {
        let for_white = object["score"].as_i64().unwrap() * if object["side"] == "white" { 1 } else { -1 };
        assert!(
            line.starts_with(&format!("{} | {for_white} | ", object["position"].as_str().unwrap())),
            "{line}"
        );
    }
}
