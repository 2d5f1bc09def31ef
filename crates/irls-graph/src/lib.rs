//! Orders, dominators and loops of directed graphs.
//!
//! Nodes are dense indices of any [`cranelift_entity::EntityRef`] type. Nothing here recurses, and every analysis
//! takes near-linear time in the size of the graph plus its answer.

mod components;
mod dominators;
mod frontiers;
mod graph;
mod irreducible;
mod lists;
mod loops;
mod order;
mod walk;

#[cfg(test)]
mod tests;

pub use components::Components;
pub use dominators::Dominators;
pub use frontiers::{Frontiers, Joins, frontier};
pub use graph::Graph;
pub use irreducible::{Irreducible, irreducible_regions};
pub use lists::Lists;
pub use loops::{LoopId, Loops};
pub use order::{reverse_postorder, stable_topological_order};
