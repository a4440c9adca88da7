//! `clspir check`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::disk::{Disk, STDIN, read_source};
use super::{Failure, Status, baseline, console, fix};
use crate::diagnostic::Severity;
use crate::project::{CONFIG, Recall, Report, Workspace};
use crate::source::{FileProvider, Text};

/// A check that ends sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Debug, Default, PartialEq, clap::Args)]
pub struct Arguments {
    /// Sources, and folders to search for them; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Exit with 1 after any warning too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    fixing: fix::Arguments,
    #[command(flatten)]
    baseline: baseline::Arguments,
    #[command(flatten)]
    style: console::Style,
}

/// `options` are the compiler options, as they were written.
pub fn run(arguments: &Arguments, options: &[String]) -> Result<Status, Failure> {
    let Arguments { paths, deny_warnings, fixing, baseline, style } = arguments;
    let (report, has_diff) = fixing.check(paths, style, || baseline.check(paths, options))?;
    let mut status = style.show_findings(&report.findings, report.reached_limit);
    if has_diff || *deny_warnings && !(report.findings.is_empty() && report.unchecked.is_empty()) {
        status = status.max(Status::BadSource);
    }
    for fragment in &report.unread {
        console::note(&format!("`{}` is a fragment that no source reads under these options", fragment.display()));
    }
    for source in &report.unchecked {
        let message = format!(
            "`{}` is not checked: no source reads it under these options, and alone it has errors and no kernel",
            source.display()
        );
        let help = format!("add a variant that includes it, or list it under `fragments` or `exclude` in `{CONFIG}`");
        if *deny_warnings {
            console::fail(Failure::new(message, Some(help)));
        } else {
            console::note(&format!("{message}; {help}"));
        }
    }
    let status = report.failures.iter().map(|failure| console::fail(failure.clone().into())).fold(status, Status::max);
    if report.has_folder {
        console::line(&summary(&report, *deny_warnings));
    }
    Ok(status)
}

/// Checks `paths` on the disk.
pub fn check(paths: &[PathBuf], options: &[String]) -> Result<Report, Failure> {
    let stdin = paths.iter().find(|&path| path == "-").map(|path| read_source(path)).transpose()?;
    let paths: Vec<_> = paths.iter().map(|path| if path == "-" { STDIN.into() } else { path.clone() }).collect();
    let files = Inputs { stdin: stdin.map(|source| source.text), disk: Recall::new(Disk) };
    let (start, bar) = (Instant::now(), LazyLock::new(progress_bar));
    let show_progress = |done, total| {
        if start.elapsed() > PATIENCE {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
    };
    let report = Workspace::new(options).check(&paths, &files, &show_progress);
    LazyLock::get(&bar).map(ProgressBar::finish_and_clear);
    Ok(report?)
}

#[cold]
fn progress_bar() -> ProgressBar {
    match ProgressStyle::with_template("checking {bar:30} {pos}/{len}") {
        Ok(style) if io::stderr().is_terminal() => ProgressBar::no_length().with_style(style),
        _ => ProgressBar::hidden(),
    }
}

#[cold]
fn summary(report: &Report, deny_warnings: bool) -> String {
    let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let count = |severity| report.findings.iter().filter(|finding| finding.severity == severity).count();
    let denied = if deny_warnings { report.unchecked.len() } else { 0 };
    let errors = counted(count(Severity::Error) + report.failures.len() + denied, "error");
    format!("checked {}: {errors}, {}", counted(report.sources, "file"), counted(count(Severity::Warning), "warning"))
}

struct Inputs {
    stdin: Option<Text>,
    disk: Recall<Disk>,
}

impl FileProvider for Inputs {
    fn read(&self, path: &Path) -> io::Result<Text> {
        self.stdin.clone().filter(|_| path == STDIN).map_or_else(|| self.disk.read(path), Ok)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.disk.identity(path)
    }

    fn metadata(&self, path: &Path) -> std::io::Result<crate::source::Metadata> {
        self.disk.metadata(path)
    }

    fn list(&self, folder: &Path) -> std::io::Result<Vec<(std::ffi::OsString, crate::source::FileKind)>> {
        self.disk.list(folder)
    }
}
