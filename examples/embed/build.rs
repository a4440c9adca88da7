//! Builds a kernel with the `clspir` command, and has Cargo do so again when the kernel or one of its headers changes.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let output = Path::new(&env::var("OUT_DIR")?).join("scale.spv");
    println!("cargo::rerun-if-env-changed=CLSPIR");
    let mut command = Command::new(env::var_os("CLSPIR").unwrap_or("clspir".into()));
    command.args(["build", "--target=spirv64", "-MD", "../kernels/scale.cl", "-o"]).arg(&output);
    if !command.status().map_err(|error| format!("cannot run clspir: {error}"))?.success() {
        return Err("the kernel did not build".into());
    }
    // After the line with the output, each line of the depfile has one input.
    for line in fs::read_to_string(output.with_extension("d"))?.lines().skip(1) {
        let input = line.trim_start().trim_end_matches(" \\");
        let input = input.replace("\\ ", " ").replace("\\#", "#").replace("\\:", ":").replace("$$", "$");
        println!("cargo::rerun-if-changed={input}");
    }
    Ok(())
}
