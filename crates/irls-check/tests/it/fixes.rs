//! The fixes, applied to every case in `tests/rules`, and to a few whose exact result matters.

use irls_check::{Options, Safety, Severity, fixing};
use irls_db::File;
use irls_syntax::{Kind, Release, tokenize};

use crate::{compare_with_llvm, diagnostics, fixtures::for_each_case};

fn options(release: u8) -> Options {
    Options { release: Some(Release(release)), ..Options::default() }
}

fn fixed(text: &str, release: u8, allowed: Safety) -> String {
    (*fixing::fix(&text.into(), &options(release), allowed).text).to_owned()
}

fn comments(text: &str) -> Vec<&str> {
    let mut comments: Vec<_> =
        tokenize(text).filter(|token| token.kind == Kind::Comment).map(|token| &text[token.span]).collect();
    comments.sort_unstable();
    comments
}

#[test]
fn fixing_keeps_every_comment_and_comes_to_rest() {
    for_each_case(|case| {
        for allowed in [Safety::Safe, Safety::Unsafe] {
            let once = fixed(&case.text, case.release, allowed);
            if comments(&once) != comments(&case.text) || fixed(&once, case.release, allowed) != once {
                return Err(format!("{allowed:?} fixes give:\n{once}"));
            }
        }
        Ok(())
    });
}

#[test]
fn no_choice_of_fix_breaks_the_syntax() {
    for_each_case(|case| {
        let slips = |text: &str| {
            diagnostics(text, case.release).iter().filter(|(_, found)| found.code.name == "syntax").count()
        };
        let file = File::new(case.text.as_str().into(), Release(case.release));
        let (source, before) = (&file.modules[0], slips(&case.text));
        for fix in irls_check::check(source, &options(case.release))
            .iter()
            .filter(|found| found.code.name != "syntax")
            .flat_map(|found| &found.fixes)
        {
            let Ok(change) = fix.change(source) else { continue };
            let text = irls_edit::apply(&case.text, &change.into_file_edits(source));
            if slips(&text) > before || text == case.text {
                return Err(format!("{fix:?} gives:\n{text}"));
            }
        }
        Ok(())
    });
}

#[test]
fn a_fault_that_is_repeated_is_mended_everywhere() {
    let each = |line: &str| (0..300).map(|n| line.replace('#', &n.to_string())).collect::<String>();
    let diamonds =
        each("br i1 %c, label %t#, label %e#\nt#:\n%v# = load i8, ptr %p\nbr label %e#\ne#:\nstore i8 %v#, ptr %p\n");
    let stale = format!("br label %end\nend:\n%x = phi i8 {}[ 0, %entry ]\n", each("[ 0, %gone# ], "));
    for body in [diamonds, stale, each("call void @missing#()\n"), each("%0 = add i8 0, #\n")] {
        let text =
            fixed(&format!("define void @f(i1 %c, ptr %p) {{\nentry:\n{body}ret void\n}}\n"), 22, Safety::Unsafe);
        assert!(diagnostics(&text, 22).iter().all(|(_, found)| found.severity != Severity::Error), "{text}");
    }
}

#[test]
#[ignore = "needs llvm-as-22"]
fn llvm_agrees_about_what_is_left() {
    for_each_case(|case| {
        let text = fixed(&case.text, 22, Safety::Unsafe);
        let found = diagnostics(&text, 22);
        let is_clean = found.iter().all(|(_, found)| found.severity != Severity::Error);
        if is_clean && text != case.text {
            compare_with_llvm(&text, 22, &found).map_err(|why| format!("{why}\n{text}"))
        } else {
            Ok(())
        }
    });
}

#[track_caller]
fn check(allowed: Safety, body: &str, expected: &str) {
    let wrap = |body: &str| format!("define i64 @f(i1 %c, i8 %b) {{\n{body}}}\n");
    assert_eq!(fixed(&wrap(body), 22, allowed), wrap(expected));
}

#[test]
fn a_guess_needs_unsafe_fixes() {
    let missing = "a:\n  br label %j\nj:\n  %p = phi i64\n  ret i64 %p\n";
    check(Safety::Safe, missing, missing);
    check(Safety::Unsafe, missing, &missing.replace("phi i64", "phi i64 [ poison, %a ]"));
}

