//! Folding ranges and inlay hints.

use super::*;

#[test]
fn blocks_branches_comments_and_includes_fold() {
    let text = "‸// One,\n// two.\n#include \"a.h\"\n#include \"b.h\"\n#define M \\\n 1\n\
                void f(void) {\n#if A\n a();\n#else\n b(1,\n 2,\n 3);\n#endif\n}\nvoid g(void) {\n}";
    let folds = Editor::new(&[]).ask(text, "foldingRange");
    let describe =
        |fold: &Value| format!("{}-{} {}", fold["startLine"], fold["endLine"], fold["kind"].as_str().unwrap_or("-"));
    assert_eq!(
        list(&folds).iter().map(describe).collect::<Vec<_>>(),
        ["0-1 comment", "2-3 imports", "4-5 -", "6-13 -", "7-8 -", "9-12 -", "10-11 -"]
    );
}

#[test]
fn arguments_get_the_names_of_their_parameters() {
    let mut editor = Editor::new(&[]);
    let head =
        "#define BOTH 1, 2\n#define CALL area(1, 2)\nint area(int width, int height) { return width * height; }\n";
    for (code, hinted) in [
        ("area((1), area(2, 3))", "area(width:(1), height:area(width:2, height:3))"),
        ("area(width, (int2)(1, 2).x)", "area(width, height:(int2)(1, 2).x)"),
        ("clamp(width, 0, 9) + get_global_id(0)", "clamp(width, minval:0, maxval:9) + get_global_id(0)"),
        ("area(BOTH) + CALL", "area(BOTH) + CALL"),
    ] {
        let function = |code| format!("{head}int f(int width) {{ return {code}; }}");
        let range = json!({ "start": position("", false), "end": position(&function(code), false) });
        let hints =
            editor.ask_with("a.cl", &format!("‸{}", function(code)), "inlayHint", json!({ "range": range })).unwrap();
        let insertion =
            |it: &Value| json!({ "range": { "start": it["position"], "end": it["position"] }, "newText": it["label"] });
        assert_eq!(apply(&function(code), &list(&hints).iter().map(insertion).collect()), function(hinted));
    }
}
