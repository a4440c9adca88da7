//! Why a file cannot be checked.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::driver::Crash;
use crate::options::OptionError;

/// An invalid config or option, or a file that cannot be read. Displays as its location and message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub location: Option<Location>,
    pub message: String,
    pub help: Option<String>,
    /// Whether it is a bug in clspir.
    pub is_crash: bool,
}

/// A line of a config.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub path: PathBuf,
    /// From 1.
    pub line: usize,
}

impl Location {
    pub(super) fn new(path: &Path, text: &[u8], offset: usize) -> Self {
        Self { path: path.into(), line: memchr::memchr_iter(b'\n', &text[..offset.min(text.len())]).count() + 1 }
    }
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { location: None, message: message.into(), help: None, is_crash: false }
    }

    pub(super) fn unreadable(path: &Path, reason: impl fmt::Display) -> Self {
        Self::new(format!("cannot read `{}`: {reason}", path.display()))
    }

    pub(super) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(super) fn at(self, location: impl Into<Option<Location>>) -> Self {
        Self { location: location.into(), ..self }
    }
}

impl From<OptionError> for Error {
    fn from(error: OptionError) -> Self {
        Self { help: error.help, ..Self::new(error.message) }
    }
}

impl From<Crash> for Error {
    fn from(crash: Crash) -> Self {
        Self { is_crash: true, ..Self::new(crash.to_string()) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Location { path, line }) = &self.location {
            write!(out, "{}:{line}: ", path.display())?;
        }
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
