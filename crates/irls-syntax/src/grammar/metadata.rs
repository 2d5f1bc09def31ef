//! Metadata. The fields that each specialised node takes are checked by a rule, against the table in `debug_info`.

use super::{types::at_type, values::typed_value};
use crate::{
    Class, Kind,
    parser::{Parsed, Parser},
};

/// A node, a string or a typed value.
#[inline]
pub(super) fn metadata(p: &mut Parser<'_>) -> Parsed {
    match p.kind {
        Kind::MetadataId | Kind::MetadataString => {
            p.bump();
            Ok(())
        }
        Kind::MetadataName | Kind::Bang => node(p),
        _ if at_type(p) => p.nested(Kind::MetadataValue, typed_value),
        _ => Err(p.expected("metadata")),
    }
}

/// A reference to a node, or one written in place.
#[inline]
pub(super) fn node(p: &mut Parser<'_>) -> Parsed {
    if p.eat(Kind::MetadataId) { Ok(()) } else { node_in_place(p) }
}

pub(super) fn node_in_place(p: &mut Parser<'_>) -> Parsed {
    match p.kind {
        Kind::MetadataName => p.nested(Kind::SpecializedNode, |p| {
            p.bump();
            p.list(Kind::LParen, Kind::RParen, field)
        }),
        Kind::Bang => p.nested(Kind::MetadataTuple, |p| {
            p.bump();
            elements(p)
        }),
        _ => Err(p.expected("a metadata node")),
    }
}

fn elements(p: &mut Parser<'_>) -> Parsed {
    p.list(Kind::LBrace, Kind::RBrace, |p| if p.eat(Kind::Null) { Ok(()) } else { metadata(p) })
}

#[inline]
fn field(p: &mut Parser<'_>) -> Parsed {
    if p.at(Kind::LabelName) {
        let is_list = p.text.as_bytes()[p.span.range()] == *b"operands:";
        p.bump_as(Kind::FieldName);
        if is_list {
            return p.nested(Kind::MetadataTuple, elements);
        }
    }
    match p.kind {
        Kind::IntLiteral | Kind::Word => {
            p.bump();
            while p.eat(Kind::Bar) {
                if !p.eat(Kind::Word) && !p.eat(Kind::IntLiteral) {
                    return Err(p.expected("a flag"));
                }
            }
            Ok(())
        }
        Kind::MetadataId | Kind::String | Kind::Null | Kind::True | Kind::False => {
            p.bump();
            Ok(())
        }
        kind if kind.is(Class::METADATA) || matches!(kind, Kind::MetadataName | Kind::Bang) || at_type(p) => {
            metadata(p)
        }
        _ => Err(p.expected("a field and its value")),
    }
}

/// `!kind !node`
#[inline]
pub(super) fn attachment(p: &mut Parser<'_>) -> Parsed {
    if !p.at(Kind::MetadataName) {
        return Err(p.expected_keyword(Class::PARAM_ATTR, "an attachment such as `!dbg !0`"));
    }
    p.node(Kind::Attachment, |p| {
        p.bump();
        node(p)
    })
}

/// The attachments of a function, which no commas separate.
pub(super) fn attachments(p: &mut Parser<'_>) -> Parsed {
    while p.at(Kind::MetadataName) {
        attachment(p)?;
    }
    Ok(())
}
