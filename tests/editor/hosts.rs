//! Kernels in the strings of host files.

use super::*;

/// One kernel in each language, with `@` for its last statement.
const HOSTS: [(&str, &str); 5] = [
    ("a.py", "import os\nSOURCE = '''\nkernel void k(global float4 *data) {\n  @\n}\n'''\n"),
    ("a.c", "#include <stdio.h>\nconst char *source =\n\"kernel void k(global float4 *data) {\\n\"\n\"  @\\n}\";\n"),
    ("a.cpp", "#include <string>\nstd::string source = R\"(\nkernel void k(global float4 *data) {\n  @\n})\";\n"),
    ("a.rs", "// é\nconst SOURCE: &str = \"\\\nkernel void k(global float4 *data) {\\\n\\t@\\n}\";\n"),
    ("a.opencl", "// Wrapped.\nR\"(\nkernel void k(global float4 *data) {\n  @\n})\"\n"),
];

fn place_of(text: &str, word: &str) -> String {
    start(&json!({ "start": position(&text[..text.find(word).unwrap()], false) }))
}

#[test]
fn a_string_has_diagnostics_and_fixes() {
    for (name, host) in HOSTS {
        let (mut editor, text) = (Editor::new(&[]), host.replace('@', "data[0] = daat[1];"));
        editor.set(name, &text);
        let found = editor.diagnostics(name);
        assert_eq!(found.iter().map(|it| start(&it["range"])).collect::<Vec<_>>(), [place_of(&text, "daat")], "{name}");
        let actions = editor.code_actions(name, 3);
        assert_eq!(apply(&text, &actions[0]["edit"]["changes"][editor.uri(name)]), text.replace("daat", "data"));
        editor.set(name, &host.replace('@', "data[0] *= FROM_THE_HOST;"));
        assert_eq!(editor.diagnostics(name), [] as [Value; 0], "{name}");
    }
}

#[test]
fn a_clean_string_is_checked_again_once_more_than_its_place_changes() {
    let string = |code: &str| format!("s = '''\n{code}\nkernel void k(global int *p) {{ *p = 1; }}'''\n");
    let built = |options: &str| format!("{}cl.Program(context, s).build('{options}')\n", string("constant int n = N;"));
    let mut editor = Editor::new(&[("h.h", "")]);
    let mut counts = |text: String| {
        editor.set("a.py", &text);
        editor.diagnostics("a.py").len()
    };
    assert_eq!([built("-DN=1"), format!("\n{}", built("-DN=1")), built("-DM=1")].map(&mut counts), [0, 0, 1]);
    assert_eq!(
        [string(""), string("int f(void) { return 1 }"), string("")].map(|text| counts(text) > 0),
        [false, true, false]
    );
    assert_eq!(counts(string("#include \"h.h\"") + "cl.Program(context, s).build()\n"), 0);
    editor.set("h.h", "int f(void) { return 1 }");
    while editor.diagnostics("h.h").is_empty() {
        editor.until(|_| true);
    }
}

#[test]
fn a_string_stays_partly_checked_when_it_moves() {
    let (mut editor, text) = (Editor::new(&[]), HOSTS[0].1.replace('@', "data[0] *= FROM_THE_HOST;"));
    for blank_lines in ["", "\n"] {
        let lenses = editor.ask_with("a.py", &format!("‸{blank_lines}{text}"), "codeLens", json!({})).unwrap();
        assert!(lenses[0]["command"]["title"].as_str().unwrap().starts_with("partly checked"), "{lenses}");
    }
}

#[test]
fn a_string_answers_queries() {
    let mut editor = Editor::new(&[]);
    for (name, host) in HOSTS {
        let mut ask = |code, method| editor.ask_with(name, &host.replace('@', code), method, json!({})).unwrap();
        assert!(ask("‸data[0] = 0;", "hover").to_string().contains("global float4 *data"), "{name}");
        assert_eq!(start(&ask("‸data[0] = 0;", "definition")["range"]), place_of(host, "data"), "{name}");
        assert_eq!(ask("data[0] = clamp(data[1], ‸", "signatureHelp")["activeParameter"], 1, "{name}");
        let edit = ask("data[0].ev‸", "completion")["items"][0]["textEdit"].take();
        assert_eq!(apply(&host.replace('@', "data[0].ev"), &json!([edit])), host.replace('@', "data[0].even"));
        let edit = ask("data[0].‸", "completion")["items"][0]["textEdit"].take();
        assert_eq!(apply(&host.replace('@', "data[0]."), &json!([edit])), host.replace('@', "data[0].x"));
    }
}

