//! `clspir check`

use std::path::PathBuf;

use super::disk::Inputs;
use super::{Failure, Status, baseline, console, fix, pipeline};
use crate::base::counted;
use crate::options::Request;
use crate::project::{Overrides, Report};
use crate::source::FileProvider;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Sources, and folders to search for them; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Exit with 1 after any warning too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    project: pipeline::Arguments,
    #[command(flatten)]
    fixing: fix::Arguments,
    #[command(flatten)]
    baseline: baseline::Arguments,
    #[command(flatten)]
    style: console::Style,
}

pub fn run(arguments: &Arguments, request: Request) -> Result<Status, Failure> {
    let Arguments { paths, deny_warnings, project, fixing, baseline, style } = arguments;
    let (baseline_choice, verifies_fixes) = (baseline.selection.choice(), style.shows_applicability());
    let overrides = Overrides { baseline: baseline_choice, verifies_fixes, ..project.overrides(request) };
    let files = Inputs::new(paths)?;
    let (report, status) = if fixing.is_requested() {
        fixing.run(paths, overrides, &files, style)?
    } else {
        let run = if baseline.update_baseline { baseline::update } else { check };
        (run(paths, overrides, &files)?, Status::Success)
    };
    let mut status = status.max(pipeline::show(&report, style, *deny_warnings));
    pipeline::show_kernel_counts(&report);
    if *deny_warnings && !report.findings.is_empty() {
        status = status.max(Status::BadSource);
    }
    if !report.folders.is_empty() {
        let totals = pipeline::totals(&report, if *deny_warnings { report.undeclared_fragments.len() } else { 0 });
        console::line(&format!("checked {}: {totals}", counted(report.sources, "file")));
    }
    Ok(status)
}

pub fn check(paths: &[PathBuf], overrides: Overrides, files: &dyn FileProvider) -> Result<Report, Failure> {
    Ok(pipeline::run("checking", paths, overrides, files, &|task| task.check())?.0)
}
