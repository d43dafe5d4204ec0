//! One simulation: down the tree, a new leaf's value, and back up with the side alternating.

use std::cmp::Ordering;

use rand_chacha::ChaCha8Rng;

use super::arena::{Arena, BLOCK_NODES, Block};
use super::node::Node;
use super::priors::{rank_by_priors, rate_moves};
use super::selection;
use crate::game::{MAX_PLY, Move, Score};
use crate::search::alphabeta::{Search, Searched};
use crate::search::{Depth, Heuristics, Searchable, Window};

/// A prime above any number of moves, so that stepping by it meets each move once.
const STRIDE: usize = 7919;

/// The expected points of a score. The curve flattens slowly, so that a won game still shows the way forward.
pub fn points_of(score: Score, three_to_one_lead: i32) -> f32 {
    if score.is_decided() {
        return f32::from(u8::from(score.is_win()));
    }
    0.5 + 0.5 * score.0 as f32 / (score.0.abs() + three_to_one_lead) as f32
}

/// Undoes [`points_of`], as far as an estimate can.
pub fn score_of(points: f32, three_to_one_lead: i32) -> Score {
    const MAX_LEAD: f32 = 0.95;
    let lead = (2.0 * points - 1.0).clamp(-MAX_LEAD, MAX_LEAD);
    Score::estimate((three_to_one_lead as f32 * lead / (1.0 - lead.abs())).round() as i32)
}

fn points_by(result: Ordering) -> f32 {
    f32::from(result as i8 + 1) / 2.0
}

/// Puts the moves in an order that looks random and is the same whenever `seed` is.
pub fn scatter<M: Move>(moves: &[M], seed: u64, scattered: &mut Vec<(M, f32)>) {
    let (first, step) = (seed as usize % moves.len().max(1), STRIDE % moves.len().max(1));
    let next = |&place: &usize| {
        Some(if place + step < moves.len() { place + step } else { place + step - moves.len() })
    };
    scattered
        .extend(std::iter::successors(Some(first), next).take(moves.len()).map(|place| (moves[place], 0.0)));
}

/// One thread's way through the tree.
pub struct Simulator<'a, 's, G: Searchable> {
    pub search: Search<'s, G>,
    pub arena: &'a Arena,
    pub is_textbook: bool,
    pub exploration: f32,
    pub seed: u64,
    pub rng: ChaCha8Rng,
    /// Room for one position's moves.
    pub moves: Vec<(G::Move, f32)>,
}

