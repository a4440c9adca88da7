//! `clspir check`

use std::path::PathBuf;

use super::disk::Inputs;
use super::{Failure, Status, baseline, console, fix, pipeline};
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
    let (overrides, files) = (project.overrides(request), Inputs::new(paths)?);
    let (report, has_diff) = fixing.check(paths, style, || baseline.check(paths, &overrides, &files))?;
    let mut status = pipeline::show(&report, style, *deny_warnings);
    if has_diff || *deny_warnings && !report.findings.is_empty() {
        status = status.max(Status::BadSource);
    }
    if !report.folders.is_empty() {
        let totals = pipeline::totals(&report, if *deny_warnings { report.unchecked.len() } else { 0 });
        console::line(&format!("checked {}: {totals}", pipeline::counted(report.sources, "file")));
    }
    Ok(status)
}

pub fn check(paths: &[PathBuf], overrides: Overrides, files: &(dyn FileProvider + Sync)) -> Result<Report, Failure> {
    Ok(pipeline::run("checking", paths, overrides, files, &|task| task.check())?.0)
}
