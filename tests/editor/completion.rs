use super::*;

const SHAPES: &str =
    "typedef struct { int count; union { float4 v; int bits; }; } Shape;\n#define PICK(type, a, b) ((type)(a))\n";

fn offered(editor: &mut Editor, text: &str) -> Vec<String> {
    strings(list(&editor.ask(text, "completion")["items"]), "label").into_iter().map(str::to_owned).collect()
}

fn has(names: &[String], name: &str) -> bool {
    names.iter().any(|offered| offered == name)
}

#[test]
fn only_names_in_scope_are_offered_the_nearest_first() {
    let text = "constant int zq_top = 1;\nvoid g(int zq_other) {}\n\
                void f(int zq_parameter) { { int zq_closed; } { int zq_inner; zq_‸; int zq_later; } }";
    assert_eq!(offered(&mut Editor::new(&[]), text), ["zq_inner", "zq_parameter", "zq_top"]);
}

#[test]
fn members_are_offered_in_any_unfinished_statement() {
    let mut editor = Editor::new(&[]);
    for body in [
        "s.‸",
        "p->‸\n  return;\n}\nvoid g(void) {}",
        "if (p[1].‸",
        "for (int i = 0; i < s.‸",
        "int x = unknown(1, clamp(s.‸",
        "int x = PICK(int, (*p).‸",
        "Shape t = { .‸",
        "Shape t[2] = { { .count = 1, .‸",
        "int broken = ; switch (s.count) { case 1: while (p->‸",
        "\n#ifdef A\nif (1) {\n#else\nif (2) {\n#endif\ns.‸",
    ] {
        assert_eq!(
            offered(&mut editor, &format!("{SHAPES}void f(Shape s, global Shape *p) {{ {body}")),
            ["count", "v", "bits"],
            "{body}"
        );
    }
}

#[test]
fn swizzles_fit_the_width() {
    let mut editor = Editor::new(&[]);
    assert_eq!(
        offered(&mut editor, "void f(int2 v) { v.‸"),
        ["x", "y", "xy", "lo", "hi", "even", "odd", "s0", "s1", "s01"]
    );
    assert_eq!(offered(&mut editor, "void f(int3 v) { v.zy‸"), ["zy", "zyx", "zyy", "zyz"]);
    let wide = offered(&mut editor, "void f(int16 v) { v.hi.‸");
    assert!(has(&wide, "s7") && !has(&wide, "s8") && !has(&wide, "x"));
}

#[test]
fn built_ins_are_those_of_the_device_once_each() {
    let mut editor = Editor::new(&[]);
    let names = offered(&mut editor, "void f(void) { clam‸");
    assert_eq!((names[0].as_str(), names.iter().filter(|name| *name == "clamp").count()), ("clamp", 1));
    assert!(has(&offered(&mut editor, "void f(void) { prin‸"), "printf"));
    assert!(has(&offered(&mut editor, "void f(void) { CLK_L‸"), "CLK_LOCAL_MEM_FENCE"));
    assert!(!has(&offered(&mut editor, "void f(void) { work_group_‸"), "work_group_barrier"));
    editor.set("clspir.toml", "options = \"-cl-std=CL2.0\"");
    assert!(has(&offered(&mut editor, "void f(void) { work_group_‸"), "work_group_barrier"));
}

