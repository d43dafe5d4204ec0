//! The root: its moves, their order from one iteration to the next, and aspiration windows.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::moves::PickerOf;
use super::{Search, Searched, Shared};
use crate::game::Score;
use crate::search::{
    Bound, Depth, Evaluator, Heuristics, Line, Oracle, Picker, Request, RootVerdict, Scope, Searchable,
    Window,
};

/// Bounds and current moves are news only in a search that has run this long.
pub(super) const CHATTER_DELAY: Duration = Duration::from_millis(1000);

/// Aspiration windows: an iteration starts with a narrow window around the last one's score.
pub struct Aspiration {
    pub min_depth: Depth,
    pub margin: i32,
}

/// A root move and what the search has found out about it.
#[derive(Clone, Debug)]
pub struct RootMove<M> {
    /// The best line that starts with the move. Its score is minus infinity while only a bound is known.
    pub(super) line: Line<M>,
    pub verdict: Option<RootVerdict>,
    pub(super) nodes: u64,
}

impl<M: Copy> RootMove<M> {
    pub fn mv(&self) -> M {
        self.line.moves[0]
    }

    pub fn rank(&self) -> Option<i32> {
        self.verdict.map(|verdict| verdict.rank)
    }

    /// No search could do better than the oracle's verdict, or is needed to reach it.
    pub(super) fn is_safe(&self) -> bool {
        self.verdict.is_some_and(|verdict| verdict.ensures_progress || verdict.score == Score::DRAW)
    }

    /// The line as it is reported: the oracle's word counts for more than any estimate.
    pub(super) fn reported(&self) -> Line<M> {
        match self.verdict {
            Some(RootVerdict { score, .. }) if self.line.score.mate_distance().is_none() => {
                Line { score, bound: Bound::Exact, moves: self.line.moves.clone() }
            }
            _ => self.line.clone(),
        }
    }
}

impl<G: Searchable> Shared<'_, G> {
    /// The moves that a search is to choose among, with the oracle's verdicts.
    pub fn root_moves(&self, game: &G, request: &Request<G::Move>) -> Vec<RootMove<G::Move>> {
        let (only, mut moves) = (&request.only_moves, G::Heuristics::sensible_moves(game));
        if moves.len() < request.lines || !only.is_empty() {
            moves = game.legal_moves();
            moves.retain(|mv| only.is_empty() || only.contains(mv));
        }
        let verdicts = self.oracle.judge_root(&mut game.clone(), &moves).unwrap_or_default();
        self.counters.oracle_hits.fetch_add(verdicts.len() as u64, Relaxed);
        let root_move = |(index, &mv)| RootMove {
            line: Line { score: -Score::INFINITE, bound: Bound::Exact, moves: vec![mv] },
            verdict: verdicts.get(index).copied(),
            nodes: 0,
        };
        moves.iter().enumerate().map(root_move).collect()
    }
}

