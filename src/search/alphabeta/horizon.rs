//! Quiescence: searching on past the horizon until the position can be evaluated.

use std::ops::ControlFlow::{Break, Continue};

use super::moves::PickerOf;
use super::node::{Best, Node};
use super::{Search, Searched, Techniques};
use crate::game::Score;
use crate::search::{Bound, Effort, Evaluator, Heuristics, Picker, Scope, Searchable, Window};

impl<G: Searchable> Search<'_, G> {
    pub(super) fn quiesce<const PV: bool>(&mut self, window: Window) -> Searched {
        self.enter::<PV>()?;
        let window = match self.narrow(window) {
            Break(score) => return Ok(score),
            Continue(window) => window,
        };
        self.worker.evaluator.prepare(&self.game);
        let entry = self.probe_table(0);
        if !PV && let Some(score) = self.table_cutoff(entry, window, 0) {
            return Ok(score);
        }
        let node = self.assess::<false>(window, 0, false, entry);
        let standing = if node.is_forced { -Score::INFINITE } else { node.estimate };
        if standing >= window.beta {
            if entry.is_none() {
                self.store(&node, 0, standing, Bound::Lower, None);
            }
            return Ok(standing);
        }
        if !node.is_forced
            && let Some(score) = self.forced_win::<PV>()
        {
            self.store(&node, 0, score, window.bound_of(score), None);
            return Ok(score);
        }
        let best = self.search_horizon_moves::<PV>(&node, standing)?;
        if best.score == -Score::INFINITE {
            return Ok(self.final_score());
        }
        self.store(&node, 0, best.score, window.bound_of(best.score), best.mv);
        Ok(best.score)
    }

    /// The score of a mate by moves that must all be answered, if a quick look finds one.
    #[inline(always)]
    pub(super) fn forced_win<const PV: bool>(&mut self) -> Option<Score> {
        let line = self.worker.heuristics.forced_win(&mut self.game, Effort::Quick, &mut self.nodes)?;
        let score = Score::mate_in(self.ply + line.len());
        if PV {
            self.worker.variations[self.ply] = line;
        }
        Some(score)
    }

    /// `standing` is what the mover gets by making none of these moves.
    #[inline(always)]
    fn search_horizon_moves<const PV: bool>(
        &mut self,
        node: &Node<G::Move>,
        standing: Score,
    ) -> Searched<Best<G::Move>> {
        let mut window = Window { alpha: node.window.alpha.max(standing), ..node.window };
        let mut best = Best { score: standing, mv: None };
        let scope = if node.is_forced { Scope::All } else { Scope::Horizon };
        let mut picker = PickerOf::<G>::new(scope, node.table_move, self.ply);
        while let Some(mv) = picker.next(&self.game, &self.worker.heuristics, &mut self.worker.evaluator) {
            if self.is_futile_at_horizon(node, mv) {
                continue;
            }
            self.play(mv);
            let score = -self.quiesce::<PV>(-window)?;
            self.undo();
            best.score = best.score.max(score);
            if score > window.alpha {
                best.mv = Some(mv);
                if PV {
                    self.extend_variation(mv);
                }
                if score >= window.beta {
                    break;
                }
                window.alpha = score;
            }
            if self.uses(Techniques::LATE_MOVE_PRUNING) && !best.score.is_loss() {
                picker.skip_quiet_moves();
            }
        }
        Ok(best)
    }

    #[inline(always)]
    fn is_futile_at_horizon(&self, node: &Node<G::Move>, mv: G::Move) -> bool {
        self.uses(Techniques::FUTILITY)
            && !node.is_forced
            && node.evaluation + self.tuning().horizon_futility_margin <= node.window.alpha
            && !G::Heuristics::exchange_gains(&self.game, mv, 1)
    }
}
