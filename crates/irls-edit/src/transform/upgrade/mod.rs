//! Rewrites old syntax as the chosen release spells it.
//!
//! ```llvm
//! declare void @g(i8* nocapture) readonly              declare void @g(ptr captures(none)) memory(read)
//!                                                 =>     %or = or i64 ptrtoint (ptr @g to i64), 1
//!   ret i64 or (i64 ptrtoint (i8* @g to i64), i64 1)     ret i64 %or
//! ```
//!
//! It needs no draft: what it adds has a name, and what it removes has no result, so no number changes.

mod expressions;
mod fold;
mod intrinsics;
mod spelling;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use irls_db::ModuleSource;
use irls_ir::Place;
use irls_syntax::{Cause, ChunkKind, Feature, Kind, Release, Span, parse_chunk, tokenize};
use rustc_hash::FxHashSet;

use super::{Offer, Site, Task, Transform, Work};
use crate::{Change, Editor, Refusal, TextEdit, lines::inner_comments, refuse};

pub(super) static TRANSFORM: Transform = Transform {
    name: "upgrade",
    summary: "Rewrite old syntax as the release of --llvm spells it",
    offer,
    work: Work::Module(run),
};

/// On a line with old syntax.
fn offer(site: &Site<'_>) -> Vec<Offer> {
    let (line, release) = (site.line(), site.source.release);
    let tokens: Vec<_> = tokenize(line).filter(|token| !token.kind.is_trivia()).collect();
    let is_old = |(index, token): (usize, &irls_syntax::Token)| match token.kind.opcode() {
        Some(op) => {
            let opens = tokens[index..].iter().find(|next| !next.kind.is(irls_syntax::Class::KEYWORD));
            opens.is_some_and(|next| next.kind == Kind::LParen) && !Feature::ConstExpr(op).releases().contains(release)
        }
        None if token.kind == Kind::GlobalName => {
            intrinsics::record(&line.as_bytes()[token.span.range()][1..], release).is_some()
        }
        None => spelling::is_old(token.kind, release),
    };
    let title = || format!("Upgrade the module to the syntax of LLVM {release}");
    Vec::from_iter(tokens.iter().enumerate().any(is_old).then(|| site.offer_for_module(title())))
}

fn run(editor: &mut Editor, task: &mut Task<'_>) -> Result<(), Refusal> {
    task.ensure_whole_module()?;
    let source = editor.source().clone();
    let (module, release) = (&*source.module, source.release);
    let renames = intrinsics::Renames::of(module, release);
    if renames.drops_uses() {
        editor.ensure_no_use_list_orders()?;
    }
    for (chunk, index) in source.chunks.iter().zip(0..).filter(|(chunk, _)| chunk.kind != ChunkKind::Foreign) {
        let (parse, items) = (parse_chunk(&chunk.text, chunk.kind, release), module.items(index));
        if parse.errors.iter().any(|error| !matches!(error.cause, Cause::Release(_) | Cause::Superfluous)) {
            refuse!("the module has syntax errors, which `irls check` shows");
        }
        let mut text = Rewriter::new(&source, index, editor.newline());
        spelling::types(&mut text, parse.root());
        spelling::attributes(
            &mut text,
            items.pool(),
            items.groups.iter().map(|it| it.attrs).chain(items.globals.iter().map(|it| it.attrs)),
        );
        renames.declarations(&mut text, items);
        expressions::outside_code(&mut text, items.pool());
        if module.header(index).is_some() {
            let body = irls_ir::lower_body(parse.root(), &chunk.text, !parse.errors.is_empty(), module, index);
            spelling::attributes(&mut text, &body.pool, body.insts.values().map(|inst| inst.attrs));
            expressions::in_body(&mut text, &body);
            renames.calls(&mut text, &body);
        }
        std::mem::take(&mut text.skipped)
            .into_iter()
            .for_each(|(span, why)| task.skip(Place { chunk: index, span }, why));
        text.finish().into_iter().for_each(|edit| editor.replace(Place { chunk: index, span: edit.span }, edit.text));
    }
    editor.remove_entities(renames.spare, crate::lines::is_attributes_comment);
    Ok(())
}

