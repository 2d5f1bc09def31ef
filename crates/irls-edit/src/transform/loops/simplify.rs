//! Gives loops LLVM's simplified form: a preheader, one latch, and exit blocks that only the loop leads to.

use irls_graph::LoopId;
use irls_ir::AttachmentKind;
use irls_syntax::Opcode;

use super::{loop_at, nest::Nest};
use crate::{
    Draft, Refusal,
    draft::{BlockAt, Val},
    transform::{Offer, Site, Task, Transform, Work},
};

pub(super) static TRANSFORM: Transform = Transform {
    name: "simplify-loop",
    summary: "Give each loop a preheader, one latch and dedicated exits",
    offer,
    work: Work::Function(run),
};

fn offer(site: &Site<'_>) -> Vec<Offer> {
    let Some((function, (id, name))) = site.function.zip(loop_at(site)) else { return Vec::new() };
    let (cfg, loops) = (function.cfg(), function.loops());
    let is_simple = function.preheader(id).is_some()
        && cfg.preds(loops.header(id)).len() == 2
        && loops.exits(id, cfg).iter().flat_map(|&exit| cfg.preds(exit)).all(|&pred| loops.contains(id, pred));
    Vec::from_iter(
        (!is_simple).then(|| site.offer(format!("Simplify {name}: a preheader, one latch, dedicated exits"))),
    )
}

fn run(draft: &mut Draft<'_>, task: &mut Task<'_>) -> Result<(), Refusal> {
    let mut nest = Nest::of(draft)?;
    for id in nest.chosen(draft, task)? {
        // Each step is right by itself, so the ones before a refusal can stay.
        if let Err(reason) = simplify(draft, &mut nest, id) {
            task.skip_block(draft, nest.header(id), reason);
        }
    }
    Ok(())
}

fn simplify(draft: &mut Draft<'_>, nest: &mut Nest, id: LoopId) -> Result<(), Refusal> {
    let (header, (entering, back)) = (nest.header(id), nest.edges_into(draft, id));
    let name = |draft: &Draft<'_>, block, suffix| draft.derived_name(Val::Block(block), suffix);
    if !matches!(entering[..], [edge] if draft.instr(edge.at.user).op == Opcode::Br && draft.edges_from(edge.from).nth(1).is_none())
    {
        let preheader = draft.reroute(&entering, BlockAt::Before(header), &name(draft, header, "preheader"))?;
        nest.add(preheader, nest.loops().parent(id), header);
    }
    if let [_, .., last] = back[..] {
        let latch = draft.reroute(&back, BlockAt::After(last.from), &name(draft, header, "latch"))?;
        nest.add(latch, Some(id), last.from);
        // The loop's properties belong on its back edge, unless the branch is also an inner loop's.
        let own: Vec<_> =
            back.iter().filter(|edge| nest.home(edge.from) == Some(id)).map(|edge| edge.at.user).collect();
        let properties =
            own.iter().find_map(|&branch| draft.instr(branch).attachment(AttachmentKind::Loop)).map(str::to_owned);
        own.into_iter().for_each(|branch| draft.instr_mut(branch).set_attachment(AttachmentKind::Loop, None));
        draft
            .terminator(latch)
            .into_iter()
            .for_each(|branch| draft.instr_mut(branch).set_attachment(AttachmentKind::Loop, properties.clone()));
    }
    let blocks = nest.blocks(draft, id);
    for edges in nest.exits(draft, id, &blocks) {
        let exit = edges[0].to;
        if draft.are_only_edges(&edges) {
            continue;
        }
        let home = std::iter::successors(Some(id), |&inner| nest.loops().parent(inner))
            .find(|&outer| nest.contains(outer, exit));
        if draft.pad(exit).is_some() {
            let (pad, rest) = draft.split_landing_pad(&edges, "exit")?;
            nest.add(pad, home, exit);
            nest.add(rest, nest.home(exit), exit);
        } else {
            let dedicated = draft.reroute(&edges, BlockAt::Before(exit), &name(draft, exit, "exit"))?;
            nest.add(dedicated, home, exit);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::TRANSFORM;
    use crate::transform::fixture::{check, run};

    #[test]
    fn a_very_wide_phi_keeps_each_value_with_its_edge() {
        let each = |text: &str| -> String {
            (0..600).map(|n| text.replace('#', &n.to_string()).replace('+', &(n + 1).to_string())).collect()
        };
        let loops = each(
            "h#:\n  br i1 %c, label %m#, label %end\nm#:\n  switch i1 %c, label %end [ i1 0, label %h# i1 1, label %h+ ]\n",
        );
        let entries = each("[ #, %h# ], [ #, %m# ], ");
        let text = format!(
            "define i32 @f(i1 %c) {{\n  br label %h0\n{loops}h600:\n  br label %end\nend:\n  %p = phi i32 {entries}[ 600, %h600 ]\n  ret i32 %p\n}}\n"
        );
        let result = run(&TRANSFORM, &Default::default(), &text);
        let phi = result.lines().find_map(|line| line.strip_prefix("  %p = phi i32 [ ")?.strip_suffix(" ]")).unwrap();
        let (mut found, mut expected) = (Vec::from_iter(phi.split(" ], [ ")), vec!["0, %end.exit".to_owned()]);
        expected.extend((1..600).map(|n| format!("{n}, %end.exit.{n}")).chain(["600, %h600".to_owned()]));
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected);
    }

    #[test]
    fn all_three_at_once() {
        let text = "
define i8 @f(i1 %c) {
start:
  br i1 %c, label %head, label %done
head:
  %i = phi i8 [ 0, %start ], [ 1, %head ], [ 2, %tail ]
  br i1 %c, label %head, label %tail, !llvm.loop !0
tail:
  br i1 %c, label %head, label %done
done:
  %r = phi i8 [ 9, %start ], [ %i, %tail ]
  ret i8 %r
}
!0 = distinct !{!0}
";
        check(
            &TRANSFORM,
            text,
            expect![[r#"
            define i8 @f(i1 %c) {
            start:
              br i1 %c, label %head.preheader, label %done
            head.preheader:
              br label %head
            head:
              %i = phi i8 [ 0, %head.preheader ], [ %i.in, %head.latch ]
              br i1 %c, label %head.latch, label %tail
            tail:
              br i1 %c, label %head.latch, label %done.exit
            head.latch:
              %i.in = phi i8 [ 1, %head ], [ 2, %tail ]
              br label %head, !llvm.loop !0
            done.exit:
              br label %done
            done:
              %r = phi i8 [ 9, %start ], [ %i, %done.exit ]
              ret i8 %r
            }
            !0 = distinct !{!0}
        "#]],
        );
    }
}
