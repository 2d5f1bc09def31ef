//! The rules, by subject, and the one walk that drives them.
//!
//! A rule lets anything pass that is unknown ([`Ty::UNKNOWN`](irls_ir::Ty::UNKNOWN), an unknown value, an undefined or broken
//! node): its cause has been reported. No rule is given a broken instruction.

mod attributes;
mod calls;
mod debug_info;
mod encoding;
mod exceptions;
mod flow;
mod globals;
mod intrinsics;
mod lints;
mod memory;
mod metadata;
mod names;
mod release;
mod slips;
mod summary;
mod syntax;
mod types;

pub use encoding::Decoding;
use irls_ir::{Function, Inst, InstId, Items, Operand, Ty};
use irls_syntax::{Class, Kind, Opcode};
pub(crate) use release::producer;
pub(crate) use syntax::{INTERNAL_ERROR, syntax_errors};

use crate::{Code, context::Cx};

/// The codes of each file of each subject.
pub(crate) static SUBJECTS: &[&[&[&Code]]] = &[
    &[syntax::CODES, release::CODES, encoding::CODES, summary::CODES, crate::comments::CODES],
    names::CODES,
    types::CODES,
    flow::CODES,
    attributes::SUBJECT,
    globals::SUBJECT,
    calls::SUBJECT,
    memory::SUBJECT,
    exceptions::SUBJECT,
    intrinsics::CODES,
    metadata::CODES,
    debug_info::CODES,
    lints::CODES,
];

/// What rules work out about a whole module, each when it is first needed. It may not depend on any body.
#[derive(Default)]
pub(crate) struct Facts {
    plain_groups: attributes::PlainGroups,
    special_callees: calls::SpecialCallees,
    /// The first that any function has, with its type.
    personality: std::sync::OnceLock<Option<String>>,
    globals: globals::Facts,
    summary_numbers: summary::Numbers,
    intrinsics: intrinsics::Callees,
    metadata: metadata::Facts,
    debug_info: debug_info::Facts,
    unused: lints::unused::Candidates,
}

/// What a chunk leaves for the rules that span chunks. It outlives the body, so it stays small.
#[derive(Default)]
pub(crate) struct Summary {
    globals: globals::Summary,
    escapes: intrinsics::Escapes,
    debug_info: debug_info::Summary,
    used: Vec<u32>,
}

/// A chunk's top-level entities. Of a function, the header.
pub(crate) fn items(cx: Cx<'_>, items: &Items, summary: &mut Summary) {
    syntax_errors(cx, &items.syntax_errors, None);
    names::items(cx, items);
    types::items(cx, items);
    attributes::items(cx, items);
    globals::items(cx, items);
    calls::items(cx, items);
    summary::items(cx, items);
    intrinsics::items(cx, items);
    metadata::items(cx, items);
    debug_info::items(cx, items, &mut summary.debug_info);
    pool(cx, None, summary);
}

/// What holds of everything in a pool, wherever it stands.
fn pool(cx: Cx<'_>, function: Option<Function<'_>>, summary: &mut Summary) {
    names::pool(cx, function);
    types::pool(cx, function);
    attributes::pool(cx);
    globals::pool(cx, &mut summary.globals);
    intrinsics::pool(cx, function, &mut summary.escapes);
    debug_info::pool(cx, &mut summary.debug_info);
    lints::unused::note_uses(cx, &mut summary.used);
}

/// A function's body. One loop shows each instruction to all the rules, so that the processor guesses its opcode only once.
pub(crate) fn function<'a>(cx: Cx<'a>, function: Function<'a>, summary: &mut Summary) {
    let is_clear = cx.passes(|| pool(cx, Some(function), summary)) && function.body.redefined.is_empty();
    let mut dominance = flow::function(cx, function);
    globals::function(cx, function, &mut summary.globals);
    calls::function(cx, function);
    memory::function(cx, function);
    exceptions::function(cx, function);
    metadata::placement(cx, None);
    let mut debug_info = debug_info::Walk::new(cx, function, &mut summary.debug_info);
    let mut lints = lints::Walk::new(cx, function);
    for (id, inst) in function.body.insts.iter() {
        let operands = &cx.pool[inst.operands];
        let is_dominated = dominance.inst(id, inst, operands);
        if !inst.broken {
            let is_sound = match is_plain(cx, inst, operands) {
                true => inst.attachments.is_empty() || cx.passes(|| metadata::inst(cx, inst)),
                false => cx.passes(|| self::inst(&cx, &function, id, is_clear, &mut summary.escapes)),
            };
            debug_info.inst(inst);
            lints.inst(id, inst, is_sound && is_dominated);
        }
    }
    dominance.finish();
    lints.finish();
}

/// Tells at a glance, for most of the commonest instructions, that nothing is wrong with their operands.
#[inline(always)]
fn is_plain(cx: Cx<'_>, inst: &Inst, operands: &[Operand]) -> bool {
    let is_simple = |ty: Ty| ty.is_int() | ty.is_ptr();
    let is_unordered = || !cx.pool.has(inst.attrs, Kind::Atomic);
    let bits = |ty: Ty| ty.int_bits().unwrap_or(0);
    match (inst.op, operands) {
        (Opcode::Load, [from]) => from.ty.is_ptr() & is_simple(inst.subject) && is_unordered(),
        (Opcode::Store, [value, to]) => to.ty.is_ptr() & is_simple(value.ty) && is_unordered(),
        (Opcode::ICmp, [first, _]) => is_simple(first.ty),
        (Opcode::ZExt | Opcode::SExt, [from]) => from.ty.is_int() & (bits(from.ty) < bits(inst.ty)),
        (Opcode::Br, [to]) => to.ty == Ty::LABEL,
        (Opcode::Br, [condition, yes, no]) => (condition.ty == Ty::I1) & (yes.ty == Ty::LABEL) & (no.ty == Ty::LABEL),
        (op, [first, _]) => op.is(Class::INT_BINARY) & first.ty.is_int(),
        _ => false,
    }
}

/// An instruction or a debug record. `is_clear` says that every value in the function has the type that its uses give it.
#[inline(never)]
fn inst(cx: &Cx<'_>, function: &Function<'_>, id: InstId, is_clear: bool, escapes: &mut intrinsics::Escapes) {
    let (cx, function, inst) = (*cx, *function, &function.body.insts[id]);
    metadata::operands(cx, inst);
    // Where an operand's value has another type than the one written, that is the fault, and the written one means nothing.
    let is_mistyped = |operand: &Operand| function.body.ty(operand.value).differs(operand.ty);
    let is_unclear = !is_clear && cx.pool[inst.operands].iter().any(is_mistyped);
    if is_unclear || inst.is_record() || cx.passes(|| types::inst(cx, Some(function), inst)) {
        if inst.call.is_some() {
            calls::inst(cx, function, id, inst);
            intrinsics::inst(cx, function, id, inst, escapes);
        } else {
            types::switch_cases(cx, inst);
            memory::inst(cx, function, id, inst);
        }
        metadata::inst(cx, inst);
    }
}

/// The rules for the module as a whole, which are given the summary of each chunk. None depends on another.
pub(crate) static MODULE: [fn(Cx<'_>, &[&Summary]); 6] = [
    |cx, summaries| debug_info::module(cx, &summaries.iter().map(|summary| &summary.debug_info).collect::<Vec<_>>()),
    |cx, _| names::module(cx),
    globals::module,
    intrinsics::recovered_slots,
    |cx, _| metadata::module(cx),
    lints::unused::module,
];
