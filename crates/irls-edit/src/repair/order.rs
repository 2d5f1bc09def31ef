//! Putting a block's instructions in an order that SSA form allows.

use irls_ir::{BlockId, InstId, Ty};
use irls_syntax::Opcode;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Draft, Refusal,
    draft::{At, Role, Use, Val},
    refuse,
};

/// Moves a block's phis above its other instructions. One of those that feeds a phi goes to the predecessor that supplies it.
pub fn hoist_phis(draft: &mut Draft<'_>, block: BlockId) -> Result<(), Refusal> {
    let all: Vec<_> = draft.insts(block).collect();
    let Some(last_phi) = all.iter().rposition(|&inst| draft.instr(inst).op == Opcode::Phi) else { return Ok(()) };
    let (phis, between): (Vec<InstId>, Vec<InstId>) =
        all[..=last_phi].iter().partition(|&&inst| draft.instr(inst).op == Opcode::Phi);
    if between.is_empty() {
        return Ok(());
    }
    let mut preds: Vec<_> = draft.edges_into(block).iter().map(|edge| edge.from).collect();
    preds.dedup();
    // On a back edge, the instruction has already run, so it can feed the phi from where it is.
    let function = draft.original;
    preds.retain(|&pred| !function.body.blocks.is_valid(pred) || !function.dominators().dominates(block, pred));
    let between: FxHashMap<InstId, usize> = between.into_iter().zip(0..).collect();
    for pred in preds {
        supply(draft, pred, block, &between)?;
    }
    let top = draft.insts(block).find(|&inst| draft.instr(inst).op != Opcode::Phi);
    let settled = draft.phis(block).len();
    top.into_iter().for_each(|top| phis.iter().skip(settled).for_each(|&phi| draft.move_inst(phi, At::Before(top))));
    Ok(())
}

fn is_in(draft: &Draft<'_>, inst: InstId, block: BlockId) -> bool {
    draft.func_of(Val::Inst(inst)).is_some() && draft.block_of(inst) == block
}

/// Computes in `pred` whatever of `between`, which gives each its position, its entries in the phis of `block` need.
fn supply(
    draft: &mut Draft<'_>,
    pred: BlockId,
    block: BlockId,
    between: &FxHashMap<InstId, usize>,
) -> Result<(), Refusal> {
    let entries = draft.entries(pred, block);
    let mut pending: Vec<Val> = entries.iter().map(|&entry| draft.operand(entry).value).collect();
    let mut needed = FxHashSet::default();
    while let Some(value) = pending.pop() {
        let Some(inst) = value.inst().filter(|inst| between.contains_key(inst) && is_in(draft, *inst, block)) else {
            continue;
        };
        if needed.insert(inst) {
            let is_earlier = |value: &Val| value.inst().is_some_and(|def| between.get(&def) < between.get(&inst));
            pending.extend(draft.instr(inst).operands().iter().map(|operand| operand.value).filter(is_earlier));
        }
    }
    let mut feeders = Vec::from_iter(needed.iter().copied());
    feeders.sort_unstable_by_key(|inst| between[inst]);
    let Some(edge) = feeders.first().and_then(|_| draft.edges_from(pred).find(|edge| edge.to == block)) else {
        return Ok(());
    };
    let is_private = |at: &Use| {
        entries.binary_search(at).is_ok() || needed.contains(&at.user) || draft.operand(*at).role == Role::Debug
    };
    let moves = feeders.iter().all(|&inst| draft.uses(Val::Inst(inst)).iter().all(is_private));
    let effectful = feeders.iter().find(|&&inst| !draft.instr(inst).op.is_speculatable());
    if let Some(&inst) = effectful.filter(|&&inst| !moves || draft.instr(inst).op.is_pad()) {
        refuse!(
            "{} feeds a phi, but cannot be moved or copied to {}",
            draft.describe(Val::Inst(inst)),
            draft.describe(Val::Block(pred))
        );
    }
    let needs_own_block =
        draft.instr(edge.at.user).op != Opcode::Br || (effectful.is_some() && draft.edges_from(pred).count() > 1);
    // On the way in, a phi of this block is its entry for that edge.
    let mut values: FxHashMap<Val, Val> =
        entries.iter().map(|&entry| (Val::Inst(entry.user), draft.operand(entry).value)).collect();
    let edges: Vec<_> = draft.edges_from(pred).filter(|edge| edge.to == block).collect();
    let home = if needs_own_block {
        draft.reroute(&edges, crate::draft::BlockAt::After(pred), &draft.derived_name(Val::Block(pred), "edge"))?
    } else {
        pred
    };
    for inst in feeders {
        let map = |value| values.get(&value).copied().unwrap_or(value);
        if moves {
            let operands: Vec<_> = draft.instr(inst).operands().iter().map(|operand| map(operand.value)).collect();
            operands
                .into_iter()
                .enumerate()
                .for_each(|(operand, value)| draft.set_operand(Use { user: inst, operand }, value));
            draft.move_inst(inst, draft.bottom(home));
        } else {
            let copy = draft.copy(inst, draft.bottom(home), "in", map);
            values.insert(Val::Inst(inst), Val::Inst(copy));
        }
    }
    for entry in draft.entries(home, block) {
        let value = draft.operand(entry).value;
        if let Some(&copy) = values.get(&value).filter(|_| value.inst().is_some_and(|inst| between.contains_key(&inst)))
        {
            draft.set_operand(entry, copy);
        }
    }
    Ok(())
}

