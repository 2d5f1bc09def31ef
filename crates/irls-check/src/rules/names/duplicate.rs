//! Names that are defined twice.

use irls_ir::{Entity, Global, In, Items, Place};
use irls_syntax::{Name, Span};
use rustc_hash::FxHashMap;

use super::fixes;
use crate::context::{Cx, Report};

codes! {
    /// Two things of one kind have the same name.
    ///
    /// Each value is assigned once, and blocks share the namespace of values. Unlike C, LLVM does not allow a function to be
    /// declared and also defined, or declared twice: a function can be called before its definition.
    ///
    /// ```llvm
    /// declare i32 @page_size()
    ///
    /// define i32 @page_size() {
    ///   ret i32 4096
    /// }
    /// ```
    ///
    /// Rename one of them, or delete the declaration.
    DUPLICATE_NAME: Error "duplicate-name";
}

pub(super) fn items(cx: Cx<'_>, items: &Items) {
    let check = |entity, span, whole| {
        if let Some(first) = cx.module.definition(entity).filter(|&first| first != cx.scope.place(span)) {
            fixes::repeated_entity(report(cx, span, first), cx, entity, span, whole);
        }
    };
    for global in &items.globals {
        // A number that is too low is a fault of numbering, and `@""` is no name at all.
        if !cx.types.name_bytes(global.name).is_empty() {
            check(Entity::Global(global.name), global.name_span, global.span);
        }
    }
    items.types.iter().for_each(|def| check(Entity::Type(def.name), def.name_span, def.span));
    items.comdats.iter().for_each(|def| check(Entity::Comdat(def.name), def.name_span, def.span));
    for def in &items.metadata {
        let node = cx.scope.with(&cx.pool[def.node]);
        if cx.module.node(def.number).is_some_and(|first| !first.is(node)) {
            check(Entity::Metadata(def.number), def.name_span, def.name_span.cover(node.span));
        }
    }
}

/// A definition's parameters are bound with its body.
pub(super) fn declaration(cx: Cx<'_>, function: In<'_, Global>) {
    let mut seen = FxHashMap::default();
    for span in function.params().iter().map(|param| param.name_span).filter(|span| !span.is_empty()) {
        if let Name::Text(name) = Name::of(&cx.pool[span])
            && !name.is_empty()
            && let Some(first) = seen.insert(name, span)
        {
            report(cx, span, cx.scope.place(first));
        }
    }
}

pub(super) fn report(cx: Cx<'_>, span: Span, first: Place) -> Report<'_> {
    let name = irls_syntax::quote(cx.pool[span].trim_end_matches(':'));
    cx.report(DUPLICATE_NAME, span, format!("{name} is already defined")).related(first, "first defined here")
}
