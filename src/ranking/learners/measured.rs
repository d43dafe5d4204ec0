//! Self-play on games that are played only when a step needs them.

use std::collections::HashSet;

use anyhow::Result;

use super::moves::Moves;
use super::walk::Walker;
use super::{Plan, Run, Status, learn_exact};
use crate::ranking::{Bounds, Results, Rigour, Samples, Variant, point_estimate, widest_first};

/// Where the learners get their games.
pub trait Arena {
    fn results(&self) -> Results;

    /// Adds `pairs` pairs of these players to the results. `false`: the budget does not allow it.
    fn play(&mut self, players: [usize; 2], pairs: u64) -> Result<bool>;
}

/// Each variant's runs. They take turns, so that one stuck on a tie cannot spend the others' budget.
pub fn learn_measured(arena: &mut dyn Arena, plan: &Plan, rigour: Rigour) -> Result<Vec<Run>> {
    let knowledge = Knowledge::of(&arena.results(), rigour);
    let strategies = knowledge.samples.players;
    let mut explorer = Explorer { arena, rigour, knowledge, refused: HashSet::new() };
    let walkers = plan.variants.iter().flat_map(|&variant| plan.walkers(variant, strategies));
    let mut walkers: Vec<(Walker, Status)> = walkers.map(|walker| (walker, Status::OutOfEpisodes)).collect();
    while walkers.iter().any(|(walker, _)| !walker.is_done()) {
        for (walker, obstacle) in &mut walkers {
            *obstacle = explorer.take_turn(walker)?.unwrap_or(*obstacle);
        }
    }
    let knowledge = explorer.knowledge;
    let estimate = point_estimate(&knowledge.samples)?;
    let finish = |(walker, obstacle): (Walker, Status)| {
        let moves = knowledge.moves(walker.variant);
        let mut run = walker.finish(moves, obstacle);
        if run.status != Status::Converged {
            let onward = Plan { variants: vec![run.variant], start: Some(run.end), restarts: 0, ..*plan };
            run.point_estimate = learn_exact(&estimate, &onward).pop().map(Box::new);
        }
        run
    };
    Ok(walkers.into_iter().map(finish).collect())
}

/// What the games so far allow.
struct Knowledge {
    samples: Samples,
    bounds: Bounds,
    /// By [`Variant`].
    moves: [Moves; 2],
}

impl Knowledge {
    fn of(results: &Results, rigour: Rigour) -> Self {
        let samples = Samples::of(results);
        let bounds = Bounds::measured(&samples, rigour);
        let moves = [Variant::Strict, Variant::Weak].map(|variant| Moves::new(variant, &bounds));
        Self { samples, bounds, moves }
    }

    fn moves(&self, variant: Variant) -> &Moves {
        &self.moves[variant as usize]
    }
}

struct Explorer<'a> {
    arena: &'a mut dyn Arena,
    rigour: Rigour,
    knowledge: Knowledge,
    /// The pairings whose next batch is beyond the budget, which never grows.
    refused: HashSet<[usize; 2]>,
}

impl Explorer<'_> {
    /// Walks on until an unresolved move calls for games, and plays one batch of them. Where there are
    /// none to be had it goes on by certain moves, and returns the reason.
    fn take_turn(&mut self, walker: &mut Walker) -> Result<Option<Status>> {
        let (mut obstacle, mut is_settled) = (None, false);
        let mut dead_ends = HashSet::new();
        while !walker.is_done() {
            if walker.try_move(self.knowledge.moves(walker.variant)) {
                continue;
            }
            if !is_settled && dead_ends.insert(walker.facing()) {
                // Within a sink, no game could change what is learnt.
                is_settled = self.knowledge.moves(walker.variant).is_settled(walker.state);
                if !is_settled {
                    match self.play_for(walker)? {
                        None => break,
                        reason => obstacle = reason,
                    }
                }
            }
            walker.take_certain_move(self.knowledge.moves(walker.variant));
        }
        Ok(obstacle)
    }

    /// Plays a batch for the widest entry that the walker's step depends on, or says why not.
    fn play_for(&mut self, walker: &Walker) -> Result<Option<Status>> {
        let (own, opponent) = walker.facing();
        let Knowledge { samples, bounds, .. } = &self.knowledge;
        let contenders = self.knowledge.moves(walker.variant).contenders(own, opponent);
        let mut pairings =
            widest_first(contenders.into_iter().map(|rival| [rival, opponent]), samples, bounds);
        pairings.retain(|&players| !samples.is_exhausted(players));
        let reason = if pairings.is_empty() { Status::OutOfOpenings } else { Status::OutOfBudget };
        for players in pairings {
            if !self.refused.contains(&players) && self.arena.play(players, samples.next_batch(players))? {
                self.knowledge = Knowledge::of(&self.arena.results(), self.rigour);
                return Ok(None);
            }
            self.refused.insert(players);
        }
        Ok(Some(reason))
    }
}
