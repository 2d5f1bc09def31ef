//! The fixes for names that are undefined, repeated or misnumbered.

use irls_edit::{
    Change, Editor,
    draft::{At, BlockAt, FuncId, Naming, Val},
};
use irls_ir::{ArgId, Entity, Function, GlobalKind, Place, Value};
use irls_syntax::{Name, Opcode, Span, quote};

use crate::{
    Fix, Safety,
    context::{Cx, Report},
    job::Job,
    rules::flow,
};

/// `spans` are the uses that the diagnostic stands for.
pub(in crate::rules) fn undefined_entity<'a>(
    report: Report<'a>,
    cx: Cx<'_>,
    function: Option<Function<'_>>,
    entity: Entity,
    spans: &[Span],
) -> Report<'a> {
    let name = cx.module.spell(entity);
    let inst = function.and_then(|function| Some(&function.body.insts[function.body.inst_at(spans[0].start)?]));
    let call = inst
        .filter(|inst| cx.pool.callee(inst).is_some_and(|callee| callee.span == spans[0]))
        .and_then(|inst| cx.pool.call(inst));
    let definition = match (entity, call.and_then(|call| cx.types.function_type(call.signature.ty))) {
        (Entity::Global(_), _) if name == "@\"\"" => return report,
        (Entity::Global(_), Some(ty)) => cx.types.declaration(&name, ty),
        (Entity::Global(_), None) => format!("{name} = external global i8"),
        (Entity::Type(_), _) => format!("{name} = type opaque"),
        (Entity::Comdat(_), _) => format!("{name} = comdat any"),
        _ => return drop_attachments(report, cx, spans),
    };
    report.fix(Fix::new(format!("Add {}", quote(&definition)), Safety::Unsafe, move |source| {
        let mut editor = Editor::new(source)?;
        editor.add_entity(&definition);
        Ok(editor.finish())
    }))
}

fn drop_attachments<'a>(report: Report<'a>, cx: Cx<'_>, spans: &[Span]) -> Report<'a> {
    let attachments = &cx.pool.attachments;
    let at = |span: &Span| {
        attachments
            .binary_search_by_key(span, |attachment| attachment.node_span)
            .ok()
            .map(|index| attachments[index].span())
    };
    let with_comma = |span: Span| {
        let before = cx.pool.text[..span.start as usize].trim_end_matches([' ', '\t']);
        Span::new(before.strip_suffix(',').unwrap_or(before).len() as u32, span.end)
    };
    let edits: Vec<_> = spans
        .iter()
        .filter_map(at)
        .map(|span| (cx.scope.chunk, irls_edit::TextEdit::delete(with_comma(span))))
        .collect();
    if edits.is_empty() {
        return report;
    }
    report.fix(Fix::new("Drop the attachment", Safety::Unsafe, move |_| Ok(Change { edits: edits.clone() })))
}

/// A label that no block has, first used at `span`. Only with `may_search` is a wide phi searched for what was meant.
pub(super) fn undefined_block<'a>(
    report: Report<'a>,
    function: Function<'_>,
    span: Span,
    may_search: bool,
) -> Report<'a> {
    const WIDE: usize = 64;
    let body = function.body;
    match (body.inst_at(span.start), Name::of(&body.pool[span]).into_owned()) {
        (Some(phi), _) if body.insts[phi].op == Opcode::Phi => {
            let entries = body.pool.incoming(&body.insts[phi]);
            let has_entry = |pred| entries.iter().any(|[_, from]| from.value == Value::Block(pred));
            let preds = function.cfg().preds(body.insts[phi].block);
            let tried = if may_search || entries.len() <= WIDE { WIDE } else { 0 };
            let meant = preds.iter().take(tried).copied().find(|&pred| !has_entry(pred));
            flow::stale_entry(report, function, phi, meant, false)
        }
        (_, Name::Text(name)) => report.redraft("Add a block with that name", Safety::Unsafe, move |draft| {
            let block = draft.add_block(BlockAt::End(FuncId::ORIGINAL), "");
            draft.set_naming(Val::Block(block), Naming::Text(name.clone()));
            draft.insert_text(At::End(block), "unreachable").map(drop)
        }),
        _ => report,
    }
}

pub(super) fn misnumbered<'a>(report: Report<'a>, function: Option<Function<'_>>) -> Report<'a> {
    let Some(function) = function else { return report };
    // Where two values had one number, a use is taken to mean the latest, which is a guess.
    let is_clear = function.body.redefined.iter().all(|(a, b)| a.block().is_some() != b.block().is_some());
    report.job("Renumber the function's values", if is_clear { Safety::Safe } else { Safety::Unsafe }, Job::Renumber)
}

/// A local whose name, at `span`, was taken.
pub(super) fn repeated_local<'a>(report: Report<'a>, function: Function<'_>, span: Span) -> Report<'a> {
    let body = function.body;
    let arg = body.args.values().as_slice().partition_point(|arg| arg.span.end < span.end);
    let arg = Some(ArgId::from_u32(arg as u32)).filter(|&arg| body.args.is_valid(arg)).map(Value::Arg);
    let found = [body.inst_at(span.start).map(Value::Inst), body.block_at(span.start).map(Value::Block), arg];
    let value = found.into_iter().flatten().find(|&value| body.binding(value).span == span);
    let Some(local) = value.and_then(Val::local) else { return report };
    report.redraft("Rename it, with the uses that follow it", Safety::Unsafe, move |draft| {
        if let Naming::Text(name) = draft.naming(local).clone() {
            let fresh = draft.fresh_name(&name);
            draft.set_naming(local, fresh);
        }
        Ok(())
    })
}

/// An entity whose name, at `span`, was taken. `whole` is all of it.
pub(super) fn repeated_entity<'a>(
    report: Report<'a>,
    cx: Cx<'_>,
    entity: Entity,
    span: Span,
    whole: Span,
) -> Report<'a> {
    let remove = |title: &str, safety, place: Place| {
        Fix::new(title, safety, move |source| {
            let mut editor = Editor::new(source)?;
            editor.remove(place);
            Ok(editor.finish())
        })
    };
    let Entity::Global(name) = entity else {
        let first = cx
            .module
            .definition(entity)
            .map(|first| &cx.module.items(first.chunk).pool().text[first.span.start as usize..]);
        let is_same = first.is_some_and(|first| {
            first.strip_prefix(&cx.pool[whole]).is_some_and(|rest| rest.starts_with(char::is_whitespace))
        });
        return if is_same {
            report.fix(remove("Delete this copy", Safety::Safe, cx.scope.place(whole)))
        } else {
            report
        };
    };
    let items = cx.module.items(cx.scope.chunk);
    let second = items
        .item
        .globals
        .binary_search_by_key(&span, |global| global.name_span)
        .ok()
        .map(|index| items.scope.with(&items.item.globals[index]));
    let Some((first, second)) = cx.module.global(name).zip(second) else { return report };
    match [second, first].into_iter().find(|global| !global.is_definition && !global.broken) {
        Some(declaration) => {
            let is_same =
                first.value_ty == second.value_ty && first.kind == second.kind && first.kind != GlobalKind::Alias;
            report.fix(remove(
                "Delete the declaration",
                if is_same { Safety::Safe } else { Safety::Unsafe },
                declaration.place(declaration.span),
            ))
        }
        None => {
            let (base, place) = (second.name_bytes().to_vec(), cx.scope.place(span));
            report.fix(Fix::editing("Rename this definition", Safety::Unsafe, move |editor| {
                let name = editor.fresh_global(&base);
                editor.replace(place, name);
            }))
        }
    }
}
