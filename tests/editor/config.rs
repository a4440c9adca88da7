//! Help with `clspir.toml`.

use super::*;

#[test]
fn keys_complete_and_have_hover() {
    let mut editor = Editor::new(&[]);
    let mut ask = |text, method| editor.ask_with("clspir.toml", text, method, json!({})).unwrap();
    let top = ask("opt‸", "completion");
    assert!(strings(list(&top["items"]), "label").contains(&"exclude"));
    let inner = ask("options = \"\"\n[[programs]]\nname = \"a\"\n‸", "completion");
    let keys = strings(list(&inner["items"]), "label");
    assert!(keys.contains(&"prelude") && !keys.contains(&"exclude"), "{keys:?}");
    assert!(ask("[[programs]]\nprel‸ude = \"\"", "hover").to_string().contains("before the files"));
    assert!(ask("options = \"opt‸ions\"", "hover").is_null());
}

#[test]
fn an_unknown_name_can_be_defined_in_the_config() {
    for (config, expected) in [
        ("options = \"-w\"", "options = \"-w -D SIZE=1\""),
        ("options = '''\n  -w\n'''", "options = '''\n  -w -D SIZE=1\n'''"),
        ("options = \"\"\"\n  -w \\\n\"\"\"", "options = \"\"\"\n  -D SIZE=1 -w \\\n\"\"\""),
        ("options = '-I C:\\'", "options = '-D SIZE=1 -I C:\\'"),
        ("options = [\"-w\"]", "options = [\"-DSIZE=1\", \"-w\"]"),
        ("# Mine.\r\n[lints]\r\n", "# Mine.\r\noptions = \"-D SIZE=1\"\r\n[lints]\r\n"),
    ] {
        let mut editor = Editor::new(&[("clspir.toml", config)]);
        editor.set("a.cl", "int f(void) { return SIZE; }\nint g(void) { return unheard; }");
        assert_eq!(editor.code_actions("a.cl", 1), json!([]));
        let action = list(&editor.code_actions("a.cl", 0)).last().unwrap().clone();
        assert_eq!(action["title"], "define `SIZE=1` in clspir.toml");
        let edits = &action["edit"]["changes"][editor.uri("clspir.toml")];
        assert_eq!(apply(config, edits), expected);
    }
}

#[test]
fn defining_a_name_creates_the_config() {
    let edit = json!({ "documentChanges": true, "resourceOperations": ["create"] });
    let actions = json!({ "codeAction": { "codeActionLiteralSupport": {} } });
    let mut editor =
        Editor::with_capabilities(&[], json!({ "workspace": { "workspaceEdit": edit }, "textDocument": actions }));
    editor.set("a.cl", "scalar_type f(void);");
    let changes = editor.code_actions("a.cl", 0)[0]["edit"]["documentChanges"].take();
    assert_eq!(changes[0], json!({ "kind": "create", "uri": editor.uri("clspir.toml") }));
    assert_eq!(apply("", &changes[1]["edits"]), "options = \"-D scalar_type=float\"\n");
}
