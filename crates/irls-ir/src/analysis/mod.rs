//! A function with its analyses: control flow, dominance, loops and uses.

mod uses;

use std::{borrow::Borrow, cell::OnceCell};

use irls_graph::{Dominators, Graph, LoopId, Loops};
use irls_syntax::Opcode;
pub use uses::{Use, Uses};

use crate::{BlockId, Body, Global, In, InstId, Module, Scope, Value};

/// Where a function's analyses come from. Each is computed when it is first asked for.
pub trait Analyses {
    fn body(&self) -> &Body;
    fn cfg(&self) -> &Graph<BlockId>;
    fn dominators(&self) -> &Dominators<BlockId>;
    fn post_dominators(&self) -> &Dominators<BlockId>;
    fn loops(&self) -> &Loops<BlockId>;
    fn uses(&self) -> &Uses;
}

/// A body that keeps its own analyses, for work that does not outlive it.
pub struct Analyzed<B = Body> {
    body: B,
    cfg: OnceCell<Graph<BlockId>>,
    dominators: OnceCell<Dominators<BlockId>>,
    post_dominators: OnceCell<Dominators<BlockId>>,
    loops: OnceCell<Loops<BlockId>>,
    uses: OnceCell<Uses>,
}

impl<B> Analyzed<B> {
    pub fn new(body: B) -> Self {
        let (cfg, dominators, post_dominators, loops, uses) = Default::default();
        Analyzed { body, cfg, dominators, post_dominators, loops, uses }
    }
}

impl<B: Borrow<Body>> Analyses for Analyzed<B> {
    fn body(&self) -> &Body {
        self.body.borrow()
    }

    fn cfg(&self) -> &Graph<BlockId> {
        self.cfg.get_or_init(|| self.body().cfg())
    }

    fn dominators(&self) -> &Dominators<BlockId> {
        self.dominators.get_or_init(|| Dominators::new(self.cfg()))
    }

    fn post_dominators(&self) -> &Dominators<BlockId> {
        self.post_dominators.get_or_init(|| Dominators::post(self.cfg()))
    }

    fn loops(&self) -> &Loops<BlockId> {
        self.loops.get_or_init(|| Loops::new(self.cfg(), self.dominators()))
    }

    fn uses(&self) -> &Uses {
        self.uses.get_or_init(|| Uses::new(self.body()))
    }
}

/// A function definition: all that a rule, a transform or an editor feature needs of it.
#[derive(Clone, Copy)]
pub struct Function<'a> {
    /// Its spans are in the same chunk as the body's, but its lists are in a pool of its own.
    pub header: In<'a, Global>,
    pub body: &'a Body,
    /// The body's scope.
    pub scope: Scope<'a>,
    analyses: &'a dyn Analyses,
}

impl<'a> Function<'a> {
    /// `None` unless the chunk defines a function that has a name.
    pub fn new(module: &'a Module, chunk: u32, analyses: &'a dyn Analyses) -> Option<Function<'a>> {
        let header = module.header(chunk)?;
        let body = analyses.body();
        Some(Function { header, body, scope: Scope { module, pool: &body.pool, chunk }, analyses })
    }

    pub fn cfg(self) -> &'a Graph<BlockId> {
        self.analyses.cfg()
    }

    pub fn dominators(self) -> &'a Dominators<BlockId> {
        self.analyses.dominators()
    }

    pub fn post_dominators(self) -> &'a Dominators<BlockId> {
        self.analyses.post_dominators()
    }

    pub fn loops(self) -> &'a Loops<BlockId> {
        self.analyses.loops()
    }

    pub fn uses(self) -> &'a Uses {
        self.analyses.uses()
    }

    /// The one block outside a loop that leads into it, if that leads nowhere else and code can be put at its end.
    pub fn preheader(self, id: LoopId) -> Option<BlockId> {
        let is_plain = |op| matches!(op, Opcode::Br | Opcode::Switch | Opcode::IndirectBr);
        self.loops()
            .preheader(id, self.cfg())
            .filter(|&block| self.body.terminator(block).is_some_and(|(_, inst)| is_plain(inst.op)))
    }

    /// Where an operand of `user` is read: just before the user or, for a phi, on the edge from that entry's block.
    #[inline]
    pub fn point_of_use(self, user: InstId, operand: usize) -> Option<Point> {
        let inst = &self.body.insts[user];
        match self.body.pool.incoming(inst).get(operand / 2) {
            Some([_, from]) => Some(Point::Edge(from.value.block()?, inst.block)),
            None => Some(Point::Before(user)),
        }
    }

    /// Whether every path from the entry to `point` defines `value`. That holds of everything where no path leads.
    #[inline]
    pub fn is_available(self, value: Value, point: Point) -> bool {
        let Value::Inst(id) = value else { return true };
        let def = &self.body.insts[id];
        let block = match point {
            Point::Before(user) => self.body.insts[user].block,
            Point::Edge(from, _) => from,
        };
        if def.op == Opcode::Invoke && !def.broken {
            let Some(normal) = self.body.pool.targets(def).next().and_then(|target| target.value.block()) else {
                return true;
            };
            return point == Point::Edge(def.block, normal)
                || self.dominators().edge_dominates(self.cfg(), (def.block, normal), block);
        }
        match point {
            Point::Before(user) if block == def.block => id < user || !self.dominators().is_reachable(block),
            _ => def.block == BlockId::ENTRY || self.dominators().dominates(def.block, block),
        }
    }
}

/// A moment in a function's execution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    Before(InstId),
    /// On the way from the first block to the second.
    Edge(BlockId, BlockId),
}
