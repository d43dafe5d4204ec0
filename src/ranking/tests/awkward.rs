//! Inputs on which a plain implementation gives NaN, infinity or nothing.

use super::super::*;
use super::{add_pair, ladder, matrix, without_games};

/// Each meeting is two players and the first one's pair scores in quarters.
fn samples(players: usize, meetings: &[([usize; 2], &[usize])]) -> Samples {
    let mut results = without_games(players);
    for &(players, scores) in meetings {
        scores.iter().for_each(|&quarters| add_pair(&mut results, players, quarters));
    }
    Samples::of(&results)
}

#[test]
fn a_perfect_winner_is_a_group_of_its_own_unless_there_is_a_prior() {
    let samples = samples(4, &[([1, 2], &[1, 2]), ([3, 2], &[4, 4])]);
    let ratings = Ratings::fit(&samples, Some(2), 0.0).unwrap();
    let groups: Vec<_> = ratings.groups.iter().map(|group| (&group.members[..], group.anchor)).collect();
    assert_eq!(groups, [(&[3][..], 3), (&[2, 1], 2), (&[0], 0)]);
    assert!(ratings.rating(3).is_none() && ratings.difference([3, 2]).is_none());
    let rating = ratings.rating(1).unwrap();
    assert!((rating.elo - 400.0 * 0.6_f64.log10()).abs() < 1e-6 && !rating.is_reliable);
    let lead = Ratings::fit(&samples, None, 1.0).unwrap().difference([3, 2]).unwrap();
    assert!((lead.elo - 400.0 * 5_f64.log10()).abs() < 1e-6);
}

#[test]
fn a_long_chain_of_nearly_perfect_scores_is_fitted() {
    let scores = [vec![4; 999], vec![0]].concat();
    let chain: Vec<_> = (0..19).map(|player| ([player, player + 1], &scores[..])).collect();
    let lead = Ratings::fit(&samples(20, &chain), None, 0.0).unwrap().difference([0, 19]).unwrap();
    assert!(
        (lead.elo - 19.0 * 400.0 * 999_f64.log10()).abs() < 1e-3 && lead.margin().is_finite(),
        "{lead:?}"
    );
}

#[test]
fn unmet_players_are_estimated_through_common_opponents_or_as_even() {
    let payoffs = point_estimate(&samples(5, &[([0, 1], &[4]), ([1, 2], &[3]), ([1, 3], &[3])])).unwrap();
    assert!(payoffs[(0, 2)] > 0.25 && payoffs[(2, 0)] == -payoffs[(0, 2)]);
    assert_eq!([payoffs[(0, 1)], payoffs[(2, 3)], payoffs[(0, 4)]], [0.5, 0.0, 0.0]);
}

#[test]
fn alpha_rank_survives_selection_under_which_every_losing_takeover_underflows() {
    let cycle = matrix([[0., -1., 2.], [1., 0., -3.], [-2., 3., 0.]]);
    assert!(alpha_rank::scores(&cycle, 1e4, 50).iter().all(|score| (score - 1.0 / 3.0).abs() < 1e-9));
    assert_eq!(alpha_rank::scores(&ladder(&[0.0, 2.0, 1.0]), 1e6, 1000), [0.0, 1.0, 0.0]);
    assert_eq!(alpha_rank::scores(&matrix([[7.0]]), 1.0, 50), [1.0]);
}

#[test]
fn trueskill_survives_an_upset_and_a_draw_far_in_the_tails() {
    for (gap, score) in [(60.0, 0.5), (200.0, 0.5), (2000.0, 0.5), (200.0, 1.0), (2000.0, 1.0)] {
        let [low, high] =
            trueskill::update([0.0, gap].map(|rating| TrueSkillRating { rating, uncertainty: 1.0 }), score);
        assert!(
            low.rating > 0.0 && high.rating < gap && (0.9..1.01).contains(&low.uncertainty),
            "{gap} {score}: {low:?}"
        );
    }
}

#[test]
fn nash_takes_scores_as_well_as_payoffs_and_log_odds_change_it() {
    let payoffs = matrix([[0., 0.45, -0.1], [-0.45, 0., 0.1], [0.1, -0.1, 0.]]);
    let last_weight = |payoffs: &Payoffs, log_odds| Nash::of(payoffs, log_odds).unwrap().mixture[2];
    let percentages = payoffs.add_scalar(0.5) * 100.0;
    assert!((last_weight(&percentages, false) - 0.45 / 0.65).abs() < 1e-5);
    let expected = 19_f64.ln() / (19_f64.ln() + 2.0 * 1.5_f64.ln());
    assert!(
        [&payoffs, &percentages].iter().all(|payoffs| (last_weight(payoffs, true) - expected).abs() < 1e-5)
    );
    assert!(
        Nash::of(&(payoffs * 10.0), true).is_err() && Nash::of(&matrix([[0., 0.], [0., 1.]]), false).is_err()
    );
}

#[test]
fn nash_finds_the_top_of_a_ladder_with_close_rungs() {
    let strengths: Vec<f64> = (0..60).map(|rung| f64::from(rung).sqrt() / 10.0).chain([0.769]).collect();
    assert_eq!(Nash::of(&ladder(&strengths), false).unwrap().mixture[60], 1.0);
}
