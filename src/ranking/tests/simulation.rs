//! Error rates on simulated games whose truth is known.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::super::pentanomial::NELO_PER_DEVIATION;
use super::super::*;
use super::{RIGOUR, add_pair, ladder, matrix, play, random_quarters, without_games};

fn metrics(truth: &Payoffs, results: &Results) -> [Metric; 2] {
    let bounds = Bounds::measured(&Samples::of(results), RIGOUR);
    [Edges::best_response, Edges::non_dominated]
        .map(|edges| Metric::new(edges, &Bounds::exact(truth), &bounds))
}

/// In turn: a ladder, a matrix with exact ties, and one with cycles.
fn random_truth(league: usize, rng: &mut ChaCha8Rng) -> Payoffs {
    let halves = match league % 3 {
        0 => return ladder(&[(); 4].map(|()| rng.random_range(-1.5..1.5))),
        1 => Payoffs::from_fn(4, 4, |_, _| f64::from(rng.random_range(0..2)) / 4.0),
        _ => Payoffs::from_fn(4, 4, |_, _| rng.random_range(0.0..0.45)),
    };
    &halves - halves.transpose()
}

#[test]
fn verdicts_are_reached_and_are_wrong_no_more_often_than_stated_however_often_one_looks() {
    const LEAGUES: usize = 120;
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (mut wrong_leagues, mut missed_leagues, mut last_verdicts) = (0, 0, Vec::new());
    for league in 0..LEAGUES {
        let (truth, mut results) = (random_truth(league, &mut rng), without_games(4));
        let (mut is_wrong, mut is_missed) = (false, false);
        for pairs in [1, 1, 2, 2, 2, 4, 4, 8, 8, 32, 64, 128, 256] {
            for players in [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]] {
                play(&mut results, &truth, players, pairs, &mut rng);
            }
            is_missed |= (Bounds::measured(&Samples::of(&results), RIGOUR).upper - &truth).min() < 0.0;
            for metric in metrics(&truth, &results) {
                let members = metric.sink_members();
                is_wrong |=
                    metric.with_verdict(Verdict::Preferred).iter().any(|player| !members.contains(player));
                is_wrong |=
                    metric.with_verdict(Verdict::Excluded).iter().any(|player| members.contains(player));
            }
        }
        wrong_leagues += usize::from(is_wrong);
        missed_leagues += usize::from(is_missed);
        last_verdicts.extend(metrics(&truth, &results).into_iter().flat_map(|metric| metric.verdicts));
    }
    assert!(
        wrong_leagues <= missed_leagues && missed_leagues as f64 <= RIGOUR.error * LEAGUES as f64,
        "{missed_leagues}"
    );
    for verdict in [Verdict::Preferred, Verdict::Excluded] {
        let reached = last_verdicts.iter().filter(|&&found| found == verdict).count();
        assert!(reached > last_verdicts.len() / 8, "{verdict:?}: {reached} of {}", last_verdicts.len());
    }
}

#[test]
fn a_look_after_every_pair_misses_a_true_tie_no_more_often_than_stated() {
    let mut rng = ChaCha8Rng::seed_from_u64(6);
    let errs = |_: &usize| {
        let mut scores = Pentanomial::default();
        (0..150).any(|_| {
            scores.0[2 * rng.random_range(0..3)] += 1;
            betting::lower_bound(scores, 0.2) > 0.5
        })
    };
    let misses = (0..100).filter(errs).count();
    assert!((3..=20).contains(&misses), "{misses}");
}

/// Plays where the games are needed, and returns the best-dominating verdicts with the number of games.
fn league(truth: &Payoffs, rigour: Rigour, max_games: usize, rng: &mut ChaCha8Rng) -> (Vec<Verdict>, usize) {
    let mut results = without_games(truth.nrows());
    loop {
        let pairs_left = (max_games - results.games.len()) as u64 / 2;
        let round = blocking_pairings(&results, rigour, pairs_left, |_| true).unwrap();
        if round.is_empty() {
            let bounds = Bounds::measured(&Samples::of(&results), rigour);
            return (Edges::best_response(&bounds).verdicts(), results.games.len());
        }
        round.into_iter().for_each(|(players, pairs)| play(&mut results, truth, players, pairs, rng));
    }
}

#[test]
fn a_player_with_two_percent_of_forty_games_against_each_of_two_others_is_excluded() {
    let mut results = without_games(3);
    for pair in 0..20 {
        add_pair(&mut results, [0, 1], pair % 5);
        [0, 1]
            .into_iter()
            .for_each(|other| add_pair(&mut results, [2, other], if pair == 7 { 2 } else { 0 }));
    }
    let verdicts = Evaluation::of_results(&results, super::settings()).unwrap().best_dominating.verdicts;
    assert_eq!(verdicts, [Verdict::Undecided, Verdict::Undecided, Verdict::Excluded]);
}

