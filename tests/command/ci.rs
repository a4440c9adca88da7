//! Formats for programs, suppression and baselines.

use serde_json::{Value, json};

use crate::{Folder, Ran};

/// It has W0413, whose fix is safe.
pub const RED: &str = "float red(float4 c) { return c.r; }\n";
const GREEN: &str = "float green(float4 c) { return c.g; }\n";
const BASELINE: &str = "clspir-baseline.json";

pub fn document(ran: &Ran) -> Value {
    serde_json::from_slice(&ran.stdout).unwrap()
}

/// The path and line of each finding.
fn found(folder: &Folder, words: &str) -> Vec<String> {
    let place =
        |place: &Value| format!("{}:{}", place["path"].as_str().unwrap(), place["start"]["line"]).replace('\\', "/");
    let report = document(&folder.run(&format!("check --format=json {words}")));
    report["findings"].as_array().unwrap().iter().map(|finding| place(&finding["place"])).collect()
}

#[test]
fn warnings_fail_the_run_on_request() {
    let folder = Folder::new();
    folder.write("red.cl", RED).run("check red.cl").says(0, "W0413");
    folder.run("check --deny-warnings red.cl").says(1, "warning[W0413]");
    folder.run("check --deny-warnings good.cl").bytes();
}

#[test]
fn a_clean_run_is_a_document_too() {
    let folder = Folder::new();
    assert_eq!(document(&folder.run("check --format=json good.cl")), json!({"version": 1, "findings": []}));
    assert_eq!(document(&folder.run("check --format=sarif good.cl"))["runs"][0]["results"], json!([]));
    assert_eq!(folder.run("check --format=github good.cl").text(), "");
    folder.run("build --format=json good.cl -o -").says(2, "standard output");
}

#[test]
#[cfg(unix)]
fn odd_paths_and_messages_stay_text() {
    let (folder, name) = (Folder::new(), "a \"b\",%0A\n::error::é.cl");
    folder.write(name, "#warning 100% {0} [x](1) \x1b ::stop\n");
    let run = |format| Ran::from(folder.command("check").args([format, name]).output().unwrap());

    let finding = &document(&run("--format=json"))["findings"][0];
    assert_eq!((&finding["place"]["path"], &finding["severity"]), (&json!(name), &json!("warning")));
    assert!(finding["message"].as_str().unwrap().ends_with("100% {0} [x](1) \x1b ::stop"));

    let result = &document(&run("--format=sarif"))["runs"][0]["results"][0];
    let uri = &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert_eq!(uri, "a%20%22b%22%2C%250A%0A%3A%3Aerror%3A%3A%C3%A9.cl");
    assert!(result["message"]["text"].as_str().unwrap().contains(r"{{0}} \[x\](1)"));

    let line = run("--format=github").text();
    assert!(line.starts_with("::warning file=a \"b\"%2C%250A%0A%3A%3Aerror%3A%3Aé.cl,line=1,"), "{line}");
    assert!(line.ends_with("100%25 {0} [x](1) ␛ ::stop\n") && line.lines().count() == 1, "{line}");
}

#[test]
fn every_sarif_result_has_a_location_in_a_file() {
    let ran = Folder::new().write("a.cl", RED).run("check --format=sarif -Wsuch-warning -DA=1 -DA=2 a.cl");
    let run = &document(&ran)["runs"][0];
    let uri = |result: &Value| result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].clone();
    assert_eq!(Vec::from_iter(run["results"].as_array().unwrap().iter().map(uri)), ["a.cl"]);
    assert!(run["invocations"][0]["toolConfigurationNotifications"].to_string().contains("such-warning"));
}

