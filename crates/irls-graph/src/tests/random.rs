//! Seeded small graphs, with repeated edges, unreachable nodes, endless loops and irreducible cycles.

use cranelift_entity::EntityRef;

use super::oracle::{self, Set};
use super::{Node, graph, node};
use crate::*;

fn graphs() -> impl Iterator<Item = Graph<Node>> {
    (0..600).map(|seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let count = rng.usize(1..16);
        let mut edges = Vec::new();
        for from in 0..count {
            if from + 1 < count && rng.u64(..4) < seed % 5 {
                edges.push((from, from + 1));
            }
            for _ in 0..rng.usize(..3) {
                let nearby = from.saturating_sub(3)..count.min(from + 4);
                edges.push((from, rng.usize(if seed % 2 == 0 { nearby } else { 0..count })));
            }
        }
        graph(count, edges)
    })
}

fn reachable(graph: &Graph<Node>) -> Set {
    oracle::reach(graph, &[node(0)], |_| true)
}

fn pairs(graph: &Graph<Node>) -> impl Iterator<Item = (Node, Node)> {
    graph.nodes().flat_map(|a| graph.nodes().map(move |b| (a, b)))
}

/// Checks `tree` and its frontiers. They were built on `graph`, and describe `flow` as seen from `roots`.
fn check_tree(graph: &Graph<Node>, tree: &Dominators<Node>, flow: &Graph<Node>, roots: &[Node]) {
    for (a, b) in pairs(graph) {
        assert_eq!(tree.dominates(a, b), oracle::dominates(flow, roots, a, b), "{a} over {b} in {graph:?}");
    }
    let reachable = oracle::reach(flow, roots, |_| true);
    assert_eq!(Set::from_iter(tree.preorder().to_vec()), reachable);
    let deepest = |test: &dyn Fn(Node) -> bool| graph.nodes().filter(|&n| test(n)).max_by_key(|&n| tree.depth(n));

    let frontiers = Frontiers::new(graph, tree, usize::MAX).unwrap();
    for n in graph.nodes() {
        assert_eq!(tree.is_reachable(n), reachable.contains(&n));
        assert_eq!(tree.idom(n), deepest(&|a| reachable.contains(&n) && tree.strictly_dominates(a, n)));
        assert_eq!(Set::from_iter(tree.children(n)), graph.nodes().filter(|&c| tree.idom(c) == Some(n)).collect());

        let follows = |join| flow.preds(join).iter().any(|&pred| reachable.contains(&pred) && tree.dominates(n, pred));
        let expected: Vec<_> =
            graph.nodes().filter(|&join| follows(join) && !tree.strictly_dominates(n, join)).collect();
        assert_eq!(frontiers.of(n), expected);
        assert_eq!(frontier(graph, tree, n), expected);

        let starts = [n, node(n.index() * 7 % graph.len())];
        let mut closure = Set::new();
        for _ in graph.nodes() {
            closure = closure.iter().chain(&starts).flat_map(|&member| frontiers.of(member)).copied().collect();
        }
        assert_eq!(Joins::new(graph, tree).of(starts), Vec::from_iter(closure));

        let nearest = |b| deepest(&|a| starts.contains(&a) && reachable.contains(&b) && tree.dominates(a, b));
        assert_eq!(
            tree.nearest_among(&starts, &Vec::from_iter(graph.nodes())),
            Vec::from_iter(graph.nodes().map(nearest))
        );
    }
}

#[test]
fn dominators_and_frontiers() {
    graphs().for_each(|graph| check_tree(&graph, &Dominators::new(&graph), &graph, &[node(0)]));
}

#[test]
fn post_dominators_and_frontiers() {
    for graph in graphs() {
        check_tree(&graph, &Dominators::post(&graph), &oracle::reversed(&graph), &oracle::exits(&graph));
    }
}