/// Moves definitions up, before their uses in the same block. What has an effect, reads memory or may trap keeps its order.
pub fn sort_instructions(draft: &mut Draft<'_>, block: BlockId) -> Result<(), Refusal> {
    let insts: Vec<_> = draft.insts(block).filter(|&inst| draft.instr(inst).op != Opcode::Phi).collect();
    let positions: FxHashMap<InstId, usize> = insts.iter().copied().zip(0..).collect();
    // For each instruction, those that must come before it.
    let (mut needs, mut last_ordered) = (Vec::<Vec<usize>>::new(), None);
    for (position, instr) in insts.iter().map(|&inst| draft.instr(inst)).enumerate() {
        let values = instr.operands().iter().filter(|operand| operand.role == Role::Value);
        let is_ordered = !instr.op.is_speculatable() && !instr.is_record();
        let previous = if is_ordered { last_ordered.replace(position) } else { None };
        needs.push(
            values.filter_map(|operand| positions.get(&operand.value.inst()?).copied()).chain(previous).rev().collect(),
        );
    }
    if needs.iter().enumerate().all(|(position, needs)| needs.iter().all(|&need| need < position)) {
        return Ok(());
    }
    let (mut order, mut is_open, mut is_done) = (Vec::new(), vec![false; insts.len()], vec![false; insts.len()]);
    for root in 0..insts.len() {
        let mut stack = Vec::from_iter((!is_done[root]).then_some(root));
        while let Some(&top) = stack.last() {
            is_open[top] = true;
            match needs[top].pop() {
                Some(need) if is_done[need] => {}
                Some(need) if is_open[need] || draft.instr(insts[need]).op.is_terminator() => {
                    let mut values =
                        [need].into_iter().chain(stack.into_iter().rev()).map(|position| Val::Inst(insts[position]));
                    let stuck = values.find(|&value| draft.ty(value) != Ty::VOID).unwrap_or(Val::Inst(insts[need]));
                    refuse!(
                        "{} cannot be defined before its use: it depends on that use, or would pass a side effect",
                        draft.describe(stuck)
                    );
                }
                Some(need) => stack.push(need),
                None => {
                    is_done[top] = true;
                    order.extend(stack.pop());
                }
            }
        }
    }
    order.into_iter().for_each(|position| draft.move_inst(insts[position], At::End(block)));
    Ok(())
}
