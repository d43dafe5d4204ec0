//! Iterative deepening, and the reports that it sends.

use std::cmp::Reverse;

use super::iterations::Iteration;
use super::mate_sweep::shortest_mate;
use super::root::{CHATTER_DELAY, RootMove, top_rank};
use super::transposition::Selectivity;
use super::{Search, Searched, Techniques};
use crate::game::{Ply, Score};
use crate::search::clock::Trend;
use crate::search::{Bound, Certainty, Depth, Effort, Evaluator, Limits, Line, Report, Request, Searchable};

/// On a clock, a mate is played once an iteration this many plies beyond twice its length has confirmed it.
const MATE_CONFIRMATION_PLIES: usize = 8;

/// On a clock, an only move is searched this deep, for the sake of its score and of a move to ponder on.
const ONLY_MOVE_DEPTH: Depth = 8;

/// On a clock, this is enough to choose among moves that the oracle has found equally good.
const SAFE_MOVE_NODES: u64 = 200_000;

/// The root's look for a forced win gets one node for every so many of the search's.
const NODES_PER_THREAT_NODE: u64 = 4;
/// That look cannot be stopped, so it is kept to a few milliseconds.
const MAX_THREAT_NODES: u64 = 50_000;

/// What the search would answer if it were stopped now.
struct Answer<M> {
    iteration: Iteration,
    lines: Vec<Line<M>>,
}

