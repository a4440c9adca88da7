//! Generates the parser's tables and actions.

use std::path::PathBuf;
use std::{env, fs};

/// Writes `opencl.rs` into the build folder.
///
/// `syntax::machine` runs the tables itself, so that it can try out repairs and go back. For that, the functions that
/// LALRPOP keeps private are opened up and may be inlined, and the values on the stack are made `Copy`.
pub fn generate() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    println!("cargo::rerun-if-changed=grammar");
    lalrpop::Configuration::new().set_out_dir(&out).force_build(true).process_dir("grammar").expect("a sound grammar");
    let path = out.join("opencl.rs");
    let code = fs::read_to_string(&path)
        .expect("the generated parser")
        .replace("\nmod __parse__", "\npub(super) mod __parse__")
        .replace("\n    fn __", "\n    #[inline] pub(crate) fn __")
        .replace("\nfn __action", "\n#[inline] fn __action")
        .replace("\n    const __", "\n    pub(crate) const __")
        .replace("\n    struct __", "\n    pub(crate) struct __")
        .replace("pub(crate) enum __Symbol", "#[derive(Clone, Copy)] pub(crate) enum __Symbol");
    fs::write(path, code).expect("a writable build folder");
}
