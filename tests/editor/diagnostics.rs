use super::*;

const VARIANTS: &str = "[variants]\nsingle = \"-DREAL=float\"\nbroken = \"-DREAL=nothing\"\n";

#[test]
fn an_edited_header_refreshes_what_includes_it() {
    let mut editor = Editor::new(&[("inc/h.h", "#define N 1")]);
    editor.set("a.cl", "#include \"inc/../inc/h.h\"\nint f(void) { return N; }");
    assert_eq!(editor.diagnostics("a.cl"), [] as [Value; 0]);
    editor.set("inc/h.h", "#define M 1");
    assert_eq!(start(&editor.next_diagnostics("a.cl")[0]["range"]), "2:22");
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("inc/h.h") } }));
    assert!(editor.next_diagnostics("a.cl").is_empty());
    editor.save("inc/h.h", "");
    assert_eq!(editor.next_diagnostics("a.cl").len(), 1);
}

#[test]
fn a_fault_in_a_closed_header_shows_there_until_it_is_gone() {
    let mut editor = Editor::new(&[("h.h", "\u{feff}int g(void) { return x; }")]);
    editor.set("a.cl", "#include \"h.h\"");
    let found = editor.next_diagnostics("h.h");
    assert_eq!(start(&found[0]["range"]), "1:22");
    assert_eq!(editor.place(&found[0]["relatedInformation"][0]["location"]), "a.cl:1:10");
    editor.set("a.cl", "");
    assert!(editor.next_diagnostics("h.h").is_empty());
}

#[test]
fn the_config_is_followed_as_it_changes() {
    let mut editor = Editor::new(&[]);
    editor.set("a.cl", "int f(void) { return N; }");
    assert_eq!(editor.diagnostics("a.cl").len(), 1);
    editor.save("clspir.toml", "options = \"-DN=1\"");
    assert!(editor.next_diagnostics("a.cl").is_empty());
    editor.set("clspir.toml", "\noptoins = 1");
    assert_eq!(start(&editor.diagnostics("clspir.toml")[0]["range"]), "2:1");
    assert!(strings(&editor.next_diagnostics("a.cl"), "message")[0].contains("clspir.toml:2"));
    assert!(editor.ask("int f(int x) { return ‸x; }", "hover").is_object());
}

#[test]
fn a_fragment_is_read_in_its_includer_or_concatenation() {
    let mut editor = Editor::new(&[
        ("clspir.toml", "concatenations = [[\"first.cl\", \"second.cl\"]]"),
        ("first.cl", "typedef int word;"),
        ("second.cl", ""),
        ("whole.cl", "typedef float real;\n#include \"part.h\"\n"),
        ("part.h", ""),
    ]);
    editor.set("second.cl", "word f(void) { return 1; }");
    assert!(editor.diagnostics("second.cl").is_empty());
    editor.set("part.h", "real g(void) { return 1; }");
    assert!(editor.diagnostics("part.h").is_empty());
    editor.set("whole.cl", "typedef float real;\n");
    assert_eq!(editor.next_diagnostics("part.h").len(), 1);
}

#[test]
fn a_fragment_is_read_through_all_its_includers_in_the_end() {
    let mut editor = Editor::new(&[("part.h", "")]);
    for number in 0..9 {
        editor.save(&format!("k{number}.cl"), "#define N 1\n#include \"part.h\"\n");
    }
    editor.save("z.cl", "#include \"part.h\"\n");
    editor.set("part.h", "int f(void) { return N; }\nint g(void) { return M; }");
    assert_eq!(editor.diagnostics("part.h").len(), 1);
    let all = editor.next_diagnostics("part.h");
    assert_eq!(all.iter().map(|found| start(&found["range"])).collect::<Vec<_>>(), ["2:22", "1:22"]);
    assert_eq!(editor.published[&editor.uri("part.h")]["version"], 1);

    // A change to a late includer is noticed.
    editor.save("z.cl", "#define N 1\n#define M 1\n#include \"part.h\"\n");
    assert_eq!(editor.next_diagnostics("part.h").len(), 1);
}

