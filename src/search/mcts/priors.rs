//! A move's prior: its chance of being the best, judged before any simulation.

use crate::game::Move;
use crate::search::alphabeta::Tuning;
use crate::search::{Evaluator, Heuristics, Searchable};

/// A move rated this far below the best adds nothing worth computing to the sum of chances.
const NEGLIGIBLE_RATING: f32 = -9.0;

/// Where a move's rating comes from: the logarithm of its prior, but for a constant.
/// It must depend on the position alone.
pub enum Priors<G: Searchable> {
    /// The evaluation after the move. Of two that differ by `scale`, one has e times the other's prior.
    Evaluation { scale: i32 },
    /// The game adds each sensible move with its rating.
    Policy(Policy<G, G::Evaluator, G::Move>),
}

type Policy<G, E, M> = fn(&G, &mut E, &mut Vec<(M, f32)>);

pub fn rate_moves<G: Searchable>(
    game: &mut G,
    evaluator: &mut G::Evaluator,
    tuning: &Tuning<G>,
    rated: &mut Vec<(G::Move, f32)>,
) {
    let scale = match tuning.mcts.priors {
        Priors::Evaluation { scale } => scale,
        Priors::Policy(policy) => return policy(game, evaluator, rated),
    };
    let before = evaluator.evaluate(game);
    game.for_each_move(|mv| rated.push((mv, 0.0)));
    for (mv, rating) in rated {
        let lost_exchange = tuning.static_exchange.as_ref().filter(|it| !(it.is_at_least)(game, *mv, 0));
        game.play(*mv);
        evaluator.push(game);
        // The evaluation of a forced position means nothing, and the move is worth a look.
        let after = if G::Heuristics::is_forced(game) { before + scale } else { -evaluator.evaluate(game) };
        let worth = lost_exchange.map_or(after, |exchange| after.min(before) - exchange.prior_penalty);
        *rating = worth.0 as f32 / scale as f32;
        game.undo();
        evaluator.pop();
    }
}

/// Turns ratings into priors, and brings the best `wanted` moves to the front in order.
pub fn rank_by_priors<M: Move>(moves: &mut [(M, f32)], wanted: usize) {
    let order = |one: &(M, f32), other: &(M, f32)| {
        other.1.total_cmp(&one.1).then(one.0.to_bits().cmp(&other.0.to_bits()))
    };
    if wanted < moves.len() {
        moves.select_nth_unstable_by(wanted, order);
    }
    let wanted = wanted.min(moves.len());
    moves[..wanted].sort_unstable_by(order);
    let best = moves.first().map_or(0.0, |&(_, rating)| rating);
    let chance = |rating: f32| if rating - best > NEGLIGIBLE_RATING { (rating - best).exp() } else { 0.0 };
    let total: f32 = moves.iter().map(|&(_, rating)| chance(rating)).sum();
    moves[..wanted].iter_mut().for_each(|(_, rating)| *rating = chance(*rating) / total);
}