#[test]
fn a_stale_entry_follows_its_arm() {
    let stale = "a:\n  br label %t\nt:\n  br label %j\nj:\n  %p = phi i64 [ 1, %a ] ; one\n  ret i64 %p\n";
    check(Safety::Safe, stale, &stale.replace("1, %a", "1, %t"));
}

#[test]
fn operands_are_converted() {
    check(Safety::Unsafe, "  ret i64 %c\n", "  %c.zext = zext i1 %c to i64\n  ret i64 %c.zext\n");
    let selects = "  %s = select i8 %b, i64 1, i64 2\n  ret i64 %s\n";
    check(
        Safety::Unsafe,
        selects,
        "  %b.nonzero = icmp ne i8 %b, 0\n  %s = select i1 %b.nonzero, i64 1, i64 2\n  ret i64 %s\n",
    );
}

#[test]
fn a_missing_function_is_declared_once() {
    let callers = "define void @a() {\n  call void @missing(i8 0)\n  ret void\n}\ndefine void @b() {\n  call void @missing(i8 1)\n  ret void\n}\n";
    assert_eq!(fixed(callers, 22, Safety::Unsafe), format!("{callers}\ndeclare void @missing(i8)\n"));
}

#[test]
fn an_intrinsic_is_corrected_with_its_calls() {
    let module = |ty: &str, flag: &str| {
        let caller =
            |name| format!("define void @{name}() {{\n  call i8 @llvm.abs.i8(i8 1, {ty} {flag})\n  ret void\n}}\n");
        format!("declare i8 @llvm.abs.i8(i8, {ty})\n{}{}", caller("a"), caller("b"))
    };
    assert_eq!(fixed(&module("i32", "1"), 22, Safety::Unsafe), module("i1", "true"));
}

#[test]
fn the_debug_info_version_is_added() {
    let flag = |number| format!("!{number} = !{{i32 2, !\"Debug Info Version\", i32 3}}\n");
    let bare = "!llvm.dbg.cu = !{}\n";
    assert_eq!(fixed(bare, 22, Safety::Safe), format!("{bare}!llvm.module.flags = !{{!0}}\n{}", flag(0)));
    let listing = |flags| format!("{bare}!llvm.module.flags = !{{{flags}}}\n!4 = !{{i32 1, !\"wchar_size\", i32 4}}\n");
    assert_eq!(fixed(&listing("!4"), 22, Safety::Safe), listing("!4, !5") + &flag(5));
}

#[test]
fn a_call_is_made_to_fit_its_callee() {
    let module = |calls: &str| {
        let callees = "declare fastcc float @fast(i64)\ndeclare i32 @printf(ptr, ...)\n";
        format!("{callees}define void @f(i1 %c, float %x) {{\n{calls}  ret void\n}}\n")
    };
    let wrong = "  %r = call nnan float @fast(i1 noundef %c)\n  %n = call i32 @printf(ptr null, float %x)\n";
    let right = "  %c.zext = zext i1 %c to i64\n  %r = call nnan fastcc float @fast(i64 noundef %c.zext)\n  \
        %x.fpext = fpext float %x to double\n  %n = call i32 (ptr, ...) @printf(ptr null, double %x.fpext)\n";
    assert_eq!(fixed(&module(wrong), 22, Safety::Unsafe), module(right));
}

#[test]
fn escapes_are_safe_to_rewrite_if_the_length_counts_them_once() {
    let string = |len: u8, text: &str| format!("@s = constant [{len} x i8] c\"{text}\"\n");
    assert_eq!(fixed(&string(3, r"a\n\0"), 22, Safety::Safe), string(3, r"a\0A\00"));
    assert_eq!(fixed(&string(5, r"a\n\0"), 22, Safety::Safe), string(5, r"a\n\0"));
    assert_eq!(fixed(&string(5, r"a\n\0"), 22, Safety::Unsafe), string(3, r"a\0A\00"));
}

