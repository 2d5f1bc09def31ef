//! The fixes for a type that was left out, and for a comparison of the wrong kind.

use irls_edit::{Change, lines::comment_end};
use irls_ir::{Body, Ty};
use irls_syntax::{Class, Kind, Name, Span, Token, tokenize};
use rustc_hash::FxHashMap;

use crate::{
    Fix, Safety,
    context::{Cx, Report},
};

/// The tokens from `offset` on, whose spans count from there.
fn tokens_from(cx: Cx<'_>, offset: u32) -> impl Iterator<Item = Token> {
    tokenize(&cx.pool.text[offset as usize..]).filter(|token| !token.kind.is_trivia())
}

/// The type of each local, by its name.
pub(super) fn local_types(body: &Body) -> FxHashMap<Name<'_>, Ty> {
    body.locals().filter_map(|local| Some((body.name(local)?, body.ty(local)))).collect()
}

/// Offers to put `ty` before the token at `span`.
pub(super) fn write_type<'a>(report: Report<'a>, cx: Cx<'_>, span: Span, ty: Ty) -> Report<'a> {
    if ty.is_unknown() {
        return report;
    }
    let place = cx.scope.place(Span::at(span.start));
    report.fix(Fix::new(format!("Write the type of {}", cx.text(span)), Safety::Unsafe, move |source| {
        Ok(Change::replacing(place, format!("{} ", source.module.context.display(ty))))
    }))
}

/// In a function, a type belongs before the token at `span`, or after it if its line ends there.
pub(super) fn missing_type<'a>(report: Report<'a>, cx: Cx<'_>, span: Span) -> Report<'a> {
    let Some(header) = cx.module.header(cx.scope.chunk) else { return report };
    let (text, ret) = (&cx.pool[span], header.signature.map_or(Ty::UNKNOWN, |signature| signature.ret));
    let before = cx.pool.text[..span.start as usize].trim_end();
    let follows_ret = before.strip_suffix("ret").is_some_and(|rest| rest.ends_with(char::is_whitespace));
    let mut kinds = tokens_from(cx, span.start).map(|token| token.kind);
    let ty = match kinds.next() {
        Some(Kind::Ret) => return bare_ret(report, cx, span.end, ret),
        Some(Kind::RBrace) if follows_ret => return bare_ret(report, cx, before.len() as u32, ret),
        _ if follows_ret => ret,
        Some(Kind::GlobalName) => {
            let global = cx.types.find_symbol(&Name::of(text)).and_then(|name| cx.module.global(name));
            let Some(global) = global else { return report };
            match cx.types.function_type(global.value_ty).filter(|_| kinds.next() == Some(Kind::LParen)) {
                Some(callee) if callee.variadic => global.value_ty,
                Some(callee) => callee.ret,
                None => global.ptr_ty,
            }
        }
        _ => return report,
    };
    // Older releases spell a pointer with what it points to.
    let lacks_ptr = ty.is_ptr() && cx.checker.options.release() < Kind::Ptr.releases().first;
    if lacks_ptr || (follows_ret && ty == Ty::VOID) { report } else { write_type(report, cx, span, ty) }
}

/// A `ret` that ends at `end`, in a function that returns `ret`.
fn bare_ret<'a>(report: Report<'a>, cx: Cx<'_>, end: u32, ret: Ty) -> Report<'a> {
    let ends_line = comment_end(&cx.pool.text, end) > end || cx.pool.text[end as usize..].starts_with(['\n', '\r']);
    match ret {
        Ty::UNKNOWN => report,
        Ty::VOID => {
            let safety = if ends_line { Safety::Safe } else { Safety::Unsafe };
            report.replace("Write `ret void`", safety, Span::at(end), " void")
        }
        _ => {
            let value = format!(" {} {}", cx.types.display(ret), ret.zero());
            report.replace(format!("Return `{}`", ret.zero()), Safety::Unsafe, Span::at(end), value)
        }
    }
}

/// The predicate at `span` does not go with the opcode at `start`. The operands' type tells which of the two words is wrong.
pub(super) fn wrong_predicate<'a>(report: Report<'a>, cx: Cx<'_>, start: u32, span: Span) -> Report<'a> {
    // The longest way to the element's type is `eq <vscale x 4 x`.
    let ty = tokens_from(cx, span.start).take(7).find(|token| token.kind.is(Class::TYPE));
    let Some(ty) = ty else { return report };
    comparison(report, cx, start, !matches!(ty.kind, Kind::IntType | Kind::Ptr))
}

/// Offers the comparisons of floating-point numbers, or else of integers, that ask what the one at `start` does.
pub(super) fn comparison<'a>(report: Report<'a>, cx: Cx<'_>, start: u32, of_floats: bool) -> Report<'a> {
    let is_flag = |token: &Token| token.kind.is(Class::FLAG | Class::FAST_MATH);
    let predicate = tokens_from(cx, start).skip(1).find(|token| !is_flag(token));
    let Some(predicate) = predicate.filter(|token| token.kind.is(Class::ICMP | Class::FCMP)) else { return report };
    let (word, span) = (predicate.kind.text(), predicate.span.shifted(start));
    let (op, class) = if of_floats { ("fcmp", Class::FCMP) } else { ("icmp", Class::ICMP) };
    // The likeliest first. As in C, only `!=` holds of a NaN.
    let relation = &word[word.len() - 2..];
    let prefixes: &[&str] = match relation {
        _ if !of_floats => &["", "s", "u"],
        "ne" => &["u", "o"],
        _ => &["o", "u"],
    };
    let mut others: Vec<_> = prefixes.iter().filter_map(|it| Kind::keyword(&format!("{it}{relation}"))).collect();
    others.retain(|other| other.is(class));
    // A `u` means unsigned to one opcode and unordered to the other.
    others.sort_by_key(|&other| other != predicate.kind || word.starts_with('u'));
    let keeps_opcode = cx.pool.text[start as usize..].starts_with(op);
    // Neither opcode takes the other's flags, so those go with it.
    let whole = Span::new(start, span.end);
    if !keeps_opcode && cx.pool[whole].contains([';', '/']) {
        return report;
    }
    others.into_iter().map(Kind::text).fold(report, |report, other| {
        let (at, text) = if keeps_opcode { (span, other.to_owned()) } else { (whole, format!("{op} {other}")) };
        report.replace(format!("Use `{op} {other}`"), Safety::Unsafe, at, text)
    })
}
