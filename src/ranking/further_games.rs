//! Where further games would bring a verdict nearer.

use std::collections::BTreeSet;

use anyhow::Result;

use super::samples::ordered;
use super::{Bounds, Edges, Metric, Results, Rigour, Samples, Verdict, graph, point_estimate};

/// The pairings that keep a player's best-dominating verdict undecided, each with the pairs that it should play next.
/// Empty once all are decided, or when no game within `pairs_left` could help.
pub fn blocking_pairings(
    results: &Results,
    rigour: Rigour,
    mut pairs_left: u64,
    may_meet: impl Fn([usize; 2]) -> bool,
) -> Result<Vec<([usize; 2], u64)>> {
    if pairs_left == 0 {
        return Ok(Vec::new());
    }
    let samples = Samples::of(results);
    let (bounds, estimate) = (Bounds::measured(&samples, rigour), point_estimate(&samples)?);
    let metric =
        Metric::new(Edges::best_response, &Bounds::exact(&estimate).with_margin(rigour.margin), &bounds);
    let (favourites, strengths) = (metric.sink_members(), estimate.column_mean());
    let is_favourite = |player| favourites.contains(&player);
    let widest_behind = |[opponent, response]: [usize; 2], asks_every_rival: bool| {
        let rivals = (0..samples.players).filter(|&rival| rival != response);
        let most_hopeful =
            rivals.max_by(|&a, &b| bounds.upper[(a, opponent)].total_cmp(&bounds.upper[(b, opponent)]));
        let leader = estimate.column(opponent).argmax().0;
        let entries = [response, leader].into_iter().chain(most_hopeful.filter(|_| asks_every_rival));
        let pairings = widest_first(entries.map(|player| [player, opponent]), &samples, &bounds);
        pairings.into_iter().find(|&players| may_meet(players) && !samples.is_exhausted(players))
    };
    // The others are excluded once all their edges lead upwards, however it stands between two who are above them.
    let needed = |edge @ [from, to]: [usize; 2]| {
        let leads_down = !is_favourite(to) && strengths[to] <= strengths[from];
        let is_open = [from, to].iter().all(|&player| metric.verdicts[player] == Verdict::Undecided);
        (is_favourite(from) || leads_down && is_open).then(|| widest_behind(edge, is_favourite(from)))?
    };
    let edges = edges_in_question(&metric);
    let mut pairings: Vec<_> = edges.iter().copied().filter_map(needed).collect();
    if pairings.is_empty() {
        pairings.extend(edges.iter().filter_map(|&edge| widest_behind(edge, true)));
    }
    let with_pairs = |players| {
        let pairs = samples.next_batch(players).min(pairs_left);
        pairs_left -= pairs;
        (pairs > 0).then_some((players, pairs))
    };
    Ok(widest_first(pairings, &samples, &bounds).into_iter().map_while(with_pairs).collect())
}

/// The unresolved edges that a path from an undecided strategy could use.
fn edges_in_question(metric: &Metric) -> Vec<[usize; 2]> {
    let (undecided, may_reach) =
        (metric.with_verdict(Verdict::Undecided), graph::reachability(&metric.edges.possible));
    let matters: Vec<bool> =
        (0..metric.verdicts.len()).map(|to| undecided.iter().any(|&from| may_reach[(from, to)])).collect();
    metric.edges.unresolved().into_iter().filter(|&[from, _]| matters[from]).collect()
}

/// The pairings behind these entries of the payoff matrix; among equally wide ones, the least played first.
pub fn widest_first(
    entries: impl IntoIterator<Item = [usize; 2]>,
    samples: &Samples,
    bounds: &Bounds,
) -> Vec<[usize; 2]> {
    let pairings = entries.into_iter().filter(|[a, b]| a != b).map(ordered);
    let mut pairings = Vec::from_iter(pairings.collect::<BTreeSet<_>>());
    pairings.sort_by_cached_key(|&players| samples.count(players));
    pairings.sort_by(|&a, &b| bounds.width(b).total_cmp(&bounds.width(a)));
    pairings
}
