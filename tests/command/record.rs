//! Reading a record, which needs no runtime. `tests/record` makes real ones.

use serde_json::{Value, json};

use crate::Folder;

const RECORD: &str = "clspir-record.json";
const KERNEL: &str = "kernel void k(global real *p) { *p = SCALE; }\n";

fn project(program: Value) -> Folder {
    let record = json!({"version": 1, "programs": [program], "texts": {"prelude": ["typedef float real;"]}});
    let folder = Folder::new();
    folder.write("bad.cl", "").write("sub/k.cl", KERNEL).write(RECORD, format!("{record:#}"));
    folder
}

fn program() -> Value {
    json!({"name": "scaled", "sources": [{"text": "prelude"}, {"file": "sub/k.cl"}], "options": ["-DSCALE=2", "-Werror", "-cl-unheard-of"]})
}

#[test]
fn a_record_gives_its_files_their_programs() {
    let folder = project(program());
    for paths in ["sub/k.cl", "sub", ".", RECORD] {
        folder.run(&format!("check --deny-warnings {paths}")).says(0, "");
    }
    folder.run("check --no-config sub/k.cl").says(1, "real");
    folder.run("build . -o out").says(0, "");
    assert!(folder.path("out/scaled.bc").exists() && !folder.path("out/sub/k.bc").exists());
}

#[test]
fn a_config_adds_its_warnings_and_variants_and_not_its_macros() {
    let folder = project(program());
    folder.write("sub/k.cl", KERNEL.replace("{ ", "{ int spare; "));
    folder
        .write("sub/clspir.toml", "options = '-Dreal=void -Wunused-variable'")
        .run("check sub/k.cl")
        .says(0, "unused-variable");
    folder.write("sub/clspir.toml", "[variants]\nbroken = '-Dreal=int -DSCALE=+'").run("check sub/k.cl").says(1, "1:");
}

#[test]
fn stored_text_is_reported_and_never_fixed() {
    let folder = project(program());
    let record = r#"{"version": 1, "programs": [{"name": "p", "sources": [{"text": "t"}]}],
        "texts": {"t": ["/* \ud83d\ude00 \" \u00e9 */", "float f(float4 c) {\treturn c.r; }"]}}"#;
    folder
        .write(RECORD, record)
        .run(&format!("check --fix --format=short {RECORD}"))
        .says(0, "clspir-record.json:2:88: warning");
    assert_eq!(folder.read(RECORD), record.as_bytes());
}

fn template(body: Value) -> Value {
    json!({"name": "filled", "sources": [{"file": "k.cc", "replacements": {"PRELUDE": [{"text": "prelude"}], "BODY": [body], "EXTRA": []}}]})
}

#[test]
fn a_template_is_filled_in_and_findings_point_at_each_file() {
    let folder = project(template(json!({"file": "body.cc"})));
    let kernel = "PRELUDE\n// BODY\nkernel void k(global real *p EXTRA) { BODY *p = 1; }\n";
    folder.write("sub/k.cl", "").write("k.cc", kernel).write("body.cc", "#if 1\np++;\n#endif");
    folder.run("check --deny-warnings .").says(0, "0 errors");
    folder.run("build k.cc -MD -o k.bc").says(0, "");
    assert!(String::from_utf8(folder.read("k.d")).unwrap().contains("body.cc"));
    folder.write("body.cc", "\nq++; // note").run("check --format=short body.cc").says(1, "body.cc:2:1: error");
    folder.write("k.cc", kernel.replace("1;", "x;")).run("check --format=short .").says(1, "k.cc:3:49: error");
}

#[test]
fn a_template_past_the_limit_is_refused() {
    let nested =
        (0..8).fold(json!({"text": "prelude"}), |inner, _| json!({"file": "k.cc", "replacements": {"BODY": [inner]}}));
    project(template(nested)).write("k.cc", "BODY ".repeat(100)).run("check k.cc").says(2, "larger than 16 MiB");
}

#[test]
fn errors_in_a_source_that_the_record_lacks_come_with_advice() {
    let folder = project(program());
    folder.write("other.cl", KERNEL).run("check .").says(1, "the record lacks 1 source with errors");
    assert!(!folder.write("sub/k.cl", "int int;").run("check sub").stderr.contains("lacks"));
}

#[test]
fn an_unusable_entry_is_a_clear_error() {
    for (key, value, words) in [
        ("sources", json!([{"text": "absent"}]), "it has no text `absent`"),
        ("sources", json!([{"file": "gone.cl"}]), "cannot read `gone.cl`"),
        ("sources", json!([{"file": "good.cl", "string": "s"}]), "no string"),
        ("sources", json!([{"path": "sub/k.cl"}]), "a source must have `file` or `text`"),
        ("devices", json!(["absent"]), "it has no device `absent`"),
    ] {
        let mut program = program();
        program[key] = value;
        project(program).run("check .").says(2, words);
    }
    project(json!({"name": "empty", "sources": []})).run(&format!("check {RECORD}")).says(0, "");
}

#[test]
fn a_fix_after_stored_text_is_judged_by_its_own_file() {
    let program = json!({"name": "p", "sources": [{"text": "prelude"}, {"file": "a.cl"}, {"file": "b.cl"}]});
    let either = "#ifdef STRUCT\ntypedef struct { float r; } T;\n#else\ntypedef float4 T;\n#endif\n\
                  float f(T v) { return v.r; }\n";
    let folder = project(program);
    folder.write("a.cl", either).write("b.cl", "float g(float4 v) { return v.g; }\n");
    folder.run(&format!("check --fix {RECORD}")).says(0, "applied 1 fix to `b.cl`");
    assert_eq!(folder.read("a.cl"), either.as_bytes());
    assert_eq!(folder.read("b.cl"), b"float g(float4 v) { return v.y; }\n");
}

#[test]
fn a_record_whose_files_are_all_excluded_says_so() {
    let folder = project(program());
    folder
        .write("clspir.toml", "exclude = 'k.cl'")
        .run("check .")
        .says(0, "no program that the config does not exclude");
}

#[test]
fn no_fix_rests_on_a_type_that_the_host_generates() {
    let program = json!({"name": "p", "sources": [{"text": "t"}, {"file": "a.cl"}]});
    let record = json!({"version": 1, "programs": [program], "texts": {"t": ["typedef float4 T;"]}});
    let (folder, source) = (Folder::new(), "float f(T v) { return v.r; }\n");
    folder.write("a.cl", source).write(RECORD, record.to_string()).run("check --fix a.cl").says(0, "W0413");
    let program = json!({"name": "p", "sources": [{"file": "b.cl"}], "headers": {"t.h": {"text": "t"}}});
    let record = json!({"version": 1, "programs": [program], "texts": record["texts"]});
    folder.write("b.cl", format!("#include \"t.h\"\n{source}")).write(RECORD, record.to_string());
    folder.run("check --diff b.cl").says(0, "W0413");
    folder.write("sub/a.cl", source);
    folder.write("sub/clspir.toml", "[[programs]]\nname = 'p'\nprelude = 'typedef float4 T;'\nfiles = ['a.cl']");
    folder.run("check --fix sub").says(0, "W0413");
    assert_eq!([folder.read("a.cl"), folder.read("sub/a.cl")], [source.as_bytes(); 2]);
}
