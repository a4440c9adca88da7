//! `clspir lsp`

use std::sync::Arc;

use super::{Disk, Failure, Status, pipeline};
use crate::options::Request;
use crate::project::CachedFiles;

#[derive(clap::Args)]
pub struct Arguments {
    /// Has no effect; some editors pass it
    #[arg(long)]
    stdio: bool,
    #[command(flatten)]
    project: pipeline::Arguments,
}

pub fn run(arguments: &Arguments, request: Request) -> Result<Status, Failure> {
    let served = crate::lsp::serve(arguments.project.overrides(request), Arc::new(CachedFiles::new(Disk)));
    let was_shut_down = served.map_err(|error| Failure::new(format!("cannot start a thread: {error}"), None))?;
    // The protocol asks for status 1 after an exit with no shutdown.
    Ok(if was_shut_down { Status::Success } else { Status::BadSource })
}
