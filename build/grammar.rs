//! Generates the parser's tables and actions.

use std::path::PathBuf;
use std::{env, fs};

/// The changes to LALRPOP's output, which is why `Cargo.toml` pins its version exactly.
///
/// `syntax::automaton` runs the tables itself, so that it can try out repairs and backtrack. For that, the items that
/// LALRPOP keeps private become visible and inlinable, and the values on the stack become `Copy`.
const PATCHES: [(&str, &str); 6] = [
    ("\nmod __parse__", "\npub(super) mod __parse__"),
    ("\n    fn __", "\n    #[inline] pub(crate) fn __"),
    ("\nfn __action", "\n#[inline] fn __action"),
    ("\n    const __", "\n    pub(crate) const __"),
    ("\n    struct __", "\n    pub(crate) struct __"),
    ("pub(crate) enum __Symbol", "#[derive(Clone, Copy)] pub(crate) enum __Symbol"),
];

/// Writes `opencl.rs` into the build folder.
pub fn generate() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    println!("cargo::rerun-if-changed=grammar");
    lalrpop::Configuration::new().set_out_dir(&out).force_build(true).process_dir("grammar").expect("a valid grammar");
    let path = out.join("opencl.rs");
    let mut code = fs::read_to_string(&path).expect("the generated parser");
    for (old, new) in PATCHES {
        assert!(code.contains(old), "LALRPOP's output no longer contains {old:?}");
        code = code.replace(old, new);
    }
    fs::write(path, code).expect("a writable build folder");
}
