//! What becomes of a module's debug info.
//!
//! With "Debug Info Version" 3, LLVM verifies the module, and drops the debug info if only that is at fault. With any other
//! version, or none, it drops it unread. It then verifies what is left, and there every flaw is an error.

use irls_edit::Change;
use irls_ir::{Md, Module, Node, Place};
use irls_syntax::{Span, debug_info::NodeKind};
use rustc_hash::FxHashMap;

use super::{
    Summary,
    body::{Mention, records::RECORD},
    graph::{Reached, reach},
};
use crate::{
    Code, Fix, Safety,
    context::Cx,
    rules::metadata::{
        INVALID_ATTACHMENT,
        flaw::{Culprit, Flaw},
    },
};

codes! {
    /// The module has debug info, but its flag "Debug Info Version" is missing or is not 3. LLVM drops all debug info.
    ///
    /// LLVM takes such debug info to be in a format that it no longer reads. It warns, and compiles the code without it.
    ///
    /// ```llvm
    /// !llvm.dbg.cu = !{!0}
    /// !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !DIFile(filename: "a.c", directory: "/"))
    /// ```
    ///
    /// Add the flag:
    ///
    /// ```llvm
    /// !llvm.dbg.cu = !{!0}
    /// !llvm.module.flags = !{!1}
    /// !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !DIFile(filename: "a.c", directory: "/"))
    /// !1 = !{i32 2, !"Debug Info Version", i32 3}
    /// ```
    VERSION: Warning "debug-info-version";

    /// A debug-info node refers to the wrong kind of node, or its fields contradict each other. LLVM drops all debug info.
    ///
    /// One such node is enough: LLVM warns, and compiles the whole module without debug info. Nodes that nothing leads to are
    /// not checked.
    ///
    /// ```llvm
    /// !llvm.dbg.cu = !{!0}
    /// !llvm.module.flags = !{!1}
    /// !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1)
    /// !1 = !{i32 2, !"Debug Info Version", i32 3}
    /// ```
    ///
    /// Give the field what the message asks for, here a `!DIFile`.
    NODE: Warning "debug-info-node";

    /// A `!dbg` or `!DIAssignID` attachment does not suit what it is on. LLVM drops all debug info.
    ///
    /// An instruction takes a `!DILocation`, a variable a `!DIGlobalVariableExpression`, and each function with a body a
    /// `distinct !DISubprogram` of its own.
    ///
    /// ```llvm
    /// @count = global i32 0, !dbg !DIBasicType(name: "int")
    /// !llvm.module.flags = !{!0}
    /// !0 = !{i32 2, !"Debug Info Version", i32 3}
    /// ```
    ///
    /// Attach the right kind of node. A copy of a function needs a copy of its subprogram.
    ATTACHMENT: Warning "debug-info-attachment";

    /// A debug-info node is at fault, and stays in use after LLVM has dropped the debug info.
    ///
    /// Dropping removes `!dbg`, debug records and `!llvm.dbg.cu`. What other lists and attachments lead to is checked again, and
    /// then a fault is an error.
    ///
    /// ```llvm
    /// !kept = !{!0}
    /// !0 = !DIBasicType(tag: DW_TAG_member)
    /// ```
    ///
    /// Mend the node, or remove the reference to it.
    KEPT_NODE: Error "invalid-debug-node";

    /// A module has both debug records and calls of `llvm.dbg.value`, `llvm.dbg.declare` or `llvm.dbg.assign`.
    ///
    /// Records replaced the calls in LLVM 19. LLVM reads either form, but only one in a module.
    ///
    /// ```llvm
    /// define void @both(i32 %n) {
    ///     #dbg_value(i32 %n, !{}, !DIExpression(), !{})
    ///   call void @llvm.dbg.value(metadata i32 %n, metadata !{}, metadata !DIExpression())
    ///   ret void
    /// }
    /// declare void @llvm.dbg.value(metadata, metadata, metadata)
    /// ```
    ///
    /// Write each call as a record, with its `!dbg` location as the last operand.
    MIXED_FORMS: Error "mixed-debug-records";
}

const VERSION_KEY: &str = "Debug Info Version";
const DROPS: &str = "LLVM drops all debug info because of this";

pub(in crate::rules) fn has_current_version(cx: Cx<'_>) -> bool {
    cx.module.flag(VERSION_KEY).and_then(|version| version.int()) == Some(3)
}

