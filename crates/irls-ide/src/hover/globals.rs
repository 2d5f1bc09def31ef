//! Hovers for functions, variables and aliases.

use irls_db::ModuleEntry;
use irls_ir::{AttachmentKind, AttrArg, GlobalKind, Symbol, intrinsics::Intrinsic};
use irls_syntax::counted;

use super::{metadata::source, types};
use crate::{
    View,
    demangle::demangle,
    markdown::{block, code},
    reference::Entry,
};

/// What the name alone tells is given even if the module does not declare it.
pub(super) fn describe(view: &View, entry: &ModuleEntry, name: Symbol) -> Vec<String> {
    let module = view.module(entry);
    let plain = module.context.name(name).plain();
    let mut paragraphs: Vec<_> = demangle(&plain).map(|source_name| code(&source_name)).into_iter().collect();
    let explanation = Intrinsic::lookup(&plain).and_then(|intrinsic| Entry::named(intrinsic.name()));
    if let Some(global) = module.global(name) {
        let (pool, scope) = (global.pool(), global.scope);
        paragraphs.push(block(&pool[global.span]));
        let groups = pool[global.attrs].iter().filter_map(|attr| match attr.arg {
            AttrArg::Group(number) => module.groups(number).next_back(),
            _ => None,
        });
        paragraphs.extend(groups.map(|group| block(&group.pool()[group.span])));

        let mut counts = vec![counted(view.use_count(entry, name), "use", "uses")];
        if global.kind == GlobalKind::Function && global.is_definition {
            view.with_function(entry.chunks.start + scope.chunk as usize, |function| {
                counts.extend([
                    counted(function.body.blocks.len(), "block", "blocks"),
                    counted(function.loops().len(), "loop", "loops"),
                ]);
            });
        } else if global.kind == GlobalKind::Variable {
            counts.extend(types::size(module, global.value_ty));
        }
        paragraphs.push(counts.join(", "));
        let debug_info = scope.attached(global.attachments, AttachmentKind::Dbg);
        paragraphs.extend(debug_info.and_then(source));
    }
    paragraphs.extend(explanation.map(Entry::markdown));
    paragraphs
}
