//! Renames that reach beyond the programs whose own files spell the name.

use super::*;

const TWICE: (&str, &str) = ("h.h", "int twice(int x) { return 2 * x; }\n");
const CALLER: &str = "#include \"h.h\"\nkernel void a(global int *p) { *p = ‸twice(1); }\n";

/// Renames at the cursor of `a.cl` to `y`, and saves the edits. Returns the names of the edited files, or the refusal.
fn rename(files: &[(&str, &str)], text: &str) -> (Editor, Result<Vec<String>, String>) {
    let mut editor = Editor::new(files);
    editor.save("a.cl", text.replace(CURSOR, ""));
    let result = editor.ask_with("a.cl", text, "rename", json!({ "newName": "y" }));
    let save = |(uri, edits): (&String, &Value)| {
        let name = uri.strip_prefix(&editor.uri("")).unwrap();
        editor.save(name, apply(&read(&editor, name), edits));
        name.to_owned()
    };
    let result = result.map(|edit| edit["changes"].as_object().unwrap().iter().map(save).collect::<Vec<_>>());
    let sorted = |mut names: Vec<String>| {
        names.sort();
        names
    };
    (editor, result.map(sorted).map_err(|refusal| refusal["message"].as_str().unwrap().to_owned()))
}

fn read(editor: &Editor, name: &str) -> String {
    fs::read_to_string(editor.path(name)).unwrap()
}

fn assert_refused(files: &[(&str, &str)], text: &str, reason: &str) {
    let refusal = rename(files, text).1.expect_err(&format!("{files:?}"));
    assert!(refusal.contains(reason), "{files:?}: {refusal}");
}

/// The project must compile with and without `-DUSE` afterwards.
fn assert_renamed(files: &[(&str, &str)], text: &str, edited: &[&str]) -> Editor {
    let (editor, result) = rename(files, text);
    assert_eq!(result, Ok(edited.iter().map(|name| name.to_string()).collect()), "{files:?}");
    for option in ["-DUSE", "-UUSE"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_clspir"));
        let output = command.args(["check", option, "."]).current_dir(editor.path("")).output().unwrap();
        assert!(output.status.success(), "{files:?}: {}", String::from_utf8_lossy(&output.stderr));
    }
    editor
}

#[test]
fn a_macro_that_other_files_use_keeps_its_meaning_there() {
    let (macros, reason) = (("h.h", "#define AT(p) p[gid]\n#define FIRST(p) AT(p)\n"), "`gid` is in a macro");
    let text = "#include \"h.h\"\nkernel void a(global int *p) { int ‸gid = 0; AT(p) = 1; }\n";
    for other in ["int gid = 0; AT(p) = 1;", "int gid = 0; FIRST(p) = 1;"] {
        assert_refused(
            &[macros, ("b.cl", &format!("#include \"h.h\"\nvoid b(global int *p) {{ {other} }}"))],
            text,
            reason,
        );
    }
    let other = "#include \"h.h\"\n#include \"g.h\"\nvoid b(global int *p) { AT(p) = 1; }";
    assert_refused(&[macros, ("g.h", "constant int gid = 0;"), ("b.cl", other)], text, reason);
    assert_renamed(&[macros, ("b.cl", "#include \"h.h\"\nvoid b(int gid) {}")], text, &["a.cl", "h.h"]);

    // The other file never spells the name.
    let files = [
        ("h.h", "#define LENGTH(s) (s).n\n"),
        ("b.h", "typedef struct { int n; } B;"),
        ("a0.cl", "#include \"b.h\""),
        ("b.cl", "#include \"h.h\"\n#include \"b.h\"\nint b(B x) { return LENGTH(x); }"),
    ];
    let text = "#include \"h.h\"\ntypedef struct { int ‸n; } A;\nint a(A x) { return LENGTH(x); }";
    assert_renamed(&files, text, &["a.cl", "b.h", "h.h"]);
}

#[test]
fn a_macro_that_only_an_inactive_branch_uses_is_renamed() {
    let text = "#include \"h.h\"\nvoid a(global int *p, int ‸gid) {\n#ifdef USE\nFIRST(p) = 1;\n#endif\n}\n";
    assert_renamed(&[("h.h", "#define AT(p) p[gid]\n#define FIRST(p) AT(p)\n")], text, &["a.cl", "h.h"]);
}

