//! The loop over a node's moves: which to skip, which to extend, which to reduce.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::attack::Role;
use super::node::{Best, Node};
use super::turns::Turns;
use super::{Search, Searched, Techniques};
use crate::game::{Outcome, Score};
use crate::search::{Bound, Depth, Heuristics, Picker, Searchable, Window};

pub(super) type PickerOf<G> = <<G as Searchable>::Heuristics as Heuristics<G>>::Picker;

/// Reductions are summed in fractions of a ply.
const ONE_PLY: i32 = 1024;
/// Moves after this many go unpunished when a later one cuts.
const REMEMBERED_FAILURES: usize = 32;
const LOG_SCALE: i32 = 32;

static SCALED_LOGS: LazyLock<[u8; 64]> =
    LazyLock::new(|| std::array::from_fn(|n| ((n.max(1) as f64).ln() * f64::from(LOG_SCALE)).round() as u8));

/// A move about to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate<M> {
    mv: M,
    /// How many moves came before it.
    index: usize,
    is_quiet: bool,
    history: i32,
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

    /// The plies that a cut counts for in the history beyond the node's own.
    #[inline(always)]
    fn emphasis(&self, node: &Node<G::Move>, window: Window, score: Score) -> Depth {
        let is_unforeseen = !node.is_forced && node.evaluation <= window.alpha;
        match self.tuning().emphatic_cutoff_margin {
            0 => 0,
            margin => Depth::from(is_unforeseen) + Depth::from(score > window.beta + margin),
        }
    }

    /// The score of a position with no legal move.
    #[cold]
    pub(super) fn final_score(&self) -> Score {
        self.game.outcome().unwrap_or(Outcome::DRAW).score(self.ply)
    }

    #[inline(always)]
    pub(super) fn candidate(&self, mv: G::Move, index: usize, promise: i32) -> Candidate<G::Move> {
        let history = self.worker.heuristics.history(&self.game, mv, self.ply) + promise;
        Candidate { mv, index, is_quiet: G::Heuristics::is_quiet(&self.game, mv), history }
    }

    /// A mate score must rest on every defence. So until some move avoids a loss nothing is pruned, or else the
    /// node's score is no mate.
    #[inline(always)]
    fn may_prune(&self, window: Window, best_score: Score) -> bool {
        let hopeless = self.tuning().hopeless_score;
        !best_score.is_loss() || hopeless > 0 && best_score > -Score::INFINITE && window.alpha.0 >= -hopeless
    }

    /// The most that a pruned move is taken to be worth.
    #[inline(always)]
    fn worth_of_pruned(&self, node: &Node<G::Move>, candidate: Candidate<G::Move>) -> Score {
        let depth = self.likely_depth(node, candidate);
        match self.tuning().hopeless_score {
            0 => -Score::INFINITE,
            _ if self.is_futile(node, depth) => node.evaluation + self.futility_margin(depth),
            hopeless => Score(-hopeless).min(node.window.alpha),
        }
    }

    #[inline(always)]
    fn seeks_short_mate(&self, window: Window) -> bool {
        window.alpha >= Score::mate_in(self.tuning().shortest_mate_plies as usize)
    }

    #[inline(always)]
    fn likely_depth(&self, node: &Node<G::Move>, candidate: Candidate<G::Move>) -> Depth {
        (node.depth - self.usual_reduction(node.depth, candidate.index) / ONE_PLY).max(0)
    }

    #[inline(always)]
    fn futility_margin(&self, depth: Depth) -> i32 {
        self.tuning().futility_margin + self.tuning().futility_margin_per_ply * depth
    }

    #[inline(always)]
    fn prunes_move<const PV: bool>(
        &self,
        node: &Node<G::Move>,
        candidate: Candidate<G::Move>,
        picker: &mut PickerOf<G>,
    ) -> bool {
        if self.seeks_short_mate(node.window) {
            return false;
        }
        let loses_too_much =
            || self.loses_exchange(candidate.mv, self.tuning().capture_exchange_loss_per_ply * node.depth);
        if !candidate.is_quiet {
            return loses_too_much();
        }
        let likely_depth = self.likely_depth(node, candidate);
        let is_hopeless = !PV && self.is_too_late(node, candidate) || self.is_futile(node, likely_depth);
        if is_hopeless {
            picker.skip_quiet_moves();
        }
        let is_forcing = || G::Heuristics::is_forcing(&self.game, candidate.mv);
        if (is_hopeless || self.has_bad_history(node, candidate)) && !is_forcing() {
            return true;
        }
        let allowed_loss = self.tuning().quiet_exchange_loss_per_square_ply * likely_depth * likely_depth;
        self.loses_exchange(candidate.mv, allowed_loss) && (!is_forcing() || loses_too_much())
    }

    #[inline(always)]
    fn is_too_late(&self, node: &Node<G::Move>, candidate: Candidate<G::Move>) -> bool {
        let count = self.tuning().late_move_count + node.depth * node.depth;
        self.uses(Techniques::LATE_MOVE_PRUNING)
            && candidate.index as i32 >= if node.is_improving { count } else { count / 2 }
    }

    #[inline(always)]
    fn has_bad_history(&self, node: &Node<G::Move>, candidate: Candidate<G::Move>) -> bool {
        self.uses(Techniques::LATE_MOVE_PRUNING)
            && node.depth <= self.tuning().history_pruning_max_depth
            && candidate.history < -self.tuning().history_pruning_per_ply * node.depth
    }

    #[inline(always)]
    fn is_futile(&self, node: &Node<G::Move>, depth: Depth) -> bool {
        self.uses(Techniques::FUTILITY)
            && !node.is_forced
            && node.role != Some(Role::Attacker)
            && depth <= self.tuning().futility_max_depth
            && node.evaluation + self.futility_margin(depth) <= node.window.alpha
    }

    #[inline(always)]
    fn loses_exchange(&self, mv: G::Move, allowed_loss: i32) -> bool {
        self.uses(Techniques::EXCHANGE_PRUNING)
            && !G::Heuristics::exchange_gains(&self.game, mv, -allowed_loss)
    }

    /// Extends the table move if no other comes near it. Breaks if another one reaches beta as well.
    #[inline(always)]
    fn singular_extension(
        &mut self,
        node: &Node<G::Move>,
        mv: G::Move,
    ) -> Searched<ControlFlow<Score, Depth>> {
        match node.entry {
            Some(entry)
                if self.uses(Techniques::SINGULAR_EXTENSIONS)
                    && node.depth >= self.tuning().singular_min_depth
                    && node.table_move == Some(mv)
                    && self.may_extend()
                    && entry.depth >= node.depth - self.tuning().singular_entry_slack
                    && matches!(entry.bound, Some(Bound::Lower | Bound::Exact))
                    && !entry.score.is_decided() =>
            {
                self.test_singularity(node, entry.score)
            }
            _ => Ok(Continue(0)),
        }
    }

    fn test_singularity(
        &mut self,
        node: &Node<G::Move>,
        table_score: Score,
    ) -> Searched<ControlFlow<Score, Depth>> {
        let bar = Score::estimate(table_score.0 - self.tuning().singular_margin_per_ply * node.depth);
        let rivals = Node {
            window: Window::reaching(bar),
            depth: (node.depth - 1) / 2,
            excluded: node.table_move,
            table_move: None,
            ..*node
        };
        let rival = match self.search_moves::<false>(&rivals)? {
            Break(score) | Continue(Best { score, .. }) => score,
        };
        let Window { alpha, beta } = node.window;
        let is_pv = beta - alpha > 1;
        Ok(if rival < bar {
            Continue(1 + Depth::from(!is_pv && rival < bar - self.tuning().double_extension_margin))
        } else if !self.uses(Techniques::MULTI_CUT) {
            Continue(0)
        } else if bar >= beta && !is_pv {
            Break(bar)
        } else {
            Continue(-Depth::from(table_score >= beta || node.expects_cut))
        })
    }

    /// Extensions stop at twice the iteration's depth, so that they cannot feed on each other for ever.
    #[inline(always)]
    fn may_extend(&self) -> bool {
        (self.ply as Depth) < 2 * self.root_depth
    }

    /// NegaScout: the first move gets the whole window; the others a null window, and more only if they pass.
    #[inline(always)]
    pub(super) fn search_move<const PV: bool>(
        &mut self,
        node: &Node<G::Move>,
        candidate: Candidate<G::Move>,
        window: Window,
        extension: Depth,
        best_score: Score,
    ) -> Searched {
        self.play_leaving(candidate.mv, node.depth - 1);
        let is_forcing = G::Heuristics::is_forced(&self.game);
        let cost = Depth::from(!G::is_pass(candidate.mv));
        let mut depth = node.depth - cost + extension.max(self.check_extension(is_forcing, extension));
        let scout = -Window::above(window.alpha);
        let mut score = window.beta;
        if candidate.index > 0 || !PV {
            let reduction =
                if self.seeks_short_mate(window) { 0 } else { self.reduction(node, candidate, is_forcing) };
            let reduced = (depth - reduction).max(1).min(depth);
            score = -self.search::<false>(scout, reduced, reduced < depth || !node.expects_cut)?;
            if score > window.alpha && reduced < depth {
                depth +=
                    Depth::from(self.ply > 1 && score > best_score + self.tuning().deeper_research_margin);
                score = -self.search::<false>(scout, depth, !node.expects_cut)?;
            }
        }
        if PV && score > window.alpha {
            score = -self.search::<true>(-window, depth, false)?;
        }
        self.undo();
        Ok(score)
    }

    #[inline(always)]
    fn check_extension(&self, is_forcing: bool, otherwise: Depth) -> Depth {
        if is_forcing && self.uses(Techniques::CHECK_EXTENSIONS) && self.may_extend() { 1 } else { otherwise }
    }

    #[inline(always)]
    fn usual_reduction(&self, depth: Depth, index: usize) -> i32 {
        let log = |n: usize| i32::from(SCALED_LOGS[n.min(SCALED_LOGS.len() - 1)]);
        let growth = log(depth as usize) * log(index + 1) * self.tuning().reduction_growth;
        self.tuning().reduction_base + growth / (LOG_SCALE * LOG_SCALE)
    }

    /// How many plies shallower a late move is searched at first.
    #[inline(always)]
    fn reduction(&self, node: &Node<G::Move>, candidate: Candidate<G::Move>, is_forcing: bool) -> Depth {
        if !self.uses(Techniques::LATE_MOVE_REDUCTIONS) || node.depth < 2 || candidate.index == 0 {
            return 0;
        }
        let tuning = self.tuning();
        let when = |condition: bool, amount: i32| if condition { amount } else { 0 };
        let fractions = self.usual_reduction(node.depth, candidate.index)
            + when(node.expects_cut, tuning.reduction_at_cut_node)
            + when(!node.is_improving, tuning.reduction_when_not_improving)
            - when(node.was_pv, tuning.reduction_relief_on_pv)
            - when(is_forcing, tuning.reduction_relief_for_forcing)
            - when(is_forcing && node.role == Some(Role::Attacker), tuning.reduction_relief_in_attack)
            - when(!candidate.is_quiet, tuning.reduction_relief_for_captures)
            - candidate.history * ONE_PLY / tuning.history_per_reduced_ply;
        let is_root_move = self.ply == 1;
        let relief = when(is_root_move, fractions * tuning.reduction_relief_at_root_percent / 100);
        ((fractions - relief) / ONE_PLY).max(0)
    }
}
