//! What holds between the metrics and the learnt sets on exact matrices, and what does not.

use std::collections::BTreeSet;

use nalgebra::DMatrix;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::super::*;
use super::{ladder, matrix};

type Set = BTreeSet<usize>;

struct Sets {
    best_response_sinks: Vec<Set>,
    best_dominating: Set,
    non_dominated: Set,
    strict: Set,
    weak: Set,
}

fn sets(payoffs: &Payoffs) -> Sets {
    let exact = Bounds::exact(payoffs);
    let [best, non_dominated] = [Edges::best_response, Edges::non_dominated].map(|edges| {
        let metric = Metric::new(edges, &exact, &exact);
        assert_eq!(metric.with_verdict(Verdict::Preferred), metric.sink_members());
        assert_eq!(metric.with_verdict(Verdict::Undecided), [0; 0]);
        metric
    });
    assert_eq!(non_dominated.sinks.len(), 1);
    Sets {
        best_dominating: Set::from_iter(best.sink_members()),
        best_response_sinks: best.sinks.into_iter().map(Set::from_iter).collect(),
        non_dominated: Set::from_iter(non_dominated.sink_members()),
        strict: Set::from_iter(Variant::Strict.learnt_set(payoffs)),
        weak: Set::from_iter(Variant::Weak.learnt_set(payoffs)),
    }
}

/// Few distinct payoffs give many ties, and many give few.
fn games() -> impl Strategy<Value = Payoffs> {
    (1..=6_usize, prop::sample::select(vec![1, 2, 50]), any::<bool>()).prop_flat_map(
        |(count, most, is_zero_sum)| {
            prop::collection::vec(-most..=most, count * count).prop_map(move |cells: Vec<i32>| {
                let payoffs = Payoffs::from_iterator(count, count, cells.into_iter().map(f64::from));
                if is_zero_sum { &payoffs - payoffs.transpose() } else { payoffs }
            })
        },
    )
}

fn is_best_response(payoffs: &Payoffs, strategy: usize, opponent: usize) -> bool {
    payoffs[(strategy, opponent)] == payoffs.column(opponent).max()
}

fn dominates(payoffs: &Payoffs, a: usize, b: usize) -> bool {
    (payoffs.row(a) - payoffs.row(b)).min() > 0.0
}

fn in_pure_equilibria(payoffs: &Payoffs) -> Set {
    let all = 0..payoffs.nrows();
    let is_equilibrium = |a, b| is_best_response(payoffs, a, b) && is_best_response(payoffs, b, a);
    all.clone().filter(|&a| all.clone().any(|b| is_equilibrium(a, b))).collect()
}

