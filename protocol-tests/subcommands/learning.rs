//! `datagen`, `train`, `fit-wdl` and `calibrate` neither misread their input nor destroy anyone's work.

use std::fs::{self, File};

use regex_lite::Regex;
use serde_json::Value;

use crate::client::{Running, sigmacut, wait_until};
use crate::folder::Folder;

const TRAIN: &str = "train --hidden 32 --epochs 1";
const CALIBRATE: &str = "calibrate --max-height 2 --pairs 2:0";
const CHESS_NET: &[u8] = include_bytes!("../../weights/chess.nnue");

fn with_games() -> Folder {
    let folder = Folder::default();
    folder.text("datagen --games 4 --nodes 10 -o games");
    folder
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.path(name)).unwrap()
}

fn win_model(net: &[u8]) -> Value {
    serde_json::Deserializer::from_slice(net).into_iter::<Value>().next().unwrap().unwrap()["wdl"].take()
}

fn tear(folder: &Folder, name: &str) {
    let file = File::options().write(true).open(folder.path(name)).unwrap();
    file.set_len(file.metadata().unwrap().len() - 3).unwrap();
}

fn expect_warning(folder: &Folder, arguments: &str, warning: &str) {
    let (status, _, errors) = folder.run(arguments);
    assert!(status == 0 && errors.contains(warning), "{arguments}: {status}, {errors}");
}

#[test]
fn few_games_leave_the_scale_as_it_was() {
    let folder = with_games();
    expect_warning(&folder, &format!("{TRAIN} games -o new"), "keeps the embedded net's scale");
    assert_eq!(win_model(&bytes(&folder, "new")), win_model(CHESS_NET));
    expect_warning(&folder, "train games --epochs 1 --from new -o next", "keeps its former scale");
    expect_warning(&folder, "fit-wdl games -o refitted", "4 are too few");
    assert!(bytes(&folder, "refitted") == CHESS_NET);
}

#[test]
fn a_released_net_is_played_with_and_enlarged() {
    let folder = with_games();
    fs::write(folder.path("old"), include_bytes!("../released/chess.nnue")).unwrap();
    let evaluation = |net: &str| {
        folder.converse(
            &format!("--set ProbCut=off --set EvalFile={net}"),
            "position startpos moves e2e4\neval\n",
        )
    };
    assert!(evaluation("old").contains("+0.29 (white side), raw 28,"), "{}", evaluation("old"));
    folder.text(
        "train games --from old --hidden 160 --input-buckets 2 --epochs 1 --learning-rate 0.000001 -o new",
    );
    assert_eq!(evaluation("new"), evaluation("old"));
    folder.expect_refusal("train games --from new --input-buckets 1 -o less", 2, "already have 2");
    folder.expect_refusal("train games --input-buckets 3 -o odd", 2, "1, 2, 4 or 8");
}

#[test]
fn a_released_checkpoint_is_continued() {
    let folder = Folder::default();
    fs::write(folder.path("games"), include_bytes!("../released/chess.games")).unwrap();
    fs::write(folder.path("net.checkpoint"), include_bytes!("../released/chess.checkpoint")).unwrap();
    let trained = folder.json("train games --hidden 32 --epochs 40 -o net");
    let epochs = trained["epochs"].as_array().unwrap();
    assert!(epochs[0]["epoch"].as_u64() > Some(1) && epochs[epochs.len() - 1]["epoch"] == 40, "{trained}");
}

#[test]
fn self_play_uses_probcut_only_on_request_and_never_for_part_of_a_file() {
    let (folder, datagen) = (Folder::default(), "datagen --game othello --games 2 --nodes 100");
    let [auto, off, multi] = ["auto", "off", "multi"].map(|mode| {
        folder.text(&format!("{datagen} --set ProbCut={mode} -o {mode}"));
        folder.text(&format!("export {mode}"))
    });
    assert!(auto == off && off != multi);
    folder.expect_refusal(&format!("{datagen} -o multi"), 1, "begun with probcut = 1.");
}

#[test]
fn keep_leads_from_the_trained_weights_back_to_the_first_ones() {
    let folder = with_games();
    folder.text(&format!("{TRAIN} games -o first"));
    let further = |flags: &str| {
        folder.text(&format!("{TRAIN} games --from first --learning-rate 0.1 -o next{flags}"));
        bytes(&folder, "next")
    };
    let [trained, none, half, all] = ["", " --keep 0", " --keep 0.5", " --keep 1"].map(further);
    assert!(none == trained && all == bytes(&folder, "first"));
    assert!(half != none && half != all);
    folder.expect_refusal(&format!("{TRAIN} games --keep 0.5 -o next"), 2, "--from");
}

