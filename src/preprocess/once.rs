//! The files that contain `#pragma once`.
//!
//! Asking the file system whether two paths are the same file is slow, so it is put off until two files have the same
//! size.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::{OrderedMap, OrderedSet};
use crate::source::FileProvider;

#[derive(Clone, Debug, Default)]
pub struct ReadOnce {
    spellings: OrderedSet<Arc<Path>>,
    identities: OrderedSet<PathBuf>,
    /// For each size that one of the files has, those that are not yet among `identities`.
    unidentified: OrderedMap<usize, Vec<Arc<Path>>>,
}

impl ReadOnce {
    pub fn add(&mut self, path: Arc<Path>, size: usize) {
        self.spellings.insert(path.clone());
        self.unidentified.entry(size).or_default().push(path);
    }

    pub fn contains(&mut self, path: &Path, size: usize, files: &dyn FileProvider) -> bool {
        let Some(same_size) = self.unidentified.get_mut(&size) else { return false };
        self.spellings.contains(path) || {
            self.identities.extend(same_size.drain(..).map(|path| files.identity(&path)));
            self.identities.contains(&files.identity(path))
        }
    }
}
