//! The command.
//!
//! `arguments` reads the command line, and each subcommand has a module with its `Arguments` and its `run`. `check`,
//! `build` and `info` share `pipeline`. All reading goes through `disk`, all results through `output`, and all messages
//! through `console`.

mod arguments;
mod baseline;
mod build;
mod check;
mod completions;
mod console;
mod disk;
mod explain;
mod features;
mod fix;
mod heap;
mod help;
mod host_process;
mod info;
mod init;
mod interface;
mod interrupt;
mod lsp;
mod man;
mod output;
mod pipeline;
mod record;
mod run;

pub use disk::Disk;

use std::io;
use std::path::Path;

use crate::driver::Crash;
use crate::options::OptionError;
use crate::project;
use arguments::Command;

/// The exit status. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    BadSource = 1,
    /// Bad options, or a file that cannot be read or written.
    Unusable = 2,
    Crashed = 101,
}

/// Why a command could not do its work.
#[derive(Debug)]
struct Failure {
    status: Status,
    message: String,
    help: Option<String>,
}

/// Runs the process's command line, and returns the exit status.
pub fn main() -> u8 {
    run().unwrap_or_else(|failure| console::fail(failure) as u8)
}

fn run() -> Result<u8, Failure> {
    let (command, request, options) = arguments::parse(std::env::args_os().skip(1))?;
    let status = match command {
        Command::Check(arguments) => check::run(&arguments, request),
        Command::Build(arguments) => build::run(&arguments, request),
        Command::Init(arguments) => init::run(&arguments, request, &options),
        Command::Info(arguments) => info::run(&arguments, request),
        Command::Lsp(arguments) => lsp::run(&arguments, request),
        Command::Record(arguments) => return record::run(&arguments, &options),
        Command::Run(arguments) => return run::run(&arguments, &request, &options),
        Command::Features => features::run(&request),
        Command::Explain(arguments) => explain::run(&arguments, &options),
        Command::Completions(arguments) => completions::run(&arguments),
        Command::Man => man::run(),
    };
    Ok(status? as u8)
}

impl Failure {
    fn new(message: impl Into<String>, help: Option<String>) -> Self {
        Self { status: Status::Unusable, message: message.into(), help }
    }

    fn io(verb: &str, path: &Path, error: &io::Error) -> Self {
        Self::new(format!("cannot {verb} `{}`: {error}", path.display()), None)
    }
}

impl From<OptionError> for Failure {
    fn from(error: OptionError) -> Self {
        Self::new(error.message, error.help)
    }
}

impl From<project::Error> for Failure {
    fn from(error: project::Error) -> Self {
        let status = if error.is_crash { Status::Crashed } else { Status::Unusable };
        Self { status, message: error.to_string(), help: error.help }
    }
}

impl From<Crash> for Failure {
    fn from(crash: Crash) -> Self {
        Self { status: Status::Crashed, message: crash.to_string(), help: None }
    }
}
