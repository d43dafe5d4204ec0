//! The loop over a node's moves, and the search of each.

use std::ops::ControlFlow::{self, Break, Continue};

use arrayvec::ArrayVec;

use super::node::{Best, Node};
use super::turns::Turns;
use super::{Search, Searched, Techniques};
use crate::game::{Outcome, Score};
use crate::search::{Depth, Heuristics, Picker, Searchable, Window};

pub(super) type PickerOf<G> = <<G as Searchable>::Heuristics as Heuristics<G>>::Picker;

/// Moves after this many go unpunished when a later one cuts.
const REMEMBERED_FAILURES: usize = 32;

/// A move about to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate<M> {
    pub mv: M,
    /// How many moves came before it.
    pub index: usize,
    pub is_quiet: bool,
    pub history: i32,
}

impl<G: Searchable> Search<'_, G> {
    /// Breaks with a score that is not to be stored.
    pub(super) fn search_moves<const PV: bool>(
        &mut self,
        node: &Node<G::Move>,
    ) -> Searched<ControlFlow<Score, Best<G::Move>>> {
        let mut window = node.window;
        let mut best = Best { score: -Score::INFINITE, mv: None };
        let mut failed = ArrayVec::<G::Move, REMEMBERED_FAILURES>::new();
        let mut turns = Turns::new(node, self.ply);
        let mut seen = 0;
        while let Some(mv) = self.next_turn(&mut turns, node, seen)? {
            if Some(mv) == node.excluded {
                continue;
            }
            let candidate = self.candidate(mv, seen, turns.picker.promise());
            seen += 1;
            if self.may_prune(window, best.score)
                && self.prunes_move::<PV>(node, candidate, &mut turns.picker)
            {
                best.score = best.score.max(self.worth_of_pruned(node, candidate));
                continue;
            }
            let extension = match self.singular_extension(node, mv)? {
                Break(score) => return Ok(Break(score)),
                Continue(extension) => extension,
            };
            let score = self.search_move::<PV>(node, candidate, window, extension, best.score)?;
            self.end_turn(&mut turns);
            best.score = best.score.max(score);
            if score > window.alpha {
                best.mv = Some(mv);
                if PV {
                    self.extend_variation(mv);
                }
                if score >= window.beta {
                    let depth = node.depth + self.emphasis(node, window, score);
                    self.worker.heuristics.learn_cutoff(&self.game, mv, &failed, depth, self.ply);
                    best.score = self.blended(score, window.beta, node.depth);
                    break;
                }
                window.alpha = score;
            } else if !failed.is_full() {
                failed.push(mv);
            }
            // Another thread may have finished the node meanwhile.
            if !PV
                && self.shares(node)
                && let Some(score) = self.table_cutoff(self.probe_table(node.depth), window, node.depth)
            {
                return Ok(Break(score));
            }
        }
        if seen == 0 {
            return Ok(Break(if node.excluded.is_some() { window.alpha } else { self.final_score() }));
        }
        Ok(Continue(best))
    }

    /// What a node of this depth returns for a move that has passed beta.
    fn blended(&self, score: Score, beta: Score, depth: Depth) -> Score {
        let blends = self.tuning().blends_cutoffs && self.uses(Techniques::FUTILITY);
        if blends && !score.is_decided() && !beta.is_decided() {
            score - (score - beta) / (depth + 1)
        } else {
            score
        }
    }

    /// The score of a position with no legal move.
    #[cold]
    pub(super) fn final_score(&self) -> Score {
        self.with_contempt(self.game.outcome().unwrap_or(Outcome::DRAW).score(self.ply))
    }

    pub(super) fn candidate(&self, mv: G::Move, index: usize, promise: i32) -> Candidate<G::Move> {
        let history = self.worker.heuristics.history(&self.game, mv, self.ply) + promise;
        Candidate { mv, index, is_quiet: G::Heuristics::is_quiet(&self.game, mv), history }
    }

    /// Principal variation search (PVS), or NegaScout: the first move gets the whole window; the others a null
    /// window, and more only if they pass.
    pub(super) fn search_move<const PV: bool>(
        &mut self,
        node: &Node<G::Move>,
        candidate: Candidate<G::Move>,
        window: Window,
        extension: Depth,
        best_score: Score,
    ) -> Searched {
        self.play_leaving(candidate.mv, node.depth - 1);
        let cost = Depth::from(!G::is_pass(candidate.mv));
        let mut depth = node.depth - cost + self.with_forcing_extension(node, candidate, extension);
        let scout = -Window::above(window.alpha);
        let mut score = window.beta;
        if candidate.index > 0 || !PV {
            let reduction = if self.seeks_short_mate(window) { 0 } else { self.reduction(node, candidate) };
            let reduced = (depth - reduction).max(1).min(depth);
            self.pending_reduction = depth - reduced;
            score = -self.search::<false>(scout, reduced, reduced < depth || !node.is_cut_node)?;
            if score > window.alpha && reduced < depth {
                depth += self.research_extension(score, best_score);
                score = -self.search::<false>(scout, depth, !node.is_cut_node)?;
            }
        }
        if PV && score > window.alpha {
            score = -self.search::<true>(-window, depth, false)?;
        }
        self.undo();
        Ok(score)
    }
}