#[test]
fn a_rename_follows_inactive_includes() {
    let (call, guard) = ("int z(void) { return twice(2); }\n", |text: &str| format!("#ifdef USE\n{text}\n#endif\n"));
    let editor = assert_renamed(
        &[TWICE, ("b.cl", &guard(&format!("#include \"h.h\"\n{call}")))],
        CALLER,
        &["a.cl", "b.cl", "h.h"],
    );
    assert_eq!(editor.warnings, ["`twice` was also renamed in code that no variant compiles, in b.cl"]);
    let text = CALLER.to_owned() + &guard("#include \"all.h\"");
    let shadowing = format!("{call}int w(int twice) {{ return twice; }}");
    let editor =
        assert_renamed(&[TWICE, ("all.h", "#include \"z.h\""), ("z.h", &shadowing)], &text, &["a.cl", "h.h", "z.h"]);
    assert_eq!(read(&editor, "z.h"), shadowing.replacen("twice", "y", 1));
    let files = [("h.h", "#define N 8"), ("b.cl", &guard("#include \"h.h\"\nenum { B = N };"))];
    assert_renamed(&files, "#include \"h.h\"\nenum { A = ‸N };", &["a.cl", "b.cl", "h.h"]);

    // These never see the renamed function.
    let sample = guard(&format!("#include \"h.h\"\n{call}"));
    let files = [TWICE, ("b.cl", &guard(TWICE.1)), ("other/h.h", TWICE.1), ("other/c.cl", &sample)];
    assert_renamed(&files, CALLER, &["a.cl", "h.h"]);
}

#[test]
fn a_name_that_options_or_pasting_give_is_refused() {
    let user = |call: &str| format!("#include \"h.h\"\n#include \"cat.h\"\nint b(void) {{ return {call}(1); }}\n");
    let (in_options, entry) =
        ("`twice` also stands in a `-D` option or a prelude", "[[programs]]\nname = \"b\"\nfiles = [\"b.cl\"]\n");
    for (config, call, reason) in [
        ("options = \"-D OP=twice\"".to_owned(), "OP", in_options),
        ("[[files]]\nmatch = \"b.cl\"\noptions = \"-DOP=twice\"".into(), "OP", in_options),
        (format!("{entry}prelude = \"#define OP twice\""), "OP", in_options),
        (format!("{entry}prelude = \"int twice(int);\""), "", in_options),
        (format!("{entry}options = \"-Dy=1\""), "", "`y` is a macro"),
        (String::new(), "CAT(tw, ice)", "`twice` is formed by token pasting"),
        (String::new(), "TW(ice)", "token pasting"),
        (format!("{entry}prelude = \"#define JOIN(a, b) a##b\""), "JOIN(twi, ce)", "token pasting"),
    ] {
        let macros = ("cat.h", "#define CAT(a, b) a##b\n#define TW(end) CAT(tw, end)");
        let first = ("a0.cl", "#include \"h.h\"\n#include \"cat.h\"");
        assert_refused(&[TWICE, macros, first, ("b.cl", &user(call)), ("clspir.toml", &config)], CALLER, reason);
    }
}

#[test]
fn a_macro_that_options_or_pasting_name_is_refused() {
    for (code, reason) in
        [("SIZE", "`N1` also stands in a `-D` option"), ("CAT(N, 1)", "`N1` is formed by token pasting")]
    {
        let user = format!("#include \"h.h\"\n#define CAT(a, b) a##b\nenum {{ B = {code} }};");
        let files = [("h.h", "#define N1 8"), ("b.cl", &user), ("clspir.toml", "options = \"-DSIZE=N1\"")];
        assert_refused(&files, "#include \"h.h\"\nenum { A = ‸N1 };", reason);
    }
}

#[test]
fn a_macro_is_renamed_wherever_it_is_used() {
    let text = "#include \"h.h\"\n#define ID(x) x\n#define HAS defined(N)\n#if defined N && ID(N(1)) || HAS\n#endif\nenum { A = ID(ID(‸N))(N(1)) };\n#undef N";
    let editor = assert_renamed(&[("h.h", "#define N(x) x")], text, &["a.cl", "h.h"]);
    assert_eq!(read(&editor, "a.cl"), text.replace(CURSOR, "").replace('N', "y"));
}

#[test]
fn a_name_that_is_an_operand_of_the_preprocessor_is_refused() {
    for (code, reason) in [
        ("#define CALL(f) f(1) + f##_more\nenum { twice_more };\nint b(void) { return CALL(twice); }", "cannot rename"),
        ("#define SHOW(f) printf(#f \"%d\", f(1))\nvoid b(void) { SHOW(twice); }", "string"),
    ] {
        assert_refused(&[TWICE, ("b.cl", &format!("#include \"h.h\"\n{code}"))], CALLER, reason);
    }
}

#[test]
fn a_clash_between_two_headers_is_refused() {
    let both = ("b.cl", "#include \"h.h\"\n#include \"y.h\"");
    assert_refused(&[TWICE, ("y.h", "constant int y = 0;"), ("a0.cl", "#include \"y.h\""), both], CALLER, "conflict");
}

