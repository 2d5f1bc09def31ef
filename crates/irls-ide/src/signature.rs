//! The parameters of the function whose arguments are being written.

use std::ops::Range;

use irls_db::queries;
use irls_ir::{Module, intrinsics::Intrinsic, lower_type};
use irls_syntax::{Class, Cursor, Kind, Name};

use crate::{View, completion::site::path_before, demangle::demangle, markdown::code, reference::Entry};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignatureHelp {
    pub label: String,
    /// The bytes of the label that each parameter takes.
    pub params: Vec<Range<usize>>,
    /// Past the last parameter if there are too many arguments.
    pub active: usize,
    /// In Markdown.
    pub documentation: Option<String>,
}

impl View {
    pub fn signature_help(&self, offset: u32) -> Option<SignatureHelp> {
        let index = self.chunk_at(offset);
        let chunk = &self.chunks()[index];
        let (text, offset) = (&*chunk.text.text, offset - chunk.offset);
        let path = path_before(queries::syntax(&self.db, chunk.input).root(), offset);
        let parts: Vec<_> = path.iter().find(|node| node.kind() == Kind::Inst)?.children().collect();
        let at = parts.iter().position(|part| part.kind() == Kind::ParamList && part.span().start < offset)?;
        let passed = || parts[at].children().filter(|part| part.span().end <= offset).map(Cursor::kind);
        if parts[at].span().is_empty() || passed().any(|kind| kind == Kind::RParen) {
            return None;
        }
        let callee = &text[parts[at.checked_sub(1)?].span()];
        let written = &text[parts[..at].iter().find(|part| part.kind().is(Class::TYPE))?.span()];
        let (result, mut params, variadic) = parameters(self.module(self.module_of(index)), callee, written)?;
        params.extend(variadic.then(|| "...".to_owned()));

        let mut label = format!("{result} {callee}(");
        let mut ranges = Vec::new();
        for param in &params {
            label += if ranges.is_empty() { "" } else { ", " };
            ranges.push(label.len()..label.len() + param.len());
            label += param;
        }
        let commas = passed().filter(|&kind| kind == Kind::Comma).count();
        let name = if callee.starts_with('@') { Name::of(callee).plain() } else { String::new() };
        let explanation = Intrinsic::lookup(&name).and_then(|intrinsic| Entry::named(intrinsic.name()));
        Some(SignatureHelp {
            label: label + ")",
            params: ranges,
            active: if variadic { commas.min(params.len() - 1) } else { commas },
            documentation: explanation.map(Entry::markdown).or_else(|| demangle(&name).map(|name| code(&name))),
        })
    }
}

/// The result, the parameters and whether more may follow: as the callee declares them, or else as the call's type has them.
fn parameters(module: &Module, callee: &str, written: &str) -> Option<(String, Vec<String>, bool)> {
    let types = &module.context;
    let spell = |ty| types.display(ty).to_string();
    let declared = callee.starts_with('@').then(|| module.global(types.find_symbol(&Name::of(callee))?)).flatten();
    if let Some((function, signature)) = declared.and_then(|global| Some((global, global.signature?))) {
        let params = function.params().iter().map(|param| function.pool()[param.span].to_owned());
        return Some((spell(signature.ret), params.collect(), signature.ellipsis));
    }
    let function = types.function_type(lower_type(written, module))?;
    Some((spell(function.ret), function.params.iter().copied().map(spell).collect(), function.variadic))
}

#[cfg(test)]
mod tests {
    use crate::fixture::open;

    /// `expected` has the active parameter in angle brackets.
    #[track_caller]
    fn check(line: &str, expected: Option<&str>) {
        let (analysis, offset) = open(&format!(
            "declare i32 @log(ptr nonnull %to, {{ i8, i8 }}, ...)\ndefine void @f(ptr %g) {{\n  {line}\n  ret void\n}}"
        ));
        let marked = analysis.view().signature_help(offset).map(|help| {
            let (label, active) = (&help.label, help.params[help.active].clone());
            format!("{}<{}>{}", &label[..active.start], &label[active.clone()], &label[active.end..])
        });
        assert_eq!(marked.as_deref(), expected);
    }

    #[test]
    fn the_active_parameter_follows_the_cursor() {
        check("call i32 @log($0", Some("i32 @log(<ptr nonnull %to>, { i8, i8 }, ...)"));
        check("call i32 @log(ptr %g, { i8, $0", Some("i32 @log(ptr nonnull %to, <{ i8, i8 }>, ...)"));
        check("call i32 @log(ptr %g, i8 1, i8 2, i8 $03)", Some("i32 @log(ptr nonnull %to, { i8, i8 }, <...>)"));
        check("call i8 (i1, i16) %g(i1 0, wor$0", Some("i8 %g(i1, <i16>)"));
    }

    #[test]
    fn there_is_none_outside_the_arguments_or_without_a_type() {
        check("call i32 @log$0()", None);
        check("call i32 @log()$0", None);
        check("call i32 %g($0)", None);
    }
}
