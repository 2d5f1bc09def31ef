//! What LLVM accepts: warnings for what it then miscompiles or crashes on, and hints for what is harmless.
//!
//! One walk looks at each instruction's own operands. Nothing is analysed until one of them looks wrong.

mod access;
mod address;
mod arithmetic;
mod blocks;
mod calls;
pub(super) mod escapes;
mod stack;
pub(super) mod unused;

use std::cell::OnceCell;

use cranelift_entity::EntitySet;
use irls_ir::{BlockId, Function, Inst, Value};
use irls_syntax::Opcode;

use crate::{Code, context::Cx};

pub(super) static CODES: &[&[&Code]] =
    &[calls::CODES, access::CODES, stack::CODES, arithmetic::CODES, escapes::CODES, blocks::CODES, unused::CODES];

/// A function that is being looked at.
struct Lint<'a> {
    cx: Cx<'a>,
    function: Function<'a>,
    /// Where each of its errors starts, in order.
    errors: Vec<u32>,
    live: OnceCell<EntitySet<BlockId>>,
}

/// Runs after the rules for errors.
pub(super) fn function(cx: Cx<'_>, function: Function<'_>) {
    let lint = &Lint { cx, function, errors: cx.error_offsets(), live: OnceCell::new() };
    let (mut writes, mut late_slots) = (stack::Writes::new(function.body), Vec::new());
    for (id, inst) in function.body.insts.iter().filter(|(_, inst)| !inst.broken) {
        use Opcode::*;
        match inst.op {
            Load | Store | AtomicRmw | CmpXchg => access::inst(lint, inst),
            Call | Invoke => calls::inst(lint, inst),
            UDiv | SDiv | URem | SRem | Shl | LShr | AShr => arithmetic::inst(lint, inst),
            Ret => stack::returned(lint, inst),
            Alloca if inst.block != BlockId::ENTRY => late_slots.push(id),
            _ => {}
        }
        writes.iter_mut().for_each(|writes| writes.note(lint, inst));
    }
    if !function.body.broken {
        blocks::after_terminator(lint);
    }
    // An error can hide a use or an edge, and the rest argue from there being none.
    if !lint.errors.is_empty() || function.body.broken {
        return;
    }
    if let Some(writes) = writes {
        stack::in_loops(lint, &late_slots);
        stack::never_written(lint, writes);
    }
    blocks::hints(lint);
    unused::values(lint);
}

impl Lint<'_> {
    /// Whether a compiler wrote the module.
    fn is_generated(&self) -> bool {
        self.cx.is_partial() || self.cx.module.named_metadata("llvm.ident").next().is_some()
    }

    /// Whether a fault in `inst` is worth a warning: it has no error, and may be run.
    ///
    /// Compilers leave undefined behaviour behind on paths that they could not prove dead, so in their output it must be sure
    /// to be run.
    #[cold]
    fn matters(&self, inst: &Inst) -> bool {
        let next_error = self.errors.get(self.errors.partition_point(|&at| at < inst.span.start));
        let is_sure = || {
            let after = self.function.post_dominators();
            after.is_reachable(BlockId::ENTRY) && after.dominates(inst.block, BlockId::ENTRY)
        };
        next_error.is_none_or(|&at| at > inst.span.end)
            && self.is_live(inst.block)
            && (!self.is_generated() || is_sure())
    }

    /// Whether a path leads to `block` that no constant condition rules out.
    fn is_live(&self, block: BlockId) -> bool {
        let find = || {
            let (mut live, mut pending, body) = (EntitySet::new(), vec![BlockId::ENTRY], self.function.body);
            while let Some(block) = pending.pop() {
                let Some((_, last)) = body.terminator(block).filter(|_| live.insert(block)) else {
                    live.insert(block);
                    continue;
                };
                match (last.op, &body.pool[last.operands]) {
                    (Opcode::Br, [condition, yes, no]) if let Value::Bool(holds) = condition.value => {
                        pending.extend(if holds { yes } else { no }.value.block());
                    }
                    _ => pending.extend(self.function.cfg().succs(block)),
                }
            }
            live
        };
        self.live.get_or_init(find).contains(block)
    }
}