#[test]
fn a_variable_of_a_header_does_not_become_the_macro_of_an_includer() {
    let mut files = ["a.cl", "b.cl", "c.cl"].map(|name| (name, "#include \"h.h\"")).to_vec();
    files.extend([TWICE, ("d.cl", "#define y 1\n#include \"h.h\"")]);
    let refusal =
        Editor::new(&files).ask_with("h.h", &TWICE.1.replace("x)", "‸x)"), "rename", json!({ "newName": "y" }));
    assert!(refusal.unwrap_err()["message"].as_str().unwrap().contains("`y` is a macro (d.cl:1)"));
}

#[test]
fn a_rename_names_the_host_files_that_may_use_the_name() {
    let files = [
        ("h.h", "#define N 8\n"),
        ("main.c", "#include <stdio.h>\n#include \"h.h\"\nint sizes[N];"),
        ("src/all.hpp", "#include \"../h.h\""),
        ("src/run.cpp", "#include \"all.hpp\"\nint sizes[N];"),
        ("unrelated.c", "int N;"),
        ("unaffected.c", "#include \"h.h\""),
    ];
    let editor = assert_renamed(&files, "#include \"h.h\"\nenum { A = ‸N };", &["a.cl", "h.h"]);
    assert_eq!(editor.warnings, ["`N` was not renamed in host code, which may use it: main.c and run.cpp"]);

    let mut editor = Editor::new(&[("cl/clspir.toml", ""), ("cl/h.h", files[0].1), files[1]]);
    editor.ask_with("cl/a.cl", "#include \"h.h\"\nenum { A = ‸N };", "rename", json!({ "newName": "y" })).unwrap();
    assert_eq!(editor.warnings, ["`N` was not renamed in host code, which may use it: main.c"]);
}

#[test]
fn a_kernel_is_renamed_in_the_config() {
    let kernel = "kernel void ‸scan(global int *p, int n) {}";
    for config in [
        "# scan\n[kernels.NAME]\nwork-group-sizes = [[64]]",
        "\u{feff}[kernels.NAME]\nwork-group-sizes = [[64]]\n[[kernels.NAME.arguments]]\nn = 1",
        "[kernels]\nNAME.work-group-sizes = [[64]]\nNAME.arguments = [{ n = 1 }]",
    ] {
        let files = [
            ("clspir.toml", &*config.replace("NAME", "scan")),
            ("run.py", "program.scan(queue)"),
            ("b.py", "scan = 1"),
        ];
        let mut editor = Editor::new(&files);
        editor.set("clspir.toml", files[0].1);
        let edit = editor.ask_with("a.cl", kernel, "rename", json!({ "newName": "y" })).unwrap();
        assert_eq!(apply(files[0].1, &edit["changes"][editor.uri("clspir.toml")]), config.replace("NAME", "y"));
        assert_eq!(editor.warnings, ["`scan` was not renamed in host code, which may use it: run.py"]);
    }
    let files = [("clspir.toml", "[kernels.scan]\nwork-group-sizes = [[64]]"), ("b.cl", "kernel void scan(void) {}")];
    let editor = assert_renamed(&files, kernel, &["a.cl"]);
    assert_eq!(editor.warnings, ["`scan` was not renamed in settings, which may name the kernel: clspir.toml"]);
}

#[test]
fn a_parameter_that_a_launch_names_is_reported() {
    let files = [("clspir.toml", "[kernels.scan]\narguments = [{ n = 1 }]")];
    let editor = assert_renamed(&files, "kernel void scan(int ‸n) {}\nkernel void other(int n) {}", &["a.cl"]);
    assert_eq!(editor.warnings, ["`n` was not renamed in settings, which may name the parameter: clspir.toml"]);
    let editor = assert_renamed(&files, "kernel void scan(int n) {}\nkernel void other(int ‸n) {}", &["a.cl"]);
    assert!(editor.warnings.is_empty(), "{:?}", editor.warnings);
}

#[test]
fn stored_text_is_reported_and_not_renamed() {
    let program = json!({"name": "p", "sources": [{"file": "a.cl"}, {"text": "t"}]});
    let record = json!({"version": 1, "programs": [program], "texts": {"t": ["kernel void k(void) { helper(); }"]}});
    let (editor, edited) = rename(&[("clspir-record.json", &record.to_string())], "void ‸helper(void) {}");
    assert_eq!(edited, Ok(["a.cl".to_owned()].into()));
    assert!(editor.warnings.iter().any(|it| it.ends_with("stored in clspir-record.json")), "{:?}", editor.warnings);
}
