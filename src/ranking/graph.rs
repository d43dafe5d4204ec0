//! Strongly connected components, sinks and reachability.

use nalgebra::DMatrix;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// Cell (from, to) tells whether there is such an edge.
pub type Adjacency = DMatrix<bool>;

pub fn edges(graph: &Adjacency) -> Vec<[usize; 2]> {
    let nodes = graph.nrows();
    let all = (0..nodes).flat_map(|from| (0..nodes).map(move |to| [from, to]));
    all.filter(|&[from, to]| graph[(from, to)]).collect()
}

pub struct Components {
    /// Each sorted, and in the order of their first members.
    pub members: Vec<Vec<usize>>,
    /// Each node's place in `members`.
    pub of_node: Vec<usize>,
}

pub fn components(nodes: usize, edges: &[[usize; 2]]) -> Components {
    let mut graph = DiGraph::<(), ()>::with_capacity(nodes, edges.len());
    let ids: Vec<NodeIndex> = (0..nodes).map(|_| graph.add_node(())).collect();
    graph.extend_with_edges(edges.iter().map(|&[from, to]| (ids[from], ids[to])));
    let indices = |component: Vec<NodeIndex>| component.into_iter().map(NodeIndex::index).collect();
    let mut members: Vec<Vec<usize>> = kosaraju_scc(&graph).into_iter().map(indices).collect();
    members.iter_mut().for_each(|component| component.sort_unstable());
    members.sort_unstable();
    let mut of_node = vec![0; nodes];
    for (place, component) in members.iter().enumerate() {
        component.iter().for_each(|&node| of_node[node] = place);
    }
    Components { members, of_node }
}

/// The components that no edge leaves.
pub fn sinks(nodes: usize, edges: &[[usize; 2]]) -> Vec<Vec<usize>> {
    let Components { mut members, of_node } = components(nodes, edges);
    for &[from, to] in edges {
        if of_node[from] != of_node[to] {
            members[of_node[from]].clear();
        }
    }
    members.retain(|component| !component.is_empty());
    members
}

/// Has an edge wherever `graph` has a path, the empty one included.
pub fn reachability(graph: &Adjacency) -> Adjacency {
    let nodes = graph.nrows();
    let mut reaches = graph.clone();
    reaches.fill_diagonal(true);
    for via in 0..nodes {
        for to in 0..nodes {
            if reaches[(via, to)] {
                (0..nodes).for_each(|from| reaches[(from, to)] |= reaches[(from, via)]);
            }
        }
    }
    reaches
}
