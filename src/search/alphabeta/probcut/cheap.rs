//! Tries that cost next to nothing. Beside heuristic pruning a failed check costs more than a cut saves, and
//! a sacrifice looks bad to every shallow search, so these cut only upward and search little or not at all.

use std::ops::Range;

use crate::game::{Ply, Score};
use crate::search::alphabeta::attack::Role;
use crate::search::alphabeta::moves::PickerOf;
use crate::search::alphabeta::node::Node;
use crate::search::alphabeta::{Search, Searched};
use crate::search::{Bound, Depth, Heuristics, Picker, Scope, Searchable, Window};

/// A try that would save fewer plies is answered by the table alone.
const MIN_PLIES_SAVED: Depth = 3;
/// Whether the mover is improving, and whether a cut would be a surprise.
const SITUATIONS_OF_SEARCH: usize = 4;

/// Reverse futility takes its margins from the ProbCut table, if that has them.
pub struct StaticTries<G: Searchable> {
    pub max_height: Depth,
    /// How many kinds of position have margins of their own in the linear model.
    pub situations: usize,
    /// The kind of a surveyed position, by how far its evaluation can be trusted.
    pub situation: fn(&G::Heuristics, &G, Ply) -> usize,
}

/// The stages of the static tries: each of the game's situations with each of the search's. The position model
/// has only the first.
pub fn situations<G: Searchable>() -> Range<usize> {
    let first = G::Heuristics::STAGES + 1;
    let of_game = G::Heuristics::TUNING.static_tries.map_or(1, |tries| tries.situations);
    first..first + SITUATIONS_OF_SEARCH * of_game
}

impl<G: Searchable> Search<'_, G> {
    /// Whether the evaluation alone puts the node above beta, which is reverse futility with a fitted margin.
    /// `None` if the table has no such margin for this node.
    pub(in crate::search::alphabeta) fn static_try(&mut self, node: &Node<G::Move>) -> Option<bool> {
        let tries = self.tuning().static_tries.as_ref()?;
        let plan = &self.shared.settings.probcut;
        let is_wanted = plan.cuts_at(node.depth) || self.worker.observer.is_some();
        if node.depth > tries.max_height || !is_wanted || !self.selectivity.is_heuristic() {
            return None;
        }
        let situation = || {
            SITUATIONS_OF_SEARCH * (tries.situation)(&self.worker.heuristics, &self.game, self.ply)
                + 2 * usize::from(node.would_surprise())
                + usize::from(node.is_improving)
        };
        let stage = situations::<G>().start + if plan.is_positional() { 0 } else { situation() };
        self.announce_turn(stage, node);
        let planned = plan.tries(stage, node.depth).first()?;
        let attempt = plan.attempt(planned, node.window.beta, Bound::Lower, || self.features(node))?;
        Some(node.estimate >= attempt.window.beta && self.announce_cut(stage, node, attempt, node.estimate))
    }

    /// The other tries. Each is answered by the table, or else by the moves of quiescence, such as good captures.
    /// A cut is not stored, since the table keeps the check's own result, which would cut again.
    pub(super) fn cheap_tries(&mut self, node: &Node<G::Move>, stage: usize) -> Searched<Option<Score>> {
        if node.role == Some(Role::Defender) {
            return Ok(None);
        }
        let (plan, mut features) = (&self.shared.settings.probcut, None);
        for planned in plan.tries(stage, node.depth) {
            let entry = node.entry.filter(|entry| entry.depth >= planned.depth && entry.bound.is_some());
            let may_search = G::Heuristics::HAS_QUIESCENCE && node.depth - planned.depth >= MIN_PLIES_SAVED;
            if entry.is_none() && !may_search {
                break;
            }
            let features = || *features.get_or_insert_with(|| self.features(node));
            let Some(attempt) = plan.attempt(planned, node.window.beta, Bound::Lower, features) else {
                continue;
            };
            let window = attempt.window;
            let shallow = match entry {
                Some(entry) if entry.score < window.beta => None,
                Some(entry) if entry.bound != Some(Bound::Upper) => {
                    Some(entry.score).filter(|it| !it.is_decided())
                }
                _ => (may_search && self.quiescence_move_reaches(node, window, attempt.depth)?)
                    .then_some(window.beta),
            };
            if shallow.is_some_and(|shallow| self.announce_cut(stage, node, attempt, shallow)) {
                // Like a static cut, it passes on half of its lead.
                return Ok(Some(node.window.beta + (window.beta - node.window.beta).max(0) / 2));
            }
        }
        Ok(None)
    }

    fn quiescence_move_reaches(
        &mut self,
        node: &Node<G::Move>,
        window: Window,
        depth: Depth,
    ) -> Searched<bool> {
        let mut picker = PickerOf::<G>::new(Scope::Quiescence, node.table_move, self.ply);
        while let Some(mv) = picker.next(&self.game, &self.worker.heuristics, &mut self.worker.evaluator) {
            if let Some(exchange) = &self.tuning().static_exchange
                && !(exchange.is_at_least)(&self.game, mv, (window.beta - node.evaluation) / 2)
            {
                continue;
            }
            self.play(mv);
            let reaches = -self.quiesce::<false>(-window)? >= window.beta
                && (depth <= 1
                    || -self.search::<false>(-window, depth - 1, !node.is_cut_node)? >= window.beta);
            self.undo();
            if reaches {
                self.store(node, depth, window.beta, Bound::Lower, Some(mv));
                return Ok(true);
            }
        }
        Ok(false)
    }
}
