//! How matches and leagues come to an answer, and the conveniences that other managers have.

use serde_json::{Value, json};

use crate::analysis::{column, json_lines};
use crate::folder::Folder;

const LOPSIDED: &str = "game = 'othello'\n[[player]]\nname = ''\nvary = { depth = [1, 2, 7] }\n";

#[test]
fn a_league_stops_at_its_verdict_and_leads_with_it() {
    let folder = Folder::with(&[("a.toml", LOPSIDED)]);
    assert!(folder.text("league a.toml").starts_with("The best player is depth=7 (95% confidence).\n"));
    let (result, games) = (folder.json("league a.toml"), folder.read("a.jsonl").lines().count());
    assert!(result["is_decided"] == true && games < 3 * 64, "{games}");
}

#[test]
fn max_games_bounds_a_league_without_a_verdict_and_the_flag_fixes_the_schedule() {
    let twins = "game = 'othello'\nmax_games = 20\n[limits]\ndepth = 1\n[[player]]\nname = 'a'\n[[player]]\nname = 'b'";
    let folder = Folder::with(&[("a.toml", twins)]);
    for (command, games) in [("league a.toml --games 2", 2), ("league a.toml", 20)] {
        folder.text(command);
        assert_eq!(folder.read("a.jsonl").lines().count(), games);
    }
}

#[test]
fn level_players_resolve_only_with_a_margin() {
    let twins = "game = 'othello'\n[limits]\ndepth = 1\n[[player]]\nname = 'a'\n[[player]]\nname = 'b'\n";
    let folder = Folder::with(&[("a.toml", twins)]);
    assert!(folder.text("league a.toml").starts_with("There is no verdict yet"));
    assert!(
        folder
            .text("rank a.jsonl --margin 100")
            .starts_with("a and b share the first place, to within 100 Elo")
    );
    let learnt = folder.json("learn a.toml --margin 100 --budget 64");
    assert_eq!([&learnt["strict"]["converged"], &learnt["weak"]["converged"]], [true, true]);
}

#[test]
fn a_gauntlet_is_shown_by_opponent_and_the_anchor_has_its_given_rating() {
    let folder =
        Folder::with(&[("a.toml", &format!("version = 1\ngauntlet = 'depth=2'\ngames = 6\n{LOPSIDED}"))]);
    let result = folder.json("league a.toml --anchor depth=2 --anchor-elo 1500 --prior 1");
    assert_eq!(
        column(result["gauntlet"]["opponents"].as_array().unwrap(), "name"),
        json!(["depth=7", "depth=1"])
    );
    assert_eq!(
        (&result["standings"][1]["elo"], &result["gauntlet"]["player"]),
        (&json!(1500.0), &json!("depth=2"))
    );
    assert!(folder.text("rank a.jsonl").contains("depth=2 against each opponent"));
}

#[test]
fn rank_gives_a_match_s_figures_from_its_journal_or_its_shards() {
    let folder = Folder::default();
    let play = |flags| {
        folder.json(&format!("match --game othello --each depth=1 --second depth=2 --games 12 {flags}"))
    };
    let test = "--sprt 0,20 --sprt-model logistic";
    let whole = play(format!("{test} --journal whole"));
    (1..=2).for_each(|part| _ = play(format!("--shard {part}/2 --journal part{part}")));
    for files in ["whole".into(), format!("part2 part1 {test}")] {
        let ranked = &folder.json(&format!("rank {files}"))["match"];
        ["first", "pairs", "summary", "sprt"]
            .iter()
            .for_each(|key| assert_eq!(ranked[key], whole[key], "{key}"));
    }
    assert_ne!(folder.json("rank whole --sprt 0,20")["match"]["sprt"], whole["sprt"]);
}

#[test]
fn openings_are_cut_and_taken_in_order() {
    let folder = Folder::with(&[("book", "f5d6c3\nf5f6e6\nf5f4e3\nc4c3d3\n")]);
    folder.text("match --game othello --depth 1 --games 8 --journal j --openings book --opening-plies 2 --opening-order sequential");
    let firsts: Vec<Value> = json_lines(&folder.read("j")).into_iter().step_by(2).collect();
    assert_eq!(column(&firsts, "opening"), json!([["f5", "d6"], ["f5", "f6"], ["f5", "f4"], ["c4", "c3"]]));
    folder.expect_refusal("match --game othello --tablebases .", 1, "othello has no tablebases");
    folder.expect_refusal("match --tablebases .", 1, "holds no .rtbw");
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_result_so_far_and_the_journal_alone_goes_on() {
    use crate::client::{Running, wait_until};

    let folder = Folder::with(&[("book", "f5d6\nf5f6\n")]);
    let start =
        |flags: &str| Running::start(&mut folder.command(&format!("match --game othello --json {flags}")));
    let mut runner =
        start("--first name=a depth=2 --set Hash=1 --depth 1 --openings book --games 1000000 --journal j");
    wait_until(|| folder.path("j").exists() && folder.read("j").lines().count() >= 4);
    let so_far: Value = serde_json::from_str(&runner.interrupt()).unwrap();
    assert!(so_far["interrupted"] == true && so_far["games"].as_u64() >= Some(2), "{so_far}");

    let games = so_far["games"].as_u64().unwrap() + 4;
    std::fs::create_dir(folder.path("elsewhere")).unwrap();
    let mut elsewhere = folder.command(&format!("match --journal ../j --games {games} --concurrency 2"));
    assert!(elsewhere.current_dir(folder.path("elsewhere")).output().unwrap().status.success());
    let result = folder.json("match --journal j");
    assert_eq!(
        (&result["first"], &result["games"], &result["forfeits"]),
        (&json!("a"), &json!(games), &json!({}))
    );

    let mut thinker = start("--movetime 1000000 --journal slow");
    wait_until(|| folder.path("slow.command").exists());
    assert!(thinker.interrupt().contains("\"games\":0") && folder.read("slow").is_empty());
}
