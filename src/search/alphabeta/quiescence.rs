//! Quiescence search: going on past the horizon until the position can be evaluated.

use std::ops::ControlFlow::{Break, Continue};

use super::moves::PickerOf;
use super::node::{Best, Node};
use super::{Search, Searched, Techniques};
use crate::game::Score;
use crate::search::{Bound, Effort, Evaluator, Picker, Scope, Searchable, Window};

/// A search for a mate by moves that must all be answered.
pub struct ThreatSearch<G: Searchable> {
    pub forced_win: ForcedWin<G, G::Heuristics, G::Move>,
}

/// The longest line of the mate, if one is found. Adds its moves to the count, and leaves the game as it was.
type ForcedWin<G, H, M> = fn(&mut H, &mut G, Effort, &mut u64) -> Option<Vec<M>>;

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
        let stand_pat = if node.is_forced { -Score::INFINITE } else { node.estimate };
        if stand_pat >= window.beta {
            if entry.is_none() {
                self.store(&node, 0, stand_pat, Bound::Lower, None);
            }
            return Ok(stand_pat);
        }
        if !node.is_forced
            && let Some(score) = self.forced_win::<PV>()
        {
            self.store(&node, 0, score, window.bound_of(score), None);
            return Ok(score);
        }
        let best = self.search_quiescence_moves::<PV>(&node, stand_pat)?;
        if best.score == -Score::INFINITE {
            return Ok(self.final_score());
        }
        self.store(&node, 0, best.score, window.bound_of(best.score), best.mv);
        Ok(best.score)
    }

    /// The score of a mate by moves that must all be answered, if a quick look finds one.
    pub(super) fn forced_win<const PV: bool>(&mut self) -> Option<Score> {
        let line = self.forced_line(Effort::Quick)?;
        let score = Score::mate_in(self.ply + line.len());
        if PV {
            self.worker.variations[self.ply] = line;
        }
        Some(score)
    }

    pub(super) fn forced_line(&mut self, effort: Effort) -> Option<Vec<G::Move>> {
        let threats = self.tuning().threat_search.as_ref()?;
        (threats.forced_win)(&mut self.worker.heuristics, &mut self.game, effort, &mut self.nodes)
    }

    /// `stand_pat` is what the mover gets by making none of these moves.
    fn search_quiescence_moves<const PV: bool>(
        &mut self,
        node: &Node<G::Move>,
        stand_pat: Score,
    ) -> Searched<Best<G::Move>> {
        let mut window = Window { alpha: node.window.alpha.max(stand_pat), ..node.window };
        let mut best = Best { score: stand_pat, mv: None };
        let scope = if node.is_forced { Scope::All } else { Scope::Quiescence };
        let mut picker = PickerOf::<G>::new(scope, node.table_move, self.ply);
        while let Some(mv) = picker.next(&self.game, &self.worker.heuristics, &mut self.worker.evaluator) {
            if let Some(score) = self.futile_in_quiescence(node, mv) {
                best.score = best.score.max(score);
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

    /// The most that `mv` can reach, if that is no more than alpha.
    fn futile_in_quiescence(&self, node: &Node<G::Move>, mv: G::Move) -> Option<Score> {
        let exchange = self.tuning().static_exchange.as_ref()?;
        let score = node.evaluation + exchange.quiescence_margin;
        let applies = self.uses(Techniques::FUTILITY) && !node.is_forced && score <= node.window.alpha;
        (applies && !(exchange.is_at_least)(&self.game, mv, 1)).then_some(score)
    }
}
