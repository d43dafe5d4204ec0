//! What to pick and what is still open, in plain words.

use super::words::{Names, confidence, percent};
use crate::ranking::{Evaluation, Measured, Metric, Verdict, largest_first};

pub struct Advice {
    pub pick: Option<usize>,
    /// No other player can be best-dominating.
    pub is_sole_choice: bool,
    pub text: String,
}

pub fn advice(evaluation: &Evaluation) -> Advice {
    let is_in_the_running = |&player: &usize| {
        metrics(evaluation).iter().all(|(_, metric)| metric.verdicts[player] != Verdict::Excluded)
    };
    let contenders: Vec<usize> = evaluation.standings().into_iter().filter(is_in_the_running).collect();
    let preferred = evaluation.best_dominating.with_verdict(Verdict::Preferred);
    let (pick, text) = match (&contenders[..], &evaluation.measured) {
        (&[only], _) => (Some(only), sole_choice(evaluation, only)),
        (_, Some(measured)) if preferred.len() < 2 => provisional_choice(evaluation, measured, &contenders),
        _ => safest_choice(evaluation, &preferred),
    };
    Advice { pick, is_sole_choice: contenders.len() == 1, text }
}

pub fn metrics(evaluation: &Evaluation) -> [(&'static str, &Metric); 2] {
    [("Best-dominating", &evaluation.best_dominating), ("Non-dominated", &evaluation.non_dominated)]
}

fn sole_choice(evaluation: &Evaluation, player: usize) -> String {
    let name = Names(&evaluation.names).one(player);
    let dominates =
        evaluation.non_dominated.with_verdict(Verdict::Excluded).len() + 1 == evaluation.names.len();
    let reason = if dominates {
        "it does better than every other player, whoever the opponent is"
    } else {
        "wherever one starts, switching to the best response ends there"
    };
    let certainty = match evaluation.measured {
        Some(_) => format!(" ({} confidence)", confidence(evaluation.settings.rigour.error)),
        None => String::new(),
    };
    format!("Pick {name}: {reason}{certainty}.")
}

/// Where several are preferred, the one with the best worst case.
fn safest_choice(evaluation: &Evaluation, preferred: &[usize]) -> (Option<usize>, String) {
    let names = Names(&evaluation.names);
    let ranked = evaluation.standings().into_iter().filter(|player| preferred.contains(player));
    let pick = ranked.min_by(|&a, &b| evaluation.worst_payoff(b).total_cmp(&evaluation.worst_payoff(a)));
    let pick = pick.expect("a digraph has a sink");
    if preferred.iter().all(|&player| evaluation.best_dominating.edges.certain[(player, player)]) {
        return (
            Some(pick),
            format!("No single player is best. Pick {}: none has a better worst case.", names.one(pick)),
        );
    }
    let basis = if evaluation.measured.is_some() { "by the mean scores so far" } else { "of these" };
    let mut text = format!(
        "No single player is best: {} are each a best response to one of them. Against an unknown opponent, \
         pick {}: {basis}, none has a better worst case.",
        names.list(preferred),
        names.one(pick)
    );
    if let Ok(nash) = &evaluation.nash {
        let mix = largest_first(nash.mixture.iter().copied());
        if mix.len() > 1 {
            text += &format!(" If you may draw lots, the safest mix is {}.", names.shares(&mix));
        }
    }
    (Some(pick), text)
}

/// `contenders` are in the order of the standings.
fn provisional_choice(
    evaluation: &Evaluation,
    measured: &Measured,
    contenders: &[usize],
) -> (Option<usize>, String) {
    let (names, ratings) = (Names(&evaluation.names), &measured.ratings);
    let has_samples = |&player: &usize| {
        (0..evaluation.names.len()).any(|other| measured.samples.count([player, other]) > 0)
    };
    let rated: Vec<usize> = contenders.iter().copied().filter(has_samples).collect();
    let Some(&leader) = rated.first() else {
        return (None, "There is nothing to pick by until more games are played.".into());
    };
    let players_above = |player| ratings.groups[ratings.group_of(player)].players_above;
    let mut leaders = rated.clone();
    leaders.retain(|&player| players_above(player) == players_above(leader));
    leaders.dedup_by_key(|player| ratings.group_of(*player));
    if leaders.len() > 1 {
        let leaders = names.list(&leaders);
        return (
            None,
            format!("No pick yet: the games cannot compare {leaders}. Let them play one another."),
        );
    }
    let lead =
        rated.get(1).and_then(|&second| Some((names.one(second), ratings.difference([leader, second])?)));
    let reason = match lead {
        Some((second, lead)) if lead.elo < 0.05 => format!("it is level with {second}, who would do as well"),
        Some((second, lead)) if lead.is_reliable => {
            format!("it leads {second} by {:.1} ± {:.1} Elo", lead.elo, lead.margin())
        }
        Some((second, lead)) => format!("it leads {second} by {:.1} Elo, on little evidence", lead.elo),
        None => format!("it has scored {}", percent(measured.records[leader].score().unwrap_or_default())),
    };
    let name = names.one(leader);
    let text = format!(
        "The games do not yet single out a best player. If you must choose now, pick {name}: {reason}."
    );
    (Some(leader), text)
}

/// A title and a finding for each metric and learnt set.
pub fn findings(evaluation: &Evaluation) -> Vec<(&'static str, String)> {
    let names = Names(&evaluation.names);
    let verdicts = |metric: &Metric| {
        let [preferred, undecided, excluded] = [Verdict::Preferred, Verdict::Undecided, Verdict::Excluded]
            .map(|verdict| names.list(&metric.with_verdict(verdict)));
        let members = names.list(&metric.sink_members());
        match (&evaluation.measured, metric.sinks.len()) {
            (None, 1) => format!("{members}."),
            (None, sinks) => format!("{members}, in {sinks} separate sinks."),
            (Some(_), _) => format!(
                "Preferred: {preferred}. Still undecided: {undecided}. Excluded: {excluded}. Point estimate: {members}."
            ),
        }
    };
    let label = if evaluation.measured.is_some() { " (point estimate)" } else { "" };
    let learnt = [
        ("Strict self-play learns", &evaluation.strict_learnt),
        ("Weak self-play learns", &evaluation.weak_learnt),
    ];
    let learnt = learnt.map(|(title, set)| (title, format!("{}{label}.", names.list(set))));
    metrics(evaluation).map(|(title, metric)| (title, verdicts(metric))).into_iter().chain(learnt).collect()
}
