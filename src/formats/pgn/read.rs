//! Reading PGN a game at a time.

use anyhow::{Context, Error, Result, bail, ensure};
use arrayvec::ArrayVec;
use compact_str::CompactString;

use super::skim::{Run, plain_moves};
use super::token;
use crate::formats::{GameTree, Items, Node, NodeId, items};
use crate::io::Text;

const MAX_NESTING: usize = 1000;
/// One of these begins the next game if this one has it already, or if a comment is still open.
const LEADING_TAGS: [&str; 8] = ["Event", "Site", "Date", "Round", "White", "Black", "Result", "FEN"];
/// What people write after a move, with a space between.
const MOVE_SUFFIXES: [&str; 5] = ["+", "++", "#", "e.p.", "ep"];

pub fn read(text: Text) -> Items<'static, GameTree> {
    games(text, false)
}

/// Far quicker, for a reader that needs no single move: a node may hold a run of moves with nothing between
/// them, and of the comments only the last `{book}` is sure to be kept.
pub fn skim(text: Text) -> Items<'static, GameTree> {
    games(text, true)
}

fn games(mut text: Text, skims: bool) -> Items<'static, GameTree> {
    let fresh = move || Draft { skims, ..Draft::default() };
    let has_tags = text.head().lines().any(token::begins_with_tag);
    let (mut draft, mut unread) = (fresh(), 0);
    items(move || {
        loop {
            if unread == 0 {
                text.skip_lines(|bytes| draft.skim(bytes, Run::WholeLines))?;
            }
            let is_at_end = unread == 0 && text.next_line()?.is_none();
            let line = if unread == 0 { text.line() } else { &text.line()[text.line().len() - unread..] };
            let after_game = if is_at_end { Some("") } else { draft.scan(line, text.line_number()) };
            let Some(rest) = after_game else {
                unread = 0;
                continue;
            };
            unread = rest.len();
            let game = std::mem::replace(&mut draft, fresh());
            if game.is_game(has_tags) {
                return Ok(Some((game.first_line, game.finish())));
            } else if is_at_end {
                return Ok(None);
            }
        }
    })
}

/// The moves of one game, as someone has typed them.
pub fn parse_moves(text: &str) -> Result<GameTree> {
    let mut draft = Draft::default();
    let rest = draft.scan(text, 1).unwrap_or_default().trim();
    ensure!(rest.is_empty(), "{rest:?} follows the end of the game");
    draft.finish()
}

/// The end of the line of moves that is being read.
#[derive(Clone, Copy, Default)]
struct Tip {
    last: NodeId,
    /// The node before `last`, from which a variation branches. `None` before the line's first move.
    parent: Option<NodeId>,
}

/// The game that is being read.
#[derive(Default)]
struct Draft {
    skims: bool,
    tree: GameTree,
    first_line: u64,
    line: u64,
    bytes: usize,
    /// The first one. The game is still read to its end, so that the next is found.
    fault: Option<Error>,
    tip: Tip,
    /// For each open variation, where to go on after it, and its line.
    branches: Vec<(Tip, u64)>,
    /// The line on which the open comment began.
    comment_line: Option<u64>,
    comment: String,
    introduction: String,
    has_tags: bool,
    /// A bit for each of [`LEADING_TAGS`] that it has.
    leading_tags: u8,
    has_moves: bool,
    begins_with_number: bool,
}

