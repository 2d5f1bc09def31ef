use std::fmt::Write;

use irls_syntax::release::Releases;

use super::*;

const LAYOUTS: &[&str] = &[
    "",
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
    "E-m:a-p:32:32-Fi32-i64:64-f64:32:64-v128:64:128-a:0:32",
    "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-n8-a0:8-s0:64",
    "ni:7:8-p7:160:256:256:32-v24:32-A5-G1",
    "pe200(cap):128:128:128:64-pu1(gc):64:64",
];

#[track_caller]
fn check_error(text: &str, spec: &str, message: &str, accepted_by: Option<Releases>) {
    let error = DataLayout::parse(text).unwrap_err();
    assert_eq!((&text[error.range], error.message.as_str(), error.accepted_by), (spec, message, accepted_by));
}

#[test]
fn an_error_names_its_specification() {
    check_error("e-i64-n8", "i64", "the ABI alignment is missing", None);
    check_error("e--n8", "", "a `-` needs a specification on each side", None);
    check_error("e-é:1", "é:1", "no specification starts with `é`", None);
    check_error("A+1", "A+1", "the address space must be a decimal number", None);
    check_error("i32:4", "i32:4", "the ABI alignment is in bits and must be a power of two from 8 up, not 4", None);
    check_error("p1(a):8:8-p2(a):8:8", "p2(a):8:8", "an earlier address space has this name", None);
}

#[test]
fn an_error_names_the_releases_that_read_the_whole_string() {
    check_error("e-i8:32", "i8:32", "the ABI alignment of `i8` must be 8", Some(Releases::until(15)));
    check_error("S0", "S0", "the stack alignment cannot be 0", Some(Releases::until(19)));
    check_error("S0-p:32:32:32:64", "S0", "the stack alignment cannot be 0", Some(Releases::until(17)));
    check_error("po3:32:32", "po3:32:32", "`o` is not a pointer flag", Some(Releases::since(23)));
    check_error("S0-ve", "S0", "the stack alignment cannot be 0", None);
}

#[test]
fn unmentioned_widths_fall_back() {
    let layout = DataLayout::parse("i64:64-v96:32").unwrap();
    assert_eq!([1, 24, 33, 256].map(|bits| layout.integer_alignment(bits).abi), [1, 4, 8, 8]);
    assert_eq!(layout.float_alignment(80).abi, 16);
    let element = layout.integer_alignment(16);
    assert_eq!([48, 96].map(|bits| layout.vector_alignment(bits, element).abi), [8, 4]);
    assert_eq!(DataLayout::parse_for("ve", Releases::ALL).unwrap().vector_alignment(48, element).abi, 2);
    assert_eq!(DataLayout::parse("e").unwrap(), DataLayout::default());
}

#[test]
fn address_spaces() {
    let layout = DataLayout::parse("E-ni:2-p:32:32-p1(far):64:32:32:16-P1-A5-G3").unwrap();
    let named = ["P", "A", "G", "far", "near"].map(|name| layout.named_address_space(name));
    assert_eq!(named, [Some(1), Some(5), Some(3), Some(1), None]);
    let pointers = [1, 2, 3].map(|space| layout.pointer(space));
    assert_eq!(pointers.map(|pointer| (pointer.bits, pointer.index_bits)), [(64, 16), (32, 32), (32, 32)]);
}

#[test]
fn triples_are_read_by_position() {
    assert!(Triple::parse("x86_64-pc-windows-msvc").is_coff());
    assert!(!Triple::parse("x86_64-windows-msvc").is_coff());
    assert!(!Triple::parse("x86_64-pc-windows-msvc-elf").is_coff());
    assert!(Triple::parse("amdgcn-amd-amdhsa").is_amdgpu());
    assert!(Triple::parse("thumbv7m-none-eabi").is_arm_family());
    assert_eq!(Triple::parse(""), Triple::default());
}

fn mutate(text: &str, rng: &mut fastrand::Rng) -> String {
    const PIECES: &str = "- : :0 :8 :64 :65536 0 1 8 16777216 + ( ) (A) (gc) a e f i m n p s u v z A E F G P S";
    let pieces: Vec<_> = PIECES.split(' ').chain([""; 8]).collect();
    let start = rng.usize(..=text.len());
    let end = (start + rng.usize(..3)).min(text.len());
    [&text[..start], pieces[rng.usize(..pieces.len())], &text[end..]].concat()
}

#[test]
#[ignore = "needs llvm-as-22"]
fn llvm_gives_mutated_layouts_the_same_verdict() {
    let mut rng = fastrand::Rng::with_seed(1);
    for text in LAYOUTS.iter().cycle().take(180).map(|text| mutate(text, &mut rng)) {
        let ours = DataLayout::parse(&text);
        let llvm = irls_oracle::assemble(&format!("target datalayout = \"{text}\""));
        assert_eq!(ours.is_ok(), llvm.is_ok(), "{text}: {ours:?}, but {llvm:?}");
    }
}

#[test]
#[ignore = "needs opt-22"]
fn llvm_fills_in_the_same_alignments() {
    for text in LAYOUTS {
        let layout = DataLayout::parse(text).unwrap();
        let byte = layout.integer_alignment(8);
        let mut types = vec![("{}".to_string(), layout.aggregate_alignment())];
        types.extend([1, 17, 64, 65, 200].map(|bits| (format!("i{bits}"), layout.integer_alignment(bits))));
        let floats = [("half", 16), ("float", 32), ("double", 64), ("x86_fp80", 80), ("fp128", 128)];
        types.extend(floats.map(|(name, bits)| (name.to_string(), layout.float_alignment(bits))));
        types.extend([3, 8, 16, 40].map(|len| (format!("<{len} x i8>"), layout.vector_alignment(len * 8, byte))));
        types.extend([7, 9, 270].map(|space| (format!("ptr addrspace({space})"), layout.pointer(space).alignment)));

        // The parser gives a `load` its type's ABI alignment, and an `alloca` the preferred one.
        let mut module = format!("target datalayout = \"{text}\"\ndefine void @f(ptr %p) {{\n");
        for (ty, _) in &types {
            writeln!(module, "load {ty}, ptr %p\nalloca {ty}").unwrap();
        }
        let printed = irls_oracle::run("opt-22", &["-S"], &(module + "ret void }")).unwrap();
        let llvm: Vec<u64> = printed.lines().filter_map(|line| line.split_once("align ")?.1.parse().ok()).collect();
        let ours: Vec<u64> = types.iter().flat_map(|(_, alignment)| [alignment.abi, alignment.preferred]).collect();
        assert_eq!(ours, llvm, "{text}");
    }
}

#[test]
#[ignore = "needs llvm-as-22"]
fn llvm_applies_target_rules_to_the_same_triples() {
    for arch in ["", "i686", "arm64ec", "thumbv7", "armebv7", "aarch64_be", "mipsel", "mips64el", "riscv64", "r600"] {
        for rest in ["-pc-windows-msvc", "-windows-msvc", "--uefi", "--win32-macho", "--linux-coff", "--aix-xcoff"] {
            let text = format!("{arch}{rest}");
            let body = "$c = comdat any\n@c = private global i8 0, comdat\ndefine void @f() { alloca i8 ret void }";
            let errors =
                irls_oracle::assemble(&format!("target triple = \"{text}\"\n{body}")).err().unwrap_or_default();
            let triple = Triple::parse(&text);
            let llvm = (errors.contains("comdat"), errors.contains("alloca"));
            assert_eq!((triple.is_coff(), triple.is_amdgpu()), llvm, "{text}");
        }
    }
}
