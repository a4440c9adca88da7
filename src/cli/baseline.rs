//! The options of `clspir check` that read and write baselines.

use std::path::PathBuf;

use super::check::check;
use super::disk::Disk;
use super::{Failure, console, output};
use crate::project::{Baselines, Report, Workspace};

#[derive(Debug, Default, PartialEq, clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Hide the findings that FILE lists [default: the nearest clspir-baseline.json]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Record the findings in the baseline, in place of those that it had for these paths
    #[arg(long, conflicts_with_all = ["fix", "diff"])]
    update_baseline: bool,
    /// Show the findings of the baseline too
    #[arg(long, conflicts_with_all = ["baseline", "update_baseline"])]
    no_baseline: bool,
}

impl Arguments {
    /// Checks `paths`, and leaves out the findings of the baseline.
    pub fn check(&self, paths: &[PathBuf], options: &[String]) -> Result<Report, Failure> {
        let in_full = || check(paths, &[options, &["-ferror-limit=0".to_owned()]].concat());
        let mut report = if self.update_baseline { in_full() } else { check(paths, options) }?;
        if self.no_baseline || report.findings.is_empty() && self.baseline.is_none() && !self.update_baseline {
            return Ok(report);
        }
        let workspace = Workspace::new(&[]);
        let baselines = || Baselines::new(&workspace, self.baseline.as_deref(), &Disk);
        if self.update_baseline {
            // A unit with no verdict would lose its entries.
            if let Some(failure) = report.failures.first() {
                return Err(failure.clone().into());
            }
            for (path, text) in baselines().updated(&report.findings, paths)? {
                output::update(&path, |_| Ok(text.into()))?;
                console::line(&format!("wrote `{}`", path.display()));
            }
        }
        // Errors that are hidden must not use up the limit. Standard input cannot be read again.
        let hidden = baselines().filter(&mut report.findings)?;
        if hidden > 0 && report.reached_limit.is_some() && !paths.iter().any(|path| path == "-") {
            report = in_full()?;
            baselines().filter(&mut report.findings)?;
        }
        Ok(report)
    }
}