impl<G: Searchable> Search<'_, G> {
    /// Orders the moves for the first iteration: by the oracle's rank, then as any node would.
    pub(super) fn order_root_moves(&mut self, roots: &mut [RootMove<G::Move>]) {
        self.worker.heuristics.survey(&self.game, 0);
        let mut picker = PickerOf::<G>::new(Scope::All, self.table_move(), 0);
        let next = || picker.next(&self.game, &self.worker.heuristics, &mut self.worker.evaluator);
        let order: Vec<_> = std::iter::from_fn(next).collect();
        let place = |root: &RootMove<_>| order.iter().position(|&mv| mv == root.mv()).unwrap_or(order.len());
        roots.sort_by_cached_key(|root| (Reverse(root.rank()), place(root)));
        if let Some(rules) = self.tuning().draw_rules.as_ref().filter(|_| self.plies_until_draw() == 1) {
            self.order_as_in((rules.played_on)(&self.game), roots);
        }
    }

    /// Of moves that all draw by rule the first is played, and it must be sound if the draw is not claimed.
    fn order_as_in(&mut self, played_on: G, roots: &mut [RootMove<G::Move>]) {
        const DEPTH: Depth = 3;
        let (game, mut trial) = (std::mem::replace(&mut self.game, played_on), top_rank(roots).to_vec());
        self.root_depth = DEPTH;
        if self.search_root(&mut trial, 0, Window::FULL, DEPTH).is_ok() {
            let place = roots.iter().position(|root| root.mv() == trial[0].mv());
            roots[..=place.unwrap_or(0)].rotate_right(1);
        }
        (self.game, self.ply) = (game, 0);
        self.worker.evaluator.reset(&self.game);
    }

    /// Brings the best of `roots` to the front, widening the window around `guess` until the score is inside.
    /// `on_bound` hears of each line whose score fell outside.
    pub(super) fn aspire(
        &mut self,
        roots: &mut [RootMove<G::Move>],
        moves_before: usize,
        guess: Score,
        mut on_bound: impl FnMut(&mut Self, Line<G::Move>),
    ) -> Searched<()> {
        let any_mate_will_do = self.tuning().mates.shortest_within.is_none();
        if any_mate_will_do && guess.is_win() {
            return self.improve_on_win(roots, moves_before, guess);
        }
        let is_solving = self.is_solving(self.root_depth);
        let (aspiration, step) = (&self.tuning().aspiration, Self::final_score_step());
        // An endgame's first window holds one final margin alone.
        let (guess, mut margin) = if is_solving {
            (Self::on_final_margins(guess + step / 2, Bound::Upper).0, step / 2)
        } else {
            (guess, aspiration.margin)
        };
        let mut window = Window::FULL;
        if self.root_depth >= aspiration.min_depth && !guess.is_decided() {
            window = Window { alpha: widened(guess - margin), beta: widened(guess + margin) };
        }
        let mut fail_highs = 0;
        loop {
            let depth = self.root_depth - self.relief_after(fail_highs);
            let score = self.search_root(roots, moves_before, window, depth)?;
            margin += if is_solving { 0 } else { margin / 2 };
            match window.bound_of(score) {
                Bound::Exact => return Ok(()),
                Bound::Lower if any_mate_will_do && score.is_win() => {
                    return self.improve_on_win(roots, moves_before, score - 1);
                }
                Bound::Lower => {
                    window.beta = widened(score + margin);
                    if is_solving && self.endgame_threshold.is_none() {
                        window.alpha = score - margin;
                    }
                    fail_highs = if score.is_decided() { 0 } else { fail_highs + 1 };
                    on_bound(self, roots[0].reported());
                }
                Bound::Upper => {
                    window.alpha = widened(score - margin);
                    if is_solving && self.endgame_threshold.is_none() {
                        window.beta = score + margin;
                    }
                    fail_highs = 0;
                    let line = Line { score, bound: Bound::Upper, moves: roots[0].line.moves.clone() };
                    on_bound(self, RootMove { line, ..roots[0] }.reported());
                }
            }
        }
    }

    /// Looks for a score above `floor`. If there is none, the proven win at the front stands, since a selective
    /// search may fail to find it again.
    fn improve_on_win(
        &mut self,
        roots: &mut [RootMove<G::Move>],
        moves_before: usize,
        floor: Score,
    ) -> Searched<()> {
        roots[0].line.bound = Bound::Exact;
        let window = Window { alpha: floor, beta: Score::INFINITE };
        self.search_root(roots, moves_before, window, self.root_depth).map(drop)
    }

    /// Brings to the front a move that reaches the best outcome of `roots`. Its score keeps its former size if
    /// that had the proven sign, and is else the proven bound.
    pub(super) fn prove_outcome(
        &mut self,
        roots: &mut [RootMove<G::Move>],
        moves_before: usize,
    ) -> Searched<()> {
        let former = roots[0].line.clone();
        let window = Window { alpha: Score::DRAW - 1, beta: Score::DRAW + 1 };
        let proven = self.search_root(roots, moves_before, window, self.root_depth)?;
        let stands = former.moves[0] == roots[0].mv() && former.score.0.signum() == proven.0.signum();
        if stands && former.score != -Score::INFINITE && proven != Score::DRAW {
            roots[0].line =
                Line { score: Score(proven.0.signum() * former.score.0.abs().max(proven.0.abs())), ..former };
        } else {
            (roots[0].line.score, roots[0].line.bound) = (proven, window.bound_of(proven));
        }
        Ok(())
    }

    /// A move that keeps failing high is confirmed at less depth; this is a reduction like any other.
    fn relief_after(&self, fail_highs: Depth) -> Depth {
        const MAX_PLIES: Depth = 3;
        let reduces = self.uses(super::Techniques::INTERNAL_REDUCTIONS);
        if reduces { fail_highs.min(MAX_PLIES).min(self.root_depth - 1) } else { 0 }
    }

    /// Searches `roots` in order. Each move that raises alpha goes to the front at once, so that an
    /// interrupted iteration keeps what it found and the next one tries former best moves first.
    fn search_root(
        &mut self,
        roots: &mut [RootMove<G::Move>],
        moves_before: usize,
        mut window: Window,
        depth: Depth,
    ) -> Searched {
        let node = self.assess::<true>(window, depth, false, self.probe_table(depth));
        let mut best_score = -Score::INFINITE;
        for index in 0..roots.len() {
            let mv = roots[index].mv();
            if self.is_late_root_move(mv, index, depth) && !best_score.is_loss() {
                continue;
            }
            if self.watch.elapsed() >= CHATTER_DELAY {
                self.watch.supervisor.current_move(mv, moves_before + index + 1);
            }
            let nodes_before = self.nodes;
            let score =
                self.search_move::<true>(&node, self.candidate(mv, index, 0), window, 0, best_score)?;
            roots[index].nodes += self.nodes - nodes_before;
            best_score = best_score.max(score);
            if score > window.alpha {
                self.extend_variation(mv);
                let moves = self.worker.variations[0].clone();
                roots[index].line = Line { score, bound: window.bound_of(score), moves };
                roots[..=index].rotate_right(1);
                if score >= window.beta {
                    break;
                }
                window.alpha = score;
            }
        }
        Ok(best_score)
    }
}

/// The leading moves that the oracle ranks alike.
pub(super) fn top_rank<M: Copy>(roots: &mut [RootMove<M>]) -> &mut [RootMove<M>] {
    let count = roots.iter().take_while(|root| root.rank() == roots[0].rank()).count();
    &mut roots[..count]
}

/// A window's edge; among decided scores there is nothing to aspire to.
fn widened(edge: Score) -> Score {
    if edge.is_decided() { Score(Score::INFINITE.0 * edge.0.signum()) } else { edge }
}
