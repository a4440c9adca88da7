//! The disk, with the editor's buffers laid over it.

use std::cell::RefCell;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::base::OrderedMap;
use crate::driver::Source;
use crate::source::{FileKind, FileProvider, Metadata, Text, without_dots};

#[derive(Clone)]
pub struct Files<'a> {
    disk: &'a dyn FileProvider,
    /// By the path that the editor gave, and with the file's identity.
    buffers: OrderedMap<PathBuf, (PathBuf, Text)>,
}

/// What changes when a file is saved. Absent if there is no such file.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    let metadata = std::fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// The paths that some work has tried to read.
#[derive(Default)]
pub struct Reads(RefCell<OrderedMap<PathBuf, Stamp>>);

/// Files whose reading is noted.
pub struct Noting<'a> {
    pub files: &'a dyn FileProvider,
    pub reads: &'a Reads,
    pub is_of_interest: fn(&Path) -> bool,
}

impl<'a> Files<'a> {
    pub fn new(disk: &'a dyn FileProvider) -> Self {
        Self { disk, buffers: OrderedMap::default() }
    }

    pub fn set(&mut self, path: &Path, text: Text) {
        self.buffers.entry(path.into()).or_insert_with(|| (self.disk.identity(path), Text::default())).1 = text;
    }

    /// As if `sources` were open too.
    pub fn with(&self, sources: &[Source]) -> Self {
        let mut files = self.clone();
        sources.iter().for_each(|source| files.set(&self.resolve(&source.path), source.text.clone()));
        files
    }

    pub fn remove(&mut self, path: &Path) {
        self.buffers.swap_remove(path);
    }

    /// The path of the buffer that `path` leads to, perhaps through a link to its folder, or else `path` made plain.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        let plain = without_dots(path);
        if self.buffers.contains_key(&plain) {
            return plain;
        }
        let mut namesakes = self.buffers.iter().filter(|(open, _)| open.file_name() == path.file_name());
        namesakes
            .find(|(_, (identity, _))| *identity == self.disk.identity(path))
            .map_or(plain, |(open, _)| open.clone())
    }
}

impl FileProvider for Files<'_> {
    fn read(&self, path: &Path) -> io::Result<Text> {
        self.buffers.get(&self.resolve(path)).map_or_else(|| self.disk.read(path), |(_, text)| Ok(text.clone()))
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

impl Reads {
    /// Whether one of them may be `path`, however it was reached.
    pub fn may_hold(&self, path: &Path) -> bool {
        self.0.borrow().keys().any(|read| read.file_name() == path.file_name())
    }

    pub fn have_changed_on_disk(&self) -> bool {
        self.0.borrow().iter().any(|(path, old)| stamp(path) != *old)
    }
}

impl FileProvider for Noting<'_> {
    fn read(&self, path: &Path) -> io::Result<Text> {
        let note = || _ = self.reads.0.borrow_mut().entry(path.into()).or_insert_with(|| stamp(path));
        if (self.is_of_interest)(path) {
            note();
        }
        // A file that is missing may yet appear.
        self.files.read(path).inspect_err(|_| note())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.files.identity(path)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.files.metadata(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        self.files.list(folder)
    }
}
