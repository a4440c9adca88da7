//! The disk with the open documents laid over it, and a record of what was read from it.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::documents::Document;
use super::lock;
use crate::base::OrderedMap;
use crate::driver::Source;
use crate::source::{FileKind, FileProvider, Metadata, Text, without_dots};

#[derive(Clone)]
pub struct Overlay {
    pub disk: Arc<dyn FileProvider + Send>,
    /// The most recently changed is last.
    pub documents: Arc<OrderedMap<PathBuf, Document>>,
    /// Texts that stand in for files or documents, by resolved path.
    replacements: OrderedMap<PathBuf, Text>,
}

/// The files that some work has tried to read, each as it was then.
#[derive(Default)]
pub struct Dependencies(Mutex<OrderedMap<PathBuf, FileVersion>>);

enum FileVersion {
    Open(Text),
    /// `None` if the file does not exist.
    Saved(Option<Metadata>),
}

/// An overlay that adds to some [`Dependencies`].
pub struct Recorder<'a> {
    pub files: &'a Overlay,
    pub dependencies: &'a Dependencies,
    pub filter: fn(&Path) -> bool,
}

impl Overlay {
    pub fn new(disk: Arc<dyn FileProvider + Send>) -> Self {
        Self { disk, documents: Arc::default(), replacements: OrderedMap::default() }
    }

    /// The overlay in which the files of `sources` have those texts.
    pub fn with_replacements<'a>(&self, sources: impl Iterator<Item = &'a Source>) -> Self {
        let replacements = sources.map(|source| (self.resolve(&source.path), source.text.clone())).collect();
        Self { replacements, ..self.clone() }
    }

    /// The path of the open document that `path` leads to, perhaps through a linked folder, or else `path` without dots.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        let plain = without_dots(path);
        if self.documents.contains_key(&plain) {
            return plain;
        }
        let mut candidates = self.documents.values().filter(|document| document.path.file_name() == path.file_name());
        let open = candidates.find(|document| *document.identity == self.disk.identity(path));
        open.map_or(plain, |document| document.path.to_path_buf())
    }

    pub fn document(&self, path: &Path) -> Option<&Document> {
        self.documents.get(&self.resolve(path))
    }

    fn version(&self, path: &Path) -> FileVersion {
        let open = self.document(path).map(|document| FileVersion::Open(document.lines.text.clone()));
        open.unwrap_or_else(|| FileVersion::Saved(self.disk.metadata(path).ok()))
    }

    fn has_changed(&self, path: &Path, old: &FileVersion) -> bool {
        match (old, self.version(path)) {
            (FileVersion::Open(old), _) => self.read(path).ok().as_ref() != Some(old),
            (FileVersion::Saved(old), FileVersion::Saved(new)) => *old != new,
            (FileVersion::Saved(old), FileVersion::Open(new)) => {
                *old != self.disk.metadata(path).ok() || self.disk.read(path).ok() != Some(new)
            }
        }
    }
}

impl FileProvider for Overlay {
    fn read(&self, path: &Path) -> io::Result<Text> {
        let resolved = self.resolve(path);
        let open = || Some(&self.documents.get(&resolved)?.lines.text);
        self.replacements.get(&resolved).or_else(open).map_or_else(|| self.disk.read(path), |text| Ok(text.clone()))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.disk.identity(path)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let open =
            |it: &Document| Ok(Metadata { kind: FileKind::File, size: it.lines.text.len() as u64, modified: None });
        self.document(path).map_or_else(|| self.disk.metadata(path), open)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        self.disk.list(folder)
    }
}

impl Dependencies {
    pub fn add(&self, path: &Path, files: &Overlay) {
        lock(&self.0).entry(path.into()).or_insert_with(|| files.version(path));
    }

    /// Whether one of them may be `path`, however it was reached.
    pub fn may_contain(&self, path: &Path) -> bool {
        lock(&self.0).keys().any(|read| read.file_name() == path.file_name())
    }

    /// Those that are different in `files`.
    pub fn changed(&self, files: &Overlay) -> Vec<PathBuf> {
        let all = lock(&self.0);
        all.iter().filter(|(path, old)| files.has_changed(path, old)).map(|(path, _)| without_dots(path)).collect()
    }
}

impl FileProvider for Recorder<'_> {
    fn read(&self, path: &Path) -> io::Result<Text> {
        if (self.filter)(path) {
            self.dependencies.add(path, self.files);
        }
        self.files.read(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.files.identity(path)
    }

    /// A missing file is a dependency too, because it may yet appear.
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.files.metadata(path).inspect_err(|_| self.dependencies.add(path, self.files))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        self.files.list(folder)
    }
}
