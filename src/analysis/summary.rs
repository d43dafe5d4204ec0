//! How well one player has played, in one game or in many.

use std::fmt;

use serde::Serialize;
use statrs::statistics::Statistics;

use super::review::hundredths;
use super::{Review, Verdict};
use crate::engine::Playable;
use crate::formats::{Mark, Record};
use crate::game::Side;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Summary {
    pub games: u64,
    /// Without passes.
    pub moves: u64,
    pub inaccuracies: u64,
    pub mistakes: u64,
    pub blunders: u64,
    pub missed_wins: u64,
    pub points_lost: f64,
    /// From 0 to 100; of several games, their mean. `None` without a move.
    pub accuracy: Option<f64>,
    /// For each move, in hundredths.
    pub mean_loss: Option<f64>,
    #[serde(skip)]
    games_with_moves: u64,
}

impl Summary {
    /// By side.
    pub fn of_game<G: Playable>(record: &Record<G>, review: &Review) -> [Self; 2] {
        let capped = |score| hundredths(score).clamp(-G::DECISIVE_LEAD, G::DECISIVE_LEAD);
        let win_percents = |verdict: &Verdict| match G::HUMAN_WIN_PERCENT {
            Some(percent) => [verdict.best_score, verdict.score].map(|score| percent(capped(score))),
            None => [verdict.points + verdict.points_lost, verdict.points].map(|points| 100.0 * points),
        };
        let percents: Vec<[f64; 2]> = review.0.iter().map(win_percents).collect();
        let weights = volatilities(&percents);
        [Side::First, Side::Second].map(|side| {
            let plies = (usize::from(side != record.start.side_to_move())..percents.len()).step_by(2);
            let plies: Vec<usize> = plies.filter(|&ply| !G::is_pass(record.turns[ply].mv)).collect();
            let own = || plies.iter().map(|&ply| &review.0[ply]);
            let [inaccuracies, mistakes, blunders] =
                Mark::ALL.map(|mark| own().filter(|it| it.mark() == Some(mark)).count() as u64);
            let accuracies: Vec<_> =
                plies.iter().map(|&ply| (move_accuracy(percents[ply]), weights[ply])).collect();
            let losses = own().map(|it| f64::from((capped(it.best_score) - capped(it.score)).max(0)));
            let has_moved = !plies.is_empty();
            Self {
                games: 1,
                moves: plies.len() as u64,
                inaccuracies,
                mistakes,
                blunders,
                missed_wins: own().filter(|it| it.misses_win()).count() as u64,
                points_lost: own().fold(0.0, |sum, it| sum + it.points_lost),
                accuracy: has_moved.then(|| game_accuracy(&accuracies)),
                mean_loss: has_moved.then(|| losses.mean()),
                games_with_moves: has_moved.into(),
            }
        })
    }

    pub fn add(&mut self, other: &Self) {
        let pooled = |means: [Option<f64>; 2], counts: [u64; 2]| match (means, counts.map(|it| it as f64)) {
            ([Some(one), Some(two)], [ones, twos]) => Some((one * ones + two * twos) / (ones + twos)),
            ([one, two], _) => one.or(two),
        };
        self.accuracy =
            pooled([self.accuracy, other.accuracy], [self.games_with_moves, other.games_with_moves]);
        self.mean_loss = pooled([self.mean_loss, other.mean_loss], [self.moves, other.moves]);
        self.games += other.games;
        self.games_with_moves += other.games_with_moves;
        self.moves += other.moves;
        self.inaccuracies += other.inaccuracies;
        self.mistakes += other.mistakes;
        self.blunders += other.blunders;
        self.missed_wins += other.missed_wins;
        self.points_lost += other.points_lost;
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { inaccuracies, mistakes, blunders, points_lost, .. } = self;
        if let Some((accuracy, loss)) = self.accuracy.zip(self.mean_loss) {
            write!(out, "accuracy {accuracy:.0}%, mean loss {:.2}; ", loss / 100.0)?;
        }
        write!(out, "inaccuracies {inaccuracies}, mistakes {mistakes}, blunders {blunders}")?;
        if self.missed_wins > 0 {
            write!(out, ", missed wins {}", self.missed_wins)?;
        }
        write!(out, "; {points_lost:.2} expected points lost")
    }
}

/// Lichess's published formula, of the mover's winning percentages before and after a move.
fn move_accuracy([before, after]: [f64; 2]) -> f64 {
    match before - after {
        ..=0.0 => 100.0,
        lost => (103.1668 * (-0.04354 * lost).exp() - 3.1669).max(0.0),
    }
}

/// For each ply, the deviation of the winning percentage over the plies up to it. Moves count the more, the more
/// the game swings around them.
fn volatilities(percents: &[[f64; 2]]) -> Vec<f64> {
    let for_opener =
        |(ply, [_, after]): (usize, &[f64; 2])| if ply % 2 == 0 { *after } else { 100.0 - after };
    let start = percents.first().map(|[before, _]| *before);
    let course: Vec<f64> = start.into_iter().chain(percents.iter().enumerate().map(for_opener)).collect();
    let width = (percents.len() / 10).clamp(2, 8);
    let window = |ply: usize| &course[(ply + 2).saturating_sub(width)..][..width];
    (0..percents.len()).map(|ply| window(ply).population_std_dev().clamp(0.5, 12.0)).collect()
}

/// Of moves' accuracies with their weights: halfway between the weighted mean and the harmonic one.
fn game_accuracy(moves: &[(f64, f64)]) -> f64 {
    let weights: f64 = moves.iter().map(|(_, weight)| weight).sum();
    let weighted = moves.iter().map(|(accuracy, weight)| accuracy * weight).sum::<f64>() / weights;
    f64::midpoint(weighted, moves.iter().map(|(accuracy, _)| accuracy.max(1.0)).harmonic_mean()).min(100.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_s_accuracy_falls_from_a_hundred_to_nothing_with_the_chances_that_it_loses() {
        let accuracies = [[50.0, 55.0], [50.0, 40.0], [95.0, 5.0]].map(move_accuracy);
        assert_eq!(accuracies.map(|it| (100.0 * it).round()), [10_000.0, 6358.0, 0.0]);
    }

    #[test]
    fn a_swing_weighs_more_than_calm_play_and_one_blunder_more_than_its_share() {
        assert_eq!(volatilities(&[[50.0, 50.0], [50.0, 40.0], [60.0, 5.0]]), [0.5, 5.0, 12.0]);
        assert!((game_accuracy(&[(100.0, 1.0), (25.0, 3.0)]) - f64::midpoint(43.75, 40.0)).abs() < 1e-9);
    }
}