impl<G: Searchable> Search<'_, G> {
    /// Searches ever deeper until a limit is reached, and returns the final report.
    pub fn deepen(
        mut self,
        mut roots: Vec<RootMove<G::Move>>,
        request: &Request<G::Move>,
    ) -> Report<G::Move> {
        if roots.is_empty() {
            let line = Line { score: self.final_score(), bound: Bound::Exact, moves: Vec::new() };
            let certainty = self.game.plies_to_end().map_or(Certainty::Estimate, |_| Certainty::Exact);
            return self.report(&Answer { iteration: Iteration { depth: 0, certainty }, lines: vec![line] });
        }
        self.consults_oracle = !roots[0].verdict.is_some_and(|verdict| verdict.ensures_progress);
        self.order_root_moves(&mut roots);
        let mut answer = self.unsearched_answer(&roots[..request.lines.clamp(1, roots.len())]);
        let may_overlook_mates = answer.lines.len() == 1 && self.selectivity != Selectivity::EXACT;
        let mut stability = 0;
        let (mut nodes_by_depth, mut scores_by_depth) = (vec![1], Vec::new());
        for iteration in self.iterations(&request.limits) {
            let depth = iteration.depth;
            let (former_best, former_nodes) = (roots[0].mv(), self.nodes);
            (self.root_depth, self.endgame_threshold) = (depth, iteration.certainty.threshold());
            if self.iterate(iteration, &mut roots, &mut answer).is_err() {
                break;
            }
            let sweep = self.due_sweep(former_nodes, &request.limits).filter(|_| may_overlook_mates);
            if let Some(mate) = sweep.and_then(|plies| self.overlooked_mate(&roots, plies)) {
                answer.lines = vec![mate];
                break;
            }
            if let Some(win) = self.overlooked_win(&roots, &answer.lines) {
                answer.lines = vec![win];
                break;
            }
            stability = if roots[0].mv() == former_best { stability + 1 } else { 0 };
            nodes_by_depth.push(self.nodes);
            scores_by_depth.push(roots[0].line.score);
            let report = self.report(&answer);
            self.watch.supervisor.progress(&report);
            let trend = Trend {
                stability,
                best_move_effort: roots[0].nodes as f64 / self.nodes as f64,
                fall: f64::from(fall(&scores_by_depth)) / f64::from(self.tuning().three_to_one_lead),
                branching_factor: branching_factor(&nodes_by_depth),
                is_settled: roots.len() == 1 && depth >= ONLY_MOVE_DEPTH
                    || roots[0].is_safe() && self.nodes >= SAFE_MOVE_NODES
                    || self.is_confirmed_mate(roots[0].line.score, depth),
            };
            let any_mate_will_do = self.tuning().mates.shortest_within.is_none();
            if is_reached(&request.limits, &report, any_mate_will_do)
                || !self.watch.allows_iteration(report.nodes, trend)
            {
                break;
            }
            // The first iteration's grace is over.
            self.look_up();
        }
        self.report(&answer)
    }

    /// The answer of a search that is stopped before it has finished a single move.
    fn unsearched_answer(&mut self, roots: &[RootMove<G::Move>]) -> Answer<G::Move> {
        let score = self.worker.evaluator.evaluate(&self.game);
        let line = |root: &RootMove<_>| Line { score, bound: Bound::Exact, moves: vec![root.mv()] };
        Answer { iteration: Iteration::default(), lines: roots.iter().map(line).collect() }
    }

    fn iterate(
        &mut self,
        iteration: Iteration,
        roots: &mut [RootMove<G::Move>],
        answer: &mut Answer<G::Move>,
    ) -> Searched<()> {
        self.selective_depth = 0;
        match answer.lines.len() {
            1 if iteration.certainty != Certainty::Outcome => {
                self.find_best_line(iteration, roots, answer)?
            }
            count => self.find_lines_together(iteration, roots, count)?,
        }
        let lines = roots[..answer.lines.len()].iter().map(RootMove::reported).collect();
        *answer = Answer { iteration, lines };
        Ok(())
    }

    /// With one line, even an unfinished iteration improves the answer.
    fn find_best_line(
        &mut self,
        iteration: Iteration,
        roots: &mut [RootMove<G::Move>],
        answer: &mut Answer<G::Move>,
    ) -> Searched<()> {
        let before = roots[0].line.clone();
        // Only a finished iteration proves anything.
        let unfinished = if iteration.certainty == Certainty::Exact { answer.iteration } else { iteration };
        let outcome = self.aspire(top_rank(roots), 0, before.score, |search, line| {
            if search.watch.elapsed() >= CHATTER_DELAY {
                *answer = Answer { iteration: unfinished, lines: vec![line] };
                let report = search.report(answer);
                search.watch.supervisor.progress(&report);
            }
        });
        // A loss is proven only when every other move has been searched too.
        if outcome.is_err() && roots[0].line != before && !roots[0].line.score.is_loss() {
            *answer = Answer { iteration: unfinished, lines: vec![roots[0].reported()] };
        }
        outcome
    }

    /// Several lines are reported only together, at one depth.
    fn find_lines_together(
        &mut self,
        iteration: Iteration,
        roots: &mut [RootMove<G::Move>],
        count: usize,
    ) -> Searched<()> {
        for found in 0..count {
            let (guess, rest) = (roots[found].line.score, top_rank(&mut roots[found..]));
            match iteration.certainty {
                Certainty::Outcome => self.prove_outcome(rest, found)?,
                _ => self.aspire(rest, found, guess, |_, _| {})?,
            }
        }
        roots[..count].sort_by_key(|root| Reverse((root.rank(), root.line.score)));
        Ok(())
    }

    /// The plies of the sweep that has fallen due since `former_nodes`. A search that reaches its depth before the
    /// first is due makes that one then, if it is as deep.
    fn due_sweep(&self, former_nodes: u64, limits: &Limits) -> Option<Ply> {
        let (sweeps, is_last) = (self.tuning().mates.sweeps, limits.depth == Some(self.root_depth));
        let is_due = |(nodes, _): &&(u64, Ply)| (former_nodes + 1..=self.nodes).contains(nodes);
        let is_owed = |&&(nodes, plies): &&(u64, Ply)| {
            is_last && self.nodes < nodes && plies as Depth <= self.root_depth
        };
        sweeps.iter().rfind(is_due).or(sweeps.first().filter(is_owed)).map(|&(_, plies)| plies)
    }

    /// A mate within `plies` that is shorter than any that the search has found. Being the shortest, it ends the search.
    fn overlooked_mate(&mut self, roots: &[RootMove<G::Move>], plies: Ply) -> Option<Line<G::Move>> {
        let plies = roots[0].line.score.mate_distance().map_or(plies, |known| plies.min(known - 1));
        let moves: Vec<_> = roots.iter().map(RootMove::mv).collect();
        shortest_mate(&self.game.clone(), &moves, plies, &mut || {
            self.look_up();
            !self.is_stopped()
        })
    }

    /// A forced win that the quick looks at each node have missed. The look grows with the search.
    fn overlooked_win(
        &mut self,
        roots: &[RootMove<G::Move>],
        lines: &[Line<G::Move>],
    ) -> Option<Line<G::Move>> {
        if !self.uses(Techniques::THREAT_SEARCH) || lines.len() > 1 || lines[0].score.is_win() {
            return None;
        }
        let effort = Effort::Nodes((self.nodes / NODES_PER_THREAT_NODE).min(MAX_THREAT_NODES));
        let moves = self.forced_line(effort)?;
        let is_wanted = roots.iter().any(|root| root.mv() == moves[0]);
        is_wanted.then(|| Line { score: Score::mate_in(moves.len()), bound: Bound::Exact, moves })
    }

    fn is_confirmed_mate(&self, score: Score, depth: Depth) -> bool {
        let is_confirmed = |plies| depth as usize >= 2 * plies + MATE_CONFIRMATION_PLIES;
        score
            .mate_distance()
            .is_some_and(|plies| self.tuning().mates.shortest_within.is_none() || is_confirmed(plies))
    }

    /// The longest line that was searched, or that is reported.
    pub fn selective_depth_with(&self, lines: &[Line<G::Move>]) -> Ply {
        lines.iter().map(|line| line.moves.len()).fold(self.selective_depth, Ply::max)
    }

    fn report(&mut self, answer: &Answer<G::Move>) -> Report<G::Move> {
        Report {
            depth: answer.iteration.depth,
            certainty: answer.iteration.certainty,
            selective_depth: self.selective_depth_with(&answer.lines),
            lines: answer.lines.clone(),
            nodes: self.total_nodes(),
            oracle_hits: self.oracle_hits(),
            elapsed: self.watch.elapsed(),
            table_fill: self.table.fill(),
        }
    }
}

/// Growth per iteration, over the last two so that odd and even depths cancel.
fn branching_factor(nodes_by_depth: &[u64]) -> f64 {
    match *nodes_by_depth {
        [.., earlier, _, latest] => (latest as f64 / earlier as f64).sqrt(),
        _ => 1.0,
    }
}

/// Over four iterations, so that the same side has had the last move.
fn fall(scores_by_depth: &[Score]) -> i32 {
    match *scores_by_depth {
        [.., earlier, _, _, _, latest] => earlier - latest,
        _ => 0,
    }
}

/// Whether a limit that is checked between iterations is reached.
fn is_reached<M>(limits: &Limits, report: &Report<M>, any_mate_will_do: bool) -> bool {
    let mate = report.lines[0].score.mate_in_moves();
    limits.soft_nodes.is_some_and(|nodes| report.nodes >= nodes || any_mate_will_do && mate.is_some())
        || limits.mate.zip(mate).is_some_and(|(wanted, found)| found.unsigned_abs() <= wanted)
}
