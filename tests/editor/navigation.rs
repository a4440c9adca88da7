use super::*;

const HEADER: &str = "typedef struct { int x; } Point;\nint norm(Point p);\n";
const LIBRARY: &str = "#include \"h.h\"\nint norm(Point p) { return p.x; }\n";

#[test]
fn hover_tells_types_layouts_values_and_expansions() {
    let mut editor = Editor::new(&[]);
    for (text, facts) in [
        (
            "kernel void k(global const float *‸p) {}",
            &["global const float *p", "`private` memory", "into `global`"][..],
        ),
        ("kernel void k(void) { local int tile[8]; ‸tile[0] = 1; }", &["local int tile[8]", "Size 32"]),
        ("struct ‸S { char c; float3 v; };", &["float3 v; // offset 16", "Size 32, alignment 16"]),
        ("struct S { char c; int i; }; int f(struct S s) { return s.‸i; }", &["int i", "Offset 4"]),
        ("enum { A = 3, ‸B };", &["B = 4"]),
        ("constant int ‸t[] = { 1, 2 + 3 };", &["constant int t[2] = {1, 5}"]),
        ("int f(void) { const float h = 1.0f / 2; return ‸h; }", &["const float h = 0.5"]),
        ("int f(void) { return ‸sizeof(int4) + 1; }", &["sizeof(int4) = 16"]),
        ("float2 f(float4 v) { return v.‸hi; }", &["float2 hi"]),
        ("// Doubles it.\nint twice(int n) { return ‸twice(n); }", &["int twice(int n)", "Doubles it."]),
        (
            "#define N 4\n#define SQ(x) (x * N)\nint f(void) { return ‸SQ(3); }",
            &["#define SQ(x) (x * N)", "(3 * 4)", "`12`"],
        ),
        (
            "float4 f(float4 v) { return ‸clamp(v, 0.0f, 1.0f); }",
            &["float4 clamp(float4 x, float minval, float maxval)", "nearer bound"],
        ),
        ("double f(double x) { return ‸sin(x); }", &["double sin(double x)", "Needs `cl_khr_fp64`"]),
        ("void f(void) { ‸work_group_barrier(0); }", &["Not available here", "2.0"]),
        ("#pragma OPENCL EXTENSION ‸cl_khr_fp64 : enable", &["Supported here"]),
    ] {
        let hover = editor.ask(text, "hover")["contents"]["value"].to_string();
        assert!(facts.iter().all(|fact| hover.contains(fact)), "{text}: {hover}");
    }
}

#[test]
fn definitions_are_found() {
    let mut editor = Editor::new(&[("h.h", HEADER)]);
    for (text, place) in [
        ("#include \"‸h.h\"", "h.h:1:1"),
        ("#include \"h.h\"\nint f(Point p) { return p.‸x; }", "h.h:1:22"),
        ("int g(void);\nint f(void) { return ‸g(); }\nint g(void) { return 1; }", "a.cl:3:5"),
        ("int f(int x) { { int x = 1; return ‸x; } }", "a.cl:1:22"),
        ("struct S;\nvoid f(struct ‸S *s);\nstruct S { int a; };", "a.cl:3:8"),
        ("void f(void) { goto ‸end;\nend:; }", "a.cl:2:1"),
        ("#define N 1\nenum { A = ‸N };\n#undef N\n#define N 2", "a.cl:1:9"),
        (
            "#define O __attribute__((overloadable))\nO void g(int);\nO void g(float);\nvoid f(void) { ‸g(1); }",
            "a.cl:2:8",
        ),
    ] {
        let found = editor.ask(text, "definition");
        assert_eq!(editor.place(&found), place, "{text}");
    }
}

#[test]
fn references_reach_files_that_are_not_open() {
    let mut editor =
        Editor::new(&[("h.h", HEADER), ("b.cl", LIBRARY), ("c.cl", "static int norm(void) { return norm(); }")]);
    let text = "#include \"h.h\"\n#define NORM norm(p)\nint f(Point p) { return ‸norm(p) + NORM; }";
    let mut places = |with: bool| {
        let found =
            editor.ask_with("a.cl", text, "references", json!({ "context": { "includeDeclaration": with } })).unwrap();
        list(&found).iter().map(|location| editor.place(location)).collect::<Vec<_>>()
    };
    assert_eq!(places(true), ["a.cl:2:14", "a.cl:3:25", "b.cl:2:5", "h.h:2:5"]);
    assert_eq!(places(false), ["a.cl:2:14", "a.cl:3:25"]);
    let marked = editor.ask("int f(int x) { { int x; } return ‸x; }", "documentHighlight");
    assert_eq!(list(&marked).iter().map(|it| start(&it["range"])).collect::<Vec<_>>(), ["1:11", "1:34"]);
}

#[test]
fn symbols_are_listed_and_searched() {
    let capabilities = json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } });
    let mut editor = Editor::with_capabilities(&[("h.h", HEADER), ("b.cl", LIBRARY)], capabilities);
    let text = "‸#define N 1\nstruct S { int a, b[2]; };\ntypedef enum { A = 1, B } E;\nconstant int t[N] = { 1 }, u = 2;\n\
                kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k(int x) { int inner; }";
    let symbols = editor.ask(text, "documentSymbol");
    assert_eq!(strings(list(&symbols), "name"), ["N", "S", "E", "t", "u", "k"]);
    assert_eq!([1, 2].map(|index| strings(list(&symbols[index]["children"]), "name")), [["a", "b"], ["A", "B"]]);
    let found = editor.request("workspace/symbol", json!({ "query": "nrm" })).unwrap();
    assert_eq!(
        list(&found).iter().map(|it| editor.place(&it["location"])).collect::<Vec<_>>(),
        ["b.cl:2:5", "h.h:2:5"]
    );
}

