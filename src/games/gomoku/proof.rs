//! Proofs of a win by fours, and of a win by threats. A threat is a move after which the attacker would win by
//! fours if the defender passed. Every answer to it is looked at, so that a proof rests on the rules alone.

use std::collections::HashMap;
use std::ops::Range;

use super::evaluation::ShapeNet;
use super::threats::Points;
use super::vcf::{Failures, Vcf};
use super::{Gomoku, Point, Size};
use crate::game::Game;
use crate::search::Evaluator;

const FAILURE_BITS: u32 = 22;
/// The limits are consulted after so many moves of a search by fours.
const MOVES_BETWEEN_LOOKS: u64 = 1 << 20;
/// Within a search by threats, one by fours gets so many moves.
const MOVES_FOR_FOURS: u64 = 2000;
/// About 400 MB.
const MAX_TREE_NODES: usize = 16_000_000;
const INFINITE: u32 = u32::MAX;
/// A move that makes no three and no four starts as if it needed so many more proofs.
const QUIET_THREAT_COST: u32 = 4;

#[derive(Debug, PartialEq, Eq)]
pub enum Proof {
    /// The mover wins. The line goes on to the five, with a stubborn defence.
    Win(Vec<Point>),
    None,
    Unknown,
}

/// Victory by continuous fours (VCF), and the moves made. `may_go_on` hears of their number.
pub fn prove_by_fours(game: &Gomoku, may_go_on: &dyn Fn(u64) -> bool) -> (Proof, u64) {
    let (mut game, mut failures, mut moves) = (game.clone(), Failures::with_bits(FAILURE_BITS), 0);
    let mut allowance = MOVES_FOR_FOURS;
    loop {
        let limit = moves + allowance;
        match Vcf::thorough(&mut game, &mut failures, allowance, &mut moves) {
            Some(line) => return (Proof::Win(line), moves),
            None if moves < limit => return (Proof::None, moves),
            None if !may_go_on(moves) => return (Proof::Unknown, moves),
            None => allowance = (2 * allowance).min(MOVES_BETWEEN_LOOKS),
        }
    }
}

/// Victory by continuous threats (VCT), by proof-number search. The net only says where to look first.
pub fn prove_by_threats(game: &Gomoku, net: &mut ShapeNet, may_go_on: &dyn Fn(u64) -> bool) -> (Proof, u64) {
    net.reset(game);
    let mut tree = Tree {
        game: game.clone(),
        net,
        nodes: vec![Node::leaf(Point::NOWHERE, 1)],
        settled: HashMap::new(),
        failures: Failures::with_bits(FAILURE_BITS),
        moves: 0,
        is_complete: true,
    };
    while !tree.nodes[0].is_settled()
        && tree.nodes.len() < MAX_TREE_NODES
        && (tree.moves == 0 || may_go_on(tree.moves))
    {
        tree.grow(0, true);
    }
    let proof = match tree.nodes[0] {
        Node { proof: 0, .. } => Proof::Win(tree.winning_line()),
        Node { disproof: 0, .. } if tree.is_complete => Proof::None,
        _ => Proof::Unknown,
    };
    (proof, tree.moves)
}

#[derive(Clone)]
struct Node {
    mv: Point,
    /// How many leaves must at least be settled to prove the attacker's win, and to refute it.
    proof: u32,
    disproof: u32,
    /// Of a win, the plies until the fours begin.
    plies: u16,
    children: Range<u32>,
}

impl Node {
    fn leaf(mv: Point, proof: u32) -> Self {
        Self { mv, proof, disproof: 1, plies: 0, children: 0..0 }
    }

    fn is_settled(&self) -> bool {
        self.proof == 0 || self.disproof == 0
    }
}

/// What a look at a new position shows.
enum Sight {
    Won,
    Refuted,
    Moves(Vec<Node>),
}

struct Tree<'a> {
    game: Gomoku,
    net: &'a mut ShapeNet,
    nodes: Vec<Node>,
    /// By key, the node that has settled a position.
    settled: HashMap<u64, usize>,
    failures: Failures,
    moves: u64,
    /// No search by fours has been given up.
    is_complete: bool,
}

