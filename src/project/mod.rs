//! Which files belong together, and under which options.
//!
//! A [`Workspace`] finds each file's [`Project`] by searching upward for `clspir.toml` and clang's databases of options.
//! The project turns the file into [`Unit`]s: one for each concatenation that holds it, or else for the file alone,
//! times each variant, times each device. A [`Survey`] lists the sources of a folder and guesses which of them include
//! which, so that a fragment is read through its includers. [`Workspace::check`] runs all the units of some
//! files and folders, and gives one [`Report`].
//!
//! Contents are read only through a [`FileProvider`], so an editor's buffers can stand in for the disk.

mod baseline;
mod certainty;
mod check;
mod config;
mod database;
mod error;
mod host;
mod merge;
mod patterns;
mod recall;
mod survey;
mod unit;
mod workspace;

pub use baseline::Baselines;
pub use check::Report;
pub use error::{Error, Location};
pub use host::HostMacro;
pub use merge::Merger;
pub use recall::Recall;
pub use survey::Survey;
pub use unit::{Project, Unit};
pub use workspace::Workspace;

use std::io::ErrorKind;
use std::path::Path;

use crate::source::{FileProvider, is_wide, without_bom};

pub const CONFIG: &str = "clspir.toml";
const BASELINE: &str = "clspir-baseline.json";
const COMPILE_COMMANDS: &str = "compile_commands.json";
const COMPILE_FLAGS: &str = "compile_flags.txt";

/// Whether a change to this file calls for a new [`Workspace`].
pub fn is_config(path: &Path) -> bool {
    path.file_name().is_some_and(|name| [CONFIG, COMPILE_COMMANDS, COMPILE_FLAGS].iter().any(|&known| name == known))
}

/// The text of a file of settings, if there is one.
fn read_text(path: &Path, files: &dyn FileProvider) -> Result<Option<String>, Error> {
    let bytes = match files.read(path) {
        Ok(bytes) => bytes,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
        // On Windows, nothing can lie below `<stdin>`.
        Err(error) if error.kind() == ErrorKind::InvalidFilename => return Ok(None),
        // A folder on the way up may be closed to this user.
        Err(error) if error.kind() == ErrorKind::PermissionDenied && !path.exists() => return Ok(None),
        Err(error) => return Err(Error::unreadable(path, error)),
    };
    let bytes = without_bom(&bytes);
    let refusal =
        |cause, offset| Error::new(cause).with_help("save it as UTF-8").at(Location::new(path, bytes, offset));
    let text = String::from_utf8_lossy(bytes);
    match str::from_utf8(bytes) {
        _ if is_wide(bytes) => Err(refusal("this file is saved as UTF-16 or UTF-32", 0)),
        Err(error) if !(path.ends_with(CONFIG) && lost_only_comments(&text)) => {
            Err(refusal("this file is not UTF-8", error.valid_up_to()))
        }
        _ => Ok(Some(text.into_owned())),
    }
}

/// Whether a config that was not UTF-8 still has all of its keys and values.
fn lost_only_comments(config: &str) -> bool {
    config.parse::<toml::Table>().is_ok_and(|table| !table.to_string().contains(char::REPLACEMENT_CHARACTER))
}
