use super::navigation::{HEADER, LIBRARY};
use super::*;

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
        ("int f(int ‸x, int y) { return x; }", "y", "conflict"),
        ("int f(int ‸x) { { int y = 1; return x + y; } }", "y", "conflict"),
        ("int f(int ‸x) { return min(x, 1); }", "min", "conflict"),
        ("void ‸f(void); void g(void);", "g", "conflict"),
        ("struct S { int ‸a, b; };", "b", "conflict"),
        ("void f(void) { ‸a:; b:; }", "b", "conflict"),
        ("#define ‸N 1\nint f(int y) { return N; }", "y", "conflict"),
        ("#define Y 1\nint f(int ‸x);", "Y", "is a macro"),
        ("int f(int ‸x);", "M_PI", "predefined macro"),
        ("int ‸f(int x);", "sin", "is a built-in"),
        ("#define X x\nint f(int ‸x) { return X; }\nint g(int x) { return X; }", "y", "`x` is in a macro"),
        ("#define V(n) v##n\nint f(int ‸v1) { return V(1); }", "y", "`v1` is formed by token pasting"),
        ("#define SHOW(v) printf(#v \"%d\", v)\nvoid f(int ‸x) { SHOW(x); }", "y", "string"),
        (
            "int f(int ‸x) {\n#if 0\n{ int y = 1; return x + y; }\n#endif\n}",
            "y",
            "conflict with another declaration (a.cl:3)",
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
    assert!(refusal["message"].as_str().unwrap().contains("conflict with another declaration (b.cl:2)"), "{refusal}");
    assert_eq!(rename(&mut editor, text, "extent").unwrap()["changes"].as_object().unwrap().len(), 2);
}

/// In each text, `X` marks what must be renamed from `x`.
#[test]
fn a_rename_reaches_inactive_branches() {
    let mut editor = Editor::new(&[]);
    for marked in [
        "int f(int ‸X, int2 v) {\n#if 0\nreturn X + v.x;\n#elif A\n{ int x = 1; return x; }\n#endif\n}",
        "int f(void) {\n#ifdef A\nlong X = 1;\n#else\nint X = 2;\n#endif\nreturn ‸X; }",
        "#ifdef A\nint g(int x) { return x; }\n#endif\nint f(int ‸X) { return X; }",
        "#ifdef A\nlong X(void);\n#else\nint ‸X(void);\n#endif\nint f(int x) {\n#if B\nreturn x;\n#endif\n}",
        "struct S { int ‸X; };\nint f(struct S s, int2 v) {\n#if A\n#if B\nreturn s.X + v.x;\n#endif\n#endif\n}",
        "#if A\nstruct S { long X; };\nstruct T { int x; };\n#else\nstruct S { int ‸X; };\n#endif",
        "int f(int x) {\n#ifdef A\n{ int ‸X = 1;\nreturn X; }\n#endif\nreturn x; }",
        "#if 0\nconstant int X = 1;\n#endif\nint f(int x) { return x; }\n#if 0\nint g(void) { return ‸X; }\n#endif",
        "#if A\n#define ‸X 1\n#endif\n#ifdef X\n#endif",
        "int ‸X(void);\n#define UNUSED X()\n#define OTHER(x) x\n#if 0\n#include \"none.h\"\n) X(); }\n#endif",
    ] {
        let text = marked.replace('X', "x");
        let edit = rename(&mut editor, &text, "y").expect(marked);
        let renamed = apply(&text.replace(CURSOR, ""), &edit["changes"][editor.uri("a.cl")]);
        assert_eq!(renamed, marked.replace('X', "y").replace(CURSOR, ""));
    }
    assert!(editor.warnings[0].contains("`x` was also renamed in code that no variant compiles, in a.cl"));
}

#[test]
fn an_edit_in_an_inactive_branch_needs_confirmation() {
    let support = json!({ "documentChanges": true, "changeAnnotationSupport": {} });
    let mut editor = Editor::with_capabilities(&[], json!({ "workspace": { "workspaceEdit": support } }));
    let edit = rename(&mut editor, "int f(int ‸x) {\n#if 0\nreturn x;\n#endif\n}", "y").unwrap();
    let change = &edit["documentChanges"][0];
    assert_eq!(change["textDocument"]["version"], 1);
    assert!(change["edits"][0]["annotationId"].is_null() && editor.warnings.is_empty());
    let annotation = change["edits"][1]["annotationId"].as_str().unwrap();
    assert_eq!(edit["changeAnnotations"][annotation]["needsConfirmation"], true);
}

#[test]
fn a_rename_names_the_excluded_files_that_use_the_name() {
    let config = "exclude = [\"old.cl\", \"other.cl\", \"vendor/\"]";
    let files = [("h.h", HEADER), ("old.cl", LIBRARY), ("other.cl", "int normal;"), ("vendor/deep/b.cl", LIBRARY)];
    let mut editor = Editor::new(&[&files[..], &[("clspir.toml", config)]].concat());
    let edit = rename(&mut editor, "#include \"h.h\"\nint f(Point p) { return ‸norm(p); }", "size").unwrap();
    assert_eq!(edit["changes"].as_object().unwrap().len(), 2);
    assert_eq!(editor.warnings, ["`norm` was not renamed in files that clspir.toml excludes: old.cl and b.cl"]);
}
