//! Making a phi's entries match the edges into its block.

use irls_ir::{BlockId, Function, InstId, Point, Ty, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Draft, Refusal,
    draft::{Use, Val},
};

/// What a new entry is given.
#[derive(Clone, Copy, Debug)]
pub enum Filler {
    Poison,
    Zero,
    /// A local of the original. Where it is not available, `poison`.
    Value(Value),
}

/// The predecessors of a phi's block in order, each with its number of edges, and the phi's number of entries for each block.
fn tally(draft: &Draft<'_>, phi: InstId) -> (Vec<(BlockId, usize)>, FxHashMap<BlockId, usize>) {
    let edges = draft.edges_into(draft.block_of(phi));
    let mut entries = FxHashMap::default();
    draft.instr(phi).incoming().filter_map(|(_, from)| from).for_each(|from| *entries.entry(from).or_default() += 1);
    (edges.chunk_by(|a, b| a.from == b.from).map(|edges| (edges[0].from, edges.len())).collect(), entries)
}

/// Whether a phi has just one entry for each edge.
pub fn is_matched(function: Function<'_>, phi: InstId) -> bool {
    let phi = &function.body.insts[phi];
    let mut blocks: Vec<_> = function.body.pool.incoming(phi).iter().map(|[_, from]| from.value.block()).collect();
    blocks.sort_unstable();
    blocks.into_iter().eq(function.cfg().preds(phi.block).iter().copied().map(Some))
}

/// For each `missing` predecessor, the position in `stale` of the entry that was meant for it: the nearest block that all paths
/// to it go through. A stale entry's block is `None` if it no longer exists.
pub fn meant_for(function: Function<'_>, stale: &[Option<BlockId>], missing: &[BlockId]) -> Vec<Option<usize>> {
    // A block that the draft has added is in no dominator tree.
    let is_old = |block: &BlockId| function.body.blocks.is_valid(*block);
    let known = stale.iter().enumerate().rev().filter_map(|(position, block)| Some((block.filter(is_old)?, position)));
    let positions: FxHashMap<BlockId, usize> = known.collect();
    let (marks, old) =
        (Vec::from_iter(positions.keys().copied()), Vec::from_iter(missing.iter().copied().filter(is_old)));
    let mut nearest = function.dominators().nearest_among(&marks, &old).into_iter();
    let find = |pred| if is_old(pred) { nearest.next()?.map(|block| positions[&block]) } else { None };
    missing.iter().map(find).collect()
}

/// Points each entry for a block that is not a predecessor at the block that now ends that path, or else drops it.
///
/// With `guess`, a lone stale entry goes to a lone missing predecessor even if no path joins them.
pub fn mend_stale(draft: &mut Draft<'_>, phi: InstId, guess: bool) {
    let (preds, entries) = tally(draft, phi);
    let is_pred: FxHashSet<_> = preds.iter().map(|&(pred, _)| Some(pred)).collect();
    let stale: Vec<_> =
        draft.instr(phi).incoming().enumerate().filter(|(_, (_, from))| !is_pred.contains(from)).collect();
    let missing: Vec<_> = preds.iter().map(|&(pred, _)| pred).filter(|pred| !entries.contains_key(pred)).collect();
    let mut sources =
        meant_for(draft.original, &stale.iter().map(|(_, (_, from))| *from).collect::<Vec<_>>(), &missing);
    if guess && stale.len() == 1 && missing.len() == 1 {
        sources = vec![Some(0)];
    }
    let mut reused = FxHashSet::default();
    for (pred, source) in missing.into_iter().zip(sources) {
        match source.map(|source| stale[source]) {
            Some((index, _)) if reused.insert(index) => {
                draft.set_operand(Use { user: phi, operand: 2 * index + 1 }, Val::Block(pred))
            }
            Some((_, (value, _))) => draft.add_incoming(phi, value, pred),
            None => {}
        }
    }
    draft.retain_incoming(phi, |_, _, from| is_pred.contains(&from));
}

/// Adds an entry for each edge from a predecessor that has none.
pub fn add_missing(draft: &mut Draft<'_>, phi: InstId, filler: Filler) {
    let ((preds, entries), function) = (tally(draft, phi), draft.original);
    for (pred, edges) in preds.into_iter().filter(|(pred, _)| !entries.contains_key(pred)) {
        let reaches = |value| {
            function.body.blocks.is_valid(pred) && function.is_available(value, Point::Edge(pred, draft.block_of(phi)))
        };
        let value = match filler {
            Filler::Zero => draft.zero(draft.instr(phi).ty),
            Filler::Value(value) if reaches(value) => Val::local(value).unwrap_or_else(|| draft.poison()),
            _ => draft.poison(),
        };
        (0..edges).for_each(|_| draft.add_incoming(phi, value, pred));
    }
}

