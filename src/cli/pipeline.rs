//! What `check`, `build` and `info` share: choosing programs, running them with progress, and showing the report.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::disk::STDIN;
use super::{Failure, Status, console};
use crate::base::counted;
use crate::diagnostic::Severity;
use crate::options::Request;
use crate::project::{CONFIG, Compiled, KernelCounts, Overrides, RECORD, Report, Stage, Workspace};
use crate::source::FileProvider;

/// A run that ends sooner shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_millis(500);

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Compile only this variant of the config, or this value of one of its axes; may be repeated
    #[arg(long, value_name = "NAME")]
    variant: Vec<String>,
    /// Read no clspir.toml, record or compilation database
    #[arg(long, conflicts_with = "variant", overrides_with = "no_config")]
    no_config: bool,
}

impl Arguments {
    pub fn overrides(&self, request: Request) -> Overrides {
        Overrides { request, variants: self.variant.clone(), no_config: self.no_config, ..Overrides::default() }
    }
}

/// Runs `stage` on the programs of `paths`, where `-` is standard input. `verb` labels the progress bar.
pub fn run<T: Send>(
    verb: &str,
    paths: &[PathBuf],
    overrides: Overrides,
    files: &dyn FileProvider,
    stage: Stage<T>,
) -> Result<(Report, Vec<Compiled<T>>), Failure> {
    let paths: Vec<_> = paths.iter().map(|path| if path == "-" { STDIN.into() } else { path.clone() }).collect();
    let (start, bar) = (Instant::now(), LazyLock::new(|| progress_bar(verb)));
    let show_progress = |done, total| {
        if start.elapsed() > PROGRESS_DELAY {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
    };
    let finished = Workspace::new(overrides, files).run(&paths, files, stage, &show_progress);
    LazyLock::get(&bar).map(ProgressBar::finish_and_clear);
    Ok(finished?)
}

fn progress_bar(verb: &str) -> ProgressBar {
    match ProgressStyle::with_template(&format!("{verb} {{bar:30}} {{pos}}/{{len}}")) {
        Ok(style) if io::stderr().is_terminal() => ProgressBar::no_length().with_style(style),
        _ => ProgressBar::hidden(),
    }
}

/// Shows the findings, what was left out, and the failures. Under `deny_unchecked` an unchecked source is an error.
pub fn show(report: &Report, style: &console::Style, deny_unchecked: bool) -> Status {
    let mut status = style.show_findings(&report.findings, report.reached_limit);
    for link in &report.unfollowed_links {
        console::note(&format!(
            "the symbolic link `{}` is dangling or leads to a folder, and is not searched",
            link.display()
        ));
    }
    if let Some(first) = report.ignored_sources.first() {
        let example =
            format!(" that git ignores, such as `{}`; list each under `exclude` to end this note", first.display());
        console::note_count("left out", report.ignored_sources.len(), "source", &example);
    }
    for file in &report.without_kernels {
        console::note(&match file.ends_with(RECORD) {
            true => format!("`{}` has no program that the config does not exclude", file.display()),
            false => format!("no string of `{}` has an OpenCL C kernel", file.display()),
        });
    }
    for fragment in &report.unused_fragments {
        console::note(&format!("`{}` is a fragment that no source reads under these options", fragment.display()));
    }
    let advice = " with errors; if the host supplies what is missing, record a run that builds more, or use `exclude`";
    console::note_count("the record lacks", report.unrecorded.len(), "source", advice);
    for source in &report.undeclared_fragments {
        let message = format!(
            "`{}` is not checked: no source reads it under these options, and alone it has errors and no kernel",
            source.display()
        );
        let help = format!("add a variant that includes it, or list it under `fragments` or `exclude` in `{CONFIG}`");
        if deny_unchecked {
            console::fail(Failure::new(message, Some(help)));
            status = status.max(Status::BadSource);
        } else {
            console::note(&format!("{message}; {help}"));
        }
    }
    report.failures.iter().map(|failure| console::fail(failure.clone().into())).fold(status, Status::max)
}

/// Shows how many kernels were checked, unless single files were checked in full.
pub fn show_kernel_counts(report: &Report) {
    let KernelCounts { checked, partly_checked, never_compiled } = report.kernels;
    if !report.folders.is_empty() || partly_checked > 0 {
        let total = counted(checked + partly_checked + never_compiled, "kernel");
        console::line(&format!(
            "{total}: {checked} checked, {partly_checked} partly checked, {never_compiled} never compiled"
        ));
    }
}

/// Takes the programs that lack what the host supplies out of `compiled`, and says so. That is an error if they were
/// asked for by their file's name. `consequence` is what follows for such a program.
pub fn drop_partial<T>(compiled: &mut Vec<Compiled<T>>, report: &Report, consequence: &str) -> Status {
    let mut status = Status::Success;
    for Compiled { program, .. } in compiled.extract_if(.., |it| it.is_partial) {
        let message = format!("{} {consequence}: it needs names or text that the host supplies", program.describe());
        let help = format!("give them in a `[[programs]]` table of `{CONFIG}`, or run `clspir record`");
        if report.folders.is_empty() {
            console::fail(Failure::new(message, Some(help)));
            status = Status::BadSource;
        } else {
            console::note(&format!("{message}; {help}"));
        }
    }
    status
}

/// Such as `2 errors, 1 warning`, with `other_errors` besides the report's.
pub fn totals(report: &Report, other_errors: usize) -> String {
    let count = |severity| report.findings.iter().filter(|finding| finding.severity == severity).count();
    let errors = count(Severity::Error) + report.failures.len() + other_errors;
    format!("{}, {}", counted(errors, "error"), counted(count(Severity::Warning), "warning"))
}