#[test]
fn code_hosts_get_paths_without_dots() {
    let folder = Folder::new();
    folder.write("include/h.h", RED).write("src/a.cl", "#include \"../include/h.h\"\n");
    let output = |words| String::from_utf8(folder.run(&format!("check {words} .")).stdout).unwrap();
    assert!(output("--format=sarif").contains(r#""uri": "include/h.h""#) && !output("--format=sarif").contains("../"));
    assert!(output("--format=github").contains("file=include/h.h,"));
    assert!(output("--diff").starts_with("--- a/include/h.h\n"));
}

#[test]
fn a_comment_that_one_unit_uses_is_not_unused() {
    let folder = Folder::new();
    folder.write("a.cl", "float half_of(float x) { return x * 0.5; } // clspir: allow(double-literal)\n");
    folder.run("check --device=nvidia a.cl").says(0, "W0821");
    folder.run("check --device=nvidia --device=minimal-1.2 a.cl").bytes();

    folder.write("h.h", "float get(T c) { return c.r; } /* clspir: allow(W0413) */\r\n");
    folder.write("vector.cl", "#define T float4\n#include \"h.h\"\n");
    folder.write("in/struct.cl", "typedef struct { float r; } T;\n#include \"../h.h\"\n");
    folder.run("check in/struct.cl").says(0, "W0821");
    folder.run("check in/struct.cl vector.cl").bytes();
}

#[test]
fn a_baseline_hides_old_findings_wherever_they_move() {
    let folder = Folder::new();
    folder.write("src/a.cl", RED).run("check --update-baseline src").says(0, "");
    let entry = json!({"path": "src/a.cl", "code": "W0413", "source": RED.trim(), "count": 1});
    assert_eq!(
        serde_json::from_slice::<Value>(&folder.read(BASELINE)).unwrap(),
        json!({"version": 1, "findings": [entry]})
    );

    let moved = format!("\r\n{GREEN}\t{}\r\n", RED.trim().replace("{ ", "{"));
    let elsewhere = Folder::new();
    elsewhere.write(BASELINE, folder.read(BASELINE)).write("src/a.cl", moved);
    assert_eq!(found(&elsewhere, "src"), ["src/a.cl:2"]);
    assert_eq!(found(&elsewhere, "--no-baseline src"), ["src/a.cl:2", "src/a.cl:3"]);

    let mut from_inside = folder.command("check --deny-warnings a.cl");
    Ran::from(from_inside.current_dir(folder.path("src")).output().unwrap()).bytes();
}

#[test]
fn a_baseline_counts_and_never_hides_new_errors() {
    let folder = Folder::new();
    let repeated = |count| format!("void f(float4 c) {{\n{}}}\n", "c.r = 1;\n".repeat(count));
    folder.write("a.cl", repeated(30)).run("check -Werror --update-baseline a.cl bad.cl").says(1, "E0301");
    folder.run("check -Werror a.cl").bytes();
    assert_eq!(found(folder.write("a.cl", repeated(31)), "-Werror a.cl bad.cl"), ["a.cl:32", "bad.cl:1"]);
}

#[test]
fn an_update_keeps_the_entries_of_other_files() {
    let folder = Folder::new();
    folder.write("a.cl", RED).write("b.cl", RED).write("c.cl", RED);
    folder.run("check --baseline=old.json a.cl").says(2, "there is no baseline");
    folder.run("check --baseline=old.json --update-baseline a.cl b.cl c.cl").says(0, "");
    std::fs::remove_file(folder.path("c.cl")).unwrap();
    folder.write("a.cl", "").run("check --baseline=old.json --update-baseline a.cl").says(0, "");
    folder.write("a.cl", RED).write("c.cl", RED);
    assert_eq!(found(&folder, "--baseline=old.json a.cl b.cl c.cl"), ["a.cl:1", "c.cl:1"]);
}

#[test]
fn an_unusable_baseline_is_refused_and_kept() {
    let folder = Folder::new();
    for (text, words) in [(r#"{"version": 2, "files": {}}"#, "it has version 2"), ("<<<<<<< HEAD", "line 1")] {
        folder.write("a.cl", RED).write(BASELINE, text).run("check a.cl").says(2, words);
        folder.run("check --update-baseline a.cl").says(2, words);
        assert_eq!(folder.read(BASELINE), text.as_bytes());
    }
}

#[test]
fn an_update_drops_nothing_that_an_error_may_hide() {
    let folder = Folder::new();
    folder.write("a.cl", RED).run("check --update-baseline a.cl").says(0, "");
    folder.write("a.cl", format!("#include \"gone.h\"\n{RED}")).run("check --update-baseline a.cl").says(1, "gone.h");
    folder.write("a.cl", RED).run("check --deny-warnings a.cl").says(0, "");
}

#[test]
fn an_update_keeps_the_entries_that_its_run_cannot_see() {
    let folder = Folder::new();
    folder.write("include/h.h", RED).write("include/own.cl", "").write("src/a.cl", "#include \"../include/h.h\"\n");
    folder.write("src/b.cl", "void f(void) { int unused; }\n").write("bad.cl", GREEN);
    folder.run("check -Wall --update-baseline .").says(0, "");
    let full = folder.read(BASELINE);
    for words in ["include", "-w .", "-Wno-opencl-unsupported-rgba .", "."] {
        folder.run(&format!("check --update-baseline {words}")).says(0, "");
        assert_eq!(folder.read(BASELINE), full, "{words}");
    }
    let codes = || {
        Vec::from_iter(
            ["W0413", "unused"].map(|text| String::from_utf8(folder.read(BASELINE)).unwrap().matches(text).count()),
        )
    };
    folder.write("include/h.h", "").run("check -w --update-baseline include").says(0, "");
    assert_eq!(codes(), [1, 1]);
    folder
        .write("src/b.cl", "/*\nvoid f(void) { int unused; }\n*/\n")
        .run("check -Wall --update-baseline src")
        .says(0, "");
    assert_eq!(codes(), [1, 0]);
}

#[test]
fn an_update_keeps_the_entries_that_other_macros_compile() {
    let folder = Folder::new();
    folder.write("bad.cl", "").write("a.cl", "kernel void k(global float4 *v) {\n#ifdef A\n    v->r = 1;\n#endif\n}\n");
    folder.run("check --update-baseline -DA .").says(0, "");
    folder.run("check --update-baseline .").says(0, "");
    folder.run("check --deny-warnings -DA .").says(0, "0 warnings");
}

#[test]
#[cfg(unix)]
fn updates_at_the_same_time_all_count() {
    let (folder, names) = (Folder::new(), Vec::from_iter((0..12).map(|index| format!("{index}.cl"))));
    names.iter().for_each(|name| _ = folder.write(name, RED));
    let start = |name| folder.command(&format!("check --update-baseline {name}")).spawn().unwrap();
    for child in Vec::from_iter(names.iter().map(start)) {
        Ran::from(child.wait_with_output().unwrap()).says(0, "wrote");
    }
    folder.run(&format!("check --deny-warnings {}", names.join(" "))).bytes();
}

#[test]
fn a_compilation_database_gives_options_for_the_preprocessor() {
    let folder = Folder::new();
    folder.write("compile_flags.txt", "-Wp,-DM=1,-DN=2\n").write("a.cl", "constant int sum = M + N;");
    folder.run("check a.cl").says(0, "");
}

#[test]
fn a_compilation_database_gives_every_kind_of_include_folder() {
    let folder = Folder::new();
    let includes = ["a", "b", "c", "d"].map(|name| {
        folder.write(&format!("{name} dir/{name}.h"), "");
        format!("#include <{name}.h>\n")
    });
    let arguments = ["cc", "-isystem../a dir", "-idirafter", "../b dir", "@outer.rsp", "@absent.modmap", "../k.cl"];
    let commands = json!([{ "directory": "build", "file": "../k.cl", "arguments": arguments }]);
    folder.write("k.cl", includes.concat()).write("compile_commands.json", commands.to_string());
    folder
        .write("build/outer.rsp", "\"--include-directory=../c dir\"\r\n@inner.rsp")
        .write("build/inner.rsp", "-I'../d dir'");
    folder.run("check k.cl").bytes();
    folder.write("build/inner.rsp", "@outer.rsp").run("check k.cl").says(2, "response files");
}

#[test]
fn an_update_keeps_the_entries_of_a_prelude() {
    let folder = Folder::new();
    folder.write("clspir.toml", format!("[[programs]]\nname = 'p'\nprelude = '{}'\nfiles = ['good.cl']", RED.trim()));
    folder.run("check --update-baseline good.cl").says(0, "");
    folder.write("other.cl", "").run("check --update-baseline other.cl").says(0, "");
    folder.run("check --deny-warnings good.cl").bytes();
}
