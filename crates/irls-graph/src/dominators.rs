//! Dominator and post-dominator trees.

mod exits;
mod semi_nca;

use std::iter::successors;
use std::ops::Range;

use cranelift_entity::EntityRef;

use crate::graph::{Direction, Graph};

/// A dominator tree, or a post-dominator tree, for which "dominates" below reads "post-dominates".
///
/// The tree hangs from a virtual root that no query returns, so several nodes may have no immediate post-dominator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dominators<N> {
    direction: Direction,
    /// By node index.
    places: Vec<Place<N>>,
    preorder: Vec<N>,
}

/// Where a node stands in the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Place<N> {
    idom: Option<N>,
    depth: u32,
    /// The node's subtree is `preorder[start..end]`, which is empty for an unreachable node.
    start: u32,
    end: u32,
}

impl<N> Place<N> {
    const UNREACHABLE: Self = Place { idom: None, depth: 0, start: 0, end: 0 };
}

impl<N: EntityRef> Dominators<N> {
    /// The dominators of the nodes that the entry reaches.
    pub fn new(graph: &Graph<N>) -> Self {
        Self::build(graph, Direction::Forward, graph.entry().as_slice())
    }

    /// The post-dominators of all nodes, as LLVM defines them.
    ///
    /// The virtual root follows every node without successors, and one node of every cycle that has no way out.
    pub fn post(graph: &Graph<N>) -> Self {
        Self::build(graph, Direction::Backward, &exits::exits(graph))
    }

    fn build(graph: &Graph<N>, direction: Direction, roots: &[N]) -> Self {
        let mut vertices = semi_nca::solve(graph, direction, roots);
        // An idom has a lower number than its children, so one pass sums sizes and another lays the subtrees out.
        for number in (1..vertices.len()).rev() {
            let vertex = vertices[number];
            vertices[vertex.idom].size += vertex.size;
        }
        let mut places = vec![Place::UNREACHABLE; graph.len()];
        let mut preorder = vec![N::new(0); vertices.len() - 1];
        let mut next_root = 0;
        for vertex in &vertices[1..] {
            let idom = (vertex.idom != semi_nca::ROOT).then(|| vertices[vertex.idom].node);
            // A node's `end` grows past each of its children in turn.
            let free = idom.map_or(&mut next_root, |idom| &mut places[idom.index()].end);
            let start = *free;
            *free += vertex.size;
            places[vertex.node.index()] = Place { idom, depth: vertex.depth, start, end: start + 1 };
            preorder[start as usize] = vertex.node;
        }
        Dominators { direction, places, preorder }
    }

    pub(crate) fn direction(&self) -> Direction {
        self.direction
    }

    /// The immediate dominator. The entry and unreachable nodes have none.
    pub fn idom(&self, node: N) -> Option<N> {
        self.places[node.index()].idom
    }

    /// Whether `node` is in the tree. Every node is in a post-dominator tree.
    pub fn is_reachable(&self, node: N) -> bool {
        self.depth(node) != 0
    }

    /// The number of nodes that dominate a reachable `node`, itself included; 0 for an unreachable one.
    pub fn depth(&self, node: N) -> usize {
        self.places[node.index()].depth as usize
    }

    /// Whether every path from the entry to `b` holds `a`, in constant time.
    ///
    /// So a node dominates itself, and everything dominates an unreachable node.
    pub fn dominates(&self, a: N, b: N) -> bool {
        !self.is_reachable(b) || self.span(a).contains(&self.span(b).start)
    }

    /// Whether every path from the entry to `node` takes the one edge from `from` to `to`.
    pub fn edge_dominates(&self, graph: &Graph<N>, (from, to): (N, N), node: N) -> bool {
        let mut ways_in = graph.preds(to).iter().filter(|&&pred| pred == from || !self.dominates(to, pred));
        !self.is_reachable(node)
            || (self.dominates(to, node) && ways_in.next() == Some(&from) && ways_in.next().is_none())
    }

    pub fn strictly_dominates(&self, a: N, b: N) -> bool {
        a != b && self.dominates(a, b)
    }

    /// For each of `nodes`, the nearest of `marks` that dominates it. The cost does not depend on the depth of the tree.
    pub fn nearest_among(&self, marks: &[N], nodes: &[N]) -> Vec<Option<N>> {
        let marks = marks.iter().map(|&mark| (mark, None));
        let mut all: Vec<_> = marks.chain(nodes.iter().copied().zip((0..nodes.len()).map(Some))).collect();
        all.retain(|&(node, _)| self.is_reachable(node));
        all.sort_by_key(|&(node, _)| self.span(node).start);
        let (mut nearest, mut open) = (vec![None; nodes.len()], Vec::new());
        for (node, position) in all {
            while open.pop_if(|&mut mark| !self.dominates(mark, node)).is_some() {}
            match position {
                Some(position) => nearest[position] = open.last().copied(),
                None => open.push(node),
            }
        }
        nearest
    }

    /// The nodes whose immediate dominator is `node`.
    pub fn children(&self, node: N) -> impl Iterator<Item = N> + Clone {
        let Range { start, end } = self.span(node);
        let child_at = move |position: usize| (position < end).then(|| self.preorder[position]);
        successors(child_at(start + 1), move |&child| child_at(self.span(child).end))
    }

    /// The reachable nodes, each directly followed by the others that it dominates.
    pub fn preorder(&self) -> &[N] {
        &self.preorder
    }

    /// The reachable nodes that `node` dominates, in preorder.
    pub fn subtree(&self, node: N) -> &[N] {
        &self.preorder[self.span(node)]
    }

    fn span(&self, node: N) -> Range<usize> {
        let place = &self.places[node.index()];
        place.start as usize..place.end as usize
    }
}
