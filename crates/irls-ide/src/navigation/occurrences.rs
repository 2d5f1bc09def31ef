//! Every place that spells a name.

use std::ops::Range;

use irls_db::{ChunkEntry, Database, Db, queries};
use irls_edit::Editor;
use irls_ir::{AttrArg, Value};
use irls_syntax::{Cursor as _, Kind, Name, Span, parse_chunk};
use memchr::memmem;

use crate::{
    View,
    target::{Cursor, Target},
};

/// How far from the cursor a top-level name is highlighted, in bytes. It is many screens.
const NEARBY: u32 = 128 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occurrence {
    pub span: Span,
    pub is_definition: bool,
}

/// What a name stands for, whether or not it is defined.
pub(crate) enum Named {
    /// Of the function in the document's chunk at this position.
    Local(usize, Value),
    /// By the kind of its token.
    TopLevel(Kind, Name<'static>),
}

pub(crate) fn sigil(kind: Kind) -> char {
    match kind {
        Kind::GlobalName => '@',
        Kind::ComdatName => '$',
        Kind::GroupId => '#',
        Kind::SummaryId => '^',
        Kind::MetadataId | Kind::MetadataName => '!',
        _ => '%',
    }
}

impl View {
    /// The definition and the uses of the name at `offset`, in order.
    pub fn references(&self, offset: u32) -> Vec<Occurrence> {
        let Some((cursor, named)) = self.named(offset) else { return Vec::new() };
        let mut found = match &named {
            Named::Local(index, value) => self.with_block_addresses(*index, *value),
            Named::TopLevel(kind, name) => self.occurrences(cursor.module.chunks.clone(), *kind, name),
        };
        if let Named::TopLevel(Kind::ComdatName, name) = &named {
            found.extend(self.implicit_comdat(&cursor, name).map(|span| Occurrence { span, is_definition: false }));
            found.sort();
        }
        found
    }

    /// Those of the references that are near enough to be seen.
    pub fn highlights(&self, offset: u32) -> Vec<Occurrence> {
        match self.named(offset) {
            Some((_, Named::Local(index, value))) => self.within_function(index, value),
            Some((cursor, Named::TopLevel(kind, name))) => {
                let (module, reach) = (&cursor.module.chunks, if self.is_small() { u32::MAX } else { NEARBY });
                let near = self.chunks_in(Span::new(offset.saturating_sub(reach), offset.saturating_add(reach)));
                self.occurrences(near.start.max(module.start)..near.end.min(module.end), kind, &name)
            }
            None => Vec::new(),
        }
    }

    pub(crate) fn named(&self, offset: u32) -> Option<(Cursor<'_>, Named)> {
        let cursor = self.cursor(offset)?;
        let kind = cursor.token.kind();
        let is_list = kind == Kind::MetadataName && cursor.token.parent()?.kind() == Kind::NamedMetadataDef;
        let named = match self.target(&cursor) {
            Some(Target::Local(index, value)) => Named::Local(index, value),
            None if !is_list && kind != Kind::SummaryId => return None,
            _ => Named::TopLevel(kind, Name::of(cursor.token.text()).into_owned()),
        };
        Some((cursor, named))
    }

    fn within_function(&self, index: usize, value: Value) -> Vec<Occurrence> {
        let chunk = &self.chunks()[index];
        let body = queries::body(&self.db, chunk.input);
        let uses = body.pool.operands.iter().filter(|operand| operand.value == value);
        let spans = uses.map(|operand| (operand.span, false)).chain([(body.definition(value), true)]);
        let mut found: Vec<_> =
            spans.map(|(span, is_definition)| Occurrence { span: span.shifted(chunk.offset), is_definition }).collect();
        found.sort();
        found.dedup();
        found
    }

    pub(crate) fn with_block_addresses(&self, index: usize, value: Value) -> Vec<Occurrence> {
        let (mut found, module) = (self.within_function(index, value), self.module_of(index));
        if value.block().is_some()
            && let Ok(editor) = Editor::new(&self.source_at(index))
        {
            self.with_function(index, |function| {
                let label = function.body.name(value).and_then(|name| self.db.context().find_symbol(&name));
                let addresses = editor.block_addresses(function.header.name).iter().filter(|at| Some(at.0) == label);
                found.extend(addresses.map(|at| Occurrence { span: self.span_of(module, at.1), is_definition: false }));
            });
            found.sort();
        }
        found
    }

    /// The `comdat` with no name after it on the global called `name`, which means the comdat of that same name.
    pub(crate) fn implicit_comdat(&self, cursor: &Cursor<'_>, name: &Name<'_>) -> Option<Span> {
        let global = self.module(cursor.module).global(self.db.context().find_symbol(name)?)?;
        let AttrArg::Comdat(_, span) = global.attr(Kind::Comdat)?.arg else { return None };
        (!global.pool()[span].starts_with('$')).then(|| self.span_of(cursor.module, global.place(span)))
    }

    pub(crate) fn occurrences(&self, chunks: Range<usize>, kind: Kind, name: &Name<'_>) -> Vec<Occurrence> {
        let (plain, opening) = (name.plain(), format!("{}\"", sigil(kind)));
        let may_spell = |text: &str| {
            let has_escape =
                |at: usize| text[at + 2..].split_inclusive(['"', '\\']).next().is_some_and(|it| it.ends_with('\\'));
            memmem::find(text.as_bytes(), plain.as_bytes()).is_some()
                || memmem::find_iter(text.as_bytes(), &opening).any(has_escape)
        };
        let found = self.tokens(chunks, kind, may_spell, |other| (other == *name).then_some(()));
        found.into_iter().map(|(occurrence, ())| occurrence).collect()
    }

    /// The names of one kind that `choose` takes, in those of `chunks` whose text passes `may_have`. It reads the syntax and
    /// not the model, and so misses nothing in broken code.
    pub(crate) fn tokens<T: Send>(
        &self,
        chunks: Range<usize>,
        kind: Kind,
        may_have: impl Fn(&str) -> bool + Sync,
        choose: impl Fn(Name<'_>) -> Option<T> + Sync,
    ) -> Vec<(Occurrence, T)> {
        let find = |db: &Database, chunk: &ChunkEntry| {
            let (text, mut found) = (&*chunk.text.text, Vec::new());
            if !may_have(text) {
                return found;
            }
            let parse = parse_chunk(text, chunk.text.kind, db.release());
            let mut nodes = vec![parse.root()];
            while let Some(node) = nodes.pop() {
                let mut children = node.children().peekable();
                while let Some(child) = children.next() {
                    if child.kind().is_node() {
                        nodes.push(child);
                    } else if child.kind() == kind
                        && let Some(chosen) = choose(Name::of(&text[child.span()]))
                    {
                        let is_definition = children.peek().is_some_and(|next| next.kind() == Kind::Equals)
                            || (kind == Kind::GlobalName && node.kind() == Kind::Header);
                        // An attachment's kind is not the list of that name.
                        if is_definition || kind != Kind::MetadataName {
                            found
                                .push((Occurrence { span: child.span().shifted(chunk.offset), is_definition }, chosen));
                        }
                    }
                }
            }
            found.sort_by_key(|(occurrence, _)| *occurrence);
            found
        };
        self.sweep(chunks, find).into_iter().flatten().collect()
    }
}
