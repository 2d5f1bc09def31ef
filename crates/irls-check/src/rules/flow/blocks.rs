//! Every block ends in a terminator, and none leads back to the entry.

use irls_ir::{Block, BlockId, Body, Function, Operand, Value};
use irls_syntax::quote;
use rustc_hash::FxHashMap;

use super::fixes;
use crate::context::Cx;

codes! {
    /// A block does not end in a terminator: `ret`, `br`, `switch`, `unreachable` or their kin.
    ///
    /// Control never falls through into the next block, as it would in assembly.
    ///
    /// ```llvm
    /// define void @reset(ptr %slot) {
    /// start:
    ///   store i64 0, ptr %slot
    /// finish:
    ///   ret void
    /// }
    /// ```
    ///
    /// End the block with a branch to the next one: `br label %finish`.
    MISSING_TERMINATOR: Error "missing-terminator";

    /// A branch leads to a function's first block.
    ///
    /// The entry block runs once, before all others, so it can have no predecessor and cannot head a loop.
    ///
    /// ```llvm
    /// define void @forever() {
    /// spin:
    ///   br label %spin
    /// }
    /// ```
    ///
    /// Put a new block before it:
    ///
    /// ```llvm
    /// define void @forever() {
    /// entry:
    ///   br label %spin
    /// spin:
    ///   br label %spin
    /// }
    /// ```
    ENTRY_HAS_PREDECESSOR: Error "entry-has-predecessor";
}

pub(super) fn check(cx: Cx<'_>, function: Function<'_>) {
    let body = function.body;
    if body.blocks.is_empty() && !body.broken {
        let message = "a function's body needs at least one block, which ends in a terminator";
        fixes::terminate(cx.report(MISSING_TERMINATOR, body.span, message), function, None, None);
    }
    let mut awaited = None;
    let mut into_entry: Vec<&Operand> = Vec::new();
    for block in body.blocks.keys() {
        let name = || quote(&body.spell(Value::Block(block)));
        match body.lines(block).next_back() {
            Some((_, last)) if last.op.is_terminator() => {
                let is_entry = |operand: &&Operand| operand.value.block() == Some(BlockId::ENTRY);
                if cx.pool[last.operands].iter().any(|operand| is_entry(&operand)) && !last.broken {
                    into_entry.extend(cx.pool.targets(last).filter(is_entry));
                }
            }
            // A broken line may be the terminator, and a function that is cut short lacks more than that.
            Some((_, last)) if last.broken => {}
            _ if body.broken && body.blocks[block].span.end == body.span.end => {}
            last => {
                let Block { label, span, .. } = body.blocks[block];
                let report = match last {
                    Some((_, last)) => cx
                        .report(MISSING_TERMINATOR, last.span, format!("block {} does not end in a terminator", name()))
                        .label("expected `br`, `ret` or another terminator after this")
                        .related(label.span, "the block starts here"),
                    None => cx.report(
                        MISSING_TERMINATOR,
                        span,
                        format!("block {} is empty, so it has no terminator", name()),
                    ),
                };
                let awaited_by = awaited.get_or_insert_with(|| awaiting_phis(body)).get(&block).copied();
                fixes::terminate(report, function, Some(block), awaited_by);
            }
        }
    }
    if let Some((first, others)) = into_entry.split_first().filter(|_| !body.is_ambiguous(Value::Block(BlockId::ENTRY)))
    {
        let report = cx.report(
            ENTRY_HAS_PREDECESSOR,
            first.span,
            format!("{} is the entry block, so nothing may branch to it", cx.text(first.span)),
        );
        let report = report.related(body.definition(Value::Block(BlockId::ENTRY)), "the function starts here");
        let report =
            others.iter().take(5).fold(report, |report, other| report.related(other.span, "this branches to it too"));
        fixes::new_entry(report, function);
    }
}

/// For each block that a phi has an entry for, the block of the first such phi.
fn awaiting_phis(body: &Body) -> FxHashMap<BlockId, BlockId> {
    let entries = body.insts.values().rev().flat_map(|inst| {
        body.pool.incoming(inst).iter().filter_map(|[_, from]| Some((from.value.block()?, inst.block)))
    });
    entries.collect()
}