impl Tree<'_> {
    fn children(&self, node: usize) -> Range<usize> {
        let Range { start, end } = self.nodes[node].children;
        start as usize..end as usize
    }

    /// Expands the most proving leaf below `node`, and brings the numbers on the way to it up to date.
    fn grow(&mut self, node: usize, is_attackers: bool) {
        let key = self.game.zobrist_key();
        if let Some(&twin) = self.settled.get(&key) {
            self.nodes[node] = Node { mv: self.nodes[node].mv, ..self.nodes[twin].clone() };
            return;
        }
        let effort =
            |child: &usize| if is_attackers { self.nodes[*child].proof } else { self.nodes[*child].disproof };
        let open = self.children(node).filter(|&child| !self.nodes[child].is_settled());
        if let Some(child) = open.min_by_key(effort) {
            self.game.play(self.nodes[child].mv);
            self.net.push(&self.game);
            self.moves += 1;
            self.grow(child, !is_attackers);
            self.net.pop();
            self.game.undo();
            self.update(node, is_attackers);
        } else {
            self.expand(node, is_attackers);
        }
        if self.nodes[node].is_settled() {
            self.settled.insert(key, node);
        }
    }

    fn expand(&mut self, node: usize, is_attackers: bool) {
        match if is_attackers { self.attacks() } else { self.defences() } {
            Sight::Won => (self.nodes[node].proof, self.nodes[node].disproof) = (0, INFINITE),
            Sight::Refuted => (self.nodes[node].proof, self.nodes[node].disproof) = (INFINITE, 0),
            Sight::Moves(children) => {
                let start = self.nodes.len() as u32;
                self.nodes.extend(children);
                self.nodes[node].children = start..self.nodes.len() as u32;
                self.update(node, is_attackers);
            }
        }
    }

    fn update(&mut self, node: usize, is_attackers: bool) {
        let children = &self.nodes[self.children(node)];
        let least = |number: fn(&Node) -> u32| children.iter().map(number).min().unwrap_or(INFINITE);
        let sum = |number: fn(&Node) -> u32| children.iter().map(number).fold(0, u32::saturating_add);
        let wins = children.iter().filter(|it| it.proof == 0).map(|it| it.plies + 1);
        let (proof, disproof, plies) = match is_attackers {
            true => (least(|it| it.proof), sum(|it| it.disproof), wins.min()),
            false => (sum(|it| it.proof), least(|it| it.disproof), wins.max()),
        };
        self.nodes[node] = Node { proof, disproof, plies: plies.unwrap_or(0), ..self.nodes[node].clone() };
    }

    fn fours(&mut self) -> Option<Vec<Point>> {
        let limit = self.moves + MOVES_FOR_FOURS;
        let line = Vcf::thorough(&mut self.game, &mut self.failures, MOVES_FOR_FOURS, &mut self.moves);
        self.is_complete &= line.is_some() || self.moves < limit;
        line
    }

    /// The attacker's win by fours if the defender plays `answer`, or passes.
    fn fours_after(&mut self, answer: Option<Point>) -> Option<Vec<Point>> {
        match answer {
            Some(point) => self.game.play(point),
            None => self.game.pass(),
        }
        self.moves += 1;
        let line = self.fours();
        self.game.undo();
        line
    }

    fn attacks(&mut self) -> Sight {
        if self.game.outcome().is_some() {
            return Sight::Refuted;
        } else if self.fours().is_some() {
            return Sight::Won;
        }
        let (mut points, mut ratings) = (Points::new(), [0; Size::MAX_POINTS]);
        let is_urgent = self.game.add_candidates(&mut points);
        self.net.rate(&self.game, &points, &mut ratings[..points.len()]);
        let mut rated: Vec<_> = ratings.into_iter().zip(points).collect();
        rated.sort_by(|one, other| other.cmp(one));
        // A stone that is out of all others' reach may still be the last of a chain's.
        let mut far = Points::new();
        if !is_urgent && !self.game.chances(self.game.side_to_move()).fours.is_empty() {
            self.game.add_moves_that(false, &mut far);
        }
        let mut children = Vec::new();
        for point in rated.into_iter().map(|(_, point)| point).chain(far) {
            let is_plain = is_urgent || self.game.makes_four(point);
            self.game.play(point);
            self.moves += 1;
            if self.game.faces_four() || self.game.faces_three() || self.fours_after(None).is_some() {
                let cost = if is_plain || self.game.faces_three() { 0 } else { QUIET_THREAT_COST };
                children.push(Node::leaf(point, 1 + children.len() as u32 / 2 + cost));
            }
            self.game.undo();
        }
        Sight::Moves(children)
    }

    fn defences(&mut self) -> Sight {
        let is_threatened = |tree: &mut Self| tree.game.faces_four() || tree.fours_after(None).is_some();
        if self.game.outcome().is_some() {
            return if self.game.outcome().is_some_and(|it| it.score(0).is_loss()) {
                Sight::Won
            } else {
                Sight::Refuted
            };
        } else if self.fours().is_some() || !is_threatened(self) {
            return Sight::Refuted;
        }
        let holding = self.answers().into_iter().filter(|&point| self.fours_after(Some(point)).is_none());
        Sight::Moves(holding.map(|point| Node::leaf(point, 1)).collect())
    }

    /// The defender's moves, less those that let the attacker make a five or an open four at once.
    fn answers(&self) -> Vec<Point> {
        let mut urgent = Points::new();
        if self.game.add_urgent_moves(&mut urgent) { urgent.to_vec() } else { self.game.legal_moves() }
    }

    fn winning_line(&mut self) -> Vec<Point> {
        let (mut node, mut line) = (0, Vec::new());
        let is_next = |tree: &Self, node: usize, child: usize| {
            tree.nodes[child].proof == 0 && tree.nodes[child].plies + 1 == tree.nodes[node].plies
        };
        while let Some(child) = self.children(node).find(|&child| is_next(self, node, child)) {
            self.game.play(self.nodes[child].mv);
            line.push(self.nodes[child].mv);
            node = child;
        }
        let is_attackers = line.len().is_multiple_of(2);
        let answers = if is_attackers { vec![None] } else { self.answers().into_iter().map(Some).collect() };
        let mut ending = |answer: Option<Point>| {
            let mut game = self.game.clone();
            answer.inspect(|&point| game.play(point));
            let fours = Vcf::thorough(&mut game, &mut self.failures, u64::MAX / 2, &mut 0);
            answer.into_iter().chain(fours.unwrap_or_default()).collect::<Vec<_>>()
        };
        line.extend(answers.into_iter().map(&mut ending).max_by_key(Vec::len).unwrap_or_default());
        line
    }
}
