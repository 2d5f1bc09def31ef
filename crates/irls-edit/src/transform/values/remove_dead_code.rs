//! Removes the instructions that have no effect, and whose results nothing with an effect needs. That takes in cycles of phis.
//!
//! ```llvm
//! %a = add i8 %x, 1
//! %b = mul i8 %a, 2     =>     ret i8 %x
//! ret i8 %x
//! ```

use cranelift_entity::SecondaryMap;
use irls_ir::{
    Function, Inst, InstId, Ty,
    intrinsics::{Intrinsic, Property},
};
use irls_syntax::{Kind, Opcode};

use crate::{
    Draft, Refusal,
    repair::has_no_effect,
    transform::{Offer, Site, Task, Transform, Work},
};

pub(super) static TRANSFORM: Transform = Transform {
    name: "remove-dead-code",
    summary: "Remove instructions that have no effect and no use, and dead cycles of phis",
    offer,
    work: Work::Function(run),
};

fn offer(site: &Site<'_>) -> Vec<Offer> {
    let all_dead = |function: Function<'_>| dead(function, function.body.insts.keys().collect());
    let is_needed = match site.inst() {
        Some((it, id)) => is_removable(it, &it.body.insts[id]) && all_dead(it).contains(&id),
        None => site.header().is_some_and(|function| !all_dead(function).is_empty()),
    };
    Vec::from_iter(is_needed.then(|| site.offer_for_function("Remove dead code")))
}

fn run(draft: &mut Draft<'_>, task: &mut Task<'_>) -> Result<(), Refusal> {
    dead(draft.original, task.insts(draft.original)).into_iter().for_each(|inst| draft.remove(inst));
    Ok(())
}

/// Those of `candidates` that can go together. Debug info keeps nothing alive.
fn dead(function: Function<'_>, mut candidates: Vec<InstId>) -> Vec<InstId> {
    let (body, mut is_dead) = (function.body, SecondaryMap::<InstId, bool>::new());
    candidates.iter().for_each(|&id| is_dead[id] = is_removable(function, &body.insts[id]));
    let mut live: Vec<InstId> = body.insts.keys().filter(|&id| !is_dead[id]).collect();
    while let Some(user) = live.pop() {
        let used = body.pool[body.insts[user].operands].iter().filter_map(|operand| operand.value.inst());
        live.extend(used.filter(|&def| std::mem::take(&mut is_dead[def])));
    }
    candidates.retain(|&id| is_dead[id]);
    candidates
}

fn is_removable(function: Function<'_>, inst: &Inst) -> bool {
    let pool = &function.body.pool;
    let is_plain_call =
        || inst.op == Opcode::Call && !matches!(inst.ty, Ty::VOID | Ty::TOKEN) && pool.bundles(inst).next().is_none();
    has_no_effect(pool, inst) || (is_plain_call() && only_reads(function, inst))
}

/// Whether a call returns, and writes nothing.
fn only_reads(function: Function<'_>, call: &Inst) -> bool {
    let scope = function.scope;
    let name = scope.pool.callee(call).and_then(|callee| callee.value.global());
    let spelt = name.and_then(|name| str::from_utf8(scope.module.context.name_bytes(name)).ok());
    if let Some(intrinsic) = spelt.and_then(Intrinsic::lookup) {
        return intrinsic.has(Property::NoUnwind)
            && intrinsic.has(Property::WillReturn)
            && !intrinsic.has(Property::SideEffects)
            && !intrinsic.memory().may_write();
    }
    let has = |kind| scope.call_has(call, kind);
    let declared = name.and_then(|name| scope.module.global(name)?.attr(Kind::Memory));
    let mut effects = scope.fn_attr(call.attrs, Kind::Memory).into_iter().chain(declared);
    let writes = |word: &irls_syntax::Token| matches!(word.kind.text(), "write" | "readwrite");
    name.is_some()
        && has(Kind::NoUnwind)
        && has(Kind::WillReturn)
        && (has(Kind::ReadNone) || has(Kind::ReadOnly) || effects.any(|it| !it.pool().words(&it).iter().any(writes)))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::TRANSFORM;
    use crate::transform::fixture::{check, check_offers};

    #[test]
    fn cycles_and_pure_calls_go_and_effects_stay() {
        let text = "
declare i8 @pure(i8) nounwind willreturn memory(argmem: read)
declare i8 @endless() nounwind memory(none)
declare i8 @writes() nounwind willreturn memory(read, argmem: write)
define void @f(ptr %p, i1 %c) {
  br label %1
1:
  %2 = phi i8 [ 0, %0 ], [ %4, %1 ]
  %3 = call i8 @pure(i8 %2) ; a remark
  %4 = call i8 @llvm.umax.i8(i8 %3, i8 1)
    #dbg_value(i8 %4, !0, !DIExpression(), !1)
  %5 = call i8 @endless()
  %6 = call i8 @writes()
  %7 = load volatile i8, ptr %p
  br i1 %c, label %1, label %8
8:
  ret void
}
";
        check(
            &TRANSFORM,
            text,
            expect![[r#"
            declare i8 @pure(i8) nounwind willreturn memory(argmem: read)
            declare i8 @endless() nounwind memory(none)
            declare i8 @writes() nounwind willreturn memory(read, argmem: write)
            define void @f(ptr %p, i1 %c) {
              br label %1
            1:
              ; a remark
                #dbg_value(i8 poison, !0, !DIExpression(), !1)
              %2 = call i8 @endless()
              %3 = call i8 @writes()
              %4 = load volatile i8, ptr %p
              br i1 %c, label %1, label %5
            5:
              ret void
            }
        "#]],
        );
    }

    #[test]
    fn it_is_offered_at_what_is_dead() {
        let text = "define i8 $0@f() {\n  $0%a = add i8 1, 2\n  $0%b = add i8 %a, 2\n  ret i8 %a\n}";
        check_offers(
            &TRANSFORM,
            text,
            expect![[r#"
            ["Remove dead code"]
            []
            ["Remove dead code"]
        "#]],
        );
    }
}
