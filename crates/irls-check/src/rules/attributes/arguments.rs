//! The arguments of attributes and of other keywords, as far as they can be judged alone.

use irls_ir::{Attr, AttrArg, Ty};
use irls_syntax::{Kind, Span, Token, literal};

use crate::{Safety, context::Cx, suggest::nearest};

codes! {
    /// An alignment is not a power of two, or is larger than LLVM's limit of 4 GiB.
    ///
    /// ```llvm
    /// @samples = global [3 x i32] zeroinitializer, align 12
    /// ```
    ///
    /// Alignment is not size: give the power of two that the address is a multiple of.
    INVALID_ALIGNMENT: Error "invalid-alignment";

    /// An attribute's argument is not one that it takes.
    ///
    /// LLVM also checks the values of the string attributes that it knows, such as `"frame-pointer"`.
    ///
    /// ```llvm
    /// declare void @paint(i8 range(i8 0, 256) %shade)
    /// ```
    ///
    /// The message says what is allowed. Here the bound does not fit `i8`, and a range that holds every value is left out.
    ATTRIBUTE_VALUE: Error "attribute-value";
}

pub(in crate::rules) const MAX_ALIGNMENT: u64 = 1 << 32;
const CODE_MODELS: &[&str] = &["tiny", "small", "kernel", "medium", "large"];
const ALLOCATION_KINDS: &[&str] = &["alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"];
/// One bit for each of the ten classes of floating-point values.
const FLOAT_CLASSES: i128 = 0x3ff;

pub(in crate::rules) fn pool(cx: Cx<'_>) {
    for attr in &cx.pool.attrs {
        match (attr.kind, attr.arg) {
            (_, AttrArg::None | AttrArg::Group(_)) => {}
            (Kind::Align | Kind::AlignStack | Kind::PrefAlign, AttrArg::Int(bytes)) => {
                if !bytes.is_power_of_two() || bytes > MAX_ALIGNMENT {
                    alignment(cx, attr, bytes);
                }
            }
            _ => other(cx, attr),
        }
    }
}

#[cold]
fn alignment(cx: Cx<'_>, attr: &Attr, bytes: u64) {
    let text = &cx.pool[attr.span];
    // LLVM does not check the form `align=N` of attribute groups.
    if text.contains('=') {
        return;
    }
    let why = if bytes.is_power_of_two() { "at most 4294967296" } else { "a power of two" };
    let report = cx.report(INVALID_ALIGNMENT, attr.span, format!("an alignment must be {why}, found {bytes}"));
    if bytes > 0 {
        let implied = (1 << bytes.trailing_zeros()).min(MAX_ALIGNMENT);
        let meant = text.replace(&bytes.to_string(), &implied.to_string());
        report.replace(format!("Align to {implied}"), Safety::Unsafe, attr.span, meant);
    }
}

fn other(cx: Cx<'_>, attr: &Attr) {
    let wrong = |at: Span, message: &str| _ = cx.report(ATTRIBUTE_VALUE, at, message);
    match (attr.kind, attr.arg, cx.pool.words(attr)) {
        (Kind::Dereferenceable | Kind::DereferenceableOrNull, AttrArg::Int(0), _) => {
            super::reject(cx, ATTRIBUTE_VALUE, cx.scope.with(attr), format!("{} needs at least one byte", attr.kind));
        }
        (Kind::RiscvVlsCc, AttrArg::Int(bits), _) if !bits.is_power_of_two() || !(32..=65536).contains(&bits) => {
            wrong(attr.span, "the vector length must be a power of two from 32 to 65536");
        }
        (kind, AttrArg::Type(Ty::VOID), _) => wrong(attr.span, &format!("the type in {kind} cannot be `void`")),
        (Kind::Range, AttrArg::Range(ty, _), [low, high]) => range(cx, attr, ty, [low, high]),
        (Kind::Initializes, _, bounds) => initializes(cx, bounds),
        (Kind::AllocSize, _, [size, count]) if number(cx, size) == number(cx, count) => {
            wrong(count.span, "the size and the count of `allocsize` must be different parameters");
        }
        (Kind::NoFpClass, _, [mask])
            if mask.kind == Kind::IntLiteral && !(1..=FLOAT_CLASSES).contains(&number(cx, mask)) =>
        {
            wrong(mask.span, "the mask of `nofpclass` must be from 1 to 1023");
        }
        (Kind::CodeModel, _, [model]) => {
            one_of(cx, model.span, "a code model", &cx.pool.string(model.span), CODE_MODELS);
        }
        (Kind::AllocKind, _, [kinds]) => {
            let list = cx.pool.string(kinds.span);
            list.split(|&byte| byte == b',')
                .all(|kind| one_of(cx, kinds.span, "a kind of allocation", kind, ALLOCATION_KINDS));
        }
        _ => {}
    }
}