#[test]
fn each_site_has_its_own_names() {
    let mut editor = Editor::new(&[("clspir.toml", "options = \"-Iinc\""), ("own.h", ""), ("inc/sub/deep.h", "")]);
    assert_eq!(offered(&mut editor, "#include \"ow‸"), ["own.h"]);
    assert_eq!(offered(&mut editor, "#include <‸>"), ["sub/"]);
    assert_eq!(offered(&mut editor, "#include \"sub/‸\""), ["deep.h"]);
    assert_eq!(offered(&mut editor, "#pragma OPENCL EXTENSION cl_khr_fp6‸")[0], "cl_khr_fp64");
    assert_eq!(offered(&mut editor, "#define WIDTH 1\n#ifdef WID‸")[0], "WIDTH");
    assert_eq!(offered(&mut editor, "#inc‸"), ["include"]);
    assert_eq!(offered(&mut editor, "struct S { int a; };\nvoid f(void) { struct ‸"), ["S"]);
    assert_eq!(offered(&mut editor, "void f(void) { goto ‸; done: return; } void g(void) { other:; }"), ["done"]);
    assert_eq!(offered(&mut editor, "typedef int zq_word;\nkernel void k(global zq_‸"), ["zq_word"]);
    for text in ["// cla‸", "/* cla‸ */", "constant char *s = \"cla‸", "float x = 1.‸"] {
        assert!(offered(&mut editor, text).is_empty(), "{text}");
    }
}

#[test]
fn signatures_are_generic_and_narrow_as_arguments_come() {
    let mut editor = Editor::new(&[]);
    let mut help = |call: &str| {
        let head =
            "int twice(int n) { return 2 * n; }\nvoid f(float4 v, float x, image3d_t image, sampler_t sampler) {";
        let help = editor.ask(&format!("{SHAPES}{head} {call}"), "signatureHelp");
        (strings(list(&help["signatures"]), "label").join("; "), help["activeParameter"].as_u64().unwrap())
    };
    let (same, scalar) = (
        "gentype clamp(gentype x, gentype minval, gentype maxval)",
        "gentype clamp(gentype x, sgentype minval, sgentype maxval)",
    );
    assert_eq!(help("clamp(‸"), (format!("{same}; {scalar}"), 0));
    assert_eq!(help("clamp(v, v * 2, ‸"), (same.to_owned(), 2));
    assert_eq!(help("twice(clamp(v, fmin(x, x), (‸"), (scalar.to_owned(), 2));
    assert_eq!(help("clamp(twice(‸"), ("int twice(int n)".to_owned(), 0));
    assert_eq!(help("PICK(int, ‸"), ("PICK(type, a, b)".to_owned(), 1));
    assert_eq!(help("printf(\"\", 1, 2, ‸").1, 1);
    assert_eq!(help("read_imagef(‸").0.split("; ").count(), 8);
    assert!(help("read_imagef(image, sampler, ‸").0.split("; ").all(|label| label.contains("image3d_t")));
    assert!(editor.ask("void f(void) { clamp(1, 2, 3); ‸", "signatureHelp").is_null());
}

#[test]
fn a_call_completes_as_a_snippet() {
    let capabilities = json!({ "textDocument": { "completion": { "completionItem": { "snippetSupport": true } } } });
    let mut editor = Editor::with_capabilities(&[], capabilities);
    for (code, inserted) in [
        ("void f(void) { twic‸", "twice(${1:int n})"),
        ("void f(void) { PIC‸", "PICK(${1:type}, ${2:a}, ${3:b})"),
        ("void f(void) { get_work_di‸", "get_work_dim()"),
        ("void f(void) { printf‸", "printf(${1:})"),
        ("void f(void) { twic‸ (1); }", "twice"),
        ("int twic‸", "twice"),
    ] {
        let found = editor.ask(&format!("{SHAPES}int twice(int n) {{ return 2 * n; }}\n{code}"), "completion");
        assert_eq!(found["items"][0]["textEdit"]["newText"], inserted);
    }
    assert_eq!(Editor::new(&[]).ask("void f(void) { clam‸", "completion")["items"][0]["textEdit"]["newText"], "clamp");
}

#[test]
fn completion_far_down_a_file_follows_earlier_edits() {
    let (mut editor, filler) = (Editor::new(&[]), "void filler(void);\n".repeat(1500));
    for (first, second) in [("zzz_a", "zzz_b"), ("zzz_a", "zzz_c"), ("zzz_a", "zzz_d"), ("zzz_e", "zzz_d")] {
        let text = format!("int {first}(void);\n{filler}void f(int {second}) {{ zzz‸");
        assert_eq!(strings(list(&editor.ask(&text, "completion")["items"]), "label"), [second, first]);
    }
}
