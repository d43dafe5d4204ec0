//! One node of the search, step by step.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::Ordering::Relaxed;

use super::attack::Role;
use super::table::{Entry, Selectivity};
use super::{Search, Searched, Techniques};
use crate::game::{MAX_PLY, Score};
use crate::search::{Bound, Depth, Evaluator, Heuristics, Oracle, Searchable, Window};

/// With a draw by rule this near, stored scores may come from paths on which it was not.
const DRAW_RULE_HORIZON: usize = 10;
/// An exact value is stored as if searched this much deeper than asked.
const ORACLE_DEPTH_BONUS: Depth = 6;

/// What is known about a node before its moves are searched.
pub(super) struct Node<M> {
    pub window: Window,
    pub depth: Depth,
    /// The node is expected to fail high.
    pub expects_cut: bool,
    pub is_forced: bool,
    /// The node is, or once was, on a principal variation.
    pub was_pv: bool,
    /// The evaluation has risen since the mover's last turn.
    pub is_improving: bool,
    pub role: Option<Role>,
    pub entry: Option<Entry<M>>,
    pub table_move: Option<M>,
    /// The move that a singular search leaves out.
    pub excluded: Option<M>,
    pub raw_evaluation: Score,
    pub evaluation: Score,
    /// The evaluation, or the table's score where that says more.
    pub estimate: Score,
    /// The search's doubts when it came to the node.
    pub earlier_doubts: u64,
}

/// The result of searching a node's moves.
pub(super) struct Best<M> {
    pub score: Score,
    /// `None` unless a move raised alpha.
    pub mv: Option<M>,
}

