//! Turns the tables in `headers/` into static data. `headers/README.md` describes their format.

mod macros;
mod output;
#[allow(dead_code, reason = "the build script only places names; the library finds them")]
#[path = "../../src/base/static_names.rs"]
mod static_names;

use std::path::Path;
use std::{env, fs};

pub fn generate() {
    println!("cargo::rerun-if-changed=headers");
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let read = |name: &str| fs::read_to_string(format!("headers/{name}.txt")).expect("the table should be readable");
    let write = |name: &str, text: String| fs::write(Path::new(&out).join(name), text).expect("OUT_DIR is writable");
    write("macros.rs", macros::generate(&read("macros")));
}