#[test]
fn limits_comments_and_the_baseline_hold_as_for_the_command() {
    let baseline =
        r#"{"version": 1, "findings": [{"path": "a.cl", "code": "W0415", "source": "*p /= 0;", "count": 1}]}"#;
    let mut editor =
        Editor::new(&[("clspir.toml", "devices = [\"embedded\", \"pocl\"]"), ("clspir-baseline.json", baseline)]);
    let lines = [
        "kernel void k(global float *f, global int *p) {",
        "*f *= 0.5; // clspir: allow(double-literal)",
        "*p /= 0;",
        "local int tile[512]; tile[0] = 0; }",
    ];
    editor.set("a.cl", &lines.join("\n"));
    assert_eq!(strings(&editor.diagnostics("a.cl"), "code"), ["E0830"]);
}

#[test]
fn errors_that_the_baseline_hides_do_not_use_up_the_limit() {
    let old: Vec<_> = (0..30).map(|index| format!("int f{index}(void) {{ return 1 / 0; }}")).collect();
    let entry = |source| json!({ "path": "a.cl", "code": "W0415", "source": source, "count": 1 });
    let baseline = json!({ "version": 1, "findings": old.iter().map(entry).collect::<Value>() }).to_string();
    let mut editor = Editor::new(&[("clspir.toml", "options = \"-Werror\""), ("clspir-baseline.json", &baseline)]);
    editor.set("a.cl", &format!("{}\nint g(void) {{ return unheard; }}", old.join("\n")));
    let found = editor.diagnostics("a.cl");
    assert_eq!(found.iter().map(|found| start(&found["range"])).collect::<Vec<_>>(), ["31:22"]);
}

#[test]
fn the_user_switches_variant_and_device() {
    let mut editor = Editor::new(&[("clspir.toml", VARIANTS)]);
    editor.set("a.cl", "REAL f(void) { return 1; }\n#ifndef cl_khr_fp64\n#error no doubles\n#endif\n");
    assert_eq!(editor.diagnostics("a.cl").len(), 1);
    let command = |name: &str, arguments| json!({ "command": format!("clspir.select{name}"), "arguments": arguments });
    assert!(editor.request("workspace/executeCommand", command("Variant", json!(["unheard"]))).is_err());
    editor.request("workspace/executeCommand", command("Variant", json!(["single"]))).unwrap();
    assert!(editor.next_diagnostics("a.cl").is_empty());

    editor.write(&frame(
        &json!({ "id": 0, "method": "workspace/executeCommand", "params": command("Device", json!([])) }).to_string(),
    ));
    let question = editor.until(|message| message["method"] == "window/showMessageRequest");
    assert!(strings(list(&question["params"]["actions"]), "title").contains(&"minimal-1.2"));
    editor.write(&frame(&json!({ "id": question["id"], "result": { "title": "minimal-1.2" } }).to_string()));
    assert!(strings(&editor.next_diagnostics("a.cl"), "message")[0].contains("no doubles"));
    let status = editor.request("clspir/status", json!({ "uri": editor.uri("a.cl") })).unwrap();
    assert_eq!([&status["variant"], &status["device"]], ["single", "minimal-1.2"]);
}

#[test]
fn a_quick_fix_corrects_the_text() {
    let (mut editor, text) = (Editor::new(&[]), "int f(int count) {\n  /* 😀 */ return cuont;\n}");
    editor.set("a.cl", text);
    let actions = editor.code_actions("a.cl", 1);
    assert_eq!(apply(text, &actions[0]["edit"]["changes"][editor.uri("a.cl")]), text.replace("cuont", "count"));
}

#[test]
fn names_are_classed_and_inactive_branches_dimmed() {
    let text = "#define N 2\n#if N > 2\nold text\n#endif\nint f(uint2 v) { return abs(v.x) + N; }";
    assert_eq!(
        Editor::new(&[]).tokens("a.cl", text),
        "N macro, N macro, old text comment, f function, uint2 type, v parameter, abs function, v parameter, x property, N macro"
    );
}

