//! From files and folders to programs, for `check`, `build`, `info` and the language server alike.
//!
//! A [`Workspace`] finds each file's [`Project`] by searching upward for `clspir.toml` and a compilation database. The
//! project turns the file into [`Program`]s: one for each entry of the config that holds it, or else for the file alone,
//! times each variant, device and target. [`Workspace::run`] takes the programs of some files and folders through one
//! stage of the driver, and merges their findings into one [`Report`].
//!
//! The file system is reached only through a [`FileProvider`], so an editor's buffers can stand in for the disk.

mod baseline;
mod cache;
mod config;
mod coverage;
mod database;
mod directives;
mod error;
mod file_table;
mod folder_checks;
mod host_macros;
mod hosts;
mod include_graph;
mod merge;
mod parallel;
mod plan;
mod program;
mod readers;
pub mod record;
mod run;
mod versioned;
mod walk;
mod workspace;

pub use baseline::Baselines;
pub use cache::{CachedFiles, identifies_contents};
pub use coverage::KernelCounts;
pub use error::{Error, Location};
pub use host_macros::HostMacro;
pub use hosts::Texts;
pub use include_graph::{IncludeCache, IncludeGraph, mentioned_names};
pub use merge::Merger;
pub use program::{Input, Program, ProgramKey, SourceList};
pub use readers::{Includers, UnseenReaders};
pub use run::{Compiled, Finished, Report, Stage, Task};
pub use workspace::{BaselineChoice, Overrides, Project, Workspace};

use std::io::ErrorKind;
use std::path::{MAIN_SEPARATOR, Path};

use crate::host::{Language, has_extension, has_opencl_extension};
use crate::source::{FileProvider, is_wide, without_bom};

pub const CONFIG: &str = "clspir.toml";
pub const RECORD: &str = "clspir-record.json";
const BASELINE: &str = "clspir-baseline.json";
const COMPILE_COMMANDS: &str = "compile_commands.json";
const COMPILE_FLAGS: &str = "compile_flags.txt";

/// The suffixes of the other files that may have `#include`, in which no kernels are looked for.
const OTHER_EXTENSIONS: &[&str] = &["clcpp", "in", "cu", "cuh", "hip", "m", "mm", "metal"];

/// Whether the suffix of `path` is that of a language with `#include`, or of one whose strings may have it.
pub fn may_include(path: &Path) -> bool {
    has_opencl_extension(path) || Language::of(path).is_some() || has_extension(path, OTHER_EXTENSIONS)
}

/// Whether the name of `path`, or its project's config, says that it is a source or holds settings.
pub fn is_user_file(path: &Path, files: &dyn FileProvider) -> bool {
    let mut workspace = Workspace::new(Overrides::default(), files);
    may_include(path)
        || has_extension(path, &["toml"])
        || is_config(path)
        || path.ends_with(BASELINE)
        || workspace.project(path, files).is_ok_and(|project| workspace.is_listed(&project, path))
}

/// Whether a change to this file calls for a new [`Workspace`].
pub fn is_config(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| [CONFIG, RECORD, COMPILE_COMMANDS, COMPILE_FLAGS].iter().any(|&known| name == known))
}

/// `path` as a file that is shared between systems spells it.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The text of a file of settings, if there is one.
fn read_text(path: &Path, files: &dyn FileProvider) -> Result<Option<String>, Error> {
    let bytes = match files.read(path) {
        Ok(bytes) => bytes,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
        // On Windows, nothing can lie below `<stdin>`.
        Err(error) if error.kind() == ErrorKind::InvalidFilename => return Ok(None),
        // A folder on the way up may be closed to this user.
        Err(error) if error.kind() == ErrorKind::PermissionDenied && files.metadata(path).is_err() => return Ok(None),
        Err(error) => return Err(Error::unreadable(path, error)),
    };
    let bytes = without_bom(&bytes);
    let unusable =
        |cause, offset| Error::new(cause).with_help("save it as UTF-8").at(Location::new(path, bytes, offset));
    let text = String::from_utf8_lossy(bytes);
    match str::from_utf8(bytes) {
        _ if is_wide(bytes) => Err(unusable("this file is saved as UTF-16 or UTF-32", 0)),
        Err(error) if !(path.ends_with(CONFIG) && lost_only_comments(&text)) => {
            Err(unusable("this file is not UTF-8", error.valid_up_to()))
        }
        _ => Ok(Some(text.into_owned())),
    }
}

/// Whether a config that was not UTF-8 still has all of its keys and values.
fn lost_only_comments(config: &str) -> bool {
    config.parse::<toml::Table>().is_ok_and(|table| !table.to_string().contains(char::REPLACEMENT_CHARACTER))
}
