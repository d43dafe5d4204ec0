//! A game as a file has it, with its tags, comments, glyphs and variations.

use std::ops::{Index, IndexMut};

use anyhow::{Result, ensure};
use compact_str::CompactString;

use super::{Items, pgn, sgf};
use crate::game::Side;
use crate::io::Text;

/// With its variations. Far above any real game, so that a broken file cannot fill the memory.
const MAX_NODES: usize = 250_000;
const MAX_GAME_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Pgn,
    /// GGF too, which is SGF without its semicolons.
    Sgf,
}

impl Syntax {
    /// Told from the beginning of a file.
    pub fn of(head: &str) -> Option<Self> {
        if !head.trim_start().starts_with("(;") && head.lines().any(pgn::begins_with_tag) {
            Some(Self::Pgn)
        } else {
            head.split('(').skip(1).any(|rest| rest.trim_start().starts_with(';')).then_some(Self::Sgf)
        }
    }

    pub fn read(self, text: Text) -> Items<'static, GameTree> {
        match self {
            Self::Pgn => pgn::read(text),
            Self::Sgf => sgf::read(text),
        }
    }
}

/// The default is the root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeId(u32);

/// A move with all that is said about it. The root, and some nodes of SGF, have no move.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// As the file spells it.
    pub mv: CompactString,
    /// Whose move it is, in a format that says so.
    pub side: Option<Side>,
    /// PGN's numbers: 1 is `!`, 2 is `?`, and so on.
    pub glyphs: Vec<u8>,
    pub comments: Vec<CompactString>,
    /// A comment before the first move of a variation.
    pub introduction: CompactString,
    /// The root's are the game's tags. A key with several values comes once for each.
    pub properties: Vec<(CompactString, CompactString)>,
    first_child: Option<NodeId>,
    last_child: Option<NodeId>,
    next_sibling: Option<NodeId>,
}

impl Node {
    pub fn new(mv: &str) -> Self {
        Self { mv: mv.into(), ..Self::default() }
    }

    pub fn values(&self, key: &str) -> impl Iterator<Item = &str> {
        let named = self.properties.iter().filter(move |(known, _)| known.eq_ignore_ascii_case(key));
        named.map(|(_, value)| value.trim())
    }
}

/// The nodes lie in one list, so that no depth of variations can overflow the stack.
#[derive(Clone, Debug)]
pub struct GameTree {
    nodes: Vec<Node>,
    /// PGN's result after the moves, in its standard spelling.
    pub termination: Option<&'static str>,
}

impl Default for GameTree {
    fn default() -> Self {
        let mut tree = Self { nodes: Vec::with_capacity(4), termination: None };
        tree.nodes.push(Node::default());
        tree
    }
}

impl GameTree {
    pub const ROOT: NodeId = NodeId(0);

    /// Adds a move after `parent`, as a further variation if there is one already.
    pub fn add(&mut self, parent: NodeId, node: Node) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(node);
        match self[parent].last_child.replace(id) {
            Some(elder) => self[elder].next_sibling = Some(id),
            None => self[parent].first_child = Some(id),
        }
        id
    }

    /// A node that no line leads to.
    pub(super) fn detached(&mut self) -> NodeId {
        self.nodes.push(Node::default());
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// Drops all that follows `node`.
    pub fn cut_after(&mut self, node: NodeId) {
        (self[node].first_child, self[node].last_child) = (None, None);
    }

    /// Drops a move that follows `parent`, with all that comes after it.
    pub fn remove(&mut self, parent: NodeId, child: NodeId) {
        let elder = self.children(parent).take_while(|&node| node != child).last();
        let younger = self[child].next_sibling;
        match elder {
            Some(elder) => self[elder].next_sibling = younger,
            None => self[parent].first_child = younger,
        }
        if younger.is_none() {
            self[parent].last_child = elder;
        }
    }

    /// The comments after the last move of the line that begins at `first`, if it has no other note or branch.
    pub fn closing_comments(&self, first: NodeId) -> Option<&[CompactString]> {
        let mut node = &self[first];
        while node.glyphs.is_empty() && node.introduction.is_empty() && node.first_child == node.last_child {
            match node.first_child {
                None => return Some(&node.comments),
                Some(next) if node.comments.is_empty() => node = &self[next],
                Some(_) => break,
            }
        }
        None
    }

    /// The moves that can follow `parent`, that of its own line first.
    pub fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self[parent].first_child, |&node| self[node].next_sibling)
    }

    /// From the root.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(Self::ROOT), |&node| self[node].first_child)
    }

    /// The nodes of the main line that have a move.
    pub fn main_moves(&self) -> impl Iterator<Item = NodeId> {
        self.main_line().filter(|&node| self[node].side.is_some() || !self[node].mv.is_empty())
    }

    /// Variations too.
    pub fn nodes_mut(&mut self) -> &mut [Node] {
        &mut self.nodes
    }

    /// SGF and GGF allow a tag anywhere on the main line.
    pub fn tag(&self, key: &str) -> Option<&str> {
        self.main_line().find_map(|node| self[node].values(key).next())
    }

    /// Those of `keys` that the game has, with their values.
    pub fn tags<'a>(&self, keys: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = (&'a str, &str)> {
        keys.into_iter().filter_map(|key| Some((key, self.tag(key)?)))
    }

    pub fn add_tags<'a, V: Into<CompactString>>(&mut self, tags: impl IntoIterator<Item = (&'a str, V)>) {
        self[Self::ROOT].properties.extend(tags.into_iter().map(|(key, value)| (key.into(), value.into())));
    }

    pub fn remove_tags(&mut self, keys: &[&str]) {
        self[Self::ROOT]
            .properties
            .retain(|(known, _)| !keys.iter().any(|key| key.eq_ignore_ascii_case(known)));
    }

    /// Makes these the first tags, in place of any others with their keys.
    pub fn lead_with_tags(&mut self, tags: &[(&str, &str)]) {
        tags.iter().for_each(|&(key, _)| self.remove_tags(&[key]));
        self.add_tags(tags.iter().copied());
        self[Self::ROOT].properties.rotate_right(tags.len());
    }

    /// For a reader that has put so many bytes of its file into the tree.
    pub(super) fn ensure_bounded(&self, bytes: usize) -> Result<()> {
        ensure!(
            self.nodes.len() <= MAX_NODES,
            "the game and its variations have more than {MAX_NODES} moves"
        );
        ensure!(bytes <= MAX_GAME_BYTES, "the game is longer than {} MB", MAX_GAME_BYTES >> 20);
        Ok(())
    }
}

impl Index<NodeId> for GameTree {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node.0 as usize]
    }
}

impl IndexMut<NodeId> for GameTree {
    fn index_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node.0 as usize]
    }
}
