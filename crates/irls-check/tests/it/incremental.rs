//! A document that is edited gives the same results as a file that is read afresh, and does no more work than it must.

mod oracle;

use std::sync::{Arc, Mutex};

use irls_db::Snapshot;
use irls_syntax::{RUN_BYTES, Span};

use crate::fixtures::cases;
use oracle::{edit_and_compare, incremental, open};

#[test]
fn after_random_edits_a_document_agrees_with_a_fresh_file() {
    let cases = cases();
    let rounds = std::env::var("IRLS_ROUNDS").map_or(120, |rounds| rounds.parse().unwrap());
    for seed in 0..rounds {
        let mut rng = fastrand::Rng::with_seed(seed);
        let text = (0..rng.usize(1..5)).map(|_| cases[rng.usize(..cases.len())].text.as_str()).collect();
        edit_and_compare(text, rng.u64(..), 12);
    }
}

#[test]
fn so_does_a_file_of_many_modules() {
    for (head, marker) in [("", "; *** IR Dump After X ***\n"), ("; RUN: split-file\n", ";--- a.ll\n")] {
        let module = format!("{marker}@g = global i8 0\ndefine i8 @f() {{\n  ret i8 %x\n}}\n");
        (0..20).for_each(|seed| edit_and_compare(format!("{head}{}", module.repeat(6)), seed, 12));
    }
}

#[test]
fn an_edit_in_one_body_reruns_no_query_of_another() {
    let function =
        |n: usize| format!("define i32 @f{n}(i32 %a) {{\n  %b = call i32 @f0(i32 %a), !note !0\n  ret i32 %b\n}}\n");
    let text = (0..20).map(function).collect::<String>() + "!0 = !{}\n";
    let executed = Arc::new(Mutex::new(Vec::new()));
    let log = executed.clone();
    let mut document = open(&text, RUN_BYTES, move |query| log.lock().unwrap().push(query));
    let ask_everything = |snapshot: &Snapshot| {
        assert_eq!(incremental(snapshot), []);
        // As many functions as salsa keeps the analyses of.
        for chunk in 0..8 {
            snapshot.with_function(chunk, |function| {
                (
                    function.loops().len(),
                    function.post_dominators().preorder().len(),
                    function.uses().of(irls_ir::Value::Null).len(),
                )
            });
        }
        let mut queries: Vec<String> =
            executed.lock().unwrap().drain(..).map(|query| query.split('(').next().unwrap().to_owned()).collect();
        queries.sort();
        queries
    };
    assert_eq!(ask_everything(document.snapshot()).iter().filter(|query| *query == "report").count(), 21);

    let offset = text.find("@f7").unwrap() + "@f7(i32 %a) {\n".len();
    document.edit(Span::at(offset as u32), "  call i32 @f1(i32 %a)\n").unwrap();
    // The graph is built again and found equal, so the dominators and the loops are kept.
    assert_eq!(ask_everything(document.snapshot()), ["body", "cfg", "report", "syntax", "uses"]);
}

#[test]
fn analyses_are_freed_without_an_edit_once_no_snapshot_is_in_use() {
    let text: String = (0..20).map(|n| format!("define void @f{n}() {{\n  ret void\n}}\n")).collect();
    let executed = Arc::new(Mutex::new(Vec::new()));
    let log = executed.clone();
    let mut document = open(&text, RUN_BYTES, move |query| log.lock().unwrap().push(query));
    let is_kept = |snapshot: &Snapshot, chunk| {
        executed.lock().unwrap().clear();
        snapshot.with_function(chunk, |_| ());
        executed.lock().unwrap().is_empty()
    };
    assert!((0..20).all(|chunk| !is_kept(document.snapshot(), chunk)));
    let in_use = document.snapshot().clone();
    document.tidy();
    assert!(is_kept(&in_use, 0));
    drop(in_use);
    document.tidy();
    assert!(is_kept(document.snapshot(), 19) && !is_kept(document.snapshot(), 1));
}
