//! What to say about the thing under the cursor. Each kind of thing gives paragraphs of Markdown.

mod address;
#[cfg(test)]
mod against_llvm;
mod blocks;
mod globals;
mod literals;
mod metadata;
#[cfg(test)]
mod tests;
mod types;
mod values;

use irls_db::queries;
use irls_ir::{Entity, Scope, Value, lower_type};
use irls_syntax::{AstNode, Class, Kind, Span, SyntaxToken, ast};

use crate::{
    View,
    markdown::{block, code},
    reference::Entry,
    target::{Cursor, Target},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    pub span: Span,
    pub markdown: String,
}

impl View {
    pub fn hover(&self, offset: u32) -> Option<Hover> {
        let cursor = self.cursor(offset)?;
        let paragraphs = match self.target(&cursor) {
            Some(Target::Local(index, Value::Block(id))) => self.with_function(index, |it| blocks::describe(it, id))?,
            Some(Target::Local(index, value)) => self.with_function(index, |it| values::describe(it, value))?,
            Some(Target::Entity(entity)) => self.describe_entity(&cursor, entity)?,
            None => self.describe_token(&cursor),
        };
        (!paragraphs.is_empty()).then(|| Hover { span: cursor.span(), markdown: paragraphs.join("\n\n") })
    }

    fn describe_entity(&self, cursor: &Cursor<'_>, entity: Entity) -> Option<Vec<String>> {
        let module = self.module(cursor.module);
        Some(match entity {
            Entity::Global(name) => globals::describe(self, cursor.module, name),
            Entity::Type(name) => types::describe_named(module.type_def(name)?),
            Entity::Comdat(name) => module.comdat(name).map(|def| vec![block(&def.pool()[def.span])])?,
            Entity::Group(number) => module.groups(number).next_back().map(|def| vec![block(&def.pool()[def.span])])?,
            Entity::Metadata(number) => metadata::describe(module.metadata(number)?),
        })
    }

    /// A keyword, a literal or a part of a type.
    fn describe_token(&self, cursor: &Cursor<'_>) -> Vec<String> {
        let (token, module) = (&cursor.token, self.module(cursor.module));
        let span = cursor.local;
        let items = module.items(cursor.chunk.input.index(&self.db)).scope;
        let body = queries::body(&self.db, cursor.chunk.input);
        let scope = if span.start > body.span.start && body.span.contains(span) {
            Scope { pool: &body.pool, ..items }
        } else {
            items
        };
        let mut paragraphs: Vec<_> = explain(token).into_iter().collect();
        // `ptr` may be only the start of `ptr addrspace(1)`.
        let is_start = token.kind() == Kind::Ptr && token.parent().is_some_and(|it| it.kind() == Kind::PointerType);
        let ty = if token.kind().is(Class::TYPE) && !is_start {
            Some(span)
        } else {
            let is_in_type = token.parent().is_some_and(|parent| parent.kind().is(Class::TYPE));
            cursor.holders().last().filter(|_| is_in_type && !token.kind().is_trivia())
        };
        if let Some(ty) = ty {
            paragraphs.extend(types::describe(module, lower_type(&cursor.chunk.text.text[ty.range()], module)));
        } else if token.kind() == Kind::GetElementPtr {
            let inst = body.inst_at(span.start).map(|id| &body.insts[id]);
            let inst = inst.into_iter().chain(&scope.pool.exprs).find(|inst| inst.op_span == span);
            paragraphs.splice(..0, inst.and_then(|inst| address::describe(scope, inst)));
        } else {
            paragraphs.extend(literals::describe(scope.pool, token, span));
        }
        paragraphs
    }
}

fn explain(token: &SyntaxToken) -> Option<String> {
    let entry = if token.kind() == Kind::MetadataName {
        Entry::named(token.text())
    } else {
        // Only the words between an opcode and its first type can be a predicate or an operation.
        let mut before = token.siblings_with_tokens(rowan::Direction::Prev).skip(1).map(|sibling| sibling.kind());
        let opcode = before.find(|kind| kind.is(Class::TYPE | Class::OPCODE)).and_then(Kind::opcode);
        let in_attribute = token.parent().and_then(ast::Attribute::cast);
        let is_argument = in_attribute.is_some_and(|it| it.syntax().first_token().as_ref() != Some(token));
        Entry::of(token.kind(), opcode).filter(|_| !is_argument)
    };
    Some(format!("{}: {}", code(token.text()), entry?.markdown()))
}
