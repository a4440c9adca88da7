use super::*;

#[test]
fn the_life_of_a_server() {
    let mut editor = Editor::launch(&[]);
    assert_eq!(editor.request("shutdown", Value::Null).unwrap_err()["code"], -32002);
    let started = editor.request("initialize", json!({ "capabilities": {} })).unwrap();
    assert_eq!(started["capabilities"]["positionEncoding"], "utf-16");
    assert_eq!(editor.request("initialize", json!({})).unwrap_err()["code"], -32600);
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(editor.request("workspace/symbol", json!({ "query": "" })).unwrap_err()["code"], -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

#[test]
fn leaving_with_no_shutdown_gives_status_one() {
    let mut editor = Editor::new(&[]);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
    let mut editor = Editor::new(&[]);
    drop(editor.server.stdin.take());
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

#[test]
fn a_malformed_message_gets_an_error_and_the_server_lives_on() {
    let mut editor = Editor::new(&[]);
    for (bytes, id, code) in [
        (frame("{ not json"), json!(null), -32700),
        (b"Content-Length: 2\r\n\r\n\xff\xfe".to_vec(), json!(null), -32700),
        (b"Content-Length: 99999999999999999\r\n\r\n{}".to_vec(), json!(null), -32700),
        (frame("[1]"), json!(null), -32600),
        (frame(r#"{"id": 70}"#), json!(70), -32600),
        (frame(r#"{"id": "x", "method": "no/such"}"#), json!("x"), -32601),
        (frame(r#"{"id": 71, "method": "textDocument/hover", "params": 3}"#), json!(71), -32602),
    ] {
        editor.write(&bytes);
        let reply = editor.until(|reply| reply.get("error").is_some());
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(code)));
    }
    editor.notify("textDocument/didChange", json!({ "textDocument": 1 }));
    let unopened = json!({ "textDocument": { "uri": editor.uri("b.cl") } });
    assert_eq!(editor.request("textDocument/documentSymbol", unopened).unwrap_err()["code"], -32602);
    editor.set("a.cl", "int f(void) { return x; }");
    assert_eq!(editor.diagnostics("a.cl").len(), 1);
}

/// Long enough to check that what is written after it arrives meanwhile.
fn long_text() -> String {
    (0..4000).map(|index| format!("int f{index}(int x) {{ return x + {index}; }}\n")).collect()
}

#[test]
fn a_request_that_waits_can_be_cancelled() {
    let mut editor = Editor::new(&[]);
    editor.set("a.cl", &long_text());
    let at = json!({ "textDocument": { "uri": editor.uri("a.cl") }, "position": { "line": 0, "character": 4 } });
    let hover = |id| frame(&json!({ "id": id, "method": "textDocument/hover", "params": at }).to_string());
    editor.write(&[hover(101), hover(102), frame(r#"{"method": "$/cancelRequest", "params": {"id": 102}}"#)].concat());
    assert!(editor.until(|reply| reply["id"] == 101)["result"].is_object());
    assert_eq!(editor.until(|reply| reply["id"] == 102)["error"]["code"], -32800);
}

#[test]
fn a_search_does_not_delay_typing_and_can_be_cancelled() {
    let mut editor = Editor::new(&[("h.h", "int shared(void);")]);
    let large = format!("#include \"h.h\"\n{}int last(void) {{ return shared(); }}", long_text());
    (0..30).for_each(|number| editor.save(&format!("k{number}.cl"), &large));
    let text = "#include \"h.h\"\nint f(void) { return ‸shared(); }";
    editor.ask(text, "hover");
    let at = position(text.split(CURSOR).next().unwrap(), false);
    let params = json!({ "textDocument": { "uri": editor.uri("a.cl") }, "position": at, "newName": "other" });
    editor.write(&frame(&json!({ "id": 101, "method": "textDocument/rename", "params": params }).to_string()));
    assert!(editor.ask(text, "completion").is_object());
    editor.notify("$/cancelRequest", json!({ "id": 101 }));
    assert_eq!(editor.until(|reply| reply["id"] == 101)["error"]["code"], -32800);
}

#[test]
fn edits_that_outrun_the_check_are_checked_together() {
    let mut editor = Editor::new(&[]);
    editor.set("a.cl", &long_text());
    let origin = position("", false);
    (0..100).for_each(|_| editor.change("a.cl", json!([{ "range": { "start": origin, "end": origin }, "text": " " }])));
    let is_published = |message: &Value| message["params"]["diagnostics"].is_array();
    let skipped = std::iter::repeat_with(|| editor.until(is_published)).position(|it| it["params"]["version"] == 101);
    assert!(skipped.unwrap() < 50);
}

#[test]
fn columns_count_what_was_agreed() {
    for (offered, column) in [(json!(["utf-16"]), "2:17"), (json!(["utf-32", "utf-8"]), "2:20")] {
        let mut editor = Editor::with_capabilities(&[], json!({ "general": { "positionEncodings": offered } }));
        editor.set("a.cl", "int f(void) {\r\n/*é😀*/ return  x; }");
        assert_eq!(start(&editor.diagnostics("a.cl")[0]["range"]), column);
    }
}

#[test]
fn a_document_need_not_be_a_file() {
    let mut editor = Editor::new(&[("h.h", "int g(void);")]);
    let text = "#include \"h.h\"\nint f(int x) { return g() + ‸x + y; }";
    let found = editor.ask_with("untitled:Untitled-1", text, "definition", json!({})).unwrap();
    assert_eq!((found["uri"].as_str().unwrap(), start(&found["range"]).as_str()), ("untitled:Untitled-1", "2:11"));
    assert_eq!(editor.diagnostics("untitled:Untitled-1").len(), 1);
}

#[test]
fn a_uri_is_given_back_as_it_was_spelt() {
    let mut editor = Editor::new(&[]);
    let header = editor.uri("%68.h");
    editor.set(&header, "int g(void);");
    assert_eq!(editor.ask("#include \"h.h\"\nint f(void) { return ‸g(); }", "definition")["uri"], header);
}

fn range(line: usize, start: usize, end: usize) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[test]
fn text_that_is_not_unicode_stays_in_step() {
    let mut editor = Editor::new(&[]);
    for (text, column) in [
        (&br"\ud800"[..], "1:28"),
        (br"\udc00\ud83d\ud83d\ude00\\ud800", "1:37"),
        (b"\xed\xa0\x80", "1:28"),
        (b"\xe9\xe9", "1:29"),
    ] {
        editor.set("a.cl", "int f(void) { /**/ return x; }");
        let document = json!({ "uri": editor.uri("a.cl"), "version": editor.versions[&editor.uri("a.cl")] });
        let params =
            json!({ "textDocument": document, "contentChanges": [{ "range": range(0, 16, 16), "text": "@" }] });
        let message = json!({ "method": "textDocument/didChange", "params": params }).to_string();
        let body = message.split('@').map(str::as_bytes).collect::<Vec<_>>().join(text);
        editor.write(&[format!("Content-Length: {}\r\n\r\n", body.len()).into_bytes(), body].concat());
        editor.change("a.cl", json!([]));
        assert_eq!(start(&editor.diagnostics("a.cl")[0]["range"]), column);
    }
}

#[test]
fn an_edit_can_split_a_surrogate_pair() {
    let mut editor = Editor::new(&[]);
    editor.set("a.cl", "int f(void) { /*😀*/ return x; }");
    editor.change(
        "a.cl",
        json!([{ "range": range(0, 16, 17), "text": "" }, { "range": range(0, 28, 28), "text": "+y" }]),
    );
    let found = editor.diagnostics("a.cl");
    assert_eq!(found.iter().map(|found| start(&found["range"])).collect::<Vec<_>>(), ["1:28", "1:30"]);
}

/// This and the next test are sized so that quadratic time would exceed the harness's timeout.
#[test]
fn one_change_can_hold_very_many_edits() {
    const LINES: usize = 50_000;
    let mut editor = Editor::new(&[]);
    editor.set("a.cl", &("a line that becomes a comment\n".repeat(LINES) + "int f(void) { return x; }"));
    editor.change("a.cl", (0..LINES).map(|line| json!({ "range": range(line, 0, 1), "text": "//" })).collect());
    let found = editor.diagnostics("a.cl");
    assert_eq!((found.len(), start(&found[0]["range"])), (1, format!("{}:22", LINES + 1)));
}

#[test]
fn the_cursor_can_be_in_very_many_unclosed_calls() {
    let text = format!("int g(int a, int b);\nvoid f(void) {{ {}clamp(1, ‸", "g(1, ".repeat(100_000));
    assert_eq!(Editor::new(&[]).ask(&text, "signatureHelp")["activeParameter"], 1);
}