impl Draft {
    /// Reads one line, or the rest of one. Returns what is left of it once the game has ended.
    fn scan<'a>(&mut self, mut text: &'a str, line: u64) -> Option<&'a str> {
        let begins_line = std::mem::replace(&mut self.line, line) != line;
        if self.comment_line.is_some() {
            if token::tag_start(text).is_some_and(|(name, _)| LEADING_TAGS.contains(&name)) {
                return Some(text);
            }
        } else if text.starts_with('%') {
            return None;
        } else if begins_line
            && !self.has_tags
            && self.has_moves
            && self.branches.is_empty()
            && text.starts_with("1. ")
        {
            return Some(text);
        }
        if self.comment_line.is_some() {
            self.bytes += text.len();
            text = self.go_on_with_comment(text);
        }
        loop {
            let length = text.len();
            text = text[self.skim(text.as_bytes(), Run::Words)..]
                .trim_start_matches(|sign: char| sign.is_whitespace() || sign == ',');
            self.bytes += length - text.len();
            if let Err(fault) = self.tree.ensure_bounded(self.bytes) {
                let (first_line, has_moves) = (self.first_line, self.has_moves);
                *self = Self {
                    fault: Some(fault),
                    first_line,
                    line,
                    has_moves,
                    has_tags: true,
                    ..Self::default()
                };
            }
            let first = text.chars().next()?;
            if first == '[' && self.ends_at_any_tag() {
                return Some(text);
            }
            if self.first_line == 0 {
                self.first_line = line;
            }
            if first == '['
                && let Some((name, value, rest)) = token::tag(text)
            {
                if !self.add_tag(name, value) {
                    return Some(text);
                }
                self.bytes += text.len() - rest.len();
                text = rest;
                continue;
            } else if self.branches.is_empty()
                && let Some((result, rest)) = token::result(text)
            {
                self.tree.termination = Some(result);
                return Some(rest);
            }
            let rest = self.element(text).unwrap_or_else(|fault| {
                let fault =
                    if line > self.first_line { fault.context(format!("on line {line}")) } else { fault };
                self.fault.get_or_insert(fault);
                if first == '[' { "" } else { &text[first.len_utf8()..] }
            });
            self.bytes += text.len() - rest.len();
            text = rest;
        }
    }

    /// Takes the plain moves that `bytes` begin with, if they may join the last node. Returns their length.
    fn skim(&mut self, bytes: &[u8], run: Run) -> usize {
        let Tip { last, parent } = self.tip;
        if !self.skims || !self.has_tags || parent.is_none() {
            return 0;
        }
        // A comment is about the moves before it.
        if self.comment_line.is_some() || !self.tree[last].comments.is_empty() {
            return 0;
        }
        let mut moves = ArrayVec::new();
        let length = plain_moves(bytes, run, &mut moves);
        if !moves.is_empty() {
            self.tree[last].mv.push_str(str::from_utf8(&moves).expect("it is ASCII"));
        }
        self.bytes += if run == Run::WholeLines { length } else { 0 };
        length
    }

    /// Reads what `text` begins with, and returns the rest.
    fn element<'a>(&mut self, text: &'a str) -> Result<&'a str> {
        let tip = self.tip;
        Ok(match text.as_bytes()[0] {
            b'[' => {
                self.has_tags = true;
                bail!("a tag must have the form [Name \"value\"]");
            }
            b'{' => {
                self.comment_line = Some(self.line);
                self.go_on_with_comment(&text[1..])
            }
            b';' => {
                self.add_comment(&text[1..]);
                ""
            }
            b'(' => {
                ensure!(self.branches.len() < MAX_NESTING, "variations nest more than {MAX_NESTING} deep");
                self.branches.push((tip, self.line));
                // With no move to stand in for, it would be taken for the main line.
                let last = tip.parent.unwrap_or_else(|| self.tree.detached());
                self.tip = Tip { last, parent: None };
                &text[1..]
            }
            b')' => {
                self.tip = self.branches.pop().context("a ) closes no variation")?.0;
                self.introduction.clear();
                &text[1..]
            }
            b'$' => {
                let (word, rest) = token::word(text);
                let glyph = word[1..].parse().with_context(|| format!("{word:?} is no glyph"))?;
                self.tree[tip.last].glyphs.push(glyph);
                rest
            }
            _ if let Some((_, rest)) = token::result(text) => rest,
            _ if let Some((number, rest)) = token::move_number(text) => {
                self.begins_with_number |= !self.has_moves && number.trim_end_matches(['.', '…']) == "1";
                rest
            }
            _ => {
                let (word, rest) = token::word(text);
                self.add_word(word);
                rest
            }
        })
    }

    /// Before any tag, all that there is so far is a title or a remark.
    fn ends_at_any_tag(&self) -> bool {
        self.has_moves || !self.has_tags && self.first_line > 0
    }

    /// Returns false if the game has this leading tag already.
    fn add_tag(&mut self, name: &str, value: CompactString) -> bool {
        let bit = LEADING_TAGS.iter().position(|&it| it == name).map_or(0, |place| 1 << place);
        let is_new = self.leading_tags & bit == 0;
        if is_new {
            self.leading_tags |= bit;
            self.tree[GameTree::ROOT].properties.reserve(if self.has_tags { 0 } else { 16 });
            self.tree.add_tags([(name, value)]);
            self.has_tags = true;
        }
        is_new
    }

    fn add_word(&mut self, word: &str) {
        let ((mv, glyphs), Tip { mut last, parent }) = (token::split_glyphs(word), self.tip);
        if parent.is_some() && MOVE_SUFFIXES.contains(&mv) {
            self.tree[last].mv.push_str(mv);
        } else if !mv.is_empty() {
            let parent = last;
            last = self.tree.add(parent, Node::new(mv));
            if !self.introduction.is_empty() {
                self.tree[last].introduction = std::mem::take(&mut self.introduction).trim().into();
            }
            (self.tip, self.has_moves) = (Tip { last, parent: Some(parent) }, true);
        } else if parent.is_none() {
            return;
        }
        self.tree[last].glyphs.extend(glyphs);
    }

    fn go_on_with_comment<'a>(&mut self, text: &'a str) -> &'a str {
        let Some(end) = memchr::memchr(b'}', text.as_bytes()) else {
            self.comment.extend([text, " "]);
            return "";
        };
        self.comment_line = None;
        if self.comment.is_empty() {
            self.add_comment(&text[..end]);
        } else {
            let whole = std::mem::take(&mut self.comment) + &text[..end];
            self.add_comment(&whole);
        }
        &text[end + 1..]
    }

    fn add_comment(&mut self, text: &str) {
        let tip = self.tip;
        if self.skims && !text.trim_start().starts_with("book") {
            return;
        }
        if tip.parent.is_none() && !self.branches.is_empty() {
            self.introduction.extend([text.trim(), " "]);
        } else {
            self.tree[tip.last].comments.push(text.trim().into());
        }
    }

    /// Text between games is no game, and in a file with tags it does not begin with a move number.
    fn is_game(&self, file_has_tags: bool) -> bool {
        let looks_like_moves = !file_has_tags || self.begins_with_number || self.tree.termination.is_some();
        self.has_tags || self.has_moves && looks_like_moves || self.comment_line.is_some()
    }

    fn finish(self) -> Result<GameTree> {
        if let Some(fault) = self.fault {
            return Err(fault);
        } else if let Some(line) = self.comment_line {
            bail!("the comment on line {line} has no end");
        } else if let Some((_, line)) = self.branches.first() {
            bail!("the variation on line {line} has no end");
        }
        Ok(self.tree)
    }
}
