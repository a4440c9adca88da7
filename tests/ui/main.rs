//! What the command says about each file under `ui-tests/`, and about the examples of each rule.
//!
//! Each rule has a file `ui-tests/STAGE/RULE-NAME.cl`, with accepted cases beside the rejected ones. Cases that need
//! other options are in `RULE-NAME.SUFFIX.cl`.
//!
//! A file may start with the lines `// options: ...` and `// command: build`. It is run from its own folder. With a
//! command that names a folder, such as `check .`, it is run alone in a folder whose `clspir.toml` is its line
//! `// config: ...`. `//~ E0301 W0302` expects those diagnostics on its line, and each `^` in `//~^` means a line
//! higher. A diagnostic with no location in the file may be annotated on any line. The whole output is kept in
//! `NAME.stderr`.
//!
//!     BLESS=1 cargo test --test ui
//!
//! writes those files, and `docs/diagnostics.md`.

#[cfg(feature = "opencl")]
mod clang;
mod rules;

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

use libtest_mimic::{Arguments, Failed, Trial};

fn main() -> ExitCode {
    let files = ignore::Walk::new("ui-tests").map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "cl")).collect();
    let mut trials = rules::trials(&files);
    #[cfg(feature = "opencl")]
    trials.extend(clang::trials(&files));
    trials.extend(files.into_iter().map(|path| Trial::test(path.display().to_string(), move || test_file(&path))));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn test_file(path: &Path) -> Result<(), Failed> {
    let source = read(path);
    let report = run(path, header(&source, "command").unwrap_or("check"), &[])?;
    let mut found = diagnostics(&report, &path.file_name().unwrap().to_string_lossy());
    let mut missing = annotations(&source);
    // Those with a line take their annotations first.
    found.sort_by_key(|found| found.line.is_none());
    found.retain(|&Reported { line, code, .. }| {
        let matching = missing.iter().position(|&wanted| wanted == (line.unwrap_or(wanted.0), code));
        matching.map(|index| missing.remove(index)).is_none()
    });
    if !found.is_empty() || !missing.is_empty() {
        return Err(format!("{report}not annotated: {found:?}\nnot reported: {missing:?}").into());
    }
    expect_file(path.with_extension("stderr"), &report)
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned()
}

fn header<'a>(source: &'a str, key: &str) -> Option<&'a str> {
    let mut comments = source.lines().map_while(|line| line.strip_prefix("// "));
    comments.find_map(|line| line.strip_prefix(key)?.strip_prefix(':')?.split("//~").next()).map(str::trim)
}

/// What the command prints to standard error. Its exit status must agree with that.
fn run(path: &Path, command: &str, options: &[String]) -> Result<String, Failed> {
    let (source, name, project) = (read(path), path.file_name().unwrap(), tempfile::tempdir()?);
    let mut clspir = Command::new(env!("CARGO_BIN_EXE_clspir"));
    clspir.args(command.split(' ')).arg("-ferror-limit=0").args(options);
    clspir.args(header(&source, "options").unwrap_or_default().split_whitespace());
    if command.contains(' ') {
        fs::write(project.path().join(name), &source)?;
        fs::write(project.path().join("clspir.toml"), header(&source, "config").unwrap_or_default())?;
        clspir.current_dir(&project);
    } else {
        clspir.current_dir(path.parent().unwrap()).arg(name).args(if command == "build" {
            &["-o", "-"][..]
        } else {
            &[]
        });
    }
    let output = clspir.output()?;
    let report = String::from_utf8(output.stderr)?;
    match (output.status.code(), report.lines().any(|line| line.starts_with("error["))) {
        (Some(0), false) | (Some(1 | 2), true) => Ok(report),
        _ => Err(format!("{}\n{report}", output.status).into()),
    }
}

#[derive(Debug)]
struct Reported<'a> {
    /// Absent if it has no location in the file under test.
    line: Option<usize>,
    code: &'a str,
    #[cfg_attr(not(feature = "opencl"), expect(dead_code))]
    is_error: bool,
}

fn diagnostics<'a>(report: &'a str, file: &str) -> Vec<Reported<'a>> {
    let locus = format!("┌─ {file}:");
    let lines = report.lines().zip(report.lines().skip(1).chain([""]));
    let found = lines.filter_map(|(heading, next)| {
        let (code, _) = heading.strip_prefix("error[").or(heading.strip_prefix("warning["))?.split_once(']')?;
        let line = next.split_once(&locus).and_then(|(_, location)| location.split(':').next()?.parse().ok());
        Some(Reported { line, code, is_error: heading.starts_with("error") })
    });
    found.collect()
}

fn annotations(source: &str) -> Vec<(usize, &str)> {
    let mut found = Vec::new();
    for (line, text) in (1..).zip(source.lines()) {
        for annotation in text.split("//~").skip(1) {
            let codes = annotation.trim_start_matches('^');
            let is_code = |word: &&str| word.len() == 5 && word.bytes().skip(1).all(|byte| byte.is_ascii_digit());
            let line = line - (annotation.len() - codes.len());
            found.extend(codes.split_whitespace().take_while(is_code).map(|code| (line, code)));
        }
    }
    found
}

/// Checks that `path` contains `text`, or under `BLESS` writes it. A missing file counts as empty.
fn expect_file(path: PathBuf, text: &str) -> Result<(), Failed> {
    let kept = match fs::read_to_string(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        kept => kept?.replace("\r\n", "\n"),
    };
    if kept.replace(MAIN_SEPARATOR, "/") == text.replace(MAIN_SEPARATOR, "/") {
        Ok(())
    } else if env::var_os("BLESS").is_some() {
        Ok(if text.is_empty() { fs::remove_file(path) } else { fs::write(path, text) }?)
    } else {
        let changes = diffy::create_patch(&kept, text);
        Err(format!("{} differs; `BLESS=1 cargo test --test ui` accepts this:\n{changes}", path.display()).into())
    }
}
