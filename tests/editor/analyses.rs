//! What the work-group analyses show in the editor.

use super::*;

const REVERSE: &str = "kernel __attribute__((reqd_work_group_size(64, 1, 1))) void k(global float *data) {
    local float tile[64];
    size_t id = get_local_id(0);
    tile[id] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[63 - id];
}";

#[test]
fn hover_tells_which_work_items_agree_on_a_value() {
    let mut editor = Editor::new(&[("h.h", "\nint item(void) { return get_global_id(0); }")]);
    for (code, sentence) in [
        ("int ‸twice = 2 * n; *out = twice;", "The same for the whole work-group, and in every work-group."),
        ("*out = ‸group;", "but not in every work-group: it depends on `get_group_id(0)` on line 3."),
        (
            "int x = n + id; *out = ‸x;",
            "Can differ between the work-items of a work-group: it depends on `get_local_id(0)` on line 3.",
        ),
        ("int x = 0; ‸x += id; *out = x;", "Can differ"),
        ("int x = 0; if (id < 2) x = 1; *out = ‸x;", "Can differ"),
        (
            "int i; for (i = 0; i < id; i++) {} int ‸after = i; *out = after;",
            "it depends on `get_local_id(0)` on line 3.",
        ),
        ("int i = 0; do i++; while (i < id); *out = ‸i;", "it depends on `get_local_id(0)` on line 3."),
        ("int i; for (i = 0; i < id; i++) {} int ‸twice = 2 * i; *out = twice;", "`get_local_id(0)` on line 3."),
        ("*out = ‸item();", "`get_global_id(0)` on line 2 of `h.h`."),
    ] {
        let head = "#include \"h.h\"\nkernel void k(global int *out, int n) {\nint id = get_local_id(0), group = get_group_id(0);";
        let hover = editor.ask(&format!("{head}\n{code} }}"), "hover")["contents"]["value"].to_string();
        assert!(hover.contains(sentence), "{code}: {hover}");
    }
}

#[test]
fn hover_looks_into_the_helpers_that_a_value_depends_on() {
    let helpers = "int first(int a, int b) { return a; }\nvoid set(int *p, int a, int b) { *p = a; }";
    let mut editor = Editor::new(&[]);
    for (code, sentence) in [
        ("int x = first(n, id); *out = ‸x;", "The same for the whole work-group"),
        ("int x; set(&x, n, id); *out = ‸x;", "The same for the whole work-group"),
        ("int x; set(&x, id, n); *out = ‸x;", "it depends on `get_local_id(0)` on line 3."),
        ("int x = 0; if (first(n, id)) x = 1; *out = ‸x;", "The same for the whole work-group"),
    ] {
        let text = format!("{helpers}\nkernel void k(global int *out, int n) {{ int id = get_local_id(0); {code} }}");
        let hover = editor.ask(&text, "hover")["contents"]["value"].to_string();
        assert!(hover.contains(sentence), "{code}: {hover}");
    }
}

#[test]
fn a_code_lens_gives_memory_and_the_race_verdict() {
    let mut editor = Editor::new(&[]);
    let title = |editor: &mut Editor, text: &str| {
        let lenses = editor.ask(&format!("‸{text}"), "codeLens");
        assert_eq!((list(&lenses).len(), &lenses[0]["range"]["start"]["line"]), (1, &json!(0)));
        lenses[0]["command"]["title"].as_str().unwrap().to_owned()
    };
    assert_eq!(title(&mut editor, REVERSE), "local: 256 bytes · constant: 0 bytes · proved free of local races");
    assert!(title(&mut editor, &REVERSE.replace("barrier(CLK_LOCAL_MEM_FENCE);", "")).contains("· racy: "));
    assert_eq!(title(&mut editor, &REVERSE.replace("63", "unheard")), "has errors");
    let racy = title(&mut editor, "kernel void k(global int *p) { size_t i = get_global_id(0); p[i] = p[i + 1]; }");
    assert!(racy.contains("· global race: work-item ") && racy.ends_with("· proved free of local races"), "{racy}");
    editor.set("clspir.toml", "devices = \"minimal-1.2\"");
    assert!(title(&mut editor, REVERSE).starts_with("local: 256 of 32768 bytes · constant: 0 of 65536 bytes"));
}

#[test]
fn a_race_links_both_accesses_and_a_barrier_links_its_condition() {
    let mut editor = Editor::new(&[]);
    for (barrier, lines) in [("", [3, 5]), ("if (id < 8)\nbarrier(CLK_LOCAL_MEM_FENCE);", [4, 5])] {
        editor.set("a.cl", &REVERSE.replace("barrier(CLK_LOCAL_MEM_FENCE);", barrier));
        let found = editor.diagnostics("a.cl").remove(0);
        let related = list(&found["relatedInformation"]).iter().map(|it| &it["location"]["range"]);
        let linked: Vec<_> = related.chain([&found["range"]]).map(|range| &range["start"]["line"]).collect();
        assert!(lines.iter().all(|&line| linked.contains(&&json!(line))), "{found}");
    }
}

#[test]
fn a_new_error_is_published_before_the_analyses_and_their_findings_stay() {
    let (mut editor, racy) = (Editor::new(&[]), REVERSE.replace("barrier(CLK_LOCAL_MEM_FENCE);", ""));
    let lines =
        |found: Vec<Value>| found.iter().map(|it| it["range"]["start"]["line"].as_u64().unwrap()).collect::<Vec<_>>();
    editor.set("a.cl", &racy);
    let [race] = lines(editor.diagnostics("a.cl"))[..] else { panic!("there should be one race") };
    editor.set("a.cl", &format!("int f(void) {{ return x; }}\n{racy}"));
    assert_eq!(lines(editor.diagnostics("a.cl")), [0, race + 1]);
    editor.set("a.cl", REVERSE);
    editor.code_actions("a.cl", 0);
    assert!(editor.diagnostics("a.cl").is_empty());
    editor.set("a.cl", &format!("int f(void) {{ return x; }}\n{racy}"));
    assert_eq!(lines(editor.diagnostics("a.cl")), [0]);
    assert_eq!(lines(editor.next_diagnostics("a.cl")), [0, race + 1]);
}

#[test]
fn an_error_is_published_before_the_rest_of_a_long_file_is_checked() {
    let mut editor = Editor::new(&[]);
    let lines = |found: Vec<Value>| Vec::from_iter(found.iter().map(|it| it["range"]["start"]["line"].clone()));
    let filler: String = (0..1000).map(|index| format!("int f{index}(void) {{ return 0; }}\n")).collect();
    let text = |first: &str| format!("{first}\n{filler}int last(void) {{ return y; }}\n");
    editor.set("a.cl", &text(""));
    assert_eq!(lines(editor.diagnostics("a.cl")), [1001]);
    editor.set("a.cl", &text("constant int y = 1;\nint first(void) { return x; }"));
    assert_eq!(lines(editor.diagnostics("a.cl")), [1, 1002]);
    assert_eq!(lines(editor.next_diagnostics("a.cl")), [1]);
}
