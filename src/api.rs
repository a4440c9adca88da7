//! The library's interface: compile from memory.

use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use crate::base::OrderedSet;
use crate::diagnostic::Severity;
use crate::driver::{self, BuildLog, Built, Checked, Crash, Encoding, Kernel, Settings, Source, StructLayout};
use crate::options::{OptionError, Request};
use crate::report::{self, Finding};
use crate::source::{FileProvider, MemoryFiles, Text};

/// Options and headers for any number of compilations, from any number of threads.
#[derive(Clone, Debug)]
pub struct Compiler {
    settings: Settings,
    headers: Headers,
}

type IncludeCallback = dyn Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + RefUnwindSafe;

/// Where `#include` looks.
#[derive(Clone, Default)]
struct Headers {
    added: MemoryFiles,
    callback: Option<Arc<IncludeCallback>>,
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
    /// From [`Compiler::info`] alone: the structs and unions that the kernels take, each after those within it.
    pub structs: Vec<StructLayout>,
    /// Whether there are more errors than `-ferror-limit` lets into `findings`.
    pub reached_error_limit: bool,
    /// The headers that were read or that `__has_include` found, each once and in order.
    pub files_read: Vec<PathBuf>,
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
        Ok(Self { settings: Settings::with_files(&request, &files)?, headers: Headers::default() })
    }

    fn from_request(request: &Request) -> Result<Self, Error> {
        Ok(Self { settings: Settings::new(request)?, headers: Headers::default() })
    }

    /// Adds a file for `#include` to find, beside the including file or under an `-I` folder.
    #[must_use]
    pub fn with_header(mut self, path: impl AsRef<Path>, text: impl Into<Vec<u8>>) -> Self {
        self.headers.added.insert(path, text);
        self
    }

    /// Asks `read` for each path that `#include` tries and that [`Compiler::with_header`] has not added. An error of the
    /// kind `NotFound` continues the search, and any other becomes a finding. Without this the disk is never read.
    ///
    /// ```
    /// let compiler = clspir::Compiler::new("-I examples/kernels")?.with_include_callback(|path| std::fs::read(path));
    /// let checked = compiler.check("a.cl", "#include <factor.h>")?;
    /// assert_eq!(checked.files_read, [std::path::Path::new("examples/kernels").join("factor.h")]);
    /// # Ok::<(), clspir::Error>(())
    /// ```
    #[must_use]
    pub fn with_include_callback(
        mut self,
        read: impl Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        self.headers.callback = Some(Arc::new(read));
        self
    }

    /// Finds the errors and warnings in `text`. `path` names it in findings and in `__FILE__`.
    pub fn check(&self, path: impl AsRef<Path>, text: impl Into<Vec<u8>>) -> Result<Compilation, Error> {
        Ok(self.compile(None, &[Source::new(path, text)])?.0)
    }

    /// Checks `text`, and describes its kernels.
    pub fn info(&self, path: impl AsRef<Path>, text: impl Into<Vec<u8>>) -> Result<Compilation, Error> {
        self.compile_and_describe(None, &[Source::new(path, text)])
    }

    /// The options to pass to `clBuildProgram` with a binary from this compiler.
    pub fn load_options(&self) -> String {
        self.settings.options.load_options()
    }

    /// Checks `text`, and compiles it to a binary for an OpenCL runtime.
    pub fn build(&self, path: impl AsRef<Path>, text: impl Into<Vec<u8>>) -> Result<Compilation, Error> {
        Ok(self.compile(Some(Encoding::Binary), &[Source::new(path, text)])?.0)
    }

    /// Checks `text`, and compiles it to the binary's text form.
    pub fn build_text(&self, path: impl AsRef<Path>, text: impl Into<Vec<u8>>) -> Result<Compilation, Error> {
        Ok(self.compile(Some(Encoding::Text), &[Source::new(path, text)])?.0)
    }

    pub(crate) fn compile_and_describe(
        &self,
        encoding: Option<Encoding>,
        sources: &[Source],
    ) -> Result<Compilation, Error> {
        let (compilation, checked) = self.compile(encoding, sources)?;
        let kernels = || match encoding {
            None => checked.kernels_with_verdicts(&self.settings.options),
            Some(_) => checked.kernels(),
        };
        let (kernels, structs) = driver::on_deep_stack(|| (kernels(), checked.structs()))?;
        Ok(Compilation { kernels, structs, ..compilation })
    }

    /// Without an encoding, it only checks.
    fn compile(&self, encoding: Option<Encoding>, sources: &[Source]) -> Result<(Compilation, Checked), Error> {
        let Built { checked, output } = match encoding {
            None => Built { checked: driver::check(&self.settings, sources, &self.headers)?, output: None },
            Some(encoding) => {
                self.settings.options.check_loadable()?;
                driver::build(encoding, &self.settings, sources, &self.headers)?
            }
        };
        let output = output.filter(|_| !checked.log.has_errors()).map(|output| output.bytes);
        Ok((Compilation { output, ..Compilation::of(&checked.log) }, checked))
    }
}

impl FileProvider for Headers {
    fn read(&self, path: &Path) -> io::Result<Text> {
        self.added.read(path).or_else(|missing| Ok(Arc::new(self.callback.as_ref().ok_or(missing)?(path)?)))
    }
}

impl fmt::Debug for Headers {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Headers").field("added", &self.added).finish_non_exhaustive()
    }
}

impl Compilation {
    fn of(log: &BuildLog) -> Self {
        let files_read: OrderedSet<_> = log.cx.sources.dependencies().map(|path| path.to_path_buf()).collect();
        Self {
            findings: report::findings(log),
            output: None,
            kernels: Vec::new(),
            structs: Vec::new(),
            reached_error_limit: log.reached_limit().is_some(),
            files_read: files_read.into_iter().collect(),
        }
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
