use super::*;

pub const HEADER: &str = "typedef struct { int x; } Point;\nint norm(Point p);\n";
pub const LIBRARY: &str = "#include \"h.h\"\nint norm(Point p) { return p.x; }\n";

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
        ("double f(double x) { return ‸sin(x); }", &["double sin(double x)", "Requires `cl_khr_fp64`"]),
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

#[test]
fn locations_move_when_a_comment_is_typed_above_the_includes() {
    let mut editor = Editor::new(&[("h.h", HEADER)]);
    for (above, line) in [("", 1), ("// One.\n", 2), ("/* One,\n two. */\n", 3)] {
        let text = format!("{above}#define N 1\n#include \"h.h\"\nint f(Point p) {{ return p.x + N; }}");
        let found = editor.ask(&text.replace("+ N", "+ ‸N"), "definition");
        assert_eq!(editor.place(&found), format!("a.cl:{line}:9"));
        let found = editor.ask(&text.replace("h.h", "‸h.h"), "definition");
        assert_eq!(editor.place(&found), "h.h:1:1");
    }
}

#[test]
fn an_inactive_branch_has_hover_definitions_and_completion() {
    let mut editor = Editor::new(&[]);
    let text = |code: &str| {
        format!(
            "#ifdef A\ntypedef struct {{ int count; }} S;\n#endif\nint f(float4 v) {{\n\
             #ifdef A\nS s;\n#if B\n#else\n{code}\n#endif\n#endif\n}}"
        )
    };
    assert!(editor.ask(&text("return s.‸count;"), "hover").to_string().contains("Offset 0"));
    assert!(editor.ask(&text("v = ‸sin(v);"), "hover").to_string().contains("float4 sin(float4 x)"));
    let found = editor.ask(&text("return ‸s.count;"), "definition");
    assert_eq!(editor.place(&found), "a.cl:6:3");
    assert_eq!(strings(list(&editor.ask(&text("return s.‸"), "completion")["items"]), "label"), ["count"]);
}

#[test]
fn type_definitions_are_found() {
    let mut editor = Editor::new(&[("h.h", HEADER)]);
    for (text, place) in [
        ("#include \"h.h\"\nvoid f(global const Point *‸p) {}", "h.h:1:27"),
        ("struct S;\nstruct S { int a; };\nvoid f(void) { struct S ‸all[2]; }", "a.cl:2:8"),
        ("enum E { A };\nenum E ‸f(void);", "a.cl:1:6"),
        ("typedef int word;\nstruct S { word w; };\nint f(struct S s) { return s.‸w; }", "a.cl:1:13"),
    ] {
        let found = editor.ask(text, "typeDefinition");
        assert_eq!(editor.place(&found), place, "{text}");
    }
    assert!(editor.ask("void f(int ‸x) {}", "typeDefinition").is_null());
}

#[test]
fn a_name_from_the_config_is_defined_there() {
    let config = "options = \"-DN=1\"\n[variants]\nsingle = \"-D REAL=float\"\ndouble = \"-D REAL=double\"\n\
                  [[programs]]\nname = \"p\"\nfiles = \"a.cl\"\nprelude = \"typedef int word;\"";
    let mut editor = Editor::new(&[("clspir.toml", config), ("a.cl", "")]);
    editor.notify("workspace/didChangeConfiguration", json!({ "settings": { "clspir": { "variant": "double" } } }));
    for (text, place) in [("enum { A = ‸N };", "1:14"), ("‸REAL f(void);", "4:14"), ("‸word f(void);", "8:24")] {
        let found = editor.ask(text, "definition");
        assert_eq!(editor.place(&found), format!("clspir.toml:{place}"));
    }
}

#[test]
fn includes_are_links() {
    let mut editor = Editor::new(&[("inc/h.h", "")]);
    let links = editor.ask("‸#include \"inc/h.h\"\n#include \"missing.h\"", "documentLink");
    assert_eq!(
        (strings(list(&links), "target"), start(&links[0]["range"])),
        (vec![&*editor.uri("inc/h.h")], "1:10".into())
    );
}