#[test]
fn a_personality_and_an_intrinsic_are_declared() {
    let module = |personality| format!("define void @f(){personality} !note !{{}} {{\n  resume i8 0\n}}\n");
    let expected = module(" personality ptr @__gxx_personality_v0") + "\ndeclare i32 @__gxx_personality_v0(...)\n";
    assert_eq!(fixed(&module(""), 22, Safety::Unsafe), expected);
    let trap = "define void @f() {\n  call void @llvm.trap()\n  unreachable\n}\n";
    assert_eq!(fixed(trap, 16, Safety::Unsafe), format!("{trap}\ndeclare void @llvm.trap()\n"));
}

#[test]
fn what_is_unused_is_deleted_only_as_an_unsafe_fix() {
    let text = "%t = type {}\ndeclare void @a()\ndefine internal void @b(%t %x) {\n  call void @a()\n  ret void\n}\n\
        define void @f() {\n  %v = add i8 1, 2\n  ret void\nlost:\n  ret void\n}\n";
    let with_hints = |allowed| fixing::fix(&text.into(), &Options { hints: true, ..options(22) }, allowed).text;
    assert_eq!(&*with_hints(Safety::Safe), text);
    assert_eq!(&*with_hints(Safety::Unsafe), "define void @f() {\n  ret void\n}\n");
}

#[test]
fn a_slot_moves_to_the_entry_while_other_fixes_change_it() {
    let module = |entry: &str, slot: &str| {
        format!("define void @f() {{\n{entry}  br label %l\nl:\n{slot}  store i8 0, ptr %s\n  br label %l\n}}\n")
    };
    let slot = "  %s = alloca i8\n";
    let text = module("  %v = add i8 1, 2\n", slot);
    let fixed = fixing::fix(&text.into(), &Options { hints: true, ..options(22) }, Safety::Unsafe);
    assert_eq!(*fixed.text, module(slot, ""));
}

#[test]
fn habits_from_other_languages_are_mended() {
    let slips = "a:\n  // widen\n  x = zext i8 %b to i64\n  br %j\nj\n  %p = phi i64 [ %x, %a ]\n  br label %k\n%k:\n  ret %p\n";
    let right = "a:\n  ; widen\n  %x = zext i8 %b to i64\n  br label %j\nj:\n  %p = phi i64 [ %x, %a ]\n  br label %k\nk:\n  ret i64 %p\n";
    check(Safety::Unsafe, slips, right);
}

#[test]
fn a_closing_brace_gets_its_own_line() {
    let open = "define void @f() {\n  ret void ; done\n";
    assert_eq!(fixed(open, 22, Safety::Unsafe), format!("{open}}}\n"));
}

#[test]
fn a_missing_branch_goes_to_the_phi_that_expects_it() {
    let body = |branch: &str| {
        format!(
            "  br i1 %c, label %t, label %e\nt:\n{branch}e:\n  br label %j\nj:\n  %p = phi i64 [ 1, %t ], [ 2, %e ]\n  ret i64 %p\n"
        )
    };
    check(Safety::Unsafe, &body(""), &body("  br label %j\n"));
}

#[test]
fn a_dropped_entry_leaves_its_comment() {
    let body = |phi: &str| format!("a:\n  br label %j\nj:\n  %p = phi i64 {phi}\n  ret i64 %p\n");
    check(Safety::Unsafe, &body("[ 1, %gone ], ; one\n    [ 2, %a ] ; two"), &body("[ 2, %a ] ; two\n  ; one"));
}

#[test]
fn a_half_typed_line_is_not_safe_to_remove() {
    check(Safety::Safe, "  %next =\n  ret i64 0\n", "  %next =\n  ret i64 0\n");
}

#[test]
fn punctuation_is_put_right() {
    let slips = "  %s = alloca i8 align 1\n  store [1 x i8] \"a\", ptr %s\n  \
        switch i8 %b, label %1 [ i8 0, label %1, i8 1, label %1 ]\n1\n  ret i64 0\n";
    let right = "  %s = alloca i8, align 1\n  store [1 x i8] c\"a\", ptr %s\n  \
        switch i8 %b, label %1 [ i8 0, label %1 i8 1, label %1 ]\n1:\n  ret i64 0\n";
    check(Safety::Unsafe, slips, right);
}

