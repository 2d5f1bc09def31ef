//! Each value has the type that is written before it.

use irls_ir::{Function, Operand, Ty, Value};

use super::{constants, definitions, fixes};
use crate::context::Cx;

codes! {
    /// A value is used with another type than the one it was defined with.
    ///
    /// LLVM converts nothing by itself. The name of a global is always a pointer, in the global's address space.
    ///
    /// ```llvm
    /// define i64 @advance(i64 %base, i32 %step) {
    ///   %moved = add i64 %base, %step
    ///   ret i64 %moved
    /// }
    /// ```
    ///
    /// Convert the value, or correct the type:
    ///
    /// ```llvm
    /// define i64 @advance(i64 %base, i32 %step) {
    ///   %wide = sext i32 %step to i64
    ///   %moved = add i64 %base, %wide
    ///   ret i64 %moved
    /// }
    /// ```
    TYPE_MISMATCH: Error "type-mismatch";
}

pub(super) fn check(cx: Cx<'_>, function: Option<Function<'_>>) {
    definitions::aliases(cx);
    for operand in cx.pool.notable_operands() {
        match (operand.value, function) {
            (Value::Arg(_) | Value::Inst(_) | Value::Block(_), Some(function)) => {
                if function.body.ty(operand.value).differs(operand.ty) {
                    local_mismatch(cx, function, operand);
                }
            }
            _ if operand.ty.is_unknown() => {}
            (Value::Global(name), _) => {
                let global = cx.module.global(name);
                if global.map_or(!operand.ty.is_ptr(), |global| global.ptr_ty.differs(operand.ty)) {
                    let found = global.map_or(Ty::PTR, |global| global.ptr_ty);
                    let message = format!(
                        "{} is an address, of type {}, but is used as {}",
                        cx.text(operand.span),
                        cx.ty(found),
                        cx.ty(operand.ty)
                    );
                    let report = cx.report(TYPE_MISMATCH, operand.span, message);
                    global.map(|global| report.related(global.place(global.name_span), "defined here"));
                }
            }
            _ => constants::check(cx, operand),
        }
    }
}

#[cold]
fn local_mismatch(cx: Cx<'_>, function: Function<'_>, operand: &Operand) {
    let (body, name) = (function.body, cx.text(operand.span));
    if body.is_ambiguous(operand.value) {
        return;
    }
    let message = match (body.ty(operand.value), operand.ty) {
        (Ty::LABEL, wanted) => format!("{name} is a block, but is used as a value of type {}", cx.ty(wanted)),
        (found, Ty::LABEL) => format!("{name} is a value of type {}, but is used as a block", cx.ty(found)),
        (found, wanted) => format!("{name} has type {}, but is used as {}", cx.ty(found), cx.ty(wanted)),
    };
    let report =
        cx.report(TYPE_MISMATCH, operand.span, message).related(body.definition(operand.value), "defined here");
    fixes::mismatch(report, cx, function, operand, body.ty(operand.value));
}
