//! What spreads work over several machines: shards, and OpenBench's `genfens`.

use std::collections::HashSet;
use std::fs;

use sigmacut::Engine;

use crate::folder::Folder;

#[test]
fn merged_shards_are_the_file_of_an_unsharded_run() {
    for game in ["chess", "othello", "gomoku"] {
        let folder = Folder::default();
        let datagen =
            |flags: &str| folder.text(&format!("datagen --game {game} --games 7 --nodes 30 {flags}"));
        datagen("-o whole.games");
        for shard in 1..=3 {
            datagen(&format!("-o a.games --shard {shard}/3"));
        }
        let merge = format!("datagen --game {game} -o a.games --merge a-3of3.games a-1of3.games");
        folder.expect_refusal(&merge, 1, "shard 2/3 is missing");
        folder.text(&format!("{merge} a-2of3.games"));
        let [merged, whole] = ["a.games", "whole.games"].map(|name| fs::read(folder.path(name)).unwrap());
        assert!(merged == whole, "{game}");
    }
}

#[test]
fn a_shard_of_another_run_or_an_unfinished_one_is_not_merged_in_silence() {
    let folder = Folder::default();
    folder.text("datagen -o a.games --nodes 30 --games 6 --shard 1/2");
    folder.text("datagen -o a.games --nodes 30 --games 2 --shard 2/2");
    folder.text("datagen -o b.games --nodes 30 --games 6 --shard 2/2 --seed 5");
    folder.expect_refusal("datagen -o c.games --merge a-1of2.games b-2of2.games", 1, "seed");
    folder.expect_refusal("datagen -o c.games --merge a-1of2.games a-2of2.games", 1, "2/2 is unfinished");
}

#[test]
fn a_file_that_set_names_is_found_although_the_league_lies_in_another_folder() {
    let folder = Folder::with(&[("my.toml", include_str!("../weights/chess-probcut.toml"))]);
    fs::create_dir(folder.path("shared")).unwrap();
    fs::write(folder.path("shared/a.toml"), "games = 2\n[[player]]\ndepth = 1\n[[player]]\ndepth = 2")
        .unwrap();
    folder.text("league shared/a.toml --set ProbCutFile=my.toml");
    assert_eq!(folder.read("shared/a.jsonl").matches("my.toml").count(), 8);
}

#[test]
fn genfens_gives_the_same_distinct_playable_positions_for_a_seed() {
    let folder = Folder::with(&[("my book.epd", "4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -\n")]);
    let output = folder.text("genfens_6_seed_7_book_None quit");
    let fens: HashSet<_> =
        output.lines().map(|line| line.strip_prefix("info string genfens ").unwrap()).collect();
    assert_eq!(fens.len(), 6);
    for fen in fens {
        let mut game = Engine::chess();
        game.set_position(fen).unwrap();
        assert_eq!(game.result(), None);
    }
    assert_eq!(folder.text("genfens_6_seed_7_book_None quit"), output);
    assert_ne!(folder.text("genfens_6_seed_8_book_None quit"), output);
    let from_book = folder.text("genfens_2_seed_7_book_my_book.epd quit");
    assert!(from_book.lines().count() == 2 && !from_book.contains('Q'), "{from_book}");
}
