//! Where further games would do most good.

use std::collections::BTreeSet;

use super::samples::ordered;
use super::{Bounds, Edges, Results, Samples, Verdict, graph};

/// The pairing whose further games would best help to settle an undecided verdict, and how many more pairs
/// bring it to its next interval update. `None` when no verdict is undecided, or when every pairing that
/// could help needs more than `pairs_left` or only replays its games.
pub fn most_useful_pairing(
    results: &Results,
    error: f64,
    pairs_left: u64,
    may_meet: impl Fn([usize; 2]) -> bool,
) -> Option<([usize; 2], u64)> {
    let samples = Samples::of(results);
    let bounds = Bounds::measured(&samples, error);
    let mut entries = BTreeSet::new();
    for [opponent, response] in edges_in_question(&Edges::best_response(&bounds)) {
        entries.insert([response, opponent]);
    }
    for [from, to] in edges_in_question(&Edges::non_dominated(&bounds)) {
        let overlaps =
            (0..samples.players).filter(|&opponent| bounds.is_possibly_as_good(to, from, opponent));
        entries.extend(overlaps.flat_map(|opponent| [[from, opponent], [to, opponent]]));
    }
    let pairings = widest_first(entries, &samples, &bounds).into_iter();
    pairings
        .filter(|&players| may_meet(players) && !samples.is_exhausted(players))
        .map(|players| (players, samples.pairs_to_next_update(players)))
        .find(|&(_, pairs)| pairs <= pairs_left)
}

/// The unresolved edges that a path from an undecided strategy could use.
fn edges_in_question(edges: &Edges) -> Vec<[usize; 2]> {
    let (verdicts, may_reach) = (edges.verdicts(), graph::reachability(&edges.possible));
    let players = 0..verdicts.len();
    let undecided: Vec<usize> =
        players.clone().filter(|&player| verdicts[player] == Verdict::Undecided).collect();
    let matters: Vec<bool> = players.map(|to| undecided.iter().any(|&from| may_reach[(from, to)])).collect();
    edges.unresolved().into_iter().filter(|&[from, _]| matters[from]).collect()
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
