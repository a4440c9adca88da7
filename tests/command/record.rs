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