#[test]
fn the_call_hierarchy_crosses_files() {
    let header = "int leaf(void) { return 1; }\nint middle(void) { return leaf() + leaf(); }\n";
    let mut editor =
        Editor::new(&[("h.h", header), ("b.cl", "#include \"h.h\"\nkernel void other(void) { middle(); }")]);
    let item =
        editor.ask("#include \"h.h\"\nkernel void k(void) { ‸middle(); abs(1); }", "prepareCallHierarchy")[0].take();
    assert_eq!((editor.place(&item), &item["detail"]), ("h.h:2:5".into(), &json!("int middle()")));
    let mut calls = |direction: &str, end: &str| {
        let found = editor.request(&format!("callHierarchy/{direction}Calls"), json!({ "item": item })).unwrap();
        let sites = |call: &Value| list(&call["fromRanges"]).iter().map(start).collect::<Vec<_>>().join(" ");
        let mut all: Vec<_> =
            list(&found).iter().map(|call| format!("{} {}", call[end]["name"], sites(call))).collect();
        all.sort();
        all
    };
    assert_eq!(calls("incoming", "from"), ["\"k\" 2:23", "\"other\" 2:27"]);
    assert_eq!(calls("outgoing", "to"), ["\"leaf\" 2:27 2:36"]);
}

#[test]
fn a_search_sees_what_was_saved_since_the_last_one() {
    let mut editor = Editor::new(&[("h.h", HEADER), ("b.cl", "")]);
    let text = "#include \"h.h\"\nint f(Point p) { return ‸norm(p); }";
    for (file, contents, count) in
        [("c.cl", "", 2), ("b.cl", LIBRARY, 3), ("new/d.cl", &LIBRARY.replace("h.h", "../h.h"), 4)]
    {
        editor.save(file, contents);
        let found = editor.ask_with("a.cl", text, "references", json!({ "context": { "includeDeclaration": true } }));
        assert_eq!(list(&found.unwrap()).len(), count, "{file}");
    }
}

#[test]
fn what_a_macro_declares_is_a_symbol() {
    let text = "‸#define COPY(T) kernel void copy_##T(global T *p) { int inner; }\n#define TABLE(name) constant int name = 1;\n\
                COPY(int)\nTABLE(one)\nvoid f(void);\nvoid f(void) {}\n#define NAME g\nvoid NAME(void) {}";
    let symbols = Editor::new(&[]).ask(text, "documentSymbol");
    let mut names = strings(list(&symbols), "name");
    names.sort_unstable();
    assert_eq!(names, ["COPY", "NAME", "TABLE", "copy_int", "f", "f", "g", "one"]);
}

#[test]
fn columns_are_right_far_along_a_line() {
    let text = format!("void f(int x) {{ {} }}", "/* é€😀 */ x++; ".repeat(200));
    let found = Editor::new(&[]).ask(&text.replacen("x)", "‸x)", 1), "documentHighlight");
    let expected: Vec<_> = text.match_indices('x').map(|(offset, _)| position(&text[..offset], false)).collect();
    assert_eq!(list(&found).iter().map(|it| it["range"]["start"].clone()).collect::<Vec<_>>(), expected);
}

#[test]
fn an_inactive_branch_follows_an_edited_header() {
    let mut editor = Editor::new(&[]);
    editor.set("h.h", "constant int n = 1;");
    editor.set("a.cl", "#include \"h.h\"\n#if 0\nint f(void) { return n; }\n#endif");
    let at = json!({ "textDocument": { "uri": editor.uri("a.cl") }, "position": { "line": 2, "character": 21 } });
    for declaration in ["int n = 1", "int n = 2"] {
        editor.set("h.h", &format!("constant {declaration};"));
        let hover = editor.request("textDocument/hover", at.clone()).unwrap();
        assert!(hover.to_string().contains(declaration), "{hover}");
    }
}
