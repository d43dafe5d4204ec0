//! Reading SGF and GGF a game at a time.

use anyhow::{Context, Error, Result, anyhow};
use compact_str::CompactString;

use super::upgrade::upgrade;
use super::{GLYPHS, MOVE_KEYS};
use crate::formats::{GameTree, Items, Node, NodeId, ggf, items};
use crate::game::Side;
use crate::io::Text;

/// A `(;` before one of these begins a game, even if the last one has no end.
const ROOT_KEYS: [&str; 6] = ["GM", "FF", "CA", "AP", "SZ", "PB"];

pub fn read(mut text: Text) -> Items<'static, GameTree> {
    text.heed(declared_encoding);
    let mut reader = Reader { text, column: 0, is_at_end: false, next_game: None };
    items(move || reader.game())
}

/// The first game in `text`.
pub fn parse(text: &str) -> Result<GameTree> {
    read(Text::of(text)).next().context("a record stands between (; and )")?.1
}

fn declared_encoding(bytes: &[u8]) -> Option<&[u8]> {
    let label = &bytes[memchr::memmem::find(bytes, b"CA[")? + 3..];
    Some(&label[..memchr::memchr(b']', label)?])
}

struct Reader {
    text: Text,
    column: usize,
    is_at_end: bool,
    /// The line of a game whose `(;` was read as part of the one before.
    next_game: Option<u64>,
}

/// The game that is being read.
#[derive(Default)]
struct Draft {
    tree: GameTree,
    node: NodeId,
    /// For each open variation, the node that it branches from.
    branches: Vec<NodeId>,
    bytes: usize,
    /// The first one. The game is still read to its end, so that the next is found.
    fault: Option<Error>,
}

impl Reader {
    fn rest(&self) -> &str {
        &self.text.line()[self.column..]
    }

    fn next_line(&mut self) -> Result<bool> {
        self.column = 0;
        self.is_at_end = self.is_at_end || self.text.next_line()?.is_none();
        Ok(!self.is_at_end)
    }

    /// The next sign that is no space.
    fn peek(&mut self) -> Result<Option<char>> {
        loop {
            self.column = self.text.line().len() - self.rest().trim_start().len();
            if !self.rest().is_empty() || !self.next_line()? {
                return Ok(self.rest().chars().next());
            }
        }
    }

    /// Goes to just behind the next `(;`, and returns its line. Text between games is no game.
    fn find_game(&mut self) -> Result<Option<u64>> {
        while self.next_game.is_none() && self.peek()?.is_some() {
            let (line, opening) = (self.text.line_number(), self.rest().find('('));
            self.column += opening.map_or(self.rest().len(), |place| place + 1);
            if opening.is_some() && self.peek()? == Some(';') {
                self.column += 1;
                return Ok(Some(line));
            }
        }
        Ok(self.next_game.take())
    }

