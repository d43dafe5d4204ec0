//! Values that other programs produced; each case names its source.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::super::*;
use super::{add_pair, settings, table, without_games};

fn cases(kind: &str) -> Vec<Value> {
    let file: Value = serde_json::from_str(include_str!("reference-values.json")).unwrap();
    let cases: Vec<Value> =
        read::<Vec<Value>>(&file["cases"]).into_iter().filter(|case| case["kind"] == kind).collect();
    assert!(!cases.is_empty(), "{kind}");
    cases
}

fn read<T: DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

fn payoffs(case: &Value) -> Payoffs {
    let rows: Vec<Vec<f64>> = read(&case["input"]["payoff"]);
    Payoffs::from_row_slice(rows.len(), rows.len(), &rows.concat())
}

fn is_close(found: &Value, expected: &Value, tolerance: f64) -> bool {
    match (found, expected) {
        (Value::Number(_), Value::Number(_)) => {
            (read::<f64>(found) - read::<f64>(expected)).abs() <= tolerance
        }
        (Value::Array(found), Value::Array(expected)) => {
            found.len() == expected.len()
                && found.iter().zip(expected).all(|(a, b)| is_close(a, b, tolerance))
        }
        (_, Value::Object(expected)) => {
            expected.iter().all(|(key, value)| is_close(&found[key], value, tolerance))
        }
        _ => found == expected,
    }
}

fn check(kind: &str, answer: impl Fn(&Value) -> Value) {
    for case in cases(kind) {
        let (found, expected) = (answer(&case), &case["expected"]);
        assert!(is_close(&found, expected, read(&case["tolerance"])), "{}:\n{found}\n{expected}", case["id"]);
    }
}

#[test]
fn sinks() {
    check("sinks", |case| {
        let found = Evaluation::of_matrix(table(&payoffs(case)), settings());
        let weak_sinks = Variant::Weak.joint_sinks(&found.payoffs);
        json!({
            "best_response_sinks": found.best_dominating.sinks,
            "bd_preferred": found.best_dominating.sink_members(),
            "nd_preferred": found.non_dominated.sink_members(),
            "strict_joint_sinks": Variant::Strict.joint_sinks(&found.payoffs),
            "strict_learnt": found.strict_learnt,
            "weak_joint_sink_sizes": weak_sinks.iter().map(Vec::len).collect::<Vec<_>>(),
            "weak_learnt": found.weak_learnt,
        })
    });
}

#[test]
fn trueskill() {
    let update = |game: &Value| {
        let skills = ["first", "second"]
            .map(|side| read(&game[side]))
            .map(|[rating, uncertainty]: [f64; 2]| TrueSkillRating { rating, uncertainty });
        let score = if game["first_result"] == "win" { 1.0 } else { 0.5 };
        json!(trueskill::update(skills, score).map(|skill| [skill.rating, skill.uncertainty]))
    };
    check("trueskill", |case| case["input"].as_array().unwrap().iter().map(update).collect());
}

#[test]
fn elo() {
    check("elo", |case| {
        let mut results = without_games(read(&case["input"]["players"]));
        for meeting in case["input"]["matches"].as_array().unwrap() {
            let (players, counts) =
                ([read(&meeting["a"]), read(&meeting["b"])], read::<Vec<usize>>(&meeting["counts"]));
            for outcome in (0..counts.len()).flat_map(|outcome| vec![outcome; counts[outcome]]) {
                if counts.len() == 5 {
                    add_pair(&mut results, players, outcome);
                } else {
                    let score = outcome as f64 / 2.0;
                    results.games.push(GameResult { players, score, pair: None, fingerprint: None });
                }
            }
        }
        let ratings = Ratings::fit(&Samples::of(&results), read(&case["parameters"]["anchor"]), 0.0).unwrap();
        let ratings = (0..results.names.len()).map(|player| ratings.rating(player).unwrap());
        let (elo, errors): (Vec<f64>, Vec<f64>) =
            ratings.map(|rating| (rating.elo, rating.standard_error)).unzip();
        json!({ "elo": elo, "standard_error": errors })
    });
}

#[test]
fn alpha_rank() {
    check("alpharank", |case| {
        let (alphas, population) = (read(&case["parameters"]["alpha"]), read(&case["parameters"]["m"]));
        let found =
            Evaluation::of_matrix(table(&payoffs(case)), Settings { alphas, population, ..settings() });
        json!({ "stationary_per_alpha": found.alpha_rank })
    });
}

#[test]
fn nash_averaging() {
    check("nash_averaging", |case| {
        let nash = Nash::of(&payoffs(case), false).unwrap();
        json!({ "mixture": nash.mixture, "nash_average": nash.averages })
    });
}

#[test]
fn gsprt() {
    check("gsprt", |case| {
        let [alpha, beta] = ["alpha", "beta"].map(|rate| read(&case["parameters"][rate]));
        let test = |row: &Value| {
            let sprt = Sprt::new(read(&row["nelo0"]), read(&row["nelo1"]), alpha, beta).unwrap();
            let llr = sprt.llr(&Pentanomial(read(&row["pairs"]))).unwrap();
            json!({ "llr": llr, "decision": sprt.decide(llr) })
        };
        case["input"].as_array().unwrap().iter().map(test).collect()
    });
}

#[test]
fn match_summary() {
    check("summary", |case| {
        let summary = Pentanomial(read(&case["input"]["pairs"])).summary().unwrap();
        json!({
            "elo": summary.elo,
            "elo_margin_95": summary.elo_margin,
            "nelo": summary.nelo,
            "nelo_margin_95": summary.nelo_margin,
            "los_percent": summary.los.map(|los| 100.0 * los),
        })
    });
}
