//! The library's interface: compile from memory.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::Severity;
use crate::driver::{self, Crash, Goal, Kernel, Outcome, Settings, Source};
use crate::options::{OptionError, Request};
use crate::report::{self, Finding};
use crate::source::MemoryFiles;

/// Options and headers for any number of compilations, from any number of threads.
#[derive(Clone, Debug)]
pub struct Compiler {
    settings: Settings,
    headers: MemoryFiles,
}

/// The verdict on one source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compilation {
    /// The errors and warnings, in the order of the source.
    pub findings: Vec<Finding>,
    /// What was built. `None` after an error, and from [`Compiler::check`].
    pub output: Option<Vec<u8>>,
    /// From [`Compiler::info`] alone: the kernels, unless the source is invalid.
    pub kernels: Vec<Kernel>,
}

/// Why there is no verdict. Errors in the source are not among these: they are findings.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The options are unknown, or contradict each other.
    Options {
        /// What is wrong.
        message: String,
        /// What to pass instead.
        help: Option<String>,
    },
    /// A bug in clspir, or no address space for its stack.
    Internal(String),
}

impl Compiler {
    /// Takes options as `clBuildProgram` does, such as `-cl-std=CL3.0 -D "SIZE=4 * 4" --dialect=clang`.
    pub fn new(options: &str) -> Result<Self, Error> {
        Self::from_request(&options.parse()?)
    }

    /// Takes options as separate words, which need no quoting.
    pub fn from_words(options: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        Self::from_request(&Request::parse(options)?)
    }

    /// Takes options as [`Compiler::new`] does, for the one device that `report`, from `clinfo --json`, describes.
    pub fn for_device(options: &str, report: impl Into<Vec<u8>>) -> Result<Self, Error> {
        const NAME: &str = "clinfo.json";
        let (mut request, mut files) = (options.parse::<Request>()?, MemoryFiles::default());
        request.devices.push(NAME.into());
        files.insert(NAME, report);
        Ok(Self { settings: Settings::with_files(&request, &files)?, headers: MemoryFiles::default() })
    }

    fn from_request(request: &Request) -> Result<Self, Error> {
        Ok(Self { settings: Settings::new(request)?, headers: MemoryFiles::default() })
    }

    /// Adds a file for `#include` to find, beside the including file or under an `-I` folder. The disk is never read.
    #[must_use]
    pub fn with_header(mut self, path: impl AsRef<Path>, text: impl Into<Vec<u8>>) -> Self {
        self.headers.insert(path, text);
        self
    }

    /// Finds the errors and warnings in `text`. `path` names it in findings and in `__FILE__`.
    pub fn check(&self, path: impl AsRef<Path>, text: impl Into<Vec<u8>>) -> Result<Compilation, Error> {
        self.run(Goal::Check, path.as_ref(), text.into())
    }

    /// Checks `text`, and describes its kernels.
    pub fn info(&self, path: impl AsRef<Path>, text: impl Into<Vec<u8>>) -> Result<Compilation, Error> {
        let outcome = self.outcome(Goal::Check, path.as_ref(), text.into())?;
        Ok(Compilation { kernels: driver::on_deep_stack(|| outcome.kernels())?, ..Compilation::of(outcome) })
    }

    /// Checks `text`, and compiles it to a binary for an OpenCL runtime.
    pub fn build(&self, path: impl AsRef<Path>, text: impl Into<Vec<u8>>) -> Result<Compilation, Error> {
        self.run(Goal::Binary, path.as_ref(), text.into())
    }

    /// Checks `text`, and compiles it to the binary's text form.
    pub fn build_text(&self, path: impl AsRef<Path>, text: impl Into<Vec<u8>>) -> Result<Compilation, Error> {
        self.run(Goal::Text, path.as_ref(), text.into())
    }

    fn run(&self, goal: Goal, path: &Path, text: Vec<u8>) -> Result<Compilation, Error> {
        self.outcome(goal, path, text).map(Compilation::of)
    }

    fn outcome(&self, goal: Goal, path: &Path, text: Vec<u8>) -> Result<Outcome, Error> {
        if goal != Goal::Check {
            self.settings.options.check_loadable()?;
        }
        let source = Source { path: path.into(), text: Arc::new(text) };
        Ok(driver::run(goal, &self.settings, &[source], &self.headers)?)
    }
}

impl Compilation {
    fn of(outcome: Outcome) -> Self {
        let findings = outcome.diagnostics.into_iter().map(|found| report::resolve(found, &outcome.cx)).collect();
        Self { findings, output: outcome.output, kernels: Vec::new() }
    }

    /// Whether any finding is an error.
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }
}

impl From<OptionError> for Error {
    fn from(OptionError { message, help }: OptionError) -> Self {
        Self::Options { message, help }
    }
}

impl From<Crash> for Error {
    fn from(crash: Crash) -> Self {
        Self::Internal(crash.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Options { message, help: Some(help) } => write!(out, "{message}; {help}"),
            Self::Options { message, help: None } | Self::Internal(message) => out.write_str(message),
        }
    }
}

impl std::error::Error for Error {}
