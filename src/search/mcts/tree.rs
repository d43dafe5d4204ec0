//! The tree from one search to the next. The root's moves lie outside the arena, so that there is always room for all.

use std::cmp::Reverse;

use super::arena::Arena;
use super::node::Node;
use super::priors::{rank_by_priors, rate_moves};
use super::simulation::scatter;
use crate::search::alphabeta::RootMove;
use crate::search::{Evaluator, Heuristics, Request, RootVerdict, Searchable};

/// A node with more visits than this is not inherited, so that no count overflows.
const MAX_INHERITED_VISITS: u32 = 1 << 30;

pub(super) struct Root {
    pub node: Node,
    pub verdict: Option<RootVerdict>,
    /// A move of a higher class is known to be at least as good.
    pub class: (bool, Option<i32>),
}

pub struct Tree<G> {
    pub(super) arena: Arena,
    pub(super) is_textbook: bool,
    /// By class, and then by prior.
    pub(super) roots: Vec<Root>,
    /// Where the roots are played, unless the tree is not to be kept.
    position: Option<G>,
    /// The roots were not all searched on their merits, so only what lies below them may be kept.
    is_steered: bool,
}

impl<G: Searchable> Tree<G> {
    pub fn new(mut arena: Arena, is_textbook: bool) -> Self {
        arena.touch();
        Self { arena, is_textbook, roots: Vec::new(), position: None, is_steered: false }
    }

    pub fn clear(&mut self) {
        self.position = None;
    }

    /// Makes `game` the root, keeping what the last search found out below it.
    pub fn plant(
        &mut self,
        game: &G,
        moves: &[RootMove<G::Move>],
        request: &Request<G::Move>,
        evaluator: &mut G::Evaluator,
        seed: u64,
    ) {
        let roots = self.ranked(game, moves, evaluator, seed);
        let mut is_kept = false;
        for earlier in self.find(game).into_iter().filter(|node| node.visits() <= MAX_INHERITED_VISITS) {
            if let Some(root) = roots.iter().find(|root| root.node.mv::<G::Move>() == earlier.mv()) {
                root.node.inherit(earlier);
                is_kept = true;
            }
        }
        std::mem::replace(&mut self.roots, roots).iter().for_each(|root| self.arena.discard(&root.node));
        if !is_kept {
            self.arena.clear();
        }
        self.position = (!self.is_textbook).then(|| game.clone());
        self.is_steered = request.lines > 1 || !request.only_moves.is_empty();
    }

    fn ranked(
        &self,
        game: &G,
        moves: &[RootMove<G::Move>],
        evaluator: &mut G::Evaluator,
        seed: u64,
    ) -> Vec<Root> {
        let mut sensible = Vec::new();
        if self.is_textbook {
            scatter(&G::Heuristics::sensible_moves(game), seed ^ game.zobrist_key(), &mut sensible);
        } else {
            evaluator.reset(game);
            rate_moves(&mut game.clone(), evaluator, &G::Heuristics::TUNING, &mut sensible);
            rank_by_priors(&mut sensible, usize::MAX);
        }
        let placed = |root: &RootMove<G::Move>| {
            let (place, node) = (sensible.iter().position(|&(mv, _)| mv == root.mv()), Node::default());
            node.start(root.mv(), place.map_or(0.0, |place| sensible[place].1));
            (place, Root { node, verdict: root.verdict, class: (place.is_some(), root.rank()) })
        };
        let mut roots: Vec<_> = moves.iter().map(placed).collect();
        roots.sort_by_key(|(place, root)| (Reverse(root.class), *place));
        roots.into_iter().map(|(_, root)| root).collect()
    }

    /// The nodes of `game`'s moves, if it is the last root or lies within two plies of it.
    fn find(&self, game: &G) -> Vec<&Node> {
        let roots = self.roots.iter().map(|root| &root.node).collect();
        self.position
            .clone()
            .filter(|position| !self.is_steered || position.zobrist_key() != game.zobrist_key())
            .and_then(|mut position| self.find_below(&mut position, roots, game, 2))
            .unwrap_or_default()
    }

    fn find_below<'a>(
        &'a self,
        position: &mut G,
        moves: Vec<&'a Node>,
        wanted: &G,
        plies: u32,
    ) -> Option<Vec<&'a Node>> {
        let key =
            G::Heuristics::TUNING.draw_rules.map_or(G::zobrist_key as fn(&G) -> u64, |it| it.key_with_past);
        if moves.is_empty() || key(position) == key(wanted) {
            return Some(moves).filter(|moves| !moves.is_empty());
        }
        let plies = plies.checked_sub(1)?;
        moves.into_iter().find_map(|node| {
            position.play(node.mv());
            let found = self.find_below(position, self.arena.children(node).collect(), wanted, plies);
            position.undo();
            found
        })
    }
}
