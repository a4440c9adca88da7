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
        scratch(&name, &built.output.unwrap_or_else(|| panic!("{:?}", built.findings)))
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
            // LLVM gives each weak symbol of version 3.2 a COMDAT, which the text does not ask for.
            let lines = |text: &str| {
                let kept = text.lines().filter(|line| !line.is_empty() && !line.ends_with("comdat any"));
                kept.map(|line| line.replace(", comdat", "") + "\n").collect::<String>()
            };
            let (binary, text) = (lines(&binary), lines(&text));
            assert!(binary == text, "{}: {}", source.display(), diffy::create_patch(&binary, &text));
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

/// Writes `bytes` to a file for a tool to read.
fn scratch(name: &str, bytes: &[u8]) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, bytes).unwrap();
    path
}

fn module(name: &str, options: &str, source: &str) -> PathBuf {
    scratch(name, &Compiler::new(options).unwrap().build("k.cl", source).unwrap().output.unwrap())
}

#[track_caller]
fn succeed(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {output:?}");
}

#[test]
fn modules_link_as_their_sources_do() {
    let sampler = "constant sampler_t nearest = CLK_FILTER_NEAREST;";
    let caller = format!("{sampler} kernel void other(global int *p); kernel void k(global int *p) {{ other(p); }}");
    let callee = format!("{sampler} kernel void other(global int *p) {{ *p = 7; }}");
    let modules =
        [module("caller.spv", "--target=spirv64", &caller), module("callee.spv", "--target=spirv64", &callee)];
    succeed(Command::new("spirv-link").args(modules).arg("-o").arg(scratch("linked.spv", b"")));
    let modules = [module("sampler.bc", "", sampler), module("callee.bc", "", &callee)];
    succeed(Command::new("llvm-link").args(modules).arg("-o").arg(scratch("linked.bc", b"")));
}

/// Intel's GPU compiler fuses all that it is allowed to, and runs without a GPU.
#[cfg(target_arch = "x86_64")]
#[test]
fn a_gpu_fuses_within_an_expression_and_not_across_statements() {
    let folder = tempfile::tempdir().unwrap();
    let ocloc = |words: &str| succeed(Command::new("ocloc").args(words.split(' ')).current_dir(&folder));
    let fuses = |options: &str, sources: &[&str]| {
        for (index, source) in sources.iter().enumerate() {
            fs::copy(module("fusing", options, source), folder.path().join(index.to_string())).unwrap();
        }
        let files: String = (0..sources.len()).map(|index| format!(" -file {index}")).collect();
        ocloc(&format!("link{files} -out linked.bc"));
        ocloc("compile -llvm_input -file linked.bc -device tgllp -output code -output_no_suffix");
        ocloc("disasm -file code -device tgllp -dump dump");
        fs::read_to_string(folder.path().join("dump/k_KernelHeap.asm")).unwrap().contains(" mad ")
    };
    let one = "kernel void k(global float *p) { p[2] = p[0] * p[0] - p[1]; }";
    let two = "kernel void k(global float *p) { float product = p[0] * p[0]; p[2] = product - p[1]; }";
    let other = "kernel void other(global int *p) { *p = 1; }";
    for options in ["--target=spirv64", "--target=spir64", "--dialect=clang"] {
        assert!(fuses(options, &[one]), "{options}");
        assert!(!fuses(options, &[two]), "{options}");
        assert!(!fuses(options, &[other, two]), "{options}");
    }
    let caller = "float f(float, float); kernel void k(global float *p) { p[2] = f(p[0], p[1]); }";
    let exact = "#pragma OPENCL FP_CONTRACT OFF\nfloat f(float a, float b) { return a * a - b; }";
    assert!(!fuses("--target=spir64", &[caller, exact]));
}