#[test]
fn a_name_in_a_string_is_highlighted_and_renamed() {
    let mut editor = Editor::new(&[]);
    for (name, host) in HOSTS {
        let text = host.replace('@', "‸data[0] = 0; { int data = 1; }");
        let (plain, found) =
            (text.replace(CURSOR, ""), editor.ask_with(name, &text, "documentHighlight", json!({})).unwrap());
        let places: Vec<_> = list(&found).iter().map(|it| start(&it["range"])).collect();
        assert_eq!(places, [place_of(&plain, "data"), place_of(&plain, "data[0]")], "{name}");
        let edit = editor.ask_with(name, &text, "rename", json!({ "newName": "out" })).unwrap();
        assert_eq!(apply(&plain, &edit["changes"][editor.uri(name)]), plain.replacen("data", "out", 2));
        assert!(editor.ask_with(name, &text, "rename", json!({ "newName": "M_PI" })).is_err());
    }
}

/// In each text, `X` marks what must be renamed from `x`.
#[test]
fn a_rename_in_a_string_leaves_the_host_code_alone() {
    for marked in [
        "x = 1\ns = '''\nint ‸X(void);\nkernel void k() { X(); { int x; }\n#if A\nX(); { int x; }\n#endif\n}'''\nprint(x)",
        "x = 1\ns = '''\n#define ‸X 1\nkernel void k(global int *p) { *p = X; }'''\nt = 'kernel void l(int x) {}'",
        "s = '''kernel void k() {\n#if A\nint ‸X = 1; X++;\n#endif\n}'''\nx = 1",
    ] {
        let (mut editor, text) = (Editor::new(&[]), marked.replace('X', "x"));
        let edit = editor.ask_with("a.py", &text, "rename", json!({ "newName": "y" })).expect(marked);
        let renamed = apply(&text.replace(CURSOR, ""), &edit["changes"][editor.uri("a.py")]);
        assert_eq!(renamed, marked.replace('X', "y").replace(CURSOR, ""));
    }
    let split = "s = ('kernel void k(int ‸size) { si'\n  'ze++; }')";
    let refusal = Editor::new(&[]).ask_with("a.py", split, "rename", json!({ "newName": "y" })).unwrap_err();
    assert!(refusal["message"].as_str().unwrap().contains("`size` is put together by the host code"), "{refusal}");
}

#[test]
fn a_string_has_inlay_hints_and_a_wrapped_file_has_structure() {
    let mut editor = Editor::new(&[]);
    for (name, host) in HOSTS {
        let text = host.replace('@', "*data = clamp(*data, 0.f, 1.f);");
        let range = json!({ "range": { "start": position("", false), "end": position(&text, false) } });
        let mut ask = |method| editor.ask_with(name, &format!("‸{text}"), method, range.clone()).unwrap();
        let hints = ask("inlayHint");
        assert_eq!(strings(list(&hints), "label"), ["minval:", "maxval:"], "{name}");
        assert_eq!(start(&json!({ "start": hints[0]["position"] })), place_of(&text, "0.f"), "{name}");
        if name == "a.opencl" {
            assert_eq!(start(&ask("documentSymbol")[0]["location"]["range"]), place_of(&text, "k("));
            assert_eq!(ask("foldingRange"), json!([{ "startLine": 2, "endLine": 3 }]));
        }
    }
}

#[test]
fn a_partly_checked_kernel_has_a_code_lens() {
    let mut editor = Editor::new(&[]);
    for (string, title) in [
        ("'kernel void k(global int *p) { *p = TILE; }'", "partly checked"),
        ("f'kernel void k(global {T} *p) {{ {body} }}'", "partly checked"),
        ("'kernel void k(global int *p) { p.x = 1; }'", "has errors"),
        ("'kernel void k(global int *p) {}'", "local: 0 bytes"),
    ] {
        let lenses = editor.ask_with("a.py", &format!("‸s = {string}"), "codeLens", json!({})).unwrap();
        assert_eq!(list(&lenses).len(), 1, "{string}");
        assert!(lenses[0]["command"]["title"].as_str().unwrap().starts_with(title), "{string}: {lenses}");
    }
}

#[test]
fn a_string_is_highlighted() {
    assert_eq!(
        Editor::new(&[]).tokens("a.py", "count = 1\ns = 'kernel void k(int n) {\\n n++; /* 2 */ }'\n"),
        "kernel keyword, void keyword, k function, ( operator, int keyword, n parameter, ) operator, { operator, \
         n parameter, ++ operator, ; operator, /* 2 */ comment, } operator"
    );
}

#[test]
fn outside_its_strings_a_host_file_gets_no_answers() {
    let mut editor = Editor::new(&[]);
    let with_kernel = HOSTS[0].1.replace('@', "").replace("os", "o‸s");
    for (name, text) in
        [("a.py", &*with_kernel), ("plain.c", "int ma‸in(void) { return puts(x); }"), ("b.rs", "fn ‸f() {}")]
    {
        let is_about_strings = |method| {
            name == "a.py" && ["codeLens", "documentLink", "inlayHint", "semanticTokens/full"].contains(&method)
        };
        for &method in random::REQUESTS.iter().filter(|&&method| method != "codeAction" && !is_about_strings(method)) {
            let range = json!({ "start": position("", false), "end": position(text, false) });
            let params = json!({ "range": range, "newName": "y", "context": { "includeDeclaration": true, "triggerKind": 1, "isRetrigger": false } });
            assert_eq!(editor.ask_with(name, text, method, params), Ok(Value::Null), "{name}: {method}");
        }
        assert!(editor.diagnostics(name).is_empty());
    }
}