/// Folds the removed constant expression whose opcode is at `place`, outside any body.
pub fn fold_expression(source: &ModuleSource, place: Place) -> Result<Change, Refusal> {
    let pool = source.module.items(place.chunk).pool();
    // They stand much in the order of the text, so the search starts where it is likely to end.
    let (earlier, later) = pool.exprs.split_at(pool.exprs.partition_point(|expr| expr.span.end < place.span.start));
    let expr = later.iter().chain(earlier.iter().rev()).find(|expr| expr.op_span == place.span);
    repair(source, place.chunk, |text| expr.into_iter().for_each(|expr| expressions::fold_or_skip(text, pool, expr)))
}

/// Folds the removed constant expressions of a function's body, or turns them into instructions.
pub fn expand_expressions(source: &ModuleSource, chunk: u32) -> Result<Change, Refusal> {
    repair(source, chunk, |text| _ = source.with_function(chunk, |function| expressions::in_body(text, function.body)))
}

/// Refuses if `work` has had to skip all that it found.
fn repair(source: &ModuleSource, chunk: u32, work: impl FnOnce(&mut Rewriter<'_>)) -> Result<Change, Refusal> {
    let mut text = Rewriter::new(source, chunk, Editor::new(source)?.newline());
    work(&mut text);
    match text.skipped.pop() {
        Some((_, reason)) if text.edits.is_empty() => Err(reason),
        _ => Ok(Change { edits: text.finish().into_iter().map(|edit| (chunk, edit)).collect() }),
    }
}

/// The edits of one chunk. Inner parts are edited first, so that an outer one can be moved or replaced with them.
struct Rewriter<'a> {
    text: &'a str,
    release: Release,
    newline: &'static str,
    edits: BTreeMap<Span, String>,
    skipped: Vec<(Span, Refusal)>,
}

impl<'a> Rewriter<'a> {
    fn new(source: &'a ModuleSource, chunk: u32, newline: &'static str) -> Rewriter<'a> {
        let text = &source.chunks[chunk as usize].text;
        Rewriter { text, release: source.release, newline, edits: BTreeMap::new(), skipped: Vec::new() }
    }

    fn reads(&self, kind: Kind) -> bool {
        kind.releases().contains(self.release)
    }

    /// The edits within `span`, but for insertions at its ends.
    fn within(&self, span: Span) -> impl Iterator<Item = (&Span, &String)> {
        self.edits.range(Span::new(span.start, span.start + 1)..).take_while(move |(at, _)| at.start < span.end)
    }

    /// The text of `span`, as it has been edited.
    fn current(&self, span: Span) -> String {
        let relative = |(at, text): (&Span, &String)| {
            TextEdit::replace(Span::new(at.start - span.start, at.end - span.start), text)
        };
        crate::apply(&self.text[span], &self.within(span).map(relative).collect::<Vec<_>>())
    }

    /// Drops the edits within `span`.
    fn forget(&mut self, span: Span) {
        let inner: Vec<Span> = self.within(span).map(|(at, _)| *at).collect();
        inner.iter().for_each(|at| _ = self.edits.remove(at));
    }

    /// Takes the place of every edit within `span`, which is not empty.
    fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.forget(span);
        self.edits.insert(span, text.into());
    }

    /// Deletes a word with the blanks before it.
    fn remove(&mut self, span: Span) {
        self.replace(crate::lines::with_blanks_before(self.text, span), "");
    }

    /// Adds a line before the instruction at `offset`, after those that were added earlier.
    fn insert_line(&mut self, offset: u32, line: &str) {
        let indent = crate::lines::indentation(self.text, offset).unwrap_or("  ");
        self.edits.entry(Span::at(offset)).or_default().extend([line, self.newline, indent]);
    }

    /// A comment within something that was replaced comes to stand before the new text.
    fn finish(self) -> Vec<TextEdit> {
        let kept: FxHashSet<&str> = self.edits.values().flat_map(|text| inner_comments(text)).collect();
        let edit = |(&span, text): (&Span, &String)| {
            let lost = inner_comments(&self.text[span]).filter(|comment| !kept.contains(comment));
            TextEdit { span, text: lost.flat_map(|comment| [comment, self.newline, "    "]).chain([&**text]).collect() }
        };
        self.edits.iter().map(edit).collect()
    }
}
