//! Error rates on simulated games whose truth is known.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::super::pentanomial::NELO_PER_DEVIATION;
use super::super::*;
use super::{add_pair, ladder, matrix, play, random_quarters, without_games};

const ERROR: f64 = 0.05;

fn metrics(truth: &Payoffs, results: &Results) -> [Metric; 2] {
    let bounds = Bounds::measured(&Samples::of(results), ERROR);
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
        for pairs in [32, 32, 64, 128, 256, 512] {
            for players in [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]] {
                play(&mut results, &truth, players, pairs, &mut rng);
            }
            is_missed |= (Bounds::measured(&Samples::of(&results), ERROR).upper - &truth).min() < 0.0;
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
        wrong_leagues <= missed_leagues && missed_leagues as f64 <= ERROR * LEAGUES as f64,
        "{missed_leagues}"
    );
    for verdict in [Verdict::Preferred, Verdict::Excluded] {
        let reached = last_verdicts.iter().filter(|&&found| found == verdict).count();
        assert!(reached > last_verdicts.len() / 8, "{verdict:?}: {reached} of {}", last_verdicts.len());
    }
}

#[test]
fn an_interval_has_the_bernstein_width_and_moves_only_at_an_update() {
    let mut results = without_games(3);
    let mut upper_after = |pairs: usize| {
        (results.games.len() / 2..pairs).for_each(|pair| add_pair(&mut results, [0, 1], [1, 3][pair % 2]));
        Bounds::measured(&Samples::of(&results), ERROR).upper[(0, 1)]
    };
    assert_eq!(upper_after(31), 0.5);
    // At the third update of one pairing in three, g = ln 2880 and v = 8 / 127.
    let at_update = upper_after(128);
    assert!((at_update - 0.234_893).abs() < 1e-5, "{at_update}");
    assert_eq!(upper_after(255), at_update);
    assert!(upper_after(256) < at_update);
}

#[test]
fn further_games_settle_the_verdicts_and_go_where_the_doubt_is() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let (truth, mut results) = (ladder(&[1.5, 0.0, 0.0, 0.0]), without_games(4));
    while let Some((players, pairs)) = most_useful_pairing(&results, ERROR, 10_000, |_| true) {
        play(&mut results, &truth, players, pairs, &mut rng);
    }
    assert!(
        metrics(&truth, &results).iter().all(|metric| metric.with_verdict(Verdict::Excluded) == [1, 2, 3])
    );
    assert!(results.games.len() < 12_000, "the ties among the losers need not be resolved");
}

#[test]
fn a_true_tie_takes_the_budget_and_no_more() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let (truth, mut results, mut pairs_left) = (matrix([[0.0; 2]; 2]), without_games(2), 1000);
    while let Some((players, pairs)) = most_useful_pairing(&results, ERROR, pairs_left, |_| true) {
        play(&mut results, &truth, players, pairs, &mut rng);
        pairs_left -= pairs;
    }
    assert_eq!(pairs_left, 1000 - 512);
    assert_eq!(metrics(&truth, &results)[0].verdicts, [Verdict::Undecided; 2]);
}

#[test]
fn a_pairing_that_only_replays_its_games_gets_no_more() {
    let mut results = without_games(2);
    (0..40).for_each(|_| add_pair(&mut results, [0, 1], 3));
    assert_eq!(most_useful_pairing(&results, ERROR, 100, |_| true), Some(([0, 1], 24)));
    results.games.iter_mut().for_each(|game| game.fingerprint = Some(1));
    assert_eq!(most_useful_pairing(&results, ERROR, 100, |_| true), None);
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
