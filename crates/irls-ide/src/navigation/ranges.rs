//! What can be folded, and what a selection grows to.

use irls_db::{ChunkEntry, Database, Db};
use irls_syntax::{ChunkKind, Cursor, Kind, Span, parse_chunk};

use crate::View;

/// The later are the first to be left out when there are too many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FoldKind {
    /// A dump in a pass log, or a part of a `split-file` test.
    Section,
    Function,
    /// Definitions of one kind that follow each other, such as all the metadata.
    Run,
    Comments,
    Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    pub span: Span,
    pub kind: FoldKind,
}

impl View {
    /// What can be folded in the chunks that `span` reaches, in order, and `most` at most. Some may be on one line.
    pub fn folds(&self, span: Span, most: usize) -> Vec<Fold> {
        let (range, mut folds) = (self.chunks_in(span), Vec::new());
        let sections = range.clone().filter_map(|index| self.section(index));
        folds.extend(sections.map(|section| Fold { span: section.span, kind: FoldKind::Section }));
        // A run may go on over many chunks.
        let mut runs: Vec<(Kind, Span)> = Vec::new();
        for (inner, entities) in self.sweep(range, of_chunk) {
            folds.extend(inner);
            entities.into_iter().for_each(|entity| extend_run(&mut runs, entity));
        }
        let runs =
            runs.into_iter().filter(|(kind, _)| !matches!(kind, Kind::FunctionDef | Kind::Foreign | Kind::Block));
        folds.extend(runs.map(|(_, span)| Fold { span, kind: FoldKind::Run }));
        for kind in [FoldKind::Block, FoldKind::Comments] {
            if folds.len() > most {
                folds.retain(|fold| fold.kind != kind);
            }
        }
        folds.sort_by_key(|fold| fold.kind);
        folds.truncate(most);
        folds.sort_by_key(|fold| (fold.span.start, fold.kind));
        folds
    }

    /// Ever larger pieces of syntax around `offset`.
    pub fn selections(&self, offset: u32) -> Vec<Span> {
        /// The reply nests as deep, and clients' JSON readers have limits.
        const MOST: usize = 48;
        let Some(cursor) = self.cursor(offset) else { return Vec::new() };
        let token = Some(cursor.span()).filter(|_| cursor.token.kind() != Kind::Whitespace);
        let mut spans: Vec<_> = cursor.holders().map(|span| span.shifted(cursor.chunk.offset)).chain(token).collect();
        spans.reverse();
        spans.dedup();
        if spans.len() > MOST {
            spans.drain(MOST / 2..spans.len() - MOST / 2);
        }
        spans
    }
}

fn extend_run(runs: &mut Vec<(Kind, Span)>, (kind, span): (Kind, Span)) {
    match runs.last_mut() {
        Some(last) if last.0 == kind => last.1.end = span.end,
        _ => runs.push((kind, span)),
    }
}

/// The folds that lie within a chunk, and its runs of entities.
fn of_chunk(db: &Database, chunk: &ChunkEntry) -> (Vec<Fold>, Vec<(Kind, Span)>) {
    let (text, mut folds, mut runs) = (&*chunk.text.text, Vec::new(), Vec::new());
    let mut add = |span: Span, kind| folds.push(Fold { span: span.shifted(chunk.offset), kind });
    let parse = parse_chunk(text, chunk.text.kind, db.release());
    for entity in parse.root().children() {
        extend_run(&mut runs, (entity.kind(), entity.span().shifted(chunk.offset)));
        if entity.kind() == Kind::FunctionDef {
            add(entity.span(), FoldKind::Function);
        }
        let body = entity.children().filter(|child| child.kind() == Kind::Body).flat_map(Cursor::children);
        for block in body.chain([entity]).filter(|child| child.kind() == Kind::Block) {
            // A block with no label has no line to fold into.
            if block.children().next().is_some_and(|first| first.kind() == Kind::LabelName) {
                add(block.span(), FoldKind::Block);
            }
        }
    }
    if chunk.text.kind != ChunkKind::Foreign {
        comment_runs(text).into_iter().for_each(|span| add(span, FoldKind::Comments));
    }
    (folds, runs)
}

/// Each run of two or more lines that hold only a comment.
fn comment_runs(text: &str) -> Vec<Span> {
    let mut runs: Vec<(Span, usize)> = Vec::new();
    for at in memchr::memchr_iter(b';', text.as_bytes()) {
        if irls_edit::lines::indentation(text, at as u32).is_none() {
            continue;
        }
        let line = Span::new(at as u32, irls_edit::lines::comment_end(text, at as u32));
        match runs.last_mut() {
            Some((run, lines))
                if matches!(text[Span::new(run.end, line.start)].trim_end_matches([' ', '\t']), "\n" | "\r\n") =>
            {
                (run.end, *lines) = (line.end, *lines + 1);
            }
            _ => runs.push((line, 1)),
        }
    }
    runs.into_iter().filter(|&(_, lines)| lines > 1).map(|(span, _)| span).collect()
}
