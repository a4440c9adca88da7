//! Compiles the OpenCL layer to a shared library, which the command embeds.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

pub fn compile() {
    if env::var_os("CARGO_FEATURE_CLI").is_none() {
        return;
    }
    println!("cargo::rerun-if-changed=src/layer/library");
    let library = PathBuf::from(env::var_os("OUT_DIR").unwrap()).join("layer.bin");
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap());
    rustc.args(["src/layer/library/lib.rs", "--crate-name=clspir_layer", "--crate-type=cdylib", "--edition=2024"]);
    rustc.args(["-Copt-level=2", "-Cpanic=abort", "-Cstrip=symbols", "--target", &env::var("TARGET").unwrap()]);
    // This halves the size, and takes a few seconds.
    rustc.args((env::var("PROFILE").unwrap() == "release").then_some("-Clto"));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(env::var("TARGET").unwrap().contains("musl").then_some("-Ctarget-feature=-crt-static"));
    let output = rustc.arg("-o").arg(&library).output().unwrap();
    if !output.status.success() {
        println!(
            "cargo::warning=`clspir record` and `clspir run` will not work, as their OpenCL layer cannot be built:"
        );
        String::from_utf8_lossy(&output.stderr).lines().for_each(|line| println!("cargo::warning={line}"));
        fs::write(library, "").unwrap();
    }
}