#[test]
fn an_edited_string_refreshes_the_programs_that_use_it() {
    let config = "[[programs]]\nname = \"p\"\nfiles = [\"host.py#TYPES\", \"a.cl\"]";
    let mut editor = Editor::new(&[("clspir.toml", config), ("host.py", "TYPES = 'typedef int word;'"), ("a.cl", "")]);
    let found = editor.ask("‸word f(void);", "definition");
    assert_eq!((editor.place(&found), editor.diagnostics("a.cl").len()), ("host.py:1:22".into(), 0));
    let edit = editor.ask_with("a.cl", "‸word f(void);", "rename", json!({ "newName": "cell" })).unwrap();
    let renamed = apply("TYPES = 'typedef int word;'", &edit["changes"][editor.uri("host.py")]);
    assert_eq!((&*renamed, editor.diagnostics("a.cl").len()), ("TYPES = 'typedef int cell;'", 0));
    editor.set("host.py", &renamed);
    assert_eq!(editor.next_diagnostics("a.cl").len(), 1);
}

#[test]
fn equal_strings_each_answer_queries() {
    let strings: String =
        (0..5).map(|index| format!("S{index} = 'kernel void k(global int *data) {{ *data = 0; }}'\n")).collect();
    let lenses = Editor::new(&[]).ask_with("a.py", &format!("‸{strings}"), "codeLens", json!({})).unwrap();
    assert_eq!(
        list(&lenses).iter().map(|it| start(&it["range"])).collect::<Vec<_>>(),
        ["1:19", "2:19", "3:19", "4:19", "5:19"]
    );
}

#[test]
fn workspace_symbols_are_those_of_the_strings() {
    for (name, host) in HOSTS {
        let text = host.replace('@', "");
        let includer = "#include <stdio.h>\nconst char *source =\n#include \"a.opencl\"\n;\n";
        let mut editor = Editor::new(&[(name, &text), ("main.c", includer)]);
        let found = editor.request("workspace/symbol", json!({ "query": "" })).unwrap();
        let places: Vec<_> = list(&found).iter().map(|it| editor.place(&it["location"])).collect();
        assert_eq!(places, [format!("{name}:{}", place_of(&text, "k("))], "{found}");
    }
}

#[test]
fn a_header_is_checked_through_the_string_that_includes_it() {
    let host =
        "#include <stdio.h>\nconst char *s = \"#include \\\"h.h\\\"\\nkernel void k(global int *p) { *p = f(); }\";";
    let header = "#pragma once\nint f(void) { return 1; }\n";
    let mut editor = Editor::new(&[("a.c", host), ("h.h", header)]);
    editor.set("h.h", header);
    assert_eq!(editor.diagnostics("h.h"), [] as [Value; 0]);
}

#[test]
fn a_recorded_template_has_its_features_and_takes_no_macro_from_the_config() {
    let program = json!({"name": "p", "sources": [{"file": "a.cl", "replacements": {"BODY": [{"text": "t"}]}}]});
    let record = json!({"version": 1, "programs": [program], "texts": {"t": ["sum += 1; sum *= 2;"]}});
    let text = "kernel void k(global int *p) {\nint sum = 0; BODY\n*p = ‸sum + SIZE; }";
    let files = [("a.cl", &*text.replace('‸', "")), ("clspir-record.json", &record.to_string()), ("clspir.toml", "")];
    let mut editor = Editor::new(&files);
    assert!(editor.ask(text, "hover").to_string().contains("int sum"));
    assert_eq!(editor.ask(text, "documentHighlight").as_array().unwrap().len(), 2);
    assert_eq!(editor.diagnostics("a.cl").len(), 1);
    assert!(!editor.code_actions("a.cl", 2).to_string().contains("SIZE=1"));
}

#[test]
fn the_end_of_a_replacement_has_completions() {
    let program = json!({"name": "p", "sources": [{"file": "k.cl", "replacements": {"HELPERS": [{"file": "a.cl"}]}}]});
    let record = json!({"version": 1, "programs": [program]}).to_string();
    let mut editor =
        Editor::new(&[("k.cl", "HELPERS\nkernel void k(void) {}"), ("a.cl", ""), ("clspir-record.json", &record)]);
    assert!(editor.ask("void helper(void) {}\n\n‸", "completion").to_string().contains("helper"));
}