#[test]
fn players_a_hundred_elo_apart_are_decided_within_four_hundred_games_without_a_draw() {
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    let is_decided = |_: &usize| {
        let mut results = without_games(2);
        (0..10).any(|_| {
            (0..20).for_each(|_| {
                add_pair(&mut results, [0, 1], 2 * (0..2).filter(|_| rng.random_bool(0.64)).count())
            });
            Bounds::measured(&Samples::of(&results), RIGOUR).lower[(0, 1)] > 0.0
        })
    };
    assert!((0..200).filter(is_decided).count() >= 180);
}

#[test]
fn further_games_settle_a_ladder_or_a_cycle_and_leave_the_losers_ties_alone() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let (verdicts, games) = league(&ladder(&[1.5, 0.0, 0.0, 0.0]), RIGOUR, 20_000, &mut rng);
    assert!(
        verdicts[0] == Verdict::Preferred && verdicts[1..] == [Verdict::Excluded; 3] && games < 600,
        "{games}"
    );
    let cycle = matrix([
        [0.0, 0.2, -0.2, 0.3],
        [-0.2, 0.0, 0.2, 0.3],
        [0.2, -0.2, 0.0, 0.3],
        [-0.3, -0.3, -0.3, 0.0],
    ]);
    let (verdicts, games) = league(&cycle, RIGOUR, 20_000, &mut rng);
    assert!(
        verdicts[..3] == [Verdict::Preferred; 3] && verdicts[3] == Verdict::Excluded && games < 1500,
        "{games}"
    );
}

#[test]
fn a_true_tie_takes_the_whole_budget_unless_there_is_a_margin() {
    let (mut rng, truth) = (ChaCha8Rng::seed_from_u64(3), ladder(&[0.0, 0.0, -1.0]));
    let (verdicts, games) = league(&truth, RIGOUR, 3000, &mut rng);
    assert_eq!((verdicts, games), (vec![Verdict::Undecided, Verdict::Undecided, Verdict::Excluded], 3000));
    let (verdicts, games) = league(&truth, Rigour { margin: 40.0, ..RIGOUR }, 3000, &mut rng);
    assert!(
        verdicts == [Verdict::Preferred, Verdict::Preferred, Verdict::Excluded] && games < 3000,
        "{games}"
    );
}

#[test]
fn a_pairing_that_only_replays_its_games_gets_no_more() {
    let mut results = without_games(2);
    (0..40).for_each(|_| add_pair(&mut results, [0, 1], 2));
    assert_eq!(blocking_pairings(&results, RIGOUR, 100, |_| true).unwrap(), [([0, 1], 4)]);
    results.games.iter_mut().for_each(|game| game.fingerprint = Some(1));
    assert_eq!(blocking_pairings(&results, RIGOUR, 100, |_| true).unwrap(), []);
}

#[test]
fn elo_intervals_cover_the_truth_19_times_in_20() {
    const LEAGUES: usize = 600;
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    let (truth, true_lead) = (ladder(&[0.0, 0.6, 0.2]), 0.4 * 400.0 / std::f64::consts::LN_10);
    let is_covered = |_: &usize| {
        let mut results = without_games(3);
        for players in [[0, 1], [0, 2], [1, 2]] {
            play(&mut results, &truth, players, 60, &mut rng);
        }
        let lead = Ratings::fit(&Samples::of(&results), None, 0.0).unwrap().difference([1, 2]).unwrap();
        (lead.elo - true_lead).abs() <= lead.margin()
    };
    let coverage = (0..LEAGUES).filter(is_covered).count() as f64 / LEAGUES as f64;
    assert!((0.925..0.975).contains(&coverage), "{coverage}");
}

#[test]
fn the_sprt_errs_about_as_often_as_it_is_allowed_to_and_no_more() {
    const TESTS: usize = 400;
    const PAIRS_BETWEEN_LOOKS: usize = 4;
    let (alpha, beta, nelo1) = (0.05, 0.1, 60.0);
    let sprt = Sprt::new(0.0, nelo1, alpha, beta).unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    for (nelo, mistake, allowed) in [(0.0, Decision::H1, alpha), (nelo1, Decision::H0, beta)] {
        // A simulated pair of payoff a has the deviation sqrt(1/4 - a²) / 2.
        let deviations: f64 = nelo / NELO_PER_DEVIATION;
        let payoff = deviations / 2.0 / (4.0 + deviations.powi(2)).sqrt();
        let is_mistaken = |_: &usize| {
            let mut pairs = Pentanomial::default();
            loop {
                (0..PAIRS_BETWEEN_LOOKS).for_each(|_| pairs.0[random_quarters(payoff, &mut rng)] += 1);
                match sprt.decide(sprt.llr(&pairs).unwrap()) {
                    Decision::Continue => {}
                    decision => return decision == mistake,
                }
            }
        };
        let rate = (0..TESTS).filter(is_mistaken).count() as f64 / TESTS as f64;
        assert!(rate > allowed / 4.0 && rate <= allowed, "{mistake:?}: {rate}");
    }
}
