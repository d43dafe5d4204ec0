//! An evaluation as one JSON object.

use serde_json::{Value, json};

use super::advice::advice;
use super::answer::answer;
use super::caveats::caveats;
use super::words::Names;
use crate::ranking::{Evaluation, Measured, Metric, Payoffs, Pentanomial, Verdict};

pub fn object(evaluation: &Evaluation) -> Value {
    let (names, settings, advice) = (Names(&evaluation.names), &evaluation.settings, advice(evaluation));
    let standings: Vec<Value> =
        evaluation.standings().into_iter().map(|player| standing(evaluation, player)).collect();
    let sweep = settings.alphas.iter().zip(&evaluation.alpha_rank);
    let sweep: Vec<Value> =
        sweep.map(|(alpha, scores)| json!({ "alpha": alpha, "scores": scores })).collect();
    let nash = evaluation.nash.as_ref().ok();
    json!({
        "players": evaluation.names,
        "basis": if evaluation.measured.is_some() { "point_estimate" } else { "exact" },
        "best_dominating": names.raw(&evaluation.best_dominating.sink_members()),
        "non_dominated": names.raw(&evaluation.non_dominated.sink_members()),
        "strict_learnt": names.raw(&evaluation.strict_learnt),
        "weak_learnt": names.raw(&evaluation.weak_learnt),
        "best_response_sinks": Value::from_iter(evaluation.best_dominating.sinks.iter().map(|sink| names.raw(sink))),
        "verdicts": {
            "best_dominating": verdicts(&evaluation.best_dominating, names),
            "non_dominated": verdicts(&evaluation.non_dominated, names),
        },
        "answer": answer(evaluation),
        "is_decided": !evaluation.best_dominating.verdicts.contains(&Verdict::Undecided),
        "gauntlet": gauntlet(evaluation),
        "advice": {
            "pick": advice.pick.map(|player| &evaluation.names[player]),
            "is_sole_choice": advice.is_sole_choice,
            "text": advice.text,
        },
        "standings": standings,
        "payoffs": rows(&evaluation.payoffs),
        "alpha_rank": { "population": settings.population, "sweep": sweep },
        "nash": nash.map(|nash| json!({ "log_odds": settings.log_odds, "mixture": nash.mixture, "averages": nash.averages })),
        "measured": evaluation.measured.as_ref().map(|measured| measurements(evaluation, measured)),
        "notes": caveats(evaluation),
    })
}

fn gauntlet(evaluation: &Evaluation) -> Option<Value> {
    let (challenger, opponents) = evaluation.gauntlet()?;
    let described = |(opponent, scores): (usize, Pentanomial)| json!({ "name": evaluation.names[opponent], "pairs": scores, "summary": scores.summary() });
    Some(
        json!({ "player": evaluation.names[challenger], "opponents": Value::from_iter(opponents.into_iter().map(described)) }),
    )
}

fn rows(payoffs: &Payoffs) -> Value {
    payoffs.row_iter().map(|row| Value::from_iter(row.iter().copied())).collect()
}

fn verdicts(metric: &Metric, names: Names) -> Value {
    let edges = |edges: Vec<[usize; 2]>| Value::from_iter(edges.iter().map(|edge| names.raw(edge)));
    json!({
        "preferred": names.raw(&metric.with_verdict(Verdict::Preferred)),
        "undecided": names.raw(&metric.with_verdict(Verdict::Undecided)),
        "excluded": names.raw(&metric.with_verdict(Verdict::Excluded)),
        "certain_edges": edges(metric.edges.certain_list()),
        "unresolved_edges": edges(metric.edges.unresolved()),
    })
}

fn standing(evaluation: &Evaluation, player: usize) -> Value {
    let mut standing = json!({
        "name": evaluation.names[player],
        "mean_payoff": evaluation.mean_payoff(player),
        "worst_payoff": evaluation.worst_payoff(player),
    });
    let Some(measured) = &evaluation.measured else { return standing };
    let (record, rating) = (measured.records[player], measured.ratings.rating(player));
    let skill = measured.skills.as_ref().map(|skills| skills[player]);
    for (key, value) in [
        ("games", json!(record.games())),
        ("wins", json!(record.wins)),
        ("draws", json!(record.draws)),
        ("losses", json!(record.losses)),
        ("score", json!(record.score())),
        ("group", json!(measured.ratings.group_of(player))),
        ("elo", json!(rating.map(|rating| rating.elo))),
        ("elo_standard_error", json!(rating.map(|rating| rating.standard_error))),
        ("elo_margin", json!(rating.map(|rating| rating.margin()))),
        ("elo_is_reliable", json!(rating.is_some_and(|rating| rating.is_reliable))),
        ("trueskill", json!(skill.map(|skill| json!({ "mu": skill.rating, "sigma": skill.uncertainty })))),
    ] {
        standing[key] = value;
    }
    standing
}

fn measurements(evaluation: &Evaluation, measured: &Measured) -> Value {
    let (names, players) = (Names(&evaluation.names), 0..evaluation.names.len());
    let Measured { samples, bounds, ratings, .. } = measured;
    let counts = players.clone().map(|a| Value::from_iter(players.clone().map(|b| samples.count([a, b]))));
    let groups = ratings.groups.iter();
    let groups = groups.map(
        |group| json!({ "members": names.raw(&group.members), "anchor": evaluation.names[group.anchor] }),
    );
    json!({
        "error": evaluation.settings.rigour.error,
        "margin": evaluation.settings.rigour.margin,
        "counts": samples.census,
        "samples": Value::from_iter(counts),
        "lower": rows(&bounds.lower),
        "upper": rows(&bounds.upper),
        "unmet": Value::from_iter(samples.unmet().iter().map(|players| names.raw(players))),
        "elo_groups": Value::from_iter(groups),
        "elo_prior": evaluation.settings.prior,
    })
}
