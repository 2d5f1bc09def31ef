//! Calls that do not pass what their callee expects.

use irls_ir::{FunctionType, Global, GlobalKind, In, Inst, Signature, Ty};
use irls_syntax::{Class, Span, quote};

use super::{Lint, access};
use crate::{Safety, context::counted, rules::types};

codes! {
    /// A call passes or expects other types than the function that it names has.
    ///
    /// LLVM takes the call's type from the call alone. The callee then reads registers that were never set, and the optimiser
    /// may replace the call by `unreachable`.
    ///
    /// ```llvm
    /// declare double @sqrt(double)
    ///
    /// define double @root(i32 %n) {
    ///   %r = call double @sqrt(i32 %n)
    ///   ret double %r
    /// }
    /// ```
    ///
    /// Convert the arguments, or correct the declaration.
    CALL_TYPE_MISMATCH: Warning "call-type-mismatch";

    /// A call uses another calling convention than the function that it names.
    ///
    /// A call does not inherit its callee's convention. The optimiser replaces such a call by `unreachable`.
    ///
    /// ```llvm
    /// declare fastcc void @step()
    ///
    /// define void @run() {
    ///   call void @step()
    ///   ret void
    /// }
    /// ```
    ///
    /// Repeat the convention on the call: `call fastcc void @step()`.
    CALL_CONVENTION_MISMATCH: Warning "call-convention-mismatch";

    /// A variadic function is called as if it had fixed parameters.
    ///
    /// Many targets pass variadic arguments differently: on x86-64 floating-point ones are lost, and on Apple's ARM all are.
    ///
    /// ```llvm
    /// declare i32 @printf(ptr, ...)
    ///
    /// define void @show(ptr %format, double %x) {
    ///   call i32 @printf(ptr %format, double %x)
    ///   ret void
    /// }
    /// ```
    ///
    /// Write the function's type in the call: `call i32 (ptr, ...) @printf(...)`.
    VARIADIC_AS_FIXED: Warning "variadic-as-fixed";

    /// A `float` is passed as a variadic argument.
    ///
    /// C widens such an argument to `double`, and that is what `printf` and its kin read. LLVM leaves it to the front end.
    ///
    /// ```llvm
    /// declare i32 @printf(ptr, ...)
    ///
    /// define void @show(ptr %format, float %x) {
    ///   call i32 (ptr, ...) @printf(ptr %format, float %x)
    ///   ret void
    /// }
    /// ```
    ///
    /// Widen it first, with `fpext float %x to double`.
    UNPROMOTED_FLOAT: Warning "unpromoted-float";
}

#[inline]
pub(super) fn inst(lint: &Lint<'_>, inst: &Inst) {
    let cx = lint.cx;
    let Some((call, callee)) = cx.pool.call(inst).zip(cx.pool.callee(inst)) else { return };
    let symbol = callee.value.global();
    let name = symbol.map_or(&[][..], |symbol| cx.types.name_bytes(symbol));
    if let Some(intrinsic) = name.strip_prefix(b"llvm.") {
        if [&b"memcpy.p"[..], b"memmove.p", b"memset.p"].iter().any(|stem| intrinsic.starts_with(stem)) {
            access::transfer(lint, inst);
        }
        return;
    }
    let function = symbol.and_then(|symbol| cx.module.global(symbol));
    if let Some(function) = function.filter(|global| global.kind == GlobalKind::Function && !global.broken) {
        if function.value_ty.differs(call.signature.ty) {
            mismatch(lint, inst, &call.signature, function);
        }
        if function.convention != cx.pool.convention(inst.attrs) {
            convention(lint, inst, function);
        }
    }
    if inst.subject == call.signature.ty
        && let Some(stated) = cx.types.function_type(inst.subject)
    {
        promotions(lint, inst, stated.params.len(), name);
    }
}

