//! What users have stored with a released version still gives its result.
//!
//! Each folder here has a project with a config, a baseline and suppression comments, and what that version printed.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// Asserts that `new` has all that `old` has, apart from the wording of messages.
fn assert_extends(new: &Value, old: &Value, pointer: &str) {
    match old {
        Value::Object(fields) => {
            for (key, value) in fields.iter().filter(|(key, _)| *key != "message") {
                assert_extends(&new[key], value, &format!("{pointer}/{key}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(new.as_array().map(Vec::len), Some(items.len()), "{pointer}");
            items
                .iter()
                .enumerate()
                .for_each(|(index, item)| assert_extends(&new[index], item, &format!("{pointer}/{index}")));
        }
        Value::String(text) => {
            assert_eq!(new.as_str().map(|new| new.replace('\\', "/")).as_ref(), Some(text), "{pointer}")
        }
        _ => assert_eq!(new, old, "{pointer}"),
    }
}

#[test]
fn a_project_of_the_first_release_gives_the_same_result() {
    let folder = Path::new("tests/command/released/0.1");
    for (command, path, expected) in [("check", ".", "findings.json"), ("info", "main.cl", "info.json")] {
        let mut clspir = Command::new(env!("CARGO_BIN_EXE_clspir"));
        let output =
            clspir.current_dir(folder.join("project")).args([command, "--format=json", path]).output().unwrap();
        let old = serde_json::from_slice(&std::fs::read(folder.join(expected)).unwrap()).unwrap();
        assert_extends(&serde_json::from_slice(&output.stdout).unwrap(), &old, expected);
    }
}
