//! Time control: how long a move may take, and whether another iteration is worth starting.

use std::time::Duration;

use super::{Clock, Limits};

/// Without `movestogo`, the clock is spread as if this many moves remained.
const EXPECTED_MOVES: u32 = 22;
/// A more distant control than this is planned for as if it were this near.
const FURTHEST_CONTROL: u32 = 40;
/// The soft limit as a share of a move's fair part of the clock; the last iteration runs past it.
const SOFT_SHARE: f64 = 0.7;
const HARD_TO_SOFT: f64 = 5.0;
/// No move takes more than this share of the clock; the rest is the reserve.
const GREATEST_SHARE: f64 = 0.55;
/// The soft limit's factor by the number of iterations for which the best move has stood.
const STABILITY_FACTORS: [f64; 5] = [1.8, 1.3, 1.05, 0.9, 0.8];
/// The soft limit's factor is this, less the share of the nodes that the best move took.
const EFFORT_FACTOR_BASE: f64 = 1.75;
/// The soft limit grows by this share of itself for a fall of the score by a three-to-one lead, and shrinks for a rise.
const STRETCH_BY_FALL: f64 = 3.0;
const FALL_FACTORS: (f64, f64) = (0.85, 1.6);
/// An iteration pays only once its first move is searched, which takes about this share of it.
const FIRST_MOVE_SHARE: f64 = 0.5;

/// What the finished iterations say about the next one.
#[derive(Clone, Copy, Debug)]
pub struct Trend {
    /// Iterations since the best move last changed.
    pub stability: usize,
    /// The share of all nodes that went to the best move.
    pub best_move_effort: f64,
    /// How far the score has fallen in the last iterations, in leads that are worth three points in four.
    pub fall: f64,
    /// Measured growth of the search from one iteration to the next.
    pub branching_factor: f64,
    /// There is one legal move, or a mate too short for any iteration to improve on.
    pub is_settled: bool,
}

/// The time limits of one move. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Budget {
    /// The usual point after which no iteration starts. Only a game clock sets one.
    soft: Option<Duration>,
    /// The point at which the search is cut off.
    hard: Option<Duration>,
    answers_early: bool,
}

impl Budget {
    /// `overhead` is what each move loses on its way to the other side's clock.
    pub fn new(limits: &Limits, overhead: Duration) -> Self {
        let on_clock = limits.clock.map(|clock| plan(clock, overhead));
        let fixed = limits.move_time.map(|time| time - overhead.min(time / 2));
        let hard = on_clock.map(|(_, hard)| hard).into_iter().chain(fixed).min();
        Self {
            soft: on_clock.map(|(soft, _)| soft),
            hard,
            answers_early: limits.answers_early || on_clock.is_some(),
        }
    }

    pub fn is_spent(&self, on_clock: Duration) -> bool {
        self.hard.is_some_and(|hard| on_clock >= hard)
    }

    /// `searched` includes the time spent pondering; `on_clock` does not.
    pub fn allows_iteration(&self, searched: Duration, on_clock: Duration, trend: Trend) -> bool {
        if trend.is_settled && self.answers_early {
            return false;
        }
        let Some(soft) = self.soft else { return !self.is_spent(on_clock) };
        let stability = STABILITY_FACTORS[trend.stability.min(STABILITY_FACTORS.len() - 1)];
        let trouble = (1.0 + STRETCH_BY_FALL * trend.fall).clamp(FALL_FACTORS.0, FALL_FACTORS.1);
        let target = soft.mul_f64(stability * trouble * (EFFORT_FACTOR_BASE - trend.best_move_effort));
        let next_iteration = searched.mul_f64((trend.branching_factor - 1.0).max(0.0));
        searched < target && !self.is_spent(on_clock + next_iteration.mul_f64(FIRST_MOVE_SHARE))
    }
}

/// The soft and the hard limit on a game clock.
fn plan(clock: Clock, overhead: Duration) -> (Duration, Duration) {
    let moves = clock.moves_to_go.map_or(EXPECTED_MOVES, |moves| moves.clamp(1, FURTHEST_CONTROL));
    let income = clock.remaining + clock.increment * (moves - 1);
    // With a tiny clock, the overhead of all those moves would leave nothing to think with.
    let usable = income.saturating_sub(overhead * (moves + 2)).max(income / 8);
    let soft = (usable / moves).mul_f64(SOFT_SHARE);
    let ceiling = clock.remaining.saturating_sub(overhead * 2).mul_f64(GREATEST_SHARE);
    let hard = soft.mul_f64(HARD_TO_SOFT).min(ceiling);
    (soft.min(hard), hard)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const STEADY: Trend =
        Trend { stability: 9, best_move_effort: 0.7, fall: 0.0, branching_factor: 1.5, is_settled: false };

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn on_clock(remaining: u64, increment: u64, moves_to_go: Option<u32>) -> Budget {
        let clock = Clock { remaining: ms(remaining), increment: ms(increment), moves_to_go };
        Budget::new(&Limits { clock: Some(clock), ..Limits::default() }, ms(10))
    }

    #[test]
    fn an_unstable_best_move_or_a_falling_score_gets_more_time() {
        let budget = on_clock(60_000, 0, None);
        let spent = budget.soft.unwrap();
        assert!(!budget.allows_iteration(spent, spent, STEADY));
        assert!(budget.allows_iteration(spent, spent, Trend { stability: 0, ..STEADY }));
        assert!(budget.allows_iteration(spent, spent, Trend { fall: 0.1, ..STEADY }));
    }

    #[test]
    fn no_iteration_starts_that_cannot_finish_its_first_move() {
        let budget = on_clock(1000, 0, Some(1));
        assert!(budget.allows_iteration(ms(300), ms(300), STEADY));
        assert!(!budget.allows_iteration(ms(300), ms(300), Trend { branching_factor: 4.0, ..STEADY }));
    }

    #[test]
    fn a_move_time_keeps_a_reserve_and_yields_to_a_shorter_clock() {
        let mut limits = Limits { move_time: Some(ms(100)), ..Limits::default() };
        assert_eq!(Budget::new(&limits, ms(10)).hard, Some(ms(90)));
        limits.clock = Some(Clock::default());
        assert!(Budget::new(&limits, ms(10)).is_spent(Duration::ZERO));
    }

    #[test]
    fn a_repeating_control_survives_every_move_running_to_the_hard_limit() {
        let mut remaining = 2000;
        for moves_to_go in (1..=40).rev() {
            let taken = on_clock(remaining, 0, Some(moves_to_go)).hard.unwrap().as_millis() as u64 + 2;
            assert!(taken < remaining, "{moves_to_go} moves to go with {remaining} ms");
            remaining -= taken;
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn the_hard_limit_leaves_a_reserve(
            remaining in 0..100_000u64, increment in 0..100_000u64, moves in prop::option::of(0..500u32)
        ) {
            let budget = on_clock(remaining, increment, moves);
            prop_assert!(budget.soft <= budget.hard);
            prop_assert!(budget.hard.unwrap() <= ms(remaining.saturating_sub(10)).mul_f64(0.6));
        }
    }
}
