//! `clspir lsp`

use super::{Disk, Status};
use crate::project::Recall;

#[derive(clap::Args)]
pub struct Arguments {
    /// Has no effect; some editors pass it
    #[arg(long)]
    stdio: bool,
}

#[cold]
pub fn run(options: Vec<String>) -> Status {
    // The protocol asks for status 1 after an exit with no shutdown.
    if crate::lsp::serve(options, &Recall::new(Disk)) { Status::Success } else { Status::BadSource }
}