/// An integer among the arguments. One that is past all use is the largest there is.
pub(super) fn number(cx: Cx<'_>, word: &Token) -> i128 {
    literal::integer(&cx.pool[word.span]).unwrap_or(i128::MAX)
}

/// Checks that `found`, which is all or part of the string at `at`, is among `choices`.
pub(super) fn one_of(cx: Cx<'_>, at: Span, what: &str, found: &[u8], choices: &[&str]) -> bool {
    if choices.iter().any(|choice| choice.as_bytes() == found) {
        return true;
    }
    let found = String::from_utf8_lossy(found);
    let meant = nearest(&found, choices.iter().copied()).filter(|_| !found.is_empty());
    let listed: Vec<_> = choices.iter().map(|choice| format!("`\"{choice}\"`")).collect();
    let quoted = irls_syntax::quote(&format!("\"{found}\""));
    cx.report(ATTRIBUTE_VALUE, at, format!("{quoted} is not {what}"))
        .label(format!("expected one of {}", listed.join(", ")))
        .suggest(meant.map(|meant| cx.pool[at].replacen(&*found, meant, 1)));
    false
}

fn range(cx: Cx<'_>, attr: &Attr, ty: Ty, bounds: [&Token; 2]) {
    let Some(bits) = ty.int_bits() else {
        if !ty.is_unknown() {
            cx.report(ATTRIBUTE_VALUE, attr.span, format!("a range needs an integer type, found {}", cx.ty(ty)));
        }
        return;
    };
    let [Some(low), Some(high)] = bounds.map(|bound| literal::integer(&cx.pool[bound.span])) else { return };
    let spare = 128u32.saturating_sub(bits);
    let fits = |value: i128| spare == 0 || value >> bits == 0 || value >> (bits - 1) == -1;
    if let Some((bound, _)) = bounds.iter().zip([low, high]).find(|&(_, value)| !fits(value)) {
        cx.report(ATTRIBUTE_VALUE, bound.span, format!("{} does not fit {}", cx.text(bound.span), cx.ty(ty)));
    } else if low << spare == high << spare && low != 0 {
        cx.report(ATTRIBUTE_VALUE, attr.span, "the bounds of a range must differ, unless both are 0");
    }
}

fn initializes(cx: Cx<'_>, bounds: &[Token]) {
    let mut previous = None;
    for [start, end] in bounds.as_chunks().0 {
        let (first, last) = (number(cx, start) as i64, number(cx, end) as i64);
        let message = if first >= last {
            "a range of bytes must start before it ends"
        } else if previous.is_some_and(|previous| first <= previous) {
            "ranges of bytes must be in order, with a gap between each two"
        } else {
            previous = Some(last);
            continue;
        };
        cx.report(ATTRIBUTE_VALUE, start.span.cover(end.span), message);
        return;
    }
}

pub(super) fn are_allocation_kinds(list: &[u8]) -> bool {
    list.split(|&byte| byte == b',').all(|word| ALLOCATION_KINDS.iter().any(|kind| kind.as_bytes() == word))
}
