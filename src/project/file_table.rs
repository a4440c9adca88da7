//! The files that the jobs of a run have read, each once however its path was written.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::{OrderedMap, OrderedSet};
use crate::source::FileProvider;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileIndex(usize);

#[derive(Debug, Default)]
pub struct FileTable {
    by_path: OrderedMap<Arc<Path>, FileIndex>,
    /// By index. Resolving a path takes a system call for each folder, so this stays empty until there is a second path.
    identities: OrderedSet<PathBuf>,
    reads: Vec<Reads>,
}

/// The jobs that have read one file.
#[derive(Debug, Default)]
struct Reads {
    as_input: Vec<usize>,
    as_header: Vec<usize>,
}

impl FileTable {
    pub fn index(&mut self, path: &Arc<Path>, files: &dyn FileProvider) -> FileIndex {
        if let Some(&known) = self.by_path.get(path) {
            return known;
        }
        self.identities.extend(self.lone_path().map(|first| files.identity(first)));
        let index = if self.by_path.is_empty() { 0 } else { self.identities.insert_full(files.identity(path)).0 };
        self.reads.resize_with(self.identities.len().max(1), Reads::default);
        self.by_path.insert(path.clone(), FileIndex(index));
        FileIndex(index)
    }

    pub fn find(&self, path: &Path, files: &dyn FileProvider) -> Option<FileIndex> {
        self.by_path.get(path).copied().or_else(|| match self.lone_path() {
            Some(first) => (files.identity(first) == files.identity(path)).then_some(FileIndex(0)),
            None => self.identities.get_index_of(&files.identity(path)).map(FileIndex),
        })
    }

    fn lone_path(&self) -> Option<&Path> {
        self.by_path.first().filter(|_| self.by_path.len() == 1).map(|(path, _)| &**path)
    }

    pub fn add_reads<'a>(
        &mut self,
        job: usize,
        inputs: impl Iterator<Item = &'a Arc<Path>>,
        headers: impl Iterator<Item = &'a Arc<Path>>,
        files: &dyn FileProvider,
    ) {
        for path in inputs {
            let FileIndex(file) = self.index(path, files);
            self.reads[file].as_input.push(job);
        }
        for path in headers {
            let FileIndex(file) = self.index(path, files);
            let jobs = &mut self.reads[file].as_header;
            if jobs.last() != Some(&job) {
                jobs.push(job);
            }
        }
    }

    /// The jobs that have included `file`.
    pub fn includers(&self, FileIndex(file): FileIndex) -> &[usize] {
        &self.reads[file].as_header
    }

    /// The jobs that have read `file` in any way.
    pub fn readers(&self, FileIndex(file): FileIndex) -> impl Iterator<Item = usize> {
        let Reads { as_input, as_header } = &self.reads[file];
        as_input.iter().chain(as_header).copied()
    }

    /// Each path under which a file has been included.
    pub fn included_paths(&self) -> impl Iterator<Item = &Path> {
        self.by_path.iter().filter(|&(_, &file)| !self.includers(file).is_empty()).map(|(path, _)| &**path)
    }
}
