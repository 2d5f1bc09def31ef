//! Def-use chains for a function's arguments, blocks and instructions.

use cranelift_entity::EntityRef;
use irls_graph::Lists;
use irls_syntax::{Opcode, Span};

use crate::{Body, InstId, Md, Operand, Pool, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    pub user: InstId,
    /// The position among the user's operands.
    pub operand: u32,
    pub span: Span,
}

/// The uses of each local, in the order of the text.
#[derive(Debug, PartialEq, Eq)]
pub struct Uses {
    args: usize,
    blocks: usize,
    /// Two rows for each local: its real uses, then its other mentions.
    rows: Lists<Use>,
}

impl Uses {
    pub fn new(body: &Body) -> Uses {
        let (args, blocks) = (body.args.len(), body.blocks.len());
        let mut found = Vec::with_capacity(body.pool.operands.len());
        for (user, inst) in body.insts.iter() {
            for (operand, index) in body.pool[inst.operands].iter().zip(0..) {
                let mut add = |local: &Operand, apart: bool| {
                    found.extend(
                        row(local.value, args, blocks)
                            .map(|row| (row + usize::from(apart), Use { user, operand: index, span: local.span })),
                    );
                };
                match operand.value {
                    Value::Metadata(md) => body.pool.values_in(md).for_each(|inner| add(inner, true)),
                    _ => add(operand, inst.op == Opcode::Phi && !inst.broken && index % 2 == 1),
                }
            }
        }
        Uses { args, blocks, rows: Lists::group(2 * (args + blocks + body.insts.len()), found.iter().copied()) }
    }

    /// One use for each operand that is `value`.
    pub fn of(&self, value: Value) -> &[Use] {
        self.rows(value, 0, 1)
    }

    /// The mentions that LLVM does not count as uses: of a value, in debug records and metadata; of a block, in phis.
    pub fn mentions(&self, value: Value) -> &[Use] {
        self.rows(value, 1, 2)
    }

    /// The uses, then the mentions.
    pub fn all(&self, value: Value) -> &[Use] {
        self.rows(value, 0, 2)
    }

    fn rows(&self, value: Value, first: usize, end: usize) -> &[Use] {
        row(value, self.args, self.blocks).map_or(&[], |row| self.rows.span(row + first..row + end))
    }
}

/// A local's first row, in a function with so many arguments and blocks.
fn row(value: Value, args: usize, blocks: usize) -> Option<usize> {
    match value {
        Value::Arg(arg) => Some(2 * arg.index()),
        Value::Block(block) => Some(2 * (args + block.index())),
        Value::Inst(inst) => Some(2 * (args + blocks + inst.index())),
        _ => None,
    }
}

impl Pool {
    /// The typed values that an operand's metadata wraps: itself, or the elements of a `!DIArgList`.
    pub fn values_in(&self, md: Md) -> impl Iterator<Item = &Operand> {
        let fields = if let Md::Node(node) = md { &self[self[node].fields] } else { &[] };
        let all = std::iter::once(md).chain(fields.iter().map(|field| field.value));
        all.filter_map(|md| if let Md::Value(id) = md { Some(&self[id]) } else { None })
    }
}
