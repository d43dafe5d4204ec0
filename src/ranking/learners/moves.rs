//! The moves that a variant certainly or possibly allows, given bounds on the payoffs.

use std::borrow::Cow;
use std::slice;

use super::State;
use crate::ranking::{Bounds, Edges, Variant};

pub struct Moves {
    variant: Variant,
    bounds: Bounds,
    best_responses: Edges,
    /// For each opponent: its possible best responses (strict), or everyone by falling upper bound (weak).
    replies: Vec<Vec<usize>>,
}

impl Moves {
    pub fn new(variant: Variant, bounds: &Bounds) -> Self {
        let best_responses = Edges::best_response(bounds);
        let replies_to = |opponent: usize| {
            let mut replies: Vec<usize> = (0..bounds.players()).collect();
            let upper = bounds.upper.column(opponent);
            match variant {
                Variant::Strict => replies.retain(|&reply| best_responses.possible[(opponent, reply)]),
                Variant::Weak => replies.sort_by(|&a, &b| upper[b].total_cmp(&upper[a])),
            }
            replies
        };
        let replies = (0..bounds.players()).map(replies_to).collect();
        Self { variant, bounds: bounds.clone(), best_responses, replies }
    }

    /// What `own` may become against `opponent`, itself included if it may stay. Never empty.
    pub fn possible(&self, own: usize, opponent: usize) -> Cow<'_, [usize]> {
        let replies = &self.replies[opponent];
        let is_as_good = |&reply: &usize| self.bounds.is_possibly_as_good(reply, own, opponent);
        match self.variant {
            Variant::Strict if self.best_responses.certain[(opponent, own)] => slice::from_ref(
                replies.iter().find(|&&reply| reply == own).expect("what is certain is possible"),
            )
            .into(),
            Variant::Strict => replies.into(),
            Variant::Weak if self.bounds.has_margin() => replies.iter().copied().filter(is_as_good).collect(),
            Variant::Weak => replies[..replies.partition_point(is_as_good)].into(),
        }
    }

    pub fn is_certain(&self, own: usize, next: usize, opponent: usize) -> bool {
        match self.variant {
            Variant::Strict => {
                self.best_responses.certain[(opponent, next)]
                    && (next == own || !self.best_responses.possible[(opponent, own)])
            }
            Variant::Weak => self.bounds.is_certainly_as_good(next, own, opponent),
        }
    }

    /// The strategies whose payoffs against `opponent` must be known better before all moves of `own` are.
    pub fn contenders(&self, own: usize, opponent: usize) -> Vec<usize> {
        let mut contenders = self.possible(own, opponent).into_owned();
        contenders.retain(|&next| !self.is_certain(own, next, opponent));
        if self.variant == Variant::Weak && !contenders.is_empty() {
            contenders.push(own);
        } else if self.bounds.has_margin() && !contenders.is_empty() {
            // A tie is known only once the best of the rivals is.
            contenders.clone_from(&self.replies[opponent]);
        }
        contenders.sort_unstable();
        contenders
    }

    /// Whether certain moves lead back to `state` from wherever possible ones lead: it then lies in a sink.
    pub fn is_settled(&self, state: State) -> bool {
        let onward = self.explore(state, |own, other, opponent| self.is_possible(own, other, opponent));
        let back = self.explore(state, |own, other, opponent| self.is_certain(other, own, opponent));
        onward.iter().zip(back).all(|(&is_reached, returns)| !is_reached || returns)
    }

    fn is_possible(&self, own: usize, next: usize, opponent: usize) -> bool {
        let Edges { certain, possible } = &self.best_responses;
        match self.variant {
            Variant::Strict => possible[(opponent, next)] && !certain[(opponent, own)],
            Variant::Weak => self.bounds.is_possibly_as_good(next, own, opponent),
        }
    }

    /// Marks the states that `start` leads to, where `leads(own, other, opponent)` changes one seat.
    fn explore(&self, start: State, leads: impl Fn(usize, usize, usize) -> bool) -> Vec<bool> {
        let count = self.bounds.players();
        let index = |[a, b]: State| a * count + b;
        let mut is_reached = vec![false; count * count];
        is_reached[index(start)] = true;
        let mut frontier = vec![start];
        while let Some([a, b]) = frontier.pop() {
            for other in 0..count {
                for (next, own, opponent) in [([other, b], a, b), ([a, other], b, a)] {
                    if !is_reached[index(next)] && leads(own, other, opponent) {
                        is_reached[index(next)] = true;
                        frontier.push(next);
                    }
                }
            }
        }
        is_reached
    }
}