impl<G: Searchable> Search<'_, G> {
    /// Searches the current position as if it lay inside a tree.
    pub fn inner_node(&mut self, window: Window, depth: Depth) -> Searched {
        self.root_depth = depth;
        if window.beta - window.alpha > 1 {
            self.search::<true>(window, depth, false)
        } else {
            self.search::<false>(window, depth, false)
        }
    }

    /// The move that the table has for the current position.
    pub fn table_move(&self) -> Option<G::Move> {
        self.probe_table(0)?.best_move
    }

    /// The fail-soft score of the current position. Only `PV` nodes have an open window.
    #[inline(always)]
    pub(super) fn search<const PV: bool>(
        &mut self,
        window: Window,
        depth: Depth,
        expects_cut: bool,
    ) -> Searched {
        if depth > 0 {
            self.search_node::<PV>(window, depth, expects_cut)
        } else if G::Heuristics::HAS_HORIZON_MOVES || G::Heuristics::is_forced(&self.game) {
            self.quiesce::<PV>(window)
        } else {
            self.enter::<PV>()?;
            Ok(self.worker.evaluator.evaluate(&self.game))
        }
    }

    fn search_node<const PV: bool>(&mut self, window: Window, depth: Depth, expects_cut: bool) -> Searched {
        self.enter::<PV>()?;
        let window = match self.narrow(window) {
            Break(score) => return Ok(score),
            Continue(window) => window,
        };
        self.worker.evaluator.prepare(&self.game);
        let entry = if PV || self.is_worth_the_table(depth) { self.probe_table(depth) } else { None };
        if !PV && let Some(score) = self.table_cutoff(entry, window, depth) {
            return Ok(score);
        }
        if !PV
            && self.is_solving(depth)
            && let Some(score) = self.settle_endgame(window, depth)
        {
            return Ok(score);
        }
        let mut node = self.assess::<PV>(window, depth, expects_cut, entry);
        self.learn_from_last_move(&node);
        let oracle_says = self.consult_oracle();
        if let Some((score, bound)) = oracle_says
            && window.is_answered_by(score, bound)
        {
            self.store(&node, depth + ORACLE_DEPTH_BONUS, score, bound, None);
            return Ok(score);
        }
        if !PV && let Some(score) = self.prune_node(&node)? {
            return Ok(score);
        }
        node.depth -= self.internal_reduction::<PV>(&node);

        let mut best = match self.search_moves::<PV>(&node)? {
            Break(score) => return Ok(score),
            Continue(best) => best,
        };
        match oracle_says {
            Some((floor, Bound::Lower)) => best.score = best.score.max(floor),
            Some((ceiling, Bound::Upper)) => best.score = best.score.min(ceiling),
            _ => {}
        }
        let bound = window.bound_of(best.score);
        self.learn_evaluation_error(&node, &best, bound);
        self.store(&node, node.depth, best.score, bound, best.mv);
        Ok(best.score)
    }

    /// Narrows the window to what the position can be worth, or settles the node without a search.
    #[inline(always)]
    pub(super) fn narrow(&mut self, window: Window) -> ControlFlow<Score, Window> {
        let (least, most) = G::Heuristics::known_bounds(&self.game, self.ply);
        if least == most || least >= window.beta {
            Break(least)
        } else if most <= window.alpha {
            Break(most)
        } else if self.ply >= MAX_PLY {
            Break(self.worker.evaluator.evaluate(&self.game))
        } else {
            // A score on the known bound itself stays inside the window, so that its line is kept.
            Continue(Window { alpha: window.alpha.max(least - 1), beta: window.beta.min(most + 1) })
        }
    }

    /// The table's entry, without its score if that does not hold for this search and this path.
    #[inline(always)]
    pub(super) fn probe_table(&self, depth: Depth) -> Option<Entry<G::Move>> {
        let mut entry = self.table.probe(self.game.key())?;
        let comes_too_late = |plies| plies > G::Heuristics::plies_until_draw(&self.game);
        if !entry.selectivity.answers(self.selectivity_at(depth))
            || entry.score.mate_distance().is_some_and(comes_too_late)
        {
            entry.bound = None;
        }
        entry.score = entry.score.seen_from_root(self.ply);
        Some(entry)
    }

    #[inline(always)]
    pub(super) fn table_cutoff(
        &mut self,
        entry: Option<Entry<G::Move>>,
        window: Window,
        depth: Depth,
    ) -> Option<Score> {
        let entry = entry?;
        let is_deep_enough =
            if self.uses(Techniques::TABLE_GRAFTS) { entry.depth >= depth } else { entry.depth == depth };
        let answers = is_deep_enough
            && window.is_answered_by(entry.score, entry.bound?)
            && G::Heuristics::plies_until_draw(&self.game) > DRAW_RULE_HORIZON;
        self.doubts +=
            u64::from(answers && self.is_solving(depth) && entry.selectivity != Selectivity::EXACT);
        answers.then_some(entry.score)
    }

    /// Evaluates the position and gathers what the later steps ask about it.
    #[inline(always)]
    pub(super) fn assess<const PV: bool>(
        &mut self,
        window: Window,
        depth: Depth,
        expects_cut: bool,
        entry: Option<Entry<G::Move>>,
    ) -> Node<G::Move> {
        let is_forced = G::Heuristics::is_forced(&self.game);
        let (raw_evaluation, evaluation) =
            if is_forced { (Score::DRAW, Score::DRAW) } else { self.evaluate(entry) };
        self.evaluations[self.ply] = (!is_forced).then_some(evaluation);
        if depth > 0 || is_forced {
            self.worker.heuristics.survey(&self.game, self.ply);
        }
        Node {
            role: if depth > 0 { self.role_in_attack(window, self.evaluations[self.ply]) } else { None },
            window,
            depth,
            expects_cut,
            is_forced,
            was_pv: PV || entry.is_some_and(|entry| entry.was_pv),
            is_improving: !is_forced && self.is_improving(evaluation),
            entry,
            table_move: entry.and_then(|entry| entry.best_move),
            excluded: None,
            raw_evaluation,
            evaluation,
            estimate: self.estimate(entry, evaluation),
            earlier_doubts: self.doubts,
        }
    }

    /// The raw and the corrected evaluation.
    #[inline(always)]
    fn evaluate(&mut self, entry: Option<Entry<G::Move>>) -> (Score, Score) {
        let raw = match entry {
            Some(entry) => entry.evaluation,
            None => self.worker.evaluator.evaluate(&self.game),
        };
        let corrects = self.uses(Techniques::CORRECTION_HISTORY);
        (raw, if corrects { self.worker.heuristics.corrected(&self.game, raw) } else { raw })
    }

    #[inline(always)]
    fn estimate(&self, entry: Option<Entry<G::Move>>, evaluation: Score) -> Score {
        match entry {
            Some(Entry { score, bound: Some(bound), .. })
                if self.uses(Techniques::TABLE_GRAFTS)
                    && !score.is_decided()
                    && bound.improves_on(score, evaluation) =>
            {
                score
            }
            _ => evaluation,
        }
    }

    #[inline(always)]
    fn is_improving(&self, evaluation: Score) -> bool {
        let plies_ago = |plies| self.evaluations[self.ply.checked_sub(plies)?];
        plies_ago(2).or_else(|| plies_ago(4)).is_none_or(|earlier| evaluation > earlier)
    }

    #[inline(always)]
    fn consult_oracle(&mut self) -> Option<(Score, Bound)> {
        if !self.consults_oracle {
            return None;
        }
        let known = self.shared.oracle.probe(&mut self.game, self.ply)?;
        self.shared.counters.oracle_hits.fetch_add(1, Relaxed);
        Some(known)
    }

    /// Without a table move the ordering is poor; a shallower search finds one for the next visit.
    #[inline(always)]
    fn internal_reduction<const PV: bool>(&self, node: &Node<G::Move>) -> Depth {
        Depth::from(
            self.uses(Techniques::INTERNAL_REDUCTIONS)
                && (PV || node.expects_cut)
                && node.table_move.is_none()
                && node.depth >= self.tuning().internal_reduction_min_depth,
        )
    }

    /// Only on a first visit, or the moves of the principal variations would be rewarded again and again.
    #[inline(always)]
    fn learn_from_last_move(&mut self, node: &Node<G::Move>) {
        if node.entry.is_none()
            && let [.., Some(before), Some(now)] = self.evaluations[..=self.ply]
        {
            self.worker.heuristics.learn_gain(&self.game, -now - before, self.ply);
        }
    }

    #[inline(always)]
    fn learn_evaluation_error(&mut self, node: &Node<G::Move>, best: &Best<G::Move>, bound: Bound) {
        if self.uses(Techniques::CORRECTION_HISTORY)
            && !node.is_forced
            && !best.score.is_decided()
            && bound.improves_on(best.score, node.evaluation)
            && best.mv.is_none_or(|mv| G::Heuristics::is_quiet(&self.game, mv))
        {
            self.worker.heuristics.learn_error(&self.game, best.score - node.evaluation, node.depth);
        }
    }

    #[inline(always)]
    pub(super) fn store(
        &self,
        node: &Node<G::Move>,
        depth: Depth,
        score: Score,
        bound: Bound,
        mv: Option<G::Move>,
    ) {
        let entry = Entry {
            best_move: mv,
            score: score.seen_from_node(self.ply),
            bound: Some(bound),
            evaluation: node.raw_evaluation,
            depth,
            was_pv: node.was_pv,
            selectivity: self.selectivity_of(node),
        };
        if node.was_pv || self.is_worth_the_table(depth) {
            self.table.store(self.game.key(), entry);
        }
    }
}
