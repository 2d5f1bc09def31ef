//! The parser's errors.

use std::cell::LazyCell;

use irls_edit::lines::{comment_end, newline};
use irls_ir::{Body, Ty};
use irls_syntax::{Cause, Class, Feature, Kind, Name, Span, SyntaxError, quote};

use super::{release, slips};
use crate::{Safety, context::Cx, suggest::nearest};

codes! {
    /// The text does not follow the grammar of LLVM IR.
    ///
    /// LLVM stops at the first such slip. irls reports it once, skips to the next instruction or entity, and checks the rest.
    ///
    /// ```llvm
    /// define i32 @sum(i32 %a, i32 %b) {
    ///   %s = add i32 %a %b
    ///   ret i32 %s
    /// }
    /// ```
    ///
    /// Write what the message says is expected: here, a comma between the operands.
    SYNTAX: Error "syntax";

    /// A type, a constant or a metadata node is nested more than 1,000 levels deep.
    ///
    /// That is a limit of irls, which keeps any input from exhausting its stack. No compiler's output comes near it.
    ///
    /// Give inner types names, and inner nodes numbers: chains of those may be of any length.
    TOO_DEEP: Error "too-deep";

    /// irls itself failed on this part of the file, and did not finish checking it.
    ///
    /// The file may well be right. The rest of it was checked as usual.
    ///
    /// Please report it, with the function or the lines that follow the place.
    INTERNAL_ERROR: Error "internal-error";
}

pub(crate) fn syntax_errors(cx: Cx<'_>, errors: &[SyntaxError], body: Option<&Body>) {
    let local_types = LazyCell::new(|| body.map(slips::local_types).unwrap_or_default());
    for (index, error) in errors.iter().enumerate() {
        let is_refined =
            |next: &SyntaxError| next.span == error.span && matches!(next.cause, Cause::Release(Feature::Flag(..)));
        let code = match error.cause {
            // A flag came to this opcode no earlier than it came to the language.
            Cause::Release(Feature::Token(_)) if errors.get(index + 1).is_some_and(is_refined) => continue,
            Cause::Release(feature) => {
                release::syntax(cx, error.span, feature);
                continue;
            }
            Cause::TooDeep => TOO_DEEP,
            Cause::Ancient => release::WRONG_RELEASE,
            _ => SYNTAX,
        };
        let (report, text) = (cx.report(code, error.span, &error.message), &cx.pool[error.span]);
        match error.cause {
            Cause::UnknownWord(class) => {
                report.suggest(nearest(text, Kind::keywords(class).map(Kind::text)).map(str::to_owned))
            }
            Cause::Superfluous => report.remove(format!("Remove {}", cx.text(error.span)), Safety::Safe, error.span),
            Cause::WrongStart(len, meant) => {
                let span = Span::new(error.span.start, error.span.start + len);
                let title = match meant {
                    "" => format!("Remove {}", cx.text(span)),
                    _ => format!("Start it with {}", quote(meant)),
                };
                report.replace(title, Safety::Unsafe, span, meant)
            }
            Cause::Untyped => slips::write_type(
                report,
                cx,
                error.span,
                local_types.get(&Name::of(text)).copied().unwrap_or(Ty::UNKNOWN),
            ),
            Cause::NoType => slips::missing_type(report, cx, error.span),
            Cause::Predicate(back) => slips::wrong_predicate(report, cx, error.span.start - back, error.span),
            // The error is at the opening brace. After several lines, the closing one gets its own.
            Cause::Missing(Kind::RBrace, offset)
                if text == "{" && cx.pool[Span::new(error.span.end, offset)].contains('\n') =>
            {
                let end = Span::at(comment_end(&cx.pool.text, offset));
                report.replace("Insert `}`", Safety::Unsafe, end, format!("{}}}", newline(&cx.pool.text)))
            }
            Cause::Missing(kind, offset) => match insertion(kind) {
                Some(text) => report.replace(format!("Insert {kind}"), Safety::Unsafe, Span::at(offset), text),
                None => report,
            },
            Cause::UnquotedName => {
                let span = whole_name(&cx.pool.text, error.span);
                let (sigil, name) = cx.pool[span].split_at(1);
                report.replace(
                    "Put the name in quotes",
                    Safety::Unsafe,
                    span,
                    format!("{sigil}{}", Name::Text(name.as_bytes().into())),
                )
            }
            Cause::Ancient => match text.strip_suffix('*') {
                Some(pointee) => {
                    let (pointee, space) = pointee
                        .rfind("addrspace(")
                        .filter(|_| pointee.ends_with(')'))
                        .map_or((pointee, ""), |at| pointee.split_at(at));
                    let pointer = if cx.checker.options.release() < Kind::Ptr.releases().first {
                        text.to_owned()
                    } else {
                        format!("ptr {space}")
                    };
                    let modern = format!("{}, {}", pointee.trim_end(), pointer.trim_end());
                    report.replace(format!("Write {}", quote(&modern)), Safety::Safe, error.span, modern)
                }
                None => report,
            },
            _ => report,
        };
    }
}

/// The text that supplies a missing token, if it has only one spelling.
fn insertion(kind: Kind) -> Option<String> {
    match kind {
        _ if kind.is(Class::KEYWORD) => Some(format!(" {}", kind.text())),
        Kind::Equals | Kind::LBrace | Kind::RBrace => Some(format!(" {}", kind.text().trim_matches('`'))),
        _ => kind.text().strip_prefix('`').map(|text| text.trim_end_matches('`').to_owned()),
    }
}

/// A name that starts at `start` and was meant to hold brackets or other odd characters, as demangled names do.
/// A last pair of parentheses is the parameter list.
fn whole_name(text: &str, start: Span) -> Span {
    /// Brackets that never close would lead each search to the end of a module on one line.
    const LONGEST: usize = 4096;
    let (mut depth, mut end, mut last_group) = (0u32, start.start as usize, None);
    for c in text[end..].chars().take(LONGEST).take_while(|&c| c != '\n') {
        match c {
            '(' | '<' => {
                last_group = if depth == 0 { (c == '(').then_some(end) } else { last_group };
                depth += 1;
            }
            ')' | '>' if depth > 0 => depth -= 1,
            ')' | ']' | '}' | ',' | ' ' | '\t' | '\r' if depth == 0 => break,
            _ if depth == 0 => last_group = None,
            _ => {}
        }
        end += c.len_utf8();
    }
    Span::new(start.start, last_group.unwrap_or(end) as u32)
}
