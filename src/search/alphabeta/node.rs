//! One node of the search, step by step.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::Ordering::Relaxed;

use super::attack::Role;
use super::transposition::{Entry, Selectivity};
use super::{Search, Searched, Techniques};
use crate::game::{MAX_PLY, Ply, Score};
use crate::search::{Bound, Depth, Evaluator, Heuristics, Oracle, Searchable, Window};

/// With a draw by rule this near, stored scores may come from paths on which it was not.
const DRAW_RULE_MARGIN: usize = 10;
/// An exact value is stored as if searched this much deeper than asked.
const ORACLE_DEPTH_BONUS: Depth = 6;

/// What is known about a node before its moves are searched.
pub(super) struct Node<M> {
    pub window: Window,
    pub depth: Depth,
    /// The node is expected to fail high.
    pub is_cut_node: bool,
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

impl<M> Node<M> {
    /// Whether a cut at beta would go against what the search expects here.
    pub fn would_surprise(&self) -> bool {
        !self.is_cut_node || self.was_pv
    }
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
    pub(super) fn search<const PV: bool>(
        &mut self,
        window: Window,
        depth: Depth,
        is_cut_node: bool,
    ) -> Searched {
        if depth > 0 {
            self.search_node::<PV>(window, depth, is_cut_node)
        } else if G::Heuristics::HAS_QUIESCENCE || G::Heuristics::is_forced(&self.game) {
            self.quiesce::<PV>(window)
        } else {
            self.enter::<PV>()?;
            Ok(self.worker.evaluator.evaluate(&self.game))
        }
    }

    fn search_node<const PV: bool>(&mut self, window: Window, depth: Depth, is_cut_node: bool) -> Searched {
        self.enter::<PV>()?;
        let reduction = std::mem::take(&mut self.pending_reduction);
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
        let mut node = self.assess::<PV>(window, depth, is_cut_node, entry);
        self.learn_from_last_move(&node);
        let oracle_says = self.consult_oracle(depth);
        if let Some((score, bound)) = oracle_says
            && window.is_answered_by(score, bound)
        {
            self.store(&node, depth + ORACLE_DEPTH_BONUS, score, bound, None);
            return Ok(score);
        }
        node.depth += self.in_hindsight(&node, reduction);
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
        if best.mv.is_none() {
            self.learn_from_fail_low::<PV>(&node, best.score);
        }
        self.learn_correction(&node, &best, bound);
        self.store(&node, node.depth, best.score, bound, best.mv);
        Ok(best.score)
    }

    /// Narrows the window to what the position can be worth, or settles the node without a search.
    pub(super) fn narrow(&mut self, window: Window) -> ControlFlow<Score, Window> {
        let (least, most) = G::Heuristics::known_bounds(&self.game, self.ply);
        if least == most {
            Break(self.with_contempt(least))
        } else if least >= window.beta {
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

    /// A draw as the mover values it. Any other score stays as it is.
    pub(super) fn with_contempt(&self, score: Score) -> Score {
        if self.tuning().draw_rules.is_none() || score != Score::DRAW {
            score
        } else {
            Score(if self.ply.is_multiple_of(2) { -self.shared.contempt } else { self.shared.contempt })
        }
    }

    pub(super) fn plies_until_draw(&self) -> Ply {
        self.tuning().draw_rules.as_ref().map_or(Ply::MAX, |rules| (rules.plies_left)(&self.game))
    }

    /// The table's entry, without its score if that does not hold for this search and this path.
    #[inline(always)]
    pub(super) fn probe_table(&self, depth: Depth) -> Option<Entry<G::Move>> {
        let mut entry = self.table.probe(self.game.zobrist_key())?;
        let comes_too_late = |plies| plies > self.plies_until_draw();
        if !entry.selectivity.answers(self.selectivity_at(depth))
            || entry.score.mate_distance().is_some_and(comes_too_late)
        {
            entry.bound = None;
        }
        entry.score = entry.score.seen_from_root(self.ply);
        Some(entry)
    }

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
            && self.plies_until_draw() > DRAW_RULE_MARGIN;
        self.doubts +=
            u64::from(answers && self.is_solving(depth) && entry.selectivity != Selectivity::EXACT);
        answers.then_some(entry.score)
    }

    /// Evaluates the position and gathers what the later steps ask about it.
    pub(super) fn assess<const PV: bool>(
        &mut self,
        window: Window,
        depth: Depth,
        is_cut_node: bool,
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
            is_cut_node,
            is_forced,
            was_pv: PV || entry.is_some_and(|entry| entry.was_pv),
            is_improving: !is_forced && self.is_improving(evaluation),
            entry,
            // An endgame wants the move that is soonest proven, which an estimate's best move seldom is.
            table_move: entry
                .filter(|entry| entry.depth >= depth || !self.is_solving(depth))
                .and_then(|entry| entry.best_move),
            excluded: None,
            raw_evaluation,
            evaluation,
            estimate: self.estimate(entry, evaluation),
            earlier_doubts: self.doubts,
        }
    }

    /// The raw and the corrected evaluation.
    fn evaluate(&mut self, entry: Option<Entry<G::Move>>) -> (Score, Score) {
        let raw = match entry {
            Some(entry) => entry.evaluation,
            None => self.worker.evaluator.evaluate(&self.game),
        };
        match &self.tuning().correction_history {
            // An ending that cannot be won is no more winnable for what similar positions did.
            _ if raw == Score::DRAW => (raw, self.with_contempt(raw)),
            Some(history) if self.uses(Techniques::CORRECTION_HISTORY) => {
                (raw, (history.corrected)(&self.worker.heuristics, &self.game, raw))
            }
            _ => (raw, raw),
        }
    }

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

    fn is_improving(&self, evaluation: Score) -> bool {
        let plies_ago = |plies| self.evaluations[self.ply.checked_sub(plies)?];
        plies_ago(2).or_else(|| plies_ago(4)).is_none_or(|earlier| evaluation > earlier)
    }

    fn consult_oracle(&mut self, depth: Depth) -> Option<(Score, Bound)> {
        if !self.consults_oracle {
            return None;
        }
        let (score, bound) = self.shared.oracle.probe(&mut self.game, depth, self.ply)?;
        self.shared.counters.oracle_hits.fetch_add(1, Relaxed);
        Some((self.with_contempt(score), bound))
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
            self.table.store(self.game.zobrist_key(), entry);
        }
    }
}
