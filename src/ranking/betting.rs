//! A confidence sequence by betting, after Waudby-Smith and Ramdas (2024).
//!
//! A gambler stakes a fixed share of a purse on each sample's being above m. If the true mean is no more than m the
//! bets are fair or worse, and by Ville's inequality the purse grows K-fold, at any time, with a chance of at most
//! 1/K. So an m against which it has grown that much is too low. The best share depends on the unknown mean, so the
//! purse is split among gamblers with many shares.

use super::Pentanomial;
use super::pentanomial::PAIR_SCORES;

const GAMBLERS: usize = 14;
const BOLDEST_STAKE: f64 = 0.95;
/// Each gambler stakes this part of what the one before does.
const STAKE_RATIO: f64 = 0.6;
const BISECTIONS: usize = 24;

/// A score that the true mean ever falls short of with a chance of at most `error`.
pub fn lower_bound(samples: Pentanomial, error: f64) -> f64 {
    let (mut refuted, mut upheld) = (0.0, 1.0);
    for _ in 0..BISECTIONS {
        let mean = f64::midpoint(refuted, upheld);
        *if purse(samples, mean) >= 1.0 / error { &mut refuted } else { &mut upheld } = mean;
    }
    refuted
}

/// What has become of one unit that was bet against `mean`. It falls as `mean` rises.
fn purse(Pentanomial(counts): Pentanomial, mean: f64) -> f64 {
    // The bold begin with more, since the timid win only after many games, when a handicap costs little.
    let weight = |gambler: usize| (gambler as f64 + 4.0).powi(-2);
    let winnings = |gambler: usize| {
        let stake = BOLDEST_STAKE * STAKE_RATIO.powi(gambler as i32);
        let growth = |(count, score): (u64, f64)| count as f64 * (1.0 - stake + stake * score / mean).ln();
        weight(gambler) * counts.into_iter().zip(PAIR_SCORES).map(growth).sum::<f64>().exp()
    };
    (0..GAMBLERS).map(winnings).sum::<f64>() / (0..GAMBLERS).map(weight).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bets_are_fair_at_the_true_mean_whatever_has_come_before() {
        let chances = [0.1, 0.0, 0.3, 0.4, 0.2];
        let mean = chances.iter().zip(PAIR_SCORES).map(|(chance, score)| chance * score).sum();
        for before in [[0; 5], [3, 1, 4, 1, 5], [0, 0, 0, 9, 40]] {
            let after = |score: usize| {
                let mut counts = before;
                counts[score] += 1;
                chances[score] * purse(Pentanomial(counts), mean)
            };
            let expected: f64 = (0..5).map(after).sum();
            assert!((expected / purse(Pentanomial(before), mean) - 1.0).abs() < 1e-9);
        }
        assert!((purse(Pentanomial::default(), mean) - 1.0).abs() < 1e-12);
    }

    #[test]
    fn the_bound_begins_at_nothing_and_closes_in_on_the_mean() {
        let bounds = [0, 2, 20, 200_000].map(|count| lower_bound(Pentanomial([count; 5]), 0.025));
        assert!(bounds[0] == 0.0 && bounds.is_sorted() && (0.498..0.5).contains(&bounds[3]), "{bounds:?}");
    }
}
