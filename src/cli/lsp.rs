//! `clspir lsp`

use super::{Disk, Status, pipeline};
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

pub fn run(arguments: &Arguments, request: Request) -> Status {
    // The protocol asks for status 1 after an exit with no shutdown.
    if crate::lsp::serve(arguments.project.overrides(request), &CachedFiles::new(Disk)) {
        Status::Success
    } else {
        Status::BadSource
    }
}
