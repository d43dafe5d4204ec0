//! Writing PGN in its export format.

use super::UNFINISHED;
use crate::formats::{GameTree, Node, NodeId};

const LINE_WIDTH: usize = 79;

/// `3.` or `3...`, for a ply that counts from 0 at White's first move.
pub fn move_number(ply: usize) -> String {
    format!("{}{}", ply / 2 + 1, if ply.is_multiple_of(2) { "." } else { "..." })
}

enum Step {
    /// The moves that follow a node, with their ply.
    After(NodeId, usize),
    Variation(NodeId, usize),
    EndOfVariation,
}

/// Ready for the next game to follow. `first_ply` is that of the first move.
pub fn write(tree: &GameTree, first_ply: usize) -> String {
    let root = &tree[GameTree::ROOT];
    let mut out = Movetext { needs_number: true, ..Movetext::default() };
    root.comments.iter().for_each(|comment| out.comment(comment));
    let mut steps = vec![Step::After(GameTree::ROOT, first_ply)];
    while let Some(step) = steps.pop() {
        match step {
            Step::After(parent, ply) => {
                let children: Vec<NodeId> = tree.children(parent).collect();
                let Some((&main, others)) = children.split_first() else { continue };
                out.node(&tree[main], ply);
                steps.push(Step::After(main, ply + 1));
                steps.extend(others.iter().rev().map(|&other| Step::Variation(other, ply)));
            }
            Step::Variation(node, ply) => {
                (out.opens_variation, out.needs_number) = (true, true);
                out.node(&tree[node], ply);
                steps.extend([Step::EndOfVariation, Step::After(node, ply + 1)]);
            }
            Step::EndOfVariation => {
                out.text.push(')');
                out.needs_number = true;
            }
        }
    }
    out.word(tree.termination.unwrap_or(UNFINISHED));
    let tags: String = root.properties.iter().map(|(name, value)| tag(name, value)).collect();
    format!("{tags}\n{}\n\n", out.text)
}

fn tag(name: &str, value: &str) -> String {
    let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
    format!("[{name} \"{value}\"]\n")
}

#[derive(Default)]
struct Movetext {
    text: String,
    line_start: usize,
    /// Black's move has one only if something stands between it and White's.
    needs_number: bool,
    opens_variation: bool,
}

impl Movetext {
    fn node(&mut self, node: &Node, ply: usize) {
        if !node.introduction.is_empty() {
            self.comment(&node.introduction);
        }
        if std::mem::take(&mut self.needs_number) || ply.is_multiple_of(2) {
            self.word(&format!("{} {}", move_number(ply), node.mv));
        } else {
            self.word(&node.mv);
        }
        node.glyphs.iter().for_each(|glyph| self.word(&format!("${glyph}")));
        node.comments.iter().for_each(|comment| self.comment(comment));
        self.needs_number |= !node.glyphs.is_empty();
    }

    fn comment(&mut self, text: &str) {
        let text = text.replace(char::is_control, " ");
        self.needs_number = true;
        // Nothing can escape a brace, but the other kind of comment may hold one.
        if text.contains('}') {
            self.word(&format!(";{text}\n"));
            self.line_start = self.text.len();
        } else {
            self.word(&format!("{{{text}}}"));
        }
    }

    fn word(&mut self, word: &str) {
        let opening = if std::mem::take(&mut self.opens_variation) { "(" } else { "" };
        let width = self.text.len() - self.line_start;
        if width > 0 && width + 1 + opening.len() + word.len() > LINE_WIDTH {
            self.text.push('\n');
            self.line_start = self.text.len();
        } else if width > 0 {
            self.text.push(' ');
        }
        self.text.extend([opening, word]);
    }
}
