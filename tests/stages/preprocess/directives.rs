use clspir::internals::lex::Pragma;
use clspir::internals::preprocess::print;

use super::Case;

#[test]
fn conditions() {
    let truths = [
        "1 + 2 * 3 == 7 && 7 / 2 == 3 && -7 % 2 == -1 && (6 & 3 | 8 ^ 1) == 11",
        "-1 < 0 && -1 > 0u && 0xffffffffffffffff > 0 && (1 ? -1 : 0u) > 0",
        "-8 >> 1u == -4 && 1 << 62 > 0 && ~0u >> 127 == 1",
        "9223372036854775807 + 1 > 0 && 1 << 64 && 0xffffffffffffffff > -1 && ~0u != 0xffffffffffffffff",
        "-1 / 2u == ~0u >> 1 && -1 % 16u == 15 && -1 / 2 == 0",
        "(0 && 1 / 0 || 1 || 1 % 0) && (0 ? 1 / 0 : 0 ? 0 : 1)",
        "(-0x7fffffffffffffff - 1) / -1 != 0",
        "'a' == 97 && '\\377' < 0 && true && !false && !unknown && (0, 1)",
        "defined CHAR_BIT && defined(__LINE__) && !defined unknown",
        "__has_include(\"a.h\") && !__has_include(<a.h>)",
    ];
    for truth in truths {
        Case::new(format!("#if !({truth})\nno\n#elif {truth}\nyes\n#elif 1 /\n#endif"))
            .header("src/a.h", "")
            .gives("yes");
    }
    for fault in ["", "1 +", "(1", "1 2", "1 / 0", "1.0", "\"a\"", "f(1)", "defined", "1 ? 2", "1, 2", "a = 1"] {
        assert_eq!(Case::new(format!("#if {fault}\n#endif")).faults(), "1:E0116", "{fault}");
    }
}

#[test]
fn skipped_text_need_not_be_tokens() {
    let skipped = "don't\n/*\n#endif\n*/ \"/*\" @\n#if\n#else junk\n#endif junk\n// \\\n#endif\nx \\\n#endif\n#bad\n";
    Case::new(format!("#if 0\n{skipped} /**/ %: /**/ el\\\nse\nyes\n#endif")).gives("yes");
}

#[test]
fn the_search_for_a_header() {
    let source = "#include \"a.h\"\n#include <a.h>\n#define S(x) #x\n#include S(b.h)\n#define B <b.h>\n#include B";
    Case::with(&["-Ione", "-Itwo"], source)
        .header("src/a.h", "beside")
        .header("one/a.h", "one\n#include_next <a.h>")
        .header("two/a.h", "two __INCLUDE_LEVEL__")
        .header("two/b.h", "b")
        .gives("beside one two 2 b b");
    let mut case = Case::new("a\n#include \"missing.h\"\nb @");
    assert_eq!(case.text(), "a");
    assert_eq!(case.faults(), "2:E0117");
}

#[test]
fn a_guarded_header_is_entered_once() {
    let entries = |header: &str| {
        let mut case = Case::new("#include \"a.h\"\n".repeat(2)).header("src/a.h", header);
        (case.text(), case.cx.sources.files().count() - 1)
    };
    assert_eq!(entries("// a\n#ifndef A\n#define A\na\n#endif // A\n"), ("a".into(), 1));
    assert_eq!(entries("#if !defined(A)\n#define A\na\n#endif"), ("a".into(), 1));
    assert_eq!(entries("#pragma once\na"), ("a".into(), 1));
    assert_eq!(entries("#ifndef A\n#define A\na\n#endif\nb"), ("a b b".into(), 2));
    assert_eq!(entries("b\n#ifndef A\n#define A\na\n#endif"), ("b a b".into(), 2));
    assert_eq!(entries("#ifndef A\n#define A\na\n#else\nb\n#endif"), ("a b".into(), 2));
    let twice = "#include \"a.h\"\n#undef A\n#include \"a.h\"";
    Case::new(twice).header("src/a.h", "#ifndef A\n#define A\na\n#endif").gives("a a");
    Case::new("#include \"a.h\"\n#include \"../src/a.h\"").header("src/a.h", "#pragma once\na").gives("a");
    let alike = Case::new("#include \"a.h\"\n#include \"b.h\"\n#include \"./b.h\"\n#include \"a.h\"");
    alike.header("src/a.h", "#pragma once\na").header("src/b.h", "#pragma once\nb").gives("a b");
}