/// The code for a flaw of a node itself. That of a tuple has nothing to do with debug info.
pub(super) fn code_of(node: Node<'_>) -> &'static Code {
    if node.kind == NodeKind::Tuple { INVALID_ATTACHMENT } else { NODE }
}

pub(in crate::rules) fn module(cx: Cx<'_>, summaries: &[&Summary]) {
    let first = |of: fn(&Summary) -> Option<Place>| summaries.iter().find_map(|summary| of(summary));
    if let Some((record, call)) = first(|summary| summary.first_record).zip(first(|summary| summary.first_intrinsic)) {
        cx.report(MIXED_FORMS, record.max(call), "a module cannot have both debug records and calls of `llvm.dbg.*`")
            .related(record.min(call), "the other form is used here");
    }
    if cx.is_partial() {
        return;
    }
    let has_unusual_roots = summaries.iter().any(|summary| summary.has_unusual_roots);
    let mut flaws: Vec<_> = summaries.iter().flat_map(|summary| &summary.flaws).cloned().collect();
    if has_unusual_roots || summaries.iter().any(|summary| !summary.candidates.is_empty()) {
        flaws.extend(reached_flaws(cx, summaries, &reach(cx.module, summaries, |_| true)));
    }
    flaws.extend(assignments(summaries).map(|flaw| (RECORD, flaw)));
    for (code, flaw) in flaws.extract_if(.., |(code, _)| *code == INVALID_ATTACHMENT) {
        flaw.report(cx, code);
    }
    if !has_current_version(cx) {
        flaws.clear();
        first(|summary| summary.first_droppable).inspect(|&droppable| wrong_version(cx, droppable));
    } else if flaws.is_empty() {
        return;
    }
    let errors = if has_unusual_roots { kept_flaws(cx, summaries) } else { FxHashMap::default() };
    for flaw in errors.values() {
        flaw.report(cx, KEPT_NODE);
    }
    for (code, flaw) in flaws.iter().filter(|(_, flaw)| !errors.contains_key(&flaw.place)) {
        flaw.report(cx, code).label(DROPS);
    }
}

fn reached_flaws(cx: Cx<'_>, summaries: &[&Summary], reached: &Reached<'_>) -> Vec<(&'static Code, Flaw)> {
    let candidates =
        summaries.iter().flat_map(|summary| &summary.candidates).filter(|(index, _)| reached.nodes[*index]);
    let strays = reached.stray_locations.iter().map(|location| {
        (
            NODE,
            Flaw::new(
                location.place(location.span),
                "only `!dbg` and `!llvm.loop` may lead to a node that holds a location",
            ),
        )
    });
    candidates.map(|(index, flaw)| (code_of(cx.module.node_at(*index)), flaw.clone())).chain(strays).collect()
}

/// The flaws that remain once the debug info is dropped.
fn kept_flaws(cx: Cx<'_>, summaries: &[&Summary]) -> FxHashMap<Place, Flaw> {
    let reached = reach(cx.module, summaries, |link| link.survives);
    let units = reached.units.iter().filter_map(|unit| unit.blame()).map(|unit| {
        Flaw::new(
            unit,
            "this compile unit is still in use after LLVM has dropped the debug info, and `!llvm.dbg.cu` with it",
        )
    });
    let flaws =
        reached_flaws(cx, summaries, &reached).into_iter().filter(|(code, _)| *code == NODE).map(|(_, flaw)| flaw);
    units.chain(flaws).map(|flaw| (flaw.place, flaw)).collect()
}

/// An id links instructions to `#dbg_assign` records of the same function, and to nothing else.
fn assignments<'s>(summaries: &'s [&Summary]) -> impl Iterator<Item = Flaw> + 's {
    let all = || summaries.iter().flat_map(|summary| &summary.assignments);
    let mut attached = FxHashMap::<usize, [Place; 2]>::default();
    for assignment in all().filter(|assignment| assignment.mention == Mention::Attachment) {
        attached.entry(assignment.id).or_insert([assignment.place; 2])[1] = assignment.place;
    }
    all().filter(|assignment| assignment.mention != Mention::Attachment).filter_map(move |assignment| {
        let ends = attached.get(&assignment.id)?;
        let (attachment, message) = match assignment.mention {
            Mention::Argument => (&ends[0], "only `#dbg_assign` may use the id of an assignment"),
            _ => (
                ends.iter().find(|end| end.chunk != assignment.place.chunk)?,
                "this id belongs to an instruction of another function",
            ),
        };
        Some(Flaw::new(assignment.place, message).related(*attachment, "attached here"))
    })
}

fn wrong_version(cx: Cx<'_>, droppable: Place) {
    const FLAGS: &str = "llvm.module.flags";
    if let Some(version) = cx.module.flag(VERSION_KEY) {
        if let Some(place) = version.blame() {
            cx.report(VERSION, place, format!("\"{VERSION_KEY}\" must be 3")).label(DROPS).replace(
                "Set the version to 3",
                Safety::Unsafe,
                place,
                "i32 3",
            );
        }
        return;
    }
    let is_unknown = cx.module.named_metadata(FLAGS).any(|list| list.scope.is_unknown(Md::Node(list.node)))
        || cx.module.named_elements(FLAGS).any(|flag| flag.blame().is_none());
    if is_unknown {
        return;
    }
    let unit = cx.module.named_elements("llvm.dbg.cu").find_map(|unit| unit.node()?.blame());
    cx.report(VERSION, unit.unwrap_or(droppable), format!("the module has debug info, but no \"{VERSION_KEY}\" flag"))
        .label(DROPS)
        .fix(Fix::new(format!("Add the module flag \"{VERSION_KEY}\""), Safety::Safe, |source| {
            Ok(add_version(&source.module))
        }));
}

/// Adds the flag's node at the end of the module, and its number to the list of flags.
fn add_version(module: &Module) -> Change {
    let number = module.all(|items| &items.metadata).map(|def| u64::from(def.number) + 1).max().unwrap_or(0);
    let last = module.items(module.chunk_count() - 1);
    let text: &str = &last.pool().text;
    let newline = irls_edit::lines::newline(text);
    let mut added = if text.ends_with('\n') { String::new() } else { newline.to_owned() };
    let mut change = match module.named_elements("llvm.module.flags").last() {
        Some(flag) => Change::replacing(flag.place(Span::at(flag.span.end)), format!(", !{number}")),
        None => {
            added += &format!("!llvm.module.flags = !{{!{number}}}{newline}");
            Change::default()
        }
    };
    added += &format!("!{number} = !{{i32 2, !\"{VERSION_KEY}\", i32 3}}{newline}");
    change.edits.extend(Change::replacing(last.place(Span::at(text.len() as u32)), added).edits);
    change
}
