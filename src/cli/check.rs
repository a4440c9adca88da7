//! `clspir check`

use std::path::PathBuf;

use super::disk::{Disk, read_source};
use super::{Failure, Status, console};
use crate::base::OrderedSet;
use crate::driver::{self, Goal, Settings};
use crate::options::Request;

#[derive(clap::Args)]
pub struct Arguments {
    /// The sources; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    style: console::Style,
}

pub fn run(arguments: &Arguments, request: &Request) -> Result<Status, Failure> {
    let settings = Settings::with_files(request, &Disk)?;
    let mut shown = OrderedSet::default();
    let mut check = |path: &PathBuf| {
        let outcome = driver::run(Goal::Check, &settings, &[read_source(path)?], &Disk)?;
        let status =
            arguments.style.show(&outcome, |finding| shown.insert((finding.place.clone(), finding.message.clone())));
        if arguments.files.len() == 1 {
            // The process is about to end, which frees it faster.
            std::mem::forget(outcome);
        }
        Ok(status)
    };
    let statuses = arguments.files.iter().map(|path| check(path).unwrap_or_else(console::fail));
    Ok(statuses.fold(Status::Success, Status::max))
}
