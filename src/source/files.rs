//! How the core, which does no I/O, gets at files.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::base::OrderedMap;

/// A file's bytes as saved. They need not be UTF-8.
pub type Text = Arc<Vec<u8>>;

/// Supplies the files that a source includes.
pub trait FileProvider {
    /// # Errors
    /// `NotFound`, `NotADirectory` and `IsADirectory` send the search on to the next include folder.
    fn read(&self, path: &Path) -> io::Result<Text>;

    /// A name that all paths to one file share. Only `#pragma once` asks for it.
    fn identity(&self, path: &Path) -> PathBuf {
        without_dots(path)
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
}

/// `path` with `.` and `..` worked out, as if nothing in it were a link.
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