#[test]
fn a_watcher_reports_a_new_includer() {
    let capabilities = json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    let mut editor = Editor::with_capabilities(&[("part.h", "")], capabilities);
    let request = editor.until(|message| message["method"] == "client/registerCapability");
    assert_eq!(request["params"]["registrations"][0]["registerOptions"]["watchers"][0]["globPattern"], "**/*");
    editor.set("part.h", "real f(void) { return 1; }");
    assert_eq!(editor.diagnostics("part.h").len(), 1);
    for (text, kind, errors) in [("typedef float real;\n#include \"part.h\"", 1, 0), ("", 2, 1)] {
        editor.save("whole.cl", text);
        let changes = json!([{ "uri": editor.uri("whole.cl"), "type": kind }]);
        editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
        assert_eq!(editor.next_diagnostics("part.h").len(), errors);
    }
}

#[test]
fn a_changed_device_file_is_read_again() {
    let report = |extensions| {
        let device = json!({
            "CL_DEVICE_NAME": "test", "CL_DEVICE_VERSION": "OpenCL 1.2", "CL_DEVICE_OPENCL_C_VERSION": "OpenCL C 1.2",
            "CL_DEVICE_ADDRESS_BITS": 64, "CL_DEVICE_EXTENSIONS": extensions, "CL_DEVICE_PROFILE": "FULL_PROFILE",
            "CL_DEVICE_IMAGE_SUPPORT": false, "CL_DEVICE_LOCAL_MEM_SIZE": 32768, "CL_DEVICE_MAX_CONSTANT_ARGS": 8,
            "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": 65536, "CL_DEVICE_MAX_PARAMETER_SIZE": 1024,
            "CL_DEVICE_MAX_WORK_GROUP_SIZE": 256,
        });
        json!({ "platforms": [{}], "devices": [{ "online": [device] }] }).to_string()
    };
    let mut editor = Editor::new(&[("clspir.toml", "devices = \"gpu.json\""), ("gpu.json", &report(""))]);
    editor.set("a.cl", "#ifndef cl_khr_fp64\n#error no doubles\n#endif\n");
    assert!(strings(&editor.diagnostics("a.cl"), "message")[0].contains("no doubles"));
    editor.save("gpu.json", report("cl_khr_fp64"));
    assert!(editor.next_diagnostics("a.cl").is_empty());
}

#[test]
fn a_misspelled_device_is_reported() {
    let mut editor = Editor::launch(&[]);
    editor.request("initialize", json!({ "initializationOptions": { "device": "nvida" } })).unwrap();
    editor.set("a.cl", "kernel void k(void) {}");
    let message = editor.diagnostics("a.cl")[0]["message"].to_string();
    assert!(message.contains("`nvida`") && message.contains("nvidia"), "{message}");
}

#[test]
fn the_user_switches_among_the_programs_of_a_file() {
    let program =
        |name, ty| format!("[[programs]]\nname = \"{name}\"\nfiles = \"a.cl\"\nprelude = \"typedef {ty} real;\"\n");
    let mut config: String = ["p0", "p1", "p2"].map(|name| program(name, "float")).concat();
    config += &(program("vector", "float2") + "variants = { on = \"-DON\", off = \"\" }");
    let mut editor = Editor::new(&[("clspir.toml", &config), ("a.cl", "")]);
    editor.set("a.cl", "#ifdef ON\nfloat f(real x) { return x; }\n#endif");
    assert!(editor.diagnostics("a.cl").is_empty());
    assert_eq!(editor.next_diagnostics("a.cl").len(), 1, "the second pass covers the fourth program");
    let choices = editor.request("clspir/choices", json!({ "command": "clspir.selectProgram" })).unwrap();
    assert_eq!(choices, json!(["p0", "p1", "p2", "vector", "(as configured)"]));
    for (command, name, errors) in [("Program", "vector", 1), ("Variant", "off", 0)] {
        let params = json!({ "command": format!("clspir.select{command}"), "arguments": [name] });
        editor.write(&frame(&json!({ "id": 0, "method": "workspace/executeCommand", "params": params }).to_string()));
        assert_eq!(editor.next_diagnostics("a.cl").len(), errors);
    }
    let status = editor.request("clspir/status", json!({ "uri": editor.uri("a.cl") })).unwrap();
    assert_eq!([&status["program"], &status["variant"]], ["vector", "off"]);
}

