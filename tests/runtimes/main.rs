//! Runs what clspir builds on real OpenCL runtimes. The results must equal those of the runtime's own build of the
//! same source.
//!
//!     cargo test --features opencl --test runtimes
//!
//! `RANDOM_SEED` and `RANDOM_COUNT` choose the random programs. A failure names the source, which is kept.
//! A kernel file with the line `// not on: ROUTE` is listed as ignored there.
//!
//! Debian has no runtime that takes SPIR-V, so those tests are listed as ignored unless `SPIRV_VENDOR` holds the value
//! of `OCL_ICD_VENDORS` that selects one.

mod host;
mod random;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};

const STANDARD: &str = "-cl-std=CL1.2";

/// A runtime, and how to build for it.
struct Route {
    name: &'static str,
    /// The value of `OCL_ICD_VENDORS` that selects the runtime, where Debian puts it.
    vendor: Option<&'static str>,
    options: &'static [&'static str],
    extension: &'static str,
    /// For the runtime's own build. Oclgrind cannot run all that its optimizer makes, and PoCL needs its optimizer.
    source_options: &'static str,
}

const fn debian(name: &'static str, vendor: &'static str, source_options: &'static str) -> Route {
    Route { name, vendor: Some(vendor), options: &["--dialect=clang"], extension: "bc", source_options }
}

static ROUTES: [Route; 3] = [
    debian("oclgrind", "/usr/lib/oclgrind/liboclgrind-rt-icd.so", "-cl-opt-disable"),
    debian("pocl", "/etc/OpenCL/vendors/pocl.icd", ""),
    Route { name: "spirv", vendor: None, options: &["--target=spirv64"], extension: "spv", source_options: "" },
];

fn main() -> ExitCode {
    // Each run has a process of its own, since a runtime is chosen once for a process and may take it down.
    if let [_, command, program, options, arguments @ ..] = &env::args().collect::<Vec<_>>()[..]
        && command == "--host"
    {
        host::run(&Vec::from_iter(env::split_paths(program)), options, arguments).unwrap();
        return ExitCode::SUCCESS;
    }

    let setting = |name, default| env::var(name).map_or(default, |value| value.parse().expect(name));
    let first = setting("RANDOM_SEED", 0);
    let end = first + setting("RANDOM_COUNT", 48);
    let mut trials = Vec::new();
    for route in &ROUTES {
        let is_ignored = route.vendor().is_none();
        let later = (route.extension == "spv").then_some(("tests/runtimes/kernels-3.0", "-cl-std=CL3.0"));
        for (folder, standard) in [("tests/runtimes/kernels", STANDARD)].into_iter().chain(later) {
            for entry in fs::read_dir(folder).unwrap() {
                let source = entry.unwrap().path();
                let name = format!("{}::{}", route.name, source.file_stem().unwrap().display());
                let is_ignored =
                    is_ignored || fs::read_to_string(&source).unwrap().contains(&format!("// not on: {}", route.name));
                trials.push(Trial::test(name, move || route.compare(&source, standard)).with_ignored_flag(is_ignored));
            }
        }
        for start in (first..end).step_by(random::BATCH) {
            let seeds = start..end.min(start + random::BATCH as u64);
            let trial = Trial::test(format!("{}::random::{seeds:?}", route.name), move || {
                let source = route.scratch(&format!("random-{start}.cl"))?;
                fs::write(&source, random::batch(seeds))?;
                route.compare(&source, STANDARD)
            });
            trials.push(trial.with_ignored_flag(is_ignored));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

impl Route {
    fn vendor(&self) -> Option<String> {
        self.vendor.map(String::from).or_else(|| env::var("SPIRV_VENDOR").ok())
    }

    fn scratch(&self, name: &str) -> Result<PathBuf, Failed> {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(self.name);
        fs::create_dir_all(&folder)?;
        Ok(folder.join(name))
    }

    fn compare(&self, source: &Path, standard: &str) -> Result<(), Failed> {
        let text = fs::read_to_string(source)?;
        let header = |key| text.lines().find_map(|line| line.strip_prefix(key)).map(str::split_whitespace);
        let vendor = self.vendor().ok_or("SPIRV_VENDOR is not set")?;
        let run = |modules: &[PathBuf]| {
            let mut host = Command::new(env::current_exe()?);
            host.arg("--host").arg(env::join_paths(modules)?).arg(format!("{standard} {}", self.source_options));
            host.args(header("// arguments:").into_iter().flatten());
            succeed(host.env("OCL_ICD_VENDORS", &vendor).env("POCL_KERNEL_CACHE", "0"))
        };
        let expected = run(&[source.to_owned()])?;
        if expected.is_empty() {
            return Err(format!("{} wrote nothing", source.display()).into());
        }

        let mut binaries = Vec::new();
        for part in header("// parts:").unwrap_or("0".split_whitespace()) {
            let binary =
                self.scratch(&format!("{}-{part}.{}", source.file_stem().unwrap().display(), self.extension))?;
            let mut build = Command::new(env!("CARGO_BIN_EXE_clspir"));
            build.args(["build", "-w", standard, &format!("-DPART={part}")]).args(self.options);
            succeed(build.arg(source).arg("-o").arg(&binary))?;
            binaries.push(binary);
        }
        let found = run(&binaries)?;
        if found == expected {
            return Ok(());
        }
        let (ours, theirs) = found.lines().zip(expected.lines()).find(|(a, b)| a != b).unwrap_or((&found, &expected));
        Err(format!("{}\n  ours: {ours}\n  the runtime's: {theirs}", source.display()).into())
    }
}

/// What `command` prints. Oclgrind tells of bad memory accesses on standard error, so that may hold only the load options.
fn succeed(command: &mut Command) -> Result<String, Failed> {
    let output = command.output()?;
    let is_load_options = |line: &str| line.starts_with("clspir: note: pass `-cl-std=CL3.0` to `clBuildProgram` ");
    let is_quiet = String::from_utf8_lossy(&output.stderr).lines().all(is_load_options);
    if !output.status.success() || !is_quiet {
        let complaint = String::from_utf8_lossy(&output.stderr[..output.stderr.len().min(2000)]);
        return Err(format!("{command:?}: {}\n{complaint}", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
