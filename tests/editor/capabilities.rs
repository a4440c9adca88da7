//! The optional parts of the protocol go only to a client that declares them.

use super::*;

fn client(document: Value) -> Editor {
    Editor::with_capabilities(&[], json!({ "textDocument": document }))
}

#[test]
fn related_information_and_tags() {
    let diagnostics = |capabilities| {
        let mut editor = client(json!({ "publishDiagnostics": capabilities }));
        editor.set("clspir.toml", "options = \"-Wall\"");
        editor.set("a.cl", "void f(void) { int unused; }");
        let unused = editor.diagnostics("a.cl").remove(0);
        editor.set("a.cl", "void f(void) {}\nvoid f(void) {}");
        (unused, editor.diagnostics("a.cl").remove(0))
    };
    let (unused, twice) = diagnostics(json!({}));
    assert!(unused["tags"].is_null() && twice["relatedInformation"].is_null());
    assert!(twice["message"].as_str().unwrap().contains("a.cl:1:6: "), "{twice}");
    let (unused, twice) = diagnostics(json!({ "relatedInformation": true, "tagSupport": { "valueSet": [1] } }));
    assert_eq!(unused["tags"], json!([1]));
    assert_eq!(start(&twice["relatedInformation"][0]["location"]["range"]), "1:6");
}

#[test]
fn a_fix_is_a_command_without_code_action_literals() {
    let text = "int f(int count) { return cuont; }";
    let mut editor = Editor::with_capabilities(&[], json!({ "workspace": { "applyEdit": true } }));
    editor.set("a.cl", text);
    let command = editor.code_actions("a.cl", 0)[0].take();
    editor.write(&frame(&json!({ "id": 0, "method": "workspace/executeCommand", "params": command }).to_string()));
    let edit = editor.until(|message| message["method"] == "workspace/applyEdit")["params"]["edit"].take();
    assert_eq!(apply(text, &edit["changes"][editor.uri("a.cl")]), text.replace("cuont", "count"));

    let mut editor = client(json!({}));
    editor.set("a.cl", text);
    assert_eq!(editor.code_actions("a.cl", 0), json!([]));
}

#[test]
fn newer_kinds_need_a_value_set() {
    let kinds = |document| {
        let (mut editor, text) = (client(document), "struct S { int a; };\nenum { ZQ };\nint f(void) { return ZQ‸; }");
        [
            editor.ask(text, "completion")["items"][0]["kind"].take(),
            editor.ask(text, "documentSymbol")[0]["kind"].take(),
        ]
    };
    assert_eq!(kinds(json!({})), [12, 5]);
    let set = json!({ "valueSet": (1..=26).collect::<Value>() });
    assert_eq!(
        kinds(json!({ "completion": { "completionItemKind": set }, "documentSymbol": { "symbolKind": set } })),
        [20, 23]
    );
}

#[test]
fn documentation_has_the_preferred_format() {
    let text = "void f(void) { clamp(‸";
    let plain = client(json!({})).ask(text, "signatureHelp")["signatures"][0].take();
    assert!(plain["documentation"].is_string() && plain["activeParameter"].is_null());
    let information = json!({ "documentationFormat": ["markdown"], "activeParameterSupport": true });
    let rich = client(json!({ "signatureHelp": { "signatureInformation": information } })).ask(text, "signatureHelp");
    assert_eq!(rich["signatures"][0]["documentation"]["kind"], "markdown");
    assert_eq!(rich["signatures"][0]["activeParameter"], 0);
    let mut editor = client(json!({ "hover": { "contentFormat": ["plaintext", "markdown"] } }));
    assert_eq!(editor.ask("int ‸f(void);", "hover")["contents"]["kind"], "plaintext");
}

#[test]
fn unknown_token_types_and_modifiers_are_left_out() {
    let mut editor = client(json!({ "semanticTokens": { "tokenTypes": ["function"], "tokenModifiers": [] } }));
    assert_eq!(editor.ask("‸void f(int x) { end:; }", "semanticTokens/full")["data"], json!([0, 5, 1, 0, 0]));
}