impl<'a, G: Searchable> Simulator<'a, '_, G> {
    /// Visits `chosen`. A proven draw has nothing more to show, so its turn also serves to prove its siblings.
    pub fn visit_among<'n>(
        &mut self,
        chosen: &Node,
        siblings: impl Iterator<Item = &'n Node>,
    ) -> Searched<f32> {
        if chosen.proof() == Some(Score::DRAW)
            && let Some(open) =
                siblings.filter(|node| node.proof().is_none()).min_by_key(|node| node.visits())
        {
            self.visit(open)?;
        }
        self.visit(chosen)
    }

    /// Goes through `node` once, and returns the points of the side that makes its move.
    fn visit(&mut self, node: &Node) -> Searched<f32> {
        let earlier_visits = node.enter();
        let points = match node.proof() {
            Some(proof) => Ok(points_by(proof.cmp(&Score::DRAW))),
            None => {
                self.search.play(node.mv());
                self.points_after(node, earlier_visits).inspect(|_| self.search.undo()).map(|it| 1.0 - it)
            }
        };
        node.leave(points.ok());
        points
    }

    /// The points of the side that must answer `node`'s move.
    fn points_after(&mut self, node: &Node, earlier_visits: u32) -> Searched<f32> {
        if let Some(points) = self.settle(node, earlier_visits) {
            return Ok(points);
        }
        let goes_on = earlier_visits > 0 && self.search.ply < MAX_PLY / 2;
        let Some(child) = goes_on.then(|| self.select(node, earlier_visits)).flatten() else {
            return self.value_leaf(node, earlier_visits);
        };
        let points = self.visit_among(child, self.arena.children(node))?;
        if child.proof().is_some() {
            self.prove_by_children(node);
        }
        Ok(points)
    }

    /// The points of a position that the rules decide. A draw that depends on the way to it is not kept as proven.
    fn settle(&mut self, node: &Node, earlier_visits: u32) -> Option<f32> {
        let game = &self.search.game;
        if self.is_textbook {
            return game.outcome().map(|outcome| points_by(outcome.score(0).cmp(&Score::DRAW)));
        }
        let (least, most) = G::Heuristics::known_bounds(game, self.search.ply);
        let ended = (earlier_visits == 0).then(|| game.outcome()).flatten().map(|outcome| outcome.score(0));
        let known = (least == most).then(|| least.seen_from_node(self.search.ply));
        if let Some(proof) = ended.or(known.filter(|score| score.is_decided())) {
            node.prove(proof);
        }
        ended.or(known).map(|score| points_by(score.cmp(&Score::DRAW)))
    }

    /// A leaf that comes up again has found no room for its children, and is searched deeper instead.
    fn value_leaf(&mut self, node: &Node, earlier_visits: u32) -> Searched<f32> {
        if self.is_textbook {
            return Ok(points_by(self.search.game.play_out(&mut self.rng)));
        }
        let tuning = self.search.tuning();
        let depth = tuning.mcts.leaf_depth + (earlier_visits + 1).ilog2() as Depth / 2;
        let end = self.search.game.plies_to_end().map(|plies| plies as Depth);
        let end =
            end.filter(|&plies| plies <= depth.max(tuning.endgame.as_ref().map_or(0, |it| it.leaf_plies)));
        let score = self.search.inner_node(Window::FULL, end.unwrap_or(depth))?;
        if score.is_decided() || end.is_some() {
            node.prove(score.seen_from_node(self.search.ply));
            return Ok(points_by(score.cmp(&Score::DRAW)));
        }
        Ok(points_of(score, tuning.three_to_one_lead))
    }

    /// `None` if no child is worth a visit and there is no room for more.
    fn select(&mut self, node: &Node, earlier_visits: u32) -> Option<&'a Node> {
        let arena = self.arena;
        let untried = |block: &'a Block| block.nodes().iter().find(|child| child.visits() == 0);
        let newest = arena.newest(node);
        let mut fresh = newest.and_then(untried);
        if fresh.is_none() && newest.is_none_or(|block| block.unlisted() > 0) && !arena.is_full() {
            self.list_moves(node, newest);
            fresh = arena.newest(node).and_then(untried);
        }
        if self.is_textbook {
            return fresh
                .or_else(|| selection::by_ucb1(arena.children(node), earlier_visits, self.exploration));
        }
        let mean = 1.0 - node.points() / earlier_visits as f32;
        selection::by_puct(arena.children(node), earlier_visits, mean, self.exploration)
    }

    /// Lists the next few moves. A position's moves come in the same order each time.
    fn list_moves(&mut self, node: &Node, newest: Option<&Block>) {
        let (tuning, game) = (self.search.tuning(), &mut self.search.game);
        let listed = |moves: usize| newest.map_or(0, |block| moves.saturating_sub(block.unlisted()));
        self.moves.clear();
        if self.is_textbook {
            scatter(&game.legal_moves(), self.seed ^ game.zobrist_key(), &mut self.moves);
        } else {
            rate_moves(game, &mut self.search.worker.evaluator, tuning, &mut self.moves);
            self.favour_table_move(node);
            let wanted = listed(self.moves.len()) + BLOCK_NODES;
            rank_by_priors(&mut self.moves, wanted);
        }
        self.arena.list(node, newest, &self.moves[listed(self.moves.len())..]);
    }

    /// The move that gave a leaf its value comes first, or else its siblings would wash that value out.
    fn favour_table_move(&mut self, node: &Node) {
        let lead = self.search.tuning().mcts.table_move_lead as f32 / 100.0;
        if lead == 0.0 {
            return;
        }
        // The table may have changed since the first moves were listed, and their order must not.
        let listed_first =
            self.arena.children(node).max_by(|one, other| one.prior().total_cmp(&other.prior()));
        let best = self.moves.iter().copied().max_by(|one, other| one.1.total_cmp(&other.1));
        let Some((best, best_rating)) = best else { return };
        let wanted = listed_first.map(Node::mv).or_else(|| self.search.table_move());
        let place = |wanted| self.moves.iter().position(|&(mv, _)| mv == wanted);
        if let Some(place) = wanted.and_then(place).or_else(|| place(best)) {
            self.moves[place].1 = best_rating + lead;
        }
    }

    /// One winning reply decides a position, and so do all replies together.
    fn prove_by_children(&self, node: &Node) {
        let Some(best) = self.arena.children(node).filter_map(Node::proof).max() else { return };
        // The list is looked at first, since it may grow meanwhile.
        let is_exhausted = || {
            self.arena.newest(node).is_some_and(|block| block.unlisted() == 0)
                && self.arena.children(node).all(|child| child.proof().is_some_and(|proof| proof <= best))
        };
        if best > Score::DRAW || is_exhausted() {
            node.prove(best);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroU16;

    use super::*;

    #[test]
    fn a_score_comes_back_from_its_points() {
        assert_eq!(points_of(Score(400), 400), 0.75);
        for score in [-3000, -1, 0, 17, 400].map(Score) {
            assert_eq!(score_of(points_of(score, 400), 400), score);
        }
    }

    #[test]
    fn scattering_keeps_every_move() {
        for count in 0..=484 {
            let moves: Vec<_> = (1..=count).filter_map(NonZeroU16::new).collect();
            let mut scattered = Vec::new();
            scatter(&moves, 12_345, &mut scattered);
            scattered.sort_by_key(|&(mv, _)| mv);
            assert!(scattered.iter().map(|&(mv, _)| mv).eq(moves));
        }
    }
}
