//! Runs what clspir builds on real OpenCL runtimes. The results must equal those of the runtime's own build of the
//! same source.
//!
//!     cargo test --features opencl --test runtimes
//!
//! `RANDOM_SEED` and `RANDOM_COUNT` choose the random programs. A failure names the source, which is kept.

mod host;
mod random;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};

/// A runtime, and how to build for it.
struct Route {
    name: &'static str,
    /// The value of `OCL_ICD_VENDORS` that selects the runtime, where Debian puts it.
    vendor: &'static str,
    options: &'static [&'static str],
}

static ROUTES: [Route; 2] = [
    Route { name: "oclgrind", vendor: "/usr/lib/oclgrind/liboclgrind-rt-icd.so", options: &["--dialect=clang"] },
    Route { name: "pocl", vendor: "/etc/OpenCL/vendors/pocl.icd", options: &["--dialect=clang"] },
];

fn main() -> ExitCode {
    // Each run has a process of its own, since a runtime is chosen once for a process and may take it down.
    if let [_, command, program, arguments @ ..] = &env::args().collect::<Vec<_>>()[..]
        && command == "--host"
    {
        host::run(Path::new(program), arguments).unwrap();
        return ExitCode::SUCCESS;
    }

    let setting = |name, default| env::var(name).map_or(default, |value| value.parse().expect(name));
    let first = setting("RANDOM_SEED", 0);
    let end = first + setting("RANDOM_COUNT", 48);
    let mut trials = Vec::new();
    for route in &ROUTES {
        for entry in fs::read_dir("tests/runtimes/kernels").unwrap() {
            let source = entry.unwrap().path();
            let name = format!("{}::{}", route.name, source.file_stem().unwrap().display());
            trials.push(Trial::test(name, move || route.compare(&source)));
        }
        for start in (first..end).step_by(random::BATCH) {
            let seeds = start..end.min(start + random::BATCH as u64);
            trials.push(Trial::test(format!("{}::random::{seeds:?}", route.name), move || {
                let source = route.scratch(&format!("random-{start}.cl"))?;
                fs::write(&source, random::batch(seeds))?;
                route.compare(&source)
            }));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

impl Route {
    fn scratch(&self, name: &str) -> Result<PathBuf, Failed> {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(self.name);
        fs::create_dir_all(&folder)?;
        Ok(folder.join(name))
    }

    fn compare(&self, source: &Path) -> Result<(), Failed> {
        let text = fs::read_to_string(source)?;
        let arguments = text.lines().find_map(|line| line.strip_prefix("// arguments:")).unwrap_or_default();
        let run = |program: &Path| {
            let mut host = Command::new(env::current_exe()?);
            host.arg("--host").arg(program).args(arguments.split_whitespace());
            succeed(host.env("OCL_ICD_VENDORS", self.vendor).env("POCL_KERNEL_CACHE", "0"))
        };
        let expected = run(source)?;
        if expected.is_empty() {
            return Err(format!("{} wrote nothing", source.display()).into());
        }

        let binary = self.scratch(&format!("{}.bc", source.file_stem().unwrap().display()))?;
        let mut build = Command::new(env!("CARGO_BIN_EXE_clspir"));
        succeed(build.args(["build", "-w"]).args(self.options).arg(source).arg("-o").arg(&binary))?;
        let found = run(&binary)?;
        if found == expected {
            return Ok(());
        }
        let (ours, theirs) = found.lines().zip(expected.lines()).find(|(a, b)| a != b).unwrap_or((&found, &expected));
        Err(format!("{}\n  ours: {ours}\n  the runtime's: {theirs}", source.display()).into())
    }
}

/// What `command` prints. Oclgrind tells of bad memory accesses on standard error, so that must be empty.
fn succeed(command: &mut Command) -> Result<String, Failed> {
    let output = command.output()?;
    if !output.status.success() || !output.stderr.is_empty() {
        let complaint = String::from_utf8_lossy(&output.stderr[..output.stderr.len().min(2000)]);
        return Err(format!("{command:?}: {}\n{complaint}", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
