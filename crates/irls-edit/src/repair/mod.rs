//! Repairs of functions that have faults. The checker offers them as fixes, and some transforms apply them too.
//!
//! Each looks at the draft as it is now, so several can be applied to one draft, and one that is no longer needed does nothing.
//! One that refuses has left the function's meaning as it was.

mod order;
pub mod phi;
mod removal;

use irls_ir::{BlockId, InstId, Value};
use irls_syntax::Span;
pub use order::{hoist_phis, sort_instructions};
pub use removal::{has_no_effect, remove_blocks, remove_unreachable, remove_unused};

use crate::{
    Draft, Refusal,
    draft::{At, BlockAt, FuncId},
    refuse,
};

/// Numbers the unnamed locals in order. A use of a number that was given twice means the latest.
pub fn renumber(draft: &mut Draft<'_>) -> Result<(), Refusal> {
    let pool = &draft.original.body.pool;
    if draft.original.body.broken {
        refuse!("the function has a syntax error, which may hide a number");
    }
    let is_number = |span: Span| pool[span][1..].starts_with(|c: char| c.is_ascii_digit());
    if let Some(undefined) =
        pool.operands.iter().find(|operand| operand.value == Value::Undefined && is_number(operand.span))
    {
        refuse!("`{}` is not defined, and would come to mean another value", &pool[undefined.span]);
    }
    draft.renumber();
    Ok(())
}

/// Puts a new entry block before one that is branched to. Its phis get `poison` from the new block.
pub fn add_entry_block(draft: &mut Draft<'_>) {
    let entry = draft.add_block(BlockAt::Before(BlockId::ENTRY), "entry");
    draft.insert(At::End(entry), "", draft.branch(BlockId::ENTRY).finish());
    let poison = draft.poison();
    draft.phis(BlockId::ENTRY).into_iter().for_each(|phi| draft.add_incoming(phi, poison, entry));
}

/// Inserts the phis that make each of `defs` reach all its uses, with `poison` on the paths that skip it.
pub fn merge_through_phis(draft: &mut Draft<'_>, defs: &[InstId]) -> Result<(), Refusal> {
    let live = defs.iter().filter(|&&def| draft.func_of(crate::draft::Val::Inst(def)).is_some());
    let groups: Vec<_> = live.map(|&def| vec![def]).collect();
    draft.restore_ssa(FuncId::ORIGINAL, &groups)
}
