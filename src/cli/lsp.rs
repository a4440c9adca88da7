//! `clspir lsp`

use super::{Disk, Status};

#[derive(clap::Args)]
pub struct Arguments {
    /// Has no effect; some editors pass it
    #[arg(long)]
    stdio: bool,
}

pub fn run() -> Status {
    let options = std::env::args().skip(2).filter(|word| word != "--stdio").collect();
    // The protocol asks for status 1 after an exit with no shutdown.
    if crate::lsp::serve(options, &Disk) { Status::Success } else { Status::BadSource }
}
