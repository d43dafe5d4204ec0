//! Writing SGF, a node a line.

use super::{GLYPHS, MOVE_KEYS};
use crate::formats::{GameTree, Node, NodeId};

enum Step {
    Node(NodeId),
    Open,
    Close,
}

/// Ready for the next game to follow.
pub fn write(tree: &GameTree) -> String {
    let (mut text, mut steps) = (String::from("("), vec![Step::Close, Step::Node(GameTree::ROOT)]);
    while let Some(step) = steps.pop() {
        match step {
            Step::Node(node) => {
                text.extend((!text.ends_with('(')).then_some('\n'));
                write_node(&tree[node], &mut text);
                match tree.children(node).collect::<Vec<_>>()[..] {
                    [only] => steps.push(Step::Node(only)),
                    ref lines => steps
                        .extend(lines.iter().rev().flat_map(|&it| [Step::Close, Step::Node(it), Step::Open])),
                }
            }
            Step::Open => text += "\n(",
            Step::Close => text.push(')'),
        }
    }
    text + "\n"
}

fn write_node(node: &Node, text: &mut String) {
    let comment = node.comments.join("\n");
    let mv = node.side.map(|side| (MOVE_KEYS[side as usize], node.mv.as_str()));
    // A move may have only one.
    let glyph = node.glyphs.iter().rev().find_map(|glyph| GLYPHS.get(usize::from(glyph.checked_sub(1)?)));
    let others = node.properties.iter().map(|(key, value)| (key.as_str(), value.as_str()));
    let comment = (!node.comments.is_empty()).then_some(("C", comment.as_str()));
    let mut last_key = "";
    text.push(';');
    for (key, value) in mv.into_iter().chain(glyph.copied()).chain(others).chain(comment) {
        let new_key = if std::mem::replace(&mut last_key, key) == key { "" } else { key };
        text.extend([new_key, "[", &escaped(value), "]"]);
    }
}

/// The last two keep a reader from finding the next game, or an encoding, within the value.
fn escaped(value: &str) -> String {
    let text = value.replace(|sign: char| sign.is_control() && sign != '\n', " ");
    text.replace('\\', "\\\\").replace(']', "\\]").replace("\n(", "\n\\(").replace("CA[", "CA\\[")
}
