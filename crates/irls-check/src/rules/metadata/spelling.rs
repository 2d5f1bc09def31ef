//! What LLVM's parser demands of each node, whether or not anything uses it.

use irls_ir::{Inst, Items, Md, Node, Ty, Value};
use irls_syntax::{
    Opcode, Releases, Span,
    debug_info::{Constant, Family, Field, FieldType, NodeKind, constant, renamed},
    literal, quote,
};

use super::flaw::Element;
use crate::{
    Safety,
    context::Cx,
    rules::{debug_info::is_definition, release::require},
    suggest::nearest,
};

codes! {
    /// A specialised node has a name that LLVM does not know, or stands where its kind may not.
    ///
    /// Only LLVM's own kinds of node have names. `!DIArgList` is no true node: it is written in place, as an operand.
    ///
    /// ```llvm
    /// !0 = !DIFiel(filename: "a.c", directory: "/")
    /// ```
    ///
    /// Correct the name, or use a tuple, `!{...}`, for data of your own:
    ///
    /// ```llvm
    /// !0 = !DIFile(filename: "a.c", directory: "/")
    /// ```
    INVALID_NODE_KIND: Error "invalid-node-kind";

    /// A specialised node has a field that its kind does not take, has one twice, or lacks one that it needs.
    ///
    /// Each kind of node has a fixed set of labelled fields, which may come in any order.
    ///
    /// ```llvm
    /// !0 = !DIFile(filename: "a.c")
    /// ```
    ///
    /// Give each required field once:
    ///
    /// ```llvm
    /// !0 = !DIFile(filename: "a.c", directory: "/")
    /// ```
    WRONG_FIELDS: Error "wrong-fields";

    /// A field of a specialised node holds the wrong sort of value, or a number that is out of range.
    ///
    /// Numbers have no type there, strings have no `!`, and a named constant must be of the field's family.
    ///
    /// ```llvm
    /// !0 = !DIBasicType(name: "int", encoding: DW_ATE_singed)
    /// ```
    ///
    /// Write what the message asks for:
    ///
    /// ```llvm
    /// !0 = !DIBasicType(name: "int", encoding: DW_ATE_signed)
    /// ```
    INVALID_FIELD_VALUE: Error "invalid-field-value";

    /// A node that must be `distinct` is not.
    ///
    /// LLVM merges nodes that are alike. Compile units, definitions of subprograms and assignment ids each stand for one thing,
    /// so they must opt out. A subprogram with neither `spFlags` nor `isDefinition` is a definition.
    ///
    /// ```llvm
    /// !0 = !DIAssignID()
    /// ```
    ///
    /// Give the node a number of its own, and write `distinct`:
    ///
    /// ```llvm
    /// !0 = distinct !DIAssignID()
    /// ```
    MISSING_DISTINCT: Error "missing-distinct";
}

/// A node of the pool in hand.
#[inline]
pub(in crate::rules) fn node(cx: Cx<'_>, node: Node<'_>) {
    match node.kind {
        NodeKind::Tuple => node.elements().for_each(|element| wrapped_value(cx, element.value)),
        NodeKind::Unknown => unknown_kind(cx, node),
        NodeKind::Expression | NodeKind::ArgList => node.elements().for_each(|element| operand(cx, node, element)),
        kind if !cx.checker.accepts(kind.releases()) => {
            require(cx, node.head_span(), format_args!("`!{}`", kind.name()), kind.releases());
        }
        _ => {
            let mut seen = 0;
            let mut labels_are_known = true;
            node.elements().for_each(|element| labels_are_known &= field(cx, node, element, &mut seen));
            // An unknown label may be the one that is missing.
            if labels_are_known {
                field_set(cx, node, seen);
            }
        }
    }
}

/// `!DIArgList` may stand only where a value could: not in an attachment, and not as a numbered node.
pub(in crate::rules) fn placement(cx: Cx<'_>, items: Option<&Items>) {
    cx.pool.attachments.iter().for_each(|attachment| forbid_list(cx, attachment.node));
    for list in items.iter().flat_map(|items| &items.metadata).filter_map(|def| as_list(cx, Md::Node(def.node))) {
        require(cx, list.head_span(), "`!DIArgList` as a numbered node", Releases::until(17));
    }
}

