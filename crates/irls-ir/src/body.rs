//! A function's body, with every local name resolved.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use irls_graph::Graph;
use irls_syntax::{Name, Opcode, Span};
use rustc_hash::FxHashMap;

use crate::{Binding, Inst, Pool, Ty, UseListOrder, Value};

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(u32);
        entity_impl!($id, $prefix);
    )*};
}

ids! {
    ArgId "arg";
    /// Blocks are numbered in the order of the text.
    BlockId "block";
    /// Instructions are numbered in the order of the text, so within a block the lower comes first.
    InstId "inst";
}

impl BlockId {
    pub const ENTRY: BlockId = BlockId(0);
}

#[derive(Debug, Default, PartialEq)]
pub struct Body {
    pub pool: Pool,
    pub args: PrimaryMap<ArgId, Arg>,
    pub blocks: PrimaryMap<BlockId, Block>,
    /// Instructions and debug records.
    pub insts: PrimaryMap<InstId, Inst>,
    /// Those in the body, and any that trail it in its chunk.
    pub use_list_orders: Vec<UseListOrder>,
    /// From `{` to `}`.
    pub span: Span,
    /// Whether the header or the body has a syntax error.
    pub broken: bool,
    /// Each value that was given a name which was taken, with the earlier holder. A use may have meant either.
    pub redefined: FxHashMap<Value, Value>,
    pub(crate) opcodes: Opcodes,
}

/// For each opcode, how many instructions have it.
#[derive(Debug, PartialEq)]
pub(crate) struct Opcodes(pub [u32; Opcode::Unknown as usize + 1]);