/// The sinks of the whole joint digraph, where `moves(y)` has a 1 at (x, t) if x may become t against y.
fn sinks_by_kronecker_sum(count: usize, moves: impl Fn(usize) -> DMatrix<f64>) -> Vec<Vec<[usize; 2]>> {
    let mut adjacency = DMatrix::zeros(count * count, count * count);
    for opponent in 0..count {
        let unit =
            DMatrix::from_fn(count, count, |row, column| f64::from(row == opponent && column == opponent));
        adjacency += moves(opponent).kronecker(&unit) + unit.kronecker(&moves(opponent));
    }
    let sinks = graph::sinks(count * count, &graph::edges(&adjacency.map(|cell| cell > 0.0)));
    sinks.iter().map(|sink| sink.iter().map(|state| [state / count, state % count]).collect()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_non_dominated_set_holds_the_others(payoffs in games()) {
        let sets = sets(&payoffs);
        for inner in [&sets.best_dominating, &sets.strict, &sets.weak] {
            prop_assert!(!inner.is_empty() && inner.is_subset(&sets.non_dominated));
        }
    }

    #[test]
    fn on_a_ladder_all_four_sets_are_the_best_player(rest in prop::collection::vec(-3.0..1.0, 0..6)) {
        let sets = sets(&ladder(&[&rest[..], &[1.1]].concat()));
        for set in [sets.best_dominating, sets.non_dominated, sets.strict, sets.weak] {
            prop_assert_eq!(set, Set::from([rest.len()]));
        }
    }

    #[test]
    fn the_non_dominated_set_is_the_smallest_that_dominates_the_rest(payoffs in games()) {
        let (sets, all) = (sets(&payoffs), 0..payoffs.nrows());
        let subsets = (1..1 << all.end).map(|bits| all.clone().filter(|member| bits >> member & 1 == 1).collect());
        let dominates_the_rest = |set: &Set| {
            set.iter().all(|&member| all.clone().all(|other| set.contains(&other) || dominates(&payoffs, member, other)))
        };
        prop_assert_eq!(subsets.filter(dominates_the_rest).min_by_key(Set::len), Some(sets.non_dominated));
        for member in sets.best_dominating {
            prop_assert!(!all.clone().any(|other| dominates(&payoffs, other, member)));
        }
    }

    #[test]
    fn strict_play_learns_the_equilibria_and_the_sinks_without_one(payoffs in games()) {
        let (sets, equilibria) = (sets(&payoffs), in_pure_equilibria(&payoffs));
        let cycles = sets.best_response_sinks.iter().filter(|sink| sink.is_disjoint(&equilibria));
        prop_assert_eq!(&sets.strict, &cycles.flatten().chain(&equilibria).copied().collect());
        let has_no_ties = payoffs.column_iter().all(|column| column.iter().filter(|&&cell| cell == column.max()).count() == 1);
        if equilibria.is_empty() || has_no_ties {
            prop_assert_eq!(sets.strict, sets.best_dominating);
        }
    }

    #[test]
    fn each_weak_sink_holds_a_best_response_sink(payoffs in games()) {
        let sets = sets(&payoffs);
        for sink in Variant::Weak.joint_sinks(&payoffs) {
            let strategies: Set = sink.into_iter().flatten().collect();
            prop_assert!(sets.best_response_sinks.iter().any(|sink| sink.is_subset(&strategies)));
        }
        if sets.best_response_sinks.len() == 1 {
            prop_assert!(sets.best_dominating.is_subset(&sets.weak));
            prop_assert!(sets.best_dominating != sets.non_dominated || sets.weak == sets.non_dominated);
        }
    }

    #[test]
    fn a_zero_sum_game_has_one_weak_sink_which_is_its_champion_if_any(payoffs in games()) {
        let payoffs = &payoffs - payoffs.transpose();
        prop_assert_eq!(Variant::Weak.joint_sinks(&payoffs).len(), 1);
        let (sets, all) = (sets(&payoffs), 0..payoffs.nrows());
        if let Some(champion) = all.clone().find(|&a| all.clone().all(|b| a == b || payoffs[(a, b)] > 0.0)) {
            prop_assert_eq!(&sets.weak, &Set::from([champion]));
            prop_assert!(sets.best_response_sinks.contains(&sets.weak));
        }
    }

    #[test]
    fn the_sparse_joint_digraphs_have_the_sinks_of_the_whole_ones(payoffs in games()) {
        let count = payoffs.nrows();
        let strict = sinks_by_kronecker_sum(count, |opponent| {
            let best = DMatrix::from_fn(count, 1, |strategy, _| f64::from(is_best_response(&payoffs, strategy, opponent)));
            best.map(|cell| 1.0 - cell) * best.transpose()
        });
        prop_assert_eq!(Variant::Strict.joint_sinks(&payoffs), strict);
        let weak = sinks_by_kronecker_sum(count, |opponent| {
            DMatrix::from_fn(count, count, |from, to| f64::from(payoffs[(to, opponent)] >= payoffs[(from, opponent)]))
        });
        prop_assert_eq!(Variant::Weak.joint_sinks(&payoffs), weak);
    }

    #[test]
    fn verdicts_hold_for_any_matrix_within_the_bounds(
        truth in games(),
        slack in prop::collection::vec(prop::sample::select(vec![0.0, 0.0, 0.5, 1.0, 20.0]), 72),
    ) {
        let slack = |start: usize| Payoffs::from_fn(truth.nrows(), truth.nrows(), |a, b| slack[start + 6 * a + b]);
        let bounds = Bounds::between(&truth - slack(0), &truth + slack(36));
        for edges in [Edges::best_response, Edges::non_dominated] {
            let metric = Metric::new(edges, &Bounds::exact(&truth), &bounds);
            let members = metric.sink_members();
            prop_assert!(metric.with_verdict(Verdict::Preferred).iter().all(|player| members.contains(player)));
            prop_assert!(metric.with_verdict(Verdict::Excluded).iter().all(|player| !members.contains(player)));
        }
    }

    #[test]
    fn nothing_beats_the_nash_mixture(payoffs in games()) {
        let payoffs = &payoffs - payoffs.transpose();
        let nash = Nash::of(&payoffs, false).unwrap();
        let earnings = &payoffs * nalgebra::DVector::from_column_slice(&nash.mixture);
        prop_assert!(earnings.max() <= 1e-5 * payoffs.amax(), "{nash:?}");
        prop_assert!(nash.mixture.iter().zip(&nash.averages).all(|(&weight, &average)| weight == 0.0 || average == 0.0), "{nash:?}");
    }
}

#[test]
fn neither_the_strict_learnt_set_nor_the_best_dominating_one_holds_the_other() {
    let stuck_on_a_tie = sets(&matrix([[0., 0.], [0., 1.]]));
    assert_eq!((stuck_on_a_tie.best_dominating, stuck_on_a_tie.strict), ([1].into(), [0, 1].into()));
    let never_learnt = sets(&matrix([[0., -1., 0.], [1., 0., 0.], [0., 0., 0.]]));
    assert_eq!((never_learnt.best_dominating, never_learnt.strict), ([0, 1, 2].into(), [1, 2].into()));
}

#[test]
fn the_non_dominated_set_can_be_larger_than_the_others_and_hold_a_dominated_strategy() {
    let payoffs = matrix([[0., -1., -1.], [1., 0., -1.], [1., 1., 0.]]);
    let Sets { best_dominating, weak, non_dominated, .. } = sets(&payoffs);
    assert_eq!((best_dominating, weak, non_dominated), ([2].into(), [2].into(), [0, 1, 2].into()));
    assert!(dominates(&payoffs, 2, 0));
    let payoffs = matrix([[1., 2., 3., 3.], [3., 0., 2., 0.], [2., 3., 1., 1.], [0., 1., 0., 2.]]);
    let Sets { weak, non_dominated, .. } = sets(&payoffs);
    assert!(in_pure_equilibria(&payoffs).is_empty());
    assert_eq!((weak, non_dominated), ([0, 1, 2].into(), [0, 1, 2, 3].into()));
}

#[test]
fn a_champion_need_not_be_the_only_best_response_sink() {
    let sets = sets(&matrix([[0., -2., -1., 2.], [2., 0., -1., -2.], [1., 1., 0., 1.], [-2., 2., -1., 0.]]));
    assert_eq!((sets.best_response_sinks, sets.weak), (vec![[0, 1, 3].into(), [2].into()], [2].into()));
}
