//! Leaves one function and all that it needs: the functions and globals that it leads to, their types, attributes and metadata.
//! Nothing leads to `@llvm.global_ctors`, so it goes, as it does with `llvm-extract`.
//!
//! ```llvm
//! define void @f() { call void @g() ... }                         define void @f() { call void @g() ... }
//! define void @g() { ... }                   => --function f      define void @g() { ... }
//! define void @other() { ... }
//! ```

use irls_ir::Entity;
use irls_syntax::quote;

use super::reach::Reach;
use crate::{
    Editor, Refusal,
    lines::is_directive,
    refuse,
    transform::{Offer, Site, Task, Transform, Work},
};

pub(super) static TRANSFORM: Transform = Transform {
    name: "extract-function",
    summary: "Keep only --function and all that it needs",
    offer,
    work: Work::Module(run),
};

fn offer(site: &Site<'_>) -> Vec<Offer> {
    let function = site.header().filter(|_| site.source.function_chunks().nth(1).is_some());
    let title = |name| format!("Keep only {} and what it needs", quote(&format!("@{name}")));
    Vec::from_iter(function.map(|function| site.offer_for_function(title(function.header.name()))))
}

fn run(editor: &mut Editor, task: &mut Task<'_>) -> Result<(), Refusal> {
    let source = editor.source().clone();
    let Some(header) = task.chunk().and_then(|chunk| source.module.header(chunk)) else {
        refuse!("`--function` or `--line` must give the function to keep")
    };
    editor.ensure_no_use_list_orders()?;
    let mut reach = Reach::new(&source, Vec::new())?;
    reach.add(Entity::Global(header.name));
    reach.remove_the_rest(editor, |comment| !is_directive(comment) && !comment.starts_with("; ModuleID"));
    Ok(())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::TRANSFORM;
    use crate::transform::fixture::{check, check_offers};

    const TEXT: &str = r#"
target triple = "x86_64-linux"

; RUN: opt
@other = global i8 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @first, ptr null }]
@used = global ptr @callee

; About the first.
define void @first() {
  call void @kept()
  ret void
}

; About the kept.
define ptr @kept() {
  ret ptr @used
}

define void @callee() { ret void }

declare void @last()
"#;

    #[test]
    fn callers_go_and_callees_stay() {
        check(
            &TRANSFORM,
            &TEXT.replace("ptr @kept", "ptr $0@kept"),
            expect![[r#"
            target triple = "x86_64-linux"

            ; RUN: opt
            @used = global ptr @callee

            ; About the kept.
            define ptr @kept() {
              ret ptr @used
            }

            define void @callee() { ret void }
        "#]],
        );
        check_offers(
            &TRANSFORM,
            &TEXT.replace("@kept", "$0@kept"),
            expect![[r#"
            []
            ["Keep only `@kept` and what it needs"]
        "#]],
        );
    }

    #[test]
    fn it_needs_a_function() {
        check(
            &TRANSFORM,
            TEXT,
            expect![[r#"
            refused: `--function` or `--line` must give the function to keep
        "#]],
        );
    }
}