/// The operands of a call or a debug record that are metadata.
#[inline]
pub(in crate::rules) fn operands(cx: Cx<'_>, inst: &Inst) {
    if !inst.is_record() && inst.call.is_none() {
        return;
    }
    for (position, operand) in cx.pool[inst.operands].iter().enumerate() {
        let Value::Metadata(md) = operand.value else { continue };
        wrapped_value(cx, md);
        if inst.is_record() && (inst.op == Opcode::DbgLabel || !matches!(position, 0 | 4)) {
            forbid_list(cx, md);
        }
    }
}

#[inline]
fn as_list(cx: Cx<'_>, md: Md) -> Option<Node<'_>> {
    let Md::Node(id) = md else { return None };
    Some(cx.scope.with(&cx.pool[id])).filter(|node| node.kind == NodeKind::ArgList)
}

#[inline]
fn forbid_list(cx: Cx<'_>, md: Md) {
    if let Some(list) = as_list(cx, md) {
        cx.report(INVALID_NODE_KIND, list.head_span(), "a node must stand here, and `!DIArgList` is a list of values");
    }
}

#[inline]
fn wrapped_value(cx: Cx<'_>, md: Md) {
    if let Md::Value(id) = md
        && cx.pool[id].ty == Ty::METADATA
    {
        let span = cx.pool[id].ty_or_value_span();
        cx.report(INVALID_FIELD_VALUE, span, "metadata cannot hold a value of type `metadata`").remove(
            "Remove the type",
            Safety::Safe,
            span,
        );
    }
}

fn unknown_kind(cx: Cx<'_>, node: Node<'_>) {
    if node.span.is_empty() {
        return;
    }
    let name = cx.pool[node.head_span()].trim_end();
    let span = Span::new(node.span.start, node.span.start + name.len() as u32);
    cx.report(INVALID_NODE_KIND, span, format!("{} is not a kind of metadata node", quote(name)))
        .suggest(nearest(name, NodeKind::ALL.iter().map(|kind| format!("!{}", kind.name()))));
}

/// An element of a `!DIExpression` or a `!DIArgList`.
fn operand(cx: Cx<'_>, node: Node<'_>, element: Element<'_>) {
    if element.name != Field::Positional {
        cx.report(
            WRONG_FIELDS,
            element.label_span(),
            format!("the operands of `!{}` have no labels", node.kind.name()),
        );
    } else if node.kind == NodeKind::Expression {
        let family = if let Md::Named(Family::Encoding, _) = element.value { Family::Encoding } else { Family::Op };
        value(cx, element, FieldType::Named(family));
    } else if element.operand().is_none() {
        cx.report(
            INVALID_FIELD_VALUE,
            element.span,
            format!("expected a typed value, found {}", cx.text(element.span)),
        );
    } else {
        wrapped_value(cx, element.value);
    }
}

/// Tells whether the node takes the field.
#[inline]
fn field(cx: Cx<'_>, node: Node<'_>, element: Element<'_>, seen: &mut u128) -> bool {
    let Some(spec) = node.kind.field(element.name) else {
        unknown_field(cx, node, element);
        return false;
    };
    if *seen & spec.field.bit() != 0 {
        let first = node.elements().find(|other| other.name == spec.field).unwrap_or(element);
        cx.report(WRONG_FIELDS, element.label_span(), format!("the field `{}` is given twice", spec.field.name()))
            .related(first.label_span(), "first given here");
    }
    *seen |= spec.field.bit();
    if cx.checker.accepts(spec.releases) {
        value(cx, element, spec.ty);
    } else {
        let what = format!("the field `{}` of `!{}`", spec.field.name(), node.kind.name());
        require(cx, element.label_span(), what, spec.releases);
    }
    true
}

#[cold]
fn unknown_field(cx: Cx<'_>, node: Node<'_>, element: Element<'_>) {
    let (kind, span) = (node.kind.name(), element.label_span());
    if element.name == Field::Positional {
        cx.report(WRONG_FIELDS, span, format!("each field of `!{kind}` needs a label, as in `line: 1`"));
        return;
    }
    let span = Span::new(span.start, span.end - 1);
    let meant = nearest(&cx.pool[span], node.kind.fields().iter().map(|spec| spec.field.name()));
    cx.report(WRONG_FIELDS, span, format!("`!{kind}` has no field {}", cx.text(span)))
        .suggest(meant.map(str::to_owned));
}

/// What ties a node's fields to each other. `seen` has the bit of each.
#[inline]
fn field_set(cx: Cx<'_>, node: Node<'_>, seen: u128) {
    let has = |field: Field| seen & field.bit() != 0;
    let wrong = |message: &str| _ = cx.report(WRONG_FIELDS, node.head_span(), message);
    let missing = node.kind.required_mask() & !seen;
    if missing != 0 {
        let fields = node.kind.fields().iter().filter(|spec| missing & spec.field.bit() != 0);
        let names: Vec<_> = fields.map(|spec| quote(spec.field.name())).collect();
        wrong(&format!("`!{}` needs a value for {}", node.kind.name(), names.join(" and ")));
    }
    match node.kind {
        NodeKind::File if has(Field::Checksum) != has(Field::ChecksumKind) => {
            wrong("a file has both `checksumkind` and `checksum`, or neither");
        }
        NodeKind::CompileUnit if has(Field::Language) == has(Field::SourceLanguageName) => {
            wrong("a compile unit needs exactly one of `language` and `sourceLanguageName`");
        }
        NodeKind::CompileUnit if has(Field::SourceLanguageVersion) && has(Field::Language) => {
            wrong("`sourceLanguageVersion` goes with `sourceLanguageName`, not with `language`");
        }
        NodeKind::GlobalVariable if !has(Field::Name) => {
            require(cx, node.head_span(), "a `!DIGlobalVariable` with no name", Releases::since(15));
        }
        NodeKind::Enumerator if node.field(Field::IsUnsigned).is_some_and(|flag| flag.value == Md::Bool(true)) => {
            let is_negative =
                |value: &Element<'_>| value.int().map_or(value.text().starts_with('-'), |value| value < 0);
            if let Some(value) = node.field(Field::Value).filter(is_negative) {
                cx.report(INVALID_FIELD_VALUE, value.span, "an enumerator with `isUnsigned: true` cannot be negative");
            }
        }
        NodeKind::CompileUnit | NodeKind::AssignId if !node.distinct => missing_distinct(cx, node, ""),
        NodeKind::Subprogram if !node.distinct && is_definition(node) == Some(true) => {
            missing_distinct(cx, node, " that is a definition");
        }
        _ => {}
    }
}

fn missing_distinct(cx: Cx<'_>, node: Node<'_>, which: &str) {
    let report =
        cx.report(MISSING_DISTINCT, node.head_span(), format!("a `!{}`{which} must be `distinct`", node.kind.name()));
    if cx.pool[Span::new(0, node.span.start)].trim_end().ends_with('=') {
        report.replace("Add `distinct`", Safety::Safe, Span::at(node.span.start), "distinct ");
    }
}

#[inline]
fn value(cx: Cx<'_>, element: Element<'_>, ty: FieldType) {
    use FieldType::*;
    let fits = match (element.value, ty) {
        (Md::Int(_) | Md::WideInt, Integer) | (Md::Bool(_), Bool) | (Md::Node(_), MetadataList) => true,
        (Md::Int(value), _) => integers(ty).is_some_and(|(_, max)| u64::from(value) <= max),
        (Md::WideInt, _) => is_within(element.text(), ty),
        (Md::Text, String { may_be_empty }) => may_be_empty || element.span.len() > 2,
        (Md::Null, Metadata { nullable } | SignedOrMetadata { nullable, .. }) => nullable,
        (Md::Ref(_) | Md::Node(_) | Md::String | Md::Value(_), Metadata { .. } | SignedOrMetadata { .. }) => {
            wrapped_value(cx, element.value);
            true
        }
        (Md::Null | Md::Ref(_) | Md::Node(_) | Md::String | Md::Value(_), UnsignedOrMetadata) => {
            require(cx, element.span, "metadata as a size or an offset", Releases::since(21));
            true
        }
        (Md::Named(found, value), Named(family) | Flags(family)) if found == family => {
            // Of several flags, the newest has the highest bit.
            let value = if ty == Flags(family) && value != 0 { 1 << value.ilog2() } else { value };
            let former = (family == Family::CallingConvention).then(|| renamed(element.text())).flatten();
            let releases = former.map_or_else(|| Constant { family, value }.releases(), |(_, releases)| releases);
            if !cx.checker.accepts(releases) {
                require(cx, element.span, cx.text(element.span), releases);
            }
            true
        }
        (Md::Invalid, Flags(family)) => return flags(cx, element, family),
        _ => false,
    };
    if !fits {
        wrong_value(cx, element.span, ty);
    }
}

/// The least and the greatest integer that a field takes, if it takes any.
#[inline]
fn integers(ty: FieldType) -> Option<(i64, u64)> {
    match ty {
        FieldType::Unsigned { max } => Some((0, max)),
        FieldType::UnsignedOrMetadata => Some((0, u64::MAX)),
        FieldType::Signed { min, max } | FieldType::SignedOrMetadata { min, max, .. } => Some((min, max as u64)),
        FieldType::Named(family) | FieldType::Flags(family) => Some((0, family.max_integer()?)),
        _ => None,
    }
}

fn is_within(text: &str, ty: FieldType) -> bool {
    let is_integer = text.starts_with(|c: char| c.is_ascii_digit() || c == '-') || text.get(1..3) == Some("0x");
    is_integer
        && integers(ty).zip(literal::integer(text)).is_some_and(|((min, max), value)| {
            (min < 0 || !text.starts_with(['-', 's'])) && (min.into()..=max.into()).contains(&value)
        })
}

/// Finds the flag that spoils a list of them.
fn flags(cx: Cx<'_>, element: Element<'_>, family: Family) {
    let mut start = element.span.start;
    for part in element.text().split('|') {
        let word = part.trim();
        if !is_within(word, FieldType::Flags(family)) && constant(word).is_none_or(|named| named.family != family) {
            let start = start + (part.len() - part.trim_start().len()) as u32;
            return wrong_value(cx, Span::new(start, start + word.len() as u32), FieldType::Flags(family));
        }
        start += part.len() as u32 + 1;
    }
}

#[cold]
fn wrong_value(cx: Cx<'_>, span: Span, ty: FieldType) {
    use FieldType::*;
    let text = &cx.pool[span];
    let range = integers(ty).map(|(min, max)| format!("an integer from {min} to {max}")).unwrap_or_default();
    let expected = match ty {
        Unsigned { .. } | Signed { .. } => range,
        Integer => "an integer".to_owned(),
        Bool => "`true` or `false`".to_owned(),
        String { may_be_empty: true } => "a string in plain quotes".to_owned(),
        String { may_be_empty: false } => "a string in plain quotes that is not empty".to_owned(),
        Metadata { .. } => "metadata such as `!0`".to_owned(),
        SignedOrMetadata { .. } | UnsignedOrMetadata => format!("metadata or {range}"),
        MetadataList => "a list in braces".to_owned(),
        Named(family) | Flags(family) => {
            format!("a name such as `{}` ({})", family.names().next().unwrap_or_default(), family.description())
        }
    };
    let meant = match ty {
        Named(family) | Flags(family) => nearest(text, family.names()),
        String { .. } => text.strip_prefix('!').filter(|rest| rest.starts_with('"')),
        _ => None,
    };
    cx.report(INVALID_FIELD_VALUE, span, format!("expected {expected}, found {}", quote(text)))
        .suggest(meant.map(str::to_owned));
}
