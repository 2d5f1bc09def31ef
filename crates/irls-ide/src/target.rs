//! What the name under the cursor stands for.

use irls_db::{ChunkEntry, Db, ModuleEntry, queries};
use irls_ir::{Body, Entity, Value};
use irls_syntax::{Cursor as _, FlatCursor, Kind, Name, Span, SyntaxToken, literal};

use crate::View;

/// A token, and where it is in the document.
pub(crate) struct Cursor<'a> {
    /// The chunk's position among the document's.
    pub index: usize,
    pub chunk: &'a ChunkEntry,
    pub module: &'a ModuleEntry,
    /// Its tree is only an excerpt, whose offsets are not the chunk's.
    pub token: SyntaxToken,
    /// Its span in the chunk.
    pub local: Span,
    root: FlatCursor<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// A local of the function in the document's chunk at this position.
    Local(usize, Value),
    Entity(Entity),
}

impl Cursor<'_> {
    /// The token's span in the whole text.
    pub fn span(&self) -> Span {
        self.local.shifted(self.chunk.offset)
    }

    /// The spans in the chunk of the nodes that hold the token, from the outside in.
    pub fn holders(&self) -> impl Iterator<Item = Span> {
        let holds = |child: &FlatCursor<'_>| child.kind().is_node() && child.span().contains(self.local);
        std::iter::successors(Some(self.root), move |node| node.children().find(holds)).skip(1).map(|node| node.span())
    }
}

impl View {
    /// The token that touches `offset`. Between two, a name or a word wins over punctuation and white space.
    pub(crate) fn cursor(&self, offset: u32) -> Option<Cursor<'_>> {
        let touching = self.cursors(self.chunk_at(offset), offset);
        touching.max_by_key(|it| (!it.token.kind().is_trivia(), it.token.text().contains(char::is_alphanumeric)))
    }

    /// The one or two tokens of the document's chunk at `index` that touch `offset`.
    pub(crate) fn cursors(&self, index: usize, offset: u32) -> impl Iterator<Item = Cursor<'_>> {
        let (chunk, module) = (&self.chunks()[index], self.module_of(index));
        let (syntax, offset) = (queries::syntax(&self.db, chunk.input), offset.min(chunk.span().end) - chunk.offset);
        let (tree, start) = syntax.excerpt(&chunk.text.text, offset);
        tree.token_at_offset((offset - start).into()).map(move |token| {
            let local = Span::from(token.text_range()).shifted(start);
            Cursor { index, chunk, module, token, local, root: syntax.root() }
        })
    }

    pub(crate) fn target(&self, cursor: &Cursor<'_>) -> Option<Target> {
        let text = cursor.token.text();
        let symbol = || self.db.context().symbol(&Name::of(text));
        Some(Target::Entity(match cursor.token.kind() {
            Kind::LocalName | Kind::LabelName => return self.local(cursor),
            Kind::GlobalName => Entity::Global(symbol()),
            Kind::TypeName => Entity::Type(symbol()),
            Kind::ComdatName => Entity::Comdat(symbol()),
            Kind::GroupId => Entity::Group(literal::number(text)),
            Kind::MetadataId => Entity::Metadata(literal::number(text)),
            _ => return None,
        }))
    }

    fn local(&self, cursor: &Cursor<'_>) -> Option<Target> {
        let (name, parent) = (Name::of(cursor.token.text()), cursor.token.parent()?);
        // The label in `blockaddress` or `uselistorder_bb` belongs to the function that is named before it.
        if matches!(parent.first_token()?.kind(), Kind::BlockAddress | Kind::UseListOrderBb) {
            let function = parent
                .children_with_tokens()
                .filter_map(|child| child.into_token())
                .find(|token| token.kind() == Kind::GlobalName)?;
            let function =
                self.module(cursor.module).global(self.db.context().find_symbol(&Name::of(function.text()))?)?;
            let index = cursor.module.chunks.start + function.scope.chunk as usize;
            return queries::body(&self.db, self.chunks()[index].input)
                .find(&name)
                .map(|block| Target::Local(index, block));
        }
        let body = queries::body(&self.db, cursor.chunk.input);
        local_at(body, cursor.local).or_else(|| body.find(&name)).map(|value| Target::Local(cursor.index, value))
    }
}

/// The local that an instruction defines or uses at `span`. Unlike a search by name, it tells apart two that share a name.
fn local_at(body: &Body, span: Span) -> Option<Value> {
    let id = body.inst_at(span.start)?;
    let inst = &body.insts[id];
    let used = body.pool[inst.operands].iter().find(|operand| operand.span == span).map(|operand| operand.value);
    used.or((inst.result.span == span).then_some(Value::Inst(id))).filter(|value| !value.is_unknown())
}