#[test]
fn no_game_counts_twice() {
    let folder = with_games();
    folder.text("datagen --games 3 --nodes 10 -o again");
    folder.text("datagen --games 4 --nodes 10 -o games --shard 2/2");
    folder.text(&format!("{TRAIN} games -o once"));
    let positions = |files| folder.json(&format!("fit-wdl {files} -o fitted"))["positions"].take();
    for files in ["games games", "again games", "games games-2of2"] {
        expect_warning(&folder, &format!("{TRAIN} {files} -o twice"), "duplicates");
        assert!(bytes(&folder, "once") == bytes(&folder, "twice"), "{files}");
        assert_eq!(positions(files), positions("games"));
    }
}

#[test]
fn a_tear_is_named() {
    let folder = with_games();
    tear(&folder, "games");
    expect_warning(&folder, &format!("{TRAIN} games -o net"), "games is torn");
    expect_warning(&folder, "fit-wdl games -o fitted", "only the 3 before");
    let shard = |number| folder.text(&format!("datagen --games 4 --nodes 10 -o a --shard {number}/2"));
    shard(1);
    shard(2);
    tear(&folder, "a-2of2");
    let merge = "datagen -o a --merge a-1of2 a-2of2";
    folder.expect_refusal(merge, 1, "a-2of2 is torn");
    assert!(!folder.path("a").exists());
    shard(2);
    assert_eq!(folder.json(merge)["games"], 4);
}

#[test]
fn fit_wdl_takes_only_the_net_s_own_games_and_replaces_no_other_net() {
    let folder = with_games();
    folder.text(&format!("{TRAIN} games -o mine"));
    let trained = bytes(&folder, "mine");
    folder.expect_refusal("fit-wdl games -o mine", 1, "mine holds another net");
    folder.expect_refusal(
        "fit-wdl games --set EvalFile=mine -o mine",
        1,
        "games was played by other weights",
    );
    assert!(bytes(&folder, "mine") == trained);
}

#[test]
fn an_output_that_is_not_the_command_s_own_is_refused_before_any_work() {
    let folder = with_games();
    let files: [(&str, &[u8]); 6] = [
        ("o.net", include_bytes!("../../weights/othello.net")),
        ("o.toml", include_bytes!("../../weights/othello-probcut.toml")),
        ("logo.svg", b"<svg/>"),
        ("notes.checkpoint", b"mine"),
        ("net", CHESS_NET),
        ("kept", CHESS_NET),
    ];
    files.iter().for_each(|(name, content)| fs::write(folder.path(name), content).unwrap());
    let mut permissions = fs::metadata(folder.path("kept")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("kept"), permissions).unwrap();
    for (arguments, cause) in [
        ("train games -o o.net", "o.net holds something else"),
        ("train games -o notes", "notes.checkpoint holds something else"),
        ("train games -o kept", "read-only"),
        ("train games -o ./games", "the same file"),
        ("fit-wdl games -o kept", "read-only"),
        ("calibrate -o o.toml", "o.toml holds something else"),
        ("calibrate --plot logo.svg", "logo.svg holds something else"),
        ("calibrate --plot -o table.svg", "the same file"),
        ("calibrate --plot ./probcut.toml.samples", "the same file"),
        ("calibrate --game othello --max-height 1", "no number of games"),
    ] {
        folder.expect_refusal(arguments, 1, cause);
    }
    assert!(files.iter().all(|(name, content)| bytes(&folder, name) == *content));
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1 + files.len());
}

#[test]
fn a_running_train_holds_its_output_and_leaves_other_files_alone() {
    let folder = with_games();
    fs::write(folder.path("net.partial"), "mine").unwrap();
    let mut first = sigmacut();
    first
        .current_dir(folder.path(""))
        .args("train games --hidden 32 --epochs 1000000 -o net --json".split(' '));
    let _first = Running::start(&mut first);
    wait_until(|| folder.path("net.checkpoint").exists());
    folder.expect_refusal(&format!("{TRAIN} games -o net"), 1, "another process is writing net");
    assert_eq!(folder.read("net.partial"), "mine");
}

#[test]
fn too_few_games_are_topped_up_and_only_an_unedited_table_or_plot_is_replaced() {
    let folder = Folder::default();
    let calibrate = format!("{CALIBRATE} --games 1 --plot");
    let games = folder.json(&calibrate)["games"].as_u64().unwrap();
    let [table, plot] = ["probcut.toml", "probcut.svg"].map(|name| folder.read(name));
    assert!(games > 1 && table.contains("stage = 0") && table.contains("stage = 2"), "{table}");

    // As version 0.1.0 wrote it.
    let old_table = Regex::new("# sigmacut-seal.*\n").unwrap().replace(&table, "").into_owned();
    let calibrate = format!("{CALIBRATE} --games {games} --plot");
    for (name, text) in [("probcut.svg", &plot), ("probcut.toml", &table), ("probcut.toml", &old_table)] {
        fs::write(folder.path(name), text.replace("true", "false")).unwrap();
        folder.expect_refusal(&calibrate, 1, &format!("{name} holds something else"));
        fs::write(folder.path(name), text).unwrap();
    }
    folder.text(&calibrate);
    assert_eq!([folder.read("probcut.toml"), folder.read("probcut.svg")], [table, plot]);
}
