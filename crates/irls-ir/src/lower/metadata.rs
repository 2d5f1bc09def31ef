//! Lowering metadata.

use irls_syntax::{
    Class, Cursor, Kind, Span,
    debug_info::{Family, Field, NodeKind, constant},
    literal,
};

use super::Lowerer;
use crate::{Attachment, AttachmentKind, Id, Md, MdField, MdNode};

impl Lowerer<'_> {
    #[inline(always)]
    pub(super) fn metadata(&mut self, node: impl Cursor) -> Md {
        match node.kind() {
            Kind::MetadataId => Md::Ref(self.number(node)),
            Kind::IntLiteral if let Some(int) = node.number() => Md::Int(int),
            _ => self.other_metadata(node),
        }
    }

    #[inline(never)]
    fn other_metadata(&mut self, node: impl Cursor) -> Md {
        match node.kind() {
            Kind::IntLiteral => {
                let text = self.text_of(node);
                let small = text.len() < 10 && text.as_bytes()[0].is_ascii_digit();
                if small { Md::Int(literal::number(text)) } else { Md::WideInt }
            }
            Kind::String => Md::Text,
            Kind::MetadataString => Md::String,
            Kind::Null => Md::Null,
            Kind::True => Md::Bool(true),
            Kind::False => Md::Bool(false),
            Kind::Word => constant(self.spelling(node.span().start, node.span().end))
                .map_or(Md::Invalid, |named| Md::Named(named.family, named.value)),
            Kind::MetadataValue => Md::Value(self.sole_operand(node)),
            _ => Md::Node(self.node(node, false)),
        }
    }

    /// Lowers a tuple or a specialised node.
    pub(super) fn node(&mut self, node: impl Cursor, distinct: bool) -> Id<MdNode> {
        let (base, locals_allowed) = (self.fields.begin(&mut self.pool.fields), self.locals_allowed);
        let mut kind = NodeKind::Tuple;
        self.locals_allowed = false;
        let mut parts = node.children();
        while let Some(mut part) = parts.next() {
            let mut label = None;
            match part.kind() {
                Kind::Comma => continue,
                Kind::FieldName => {
                    label = Some(part.span());
                    let Some(value) = parts.next() else { break };
                    part = value;
                }
                Kind::MetadataName => {
                    kind = NodeKind::from_name(self.spelling(part.span().start + 1, part.span().end));
                    self.locals_allowed = locals_allowed && kind == NodeKind::ArgList;
                    continue;
                }
                Kind::Bar => {
                    parts.next().inspect(|&flag| self.add_flag(flag));
                    continue;
                }
                Kind::String | Kind::Word => {}
                other if other.is(Class::VALUE | Class::METADATA) => {}
                _ => continue,
            }
            let value = self.metadata(part);
            self.pool.fields.push(self.field(label, value, part.span()));
        }
        self.locals_allowed = locals_allowed;
        let fields = self.fields.end(base, &mut self.pool.fields);
        self.store_node(MdNode { kind, distinct, span: node.span(), fields })
    }

    /// Joins a word or a number that follows a `|` to the last field.
    fn add_flag(&mut self, flag: impl Cursor) {
        let value = self.metadata(flag);
        if let Some(flags) = self.pool.fields.last_mut() {
            let takes_flags = matches!(flags.name, Field::Flags | Field::SpFlags);
            flags.value = if takes_flags { join_flags(flags.value, value) } else { Md::Invalid };
            flags.span.end = flag.span().end;
        }
    }

    #[inline(always)]
    fn field(&self, label: Option<Span>, value: Md, span: Span) -> MdField {
        let Some(label) = label else { return MdField { name: Field::Positional, value, span, label_offset: 0 } };
        let quotes = u32::from(self.text.as_bytes()[label.start as usize] == b'"');
        MdField {
            name: Field::from_name(self.spelling(label.start + quotes, label.end - 1 - quotes)),
            value,
            span,
            label_offset: (span.start - label.start).try_into().unwrap_or(0),
        }
    }

    pub(super) fn store_node(&mut self, node: MdNode) -> Id<MdNode> {
        self.pool.nodes.push(node);
        Id::new(self.pool.nodes.len() - 1)
    }

    #[inline]
    pub(super) fn attachment(&mut self, node: impl Cursor) {
        let mut parts = node.children();
        if let (Some(name), Some(target)) = (parts.next(), parts.next()) {
            let kind = AttachmentKind::from_name(&self.text_of(name)[1..]);
            let node = self.constant(|this| this.metadata(target));
            self.pool.attachments.push(Attachment { kind, name_span: name.span(), node, node_span: target.span() });
        }
    }
}

fn join_flags(left: Md, right: Md) -> Md {
    let is_flags = |family| matches!(family, Family::Flag | Family::SubprogramFlag);
    match (left, right) {
        (Md::Named(family, a), Md::Named(other, b)) if family == other && is_flags(family) => Md::Named(family, a | b),
        (Md::Named(family, a), Md::Int(b)) | (Md::Int(b), Md::Named(family, a)) if is_flags(family) => {
            Md::Named(family, a | b)
        }
        (Md::Int(a), Md::Int(b)) => Md::Int(a | b),
        _ => Md::Invalid,
    }
}
