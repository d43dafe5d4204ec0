use std::collections::BTreeSet;

use anyhow::Result;

use super::*;
use crate::ranking::tests::{ladder, matrix, play, without_games};
use crate::ranking::{Results, Samples};

fn plan(start: Option<State>, restarts: u64) -> Plan {
    Plan {
        variants: vec![Variant::Strict, Variant::Weak],
        start,
        seed: 1,
        episodes: 4000,
        memory: 2000,
        restarts,
    }
}

fn learnt(run: &Run) -> Vec<usize> {
    BTreeSet::from_iter(run.learnt.iter().map(|&(strategy, _)| strategy)).into_iter().collect()
}

#[test]
fn an_exact_run_takes_only_its_variant_s_moves_and_ends_in_one_sink() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..60 {
        let payoffs = Payoffs::from_fn(4, 4, |_, _| f64::from(rng.random_range(0..4)));
        for run in learn_exact(&payoffs, &plan(None, 1)) {
            for [from, to] in run.walk.array_windows().map(|steps| steps.map(|step| step.state)) {
                let seat = usize::from(from[0] == to[0]);
                assert_eq!(from[1 - seat], to[1 - seat]);
                let column = payoffs.column(to[1 - seat]);
                let (before, after) = (column[from[seat]], column[to[seat]]);
                assert!(
                    after >= before
                        && (run.variant == Variant::Weak || after > before && after == column.max())
                );
            }
            let sink = run.variant.joint_sinks(&payoffs).into_iter().find(|sink| sink.contains(&run.end));
            let strategies = BTreeSet::from_iter(sink.unwrap().into_iter().flatten());
            assert_eq!((run.status, learnt(&run)), (Status::Converged, Vec::from_iter(strategies)));
        }
    }
}

#[test]
fn restarts_find_the_sinks_that_one_run_misses() {
    let payoffs = matrix([[0., -2., -1., 2.], [2., 0., -1., -2.], [1., 1., 0., 1.], [-2., 2., -1., 0.]]);
    let plan = Plan { variants: vec![Variant::Strict], ..plan(Some([0, 1]), 30) };
    let runs = learn_exact(&payoffs, &plan);
    assert!(
        runs[0].learnt.len() == 3 && runs[0].learnt.iter().all(|(_, share)| (share - 1.0 / 3.0).abs() < 0.03)
    );
    assert_eq!(BTreeSet::from_iter(runs.iter().map(learnt)), [vec![0, 1, 3], vec![2]].into());
    assert_eq!(runs, learn_exact(&payoffs, &plan));
    assert_ne!(runs, learn_exact(&payoffs, &Plan { seed: 2, ..plan }));
}

#[test]
fn too_few_episodes_are_not_convergence_and_too_long_a_memory_is_noticed() {
    let run = |episodes| {
        let plan = Plan { episodes, memory: episodes, ..plan(Some([0, 0]), 0) };
        learn_exact(&ladder(&[0.0, 1.0]), &plan).remove(0)
    };
    assert_eq!((run(1).status, run(1).learnt), (Status::OutOfEpisodes, vec![(0, 0.5), (1, 0.5)]));
    assert!(run(50).status == Status::Converged && run(50).remembers_approach);
}

struct Simulated {
    truth: Payoffs,
    results: Results,
    pairs_left: u64,
    is_deterministic: bool,
    rng: ChaCha8Rng,
}

impl Simulated {
    fn new(truth: Payoffs, pairs_left: u64) -> Self {
        let (results, rng) = (without_games(truth.nrows()), ChaCha8Rng::seed_from_u64(1));
        Self { truth, results, pairs_left, is_deterministic: false, rng }
    }

    fn learn(&mut self, start: State) -> Vec<Run> {
        learn_measured(self, &plan(Some(start), 0), crate::ranking::tests::RIGOUR).unwrap()
    }
}

impl Arena for Simulated {
    fn results(&self) -> Results {
        self.results.clone()
    }

    fn play(&mut self, players: [usize; 2], pairs: u64) -> Result<bool> {
        let Some(pairs_left) = self.pairs_left.checked_sub(pairs) else { return Ok(false) };
        self.pairs_left = pairs_left;
        play(&mut self.results, &self.truth, players, pairs, &mut self.rng);
        if self.is_deterministic {
            self.results.games.iter_mut().for_each(|game| game.fingerprint = Some(1));
        }
        Ok(true)
    }
}

#[test]
fn measured_runs_climb_a_ladder_and_a_second_time_need_no_games() {
    let mut arena = Simulated::new(ladder(&[0.0, 0.1, 0.5, 1.5]), 20_000);
    for budget in [20_000, 0] {
        arena.pairs_left = budget;
        for run in arena.learn([0, 0]) {
            assert_eq!((run.status, run.end, &run.learnt[..]), (Status::Converged, [3, 3], &[(3, 1.0)][..]));
            assert!(run.doubts.is_empty() && run.point_estimate.is_none());
        }
    }
    assert_eq!(Samples::of(&arena.results).count([1, 2]), 0, "no step needed that pairing");
}

#[test]
fn measured_runs_converge_on_a_cycle() {
    let mut arena = Simulated::new(matrix([[0., -1., 1.], [1., 0., -1.], [-1., 1., 0.]]) * 0.3, 5000);
    for run in arena.learn([0, 0]) {
        assert_eq!((run.status, learnt(&run)), (Status::Converged, vec![0, 1, 2]));
    }
}

#[test]
fn a_small_budget_is_spread_over_the_contenders_and_ends_with_a_labelled_guess() {
    let mut arena = Simulated::new(ladder(&[0.0, -0.05, 0.2, 0.0, 0.02]), 1500);
    for run in arena.learn([0, 0]) {
        assert_eq!((run.status, run.moves), (Status::OutOfBudget, 0));
        assert_eq!((run.doubts.len(), run.doubts[0].opponent, run.doubts[0].contenders.len()), (1, 0, 5));
        assert_eq!(learnt(&run.point_estimate.unwrap()), [2]);
    }
    let samples = Samples::of(&arena.results);
    assert!((1..5).all(|rival| samples.count([0, rival]) >= 256) && arena.pairs_left < 256);
}

#[test]
fn replays_end_a_run_without_taking_the_budget() {
    let mut arena = Simulated { is_deterministic: true, ..Simulated::new(ladder(&[0.0, 2.0]), 1000) };
    assert!(arena.learn([0, 0]).iter().all(|run| run.status == Status::OutOfOpenings && run.moves == 0));
    assert!(arena.pairs_left > 900);
}