#[test]
fn conditionals_stay_within_their_file() {
    assert_eq!(Case::new("#if 1\n#include \"a.h\"").header("src/a.h", "\n\n#endif").faults(), "1:E0115 3:E0115");
}

#[test]
fn pragmas_reach_the_parser_in_order() {
    let mut case = Case::new(
        "#define N 2 * 2\n#define TWICE(x) x x\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n\
         #pragma OPENCL FP_CONTRACT OFF\n#pragma unroll N\nTWICE(_Pragma(\"nounroll\"))\n#pragma other\n\
         #pragma clang loop vectorize(enable) unroll(full)\n#pragma pack(2)\n#pragma pack(push, a, 1)\n\
         #pragma pack(push)\n#pragma pack(pop, a)\n#pragma pack()",
    );
    assert_eq!(case.tokens().len(), 11);
    let mut pragmas = Vec::from_iter(std::iter::from_fn(|| case.pp.take_pragma()));
    assert!(matches!(pragmas.remove(2), Pragma::Unroll(count) if case.spell(&count) == "2 * 2"));
    let extension = Pragma::Extension { name: case.cx.names.intern("cl_khr_fp16"), enable: true };
    let hints = [extension, Pragma::FpContract(false), Pragma::NoUnroll, Pragma::NoUnroll, Pragma::Unroll(Vec::new())];
    assert_eq!(pragmas, [hints, [Some(2), Some(1), Some(1), Some(2), None].map(Pragma::Pack)].concat());
    assert_eq!(case.faults(), "");
}

#[test]
fn diagnostic_pragmas_hold_until_popped() {
    let source = "#pragma clang diagnostic push\n#pragma GCC diagnostic ignored \"-W#warnings\"\n#warning a\n\
                  #pragma clang diagnostic pop\n#warning b";
    assert_eq!(Case::new(source).faults(), "5:W0112");
}

#[test]
fn diagnostic_pragmas_in_a_macro_hold_for_its_use() {
    let source = r#"#define P(x) _Pragma(#x)
        #define QUIET(x) P(GCC diagnostic push) P(GCC diagnostic ignored "-WW0113") x P(GCC diagnostic pop)
        QUIET(P(message("a"))) QUIET(P(message("b")))
        P(message("c"))"#;
    assert_eq!(Case::new(source).faults(), "4:W0113");
}

#[test]
fn a_printed_message_needs_no_macro() {
    let Case { mut pp, mut cx, files } = Case::new("#define N \"4\\\"\"\n#pragma message \"n is \" N");
    assert_eq!(print::text(&mut pp, &mut cx, &files, false), "#pragma message(\"n is 4\\\"\")\n");
}

#[test]
fn printed_text_keeps_lines_and_pragmas() {
    let source = "#define N 4\n#define NEG -\n#include \"a.h\"\n  NEG-N;\n\n#pragma unroll N\nb _Pragma(\"x y\") c @";
    let printed = |has_line_markers| {
        let Case { mut pp, mut cx, files } = Case::new(source).header("src/a.h", "a");
        print::text(&mut pp, &mut cx, &files, has_line_markers)
    };
    assert_eq!(printed(false), "a\n  - -4;\n#pragma unroll 4\nb\n #pragma x y\n c @\n");
    assert!(printed(true).contains("a.h\"\na\n# 4 \"src/main.cl\"\n  - -4;\n\n#pragma unroll 4\nb\n"));
}
