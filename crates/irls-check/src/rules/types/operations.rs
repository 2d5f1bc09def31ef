//! The operands of arithmetic, comparisons, `select`, `phi` and branches.

use irls_ir::{Function, Inst, Operand, Ty, Type, Value};
use irls_syntax::{Class, Opcode};

use super::{first_class, fixes, require, unfit};
use crate::{Safety, context::Cx};

codes! {
    /// An instruction cannot work on an operand of this type.
    ///
    /// Integers and floating-point numbers have opcodes of their own, such as `add` and `fadd`. A condition is an `i1`, and never
    /// a wider integer. Memory is reached through a `ptr`.
    ///
    /// ```llvm
    /// define void @lamp(i8 %lit) {
    ///   br i8 %lit, label %done, label %done
    /// done:
    ///   ret void
    /// }
    /// ```
    ///
    /// Use the opcode for the type, or convert the operand: here, with `icmp ne i8 %lit, 0`.
    OPERAND_TYPE: Error "operand-type";
}

pub(super) fn check(cx: Cx<'_>, function: Option<Function<'_>>, inst: &Inst, operands: &[Operand]) {
    use Opcode::*;
    if inst.op.is_terminator() {
        return branch(cx, function, inst, operands);
    }
    if inst.ty == Ty::METADATA {
        unfit(cx, inst, "the type", "that of a value", inst.ty, inst.subject_span);
        return;
    }
    if matches!(inst.op, Phi | VaArg | LandingPad) {
        if first_class(cx, inst.subject, inst.subject_span, "a result")
            && inst.op == Phi
            && cx.types.is_token_like(inst.subject)
        {
            unfit(cx, inst, "the type", "other than a token", inst.subject, inst.subject_span);
        }
        return;
    }
    let Some(first) = operands.first() else { return };
    let scalar = cx.types.scalar(first.ty);
    let fits = match inst.op {
        Select => return select(cx, function, inst, operands),
        ICmp => scalar.is_int() || scalar.is_ptr() || wrong_opcode(cx, inst, first, "integers or pointers"),
        op if op.is(Class::INT_BINARY) => scalar.is_int() || wrong_opcode(cx, inst, first, "integers"),
        op if op.is(Class::FLOAT_BINARY) || matches!(op, FCmp | FNeg) => {
            scalar.is_float() || wrong_opcode(cx, inst, first, "floating-point numbers")
        }
        _ => return,
    };
    // Only a constant expression writes the second type.
    if let (true, None, [_, second]) = (fits, function, operands) {
        same_type(cx, inst, first, second);
    }
}

/// Always false, as [`require`] is when it reports.
fn wrong_opcode(cx: Cx<'_>, inst: &Inst, first: &Operand, wanted: &str) -> bool {
    let report = unfit(cx, inst, "the operands", wanted, first.ty, first.ty_or_value_span());
    fixes::opcode(report, cx, inst, cx.types.scalar(first.ty));
    false
}

fn is_condition(
    cx: Cx<'_>,
    function: Option<Function<'_>>,
    inst: &Inst,
    operand: &Operand,
    fits: bool,
    wanted: &str,
) -> bool {
    if !fits {
        fixes::condition(unfit(cx, inst, "the condition", wanted, operand.ty, operand.ty_span), function, operand);
    }
    fits
}

#[inline]
pub(super) fn same_type(cx: Cx<'_>, inst: &Inst, first: &Operand, second: &Operand) -> bool {
    if first.ty != second.ty {
        let message = format!(
            "these operands of {} must have the same type, found {} and {}",
            inst.op,
            cx.ty(first.ty),
            cx.ty(second.ty)
        );
        cx.report(OPERAND_TYPE, second.ty_span, message).related(first.ty_span, "the other operand");
    }
    first.ty == second.ty
}

fn select(cx: Cx<'_>, function: Option<Function<'_>>, inst: &Inst, operands: &[Operand]) {
    let [condition, yes, no] = operands else { return };
    let lanes = cx.types.lanes(condition.ty);
    let _ = same_type(cx, inst, yes, no)
        && require(cx, inst, "the choices", yes, yes.ty != Ty::TOKEN, "other than tokens")
        && is_condition(
            cx,
            function,
            inst,
            condition,
            cx.types.scalar(condition.ty) == Ty::I1,
            "`i1` or a vector of it",
        )
        && require(
            cx,
            inst,
            "the choices",
            yes,
            lanes.is_none() || lanes == cx.types.lanes(yes.ty),
            "vectors as long as the condition",
        );
}

fn branch(cx: Cx<'_>, function: Option<Function<'_>>, inst: &Inst, operands: &[Operand]) {
    let fits = match (inst.op, operands) {
        (Opcode::Br, [condition, _, _]) => is_condition(cx, function, inst, condition, condition.ty == Ty::I1, "`i1`"),
        (Opcode::IndirectBr, [address, ..]) => {
            require(cx, inst, "the address", address, address.ty.is_ptr(), "a pointer")
        }
        (Opcode::Switch, [condition, ..]) => {
            require(cx, inst, "the condition", condition, condition.ty.is_int(), "an integer")
                && operands.iter().step_by(2).all(|case| same_type(cx, inst, condition, case))
        }
        _ => true,
    };
    if fits {
        destinations(cx, inst);
    }
}

pub(super) fn destinations(cx: Cx<'_>, inst: &Inst) {
    for target in
        cx.pool.targets(inst).filter(|target| target.ty != Ty::LABEL && !matches!(target.value, Value::Block(_)))
    {
        unfit(cx, inst, "a destination", "a `label`", target.ty, target.ty_span);
    }
}

/// `call`, `phi` and `select` take fast-math flags only when they give floating-point numbers.
pub(super) fn fast_math(cx: Cx<'_>, inst: &Inst) {
    let Some(flag) = cx.pool.attr_of(inst.attrs, Class::FAST_MATH) else { return };
    if !holds_floats(cx, inst.ty) && !inst.ty.is_unknown() {
        let message = format!("{} is a fast-math flag, but this {} gives {}", flag.kind, inst.op, cx.ty(inst.ty));
        cx.report(OPERAND_TYPE, flag.span, message).remove(format!("Remove {}", flag.kind), Safety::Safe, flag.span);
    }
}

/// Whether `ty` is a floating-point type or a vector of one, alone, in arrays, or as every field of a literal struct.
pub(in crate::rules) fn holds_floats(cx: Cx<'_>, mut ty: Ty) -> bool {
    match cx.types.ty(ty) {
        Type::Struct { fields: [first, rest @ ..], .. } if rest.iter().all(|field| field == first) => ty = *first,
        _ => {
            while let Type::Array { element, .. } = cx.types.ty(ty) {
                ty = element;
            }
        }
    }
    cx.types.scalar(ty).is_float()
}
