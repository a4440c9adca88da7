//! Reading sources.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Failure, heap};
use crate::preprocess::limits;
use crate::project::CachedFiles;
use crate::source::{FileKind, FileProvider, Metadata, Text};

const LARGEST_FILE: u64 = limits::FILE_SIZE as u64;

/// The name of standard input in diagnostics.
pub const STDIN: &str = "<stdin>";

/// The file system.
pub struct Disk;

impl FileProvider for Disk {
    fn read(&self, path: &Path) -> io::Result<Text> {
        if path.extension().is_some_and(|extension| extension == "clcpp") {
            return Err(io::Error::other("it is C++ for OpenCL, which is not supported"));
        }
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        read_limited(file, size)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        dunce::canonicalize(path).unwrap_or_else(|_| path.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let metadata = fs::metadata(Path::new(".").join(path))?;
        Ok(Metadata { kind: kind_of(metadata.file_type()), size: metadata.len(), modified: metadata.modified().ok() })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        let describe = |entry: fs::DirEntry| Ok((entry.file_name(), kind_of(entry.file_type()?)));
        fs::read_dir(Path::new(".").join(folder))?.map(|entry| describe(entry?)).collect()
    }
}

fn kind_of(file_type: fs::FileType) -> FileKind {
    match file_type {
        _ if file_type.is_file() => FileKind::File,
        _ if file_type.is_dir() => FileKind::Folder,
        _ if file_type.is_symlink() => FileKind::Link,
        _ => FileKind::Special,
    }
}

/// The disk, and standard input under the name [`STDIN`].
pub struct Inputs {
    stdin: Option<Text>,
    disk: CachedFiles<Disk>,
}

impl Inputs {
    /// Reads standard input if one of `paths` is `-`.
    pub fn new(paths: &[PathBuf]) -> Result<Self, Failure> {
        let stdin = paths.iter().any(|path| path == "-").then(|| read_limited(io::stdin(), 0)).transpose();
        Ok(Self {
            stdin: stdin.map_err(|error| Failure::io("read", STDIN.as_ref(), &error))?,
            disk: CachedFiles::new(Disk),
        })
    }
}

impl FileProvider for Inputs {
    fn read(&self, path: &Path) -> io::Result<Text> {
        self.stdin.clone().filter(|_| path == STDIN).map_or_else(|| self.disk.read(path), Ok)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.disk.identity(path)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.disk.metadata(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        self.disk.list(folder)
    }
}

/// Devices and pipes tell no size, and may never end.
fn read_limited(source: impl Read, known_size: u64) -> io::Result<Text> {
    if known_size <= LARGEST_FILE {
        heap::expect(known_size as usize);
        let mut text = Vec::with_capacity(known_size as usize);
        if source.take(LARGEST_FILE + 1).read_to_end(&mut text)? as u64 <= LARGEST_FILE {
            return Ok(Arc::new(text));
        }
    }
    Err(io::Error::new(
        io::ErrorKind::FileTooLarge,
        format!("it is larger than the limit of {} MB", LARGEST_FILE >> 20),
    ))
}
