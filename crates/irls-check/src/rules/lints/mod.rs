//! What LLVM accepts: warnings for what it then miscompiles or crashes on, and hints for what is harmless.
//!
//! They look at each instruction's own operands. Nothing is analysed until one of them looks wrong.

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
use irls_ir::{BlockId, Function, Inst, InstId, Value};
use irls_syntax::Opcode;

use crate::{Code, context::Cx};

pub(super) static CODES: &[&[&Code]] =
    &[calls::CODES, access::CODES, stack::CODES, arithmetic::CODES, escapes::CODES, blocks::CODES, unused::CODES];

/// A function that is being looked at.
struct Lint<'a> {
    cx: Cx<'a>,
    function: Function<'a>,
    /// Where each error starts, in order, that was found before its instructions were looked at one by one.
    errors: Vec<u32>,
    live: OnceCell<EntitySet<BlockId>>,
}

/// Is shown each instruction of a function, after the rules for errors.
pub(super) struct Walk<'a> {
    lint: Lint<'a>,
    writes: Option<stack::Writes>,
    /// The `alloca`s outside the entry block.
    late_slots: Vec<InstId>,
}

impl<'a> Walk<'a> {
    pub fn new(cx: Cx<'a>, function: Function<'a>) -> Walk<'a> {
        let lint = Lint { cx, function, errors: cx.error_offsets(), live: OnceCell::new() };
        Walk { lint, writes: stack::Writes::new(function.body), late_slots: Vec::new() }
    }

    #[inline(always)]
    pub fn inst(&mut self, id: InstId, inst: &Inst, is_sound: bool) {
        use Opcode::*;
        let lint = &self.lint;
        match inst.op {
            Alloca if inst.block != BlockId::ENTRY => self.late_slots.push(id),
            _ if !is_sound => {}
            Load | Store | AtomicRmw | CmpXchg => access::inst(lint, inst),
            Call | Invoke => calls::inst(lint, inst),
            UDiv | SDiv | URem | SRem | Shl | LShr | AShr => arithmetic::inst(lint, inst),
            Ret => stack::returned(lint, inst),
            _ => {}
        }
        self.writes.iter_mut().for_each(|writes| writes.note(lint, inst));
    }

    pub fn finish(self) {
        let lint = &self.lint;
        if lint.function.body.broken {
            return;
        }
        blocks::after_terminator(lint);
        // An error can hide a use or an edge, and the rest argue from there being none.
        if !lint.cx.error_offsets().is_empty() {
            return;
        }
        if let Some(writes) = self.writes {
            stack::in_loops(lint, &self.late_slots);
            stack::never_written(lint, writes);
        }
        blocks::hints(lint);
        unused::values(lint);
    }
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
