//! Code that never runs, and cycles that are not loops.

use irls_edit::repair;
use irls_graph::irreducible_regions;
use irls_ir::{BlockId, Value};
use irls_syntax::quote;

use super::Lint;
use crate::{Safety, job::Job};

codes! {
    /// Instructions follow a terminator, with no label before them.
    ///
    /// LLVM silently starts a new, unnamed block there. It never runs, takes up a number, and counts as a predecessor of
    /// whatever it branches to. Front ends do this when they add a branch after a `return` statement.
    ///
    /// ```llvm
    /// define i32 @answer() {
    ///   ret i32 42
    ///   ret i32 0
    /// }
    /// ```
    ///
    /// Delete them, or move them before the terminator.
    CODE_AFTER_TERMINATOR: Warning "code-after-terminator";

    /// No path from the entry leads to a block.
    ///
    /// It is harmless, unless a branch to it was forgotten.
    ///
    /// ```llvm
    /// define void @leave() {
    ///   ret void
    /// cleanup:
    ///   ret void
    /// }
    /// ```
    ///
    /// Branch to it, or delete it. `irls transform remove-unreachable` deletes all such blocks.
    UNREACHABLE_BLOCK: Hint "unreachable-block";

    /// A cycle can be entered at more than one block.
    ///
    /// It has no header, so it is not a loop to LLVM's loop passes, which leave it alone.
    ///
    /// ```llvm
    /// define void @rally(i1 %serve) {
    ///   br i1 %serve, label %ping, label %pong
    /// ping:
    ///   br label %pong
    /// pong:
    ///   br label %ping
    /// }
    /// ```
    ///
    /// `irls transform make-reducible` gives it a single entry.
    IRREDUCIBLE_CYCLE: Hint "irreducible-cycle";
}

/// A block with no label that nothing leads to.
fn is_hidden(lint: &Lint<'_>, block: BlockId) -> bool {
    let function = lint.function;
    !function.body.blocks[block].label.is_written() && block != BlockId::ENTRY && function.cfg().preds(block).is_empty()
}

pub(super) fn after_terminator(lint: &Lint<'_>) {
    let body = lint.function.body;
    let hidden: Vec<BlockId> = body.blocks.keys().filter(|&block| is_hidden(lint, block)).collect();
    for run in hidden.chunk_by(|a, b| a.as_u32() + 1 == b.as_u32()) {
        let Some((_, terminator)) = body.terminator(BlockId::from_u32(run[0].as_u32() - 1)) else { continue };
        let (first, last) = (run[0], run[run.len() - 1]);
        let span = body.blocks[first].span.cover(body.blocks[last].span);
        lint.cx
            .report(CODE_AFTER_TERMINATOR, span, format!("this follows a {}, so it never runs", terminator.op))
            .related(terminator.op_span, "the block ends here")
            .job("Delete it", Safety::Unsafe, Job::DeleteBlocks { first, last });
    }
}

pub(super) fn hints(lint: &Lint<'_>) {
    let (cx, function, body) = (lint.cx, lint.function, lint.function.body);
    let name = |block| quote(&body.spell(Value::Block(block)));
    if cx.wants(UNREACHABLE_BLOCK) {
        let dead = body.blocks.keys().filter(|&block| !function.dominators().is_reachable(block));
        for (index, block) in dead.filter(|&block| !is_hidden(lint, block)).enumerate() {
            let report =
                cx.report(UNREACHABLE_BLOCK, body.blocks[block].span, format!("no path leads to {}", name(block)));
            // One fix serves the whole function.
            if index == 0 {
                report.redraft("Delete the function's unreachable blocks", Safety::Unsafe, |draft| {
                    draft.ensure_sound().map(|()| _ = repair::remove_unreachable(draft))
                });
            }
        }
    }
    if cx.wants(IRREDUCIBLE_CYCLE) {
        for region in irreducible_regions(function.cfg(), function.dominators(), function.loops()) {
            let Some((&first, others)) = region.entries.split_first() else { continue };
            let message =
                format!("the cycle through {} has {} entries, so it is not a loop", name(first), region.entries.len());
            let place = |block| body.definition(Value::Block(block));
            others.iter().take(5).fold(cx.report(IRREDUCIBLE_CYCLE, place(first), message), |report, &other| {
                report.related(place(other), "it is also entered here")
            });
        }
    }
}