    fn game(&mut self) -> Result<Option<(u64, Result<GameTree>)>> {
        let Some(line) = self.find_game()? else { return Ok(None) };
        let mut draft = Draft::default();
        let (mut key, mut opened_variation) = (CompactString::default(), None);
        let is_closed = loop {
            let Some(sign) = self.peek()? else { break false };
            if sign.is_ascii_alphabetic() {
                let length = self.rest().bytes().take_while(u8::is_ascii_alphanumeric).count();
                // Version 3 allows keys such as AddBlack.
                key = self.rest()[..length].chars().filter(|it| !it.is_ascii_lowercase()).collect();
                self.next_game = opened_variation.take().filter(|_| ROOT_KEYS.contains(&key.as_str()));
                if self.next_game.is_some() {
                    break false;
                }
                self.column += length;
                if self.peek()? != Some('[') {
                    draft.refuse(anyhow!("expected KEY[value] on line {}", self.text.line_number()));
                }
                continue;
            }
            self.column += sign.len_utf8();
            draft.bytes += 1;
            match sign {
                '(' => {
                    draft.branches.push(draft.node);
                    opened_variation = Some(self.text.line_number());
                }
                ')' => match draft.branches.pop() {
                    Some(branch) => draft.node = branch,
                    None => break true,
                },
                // GGF ends in ;).
                ';' if self.peek()? == Some(')') => {}
                ';' => draft.node = draft.tree.add(draft.node, Node::default()),
                '[' => match self.value(&mut draft)? {
                    Some(value) => draft.add_property(&key, value),
                    None => break false,
                },
                _ => draft
                    .refuse(anyhow!("expected KEY[value] on line {}, not {sign:?}", self.text.line_number())),
            }
            if let Err(fault) = draft.tree.ensure_bounded(draft.bytes) {
                draft = Draft { fault: Some(fault), ..Draft::default() };
                break true;
            }
        };
        if !is_closed {
            draft.refuse(anyhow!("the record has no end"));
        } else if self.peek()? == Some(';') && self.rest()[1..].trim_start().get(1..2) == Some("[") {
            draft.refuse(anyhow!("a ) ends the game before the move on line {}", self.text.line_number()));
        }
        Ok(Some((line, draft.finish())))
    }

    /// The text up to the closing bracket. `None` if the file or the game ends first.
    fn value(&mut self, draft: &mut Draft) -> Result<Option<String>> {
        let mut value = String::new();
        loop {
            let rest = self.rest();
            let (plain, special) =
                rest.split_at(memchr::memchr2(b']', b'\\', rest.as_bytes()).unwrap_or(rest.len()));
            value += plain;
            let (mut signs, length) = (special.chars(), plain.len());
            match (signs.next(), signs.next()) {
                (Some(']'), _) => {
                    self.column += length + 1;
                    draft.bytes += value.len();
                    return Ok(Some(value));
                }
                (_, Some(escaped)) => {
                    value.push(escaped);
                    self.column += length + 1 + escaped.len_utf8();
                }
                // A line that ends in a backslash goes on in the next.
                (backslash, None) => {
                    value.extend(backslash.is_none().then_some('\n'));
                    let too_long =
                        draft.tree.ensure_bounded(value.len()).map_err(|fault| draft.refuse(fault));
                    if !self.next_line()? || begins_game(self.rest()) || too_long.is_err() {
                        return Ok(None);
                    }
                }
            }
        }
    }
}

fn begins_game(line: &str) -> bool {
    line.strip_prefix("(;")
        .and_then(|rest| rest.split_once('['))
        .is_some_and(|(key, _)| ROOT_KEYS.contains(&key))
}

impl Draft {
    fn refuse(&mut self, fault: Error) {
        self.fault.get_or_insert(fault);
    }

    fn add_property(&mut self, key: &str, value: String) {
        let side = [Side::First, Side::Second].into_iter().find(|&side| MOVE_KEYS[side as usize] == key);
        // GGF has all its moves in the root.
        if side.is_some() && (self.node == GameTree::ROOT || self.tree[self.node].side.is_some()) {
            self.node = self.tree.add(self.node, Node::default());
        }
        let node = &mut self.tree[self.node];
        if side.is_some() {
            (node.side, node.mv) = (side, value.trim().into());
        } else if key == "C" {
            node.comments.extend(value.split('\n').map(Into::into));
        } else if let Some(place) = GLYPHS.iter().position(|&glyph| glyph == (key, &value)) {
            node.glyphs.push(place as u8 + 1);
        } else {
            node.properties.push((key.into(), value.into()));
        }
    }

    fn finish(mut self) -> Result<GameTree> {
        if ggf::is_ggf(&self.tree) {
            for (_, value) in &mut self.tree[GameTree::ROOT].properties {
                *value = ggf::unescaped(value).into();
            }
        }
        upgrade(&mut self.tree);
        self.fault.map_or(Ok(self.tree), Err)
    }
}
