//! Control flow and SSA form.

mod blocks;
mod dominance;
mod fixes;
mod phi;

pub(super) use fixes::stale_entry;
use irls_ir::Function;

use crate::{Code, context::Cx};

pub(super) static CODES: &[&[&Code]] = &[blocks::CODES, phi::CODES, dominance::CODES];

/// Returns the check of dominance, which is to be shown each instruction.
pub(super) fn function<'a>(cx: Cx<'a>, function: Function<'a>) -> dominance::Walk<'a> {
    blocks::check(cx, function);
    dominance::Walk::new(cx, function, phi::check(cx, function))
}