#[test]
fn paths_are_shortest_and_avoid_the_node() {
    for graph in graphs() {
        for (to, avoid) in pairs(&graph) {
            let Some(path) = graph.path_avoiding(to, avoid) else {
                assert!(oracle::dominates(&graph, &[node(0)], avoid, to));
                continue;
            };
            assert_eq!((path[0], path.last(), path.contains(&avoid)), (node(0), Some(&to), false));
            assert!(path.windows(2).all(|step| graph.succs(step[0]).contains(&step[1])));
            let mut ring = Set::from([node(0)]);
            for _ in 1..path.len() {
                assert!(!ring.contains(&to));
                ring = ring.iter().flat_map(|&n| graph.succs(n)).copied().filter(|&n| n != avoid).collect();
            }
        }
    }
}

#[test]
fn only_edges_on_cycles_point_backward_in_an_order() {
    for graph in graphs() {
        let tree = Dominators::new(&graph);
        for order in [reverse_postorder(&graph), stable_topological_order(&graph)] {
            assert_eq!(order.len(), reachable(&graph).len());
            assert_eq!(Set::from_iter(order.clone()), reachable(&graph));
            let rank = |n| order.iter().position(|&other| other == n);
            for (from, to) in graph.edges().filter(|&(from, _)| tree.is_reachable(from)) {
                assert!(rank(from) < rank(to) || oracle::reach(&graph, &[to], |_| true).contains(&from));
            }
            assert!(order[1..].iter().all(|&n| tree.idom(n).and_then(rank) < rank(n)));
        }
    }
}

#[test]
fn a_sorted_graph_keeps_its_order() {
    for cyclic in graphs() {
        let graph = Graph::new(cyclic.len(), &cyclic.edges().filter(|(from, to)| from < to).collect::<Vec<_>>());
        assert_eq!(stable_topological_order(&graph), Vec::from_iter(reachable(&graph)));
    }
}

#[test]
fn components() {
    for graph in graphs() {
        let components = Components::new(&graph);
        for n in graph.nodes() {
            let expected = oracle::component(&graph, &graph.nodes().collect(), n);
            assert_eq!(components.members(components.of(n)), Vec::from_iter(expected));
        }
        assert_eq!(components.iter().flatten().count(), graph.len());
        assert!(graph.edges().all(|(from, to)| components.of(from) >= components.of(to)));
    }
}

#[test]
fn loops() {
    for graph in graphs() {
        let loops = Loops::new(&graph, &Dominators::new(&graph));
        for n in graph.nodes() {
            let blocks = loops.headed_by(n).map_or(&[][..], |id| loops.blocks(id));
            assert_eq!(Set::from_iter(blocks.to_vec()), oracle::natural_loop(&graph, n), "{n} in {graph:?}");
            assert_eq!(loops.innermost(n), loops.iter().rfind(|&id| loops.blocks(id).contains(&n)));
            assert!(loops.iter().all(|id| loops.contains(id, n) == loops.blocks(id).contains(&n)));
        }
        for id in loops.iter() {
            let around: Vec<_> = loops.iter().filter(|&other| loops.contains(other, loops.header(id))).collect();
            assert_eq!(loops.depth(id), around.len());
            assert_eq!(loops.parent(id), around.iter().rev().nth(1).copied());

            let (siblings, prefix): (Vec<_>, _) = match loops.parent(id) {
                Some(parent) => (loops.children(parent).collect(), loops.name(parent)),
                None => (loops.outermost().collect(), "loop".to_owned()),
            };
            assert!(siblings.is_sorted_by_key(|&sibling| loops.header(sibling)));
            assert_eq!(loops.name(id), format!("{prefix}.{}", siblings.binary_search(&id).unwrap()));
        }
    }
}

#[test]
fn irreducible() {
    let mut found = 0;
    for graph in graphs() {
        let tree = Dominators::new(&graph);
        let regions = irreducible_regions(&graph, &tree, &Loops::new(&graph, &tree));
        assert_eq!(regions, oracle::irreducible(&graph, &reachable(&graph)), "{graph:?}");
        found += regions.len();
    }
    assert!(found > 50, "only {found} regions were tested");
}