#[test]
fn a_type_that_was_left_out_is_written() {
    let module = |ret: &str, body: &str| {
        format!("@v = global i8 0\ndeclare i8 @g(ptr)\ndeclare i32 @many(...)\ndefine {ret} @f() {{\n  {body}}}\n")
    };
    for (allowed, ret, slip, right) in [
        (Safety::Safe, "void", "ret ; done\n", "ret void ; done\n"),
        (Safety::Unsafe, "void", "ret ", "ret void "),
        (Safety::Safe, "i8", "ret\n", "ret\n"),
        (Safety::Unsafe, "i8", "ret\n", "ret i8 0\n"),
        (Safety::Unsafe, "i8", "ret 7\n", "ret i8 7\n"),
        (Safety::Unsafe, "void", "ret 7\n", "ret 7\n"),
        (Safety::Unsafe, "i8", "%x = call @g(@v)\n  ret i8 %x\n", "%x = call i8 @g(ptr @v)\n  ret i8 %x\n"),
        (Safety::Unsafe, "void", "call @many(@g)\n  ret\n", "call i32 (...) @many(ptr @g)\n  ret void\n"),
    ] {
        assert_eq!(fixed(&module(ret, slip), 22, allowed), module(ret, right));
    }
}

#[test]
fn a_comparison_is_made_to_fit_its_operands() {
    for (slip, right, ty) in [
        ("icmp eq", "fcmp oeq", "float"),
        ("icmp ne", "fcmp une", "<2 x half>"),
        ("icmp samesign ult", "fcmp olt", "double"),
        ("icmp one", "fcmp one", "<vscale x 2 x float>"),
        ("fcmp fast sge", "fcmp fast oge", "float"),
        ("fcmp fast olt", "icmp slt", "i8"),
        ("fcmp une", "icmp ne", "ptr"),
        ("fcmp sle", "icmp sle", "i8"),
        ("icmp oeq", "icmp eq", "i8"),
        ("icmp /* écmp */ oeq", "icmp /* écmp */ eq", "i8"),
        ("fcmp uno", "fcmp uno", "i8"),
        ("fcmp true", "fcmp true", "i8"),
    ] {
        let body = |comparison| format!("  %r = {comparison} {ty} poison, poison\n  ret i64 0\n");
        check(Safety::Unsafe, &body(slip), &body(right));
    }
}

#[test]
fn fixing_goes_on_where_each_fix_uncovers_the_next_fault() {
    let chain = |ty: &str| (0..100).map(|n| format!("  %v{} = add {ty}%v{n}, 1\n", n + 1)).collect::<String>();
    let body = |ty| format!("  %v0 = zext i8 %b to i64\n{}  ret i64 %v100\n", chain(ty));
    check(Safety::Unsafe, &body(""), &body("i64 "));
}

#[test]
fn a_dead_chain_goes_as_far_as_comments_allow() {
    let module = |code: &str| format!("define void @f() {{\n{code}  ret void\n}}\n");
    let with_hints =
        |code: &str| fixing::fix(&module(code).into(), &Options { hints: true, ..options(22) }, Safety::Unsafe);
    let chain: String = (0..3000).map(|n| format!("  %v{} = add i8 %v{n}, %v{n}\n", n + 1)).collect();
    assert_eq!(*with_hints(&format!("  %v0 = add i8 1, 1\n{chain}")).text, module(""));
    let kept = "  %a = add i8 1, 1 ; irls: allow(unused-value)\n";
    assert_eq!(*with_hints(&format!("{kept}  %b = add i8 %a, 1\n")).text, module(kept));
}

#[test]
fn each_repeated_global_gets_its_own_name_at_once() {
    let fixed = fixing::fix(&"@g = global i8 0\n".repeat(3).into(), &options(22), Safety::Unsafe);
    assert_eq!((&*fixed.text, fixed.count), ("@g = global i8 0\n@g.1 = global i8 0\n@g.2 = global i8 0\n", 2));
}
