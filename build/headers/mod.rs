//! Turns the tables in `headers/` into static data. `headers/README.md` describes their format.

mod builtins;
mod forms;
mod macros;
mod output;
mod table;

use std::path::Path;
use std::{env, fs};

/// Types come before the functions that use them.
const TABLES: &[&str] = &[
    "types",
    "work_group",
    "math",
    "integer",
    "vector",
    "atomic",
    "image",
    "sub_group",
    "enqueue",
    "vendor",
    "motion",
];

pub fn generate() {
    println!("cargo::rerun-if-changed=headers");
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let read = |name: &str| fs::read_to_string(format!("headers/{name}.txt")).expect("the table should be readable");
    let write = |name: &str, text: String| fs::write(Path::new(&out).join(name), text).expect("OUT_DIR is writable");
    write("macros.rs", macros::generate(&read("macros")));

    let mut sets = table::Scope::default();
    table::read(&read("sets"), &mut sets);
    let definitions = TABLES.iter().flat_map(|name| table::read(&read(name), &mut sets.clone()));
    write("builtins.rs", builtins::generate(definitions));
}
