//! Code actions. A client that resolves them gets a title now and the edits later; any other gets both at once.

use irls_ide::{Action, ActionKind, Span};
use lsp_types::{
    CodeAction, CodeActionDisabled, CodeActionKind, CodeActionParams, CodeActionResponse, MessageType, Uri,
};
use serde::{Deserialize, Serialize};
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};

use super::diagnostics;
use crate::{
    context::{Cx, refused},
    documents::guarded,
};

pub(crate) const KINDS: [(ActionKind, CodeActionKind); 4] = [
    (ActionKind::QuickFix, CodeActionKind::QUICKFIX),
    (ActionKind::Refactor, CodeActionKind::REFACTOR_REWRITE),
    (ActionKind::FixAll, CodeActionKind::SOURCE_FIX_ALL),
    (ActionKind::Renumber, CodeActionKind::new("source.renumber")),
];

/// What it takes to find an action again.
#[derive(Serialize, Deserialize)]
pub(crate) struct Listed {
    pub uri: Uri,
    stamp: u64,
    /// The position of its kind in [`KINDS`].
    kind: usize,
    selection: [u32; 2],
    /// Where its diagnostic is, which tells apart fixes of one title.
    diagnostic: Option<[u32; 2]>,
    transform: Option<String>,
}

impl Listed {
    pub fn of(action: &CodeAction) -> Option<Listed> {
        Listed::deserialize(action.data.as_ref()?).ok()
    }
}

fn ends(span: Span) -> [u32; 2] {
    [span.start, span.end]
}

fn diagnostic_of(action: &Action) -> Option<[u32; 2]> {
    action.diagnostic.as_ref().map(|diagnostic| ends(diagnostic.span))
}

pub(crate) fn list(cx: &Cx, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
    if cx.is_read_only() {
        return Ok(None);
    }
    let supports = |what: &str| cx.peer.supports(&format!("textDocument.codeAction.{what}"));
    let is_lazy = supports("dataSupport") && cx.peer.lists("textDocument.codeAction.resolveSupport.properties", "edit");
    let (selection, only) = (cx.span(params.range), params.context.only.filter(|only| !only.is_empty()));
    let mut listed = Vec::new();
    for (index, (kind, name)) in KINDS.into_iter().enumerate() {
        // An action on the whole file that was not asked for is listed only if it is soon known to change something.
        let is_unasked = only.is_none() && matches!(kind, ActionKind::FixAll | ActionKind::Renumber);
        if only.as_ref().is_some_and(|only| !only.iter().any(|asked| covers(asked, &name)))
            || (is_unasked && !cx.view.is_small())
        {
            continue;
        }
        for action in cx.view.actions(kind, selection) {
            cx.view.poll();
            let mut reply = CodeAction {
                title: action.title.clone(),
                kind: Some(name.clone()),
                diagnostics: action.diagnostic.clone().map(|diagnostic| diagnostics::convert(cx, &[diagnostic])),
                is_preferred: (action.is_preferred && supports("isPreferredSupport")).then_some(true),
                ..CodeAction::default()
            };
            let applied = match guarded(|| (!is_lazy || is_unasked).then(|| cx.view.apply(&action))) {
                // One action's panic must not hide the others.
                Err(error) if error.code == ErrorCode::InternalError => continue,
                applied => applied?,
            };
            match applied {
                Some(Ok(applied)) if applied.edits.is_empty() => continue,
                Some(Ok(applied)) if !is_lazy => reply.edit = Some(cx.workspace_edit(applied.edits)),
                Some(Err(_)) if is_unasked || !supports("disabledSupport") => continue,
                Some(Err(reason)) => reply.disabled = Some(CodeActionDisabled { reason: reason.0 }),
                _ => {
                    let data = Listed {
                        uri: cx.uri.clone(),
                        stamp: cx.stamp,
                        kind: index,
                        selection: ends(selection),
                        diagnostic: diagnostic_of(&action),
                        transform: action.transform.map(str::to_owned),
                    };
                    reply.data = serde_json::to_value(data).ok();
                }
            }
            listed.push(reply.into());
        }
    }
    Ok(Some(listed))
}

pub(crate) fn resolve(cx: &Cx, listed: Listed, mut reply: CodeAction) -> Result<CodeAction> {
    let stale =
        || Error { message: "the text has changed since the action was offered".into(), ..Error::content_modified() };
    let selection = Span::new(listed.selection[0], listed.selection[1]);
    let (kind, _) = KINDS.into_iter().nth(listed.kind).filter(|_| listed.stamp == cx.stamp).ok_or_else(stale)?;
    let is_it = |action: &Action| action.title == reply.title && diagnostic_of(action) == listed.diagnostic;
    let offered = match &listed.transform {
        Some(transform) => cx.view.offers_of(transform, selection),
        None => cx.view.actions(kind, selection),
    };
    let action = offered.into_iter().find(is_it).ok_or_else(stale)?;
    let applied = cx.view.apply(&action).map_err(refused)?;
    if let Some(reason) = applied.skipped.first() {
        let more = if applied.skipped.len() > 1 { ", and others too" } else { "" };
        cx.peer.show(MessageType::WARNING, format!("irls left one place as it is{more}: {reason}"));
    }
    reply.edit = Some(cx.workspace_edit(applied.edits));
    Ok(reply)
}

/// Kinds are paths: `source` takes in `source.fixAll`.
fn covers(asked: &CodeActionKind, kind: &CodeActionKind) -> bool {
    let rest = kind.as_str().strip_prefix(asked.as_str());
    asked.as_str().is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
