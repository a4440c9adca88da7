//! The file system as the core sees it. The core does no I/O of its own.

use std::ffi::OsString;
use std::hash::{Hash, Hasher};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::base::OrderedMap;

/// A file's bytes as saved. They need not be UTF-8.
pub type Text = Arc<Vec<u8>>;

/// A file system: the disk, an editor's buffers, or memory.
pub trait FileProvider: Sync {
    /// # Errors
    /// `NotFound`, `NotADirectory` and `IsADirectory` send an include search on to the next folder.
    fn read(&self, path: &Path) -> io::Result<Text>;

    /// The name that all paths to one file share. Two paths are the same file exactly when these are equal.
    fn identity(&self, path: &Path) -> PathBuf {
        without_dots(path)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|metadata| metadata.kind == FileKind::Folder)
    }

    /// Describes what `path` leads to, following symbolic links.
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        Ok(Metadata { kind: FileKind::File, size: self.read(path)?.len() as u64, modified: None })
    }

    /// The entries of `folder`, in no particular order. The empty path is the current folder.
    fn list(&self, _folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    /// A symbolic link, which only a listing shows.
    Link,
    /// A pipe, a socket or a device.
    Special,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metadata {
    pub kind: FileKind,
    pub size: u64,
    pub modified: Option<SystemTime>,
}

/// False for the texts that are named in angle brackets: standard input, the predefined macros, `-D` options and preludes.
pub fn is_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"<"))
}

/// A header that `#include` finds by its name before any folder is searched, as those of `clCompileProgram` are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EmbeddedHeader {
    pub name: String,
    pub path: Arc<Path>,
    /// Its text and where that is written, unless it is the file at `path`.
    pub contents: Option<(Text, Option<Arc<super::Origin>>)>,
}

impl Hash for EmbeddedHeader {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, self.contents.as_ref().map(|(text, _)| text.len())).hash(state);
    }
}

/// Files held in memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(OrderedMap<PathBuf, Text>);

impl MemoryFiles {
    pub fn insert(&mut self, path: impl AsRef<Path>, text: impl Into<Vec<u8>>) {
        self.0.insert(without_dots(path.as_ref()), Arc::new(text.into()));
    }
}

impl FileProvider for MemoryFiles {
    fn read(&self, path: &Path) -> io::Result<Text> {
        self.0.get(&without_dots(path)).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        let folder = without_dots(folder);
        let entries = self.0.keys().filter_map(|path| {
            let mut below = path.strip_prefix(&folder).ok()?.iter();
            Some((below.next()?.to_owned(), if below.next().is_some() { FileKind::Folder } else { FileKind::File }))
        });
        Ok(entries.collect::<OrderedMap<_, _>>().into_iter().collect())
    }
}

/// `path` with `.` and `..` resolved lexically, as if nothing in it were a link.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(component),
        }
    }
    plain
}
