//! Links the command statically and at a fixed address on Linux. Loading and relocating would otherwise take longer
//! than checking a small file does. `CLSPIR_LINK=dynamic` turns this off.
//!
//! `-C target-feature=+crt-static` would do this, but a package cannot ask for it, and set in a Cargo configuration it
//! breaks procedural macros. So the shared libraries that rustc names are shadowed, for binaries only, by linker
//! scripts that name their archives.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const SHARED_LIBRARIES: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];
const ARCHIVES: [&str; 4] = ["libm.a", "libc.a", "libgcc_eh.a", "libgcc.a"];

pub fn request() {
    println!("cargo::rerun-if-env-changed=CLSPIR_LINK");
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    let variable = |name| env::var(name).unwrap_or_default();
    match variable("CLSPIR_LINK").as_str() {
        "" => {}
        "dynamic" => return,
        other => panic!("CLSPIR_LINK is `{other}`, but must be `dynamic` or unset"),
    }
    let is_native_glibc = variable("TARGET").ends_with("-linux-gnu") && variable("TARGET") == variable("HOST");
    // Sanitizers need a dynamic program, and whoever has asked for a static one needs no help.
    let is_plain = !variable("CARGO_ENCODED_RUSTFLAGS").contains("sanitizer")
        && !variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if !is_native_glibc || !is_plain || env::var_os("CARGO_FEATURE_CLI").is_none() {
        return;
    }
    let folder = out.join("static");
    fs::create_dir_all(&folder).unwrap();
    let script = format!("GROUP({})", ARCHIVES.map(|name| format!("-l:{name}")).join(" "));
    for name in SHARED_LIBRARIES {
        fs::write(folder.join(format!("lib{name}.so")), &script).unwrap();
    }
    let arguments = ["-static".to_owned(), "-no-pie".to_owned(), format!("-L{}", folder.display())];
    if links(&arguments, &folder) {
        for argument in arguments {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
}

/// Whether a small program links with these arguments. Linkers differ, some distributions leave the archives out, and
/// before glibc 2.34 threads needed archives of their own.
fn links(arguments: &[String], folder: &Path) -> bool {
    let source = folder.join("probe.rs");
    fs::write(&source, "fn main() { _ = std::thread::spawn(|| ()).join(); }\n").unwrap();
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap());
    rustc.arg(source).arg("--out-dir").arg(folder);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS").unwrap().split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    rustc.output().is_ok_and(|linked| linked.status.success())
}
