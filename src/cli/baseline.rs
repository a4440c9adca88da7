//! The options of `clspir check` that read and write baselines.

use std::path::PathBuf;

use super::check::check;
use super::{Failure, console, output};
use crate::project::{BaselineChoice, Baselines, Overrides, Report, Workspace};
use crate::source::FileProvider;

/// Which baseline hides findings.
#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Selection {
    /// Hide the findings that FILE lists [default: the nearest clspir-baseline.json]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Show the findings of the baseline too
    #[arg(long, conflicts_with = "baseline")]
    no_baseline: bool,
}

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    pub selection: Selection,
    /// Record the findings in the baseline, in place of those that it had for these paths
    #[arg(long, conflicts_with_all = ["fix", "diff", "no_baseline"])]
    pub update_baseline: bool,
}

impl Selection {
    pub fn choice(&self) -> BaselineChoice {
        match &self.baseline {
            Some(path) => BaselineChoice::Named(path.clone()),
            None if self.no_baseline => BaselineChoice::None,
            None => BaselineChoice::Nearest,
        }
    }
}

/// Checks `paths` and updates their baselines. Returns the findings that no baseline can hold.
pub fn update(paths: &[PathBuf], overrides: Overrides, files: &dyn FileProvider) -> Result<Report, Failure> {
    let mut in_full = Overrides { baseline: BaselineChoice::None, ..overrides.clone() };
    in_full.request.error_limit = Some(0);
    let mut report = check(paths, in_full, files)?;
    // A program with no verdict would lose its entries.
    if let Some(failure) = report.failures.first() {
        return Err(failure.clone().into());
    }
    let workspace = Workspace::new(overrides, files);
    for update in Baselines::for_update(&workspace, files).updates(&report, paths)? {
        output::update(&update.path, || Ok(update.text()?))?;
        console::line(&format!("wrote `{}`", update.path.display()));
    }
    let mut baselines = Baselines::new(&workspace, files)?;
    for finding in std::mem::take(&mut report.findings) {
        if !baselines.hides(&finding)? {
            report.findings.push(finding);
        }
    }
    Ok(report)
}