/// The values of type `ty` that reach the edge from `from` to `to`, the most recently defined first.
pub fn reaching(function: Function<'_>, ty: Ty, from: BlockId, to: BlockId) -> impl Iterator<Item = Value> {
    /// How many instructions back to look, so that a function full of faults does not take quadratic time.
    const REACH: usize = 200;
    let body = function.body;
    let dominators = std::iter::successors(Some(from), move |&block| function.dominators().idom(block));
    let results = dominators.flat_map(move |block| body.lines(block).rev()).take(REACH).map(|(id, _)| Value::Inst(id));
    let values = results.chain(body.args.keys().take(REACH).map(Value::Arg));
    values.filter(move |&value| body.ty(value) == ty && function.is_available(value, Point::Edge(from, to)))
}

/// Repeats or drops entries until each predecessor that has one has as many as it has edges.
pub fn match_counts(draft: &mut Draft<'_>, phi: InstId) {
    let (preds, _) = tally(draft, phi);
    let mut wanted: FxHashMap<BlockId, (usize, Option<Val>)> =
        preds.iter().map(|&(pred, edges)| (pred, (edges, None))).collect();
    draft.retain_incoming(phi, |_, value, from| {
        let Some((left, last)) = from.and_then(|from| wanted.get_mut(&from)) else { return true };
        *last = Some(value);
        std::mem::replace(left, left.saturating_sub(1)) > 0
    });
    for (pred, _) in preds {
        if let (left, Some(value)) = wanted[&pred] {
            (0..left).for_each(|_| draft.add_incoming(phi, value, pred));
        }
    }
}

/// Where a predecessor has entries with different values, puts a block on each of its edges whose value is not the last one's.
pub fn separate_edges(draft: &mut Draft<'_>, phi: InstId) -> Result<(), Refusal> {
    let (block, mut firsts) = (draft.block_of(phi), FxHashMap::default());
    if draft.instr(phi).incoming().all(|(value, from)| *firsts.entry(from).or_insert(value) == value) {
        return Ok(());
    }
    draft.phis(block).into_iter().for_each(|phi| match_counts(draft, phi));
    let mut values = FxHashMap::<_, Vec<Val>>::default();
    draft.instr(phi).incoming().for_each(|(value, from)| values.entry(from).or_default().push(value));
    let mut odd = Vec::new();
    for edges in draft.edges_into(block).chunk_by(|a, b| a.from == b.from) {
        let values = values.get(&Some(edges[0].from)).map_or(&[][..], Vec::as_slice);
        odd.extend(edges.iter().zip(values).filter(|(_, value)| Some(*value) != values.last()).map(|(edge, _)| *edge));
    }
    odd.iter().try_for_each(|&edge| draft.ensure_splittable(edge))?;
    for edges in odd.chunk_by(|a, b| a.from == b.from) {
        draft.split_edges(edges, &draft.derived_name(Val::Block(edges[0].from), "edge"))?;
    }
    Ok(())
}

/// The one value that a phi can have, apart from itself, if that is available in its place.
pub fn only_value(draft: &Draft<'_>, phi: InstId) -> Option<Val> {
    let mut values = draft.instr(phi).incoming().map(|(value, _)| value).filter(|&value| value != Val::Inst(phi));
    let first = values.next()?;
    let (function, block) = (draft.original, draft.block_of(phi));
    let is_available = match draft.original_value(first) {
        // Nothing is gained where no path leads, and there a value could come to use itself.
        _ if !function.body.insts.is_valid(phi) || !function.dominators().is_reachable(block) => false,
        Some(value @ Value::Inst(def)) => {
            function.body.insts[def].block != block && function.is_available(value, Point::Before(phi))
        }
        _ => first.inst().is_none(),
    };
    (is_available && values.all(|value| value == first)).then_some(first)
}

/// Replaces a phi by its [`only_value`], if it has one.
pub fn fold(draft: &mut Draft<'_>, phi: InstId) -> bool {
    only_value(draft, phi).inspect(|&value| draft.replace_by(phi, value)).is_some()
}

/// Replaces a phi in a reachable block that has one edge into it.
pub fn replace_by_entry(draft: &mut Draft<'_>, phi: InstId) {
    let value = draft.instr(phi).incoming().next().map(|(value, _)| value);
    value.into_iter().for_each(|value| draft.replace_by(phi, value));
}
