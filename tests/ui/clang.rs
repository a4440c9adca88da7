//! Compares the verdicts on the ui-tests with those of clang 22.
//!
//! In `ui-tests/check`, both must report errors on the same lines. Elsewhere, where error recovery differs, both must
//! accept the file or both reject it. A comment `// Unlike clang: REASON` states an intended difference: for the next
//! line in the first case, and for the file in the second. It fails the test if there is no such difference.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Failed, Trial};

use super::{diagnostics, header, read, run};

const INTENDED: &str = "// Unlike clang: ";

/// Drivers are built on versions of clang for which an incompatible pointer is only a warning.
const CLANG: &str = "-cc1 -fsyntax-only -finclude-default-header -fdeclare-opencl-builtins -ferror-limit 0 \
    -fno-caret-diagnostics -Wno-error=incompatible-pointer-types -Wno-unknown-warning-option";

pub fn trials(files: &[PathBuf]) -> Vec<Trial> {
    let trial = |path: &PathBuf| {
        let (path, options) = (path.clone(), clang_options(&read(path))?);
        Some(Trial::test(format!("clang::{}", path.display()), move || compare(&path, &options)))
    };
    files.iter().filter_map(trial).collect()
}

/// Absent for a test of what clang has no counterpart to: another command than `check`, OpenCL C 3.1, or an
/// option such as `--device`.
fn clang_options(source: &str) -> Option<Vec<String>> {
    let mut options = vec!["-triple=spir64".to_owned()];
    for option in header(source, "options").unwrap_or_default().split_whitespace() {
        match option.strip_prefix("--target=") {
            Some("nvptx64") => options[0] = "-triple=nvptx64-nvidia-nvcl".to_owned(),
            _ if option.starts_with("--") || option == "-cl-std=CL3.1" => return None,
            _ => options.push(option.to_owned()),
        }
    }
    header(source, "command").is_none().then_some(options)
}

fn compare(path: &Path, options: &[String]) -> Result<(), Failed> {
    let (source, name) = (read(path), path.file_name().unwrap().to_str().unwrap());
    let resources = Command::new("clang-22").arg("-print-resource-dir").output()?.stdout;
    let headers = format!("{}/include", String::from_utf8(resources)?.trim());
    let mut clang = Command::new("clang-22");
    clang.current_dir(path.parent().unwrap()).args(CLANG.split(' ')).args(["-internal-isystem", &headers]);
    let output = clang.args(options).arg(name).output()?;
    let (ours, theirs) = (run(path, "check", &[])?, String::from_utf8_lossy(&output.stderr));

    let our_errors: Vec<_> = diagnostics(&ours, name).into_iter().filter(|found| found.is_error).collect();
    let intended: BTreeSet<usize> = (2..)
        .zip(source.lines())
        .filter(|(_, text)| text.trim_start().starts_with(INTENDED))
        .map(|(next, _)| next)
        .collect();
    let fault = if path.starts_with("ui-tests/check") {
        let our_lines: BTreeSet<_> = our_errors.iter().filter_map(|error| error.line).collect();
        let differing = &our_lines ^ &error_lines(&theirs, name);
        let (unstated, stale) = (&differing - &intended, &intended - &differing);
        (differing != intended)
            .then(|| format!("lines that differ: {unstated:?}; lines wrongly said to differ: {stale:?}"))
    } else {
        let differs = our_errors.is_empty() != output.status.success();
        (differs == intended.is_empty()).then(|| format!("the verdicts differ: {differs}"))
    };
    fault.map_or(Ok(()), |fault| Err(format!("{fault}\nclang says:\n{theirs}").into()))
}

/// From lines of the form `FILE:LINE:COLUMN: error: ...`.
fn error_lines(report: &str, file: &str) -> BTreeSet<usize> {
    let line = |text: &str| {
        let (location, _) = text.split_once(" error: ")?;
        location.strip_prefix(file)?.split(':').nth(1)?.parse().ok()
    };
    report.lines().filter_map(line).collect()
}
