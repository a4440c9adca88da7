//! LLVM and SPIRV-Tools accept what clspir writes, and read the same module from the text as from the binary.
//!
//!     cargo test --features opencl --test stages tools

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clspir::Compiler;

const EXTENSIONS: &str = "-cl-ext=+cl_khr_work_group_uniform_arithmetic";

/// Each kernel file of the tests, with the option for its version.
fn sources() -> impl Iterator<Item = (PathBuf, &'static str)> {
    let folders = [
        ("tests/runtimes/kernels", "CL1.2"),
        ("tests/runtimes/kernels-3.0", "CL3.0"),
        ("tests/stages/kernels", "CL3.0"),
    ];
    folders
        .into_iter()
        .flat_map(|(folder, version)| fs::read_dir(folder).unwrap().map(move |it| (it.unwrap().path(), version)))
}

/// The files with the binary and with the text.
fn build(source: &Path, options: &str) -> [PathBuf; 2] {
    let (compiler, text) = (Compiler::new(options).unwrap(), fs::read(source).unwrap());
    let builds = [("binary", compiler.build(source, text.clone())), ("text", compiler.build_text(source, text))];
    builds.map(|(form, built)| {
        let (built, name) =
            (built.unwrap(), format!("{} {options} {form}", source.display()).replace(['/', '\\'], "-"));
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::write(&path, built.output.unwrap_or_else(|| panic!("{:?}", built.findings))).unwrap();
        path
    })
}

fn run(program: &str, options: &[&str], input: &Path) -> Vec<u8> {
    let output = Command::new(program).args(options).stdin(fs::File::open(input).unwrap()).output().expect(program);
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{program} on {}: {complaint}", input.display());
    output.stdout
}

#[test]
fn llvm_reads_one_module_from_bitcode_and_text() {
    for (source, version) in sources() {
        for target in ["--target=spir", "--dialect=clang -cl-fast-relaxed-math"] {
            let [binary, text] = build(&source, &format!("-cl-std={version} {EXTENSIONS} {target}"))
                .map(|path| String::from_utf8(run("opt", &["-S", "-passes=verify,strip"], &path)).unwrap());
            assert!(
                binary == text,
                "{}: {}",
                source.display(),
                similar::TextDiff::from_lines(&binary, &text).unified_diff()
            );
        }
    }
}

#[test]
fn spirv_is_valid_and_its_text_assembles_to_it() {
    const HEADER: usize = 20;
    for (source, version) in sources() {
        for target in ["--target=spirv32", "--target=spirv64 --spirv-version=1.4 -g -cl-fast-relaxed-math"] {
            let [binary, text] = build(&source, &format!("-cl-std={version} {EXTENSIONS} {target}"));
            run("spirv-val", &["-"], &binary);
            let assembled = run("spirv-as", &["--preserve-numeric-ids", "-o", "-", "-"], &text);
            assert!(assembled[HEADER..] == fs::read(&binary).unwrap()[HEADER..], "{}", text.display());
        }
    }
}
