//! Tries that cost next to nothing. Beside heuristic pruning a failed check costs more than a cut saves, so these
//! search little or not at all.

use std::ops::Range;

use super::plan::Try;
use crate::game::{Ply, Score};
use crate::search::alphabeta::attack::Role;
use crate::search::alphabeta::moves::PickerOf;
use crate::search::alphabeta::node::Node;
use crate::search::alphabeta::{Search, Searched};
use crate::search::{Bound, Depth, Heuristics, Picker, Scope, Searchable, Window};

/// A try that would save fewer plies is answered by the table alone.
const MIN_PLIES_SAVED: Depth = 3;
/// The stages of each of a game's situations. The second is for a mover who is improving, and the last two are spare.
const SITUATIONS_OF_SEARCH: usize = 4;

pub struct CheapTries<G: Searchable> {
    /// Whether matches favour them. If not, they are made only on request.
    pub gain_in_play: bool,
    /// Of the static tries, which are reverse futility with a fitted margin.
    pub max_static_height: Depth,
    /// A stored upper bound may cut too. That does harm in a game of sacrifices, which look bad to every
    /// shallow search.
    pub cuts_towards_alpha: bool,
    /// How many kinds of position have margins of their own in the linear model.
    pub situations: usize,
    /// The kind of a surveyed position, by how far its evaluation can be trusted.
    pub situation: fn(&G::Heuristics, &G, Ply) -> usize,
}

/// The stages of the static tries: each of the game's situations with each of the search's. The position model
/// has only the first.
pub fn situations<G: Searchable>() -> Range<usize> {
    let first = G::Heuristics::STAGES + 1;
    let of_game = G::Heuristics::TUNING.cheap_tries.map_or(1, |tries| tries.situations);
    first..first + SITUATIONS_OF_SEARCH * of_game
}

impl<G: Searchable> Search<'_, G> {
    /// Whether the evaluation alone puts the node above beta. Where the search expects otherwise, a wrong cut is
    /// both likelier and more harmful, so only an expected cut is tried.
    pub(in crate::search::alphabeta) fn static_try(&mut self, node: &Node<G::Move>) -> bool {
        let Some(tries) = &self.tuning().cheap_tries else { return false };
        let plan = &self.shared.settings.probcut;
        let is_wanted = plan.cuts_at(node.depth) || self.worker.observer.is_some();
        let applies = node.depth <= tries.max_static_height && !node.would_surprise();
        if !applies || !is_wanted || !self.selectivity.is_heuristic() {
            return false;
        }
        let situation = || {
            SITUATIONS_OF_SEARCH * (tries.situation)(&self.worker.heuristics, &self.game, self.ply)
                + usize::from(node.is_improving)
        };
        let stage = situations::<G>().start + if plan.is_positional() { 0 } else { situation() };
        self.announce_turn(stage, node);
        let Some(planned) = plan.tries(stage, node.depth).first() else { return false };
        // The rows were fitted to the bare evaluation. A higher estimate holds gains that their shift counts again.
        let shallow = node.raw_evaluation.min(node.estimate);
        plan.attempt(planned, node.window.beta, Bound::Lower, || self.features(node)).is_some_and(|attempt| {
            shallow >= attempt.window.beta && self.announce_cut(stage, node, attempt, shallow)
        })
    }

    /// The other tries. Each is answered by the table, or else by the moves of quiescence, such as good captures.
    /// A cut is not stored, since the table keeps the check's own result, which would cut again.
    pub(super) fn cheap_tries(&mut self, node: &Node<G::Move>, stage: usize) -> Searched<Option<Score>> {
        if node.role == Some(Role::Defender) {
            return Ok(None);
        }
        let (plan, mut features) = (&self.shared.settings.probcut, None);
        if let Some(score) = self.stored_try_towards_alpha(node, stage, plan.tries(stage, node.depth)) {
            return Ok(Some(score));
        }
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

    /// The deepest of `tries` that an upper bound in the table can answer.
    fn stored_try_towards_alpha(
        &mut self,
        node: &Node<G::Move>,
        stage: usize,
        tries: &[Try],
    ) -> Option<Score> {
        self.tuning().cheap_tries.as_ref().filter(|it| it.cuts_towards_alpha)?;
        let (entry, alpha) = (node.entry?, node.window.alpha);
        if entry.bound? == Bound::Lower || entry.score > alpha || entry.score.is_decided() {
            return None;
        }
        let planned = tries.iter().rfind(|planned| planned.depth <= entry.depth)?;
        let attempt =
            self.shared.settings.probcut.attempt(planned, alpha, Bound::Upper, || self.features(node))?;
        (entry.score <= attempt.window.alpha && self.announce_cut(stage, node, attempt, entry.score))
            .then(|| alpha - (alpha - entry.score) / 3)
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
