//! One run of self-play: its state, its trail and its memory.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::moves::Moves;
use super::{Plan, State};
use crate::ranking::{Variant, largest_first};

/// A walk round a cycle never stops, so only its beginning is kept.
const MAX_STEPS_KEPT: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The run ended in a sink.
    Converged,
    OutOfEpisodes,
    OutOfBudget,
    /// The games that it needs only replay earlier ones.
    OutOfOpenings,
}

/// The state after an episode that changed it. The start is episode 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub episode: u64,
    pub state: State,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub variant: Variant,
    pub status: Status,
    /// The start and the first moves.
    pub walk: Vec<Step>,
    pub moves: u64,
    pub end: State,
    /// The strategies in memory, each with its share of the seats, the commonest first.
    pub learnt: Vec<(usize, f64)>,
    /// A converged run's memory reaches back to before the sink.
    pub remembers_approach: bool,
    /// What more games would have to tell before the run could go on from `end`.
    pub doubts: Vec<Doubt>,
    /// For a measured run that did not converge: how it goes on if the mean scores are taken as exact.
    pub point_estimate: Option<Box<Run>>,
}

/// The contenders' payoffs against the opponent cannot be told apart.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    pub opponent: usize,
    pub contenders: Vec<usize>,
}

pub struct Walker {
    pub variant: Variant,
    pub state: State,
    rng: ChaCha8Rng,
    /// The seat that the coin chose for the coming episode.
    seat: usize,
    episode: u64,
    episodes: u64,
    memory: u64,
    first_remembered: Option<State>,
    seats_held: Vec<u64>,
    walk: Vec<Step>,
    moves: u64,
}

impl Walker {
    pub fn new(variant: Variant, start: State, strategies: usize, plan: &Plan, mut rng: ChaCha8Rng) -> Self {
        Self {
            variant,
            state: start,
            seat: rng.random_range(0..2),
            rng,
            episode: 0,
            episodes: plan.episodes,
            memory: plan.memory,
            first_remembered: None,
            seats_held: vec![0; strategies],
            walk: vec![Step { episode: 0, state: start }],
            moves: 0,
        }
    }

    pub fn is_done(&self) -> bool {
        self.episode == self.episodes
    }

    /// The strategy that the coming episode may replace, and its opponent.
    pub fn facing(&self) -> (usize, usize) {
        (self.state[self.seat], self.state[1 - self.seat])
    }

    /// Draws one of the possible moves, and takes it if it is certain.
    pub fn try_move(&mut self, moves: &Moves) -> bool {
        let (own, opponent) = self.facing();
        let drawn = moves.possible(own, opponent).choose(&mut self.rng).copied();
        drawn
            .filter(|&next| moves.is_certain(own, next, opponent))
            .map(|next| self.end_episode(next))
            .is_some()
    }

    /// Draws among the certain moves alone, and stays if there is none.
    pub fn take_certain_move(&mut self, moves: &Moves) {
        if !self.try_move(moves) {
            let (own, opponent) = self.facing();
            let mut certain = moves.possible(own, opponent).to_vec();
            certain.retain(|&next| moves.is_certain(own, next, opponent));
            let next = certain.choose(&mut self.rng).map_or(own, |&next| next);
            self.end_episode(next);
        }
    }

    fn end_episode(&mut self, next: usize) {
        self.episode += 1;
        if self.state[self.seat] != next {
            self.state[self.seat] = next;
            self.moves += 1;
            if self.walk.len() <= MAX_STEPS_KEPT {
                self.walk.push(Step { episode: self.episode, state: self.state });
            }
        }
        if self.episodes - self.episode < self.memory {
            self.first_remembered.get_or_insert(self.state);
            self.state.into_iter().for_each(|strategy| self.seats_held[strategy] += 1);
        }
        self.seat = self.rng.random_range(0..2);
    }

    /// `otherwise` is the status unless the run has converged.
    pub fn finish(self, moves: &Moves, otherwise: Status) -> Run {
        let seats = self.seats_held.iter().sum::<u64>() as f64;
        let ([a, b], has_converged) = (self.state, moves.is_settled(self.state));
        let mut doubts = Vec::from(
            [(a, b), (b, a)]
                .map(|(own, opponent)| Doubt { opponent, contenders: moves.contenders(own, opponent) }),
        );
        doubts.retain(|doubt| !has_converged && !doubt.contenders.is_empty());
        doubts.dedup();
        Run {
            variant: self.variant,
            status: if has_converged { Status::Converged } else { otherwise },
            walk: self.walk,
            moves: self.moves,
            end: self.state,
            learnt: largest_first(self.seats_held.iter().map(|&held| held as f64 / seats)),
            remembers_approach: has_converged
                && self.first_remembered.is_some_and(|state| !moves.is_settled(state)),
            doubts,
            point_estimate: None,
        }
    }
}
