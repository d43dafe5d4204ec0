//! `rank` and `learn` on files, run as a user runs them.

use std::fs;

use regex_lite::Regex;
use serde_json::json;

use crate::folder::Folder;

/// "champion" beats everyone, yet the other three form a best-response sink too.
const CHAMPION_AND_CYCLE: &str = "\
,rock,paper,champion,\"a,b\"
rock,0,-2,-1,2
paper,2,0,-1,-2
champion,1,1,0,1
\"a,b\",-2,2,-1,0
";

/// Pairs in which `a` wins with White, and has `as_black` for the result of the other game.
fn pairs(a: &str, b: &str, as_black: &str, count: usize) -> String {
    let game = |round, white, black, result| {
        format!(
            "[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n{result}\n\n"
        )
    };
    (1..=count).map(|round| game(round, a, b, "1-0") + &game(round, b, a, as_black)).collect()
}

#[test]
fn rank_gives_the_four_sets_of_a_matrix_and_says_what_to_pick() {
    let folder = Folder::with(&[("table", CHAMPION_AND_CYCLE)]);
    let found = folder.json("rank table");
    for set in ["best_dominating", "non_dominated", "strict_learnt"] {
        assert_eq!(found[set], json!(["rock", "paper", "champion", "a,b"]));
    }
    assert_eq!((&found["weak_learnt"], &found["basis"]), (&json!(["champion"]), &json!("exact")));
    assert_eq!(found["best_response_sinks"], json!([["rock", "paper", "a,b"], ["champion"]]));
    assert!(folder.text("rank table").lines().last().unwrap().contains("pick champion"));
}

#[test]
fn rank_merges_pgns_and_reaches_verdicts_only_with_enough_games() {
    let (few, more) = (pairs("new", "old", "1/2-1/2", 5), pairs("new", "old", "1/2-1/2", 135));
    let folder = Folder::with(&[("few", &few), ("more", &more)]);
    let early = folder.json("rank few");
    assert_eq!((&early["basis"], &early["best_dominating"]), (&json!("point_estimate"), &json!(["new"])));
    assert_eq!(early["verdicts"]["best_dominating"]["undecided"], json!(["new", "old"]));
    assert!(folder.text("rank few").contains("Still undecided: new and old"));

    let late = folder.json("rank few more --anchor old --trueskill");
    assert_eq!(late["measured"]["counts"]["pairs"], 140);
    assert_eq!(late["verdicts"]["non_dominated"]["preferred"], json!(["new"]));
    assert_eq!(late["verdicts"]["non_dominated"]["excluded"], json!(["old"]));
    assert!((late["standings"][0]["elo"].as_f64().unwrap() - 190.85).abs() < 0.01);
    assert!(late["standings"][0]["trueskill"]["mu"].as_f64().unwrap() > 25.0);
    let text = folder.text("rank few more --trueskill");
    assert!(text.contains("Pick new") && text.contains("trade mark"), "{text}");
}

#[test]
fn a_perfect_score_and_players_who_never_met_are_explained_in_every_form() {
    let folder = Folder::with(&[("games", &(pairs("a", "b", "0-1", 3) + &pairs("c", "d", "1-0", 3)))]);
    let text = folder.text("rank games --report r.html --log-odds");
    for output in [text, folder.json("rank games").to_string(), folder.read("r.html")] {
        for explanation in ["a won every game", "never met: a v c", "the games cannot compare a and c"] {
            assert!(output.contains(explanation), "{explanation}: {output}");
        }
        assert!(!Regex::new(r"\b(NaN|inf)\b").unwrap().is_match(&output), "{output}");
    }
    let with_prior = folder.json("rank games --prior 1 --anchor b");
    assert!((with_prior["standings"][0]["elo"].as_f64().unwrap() - 400.0 * 7_f64.log10()).abs() < 1e-6);
}

#[test]
fn names_stay_text_and_the_report_stands_alone() {
    let folder = Folder::with(&[(
        "games",
        &pairs(r#"<script>&\"x'"#, "\x1b[2J\u{202e}\u{ffff}</svg><img src=x>", "1/2-1/2", 2),
    )]);
    let text = folder.text("rank games --report r.html");
    assert!(!text.contains(['\x1b', '\u{202e}', '\u{ffff}']) && text.contains(r#"<script>&"x'"#), "{text}");
    let report = folder.read("r.html");
    assert!(report.contains("&lt;script&gt;&amp;&quot;x'") && report.contains("class=\"sink\""));
    assert!(
        ["<script", "<img", "<link", "http", "url(", "\x1b", "\u{202e}", "\u{ffff}"]
            .iter()
            .all(|foreign| !report.contains(foreign))
    );
    assert_eq!(report.matches("<svg").count(), report.matches("</svg>").count());
    folder.text("rank games --report r.html");
    let edited = report.replace("League report", "Our club");
    fs::write(folder.path("r.html"), &edited).unwrap();
    folder.expect_refusal("rank games --report r.html", 1, "r.html holds something else");
    assert_eq!(folder.read("r.html"), edited);
}

#[test]
fn learn_reports_the_walk_the_learnt_set_and_the_status() {
    let folder = Folder::with(&[("table", CHAMPION_AND_CYCLE)]);
    let found = folder.json("learn table --start a,b,rock");
    let run = &found["strict"]["runs"][0];
    assert_eq!((&run["walk"][0]["state"], &run["status"]), (&json!(["a,b", "rock"]), &json!("converged")));
    assert_eq!(found["strict"]["learnt"], json!(["rock", "paper", "a,b"]));
    assert_eq!(found["weak"]["runs"][0]["learnt"], json!([{ "name": "champion", "frequency": 1.0 }]));
    assert_eq!((&found["episodes"], &found["memory"]), (&json!(1600), &json!(800)));

    let restarted = folder.json("learn table --variant strict --start rock --restarts 30 --seed 5");
    assert!(restarted["strict"]["learnt"] == restarted["strict"]["all_sinks"] && restarted["weak"].is_null());
    assert!(folder.text("learn table --start rock,paper").contains("Walk: (rock, paper) -> "));
}

#[test]
fn bad_usage_is_status_2_and_a_bad_file_status_1() {
    let games = pairs("a", "b", "0-1", 1);
    let folder =
        Folder::with(&[("table", CHAMPION_AND_CYCLE), ("games", &games), ("bad", ",a,b\na,0,x\nb,1,0")]);
    for (arguments, status, cause) in [
        ("rank", 2, "FILE"),
        ("rank games --anchor c", 2, "no player is named \"c\"; there are a, b"),
        ("rank games --error 1", 2, "expected a number"),
        ("rank games table", 2, "cannot merge"),
        ("rank table --trueskill", 2, "need games"),
        ("learn table --start rock,stone", 2, "no player is named \"stone\""),
        ("learn table --episodes 5 --memory 6", 2, "longer than"),
        ("rank missing", 1, "cannot read missing"),
        ("rank bad", 1, "bad: line 2"),
        ("rank games --report games", 1, "games holds something else"),
        ("rank games --report nowhere/r.html", 1, "no such folder"),
        ("learn games", 1, "not a payoff table"),
    ] {
        folder.expect_refusal(arguments, status, cause);
    }
    assert_eq!(folder.read("games"), games);
}