impl Default for Opcodes {
    fn default() -> Opcodes {
        Opcodes([0; _])
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arg {
    pub ty: Ty,
    pub name: Binding,
    /// The whole parameter.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub label: Binding,
    /// From the label to the end of the last instruction.
    pub span: Span,
    pub(crate) first: u32,
    pub(crate) end: u32,
}

impl Body {
    /// How many instructions have this opcode. It takes no search.
    #[inline]
    pub fn count(&self, op: Opcode) -> usize {
        self.opcodes.0[op as usize] as usize
    }

    /// The instructions and debug records of a block.
    #[inline]
    pub fn lines(
        &self,
        block: BlockId,
    ) -> impl DoubleEndedIterator<Item = (InstId, &Inst)> + ExactSizeIterator + Clone {
        let block = &self.blocks[block];
        (block.first..block.end).map(|index| (InstId(index), &self.insts[InstId(index)]))
    }

    /// The instructions of a block, without its debug records.
    #[inline]
    pub fn insts_of(&self, block: BlockId) -> impl DoubleEndedIterator<Item = (InstId, &Inst)> + Clone {
        self.lines(block).filter(|(_, inst)| !inst.is_record())
    }

    /// The instructions that follow `inst` in its block, without debug records.
    pub fn insts_after(&self, inst: InstId) -> impl Iterator<Item = (InstId, &Inst)> {
        let later = (inst.0 + 1..self.blocks[self.insts[inst].block].end).map(InstId);
        later.map(|id| (id, &self.insts[id])).filter(|(_, inst)| !inst.is_record())
    }

    /// The phis at the top of a block.
    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = (InstId, &Inst)> + Clone {
        self.insts_of(block).take_while(|(_, inst)| inst.op == Opcode::Phi)
    }

    pub fn first_non_phi(&self, block: BlockId) -> Option<(InstId, &Inst)> {
        self.insts_of(block).find(|(_, inst)| inst.op != Opcode::Phi)
    }

    #[inline]
    pub fn terminator(&self, block: BlockId) -> Option<(InstId, &Inst)> {
        self.lines(block).next_back().filter(|(_, inst)| inst.op.is_terminator())
    }

    /// Whether a block may have been meant to go somewhere that the graph does not show, because of a fault.
    pub fn has_unknown_edges(&self, block: BlockId) -> bool {
        self.terminator(block).is_none_or(|(_, inst)| {
            inst.broken
                || self
                    .pool
                    .targets(inst)
                    .any(|target| target.value.block().is_none() || self.is_ambiguous(target.value))
        }) || self.is_ambiguous(Value::Block(block))
    }

    /// Whether errors leave some of its edges or operands to be guessed.
    pub fn is_unclear(&self) -> bool {
        self.broken
            || self.pool.notable_operands().any(|operand| operand.value.is_unknown())
            || self.blocks.is_empty()
            || !self.redefined.is_empty()
            || self.blocks.keys().any(|block| self.has_unknown_edges(block))
    }

    /// Whether this value shares its name with another.
    pub fn is_ambiguous(&self, value: Value) -> bool {
        self.redefined.contains_key(&value)
    }

    /// The control-flow graph: an edge for each target of each terminator, exceptional ones included.
    ///
    /// Each block's predecessors are in the order of the text.
    pub fn cfg(&self) -> Graph<BlockId> {
        let mut edges = Vec::with_capacity(2 * self.blocks.len());
        for block in self.blocks.keys() {
            if let Some((_, terminator)) = self.terminator(block) {
                for target in self.pool.targets(terminator).filter_map(|target| target.value.block()) {
                    edges.push((block, target));
                }
            }
        }
        Graph::new(self.blocks.len(), &edges)
    }

    /// The type that a local value was defined with; unknown for any other value.
    #[inline]
    pub fn ty(&self, value: Value) -> Ty {
        match value {
            Value::Arg(arg) => self.args[arg].ty,
            Value::Inst(inst) => self.insts[inst].ty,
            Value::Block(_) => Ty::LABEL,
            _ => Ty::UNKNOWN,
        }
    }

    /// Every argument, block and instruction that has a name or a number, in the order of the text.
    pub fn locals(&self) -> impl Iterator<Item = Value> {
        let code = self.blocks.keys().flat_map(|block| {
            std::iter::once(Value::Block(block)).chain(self.lines(block).map(|(inst, _)| Value::Inst(inst)))
        });
        self.args.keys().map(Value::Arg).chain(code).filter(|&value| self.binding(value) != Binding::default())
    }

    pub fn binding(&self, value: Value) -> Binding {
        match value {
            Value::Arg(arg) => self.args[arg].name,
            Value::Inst(inst) => self.insts[inst].result,
            Value::Block(block) => self.blocks[block].label,
            _ => Binding::default(),
        }
    }

    pub fn name(&self, value: Value) -> Option<Name<'_>> {
        let binding = self.binding(value);
        binding.number.map(Name::Number).or_else(|| binding.is_written().then(|| Name::of(&self.pool[binding.span])))
    }

    /// A local's name as an operand spells it, with its `%`.
    pub fn spell(&self, value: Value) -> String {
        self.name(value).map_or_else(String::new, |name| format!("%{name}"))
    }

    /// Where a local is defined: its name, or what stands in that place if the name is implicit.
    pub fn definition(&self, value: Value) -> Span {
        let binding = self.binding(value);
        match value {
            _ if binding.is_written() => binding.span,
            Value::Arg(arg) => self.args[arg].span,
            Value::Inst(inst) => self.insts[inst].op_span,
            Value::Block(block) => {
                self.lines(block).next().map_or(self.blocks[block].span, |(_, first)| first.head_span())
            }
            _ => Span::default(),
        }
    }

    pub fn find(&self, name: &Name<'_>) -> Option<Value> {
        self.locals().find(|&value| self.name(value).as_ref() == Some(name))
    }

    /// The last block that starts at or before `offset`.
    pub fn block_at(&self, offset: u32) -> Option<BlockId> {
        let after = self.blocks.values().as_slice().partition_point(|block| block.span.start <= offset);
        after.checked_sub(1).map(BlockId::new)
    }

    /// The instruction whose text touches `offset`.
    pub fn inst_at(&self, offset: u32) -> Option<InstId> {
        let after = self.insts.values().as_slice().partition_point(|inst| inst.span.start <= offset);
        after.checked_sub(1).map(InstId::new).filter(|&inst| self.insts[inst].span.touches(offset))
    }
}
