use std::{panic::AssertUnwindSafe, sync::mpsc, thread};

use expect_test::{Expect, expect};
use irls_edit::Editor;
use irls_ir::BlockId;

use super::ActionKind;
use crate::{Cancelled, Span, fixture::select};

const SPIN: &str = "\
define void @spin(i1 %again) {
start:
  br label %turn
turn:
  $0br i1 %again, label %turn, label %done
done:
  ret void
}
";

fn titles(kind: ActionKind, text: &str) -> Vec<String> {
    let (analysis, selection) = select(text);
    analysis.view().actions(kind, selection).into_iter().map(|action| action.title).collect()
}

/// Applies the first action whose title starts with `title`.
#[track_caller]
fn check(kind: ActionKind, title: &str, text: &str, expected: Expect) {
    let (analysis, selection) = select(text);
    let view = analysis.view();
    let action = view.actions(kind, selection).into_iter().find(|action| action.title.starts_with(title)).unwrap();
    expected.assert_eq(&match view.apply(&action) {
        Ok(applied) => irls_edit::apply(&text.replace("$0", ""), &applied.edits),
        Err(reason) => format!("refused: {reason}"),
    });
}

#[test]
fn a_fix_is_offered_once_anywhere_on_its_line_and_on_no_other() {
    let text = "define i8 @f(i8 %count) {\n  ret i8 %cuont\n}\n";
    let replacements = |marked: String| {
        titles(ActionKind::QuickFix, &marked).into_iter().filter(|title| title == "Replace with `%count`").count()
    };
    assert_eq!(replacements(text.replace("  ret", "$0  ret")), 1);
    assert_eq!(replacements(text.replace('}', "$0}")), 0);
}

#[test]
fn a_phi_is_mended() {
    let text = "define i8 @f(i1 %c) {\na:\n  br i1 %c, label %b, label %j\nb:\n  br label %j\nj:\n  $0%p = phi i8 [ 1, %a ]\n  ret i8 %p\n}\n";
    check(
        ActionKind::QuickFix,
        "Fix PHI",
        text,
        expect![[r#"
        define i8 @f(i1 %c) {
        a:
          br i1 %c, label %b, label %j
        b:
          br label %j
        j:
          %p = phi i8 [ 1, %a ], [ poison, %b ]
          ret i8 %p
        }
    "#]],
    );
}

#[test]
fn a_loop_can_be_split_with_or_without_cycles() {
    let splits: Vec<_> =
        titles(ActionKind::Refactor, SPIN).into_iter().filter(|title| title.starts_with("Split loop")).collect();
    expect![[r#"
        [
            "Split loop `loop.0` into a function",
            "Split loop: leave this function without cycles, using tail calls",
        ]
    "#]]
    .assert_debug_eq(&splits);
}

#[test]
fn a_refactoring_of_broken_code_is_refused_with_the_reason() {
    check(
        ActionKind::Refactor,
        "Split loop",
        &SPIN.replace("ret void", "ret i8 %gone"),
        expect!["refused: the function has errors, which `irls check` shows"],
    );
}

#[test]
fn fix_all_applies_safe_fixes_and_keeps_unused_code() {
    let text =
        "$0define i8 @f() {\na:\n  br label %b\nb:\n  %idle = add i8 1, 2\n  %p = phi i8 [ 1, %a ]\n  ret i8 %p\n}\n";
    check(
        ActionKind::FixAll,
        "",
        text,
        expect![[r#"
        define i8 @f() {
        a:
          br label %b
        b:
          %p = phi i8 [ 1, %a ]
          %idle = add i8 1, 2
          ret i8 %p
        }
    "#]],
    );
    assert!(titles(ActionKind::FixAll, &format!("; RUN: not llvm-as %s\n{text}")).is_empty());
    assert!(titles(ActionKind::FixAll, &format!("; *** IR Dump After X on f ***\n{text}")).is_empty());
}

#[test]
fn every_function_is_renumbered() {
    let text = "$0define i8 @f(i8 %4) {\n  ret i8 %4\n}\ndefine i8 @g() {\n  %7 = add i8 1, 2\n  ret i8 %7\n}\n";
    check(
        ActionKind::Renumber,
        "",
        text,
        expect![[r#"
        define i8 @f(i8 %0) {
          ret i8 %0
        }
        define i8 @g() {
          %1 = add i8 1, 2
          ret i8 %1
        }
    "#]],
    );
}

#[test]
fn work_that_is_no_longer_wanted_stops() {
    let misnumbered = "$0define i8 @f(i8 %0) {\n  %1 = add i8 1, 1\n  ret i8 %1\n}\n";
    for (kind, text) in [(ActionKind::Refactor, SPIN), (ActionKind::FixAll, misnumbered)] {
        let (analysis, selection) = select(text);
        let view = analysis.view();
        let action = view.actions(kind, selection).remove(0);
        assert!(!view.apply(&action).unwrap().edits.is_empty());
        view.interrupt.abandon();
        assert!(Cancelled::catch(AssertUnwindSafe(|| view.apply(&action))).is_err(), "{kind:?}");
    }
}

#[test]
fn an_edit_ends_a_refactoring_midway() {
    let (mut analysis, _) = select(SPIN);
    let (view, (has_begun, begun)) = (analysis.view(), mpsc::channel());
    let endless = thread::spawn(move || {
        Editor::new(&view.source_at(0))?.function::<()>(0, |draft| {
            has_begun.send(()).unwrap();
            let branch = draft.terminator(BlockId::ENTRY).unwrap();
            loop {
                draft.replace(branch, draft.instr(branch).clone());
                thread::yield_now();
            }
        })
    });
    begun.recv().unwrap();
    analysis.edit(Span::at(0), " ").unwrap();
    assert!(endless.join().unwrap_err().is::<Cancelled>());
}
