//! Stack slots that pile up, are never written, or outlive their function.

use cranelift_entity::EntitySet;
use irls_edit::draft::{At, Val};
use irls_graph::Components;
use irls_ir::{BlockId, Body, Inst, InstId, Ty, Type, Value};
use irls_syntax::{Kind, Opcode, quote};
use rustc_hash::FxHashSet;

use super::Lint;
use crate::{Safety, rules::calls::callee};

codes! {
    /// An `alloca` of fixed size stands in a loop that never restores the stack.
    ///
    /// Each pass takes more stack, which is given back only when the function returns, so a long loop crashes. Such a slot is
    /// also never promoted to a register.
    ///
    /// ```llvm
    /// define void @spin() {
    /// entry:
    ///   br label %again
    /// again:
    ///   %slot = alloca i32
    ///   store i32 0, ptr %slot
    ///   br label %again
    /// }
    /// ```
    ///
    /// Move it to the entry block. If each pass needs a slot of its own, use `@llvm.stacksave` and `@llvm.stackrestore`.
    ALLOCA_IN_LOOP: Warning "alloca-in-loop";

    /// A value is loaded from an `alloca` that nothing writes.
    ///
    /// A new slot does not hold zero, but an undefined value, which may differ at each use.
    ///
    /// ```llvm
    /// define i32 @count() {
    ///   %total = alloca i32
    ///   %n = load i32, ptr %total
    ///   ret i32 %n
    /// }
    /// ```
    ///
    /// Store a value first.
    UNINITIALIZED_LOAD: Warning "uninitialized-load";

    /// A function returns the address of one of its own stack slots.
    ///
    /// The slot is gone once the function returns, and the next call overwrites it.
    ///
    /// ```llvm
    /// define ptr @make() {
    ///   %cell = alloca i32
    ///   store i32 1, ptr %cell
    ///   ret ptr %cell
    /// }
    /// ```
    ///
    /// Return the value, take the memory from the heap, or let the caller pass it in.
    STACK_ADDRESS_RETURNED: Warning "stack-address-returned";
}

pub(super) fn returned(lint: &Lint<'_>, inst: &Inst) {
    if let [value] = &lint.cx.pool[inst.operands]
        && let Some(slot) = lint.slot(lint.base(value.value))
        && lint.matters(inst)
    {
        let message =
            format!("{} points into this function's stack, which is gone once it returns", lint.cx.text(value.span));
        lint.cx.report(STACK_ADDRESS_RETURNED, value.span, message).related(slot.head_span(), "allocated here");
    }
}

/// `slots` are the `alloca`s outside the entry block.
pub(super) fn in_loops(lint: &Lint<'_>, slots: &[InstId]) {
    let (cx, body) = (lint.cx, lint.function.body);
    let is_fixed = |slot: &Inst| {
        // A compiler writes a count only where the source calls `alloca`.
        let is_constant = cx.pool[slot.operands].iter().all(|count| count.value.is_constant() && !lint.is_generated());
        is_constant && !cx.pool.has(slot.attrs, Kind::InAlloca)
    };
    let mut slots = slots.iter().map(|&id| (id, &body.insts[id])).filter(|(_, slot)| is_fixed(slot)).peekable();
    if slots.peek().is_none() {
        return;
    }
    let cfg = lint.function.cfg();
    let cycles = Components::new(cfg);
    let restores = body.insts.values().filter(|inst| callee::name(cx, inst).starts_with(b"llvm.stackrestore"));
    let restored: FxHashSet<_> = restores.map(|inst| cycles.of(inst.block)).collect();
    let after_slots = body.insts_of(BlockId::ENTRY).find(|(_, inst)| inst.op != Opcode::Alloca);
    let Some((after_slots, _)) = after_slots else { return };
    for (id, slot) in slots {
        let cycle = cycles.of(slot.block);
        let repeats = cycles.members(cycle).len() > 1 || cfg.succs(slot.block).contains(&slot.block);
        if repeats && !restored.contains(&cycle) && lint.is_live(slot.block) {
            let message = format!("{} takes more stack on each pass of the loop", quote(&body.spell(Value::Inst(id))));
            cx.report(ALLOCA_IN_LOOP, slot.head_span().cover(slot.op_span), message).redraft(
                "Move it to the entry block",
                Safety::Unsafe,
                move |draft| {
                    // Another fix may have deleted that instruction.
                    let is_there = draft.func_of(Val::Inst(after_slots)).is_some();
                    draft.move_inst(id, if is_there { At::Before(after_slots) } else { draft.bottom(BlockId::ENTRY) });
                    Ok(())
                },
            );
        }
    }
}

/// The addresses that something may write to.
pub(super) struct Writes {
    written: EntitySet<InstId>,
    unwritten_slots: usize,
}

impl Writes {
    /// `None` if the function has no slots.
    pub fn new(body: &Body) -> Option<Writes> {
        let unwritten_slots = Some(body.count(Opcode::Alloca)).filter(|&slots| slots > 0)?;
        Some(Writes { written: EntitySet::with_capacity(body.insts.len()), unwritten_slots })
    }

    /// Any use of an address may write to it, but for loading from it, deriving another, and marking its lifetime.
    #[inline(always)]
    pub fn note(&mut self, lint: &Lint<'_>, inst: &Inst) {
        let cx = &lint.cx;
        match inst.op {
            Opcode::Load | Opcode::GetElementPtr | Opcode::BitCast | Opcode::Br => return,
            Opcode::Call if inst.ty == Ty::VOID && callee::name(*cx, inst).starts_with(b"llvm.lifetime.") => return,
            _ => {}
        }
        for operand in cx.pool[inst.operands].iter().filter(|operand| operand.ty.is_ptr() || operand.ty.is_vector()) {
            let mut address = operand.value;
            while address.inst().is_some_and(|id| self.written.insert(id)) {
                self.unwritten_slots -= usize::from(lint.slot(address).is_some());
                address = lint.step(address).map_or(Value::Unknown, |(_, from)| from);
            }
        }
    }
}

pub(super) fn never_written(lint: &Lint<'_>, Writes { mut written, unwritten_slots }: Writes) {
    let (cx, body) = (lint.cx, lint.function.body);
    if unwritten_slots == 0 {
        return;
    }
    for load in body.insts.values().filter(|inst| inst.op == Opcode::Load && !cx.pool.has(inst.attrs, Kind::Volatile)) {
        let [address] = &cx.pool[load.operands] else { continue };
        let base = lint.base(address.value);
        let Some((id, slot)) = base.inst().zip(lint.slot(base)).filter(|&(id, _)| !written.contains(id)) else {
            continue;
        };
        // Compilers copy padding and empty structs out of slots of raw bytes, or of another type.
        let is_copy =
            || matches!(cx.types.ty(slot.subject), Type::Array { element: Ty::I8, .. }) || slot.subject.is_struct();
        if !(lint.is_generated() && is_copy()) && lint.matters(load) {
            written.insert(id);
            let message = format!("this reads {}, which nothing ever writes", quote(&body.spell(base)));
            cx.report(UNINITIALIZED_LOAD, address.span, message).related(slot.head_span(), "allocated here");
        }
    }
}