fn rename(editor: &mut Editor, text: &str, name: &str) -> Result<Value, Value> {
    editor.ask_with("a.cl", text, "rename", json!({ "newName": name }))
}

#[test]
fn a_rename_changes_all_that_means_the_same() {
    let mut editor = Editor::new(&[("h.h", HEADER)]);
    for (text, renamed) in [
        ("int f(int ‸x) { { int x = 1; } return x; }", "int f(int y) { { int x = 1; } return y; }"),
        ("#define X(x) (x + v)\nint f(int ‸v) { return X(v); }", "#define X(x) (x + y)\nint f(int y) { return X(y); }"),
        (
            "#ifndef N\n#define ‸N 1\n#else\nN\n#endif\nenum { A = N };",
            "#ifndef y\n#define y 1\n#else\ny\n#endif\nenum { A = y };",
        ),
        ("void f(void) { goto ‸a; a:; }", "void f(void) { goto y; y:; }"),
    ] {
        let edit = rename(&mut editor, text, "y").unwrap();
        assert_eq!(apply(&text.replace(CURSOR, ""), &edit["changes"][editor.uri("a.cl")]), renamed);
    }
    editor.save("b.cl", LIBRARY);
    let edit =
        rename(&mut editor, "#include \"h.h\"\nint f(int x) { Point p = { .‸x = x }; return norm(p); }", "y").unwrap();
    assert_eq!(apply(HEADER, &edit["changes"][editor.uri("h.h")]), HEADER.replace('x', "y"));
    assert_eq!(apply(LIBRARY, &edit["changes"][editor.uri("b.cl")]), LIBRARY.replace('x', "y"));
}

#[test]
fn a_rename_covers_every_variant() {
    let mut editor = Editor::new(&[("clspir.toml", "[variants]\na = \"-DA\"\nb = \"\"")]);
    let text = "int f(int ‸x) {\n#ifdef A\nreturn x;\n#else\nreturn -x;\n#endif\n}";
    assert_eq!(list(&rename(&mut editor, text, "y").unwrap()["changes"][editor.uri("a.cl")]).len(), 3);
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let mut editor = Editor::new(&[("clspir.toml", "options = \"-DGIVEN=1\"")]);
    for (text, name, reason) in [
        ("int f(int ‸x, int y) { return x; }", "y", "clash"),
        ("int f(int ‸x) { { int y = 1; return x + y; } }", "y", "clash"),
        ("int f(int ‸x) { return min(x, 1); }", "min", "clash"),
        ("void ‸f(void); void g(void);", "g", "clash"),
        ("struct S { int ‸a, b; };", "b", "clash"),
        ("void f(void) { ‸a:; b:; }", "b", "clash"),
        ("#define ‸N 1\nint f(int y) { return N; }", "y", "clash"),
        ("#define Y 1\nint f(int ‸x);", "Y", "is a macro"),
        ("int f(int ‸x);", "M_PI", "predefined macro"),
        ("int ‸f(int x);", "sin", "is a built-in"),
        ("#define X x\nint f(int ‸x) { return X; }\nint g(int x) { return X; }", "y", "a macro's `x`"),
        ("#define V(n) v##n\nint f(int ‸v1) { return V(1); }", "y", "puts `v1` together"),
        ("#define SHOW(v) printf(#v \"%d\", v)\nvoid f(int ‸x) { SHOW(x); }", "y", "string"),
        (
            "int f(int ‸x) {\n#if 0\nreturn x;\n#endif\n}",
            "y",
            "inactive branch or a macro, where its meaning is unknown (a.cl:3)",
        ),
        ("int f(void) { return ‸GIVEN; }", "y", "options"),
        ("int f(int x) { return ‸abs(x); }", "y", "not declared"),
        ("int f(int ‸x);", "float4", "built-in type"),
        ("int f(int ‸x);", "a b", "not an identifier"),
    ] {
        let refusal = rename(&mut editor, text, name).expect_err(text);
        assert!(refusal["message"].as_str().unwrap().contains(reason), "{text}: {refusal}");
    }
}

#[test]
fn a_rename_is_refused_for_a_clash_in_a_source_that_never_spells_the_old_name() {
    let other = "#include \"h.h\"\nstatic int size(void) { return 1; }\n";
    let mut editor = Editor::new(&[("h.h", HEADER), ("b.cl", other), ("c.cl", "constant int extent = 1;")]);
    let text = "#include \"h.h\"\nint f(Point p) { return ‸norm(p); }";
    let refusal = rename(&mut editor, text, "size").unwrap_err();
    assert!(refusal["message"].as_str().unwrap().contains("clash with another name (b.cl:2)"), "{refusal}");
    assert_eq!(rename(&mut editor, text, "extent").unwrap()["changes"].as_object().unwrap().len(), 2);
}

#[test]
fn places_move_when_a_comment_is_typed_above_the_includes() {
    let mut editor = Editor::new(&[("h.h", HEADER)]);
    for (above, line) in [("", 1), ("// One.\n", 2), ("/* One,\n two. */\n", 3)] {
        let text = format!("{above}#define N 1\n#include \"h.h\"\nint f(Point p) {{ return p.x + N; }}");
        let found = editor.ask(&text.replace("+ N", "+ ‸N"), "definition");
        assert_eq!(editor.place(&found), format!("a.cl:{line}:9"));
        let found = editor.ask(&text.replace("h.h", "‸h.h"), "definition");
        assert_eq!(editor.place(&found), "h.h:1:1");
    }
}
