//! The files of Sigmacut 0.1, which counted rows from the bottom.

use super::{point, point_name};
use crate::formats::GameTree;

/// Turns such a game the standard way up. Later releases give their version after the name.
pub fn upgrade(tree: &mut GameTree) {
    let root = &tree[GameTree::ROOT];
    let height = root.values("SZ").next().and_then(|size| size.rsplit(':').next()?.parse::<usize>().ok());
    let Some(height) = height.filter(|&rows| rows <= 26 && root.values("AP").eq(["Sigmacut"])) else {
        return;
    };
    let turned = |value: &str| {
        let mirrored = point(value).and_then(|(column, row)| Some((column, height.checked_sub(row + 1)?)));
        mirrored.map_or(value.to_owned(), point_name)
    };
    for node in tree.nodes_mut() {
        node.mv = turned(&node.mv).into();
        let points = node.properties.iter_mut().filter(|(key, _)| matches!(key.as_str(), "AB" | "AW" | "TR"));
        points.for_each(|(_, value)| *value = turned(value).into());
    }
    tree.remove_tags(&["AP"]);
}