#[test]
fn the_record_is_followed_as_it_changes() {
    let mut editor = Editor::new(&[("a.cl", "")]);
    editor.set("a.cl", "real f(void) { return N; }");
    assert!(!editor.diagnostics("a.cl").is_empty());
    let program = json!({"name": "a", "sources": [{"text": "t"}, {"file": "a.cl"}], "options": ["-DN=1"]});
    let record = json!({"version": 1, "programs": [program], "texts": {"t": ["typedef float real;"]}});
    editor.save("clspir-record.json", record.to_string());
    assert!(editor.next_diagnostics("a.cl").is_empty());
}

#[test]
fn a_save_or_an_unrelated_file_checks_nothing_again() {
    let mut editor = Editor::new(&[("a.cl", ""), ("b.cl", "")]);
    editor.set("a.cl", "#define N 1");
    editor.diagnostics("a.cl");
    editor.published.clear();
    editor.save("a.cl", "#define N 1");
    editor.save("b.cl", "#define M 1");
    editor.save("notes.md", "");
    let changes = [("a.cl", 2), ("b.cl", 2), ("notes.md", 1)]
        .map(|(name, kind)| json!({ "uri": editor.uri(name), "type": kind }));
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    // Checks run in order, so any that the notification caused ends before these do.
    for text in ["", " "] {
        editor.set("main.py", text);
        editor.diagnostics("main.py");
    }
    assert!(!editor.published.contains_key(&editor.uri("a.cl")));
}

#[test]
fn a_fault_in_a_shared_header_shows_once_until_its_last_includer_closes() {
    let mut editor = Editor::new(&[("h.h", "int g(void) { return x; }")]);
    for name in ["a.cl", "b.cl"] {
        editor.set(name, "#include \"h.h\"");
        editor.diagnostics(name);
    }
    for (name, count) in [("a.cl", 1), ("b.cl", 0)] {
        editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri(name) } }));
        editor.next_diagnostics(name);
        assert_eq!(list(&editor.published[&editor.uri("h.h")]["diagnostics"]).len(), count);
    }
}

#[test]
fn an_edited_directive_checks_only_what_it_may_affect() {
    let mut editor = Editor::new(&[("a.cl", "#if 0\n#include \"h.h\"\n#endif"), ("b.cl", ""), ("h.h", "")]);
    for (name, text) in [("a.cl", "#if 0\n#include \"h.h\"\n#endif"), ("b.cl", ""), ("h.h", "real f(void);")] {
        editor.set(name, text);
        assert_eq!(editor.diagnostics(name).len(), usize::from(name == "h.h"));
    }
    editor.published.clear();
    editor.set("a.cl", "#if 1\ntypedef int real;\n#include \"h.h\"\n#endif");
    assert!(editor.next_diagnostics("h.h").is_empty());
    // Checks run in order, so any that the edit caused ends before this one does.
    editor.set("main.py", "");
    editor.diagnostics("main.py");
    assert!(!editor.published.contains_key(&editor.uri("b.cl")));
}

#[test]
fn a_header_is_checked_within_the_string_that_has_come_to_include_it() {
    let host =
        |start: &str| format!("K = '''\n{start}\nkernel void k(global int *p) {{}}\n'''\ncl.Program(c, K).build()\n");
    let header = "T f(void) { return 1; }\n";
    let mut editor = Editor::new(&[("k.py", &host("")), ("h.h", header)]);
    editor.set("k.py", &host(""));
    editor.set("h.h", header);
    assert_eq!(editor.diagnostics("h.h").len(), 1);
    editor.set("k.py", &host("typedef int T;\n#include \"h.h\""));
    while !editor.next_diagnostics("h.h").is_empty() {}
}
