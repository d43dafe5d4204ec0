//! One game of the engine against itself, from a random opening.

use std::ops::RangeInclusive;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::records::GameRecord;
use crate::game::{Outcome, Score};
use crate::search::{Heuristics, Limits, Pool, Searchable, Unsupervised};

/// How a game's self-play is opened and cut short.
pub trait SelfPlay: Searchable {
    /// An opening has this many random moves.
    const OPENING_PLIES: RangeInclusive<usize>;
    /// This share of the games begin late instead, after so many random moves that are quiet only if they must be.
    const LATE_STARTS: Option<(f64, RangeInclusive<usize>)> = None;
    /// An opening more lopsided than this is thrown away.
    const OPENING_SCORE_LIMIT: i32;
    /// The share of the later moves that are random, since a search meets the positions after bad moves too.
    const RANDOM_SHARE: f64 = 0.0;
    /// A score this large for so many plies in a row wins.
    const WIN_ADJUDICATION: Option<(i32, usize)> = None;
    /// A score this small for so many plies in a row, after so many plies, draws.
    const DRAW_ADJUDICATION: Option<(i32, usize, usize)> = None;
    /// With this many plies left, the game is played exactly.
    const SOLVED_PLIES: usize = 0;

    /// What the first generation of games is played with.
    fn untrained_evaluator() -> Self::Evaluator;
}

/// Plays game `number` from a cleared pool, so that `rng` alone decides it.
pub fn play<G: SelfPlay>(
    pool: &mut Pool<G>,
    start: &G,
    limits: Limits,
    number: u64,
    rng: &mut ChaCha8Rng,
) -> GameRecord<G::Move> {
    /// An evaluation that finds no opening level must not stall the run.
    const MAX_OPENINGS: usize = 100;
    pool.clear();
    let is_solved = |game: &G| game.plies_to_end().is_some_and(|plies| plies <= G::SOLVED_PLIES);
    let mut best_line = |game: &G| {
        let limits = if is_solved(game) { Limits::exact() } else { limits };
        pool.search(game, &limits.into(), &mut Unsupervised).lines.swap_remove(0)
    };
    let late_plies = G::LATE_STARTS.filter(|(share, _)| rng.random_bool(*share)).map(|(_, plies)| plies);
    let mut openings =
        std::iter::repeat_with(|| random_opening(start, late_plies.clone(), rng)).flatten().enumerate();
    let (_, (mut game, mut moves)) = openings
        .find(|(tried, (game, _))| {
            *tried >= MAX_OPENINGS || best_line(game).score.0.abs() <= G::OPENING_SCORE_LIMIT
        })
        .expect("the openings never end");
    let result_for_mover = loop {
        match game.outcome() {
            Some(Outcome::Loss) => break -1,
            Some(Outcome::Margin(margin)) => break margin.0 as i16,
            None => {}
        }
        if let Some(result) = adjudicate::<G>(&moves) {
            break result;
        }
        let (mv, score) = if G::RANDOM_SHARE > 0.0 && !is_solved(&game) && rng.random_bool(G::RANDOM_SHARE) {
            (*game.opening_moves().choose(rng).expect("the game is not over"), None)
        } else {
            let line = best_line(&game);
            (line.moves[0], Some(line.score))
        };
        moves.push((mv, score));
        game.play(mv);
    };
    let result = if moves.len().is_multiple_of(2) { result_for_mover } else { -result_for_mover };
    GameRecord { number, result, moves }
}

type Moves<G> = Vec<(<G as crate::game::Game>::Move, Option<Score>)>;

/// `None` if the random moves ended the game.
fn random_opening<G: SelfPlay>(
    start: &G,
    late_plies: Option<RangeInclusive<usize>>,
    rng: &mut ChaCha8Rng,
) -> Option<(G, Moves<G>)> {
    let (mut game, mut moves, is_late) = (start.clone(), Vec::new(), late_plies.is_some());
    for _ in 0..rng.random_range(late_plies.unwrap_or(G::OPENING_PLIES)) {
        let mut choices = game.opening_moves();
        let is_loud = |&mv: &G::Move| !G::Heuristics::is_quiet(&game, mv);
        if is_late && choices.iter().any(is_loud) {
            choices.retain(is_loud);
        }
        let mv = *choices.choose(rng)?;
        game.play(mv);
        moves.push((mv, None));
    }
    game.outcome().is_none().then_some((game, moves))
}

/// The result for the side to move, if the last scores leave no doubt.
fn adjudicate<G: SelfPlay>(moves: &Moves<G>) -> Option<i16> {
    let all_recent = |plies: usize, holds: &dyn Fn(i32) -> bool| {
        let for_mover = moves.iter().rev().zip([-1, 1].into_iter().cycle());
        let scores = for_mover.map_while(|((_, score), sign)| score.map(|score| sign * score.0));
        scores.take(plies).filter(|&score| holds(score)).count() == plies
    };
    let (winning, winning_plies) = G::WIN_ADJUDICATION?;
    if all_recent(winning_plies, &|score| score >= winning) {
        Some(1)
    } else if all_recent(winning_plies, &|score| score <= -winning) {
        Some(-1)
    } else {
        let (level, level_plies, earliest_draw) = G::DRAW_ADJUDICATION?;
        (moves.len() >= earliest_draw && all_recent(level_plies, &|score| score.abs() <= level)).then_some(0)
    }
}
