//! Removes the blocks that no path from the entry leads to, and their entries in phis.

use crate::{
    Draft, Refusal,
    draft::Val,
    repair,
    transform::{Offer, Site, Task, Transform, Work},
};

pub(super) static TRANSFORM: Transform = Transform {
    name: "remove-unreachable",
    summary: "Remove the blocks that no path from the entry leads to",
    offer,
    work: Work::Function(|draft, task| {
        remove_unreachable(draft, task);
        Ok(())
    }),
};

fn offer(site: &Site<'_>) -> Vec<Offer> {
    let has_any =
        site.function.is_some_and(|function| function.dominators().preorder().len() < function.body.blocks.len());
    Vec::from_iter(has_any.then(|| site.offer_for_function("Remove unreachable blocks")))
}

pub(in crate::transform) fn remove_unreachable(draft: &mut Draft<'_>, task: &mut Task<'_>) {
    for block in repair::remove_unreachable(draft) {
        let reason = Refusal(format!("the address of {} is taken", draft.describe(Val::Block(block))));
        task.skip_block(draft, block, reason);
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::TRANSFORM;
    use crate::transform::fixture::check;

    #[test]
    fn a_block_whose_address_is_taken_stays() {
        let text = "
@p = global ptr blockaddress(@f, %taken)
define i8 @f() {
start:
  br label %join
dead: ; a remark
  %d = add i8 1, 2
  br label %join
taken:
  br label %join
join:
  %v = phi i8 [ %d, %dead ], [ 0, %start ], [ 1, %taken ]
  ret i8 %v
}
";
        check(
            &TRANSFORM,
            text,
            expect![[r#"
            @p = global ptr blockaddress(@f, %taken)
            define i8 @f() {
            start:
              br label %join
              ; a remark
            taken:
              br label %join
            join:
              %v = phi i8 [ 0, %start ], [ 1, %taken ]
              ret i8 %v
            }
            skipped: the address of `%taken` is taken
        "#]],
        );
    }
}