#[cold]
fn mismatch(lint: &Lint<'_>, inst: &Inst, call: &Signature, callee: In<'_, Global>) -> Option<()> {
    let (cx, declared) = (lint.cx, callee.signature?);
    let (found, wanted) = (cx.types.function_type(call.ty)?, cx.types.function_type(callee.value_ty)?);
    let (args, name) = (cx.pool.args(inst), quote(&format!("@{}", callee.name())));
    if is_deliberate(lint, inst, found, wanted, callee) || !lint.matters(inst) {
        return None;
    }
    let wrong_arg = args.iter().zip(callee.params()).find(|(arg, param)| arg.ty.differs(param.ty));
    let (at, message, there) =
        if args.len() < wanted.params.len() || (args.len() > wanted.params.len() && !wanted.variadic) {
            let (least, count) =
                (if wanted.variadic { "at least " } else { "" }, counted(wanted.params.len(), "argument", "arguments"));
            (
                call.params_span,
                format!("{name} takes {least}{count}, but the call passes {}", args.len()),
                declared.params_span,
            )
        } else if let Some((arg, param)) = wrong_arg {
            let message = format!("{name} takes {} here, but the call passes {}", cx.ty(param.ty), cx.ty(arg.ty));
            (arg.typed_span(), message, param.ty_span)
        } else if found.ret.differs(wanted.ret) {
            let message = format!("{name} returns {}, but the call expects {}", cx.ty(wanted.ret), cx.ty(found.ret));
            (call.ret_span, message, declared.ret_span)
        } else {
            let (code, at, message) = match found.variadic {
                true => (
                    CALL_TYPE_MISMATCH,
                    inst.subject_span,
                    format!("{name} has the type {}, but the call states {}", cx.ty(callee.value_ty), cx.ty(call.ty)),
                ),
                false => (
                    VARIADIC_AS_FIXED,
                    cx.pool.callee(inst)?.span,
                    format!("{name} is variadic, but this call does not say so"),
                ),
            };
            // The header's own spelling keeps any typed pointers.
            let params = callee.params().iter().map(|param| &callee.pool()[param.ty_span]);
            let params: Vec<_> = params.chain(wanted.variadic.then_some("...")).collect();
            let ty = format!("{} ({})", &callee.pool()[declared.ret_span], params.join(", "));
            cx.report(code, at, message).related(callee.place(declared.params_span), "declared here").replace(
                format!("State the type {} in the call", quote(&ty)),
                Safety::Safe,
                inst.subject_span,
                ty,
            );
            return None;
        };
    let report = cx.report(CALL_TYPE_MISMATCH, at, message).related(callee.place(there), "declared here");
    // A type that the call states would have to change with the argument.
    if let Some((arg, param)) = wrong_arg.filter(|(arg, _)| at == arg.typed_span() && inst.subject != call.ty) {
        types::fixes::passed_as(report, cx, lint.function, arg, param.ty);
    }
    None
}

fn is_deliberate(
    lint: &Lint<'_>,
    inst: &Inst,
    found: FunctionType<'_>,
    wanted: FunctionType<'_>,
    callee: In<'_, Global>,
) -> bool {
    // C's `int f();` is declared as `(...)`, and a call through it is variadic on some targets, whatever the definition says.
    let is_unprototyped = wanted.variadic && wanted.params.is_empty() && (found.variadic || lint.is_generated());
    let passed = lint.cx.pool.args(inst).iter().map(|arg| arg.ty);
    let fits_definition = lint.is_generated() && !wanted.variadic && passed.eq(wanted.params.iter().copied());
    (found.ret == wanted.ret && (is_unprototyped || fits_definition))
        // These pass their arguments on, whatever they are.
        || callee.name_bytes().starts_with(b"objc_msgSend")
        || callee.scope.string_attr(callee.attrs, "thunk").is_some()
}

#[cold]
fn convention(lint: &Lint<'_>, inst: &Inst, callee: In<'_, Global>) {
    if !lint.matters(inst) {
        return;
    }
    let (cx, class) = (lint.cx, Class::CALLING_CONVENTION);
    let (own, declared) = (cx.pool.attr_of(inst.attrs, class), callee.pool().attr_of(callee.attrs, class));
    let (found, wanted) = (own.map(|attr| &cx.pool[attr.span]), declared.map(|attr| &callee.pool()[attr.span]));
    let describe = |spelt: Option<&str>| spelt.map_or_else(|| "the C convention".to_owned(), quote);
    let name = quote(&format!("@{}", callee.name()));
    let message = format!("{name} uses {}, but this call uses {}", describe(wanted), describe(found));
    let report = cx
        .report(CALL_CONVENTION_MISMATCH, own.map_or(inst.op_span, |attr| attr.span), message)
        .related(callee.place(declared.map_or(callee.name_span, |attr| attr.span)), "declared here");
    let title = format!("Call it with {}", describe(wanted));
    match (own, wanted) {
        (Some(own), Some(wanted)) => report.replace(title, Safety::Safe, own.span, wanted),
        (Some(own), None) => report.remove(title, Safety::Safe, own.span),
        (None, _) => {
            let flag = cx.pool[inst.attrs].iter().rfind(|attr| attr.kind.is(Class::FAST_MATH));
            let at = Span::at(flag.map_or(inst.op_span, |flag| flag.span).end);
            report.replace(title, Safety::Safe, at, format!(" {}", wanted.unwrap_or("ccc")))
        }
    };
}

/// The arguments after the first `fixed`.
fn promotions(lint: &Lint<'_>, inst: &Inst, fixed: usize, name: &[u8]) {
    let cx = lint.cx;
    for arg in cx.pool.args(inst).iter().skip(fixed).filter(|arg| arg.ty == Ty::FLOAT) {
        // Compilers pass a struct of one `float` that way, and it is of no use to `printf`.
        let may_be_struct = lint.is_generated() && !name.ends_with(b"printf");
        if cx.pool.convention(inst.attrs) != 0 || may_be_struct || !lint.matters(inst) {
            return;
        }
        let message = "a C variadic function reads a `double` here, but the call passes a `float`";
        let report = cx.report(UNPROMOTED_FLOAT, arg.typed_span(), message);
        types::fixes::passed_as(report, cx, lint.function, arg, Ty::DOUBLE);
    }
}
