//! A value's definition dominates its uses.

use irls_ir::{BlockId, Function, InstId, Point, Value};
use irls_syntax::{Opcode, Span, quote};
use rustc_hash::FxHashMap;

use super::fixes;
use crate::context::Cx;

codes! {
    /// A value is used where some path from the entry has not defined it.
    ///
    /// This is LLVM's "Instruction does not dominate all uses!". irls names such a path. A phi uses each value at the end of the
    /// block that it comes from, and the result of an `invoke` exists only on the way to its normal destination.
    ///
    /// ```llvm
    /// define i32 @maybe(i1 %go, ptr %p) {
    /// start:
    ///   br i1 %go, label %work, label %leave
    /// work:
    ///   %v = load i32, ptr %p
    ///   br label %leave
    /// leave:
    ///   ret i32 %v
    /// }
    /// ```
    ///
    /// Move the definition up, or merge the value through a phi:
    ///
    /// ```llvm
    /// define i32 @maybe(i1 %go, ptr %p) {
    /// start:
    ///   br i1 %go, label %work, label %leave
    /// work:
    ///   %v = load i32, ptr %p
    ///   br label %leave
    /// leave:
    ///   %merged = phi i32 [ %v, %work ], [ 0, %start ]
    ///   ret i32 %merged
    /// }
    /// ```
    USE_NOT_DOMINATED: Error "use-not-dominated";
}

/// Each value is reported once, at its first bad use. The phis in `misplaced` have been reported, and are passed over.
pub(super) fn check(cx: Cx<'_>, function: Function<'_>, misplaced: &[InstId]) {
    let body = function.body;
    let mut faults = Vec::<(InstId, Point, Vec<Span>)>::new();
    let mut positions = FxHashMap::default();
    let entry_end = body.blocks.keys().next().and_then(|entry| body.lines(entry).next_back()).map(|(id, _)| id);
    let (mut block, mut block_start) = (BlockId::ENTRY, InstId::from_u32(0));
    for (user, inst) in body.insts.iter() {
        if inst.block != block {
            (block, block_start) = (inst.block, user);
        }
        for (index, operand) in cx.pool[inst.operands].iter().enumerate() {
            let Value::Inst(def) = operand.value else { continue };
            // Most uses are of something earlier in their own block, or in the entry.
            if (def < user) & (inst.op != Opcode::Phi) & ((def >= block_start) | (Some(def) < entry_end)) {
                continue;
            }
            let Some(point) = function.point_of_use(user, index) else { continue };
            if function.is_available(operand.value, point) || inst.broken || body.is_ambiguous(operand.value) {
                continue;
            }
            let is_stale =
                matches!(point, Point::Edge(from, to) if function.cfg().preds(to).binary_search(&from).is_err());
            let has_moved = [user, def].iter().any(|phi| misplaced.binary_search(phi).is_ok());
            if !is_stale && !has_moved && body.insts[def].ty == operand.ty {
                let position = *positions.entry(def).or_insert(faults.len());
                match faults.get_mut(position) {
                    Some((_, _, spans)) => spans.push(operand.span),
                    None => faults.push((def, point, vec![operand.span])),
                }
            }
        }
    }
    // Finding a path takes time in step with the function, so in a large one only the first few faults get theirs.
    let paths = (1 << 20) / body.blocks.len().max(1) + 1;
    for (index, (def, point, spans)) in faults.into_iter().enumerate() {
        report(cx, function, def, point, &spans, index < paths);
    }
}

fn report(cx: Cx<'_>, function: Function<'_>, def: InstId, point: Point, spans: &[Span], with_path: bool) {
    let body = function.body;
    let name = |block| quote(&body.spell(Value::Block(block)));
    let (value, home) = (cx.text(spans[0]), body.insts[def].block);
    let (block, last) = match point {
        Point::Before(user) => (body.insts[user].block, None),
        Point::Edge(from, to) => (from, Some(to)),
    };
    let (message, label) = match point {
        Point::Before(user) if user == def => {
            (format!("{value} is used in its own definition"), "only a phi can do that".to_owned())
        }
        Point::Before(_) if block == home => (format!("{value} is used before it is defined"), String::new()),
        _ => {
            let label = match with_path.then(|| function.cfg().path_avoiding(block, home)).flatten() {
                Some(path) => format!(
                    "reached by {}, which skips {}",
                    route(path.into_iter().chain(last).collect(), name),
                    name(home)
                ),
                None if body.insts[def].op == Opcode::Invoke => {
                    "reached without the `invoke` having returned".to_owned()
                }
                None => String::new(),
            };
            (format!("{value} may be used before it is defined"), label)
        }
    };
    let report = cx.report(USE_NOT_DOMINATED, spans[0], message).label(label);
    let report = report.related(body.definition(Value::Inst(def)), format!("defined here, in {}", name(home)));
    let report = spans[1..].iter().take(5).fold(report, |report, &span| report.related(span, "also used here"));
    fixes::not_dominated(report, function, def, matches!(point, Point::Before(user) if block == home && user < def));
}

/// A path, with its middle left out if it is long.
fn route(path: Vec<BlockId>, name: impl Fn(BlockId) -> String) -> String {
    const ENDS: usize = 3;
    let names = |blocks: &[BlockId]| blocks.iter().map(|&block| name(block)).collect::<Vec<_>>().join(" -> ");
    if path.len() <= 2 * ENDS + 1 {
        return names(&path);
    }
    format!("{} -> ({} more) -> {}", names(&path[..ENDS]), path.len() - 2 * ENDS, names(&path[path.len() - ENDS..]))
}
