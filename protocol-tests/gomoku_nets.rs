//! Gomoku's nets: one for each rule, how they are trained, and what Sigmacut 0.1 left of them.

use std::fs;

use xxhash_rust::xxh3::xxh3_64;

use crate::folder::Folder;

const RULES: [(&str, &str); 3] =
    [("freestyle", "gomoku"), ("standard", "gomoku-standard"), ("renju", "gomoku-renju")];

fn with_released_files() -> Folder {
    let folder = Folder::default();
    fs::write(folder.path("old.net"), include_bytes!("released/gomoku.net")).unwrap();
    fs::write(folder.path("old.games"), include_bytes!("released/gomoku.games")).unwrap();
    folder
}

#[test]
fn a_position_is_searched_with_the_net_and_the_table_of_its_own_rule() {
    let suite = RULES.map(|(rule, _)| format!("{rule} h8i9j7g9\n"));
    let folder = Folder::with(&[("all.txt", &suite.concat()), ("one.txt", "")]);
    let analysis = |arguments: &str| {
        let lines = folder.text(&format!("analyze --game gomoku --depth 8 --json {arguments}"));
        let outcome = |line| {
            let value: serde_json::Value = serde_json::from_str(line).unwrap();
            format!("{} {}", value["nodes"], value["lines"])
        };
        lines.lines().map(outcome).collect::<Vec<_>>()
    };
    let together = analysis("all.txt");
    for (((_, name), position), found) in RULES.iter().zip(&suite).zip(&together) {
        for ending in [".net", "-probcut.toml"] {
            fs::copy(
                format!("{}/weights/{name}{ending}", env!("CARGO_MANIFEST_DIR")),
                folder.path(&format!("own{ending}")),
            )
            .unwrap();
        }
        fs::write(folder.path("one.txt"), position).unwrap();
        assert_eq!(&analysis("one.txt --set EvalFile=own.net --set ProbCutFile=own-probcut.toml")[0], found);
    }
    assert!(together[0] != together[1] && together[1] != together[2], "{together:?}");
}

#[test]
fn the_engine_follows_a_change_of_rule_unless_it_has_been_given_a_net() {
    let folder = with_released_files();
    let questions = RULES.map(|(rule, _)| format!("position fen {rule} h8i9j7g9\neval\n"));
    let by_default = folder.converse("--game gomoku", &questions.concat());
    let alone =
        |((rule, _), question): (&(_, _), &String)| folder.converse(&format!("--rule {rule}"), question);
    assert_eq!(by_default, RULES.iter().zip(&questions).map(alone).collect::<String>());
    let released =
        folder.converse("--game gomoku --set ProbCut=off --set EvalFile=old.net", &questions.concat());
    assert_eq!(released.matches("+1.22 (black side), raw 267,").count(), 3, "{released}");
}

#[test]
fn games_keep_their_rule_and_renju_gets_weights_for_each_colour() {
    let folder = with_released_files();
    let datagen = "datagen --set EvalFile=old.net --nodes 20 --games 4 --rule renju";
    folder.text(&format!("{datagen} -o games"));
    assert!(folder.text("export games").lines().all(|line| line.starts_with("renju ")));
    folder.expect_refusal(&format!("{datagen} -o old.games"), 1, "begun under another rule");
    folder.text("train --rule renju games old.games --from old.net --epochs 1 -o new.net");
    folder.expect_refusal(
        "train --game gomoku games --from new.net --input-buckets 1 -o less",
        2,
        "already have 2",
    );
    folder.expect_refusal("train --game gomoku games --input-buckets 4 -o more", 2, "has 1, or 2");
}

/// The header is one that Sigmacut 0.1 wrote. Its 1.6 MB of weights and moments are stood in for by zeros.
#[test]
fn a_released_checkpoint_of_the_smaller_net_is_continued() {
    const HEADER: &str = r#"{"format":"sigmacut-checkpoint","version":1,"settings":{"hidden":16,"epochs":400,"learning_rate":0.004,"weight_decay":0.05,"result_weight":0.7,"seed":0,"data":"b4eac864b4add6f4","start":"849cb39442ab1ff5"}}"#;
    const WEIGHTS: usize = 134_704;
    let state = [&399_u32.to_le_bytes()[..], &vec![0; 12 * WEIGHTS]].concat();
    let frame = [state.len() as u32, !(state.len() as u32), xxh3_64(&state) as u32].map(u32::to_le_bytes);
    let folder = with_released_files();
    fs::write(
        folder.path("net.checkpoint"),
        [HEADER.as_bytes(), b"\n", frame.as_flattened(), &state].concat(),
    )
    .unwrap();
    let trained = folder.json("train --game gomoku old.games --epochs 400 -o net");
    assert_eq!(trained["epochs"][0]["epoch"], 400);
}
